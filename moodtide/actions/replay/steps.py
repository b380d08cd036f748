"""Takes a replay through its steps: build, compare and switch. Each can be cut off and rerun."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from functools import partial

from rich.progress import Progress

from moodtide.actions.replay.difference import Difference, difference
from moodtide.actions.replay.plans import Plan, drop_all_but, plan_going_back, plan_replay
from moodtide.actions.replay.reenrich import Reenriched, reenrich_expired
from moodtide.project import ProjectFolder
from moodtide.queries.results import NothingStoredError
from moodtide.runtime.crews import LARGE_DOCUMENTS, usual_workers
from moodtide.runtime.local.supervisor import Supervisor
from moodtide.runtime.locks import alone
from moodtide.runtime.pipeline import Pipeline
from moodtide.runtime.roles import role
from moodtide.runtime.waiting import NoWorkerError, Waiter
from moodtide.terminal import counted, progress_bars, say, warn
from producers.kafka.admin import Offsets
from schemas.errors import MoodtideError
from schemas.settings.watches import ALL
from streams.emotion.series.sql import count_documents
from streams.store.imports import all_imports

ShowDifference = Callable[[Difference], None]

_NAMES_SHOWN = 20


def replay_project(
    project: ProjectFolder,
    show: ShowDifference,
    after_switch: Callable[[Pipeline], None],
    *,
    dry_run: bool,
    undo: bool,
    workers: int | None,
) -> None:
    """Replays with today's settings and model, or with `undo` goes back one generation."""
    with replaying(project) as pipeline:
        plan = pipeline.retry(partial(plan_going_back if undo else plan_replay, pipeline))
        run_replay(pipeline, plan, show, dry_run, workers)
        if not dry_run:
            after_switch(pipeline)
        if undo and not dry_run and (found := pipeline.differences(plan.target)):
            warn(f"The settings still differ from these results: {'; '.join(found)}.")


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
    pipeline: Pipeline,
    plan: Plan,
    show: ShowDifference,
    dry_run: bool = False,
    workers: int | None = None,
) -> None:
    live, target = plan.live, plan.target
    verb = "Catching up" if plan.undo else "Resuming" if plan.resumed else "Building"
    say(f"{verb} generation {target.number}, while generation {live.number} keeps serving.")
    _say_which_imports(pipeline, "leaves out", target.withdrawn - live.withdrawn)
    _say_which_imports(pipeline, "brings back", live.withdrawn - target.withdrawn)
    with Supervisor(pipeline.project.folder) as supervisor:
        replay = Replay(pipeline, supervisor, plan, workers)
        with progress_bars() as progress:
            expired = replay.build(progress)
            difference = replay.compare(progress)
        if expired.documents:
            documents = counted(expired.documents, "document")
            say(f"{documents} came from stored text: the log no longer holds them.")
        if expired.mixed:
            warn(
                f"{expired.mixed:,} of them also came from elsewhere, so they stay, and may keep "
                "a text, a time or counts from the withdrawn import. `moodtide erase` removes any."
            )
        if expired.unread:
            first = next(iter(expired.unread.values()))
            warn(
                f"{len(expired.unread):,} of them crashed or hung the analysis. They are kept with "
                f"no score or words until a replay can read them: {listed(expired.unread)}."
            )
            for line in first.detail.splitlines():
                warn(line)
        show(difference)
        if dry_run:
            say(f"Generation {live.number} is still live. Without --dry-run, this work is reused.")
            return
        with progress_bars() as progress:
            replay.switch(progress)
    say(f"Generation {target.number} is live. `moodtide replay --undo` goes back to {live.number}.")


def listed(files: Collection[str]) -> str:
    """Joins the first few names for a message, in their order and each once."""
    names = list(dict.fromkeys(files))
    more = len(names) - _NAMES_SHOWN
    return ", ".join(names[:_NAMES_SHOWN]) + (f" and {more:,} more" if more > 0 else "")


def _say_which_imports(pipeline: Pipeline, verb: str, runs: Collection[str]) -> None:
    if runs:
        imports = pipeline.retry(partial(all_imports, pipeline.catalogue.database))
        files = [one.file for one in imports if one.run in runs]
        say(f"It {verb} {counted(len(files), 'import')} of {listed(files)}.")


class Replay:
    """The ordinary worker does the work, on the planned generation."""

    def __init__(
        self, pipeline: Pipeline, supervisor: Supervisor, plan: Plan, workers: int | None
    ) -> None:
        self._pipeline, self._supervisor, self._plan = pipeline, supervisor, plan
        workers = workers or pipeline.retry(self._usual_workers)
        self._waiter = Waiter(pipeline, supervisor, True, generation=plan.target, workers=workers)

    def build(self, progress: Progress) -> Reenriched:
        self._waiter.start_workers()
        self._waiter.wait(progress, words=False)
        plan = self._plan
        return reenrich_expired(self._pipeline, plan.live, plan.target, plan.undo, progress)

    def compare(self, progress: Progress) -> Difference:
        live, target = self._plan.live, self._plan.target
        fence = self._fence(progress) if live.log_id == target.log_id else None
        self._waiter.wait(progress, words=False)
        return self._pipeline.retry(partial(difference, live, target, fence))

    def switch(self, progress: Progress) -> None:
        pipeline, live, target = self._pipeline, self._plan.live, self._plan.target
        self._waiter.wait(progress)
        self._waiter.wait(progress, words=False)  # for the pages that came meanwhile
        pipeline.retry(partial(pipeline.catalogue.switch, self._plan.pointer, target))
        pipeline.retry(partial(target.take_changes, live))  # by `moodtide watch`, meanwhile
        pipeline.retry(partial(drop_all_but, pipeline, {target.number, live.number}))
        pipeline.retry(partial(pipeline.admin.set_retention, pipeline.topics.pages))

    def _usual_workers(self) -> int:
        """The live generation's worker, if it runs, takes the memory of a second."""
        pipeline, live = self._pipeline, self._plan.live
        if pipeline.admin.has_members(live.subscriptions(pipeline.settings.kafka).enrich):
            return 1
        large = count_documents(live.database)[ALL] >= LARGE_DOCUMENTS
        return usual_workers(large, partial(pipeline.scorer_of, self._plan.target))

    def _fence(self, progress: Progress) -> Offsets:
        """How far the live generation has come, after a chance to reach the log's end."""
        pipeline, live = self._pipeline, self._plan.live
        enrich = live.subscriptions(pipeline.settings.kafka).enrich
        fence = pipeline.retry(pipeline.log_ends)
        if pipeline.retry(partial(pipeline.admin.has_members, enrich)):
            with suppress(NoWorkerError):
                waiter = Waiter(pipeline, self._supervisor, may_start=False, generation=live)
                waiter.wait(progress, words=False)
        reached = pipeline.retry(partial(pipeline.admin.committed, enrich))
        return {partition: min(end, reached[partition]) for partition, end in fence.items()}
