"""Each role's CPU time in an import, from which to estimate how far more workers would help."""

import time
from pathlib import Path

import psutil
from rich.progress import Progress

from benchmarks.posts import read_posts
from benchmarks.speed.meter import Meter
from benchmarks.speed.rig import JOIN_SECONDS
from benchmarks.speed.whole_import import timed_import
from moodtide.project import ProjectFolder
from moodtide.runtime.local.supervisor import Supervisor
from moodtide.runtime.pipeline import Pipeline
from moodtide.runtime.waiting import Waiter
from schemas.messages.topics import ROLES


def measure_roles(posts: Path, scratch: Path) -> None:
    """One worker for each role, which has started before the meter does."""
    size = len(read_posts(posts))
    with Pipeline.open(ProjectFolder.open(scratch)) as pipeline, Supervisor(scratch) as supervisor:
        pipeline.ready()
        waiter = Waiter(pipeline, supervisor, may_start=True)
        waiter.start_workers([(role,) for role in ROLES])
        time.sleep(JOIN_SECONDS)
        waiter.wait(Progress(disable=True))
        before = _seconds_by_role()
        with Meter() as meter:
            timed_import(scratch, posts)
        roles = {role: seconds - before[role] for role, seconds in _seconds_by_role().items()}
    others = {name: seconds for name, seconds in meter.cpu().items() if name != "worker"}
    for name, seconds in (roles | others).items():
        print(f"{name:<12} {1e6 * seconds / size:>5.0f} µs a post")


def _seconds_by_role() -> dict[str, float]:
    commands = ((child, child.cmdline()) for child in psutil.Process().children(recursive=True))
    return {
        words[words.index("--role") + 1]: sum(child.cpu_times()[:2])
        for child, words in commands
        if "--role" in words
    }
