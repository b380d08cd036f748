"""Enriches again, from their stored text, the documents that the log no longer holds."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from rich.progress import Progress

from moodtide.actions.replay.withdrawing import Withdrawal
from moodtide.runtime.pipeline import Pipeline
from producers.kafka.publisher import publish
from schemas.retry import StoppedError
from streams.agents.notices import notices_of
from streams.enrich.analyzer import Analyzer
from streams.enrich.versions import admitting, mood_of, terms_of
from streams.store.documents import DocumentVersion, write_versions
from streams.store.expired_documents import Expired, Stored
from streams.store.generations import Generation

# Before the start of any log, so that every later replay carries the document too.
_NO_PAGE = [0], [-1]


@dataclass
class Carried:
    documents: int = 0
    mixed: int = 0  # of those, how many may keep something of a withdrawn import's


def carry(
    pipeline: Pipeline, old: Generation, new: Generation, undo: bool, progress: Progress
) -> Carried:
    """Call it once `new` has read the log, so that no page can expire unseen by both ways."""
    same_log = old.log_id == new.log_id
    starts = pipeline.retry(partial(pipeline.admin.starts, pipeline.topics.pages))
    expired = pipeline.retry(
        partial(Expired, old.database, starts if same_log else None, logged_only=undo)
    )
    reader = Analyzer(pipeline.scorer_of(new), new.recipe.watches, new.recipe.vocabulary)
    bar = progress.add_task("History that the log no longer holds", total=len(expired))
    crawled = {source.name for source in pipeline.settings.sources}
    withdrawal = Withdrawal(pipeline.catalogue.database, old, new, crawled)
    carried = Carried()
    times: set[int] = set()
    for portion in expired.portions():
        if pipeline.stop.is_set():
            raise StoppedError
        stored = pipeline.retry(partial(expired.read, portion))
        kept, mixed = pipeline.retry(partial(withdrawal.sift, stored))
        written = pipeline.retry(partial(write_versions, new.database, _again(kept, new, reader)))
        carried.documents += len(kept)
        carried.mixed += mixed
        times |= {time - time % 300 for time in written}
        progress.advance(bar, len(stored))
    progress.remove_task(bar)
    kafka = pipeline.settings.kafka
    publish(kafka, notices_of(times, new.recipe, new.subscriptions(kafka)))
    return carried


def _again(
    documents: Sequence[Stored], generation: Generation, reader: Analyzer
) -> list[DocumentVersion]:
    """Each keeps its precedence, so it merges with other copies as it did before."""
    return [
        DocumentVersion(
            posted_at=stored.posted_at,
            id=stored.id,
            content=stored.content,
            mood=mood_of(stored.content, reading, reader.model),
            terms=terms_of(stored.content, reading, stored.author, stored.article),
            likes=stored.counts[0],
            comments=stored.counts[1],
            reposts=stored.counts[2],
            region=stored.region,
            sources=stored.sources,
            admitted=admitting(generation.recipe.watches, stored.sources),
            ever_matched=reading.watches,
            first_pages=_NO_PAGE,
            last_pages=_NO_PAGE,
            timed_by_id=stored.timed_by_id,
        )
        for stored, reading in zip(documents, reader.read(documents), strict=True)
    ]
