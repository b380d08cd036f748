"""From a page in Kafka to its effect in `trend`, while pages keep coming."""

import time
from bisect import bisect_left
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from pathlib import Path

import numpy as np

from benchmarks.posts import Row, posted_at, read_posts, reposted
from benchmarks.speed.meter import Meter, shares
from benchmarks.speed.rig import Rig, page_of, pages_of
from moodtide.results import Question, Results
from producers.kafka import new_producer
from schemas.codec import encode
from streams.store.selection import Selection

POSTS_A_SECOND = 1000
POSTS_A_PAGE = 20
SECONDS = 130  # long enough for the hot words to be refreshed meanwhile
POLL_SECONDS = 0.25


def measure_latency(posts: Path, scratch: Path) -> None:
    """The posts are stored first, and then come again as new ones, just after the newest."""
    rows = read_posts(posts)
    with Rig.open(scratch / "latency", rows) as rig:
        rig.publish(pages_of(rows, 400))
        rig.wait_for_results()
        results = Results(rig.pipeline.project, rig.pipeline.catalogue, rig.generation)
        pages = _live_pages(rows)
        question = Question(Selection(), start=results.head() - 3600)
        with ThreadPoolExecutor(1) as pool, Meter() as meter:
            watching = pool.submit(_watch, results, question, _documents(results, question))
            sent = _send(rig, pages)
            looks = watching.result()
            cpu = shares(meter.cpu(), looks[-1][1] - sent[0])

    # Counts tell how many pages are in, not which: the nth sent is in once n are.
    delays = [
        looks[bisect_left(looks, (number * POSTS_A_PAGE, 0))][1] - at
        for number, at in enumerate(sent, 1)
    ]
    half, most, worst = np.percentile(delays, (50, 95, 100))
    rate = len(sent) * POSTS_A_PAGE / (sent[-1] - sent[0])
    print(f"{len(sent):,} pages of {POSTS_A_PAGE}, at {rate:,.0f} posts a second")
    print(f"in `trend`: half within {half:.1f} s, 95% within {most:.1f}, all within {worst:.1f}")
    print(f"CPU: {cpu}; {meter.memory()}")


def _live_pages(rows: Sequence[Row]) -> list[bytes]:
    newest = max(map(posted_at, rows))
    live = [
        reposted(rows[n % len(rows)], newest + timedelta(seconds=1 + n // POSTS_A_SECOND), n)
        for n in range(SECONDS * POSTS_A_SECOND)
    ]
    return [
        encode(page_of(live[first : first + POSTS_A_PAGE]))
        for first in range(0, len(live), POSTS_A_PAGE)
    ]


def _send(rig: Rig, pages: Sequence[bytes]) -> list[float]:
    """Gives the time just before each went to the producer."""
    producer, topic = new_producer(rig.pipeline.settings.kafka), rig.pipeline.topics.pages
    started, sent = time.monotonic(), []
    for turn, page in enumerate(pages):
        time.sleep(max(0, started + turn * POSTS_A_PAGE / POSTS_A_SECOND - time.monotonic()))
        sent.append(time.monotonic())
        producer.produce(topic.name, page, partition=turn % topic.partitions)
        producer.poll(0)
    producer.flush()
    return sent


def _watch(results: Results, question: Question, before: int) -> list[tuple[int, float]]:
    """How many new documents each answer showed, and when it came."""
    looks = [(0, time.monotonic())]
    give_up_at = time.monotonic() + 3 * SECONDS
    while looks[-1][0] < SECONDS * POSTS_A_SECOND:
        if time.monotonic() > give_up_at:
            raise TimeoutError(f"only {looks[-1][0]:,} posts have come")
        time.sleep(POLL_SECONDS)
        looks.append((_documents(results, question) - before, time.monotonic()))
    return looks


def _documents(results: Results, question: Question) -> int:
    return sum(row["documents"] for row in results.trend(question))
