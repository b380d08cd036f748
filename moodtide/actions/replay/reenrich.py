"""Enriches again, from their stored text, the documents that the log no longer holds."""

from collections.abc import Collection, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial

from rich.progress import Progress

from moodtide.actions.replay.guarded import GuardedAnalyzer
from moodtide.runtime.pipeline import Pipeline
from producers.kafka.publisher import publish
from producers.sources.sandbox.faults import Fault
from schemas.matcher import Folded
from schemas.retry import StoppedError
from streams.agents.notices import notices_of
from streams.enrich.analyzer import Analysis, Analyzer
from streams.enrich.enricher import mood_of, searched_of, terms_of
from streams.enrich.triage import EnricherSpec
from streams.store.clickhouse import Database
from streams.store.documents import DocumentVersion, Pages
from streams.store.expired_documents import Expired, Stored, logged_sources
from streams.store.generations import Generation
from streams.store.imports import Delivery, deliveries
from streams.watches.changes import Touched, together
from streams.watches.membership import DocumentWriter

# Before the start of any log, so that every later replay carries the document too.
_NO_PAGE = [0], [-1]


@dataclass
class Reenriched:
    documents: int = 0
    mixed: int = 0  # of those, how many may keep something of a withdrawn import's
    unread: dict[str, Fault] = field(default_factory=dict)  # by id; they keep only their text


def reenrich_expired(
    pipeline: Pipeline, old: Generation, new: Generation, undo: bool, progress: Progress
) -> Reenriched:
    """Call it once `new` has read the log, or a page could expire between the two and be missed."""
    same_log = old.log_id == new.log_id
    starts = pipeline.retry(partial(pipeline.admin.starts, pipeline.topics.pages))
    expired = pipeline.retry(
        partial(Expired, old.database, starts if same_log else None, logged_only=undo)
    )
    spec = EnricherSpec(new.number, new.analysis, b"", new.withdrawn, pipeline.project.folder)
    bar = progress.add_task("History that the log no longer holds", total=len(expired))
    crawled = {source.name for source in pipeline.settings.crawled}
    withdrawal = Withdrawal(pipeline.catalogue.database, old, new, crawled)
    total = Reenriched()
    writer = DocumentWriter(new)
    touched: Touched = {}
    with closing(GuardedAnalyzer(spec, pipeline.scorer_of(new), pipeline.stop)) as analyzer:
        for batch in expired.batches():
            if pipeline.stop.is_set():
                raise StoppedError
            stored = pipeline.retry(partial(expired.read, batch))
            kept, mixed = pipeline.retry(partial(withdrawal.apply, stored))
            versions = []
            for one, analysis in zip(kept, analyzer.read(kept), strict=True):
                if isinstance(analysis, Fault):  # this is the only copy, so it must go on
                    total.unread[one.id], analysis = analysis, _unread(one)
                versions.append(_version(one, analysis, analyzer.model, _NO_PAGE))
            written = pipeline.retry(partial(writer.write, versions))
            total.documents += len(kept)
            total.mixed += mixed
            touched = together([touched, written])
            progress.advance(bar, len(stored))
    progress.remove_task(bar)
    kafka = pipeline.settings.kafka
    publish(kafka, notices_of(touched, new.subscriptions(kafka), new.analysis.zone))
    return total


def versions_of(
    documents: Sequence[Stored], analyzer: Analyzer, pages: Pages
) -> list[DocumentVersion]:
    return [
        _version(stored, analysis, analyzer.model, pages)
        for stored, analysis in zip(documents, analyzer.read(documents), strict=True)
    ]


def _version(stored: Stored, analysis: Analysis, model: str, pages: Pages) -> DocumentVersion:
    """It keeps its precedence, so it merges with the others as it did before."""
    return DocumentVersion(
        posted_at=stored.posted_at,
        id=stored.id,
        content=stored.content,
        mood=mood_of(stored.content, analysis, model),
        terms=terms_of(stored.content, analysis, stored.author, stored.article),
        likes=stored.counts[0],
        comments=stored.counts[1],
        reposts=stored.counts[2],
        region=stored.region,
        sources=stored.sources,
        folded=searched_of(stored.content, analysis),
        first_pages=pages,
        last_pages=pages,
        timed_by_id=stored.timed_by_id,
        author_lot=stored.author_lot,
        platform=stored.platform,
        root_id=stored.root_id,
        replied_id="" if stored.parent_id == stored.root_id else stored.parent_id,
    )


def _unread(stored: Stored) -> Analysis:
    return Analysis(
        "und", "news" if stored.article else "personal", None, Folded("", ""), "", "", []
    )


@dataclass(frozen=True)
class Withdrawal:
    """Takes withdrawn imports out of the expired documents.

    Their versions are merged and their pages are gone, so only a source can still be removed.
    """

    project: Database
    old: Generation
    new: Generation  # it has read the log
    crawled: Collection[str]  # the names of the sources that are not files

    def apply(self, documents: Sequence[Stored]) -> tuple[list[Stored], int]:
        """Returns the documents to keep, and how many may still hold withdrawn text or counts."""
        leaving = self.new.withdrawn - self.old.withdrawn
        if not leaving:
            return list(documents), 0
        imports = deliveries(self.project, [stored.id for stored in documents])
        untouched, touched = [], []
        for stored in documents:
            held = imports.get(stored.id, set())
            if not any(run in leaving for run, _ in held):
                untouched.append(stored)
            elif sources := self._other_sources(stored, held):
                touched.append(replace(stored, sources=sources))
        logged = logged_sources(self.new.database, touched)
        mixed = [one for one in touched if not set(one.sources) <= logged.get(one.id, set())]
        return untouched + mixed, len(mixed)

    def _other_sources(self, stored: Stored, imports: Collection[Delivery]) -> list[str]:
        gone = {source for run, source in imports if run in self.new.withdrawn}
        staying = {source for run, source in imports if run not in self.new.withdrawn}
        gone = gone.difference(staying, self.crawled)
        return [source for source in stored.sources if source not in gone]
