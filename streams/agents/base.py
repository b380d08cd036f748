"""What the agents share: they work in order, wait out an absent service, and commit last.

If an agent raises, the worker ends, so that no later offset is ever committed.
"""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable, Coroutine, Iterable, Mapping, Sequence
from functools import partial
from threading import Event
from typing import Any, TypeVar

from schemas.messages.lag import Lag
from schemas.messages.topics import Subscription
from schemas.retry import retry_until_available
from schemas.settings.project import KafkaSettings
from streams.agents.faust_adapter import HEARTBEAT_SECONDS, App, Outgoing, Record

T = TypeVar("T")
Committed = Callable[[Subscription], Mapping[int, int]]  # asks Kafka for a group's offsets
Lagging = Callable[[Subscription], Lag]  # asks Kafka how far a group is behind


class SkippedError(Exception):
    """Committing what came after the skipped messages would lose them."""


class Continuity:
    """Notices messages that Faust passed over, as it can around a rebalance.

    `committed` says where the group would resume, which is past what retention has deleted.
    """

    def __init__(self, committed: Callable[[], Mapping[int, int]]) -> None:
        self._committed = committed
        self._membership: object = None
        self._due: dict[int, int] = {}

    def check(self, membership: object, positions: Iterable[tuple[int, int]]) -> None:
        """Checks that no offset is missing among these partitions and offsets.

        A rebalance starts it afresh.
        """
        if membership != self._membership:
            self._membership, self._due = membership, {}
        for partition, offset in positions:
            due = self._due.get(partition, 0)
            if offset > due and offset > (due := max(due, self._committed()[partition])):
                raise SkippedError(f"partition {partition} went from offset {due} to {offset}")
            self._due[partition] = max(due, offset + 1)


class Agent(ABC):
    """Each agent has an app, and so a consumer group, of its own: they lag and scale apart."""

    batch_size: int
    batch_seconds = 0.25  # between batches that are not full
    longest_batch_seconds = 1000  # after which it is taken for stuck, and leaves its group
    heartbeat_seconds: float = HEARTBEAT_SECONDS  # the answer tells it of a rebalance

    def __init__(
        self, kafka: KafkaSettings, subscription: Subscription, committed: Committed, stop: Event
    ) -> None:
        self.failure: BaseException | None = None
        self.busy = asyncio.Lock()  # held while a batch is in hand
        self.subscription = subscription
        self.pulse = 0  # rises while the agent gets anywhere
        self.computing = 0  # how many of its threads compute, or wait for ClickHouse
        self._continuity = Continuity(partial(committed, subscription))
        self._stop = stop
        self.app = App(
            kafka,
            subscription,
            self._consume,
            batch_size=self.batch_size,
            batch_seconds=self.batch_seconds,
            longest_batch_seconds=self.longest_batch_seconds,
            heartbeat_seconds=self.heartbeat_seconds,
        )

    @property
    def stopping(self) -> bool:
        return self._stop.is_set()

    def owns(self, record: Record) -> bool:
        return self.app.owns(record)

    def fail(self, error: BaseException | None) -> None:
        """Keeps the first failure, which the worker then ends with."""
        self.failure = self.failure or error

    @abstractmethod
    async def handle(self, records: Sequence[Record], /) -> None:
        """Acknowledges the records, now or later, once their effects are safe."""

    async def finish(self) -> None:  # noqa: B027
        """Called when the worker stops, for what `handle` left for later."""

    def in_background(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """If it raises, that is the agent's failure, whether or not anybody awaits it."""

        def note_failure(task: asyncio.Task[None]) -> None:
            if not task.cancelled():
                self.fail(task.exception())

        task = asyncio.create_task(work)
        task.add_done_callback(note_failure)
        return task

    async def in_thread(self, action: Callable[[], T]) -> T:
        """Waits out an absent service, away from the loop that must keep up the heartbeats."""
        self.computing += 1
        try:
            return await asyncio.to_thread(retry_until_available, action, self._stop)
        finally:
            self.computing -= 1

    async def publish(self, messages: Sequence[Outgoing]) -> None:
        """Returns when Kafka has them all."""
        loop = asyncio.get_running_loop()

        def send() -> None:
            asyncio.run_coroutine_threadsafe(self.app.deliver(messages), loop).result()

        await asyncio.to_thread(retry_until_available, send, self._stop)

    async def acknowledge(self, records: Sequence[Record]) -> None:
        await self.app.commit_past(records)
        self.pulse += 1

    async def guarded(self, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
        """Runs the work unless the agent has failed, so that no later offset is committed."""
        async with self.busy:
            if self.failure is None:
                try:
                    await work()
                except Exception as error:
                    self.failure = error

    async def _consume(self, records: Sequence[Record]) -> None:
        if not self.stopping:
            await self.guarded(partial(self._handle_owned, records))

    async def _handle_owned(self, records: Sequence[Record]) -> None:
        if owned := list(filter(self.owns, records)):
            positions = [(record.message.partition, record.message.offset) for record in owned]
            membership = self.app.membership_of(owned[0])
            await self.in_thread(partial(self._continuity.check, membership, positions))
            await self.handle(owned)
