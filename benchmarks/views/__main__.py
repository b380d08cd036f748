"""`python -m benchmarks.views POSTS`: times the page and Grafana's panels on a long history."""

import json
import subprocess
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click
import psutil
import urllib3

from benchmarks.posts import moodtide
from benchmarks.views.history import store_history
from benchmarks.views.panels import time_panels
from benchmarks.views.requests import RANGES, Parameters, requests_of
from moodtide.project import ProjectFolder, keep_to_local_services
from moodtide.queries.results import Results
from schemas.settings.loading import FILE_NAME

TARGET_SECONDS = 0.5

Times = dict[str, dict[str, list[float]]]  # in seconds, by view and range


class Timer:
    """Asks one thing at a time, and nothing twice."""

    def __init__(self, url: str) -> None:
        self._url = url
        self._replies: dict[str, tuple[float, Any]] = {}
        self.last: Any = None

    def ask(self, query: str, parameters: Parameters) -> float:
        if (key := repr((query, parameters))) not in self._replies:
            started = time.perf_counter()
            reply = urllib3.request(
                "GET", f"{self._url}api/v1/{query}", fields=parameters, timeout=300
            )
            assert reply.status == 200, reply.data.decode()
            self._replies[key] = time.perf_counter() - started, reply.json()
        seconds, self.last = self._replies[key]
        return seconds

    def rows(self) -> Any:
        return self.last["rows"]


@contextmanager
def _served(project: ProjectFolder) -> Iterator[Timer]:
    command = moodtide(project.folder, "web", "--host", "127.0.0.1", "--port", "0")
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as web:
        try:
            assert web.stderr
            said = web.stderr.readline()
            assert "http://" in said, said
            server = psutil.Process(web.pid)
            while server.cpu_percent(2) > 2:  # it is loading its model and dictionary
                pass
            yield Timer(said.split()[-1])
        finally:
            web.terminate()


@click.command()
@click.argument("posts", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--documents", type=click.IntRange(1), default=1_000_000, show_default=True)
@click.option("--word", default="手机壳", show_default=True, help="To watch, and to look up.")
@click.option(
    "--range", "ranges", type=click.Choice(RANGES), multiple=True, help="All unless told."
)
@click.option("--kind", help="Time the page's views with this filter.")
@click.option(
    "--keep",
    type=click.Path(file_okay=False, path_type=Path),
    help="Build the project in this new folder and leave it, or use the one that was left there.",
)
def main(
    posts: Path, documents: int, word: str, ranges: tuple[str, ...], kind: str, keep: Path | None
) -> None:
    """POSTS is gzipped JSON Lines of Weibo posts: id, posted_at, author and text."""
    keep_to_local_services()
    with ExitStack() as stack:
        folder = keep or Path(stack.enter_context(TemporaryDirectory(prefix="moodtide-views-")))
        if not (built := folder / "built").exists():
            if folder.exists() and any(folder.iterdir()):
                raise click.ClickException(f"{folder} is not empty, and holds no finished build.")
            folder.mkdir(parents=True, exist_ok=True)
            quoted = json.dumps(word, ensure_ascii=False)
            settings = f"[[watches]]\nname = {quoted}\nany = [{quoted}]\n"
            (folder / FILE_NAME).write_text(settings, encoding="utf-8")
            store_history(ProjectFolder.open(folder), posts, documents)
            built.touch()
        project = ProjectFolder.open(folder)
        timer = stack.enter_context(_served(project))
        times: Times = defaultdict(lambda: defaultdict(list))
        for query in ("status", "project"):
            times[query][RANGES[0]].append(timer.ask(query, {}))
        watches = timer.last["watches"]
        print(", ".join(f"{one['name']}: {one['documents']:,} documents" for one in watches))
        for watch, preset in product(watches, ranges or RANGES):
            filters = {"kind": kind} if kind else {}
            for view, query, asked in requests_of(watch, preset, word, timer.rows, **filters):
                times[view][preset].append(timer.ask(query, asked))
        results = stack.enter_context(Results.open(project))
        for panel, preset, seconds in time_panels(results, watches, ranges or RANGES, word):
            times[f"Grafana: {panel}"][preset].append(seconds)
    _show(times)


def _show(times: Times) -> None:
    print(f"{'The slower watch, in ms':<56}" + "".join(f"{preset:>8}" for preset in RANGES))
    for view, by_range in times.items():
        cells = (f"{1000 * max(by_range[r]):,.0f}" if r in by_range else "" for r in RANGES)
        print(f"{view:<56}" + "".join(f"{cell:>8}" for cell in cells))
    slowest = [max(some) for by_range in times.values() for some in by_range.values()]
    within = sum(seconds <= TARGET_SECONDS for seconds in slowest)
    print(f"{within} of {len(slowest)} are within {1000 * TARGET_SECONDS:.0f} ms.")


main()
