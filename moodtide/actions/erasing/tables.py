"""Erases from a generation's tables, and from the disk under them."""

import time
from collections.abc import Iterator, Set
from dataclasses import dataclass, replace
from functools import cache, partial

from moodtide.actions.replay.reenrich import versions_of
from moodtide.runtime.pipeline import Pipeline
from producers.kafka.publisher import publish
from producers.sources.erased import Erased, digests_matching, digests_of, whole_digests
from schemas.messages.topics import notice_partition
from schemas.settings.watches import ALL
from streams.agents.notices import notices_of
from streams.core.grid import SECONDS
from streams.emotion.series.refresh import refresh_series
from streams.enrich.analyzer import Analyzer
from streams.enrich.unquoting import unquoted_content
from streams.events.bursts.refresh import refresh_events
from streams.events.refresh import refresh_words_and_stories
from streams.store import erasures, sweeping
from streams.store.expired_documents import Stored, StoredDocuments
from streams.store.generations import Generation
from streams.store.spans import FINE_BUCKET
from streams.store.threads import with_comments
from streams.watches.changes import Change, Touched, touched_where
from streams.watches.inheritance import disinherit
from streams.watches.membership import DocumentWriter

READER_SECONDS = 60  # for a query that still reads an old part

_MAY_QUOTE = "(quoted != '' OR (position(text, '//') AND position(text, '@')))"


@dataclass(frozen=True)
class Tables:
    pipeline: Pipeline
    generation: Generation

    def digests(self) -> Iterator[int]:
        """Of the erased documents that are still stored."""
        erased = self.pipeline.retry(partial(erasures.is_erased, self.pipeline.catalogue.database))
        for documents in self._read(erased):
            for document in documents:
                yield from digests_of(document.title, document.text)

    def shared(self, digests: Set[int]) -> tuple[set[int], set[str]]:
        """Those that other documents have too, and the ids of the ones that share a whole text."""
        found: set[int] = set()
        ids = set()
        for documents in self._read("present") if digests else ():
            for one in documents:
                if own := digests & set(digests_matching(one.title, one.text)):
                    found.update(own)
                    if not digests.isdisjoint(whole_digests(one.title, one.text)):
                        ids.add(one.id)
        return found, ids

    def remove(self, erased: Erased, has_worker: bool) -> set[str]:
        """Returns the ids of the other documents that have lost a quotation.

        It sends the notices before it deletes the rows, which say what there is to recompute.
        """
        pipeline, generation = self.pipeline, self.generation
        project, kafka = pipeline.catalogue.database, pipeline.settings.kafka
        unquoted = self._unquote(erased)
        gone = pipeline.retry(partial(erasures.is_erased, project))
        pipeline.retry(partial(disinherit, generation.database, gone))
        changed = with_comments(
            f"({gone} OR {FINE_BUCKET} IN (SELECT bucket FROM {project.name}.unquoted_buckets))"
        )
        touched = pipeline.retry(partial(touched_where, generation.database, changed))
        publish(
            kafka, notices_of(touched, generation.subscriptions(kafka), generation.analysis.zone)
        )
        if not has_worker:
            pipeline.retry(partial(self._recompute, touched))
        pipeline.retry(partial(erasures.purge, generation.database, project))
        return unquoted

    def sweep(self) -> set[sweeping.Part]:
        """Call it once the words are up to date. Returns the old parts that are still on disk."""
        retry, database = self.pipeline.retry, self.generation.database
        unquoted = retry(partial(erasures.unquoted_buckets, self.pipeline.catalogue.database))
        for table in (*sweeping.WORD_TABLES, *(["copies"] if unquoted else [])):
            retry(partial(sweeping.merge, database, table))
        retry(partial(sweeping.drop_lapsed_word_lists, database))
        retry(partial(sweeping.drop_stale_word_blocks, database))
        if not self.pipeline.project.settings.clickhouse.url:
            retry(partial(sweeping.drop_detached_parts, database))
        left = retry(partial(sweeping.remove_old_parts, database))
        give_up_at = time.monotonic() + READER_SECONDS
        while left and time.monotonic() < give_up_at:
            time.sleep(0.2)
            left &= retry(partial(sweeping.remove_old_parts, database, {one for one, _ in left}))
        return left

    def _unquote(self, erased: Erased) -> set[str]:
        """Scores and matches again what quoted an erased text, as a replay would."""
        pipeline, generation = self.pipeline, self.generation
        project, settings = pipeline.catalogue.database, generation.analysis

        @cache
        def analyzer() -> Analyzer:
            return Analyzer(pipeline.scorer_of(generation), settings.vocabulary)

        ids: set[str] = set()
        writer = DocumentWriter(generation)
        others = f"NOT {pipeline.retry(partial(erasures.is_erased, project))}"
        for documents in self._read(f"{_MAY_QUOTE} AND {others}"):
            if changed := [
                replace(document, content=content)
                for document in documents
                if (content := unquoted_content(document.content, erased))
            ]:
                buckets = {one.posted_at - one.posted_at % SECONDS["5m"] for one in changed}
                pipeline.retry(partial(erasures.note_unquoted, project, buckets))
                versions = versions_of(changed, analyzer(), ([], []))
                pipeline.retry(partial(writer.write, versions))
                ids.update(one.id for one in changed)
        return ids

    def _read(self, condition: str) -> Iterator[list[Stored]]:
        stored = self.pipeline.retry(partial(StoredDocuments, self.generation.database, condition))
        for batch in stored.batches():
            yield self.pipeline.retry(partial(stored.read, batch))

    def _recompute(self, touched: Touched) -> None:
        """No worker may ever read this generation's notices. One that does writes the same rows."""
        generation = self.generation.current()
        agents = generation.subscriptions(self.pipeline.settings.kafka)
        stream = {watch.name: touched.get(ALL, set()) for watch in generation.analysis.watches}
        for agent, refresh, changed in (
            (agents.emotion, refresh_series, touched),
            (agents.hotwords, refresh_words_and_stories, touched),
            (agents.events, refresh_events, touched | stream),
        ):
            ends = self.pipeline.admin.ends(agent.topic)
            changes = [
                Change(watch, buckets, ends[notice_partition(watch)] - 1)
                for watch, buckets in changed.items()
            ]
            refresh(generation, changes)
