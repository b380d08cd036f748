"""Chooses the generation that a replay builds or goes back to, and drops those not needed."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from importlib.metadata import version

from moodtide.runtime.drift import watches_for
from moodtide.runtime.pipeline import Pipeline
from schemas.errors import InputError
from streams.emotion.scoring.stored import keep_model
from streams.store.generations import Generation, Pointer


@dataclass(frozen=True)
class Plan:
    pointer: Pointer
    live: Generation
    target: Generation
    resumed: bool
    undo: bool


def plan_replay(pipeline: Pipeline) -> Plan:
    """Uses today's settings and model. Withdrawn imports stay withdrawn."""
    live = pipeline.prepare()
    keep_model(pipeline.catalogue.database, pipeline.scorer)
    today = replace(live, analysis=pipeline.settings.analysis, model=pipeline.scorer.name)
    like = today.with_watches(watches_for(pipeline.project, live))
    return _plan_new(pipeline, live, like, pipeline.withdrawn())


def plan_withdrawal(pipeline: Pipeline, runs: Collection[str]) -> Plan:
    """Keeps the live generation's settings and model, so that only these imports go."""
    live = pipeline.prepare()
    return _plan_new(pipeline, live, live, pipeline.withdrawn().union(runs))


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
    like: Generation,
    withdrawn: frozenset[str],
) -> Plan:
    """Resumes an unfinished generation if it matches, and otherwise creates one `like` this."""
    settings, model = like.analysis, like.model
    catalogue, log_id = pipeline.catalogue, pipeline.log_id()
    pointer = catalogue.point_views()
    wanted = settings, model, withdrawn, version("moodtide"), log_id
    fitting = [
        made
        for number, made in catalogue.kept().items()
        if number > max(pointer.live, pointer.previous)
        and (made.analysis, made.model, made.withdrawn, made.release, made.log_id) == wanted
    ]
    if fitting:
        target = fitting[-1]
    else:
        number = max(catalogue.all_made()) + 1
        owners = like.watch_list.owners
        target = catalogue.create(number, settings, model, log_id, withdrawn, owners)
    pipeline.make_ready(target)
    drop_all_but(pipeline, {pointer.live, pointer.previous, target.number})
    return Plan(pointer, live, target, bool(fitting), False)


def drop_all_but(pipeline: Pipeline, numbers: set[int]) -> None:
    for number, generation in pipeline.catalogue.kept().items():
        if number not in numbers:
            agents = generation.subscriptions(pipeline.settings.kafka)
            # The database goes last: while it is there, the next replay tries again.
            pipeline.admin.delete(
                [agent.topic for agent in agents.windows.values()],
                [agent.group for agent in (agents.enrich, *agents.windows.values())],
            )
            pipeline.catalogue.drop(generation)
