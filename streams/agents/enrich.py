"""The enrich agent: it stores each page's documents, sends notices of them, and then commits."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from threading import Event

from prometheus_client import Counter

from schemas.errors import ServiceError
from schemas.messages.topics import Topics
from schemas.settings.project import KafkaSettings
from streams.agents.base import Agent, Committed
from streams.agents.faust_adapter import Outgoing, Record
from streams.agents.notices import notices_of
from streams.enrich.enricher import Arrival, Enriched
from streams.enrich.triage import Triage
from streams.enrich.unquoting import unquote, unquoted_letters
from streams.store.clickhouse import Database
from streams.store.dead_letters import write_dead_letters
from streams.store.erasures import Erasures
from streams.store.generations import Generation
from streams.store.imports import write_receipts
from streams.store.worker_starts import WorkerStarts
from streams.watches.membership import DocumentWriter

SUSPECT_STARTS = 2  # one may be that of a live worker, which has just handed the partition over

DOCUMENTS = Counter("moodtide_documents", "Documents read from pages, repeats included.")
DEAD_LETTERS = Counter("moodtide_dead_letters", "Pages and rows that could not be read.")


class EnrichAgent(Agent):
    batch_size = 32
    heartbeat_seconds = 1  # or a second worker would wait seconds for its share of an import

    def __init__(
        self,
        kafka: KafkaSettings,
        generation: Generation,
        triage: Triage,
        project: Database,
        committed: Committed,
        stop: Event,
    ) -> None:
        if not triage.quick:
            self.batch_size = 1  # Kafka expels a member that takes many minutes over its batch
        self._subscriptions = generation.subscriptions(kafka)
        super().__init__(kafka, self._subscriptions.enrich, committed, stop)
        self._dead_letter_topic = Topics(kafka).dead_letters
        self._generation = generation
        self._writer = DocumentWriter(generation)
        self._triage = triage
        self._starts = WorkerStarts(generation.database)
        self._project = project
        self._erasures = Erasures(project)
        self._storing: asyncio.Task[None] | None = None
        _count(Enriched())  # or Prometheus would not see the first batch as a rise

    async def handle(self, records: Sequence[Record], /) -> None:
        """One insert is stored while the next is enriched. No more, so commits keep their order."""
        while records and self.owns(records[-1]) and not self.stopping:
            if self._triage.wary:  # it counts the dead letters that come before a bad page
                await self._await_storing()
            taken, enriched = await self.in_thread(partial(self._enrich_some, records))
            await self._await_storing()
            self._storing = self.in_background(self._store(records[:taken], enriched))
            records = records[taken:]

    async def finish(self) -> None:
        await self._await_storing()
        self._triage.close()
        with suppress(ServiceError):  # at worst, the next worker is wary for nothing
            await asyncio.to_thread(self._starts.sign_off)

    async def _await_storing(self) -> None:
        if self._storing:
            await self._storing

    async def _store(self, records: Sequence[Record], enriched: Enriched) -> None:
        await self.publish(await self.in_thread(partial(self._write, enriched)))
        await self.acknowledge(records)
        _count(enriched)

    def _enrich_some(self, records: Sequence[Record]) -> tuple[int, Enriched]:
        messages = (record.message for record in records)
        arrivals = [
            Arrival(one.partition, one.offset, int(one.timestamp), one.value) for one in messages
        ]
        known = self._starts.offsets
        firsts = {one.partition: one.offset for one in arrivals[::-1] if one.partition not in known}
        if firsts and (workers := self._starts.sign_on(firsts)) >= SUSPECT_STARTS:
            self._triage.suspect(f"{workers} workers began at these pages and did not end in order")
        taken, enriched = self._triage.enrich_some(arrivals)
        unquote(enriched.versions, self._erasures.current(), self._triage.analyzer)
        return taken, enriched

    def _write(self, enriched: Enriched) -> list[Outgoing]:
        database = self._generation.database
        write_receipts(self._project, enriched.receipts)  # first, so that no copy lacks one
        touched = self._writer.write(self._erasures.without_erased(enriched.versions))
        letters = unquoted_letters(enriched.dead_letters, self._erasures.current)
        write_dead_letters(database, letters)
        return [
            *notices_of(touched, self._subscriptions, self._generation.analysis.zone),
            *((self._dead_letter_topic, 0, letter) for letter in letters),
        ]


def _count(enriched: Enriched) -> None:
    DOCUMENTS.inc(len(enriched.versions))
    DEAD_LETTERS.inc(len(enriched.dead_letters))
