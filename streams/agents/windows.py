"""The agents of series, words and events: they gather notices briefly, then recompute."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from threading import Event

from schemas.errors import BadPageError
from schemas.messages.notices import Notice, decode_notice
from schemas.messages.topics import Subscription
from schemas.settings.project import KafkaSettings
from streams.agents.base import Agent, Committed, Lagging
from streams.agents.debounce import Debounce, Pace
from streams.agents.faust_adapter import Record
from streams.agents.notices import changes_in
from streams.agents.upstream import Upstream
from streams.store.generations import Generation
from streams.watches.changes import Change

TICK_SECONDS = 0.1
BRISK = Pace(quiet_seconds=0.4, longest_seconds=0.5, backlog_seconds=15)
SLOW = Pace(quiet_seconds=1.5, longest_seconds=60, backlog_seconds=600)
# For notices that the counting agent has gathered already.
PROMPT = Pace(quiet_seconds=0.1, longest_seconds=1, backlog_seconds=15)

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Refresher:
    refresh: Callable[[Generation, Sequence[Change]], None]
    pace: Pace
    follows_stream: bool = False  # whatever changes `all` may change every watch's results


def refresher_of(agent: str) -> Refresher:
    """By a name of `Subscriptions.windows`. A worker loads only the code of its own roles."""
    match agent:
        case "emotion":
            from streams.emotion.series.refresh import refresh_series

            return Refresher(refresh_series, BRISK)
        case "counting":
            from streams.hotwords.counting import count_blocks

            return Refresher(count_blocks, SLOW)
        case "hotwords":
            from streams.events.refresh import refresh_words_and_stories

            return Refresher(refresh_words_and_stories, PROMPT)
        case "events":
            from streams.events.bursts.refresh import refresh_events

            return Refresher(refresh_events, SLOW, follows_stream=True)
    raise ValueError(f"there is no window agent {agent!r}")


class WindowAgent(Agent):
    batch_size = 500
    longest_batch_seconds = 86_400  # one refresh may count a whole backfill

    def __init__(
        self,
        kafka: KafkaSettings,
        subscription: Subscription,
        generation: Generation,
        refresher: Refresher,
        upstream: Upstream,
        lagging: Lagging,
        committed: Committed,
        stop: Event,
    ) -> None:
        super().__init__(kafka, subscription, committed, stop)
        self._kafka = kafka
        self._generation = generation
        self._refresher = refresher
        self._upstream = upstream
        self._lagging = lagging
        self._deferred: list[Record] = []
        self._debounce = Debounce(refresher.pace)
        self._timer: asyncio.Task[None] | None = None

    async def handle(self, records: Sequence[Record], /) -> None:
        self._drop_disowned()
        self._deferred += records
        for record in records:
            self._debounce.add(len(record.message.value or b""), time.monotonic())
        # They are read again later, since they take far less room as bytes.
        urgent = [notice for notice in notices_in(records, warn=True) if notice.urgent]
        if urgent or self._debounce.is_full:
            await self._refresh()
        elif not self._timer or self._timer.done():
            self._timer = self.in_background(self._wait_until_due())

    async def finish(self) -> None:
        self._drop_disowned()
        if self._deferred:
            await self._refresh()

    def changes(self, records: Sequence[Record]) -> list[Change]:
        watches = self._generation.analysis.watches if self._refresher.follows_stream else ()
        by_partition: dict[int, list[Record]] = defaultdict(list)
        for record in records:
            by_partition[record.message.partition].append(record)
        return [
            change
            for partition, own in by_partition.items()
            for change in changes_in(
                partition,
                max(record.message.offset for record in own),
                notices_in(own),
                (watch.name for watch in watches),
            )
        ]

    async def pass_on(self, records: Sequence[Record]) -> None:
        """Called between a refresh and its commit, for an agent that feeds another."""

    async def _wait_until_due(self) -> None:
        while self._deferred and not self.failure:
            await asyncio.sleep(TICK_SECONDS)
            await self.guarded(self._refresh_if_due)

    async def _refresh_if_due(self) -> None:
        self._drop_disowned()
        self.pulse += 1
        upstream = self._upstream
        if upstream.is_stale(time.monotonic()):
            lag = await self.in_thread(partial(self._lagging, upstream.subscription))
            upstream.note(lag, time.monotonic())
        if self._debounce.is_due(time.monotonic(), upstream.working, upstream.behind):
            await self._refresh()

    async def _refresh(self) -> None:
        took_seconds = await self.in_thread(partial(self._refresh_watches, self._deferred))
        if self.owns(self._deferred[0]):
            await self.pass_on(self._deferred)
            await self.acknowledge(self._deferred)
        self._forget(took_seconds)

    def _refresh_watches(self, records: Sequence[Record]) -> float:
        """Refreshes all of a watch's buckets at once, so that each row is right as of its version.

        Gives the seconds of this try alone, and so without an outage that was waited out.
        """
        started = time.monotonic()
        self._generation = generation = self._generation.current()
        self._refresher.refresh(generation, self.changes(records))
        return time.monotonic() - started

    def _drop_disowned(self) -> None:
        if self._deferred and not self.owns(self._deferred[0]):
            self._forget(self._debounce.last_refresh_seconds)

    def _forget(self, took_seconds: float | None) -> None:
        self._deferred = []
        self._debounce = Debounce(self._refresher.pace, took_seconds)


def notices_in(records: Sequence[Record], warn: bool = False) -> Iterator[Notice]:
    for message in (record.message for record in records):
        try:
            yield decode_notice(message.value)
        except BadPageError as error:
            if warn:
                log.warning("Skipped offset %d of %s: %s", message.offset, message.topic, error)
