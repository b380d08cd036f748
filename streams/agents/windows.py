"""The emotion agent and the hot-word agent: they gather notices briefly, then recompute."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial
from threading import Event

from schemas.errors import BadPageError
from schemas.messages.notices import decode_notice
from schemas.messages.topics import Subscription
from schemas.settings.project import KafkaSettings
from streams.agents.base import Agent, Committed
from streams.agents.debounce import Debounce, Pace
from streams.agents.enrich import EnrichAgent
from streams.agents.faust_adapter import Record
from streams.agents.notices import changes_in
from streams.emotion.series.refresh import refresh_series
from streams.events.refresh import refresh_events_and_words
from streams.store.generations import Generation

TICK_SECONDS = 0.1

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Refresher:
    refresh: Callable[[Generation, str, Collection[int], Collection[int], int], None]
    pace: Pace


def refreshers(upstream: EnrichAgent) -> tuple[Refresher, Refresher]:
    """Returns the emotion agent's refresher, and then the hot-word agent's."""
    return (
        Refresher(refresh_series, Pace(quiet_seconds=0.4, longest_seconds=0.5, backlog_seconds=15)),
        Refresher(
            partial(refresh_events_and_words, rest=upstream.make_way),
            Pace(quiet_seconds=1.5, longest_seconds=60, backlog_seconds=600),
        ),
    )


class WindowAgent(Agent):
    batch_size = 500
    longest_batch_seconds = 86_400  # one refresh may count a whole backfill

    def __init__(
        self,
        kafka: KafkaSettings,
        subscription: Subscription,
        generation: Generation,
        refresher: Refresher,
        upstream: EnrichAgent,
        committed: Committed,
        stop: Event,
    ) -> None:
        super().__init__(kafka, subscription, committed, stop)
        self._generation = generation
        self._refresher = refresher
        self._upstream = upstream
        self._deferred: list[Record] = []
        self._by_watch: dict[str, list[Record]] = defaultdict(list)
        self._debounce = Debounce(refresher.pace)
        self._timer: asyncio.Task[None] | None = None

    async def handle(self, records: Sequence[Record], /) -> None:
        self._drop_disowned()
        self._deferred += records
        for record in records:
            message = record.message
            self._debounce.add(len(message.value or b""), time.monotonic())
            try:
                # Its buckets are read again later, since they take far less room as bytes.
                self._by_watch[decode_notice(message.value).watch].append(record)
            except BadPageError as error:
                log.warning("Skipped offset %d of %s: %s", message.offset, message.topic, error)
        if self._debounce.is_full:
            await self._refresh()
        elif not self._timer or self._timer.done():
            self._timer = self.in_background(self._wait_until_due())

    async def finish(self) -> None:
        self._drop_disowned()
        if self._deferred:
            await self._refresh()

    async def _wait_until_due(self) -> None:
        while self._deferred and not self.failure:
            await asyncio.sleep(TICK_SECONDS)
            await self.guarded(self._refresh_if_due)

    async def _refresh_if_due(self) -> None:
        self._drop_disowned()
        self.pulse += 1
        upstream = self._upstream
        if self._debounce.is_due(time.monotonic(), upstream.working, upstream.behind):
            await self._refresh()

    async def _refresh(self) -> None:
        took_seconds = 0.0
        for watch, records in self._by_watch.items():
            if not self.owns(records[0]):
                break
            took_seconds += await self.in_thread(partial(self._refresh_watch, watch, records))
        else:
            await self.acknowledge(self._deferred)
        self._forget(took_seconds)

    def _refresh_watch(self, watch: str, records: Sequence[Record]) -> float:
        """Refreshes all of a watch's buckets at once, so that each row is right as of its version.

        Gives the seconds of this try alone, and so without an outage that was waited out.
        """
        started = time.monotonic()
        touched, erased = changes_in(decode_notice(record.message.value) for record in records)
        version = max(record.message.offset for record in records)
        self._refresher.refresh(self._generation, watch, touched, erased, version)
        return time.monotonic() - started

    def _drop_disowned(self) -> None:
        if self._deferred and not self.owns(self._deferred[0]):
            self._forget()

    def _forget(self, took_seconds: float = 0) -> None:
        self._deferred = []
        self._by_watch.clear()
        self._debounce = Debounce(self._refresher.pace, took_seconds)
