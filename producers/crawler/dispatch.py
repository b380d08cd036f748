"""Sends a node's pages to Kafka, and their reports once Kafka has the pages.

They go in batches, as a request costs the broker more than a page in it does.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from producers.kafka.outbox import Outbox
from schemas.messages.crawl import Outcome, Report, Task
from schemas.messages.pages import FetchedPage
from schemas.messages.topics import Topics

GATHER_SECONDS = 1  # half of the work that a busy node holds
BATCH_BYTES = 12 * 1024 * 1024


class Dispatch:
    def __init__(self, outbox: Outbox, topics: Topics, on_report: Callable[[int], None]) -> None:
        """`on_report` is called with each lease, once its report is in the outbox."""
        self._outbox = outbox
        self._topics = topics
        self._on_report = on_report
        self._batch: list[tuple[Report, FetchedPage | None, int]] = []
        self._bytes = 0
        self._begun, self._due, self._taken = asyncio.Event(), asyncio.Event(), asyncio.Event()

    async def add(self, task: Task, report: Report, page: FetchedPage | None) -> None:
        """Waits while the batch is full, so pages do not pile up when Kafka is away."""
        self._batch.append((report, page, task.partition))
        self._bytes += len(page.body) if page else 0
        self._begun.set()
        # A host's pause counts from the report, and a refusal must stop the tasks that follow.
        if task.paced or report.finding.outcome not in (Outcome.FETCHED, Outcome.UNCHANGED):
            self.hurry()
        if self._bytes >= BATCH_BYTES:
            self.hurry()
            self._taken.clear()
            await self._taken.wait()

    def hurry(self) -> None:
        """Sends what there is, without waiting for more."""
        if self._batch:
            self._due.set()

    async def run(self) -> None:
        while True:
            await self._begun.wait()
            with suppress(TimeoutError):
                async with asyncio.timeout(GATHER_SECONDS):
                    await self._due.wait()
            await self._send_batch()

    async def _send_batch(self) -> None:
        batch, self._batch, self._bytes = self._batch, [], 0
        self._begun.clear()
        self._due.clear()
        self._taken.set()
        deliveries = [
            self._outbox.send(self._topics.pages, page, partition)
            for _, page, partition in batch
            if page
        ]
        for delivery in reversed(deliveries):  # the rest are mostly done by the time the last is
            if not delivery.done():
                await asyncio.wrap_future(delivery)
        for report, _, _ in batch:
            self._outbox.send(self._topics.reports, report)
            self._on_report(report.lease)
