"""A worker beside a plain loop of the same steps, and two workers beside one."""

import gc
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import count
from multiprocessing import get_context
from pathlib import Path
from statistics import median

from benchmarks.posts import Row, read_posts
from benchmarks.speed.meter import Meter, shares
from benchmarks.speed.plain import PlainWorker
from benchmarks.speed.rig import Rig, pages_of, warming
from moodtide.project import ProjectFolder
from moodtide.runtime.local.services import connected
from streams.emotion.scoring.loading import builtin_scorer
from streams.store.generations import Catalogue

# Posts on a page: about what `import` puts on one, and what Weibo does.
PAGE_SIZES = (400, 20)

_folders = count()


def measure_worker(posts: Path, scratch: Path, repeats: int) -> None:
    """On a backlog: all the pages are published at once."""
    rows = read_posts(posts)
    for size in PAGE_SIZES:
        turns = [
            (_in_a_worker(rows, size, scratch), _in_a_new_process(posts, size, scratch))
            for _ in range(repeats)
        ]
        worker, plain = (1e6 * median(seconds) / len(rows) for seconds in zip(*turns, strict=True))
        each = ", ".join(f"{one / other:.2f}" for one, other in turns)
        print(
            f"pages of {size}: a worker takes {worker:.0f} µs of CPU a post, "
            f"a plain loop {plain:.0f}; ratio {worker / plain:.2f} ({each})"
        )


def measure_two_workers(posts: Path, scratch: Path, repeats: int) -> None:
    rows = read_posts(posts)
    turns = [[_enrich(rows, workers, scratch) for workers in (1, 2)] for _ in range(repeats)]
    one, two = (median(seconds) for seconds in zip(*turns, strict=True))
    print(f"two workers enrich {one / two:.2f} times as fast as one")


def _in_a_worker(rows: list[Row], size: int, scratch: Path) -> float:
    with Rig.open(_new_folder(scratch), rows) as rig, Meter() as meter:
        rig.publish(pages_of(rows, size))
        rig.wait_for_results()
        return meter.cpu()["worker"]


def _in_a_new_process(posts: Path, size: int, scratch: Path) -> float:
    """So that it has seen as few of the words as the worker has."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_in_a_loop, posts, size, _new_folder(scratch)).result()


def _in_a_loop(posts: Path, size: int, folder: Path) -> float:
    rows = read_posts(posts)
    with connected(ProjectFolder.open(folder), clickhouse=True) as settings:
        catalogue = Catalogue(settings.clickhouse)
        catalogue.migrate()
        generation = catalogue.create(1, settings.analysis, builtin_scorer().name, "no log")
        worker = PlainWorker(catalogue, generation)
        worker.work(worker.arrivals(warming(rows, settings.kafka.partitions)))
        arrivals = worker.arrivals(pages_of(rows, size))
        del rows
        gc.disable()  # which is more than the worker may do
        started = time.process_time()
        worker.work(arrivals)
        return time.process_time() - started


def _enrich(rows: list[Row], workers: int, scratch: Path) -> float:
    pages = pages_of(rows, PAGE_SIZES[0])
    with Rig.open(_new_folder(scratch), rows, workers) as rig, Meter() as meter:
        started = time.perf_counter()
        rig.publish(pages)
        rig.wait_for_documents()
        seconds = time.perf_counter() - started
        print(f"{workers}: {len(rows) / seconds:,.0f} a second; {shares(meter.cpu(), seconds)}")
        return seconds


def _new_folder(scratch: Path) -> Path:
    (folder := scratch / f"workers-{next(_folders)}").mkdir()
    return folder
