"""Memory, one more page and each command's query, with some history and with ten times as much."""

import io
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, redirect_stderr, redirect_stdout
from datetime import timedelta
from functools import partial
from itertools import count, islice
from pathlib import Path
from statistics import median

from benchmarks.posts import Row, moved, posted_at, read_posts, reposted, write_posts
from benchmarks.speed.meter import Meter
from benchmarks.speed.plain import PlainWorker
from benchmarks.speed.rig import page_of
from benchmarks.speed.whole_import import timed_import
from moodtide.cli import main as cli
from moodtide.project import ProjectFolder
from moodtide.queries.results import Results

POSTS_A_PAGE = 20
REPEATS = 5
SLOW_SECONDS = 12  # for both sizes together. What takes longer is timed once
# WEEK stands for the last seven days.
COMMANDS = (
    *("trend WEEK", "trend --limit 48", "trend WEEK --source history", "turns WEEK"),
    *("turns --limit 5", "turns --explain --limit 1", "hot", "hot --rising", "hot --hashtags"),
    *("hot WEEK", "hot --source history", "stories", "word 手机", "posts", "posts --search 手机"),
    *("posts WEEK --order salience", "posts WEEK --features", "status", "report -o OUT.html"),
    "export documents WEEK -o OUT.jsonl",
)
# These are about all that is stored.
WHOLE_COMMANDS = ("trend", "turns", "similar", "posts --order salience", "posts --features")

_numbers = count(int(time.time()))  # a project that was kept has had earlier ones


def measure_history(posts: Path, scratch: Path, documents: int) -> None:
    """Projects that are already in `scratch` are used again."""
    rows = sorted(read_posts(posts), key=posted_at, reverse=True)
    folders = [_imported(rows, size, scratch) for size in (documents, 10 * documents)]
    week = f"--from={posted_at(rows[0]).date() - timedelta(6)}"
    with ExitStack() as stack:
        both = [stack.enter_context(Results.open(ProjectFolder.open(folder))) for folder in folders]
        for results in both:
            while results.generation.database.value("SELECT count() FROM system.merges"):
                time.sleep(1)
        for command in COMMANDS + WHOLE_COMMANDS:
            typed = command.replace("WEEK", week).split()
            arguments = [word.replace("OUT", str(scratch / "out")) for word in typed]
            _compare(command, [partial(_run, folder, arguments) for folder in folders])
        workers = [PlainWorker(results.catalogue, results.generation) for results in both]
        for name, age in ("a page of new posts", 0), ("a page of posts 3 days old", 3):
            page = partial(_one_page, rows[:POSTS_A_PAGE], timedelta(age))
            _compare(name, [partial(page, worker) for worker in workers])


def _imported(rows: Sequence[Row], size: int, scratch: Path) -> Path:
    folder = scratch / f"history-{size}"
    if not folder.exists():
        file = write_posts(scratch / "history.jsonl", reversed(list(islice(_repeated(rows), size))))
        with Meter() as meter:
            seconds = timed_import(folder, file)
        file.unlink()
        print(f"{size:,} posts: imported in {seconds:.0f} s; {meter.memory()}")
    return folder


def _repeated(rows: Sequence[Row]) -> Iterator[Row]:
    """The newest first, and then copies of all their days, further and further back."""
    length = posted_at(rows[0]).date() - posted_at(rows[-1]).date() + timedelta(1)
    return (moved(row, -turn * length) for turn in count() for row in rows)


def _compare(name: str, actions: Sequence[Callable[[], None]]) -> None:
    """They take turns, and the first turn only warms them."""
    warming = sum(map(_timed, actions))
    repeats = REPEATS if warming < SLOW_SECONDS else 1
    turns = [[_timed(action) for action in actions] for _ in range(repeats)]
    few, many = (1000 * median(seconds) for seconds in zip(*turns, strict=True))
    print(f"{name:<36} {few:>7,.0f} ms {many:>7,.0f} ms   ratio {many / few:.2f}", flush=True)


def _timed(action: Callable[[], None]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def _run(folder: Path, arguments: Sequence[str]) -> None:
    """In this process, since starting another would take the same time at both sizes."""
    with (
        redirect_stdout(io.TextIOWrapper(io.BytesIO(), "utf-8")),
        redirect_stderr(io.TextIOWrapper(io.BytesIO(), "utf-8")),
    ):
        cli.main(["-C", str(folder), *arguments], standalone_mode=False)


def _one_page(rows: Sequence[Row], age: timedelta, worker: PlainWorker) -> None:
    new = [reposted(row, posted_at(row) - age, next(_numbers)) for row in rows]
    worker.work(worker.arrivals([page_of(new)]))
