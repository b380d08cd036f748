"""Each query and one more page, with some history and with ten times as much."""

import io
import json
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, redirect_stderr, redirect_stdout
from datetime import timedelta
from functools import partial
from itertools import count
from math import ceil
from pathlib import Path
from statistics import median

from benchmarks.posts import Row, posted_at, read_posts, reposted, write_posts
from benchmarks.speed.corpus import Corpus
from benchmarks.speed.meter import Meter
from benchmarks.speed.plain import PlainWorker
from benchmarks.speed.questions import WATCHES, questions
from benchmarks.speed.rig import page_of
from benchmarks.speed.whole_import import timed_import
from moodtide.cli import main as cli
from moodtide.project import ProjectFolder
from moodtide.queries.catalog.events import EventsRequest, events
from moodtide.queries.results import Results
from streams.events.viewpoints.reading import remembered_opinion
from streams.watches.documents import source_names

POSTS_A_PAGE = 20
REPEATS = 5
# For both sizes together. No further turn begins after this.
SECONDS_A_COMMAND, SECONDS_OF_PHRASES = 2.5, 9
_WARMING = (["posts"], ["viewpoints", "--every", "1h"])  # they load the models

Turn = Sequence[Callable[[], None]]  # one action for each size

_numbers = count(int(time.time()))  # a project that was kept has had earlier ones


def measure_history(posts: Path, scratch: Path, documents: int) -> None:
    """Projects that are already in `scratch` are used again."""
    rows = sorted(read_posts(posts), key=posted_at, reverse=True)
    folders = [imported(posts, size, scratch) for size in (documents, 10 * documents)]
    with ExitStack() as stack:
        both = [stack.enter_context(Results.open(ProjectFolder.open(folder))) for folder in folders]
        for results in both:
            while results.generation.database.value("SELECT count() FROM system.merges"):
                time.sleep(1)
            for command in _WARMING:
                _run(results.project.folder, command)
        print(
            f"{'ms: median, 95th percentile':<36}{documents:>14,}{10 * documents:>14,}  ratio turns"
        )
        source, *_ = source_names(both[0].generation.database)
        searches: list[list[float]] = []
        for name, commands in questions(rows, _largest_event(both, rows), source, scratch):
            turns = [[partial(_run, folder, one) for folder in folders] for one in commands]
            if len(turns) == 1:
                _compare(name, turns * REPEATS, SECONDS_A_COMMAND)
            else:
                timings = _compare(name, turns, SECONDS_OF_PHRASES)
                searches += timings if name.startswith("search") else []
        _show("all searches", searches)
        workers = [PlainWorker(results.catalogue, results.generation) for results in both]
        for name, age in ("a page of new posts", 0), ("a page of posts 3 days old", 3):
            turn = [partial(_one_page, rows[:POSTS_A_PAGE], timedelta(age), one) for one in workers]
            _compare(name, [turn] * REPEATS, SECONDS_OF_PHRASES)


def imported(posts: Path, size: int, scratch: Path) -> Path:
    """Returns a project of so many varied posts, which is made unless it is there."""
    folder = scratch / f"history-{size}"
    if not folder.exists():
        file = write_posts(scratch / "history.jsonl", Corpus(read_posts(posts)).history(size))
        folder.mkdir()
        watches = (
            f'[[watches]]\nname = "{name}"\nany = {json.dumps(phrases, ensure_ascii=False)}\n'
            for name, phrases in WATCHES.items()
        )
        (folder / "moodtide.toml").write_text("\n".join(watches), "utf-8")
        with Meter() as meter:
            seconds = timed_import(folder, file)
        file.unlink()
        print(f"{size:,} posts: imported in {seconds:.0f} s; {meter.memory()}", flush=True)
    return folder


def _largest_event(both: Sequence[Results], rows: Sequence[Row]) -> str:
    """Of the last day, and known to both."""
    request = EventsRequest(start=int(posted_at(rows[0]).timestamp()) - 86_400, order="size")
    few, many = ([row.id for row in events(results, request).rows] for results in both)
    return next(id_ for id_ in few if id_ in many)


def _compare(name: str, turns: Iterable[Turn], seconds: float) -> list[list[float]]:
    timings: list[list[float]] = []
    for turn in turns:
        timings.append(list(map(_timed, turn)))
        if sum(map(sum, timings)) > seconds:
            break
    _show(name, timings)
    return timings


def _show(name: str, timings: Sequence[Sequence[float]]) -> None:
    """The ratio is of the medians. Of under 20 turns, the 95th percentile is the slowest."""
    few, many = (sorted(seconds) for seconds in zip(*timings, strict=True))
    figures = (one for own in (few, many) for one in (median(own), own[ceil(0.95 * len(own)) - 1]))
    cells = "".join(f"{1000 * one:>7,.0f}" for one in figures)
    print(f"{name:<36}{cells}{median(many) / median(few):>7.2f}{len(few):>6}", flush=True)


def _timed(action: Callable[[], None]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def _run(folder: Path, arguments: Sequence[str]) -> None:
    """In this process, since starting another would take the same time at both sizes."""
    remembered_opinion.cache_clear()
    with (
        redirect_stdout(io.TextIOWrapper(io.BytesIO(), "utf-8")),
        redirect_stderr(io.TextIOWrapper(io.BytesIO(), "utf-8")),
    ):
        cli.main(["-C", str(folder), *arguments], standalone_mode=False)


def _one_page(rows: Sequence[Row], age: timedelta, worker: PlainWorker) -> None:
    new = [reposted(row, posted_at(row) - age, next(_numbers)) for row in rows]
    worker.work(worker.arrivals([page_of(new)]))
