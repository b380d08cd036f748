"""From a page in Kafka to its effect in `trend`, while pages keep coming.

The posts fill one 5-minute bucket. But one of each page is dated in an earlier bucket that stands
for its partition, whose count then tells exactly which pages are in.
"""

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmarks.posts import Row, read_posts, reposted
from benchmarks.speed.meter import Meter, shares
from benchmarks.speed.rig import Rig, page_of, pages_of
from moodtide.queries.catalog.trend import buckets_of
from moodtide.queries.request import Request
from moodtide.queries.results import Results
from moodtide.runtime.crews import crew_for_stream
from producers.kafka.clients import new_producer
from schemas.messages.codec import encode

POSTS_A_SECOND = 500
POSTS_A_PAGE = 20
SECONDS = 300
POLL_SECONDS = 0.25
_BUCKET = timedelta(minutes=5)
_PAGES_A_SECOND = POSTS_A_SECOND // POSTS_A_PAGE


def measure_latency(posts: Path, scratch: Path) -> None:
    """The posts are stored first, and then come again as new ones, just after the newest.

    The workers are those that `moodtide run` starts.
    """
    rows = read_posts(posts)
    with Rig.open(scratch / "latency", rows, crew=crew_for_stream()) as rig:
        rig.publish(pages_of(rows, 400))
        rig.wait_for_results()
        results = Results(rig.pipeline.project, rig.pipeline.catalogue, rig.generation)
        partitions, head = rig.pipeline.topics.pages.partitions, results.moment(results.head())
        markers = [head + partition * _BUCKET for partition in range(partitions)]
        pages = [_page(rows, turn, markers) for turn in range(SECONDS * _PAGES_A_SECOND)]
        with ThreadPoolExecutor(1) as pool, Meter() as meter:
            watching = pool.submit(_watch, results, markers, len(pages))
            sent = _send(rig, pages)
            looked, counts = watching.result()
            cpu = shares(meter.cpu(), looked[-1] - sent[0])
        in_words = rig.generation.database.value(
            "SELECT sum(documents) FROM current_word_lists WHERE span = 'day' AND unit = 'word'"
        )

    seen = [
        looked[counts[:, turn % partitions].searchsorted(turn // partitions + 1)]
        for turn in range(len(pages))
    ]
    delays = np.subtract(seen, sent)
    half, most, worst = np.percentile(delays, (50, 95, 100))
    minutes = np.array_split(delays, max(SECONDS // 60, 1))
    each = ", ".join(f"{np.percentile(some, 95):.1f}" for some in minutes)
    rate = len(sent) * POSTS_A_PAGE / (sent[-1] - sent[0])
    print(f"{len(sent):,} pages of {POSTS_A_PAGE}, at {rate:,.0f} posts a second")
    print(f"in `trend`: half within {half:.1f} s, 95% within {most:.1f}, all within {worst:.1f}")
    print(f"95% by the minute: {each}")
    print(f"by then the day's words had {in_words - len(rows) - partitions:,} of the posts")
    print(f"CPU: {cpu}; {meter.memory()}")


def _page(rows: Sequence[Row], turn: int, markers: Sequence[datetime]) -> bytes:
    now = markers[-1] + _BUCKET + timedelta(seconds=turn // _PAGES_A_SECOND)
    times = [markers[turn % len(markers)], *[now] * (POSTS_A_PAGE - 1)]
    numbered = enumerate(times, turn * POSTS_A_PAGE)
    return encode(page_of([reposted(rows[n % len(rows)], at, n) for n, at in numbered]))


def _send(rig: Rig, pages: Sequence[bytes]) -> list[float]:
    """Gives the time just before each went to the producer."""
    producer, topic = new_producer(rig.pipeline.settings.kafka), rig.pipeline.topics.pages
    started, sent = time.monotonic(), []
    for turn, page in enumerate(pages):
        time.sleep(max(0, started + turn / _PAGES_A_SECOND - time.monotonic()))
        sent.append(time.monotonic())
        producer.produce(topic.name, page, partition=turn % topic.partitions)
        producer.poll(0)
    producer.flush()
    return sent


def _watch(
    results: Results, markers: Sequence[datetime], pages: int
) -> tuple[list[float], NDArray[np.int64]]:
    """When each answer came, and how many pages of each partition it showed."""
    request = Request(start=int(markers[0].timestamp()), every="5m")
    looked, counts = [time.monotonic()], [[0] * len(markers)]
    while sum(counts[-1]) < pages:
        if looked[-1] - looked[0] > 3 * SECONDS:
            raise TimeoutError(f"only {sum(counts[-1]):,} pages have come")
        time.sleep(POLL_SECONDS)
        documents = {
            results.moment(one.start): one.documents for one in buckets_of(results, request)
        }
        looked.append(time.monotonic())
        counts.append([documents.get(marker, 0) for marker in markers])
    return looked, np.array(counts)
