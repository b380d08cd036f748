"""Takes an import back, by a replay without its pages."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from pathlib import Path, PurePosixPath

from moodtide.actions.erasing.imports import clear_spent_imports
from moodtide.actions.replay.plans import plan_withdrawal
from moodtide.actions.replay.steps import ShowDifference, listed, replaying, run_replay
from moodtide.project import ProjectFolder
from moodtide.runtime.local.supervisor import Supervisor
from moodtide.runtime.pipeline import Pipeline
from moodtide.runtime.waiting import Waiter
from moodtide.terminal import progress_bars, say
from producers.importing.names import digest_of, digests_in, folders_of, label_of, path_in
from producers.sources.values import storable
from schemas.errors import InputError
from streams.store.generations import Generation
from streams.store.imports import Import, all_imports


def undo_import(project: ProjectFolder, paths: Sequence[Path], show: ShowDifference) -> None:
    """Withdraws every import so far of these files, or of those in these folders."""

    def choose(imports: Sequence[Import], withdrawn: Collection[str]) -> set[str]:
        return {run for path in paths for run in runs_of(path, project.folder, imports, withdrawn)}

    _withdraw(project, choose, show)


def undo_listed(project: ProjectFolder, label: str) -> None:
    """Only what the page lists under this label, which as a path could name other imports too."""
    _withdraw(project, lambda imports, _: runs_listed(label, imports), lambda _: None)


def runs_listed(label: str, imports: Sequence[Import]) -> set[str]:
    return {one.run for one in imports if _label(one) == label}


def _withdraw(
    project: ProjectFolder,
    choose: Callable[[Sequence[Import], Collection[str]], set[str]],
    show: ShowDifference,
) -> None:
    """In one replay, which keeps the settings and model. If it is cut off, the next one resumes."""
    with replaying(project) as pipeline:
        live = pipeline.retry(pipeline.prepare)
        live.check_log(pipeline.retry(pipeline.log_id))
        _catch_up(pipeline, live)
        imports = pipeline.retry(partial(all_imports, pipeline.catalogue.database))
        if (runs := choose(imports, live.withdrawn)) <= live.withdrawn:
            say("That is withdrawn already, and has not been imported since.")
            clear_spent_imports(pipeline)  # in case that is where it was cut off
            return
        plan = pipeline.retry(partial(plan_withdrawal, pipeline, runs))
        run_replay(pipeline, plan, show)
        clear_spent_imports(pipeline)
        say("The import is withdrawn, and can be made again.")
        say(
            "Its rows stay on disk, so that `moodtide replay --undo` can bring them back. "
            "`moodtide erase --leftovers` removes them now."
        )
        pipeline.warn_of_drift(plan.target)


def runs_of(
    path: Path, project: Path, imports: Sequence[Import], withdrawn: Collection[str]
) -> set[str]:
    """A file whose path is forgotten can be named as the message lists it."""
    for name in (path_in(project, path), storable(path.as_posix())):
        if runs := {one.run for one in imports if _answers_to(one, name)}:
            return runs
    remaining = [one for one in reversed(imports) if one.run not in withdrawn]
    remaining.sort(key=lambda one: PurePosixPath(one.file).name != path.name)
    known = "There is no import to take back."
    if labels := list(map(_label, remaining)):
        known = f"Name one of these, of which the newer comes first: {listed(labels)}."
    raise InputError(
        f"{path} was never imported into this project, or is withdrawn and gone. {known}"
    )


def _answers_to(one: Import, name: str) -> bool:
    """Whether `name` is the file, or a folder above it."""
    if digests := digests_in(one.run):
        return digest_of(name) in digests or name == _label(one)
    return name == one.file or name in folders_of(one.file)


def _label(one: Import) -> str:
    return label_of(one.file, one.run)


def _catch_up(pipeline: Pipeline, live: Generation) -> None:
    """An import that was cut off is on record only once a worker has read its pages."""
    with Supervisor(pipeline.project.folder) as supervisor, progress_bars() as progress:
        Waiter(pipeline, supervisor, may_start=True, generation=live).wait(progress, words=False)
