"""The work of a very long day's last thousand posts, beside that of its first thousand."""

import time
from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path

from benchmarks.posts import Row, posted_at, read_posts
from benchmarks.speed.corpus import Corpus
from benchmarks.speed.meter import Meter
from benchmarks.speed.rig import Rig, pages_of

POSTS_A_DAY = 500_000
MEASURED = 1000
POSTS_A_PAGE = 250


def measure_long_day(posts: Path, scratch: Path) -> None:
    """A thousand come just before each measured thousand, so that the workers are warm for both."""
    rows = read_posts(posts)
    midnight = posted_at(rows[-1]).replace(hour=0, minute=0, second=0)
    corpus = Corpus(rows)
    day = corpus.flood(POSTS_A_DAY, midnight, timedelta(1))
    with Rig.open(scratch / "long-day", rows, workers=2) as rig:
        _work(rig, corpus.flood(MEASURED, midnight - timedelta(100), timedelta(minutes=3)))
        first = _work(rig, day[:MEASURED])
        _work(rig, day[MEASURED : -2 * MEASURED])
        _work(rig, day[-2 * MEASURED : -MEASURED])
        last = _work(rig, day[-MEASURED:])
    print(f"the last {MEASURED:,} take {last / first:.1f} times the work of the first")


def _work(rig: Rig, rows: Sequence[Row]) -> float:
    """CPU seconds of the workers and ClickHouse, until every result is up to date."""
    while rig.generation.database.value("SELECT count() FROM system.merges"):
        time.sleep(1)
    with Meter() as meter:
        rig.publish(pages_of(rows, POSTS_A_PAGE))
        rig.wait_for_results()
    cpu = meter.cpu()
    workers, engine = cpu["worker"], cpu["ClickHouse"]
    print(
        f"{len(rows):,} posts: workers {workers:.2f} s, ClickHouse {engine:.2f} s; {meter.memory()}"
    )
    return workers + engine
