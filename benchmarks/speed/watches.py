"""What a watch costs: 200 of them in an import, and a new one over a long history."""

import random
import subprocess
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import median

import rjieba
from rich.progress import Progress

from benchmarks.posts import Row, moodtide, read_posts
from benchmarks.speed.meter import Meter
from benchmarks.speed.whole_import import timed_import
from moodtide.project import ProjectFolder
from moodtide.queries.watches import list_watches
from moodtide.runtime.crews import crew_for_stream
from moodtide.runtime.local.supervisor import Supervisor
from moodtide.runtime.pipeline import Pipeline
from moodtide.runtime.waiting import Waiter
from schemas.settings.editing import with_entry
from streams.store.generations import Generation
from streams.watches.filling import NOT_BEGUN, unfilled

FEW, MANY = 3, 200
# A brand, in about one post of 200, and a whole trade, in one of 15.
NEW_WATCHES = {"brand": ("特斯拉", "Tesla"), "trade": ("电影", "票房", "导演", "演员")}
SETTLING_SECONDS = 10  # for the workers to join their groups
_NAMES = ("nr", "ns", "nt", "nz")  # jieba's tags for people, places, organisations and brands
_FEWEST_POSTS = 5


def measure_many_watches(posts: Path, scratch: Path, repeats: int) -> None:
    """Each watch follows two names, drawn at random from those in five posts or more."""
    names = random.Random(0).sample(_names(read_posts(posts)), 2 * MANY)
    seconds: dict[int, list[float]] = {FEW: [], MANY: []}
    for turn in range(repeats):
        for size, taken in seconds.items():
            (folder := scratch / f"{size}-{turn}").mkdir()
            settings = ""
            for number in range(size):
                settings = with_entry(
                    settings, "watches", f"w{number}", {"any": names[number::MANY]}
                )
            (folder / "moodtide.toml").write_text(settings, "utf-8")
            with Meter() as meter:
                taken.append(timed_import(folder, posts))
            held = sum(row.documents or 0 for row in list_watches(ProjectFolder.open(folder)))
            print(
                f"{size} watches that hold {held:,} documents: {taken[-1]:.1f} s; {meter.memory()}"
            )
    print(f"{MANY} beside {FEW}: {median(seconds[MANY]) / median(seconds[FEW]):.2f} times as long")


def measure_new_watch(folder: Path) -> None:
    """From typing the command, with the workers of `moodtide run` up. It removes them again."""
    with Pipeline.open(ProjectFolder.open(folder)) as pipeline, Supervisor(folder) as supervisor:
        generation = pipeline.ready()
        waiter = Waiter(pipeline, supervisor, may_start=True)
        waiter.start_workers(crew_for_stream())
        time.sleep(SETTLING_SECONDS)
        waiter.wait(Progress(disable=True))
        for name, phrases in NEW_WATCHES.items():
            with Meter() as meter:
                recent, whole = _timed_fill(folder, generation, name, phrases)
            (row,) = (row for row in list_watches(ProjectFolder.open(folder)) if row.name == name)
            print(
                f"{name}, {row.documents:,} documents: its last 48 hours in {recent:.1f} s, "
                f"all in {whole:.1f} s; {meter.memory()}",
                flush=True,
            )
        for name in NEW_WATCHES:
            subprocess.run(moodtide(folder, "watch", "remove", name), check=True)


def _timed_fill(
    folder: Path, generation: Generation, name: str, phrases: Sequence[str]
) -> tuple[float, float]:
    started = time.perf_counter()
    command = moodtide(folder, "watch", "add", name, "--any", *phrases)
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as adding:
        while adding.poll() is None and not _has_begun(generation.current(), name):
            time.sleep(0.1)
        recent = time.perf_counter() - started
    if adding.returncode:
        raise subprocess.CalledProcessError(adding.returncode, command)
    return recent, time.perf_counter() - started


def _has_begun(generation: Generation, name: str) -> bool:
    is_stored = any(watch.name == name for watch in generation.analysis.watches)
    return is_stored and NOT_BEGUN not in unfilled(generation).values()


def _names(rows: Sequence[Row]) -> list[str]:
    tagged = (set(rjieba.tag(row["text"])) for row in rows)
    uses = Counter(word for pairs in tagged for word, part in pairs if part in _NAMES)
    return sorted(word for word, posts in uses.items() if posts >= _FEWEST_POSTS and len(word) > 1)
