"""Removes documents from every generation, and from all later ones."""

import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial

from moodtide.project import ProjectFolder
from moodtide.queries.request import typed_time
from moodtide.queries.results import Results
from moodtide.runtime.local.supervisor import Supervisor
from moodtide.runtime.pipeline import Pipeline
from moodtide.runtime.waiting import Waiter, noting_backlog
from moodtide.terminal import progress_bars
from producers.kafka.publisher import publish
from producers.sources.urls import canonical_url
from schemas.errors import InputError
from schemas.formats.mids import comment_in_link, mid_in_link, read_mid
from schemas.messages.topics import notice_partition
from schemas.settings.watches import ALL
from streams.agents.notices import notices_of
from streams.emotion.series.refresh import refresh_series
from streams.emotion.series.sql import count_documents
from streams.events.refresh import refresh_words_and_stories
from streams.store import erasures
from streams.store.generations import Generation


@dataclass(frozen=True)
class Erasure:
    documents_before: int
    documents_after: int
    quoting: set[str]  # the ids of other documents that still quote an erased text


def erase(
    project: ProjectFolder,
    names: Sequence[str],
    before: str | None,
    confirm: Callable[[int, datetime], None],
) -> Erasure:
    """Erases the documents with these ids or links, and all that were posted `before` a time.

    `confirm` is given that time and the number of such documents first, and raises to refuse.
    """
    with Results.open(project) as results:
        if cutoff := typed_time("--before", before, results.generation.analysis.zone):
            if cutoff > time.time():
                raise InputError(
                    "--before is in the future, so it would shut out documents yet to come."
                )
            documents = erasures.count_before(results.generation.database, cutoff)
            confirm(documents, results.moment(cutoff))
        with (
            Pipeline.open(project) as pipeline,
            noting_backlog(pipeline),
            Supervisor(project.folder) as supervisor,
        ):
            live = pipeline.ready()
            ids = _resolve(pipeline, live, names)
            held = count_documents(live.database)[ALL]
            waiter = Waiter(pipeline, supervisor, may_start=not project.settings.kafka.servers)
            waiter.ensure_worker(live)
            quoting = erasures.quoting(live.database, ids)
            _remove(pipeline, live, ids, cutoff)
            with progress_bars() as progress:
                left = count_documents(waiter.wait(progress).database)[ALL]
    return Erasure(held, left, quoting)


def _resolve(pipeline: Pipeline, live: Generation, names: Sequence[str]) -> set[str]:
    """The ids that these ids and links stand for. One unknown name stops them all."""
    spellings = {name: spellings_of(name) for name in names}
    every = {spelling for some in spellings.values() for spelling in some}
    found = erasures.find_ids(live.database, every)
    found |= {id_: [id_] for id_ in erasures.already_erased(pipeline.catalogue.database, every)}
    if unknown := [name for name, some in spellings.items() if not found.keys() & some]:
        more = f" and {len(unknown) - 5:,} more" if len(unknown) > 5 else ""
        raise InputError(
            f"No document has the id or link {', '.join(map(repr, unknown[:5]))}{more}. "
            "Nothing was erased. `moodtide posts --format jsonl` shows ids."
        )
    return {id_ for spelling in every for id_ in found.get(spelling, ())}


def _remove(pipeline: Pipeline, live: Generation, ids: Collection[str], before: int | None) -> None:
    """Running this again finishes an erasure that was cut off.

    The erasure lists hide the documents at once. The notices are sent before the rows are deleted,
    because those rows are the only record of which buckets to recompute.
    """
    project, kafka = pipeline.catalogue.database, pipeline.settings.kafka
    generations = pipeline.retry(pipeline.catalogue.kept).values()
    ids = set(ids)
    for generation in generations:
        pipeline.retry(partial(pipeline.make_ready, generation))
        if before:
            ids.update(
                pipeline.retry(partial(erasures.loosely_before, generation.database, before))
            )
    pipeline.retry(partial(erasures.record_erasure, project, ids, before))
    for generation in generations:
        buckets = pipeline.retry(partial(erasures.erased_buckets, generation.database, project))
        subscriptions = generation.subscriptions(kafka)
        publish(kafka, notices_of(buckets, generation.analysis, subscriptions, erased=True))
        if generation.number != live.number:
            pipeline.retry(partial(_recompute, pipeline, generation, buckets))
        pipeline.retry(partial(erasures.purge, generation.database, project))


def _recompute(pipeline: Pipeline, generation: Generation, buckets: Collection[int]) -> None:
    """No worker may ever read this generation's notices. One that does writes the same rows."""
    agents = generation.subscriptions(pipeline.settings.kafka)
    for agent, refresh in (
        (agents.emotion, refresh_series),
        (agents.hotwords, refresh_words_and_stories),
    ):
        ends = pipeline.admin.ends(agent.topic)
        for watch in (ALL, *(watch.name for watch in generation.analysis.watches)):
            refresh(generation, watch, (), buckets, ends[notice_partition(watch)] - 1)


def spellings_of(name: str) -> set[str]:
    """A Weibo post has many links and two kinds of id, and an article's link may carry extras."""
    mid = comment_in_link(name) or mid_in_link(name) or read_mid(name)
    return {name, canonical_url(name) or name, str(mid or name)}
