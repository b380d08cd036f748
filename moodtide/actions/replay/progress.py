"""Takes a replay through its steps for someone who is watching."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import partial

from moodtide.actions.replay.steps import Plan, Replay
from moodtide.cli.tables.difference import show_difference
from moodtide.project import ProjectFolder
from moodtide.queries.results import NothingStoredError
from moodtide.runtime.local.supervisor import Supervisor
from moodtide.runtime.locks import alone
from moodtide.runtime.pipeline import Pipeline
from moodtide.runtime.roles import role
from moodtide.terminal import clock, counted, progress_bars, say, warn
from schemas.errors import MoodtideError
from streams.store.imports import all_imports

_NAMES_SHOWN = 20


@contextmanager
def replaying(project: ProjectFolder) -> Iterator[Pipeline]:
    """Only one replay of a project runs at a time."""
    if not (project.settings.clickhouse.url or project.state_folder.exists()):
        raise NothingStoredError(project)
    with (
        alone(project, "replay"),
        role("replay", quiet=True) as stop,
        Pipeline.open(project, stop) as pipeline,
    ):
        yield pipeline
        return
    raise MoodtideError("Stopped before the end. Run it again to resume.")


def run_replay(
    pipeline: Pipeline, planned: Plan, dry_run: bool = False, workers: int | None = None
) -> None:
    live, target = planned.live, planned.target
    verb = "Catching up" if planned.undo else "Resuming" if planned.resumed else "Building"
    say(f"{verb} generation {target.number}, while generation {live.number} keeps serving.")
    _say_which_imports(pipeline, "leaves out", target.withdrawn - live.withdrawn)
    _say_which_imports(pipeline, "brings back", live.withdrawn - target.withdrawn)
    with Supervisor(pipeline.project.folder) as supervisor:
        replay = Replay(pipeline, supervisor, planned, workers)
        with progress_bars() as progress:
            carried = replay.build(progress)
            difference = replay.compare(progress)
        if carried.documents:
            documents = counted(carried.documents, "document")
            say(f"{documents} came from stored text: the log no longer holds them.")
        if carried.mixed:
            warn(
                f"{carried.mixed:,} of them also came from elsewhere, so they stay, and may keep "
                "a text, a time or counts from the withdrawn import. `moodtide erase` removes any."
            )
        zone = target.recipe.zone
        show_difference(difference, lambda time: clock(datetime.fromtimestamp(time, zone)))
        if dry_run:
            say(f"Generation {live.number} is still live. Without --dry-run, this work is reused.")
            return
        with progress_bars() as progress:
            replay.switch(progress)
    say(f"Generation {target.number} is live. `moodtide replay --undo` goes back to {live.number}.")


def listed(files: Collection[str]) -> str:
    """In their order, each once."""
    names = list(dict.fromkeys(files))
    more = len(names) - _NAMES_SHOWN
    return ", ".join(names[:_NAMES_SHOWN]) + (f" and {more:,} more" if more > 0 else "")


def _say_which_imports(pipeline: Pipeline, verb: str, runs: Collection[str]) -> None:
    if runs:
        imports = pipeline.retry(partial(all_imports, pipeline.catalogue.database))
        files = [one.file for one in imports if one.run in runs]
        say(f"It {verb} {counted(len(files), 'import')} of {listed(files)}.")
