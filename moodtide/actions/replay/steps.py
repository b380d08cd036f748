"""The steps of a replay. Each can be cut off and run again."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version

from rich.progress import Progress

from moodtide.actions.replay.difference import Difference, difference
from moodtide.actions.replay.reenrich import Carried, carry
from moodtide.runtime.local.supervisor import Supervisor
from moodtide.runtime.pipeline import Pipeline
from moodtide.runtime.waiting import NoWorkerError, Waiter
from moodtide.runtime.worker_count import LARGE_DOCUMENTS, usual_workers
from producers.kafka.admin import Offsets
from schemas.errors import InputError
from schemas.settings.project import AnalysisSettings
from schemas.settings.watches import ALL
from streams.emotion.scoring.sql import keep_model
from streams.emotion.series.sql import count_documents
from streams.store.generations import Generation, Pointer


@dataclass(frozen=True)
class Plan:
    pointer: Pointer
    live: Generation
    target: Generation
    resumed: bool
    undo: bool


def plan_replay(pipeline: Pipeline) -> Plan:
    """With today's settings and model. What is withdrawn stays so."""
    live = pipeline.prepare()
    keep_model(pipeline.catalogue.database, pipeline.scorer)
    return _plan_new(pipeline, live, pipeline.settings.recipe, pipeline.scorer.name, live.withdrawn)


def plan_withdrawal(pipeline: Pipeline, runs: Collection[str]) -> Plan:
    """With the live generation's settings and model, so that only these imports go."""
    live = pipeline.prepare()
    return _plan_new(pipeline, live, live.recipe, live.model, live.withdrawn.union(runs))


def plan_going_back(pipeline: Pipeline) -> Plan:
    live = pipeline.prepare()
    pointer, kept = pipeline.catalogue.point_views(), pipeline.catalogue.kept()
    if pointer.previous not in kept:
        raise InputError("There is no previous generation to go back to.")
    if kept[pointer.previous].log_id != pipeline.log_id():
        raise InputError("The previous generation was made from a log that is gone.")
    return Plan(pointer, live, pipeline.make_ready(kept[pointer.previous]), False, True)


def _plan_new(
    pipeline: Pipeline,
    live: Generation,
    recipe: AnalysisSettings,
    model: str,
    withdrawn: frozenset[str],
) -> Plan:
    """Takes up an unfinished generation if it is just the one wanted."""
    catalogue, log_id = pipeline.catalogue, pipeline.log_id()
    pointer = catalogue.point_views()
    wanted = recipe, model, withdrawn, version("moodtide"), log_id
    fitting = [
        made
        for number, made in catalogue.kept().items()
        if number > max(pointer.live, pointer.previous)
        and (made.recipe, made.model, made.withdrawn, made.release, made.log_id) == wanted
    ]
    if fitting:
        target = fitting[-1]
    else:
        target = catalogue.create(max(catalogue.all_made()) + 1, recipe, model, log_id, withdrawn)
    pipeline.make_ready(target)
    drop_all_but(pipeline, {pointer.live, pointer.previous, target.number})
    return Plan(pointer, live, target, bool(fitting), False)


def drop_all_but(pipeline: Pipeline, numbers: set[int]) -> None:
    for number, generation in pipeline.catalogue.kept().items():
        if number not in numbers:
            agents = generation.subscriptions(pipeline.settings.kafka)
            # The database goes last: while it is there, the next replay tries again.
            pipeline.admin.delete(
                [agent.topic for agent in agents.windows],
                [agent.group for agent in (agents.enrich, *agents.windows)],
            )
            pipeline.catalogue.drop(generation)


class Replay:
    """The ordinary worker does the work, on the planned generation."""

    def __init__(
        self, pipeline: Pipeline, supervisor: Supervisor, plan: Plan, workers: int | None
    ) -> None:
        self._pipeline, self._supervisor, self._plan = pipeline, supervisor, plan
        workers = workers or pipeline.retry(self._usual_workers)
        self._waiter = Waiter(pipeline, supervisor, True, generation=plan.target, workers=workers)

    def build(self, progress: Progress) -> Carried:
        self._waiter.start_workers()
        self._waiter.wait(progress, words=False)
        return carry(self._pipeline, self._plan.live, self._plan.target, self._plan.undo, progress)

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
