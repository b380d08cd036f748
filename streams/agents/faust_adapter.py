"""A Faust app that loses nothing. No other module imports Faust or mode.

Left to its defaults, Faust acknowledges an event whose agent raised, and carries on. Its record of
acknowledgements counts skipped events and failed commits as done, and holds up a rebalance for as
long as an agent waits for ClickHouse. So that record is off: an agent takes raw bytes, works in
order and commits by itself, and what a rebalance finds unfinished is delivered again.

This takes a few calls that Faust does not document. `test_faust_adapter.py` checks each of them.
"""

import asyncio
import logging
import ssl
import threading
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain
from typing import Any, cast

import faust
from aiokafka.errors import KafkaError
from faust.app.base import BootStrategy
from faust.exceptions import ProducerSendError
from faust.tables import TableManager
from faust.transport.consumer import RecordMap
from faust.transport.drivers import aiokafka as driver
from faust.types import TP, ChannelT, EventT
from faust.types.auth import CredentialsT
from mode import Service
from mode.threads import WorkerThread

from schemas.errors import ServiceAwayError, ServiceError
from schemas.messages.codec import Message, encode
from schemas.messages.topics import Subscription, Topic
from schemas.settings.project import KafkaSettings

Record = EventT[bytes]
Outgoing = tuple[Topic, int, Message]  # with its partition

SESSION_SECONDS = 10
HEARTBEAT_SECONDS = 3
# Faust's own buffers count messages. A fetch may overshoot the first, and a message the second.
BUFFER_BYTES = 24 * 1024 * 1024  # of messages that are fetched and not yet handled
FETCH_BYTES = 4 * 1024 * 1024
_ROOM_SECONDS = 0.02
_FETCH_SECONDS = 0.02  # in which the rest of a fetch follows its first record
# Kafka holds a fetch that finds nothing. The next waits for it, even if it is for other partitions.
_BUSY_HOLD_MS, _IDLE_HOLD_MS = 500, 4000
_IDLE_SECONDS = 10  # for which Faust's loop waits for a record. A rebalance ends the wait.
_NEVER = 10**9  # seconds
_FAUST_LOG = logging.getLogger("faust")  # or a subclass's lines would pass for ours


class _NoTables(TableManager):
    logger = _FAUST_LOG

    async def on_start(self) -> None:
        """Faust would sleep for a second here, for tables that are declared late. We have none."""
        await self._update_channels()
        await self.recovery.start()


class _Buffer:
    """Counts the bytes between the fetcher and the agent, and holds the fetcher back."""

    def __init__(self, batch_seconds: float) -> None:
        self._size = 0
        self._handling = False
        self._most_idle_looks = (1 + 2 * batch_seconds) / _ROOM_SECONDS

    def add(self, records: RecordMap) -> None:
        self._size += sum(map(_size_of, chain.from_iterable(records.values())))

    @contextmanager
    def handling(self, records: Sequence[Record]) -> Iterator[None]:
        self._handling = True
        try:
            yield
        finally:
            self._handling = False
            self._size = max(0, self._size - sum(_size_of(one.message) for one in records))

    async def wait_for_room(self) -> None:
        idle_looks = 0
        while self._size >= BUFFER_BYTES:
            await asyncio.sleep(_ROOM_SECONDS)
            idle_looks = 0 if self._handling else idle_looks + 1
            if idle_looks > self._most_idle_looks:  # a rebalance has thrown the rest away
                self._size = 0


def _size_of(message: Any) -> int:
    return len(message.value or b"")


async def _batches(
    channel: ChannelT[bytes], size: int, seconds: float
) -> AsyncIterator[list[Record]]:
    """Yields a batch when it is full, or else so many `seconds` after the last one began.

    Faust's `take` would wake that often with nothing to do, and hold a lone record back as long.
    The first batches are small: workers that start together rebalance, which voids what is in hand.
    """
    now, due_at, limit = asyncio.get_running_loop().time, 0.0, max(1, size // 16)
    with suppress(StopAsyncIteration):  # which is how the channel says that the app is stopping
        while True:
            batch = [await channel.get()]
            with suppress(TimeoutError):
                async with asyncio.timeout_at(max(due_at, now() + _FETCH_SECONDS)):
                    while len(batch) < limit:
                        batch.append(await channel.get())
            due_at, limit = now() + seconds, min(size, 2 * limit)
            yield batch


class _ConsumerThread(driver.AIOKafkaConsumerThread):
    logger = _FAUST_LOG
    _fetching: asyncio.Timeout | None = None

    @Service.task
    async def _thread_keepalive(self) -> None:
        """Mode would wake the thread each second, for ways of calling it that Faust has dropped."""

    async def _keepalive2(self) -> None:
        """And each 1.1 seconds."""

    async def on_thread_started(self) -> None:
        self._hold_fetches(_BUSY_HOLD_MS)
        await super().on_thread_started()

    def _hold_fetches(self, milliseconds: int) -> None:
        """Faust has no setting for it, or for how often the fetcher looks again unprompted."""
        fetcher = self._ensure_consumer()._fetcher
        fetcher._fetch_max_wait_ms, fetcher._fetcher_timeout = milliseconds, milliseconds / 2000

    async def on_partitions_revoked(self, revoked: set[TP]) -> None:
        """A fetch that waited on would be for the old partitions, and Faust would drop the rest."""
        await super().on_partitions_revoked(revoked)
        if self._fetching and not self._fetching.expired():
            self._fetching.reschedule(0)

    async def _fetch_records(
        self,
        consumer: Any,
        active_partitions: set[TP],
        timeout: float | None = None,  # noqa: ASYNC109
        max_records: int | None = None,
    ) -> RecordMap:
        """Takes one record at a time, since a small fetch can unpack into many large pages.

        Only the first can wait, so no rebalance comes between them.
        """
        records: dict[TP, list[Any]] = {}
        size, fetch = 0, partial(super()._fetch_records, consumer, active_partitions, max_records=1)
        try:
            async with asyncio.timeout(None) as self._fetching:
                for _ in range(max_records or 1):
                    one = await fetch(timeout=0 if records else _IDLE_SECONDS)
                    for partition, (record,) in one.items():
                        records.setdefault(partition, []).append(record)
                        size += _size_of(record)
                    if not one or size >= FETCH_BYTES:
                        break
            self._hold_fetches(_BUSY_HOLD_MS if records else _IDLE_HOLD_MS)
        except TimeoutError:  # a rebalance has begun
            self._hold_fetches(_BUSY_HOLD_MS)
        finally:
            self._fetching = None
        return records

    async def seek_to_committed(self) -> Mapping[TP, int]:
        """Faust throws away a fetch that outlives a rebalance, and calls this to fetch it again.

        aiokafka does not move a partition that has no commit above 0, which would skip the fetch.
        """

        async def rewind() -> Mapping[TP, int]:
            consumer = self._ensure_consumer()
            committed: Mapping[TP, int] = await consumer.seek_to_committed()
            for partition in consumer.assignment() & committed.keys():
                if not committed[partition]:
                    consumer.seek(partition, 0)  # past retention, it goes on to the earliest
            return committed

        offsets: Mapping[TP, int] = await self.call_thread(rewind)
        return offsets


class _Consumer(driver.Consumer):
    logger = _FAUST_LOG

    def _new_consumer_thread(self) -> driver.AIOKafkaConsumerThread:
        return _ConsumerThread(self, loop=self.loop, beacon=self.beacon)

    async def _wait_next_records(
        self,
        timeout: float,  # noqa: ASYNC109
    ) -> tuple[RecordMap | None, set[TP] | None]:
        buffer = cast(App, self.app).buffer
        await buffer.wait_for_room()
        records, partitions = await super()._wait_next_records(timeout)
        buffer.add(records or {})
        return records or None, partitions  # with none, there is nothing to fetch again


class _Boot(BootStrategy):
    enable_sensors = False  # or Faust's monitor would sample itself each second


class App(faust.App):
    """One member of a consumer group. It passes batches of its topic's records to `handle`."""

    logger = _FAUST_LOG
    BootStrategy = _Boot

    def __init__(
        self,
        kafka: KafkaSettings,
        subscription: Subscription,
        handle: Callable[[Sequence[Record]], Awaitable[None]],
        *,
        batch_size: int,
        batch_seconds: float,
        longest_batch_seconds: float,
        heartbeat_seconds: float = HEARTBEAT_SECONDS,
    ) -> None:
        super().__init__(
            subscription.group,
            broker=[f"kafka://{server.strip()}" for server in kafka.servers.split(",")],
            broker_credentials=_credentials(kafka),
            broker_commit_interval=_NEVER,
            broker_heartbeat_interval=heartbeat_seconds,
            broker_session_timeout=SESSION_SECONDS,
            broker_request_timeout=4 * SESSION_SECONDS,
            broker_rebalance_timeout=3 * SESSION_SECONDS,
            broker_max_poll_interval=longest_batch_seconds,
            broker_max_poll_records=batch_size,
            producer_request_timeout=SESSION_SECONDS,
            stream_buffer_maxsize=batch_size,
            stream_recovery_delay=0,
            stream_wait_empty=False,
            table_standby_replicas=0,
            topic_allow_declare=False,
            topic_disable_leader=True,
            key_serializer="raw",
            value_serializer="raw",
            web_enabled=False,
            TableManager=_NoTables,
        )
        self.transport.Consumer = _Consumer  # type: ignore[misc]
        self._assigned: set[int] | None = None
        self.buffer = _Buffer(batch_seconds)

        async def consume(stream: Any) -> None:
            await stream.maybe_start()
            async for records in _batches(stream.channel, batch_size, batch_seconds):
                with self.buffer.handling(records):
                    await handle(records)

        self.agent(self.topic(subscription.topic.name, acks=False), name="consume")(consume)
        self.on_partitions_assigned.connect(self._note_assignment)  # type: ignore[arg-type]

    async def on_first_start(self) -> None:
        """Faust would make folders for its tables here."""

    @property
    def partitions(self) -> set[int] | None:
        """None while it is out of its group."""
        return None if self.rebalancing else self._assigned

    def membership_of(self, record: Record) -> int | None:
        """A number that changes with each rebalance."""
        return record.message.generation_id

    def owns(self, record: Record) -> bool:
        """Not after a rebalance, when its partition starts again from the last commit."""
        return self.membership_of(record) == self.consumer_generation_id

    async def commit_past(self, records: Sequence[Record]) -> None:
        """Commits them, and so all that came before them. A rebalance may overrule it."""
        offsets = {r.message.tp: r.message.offset + 1 for r in records if self.owns(r)}
        if offsets and not self.rebalancing:
            await self.consumer._commit(offsets)  # type: ignore[attr-defined]

    async def deliver(self, messages: Sequence[Outgoing]) -> None:
        """Returns when Kafka has them all. Raises `ServiceAwayError` when worth repeating."""
        try:
            producer = await self.maybe_start_producer()
            deliveries = [
                await producer.send(topic.name, None, encode(message), partition, None, None)
                for topic, partition, message in messages
            ]
            # A send that is not awaited can fail with no more than a line in Faust's log.
            for outcome in await asyncio.gather(*deliveries, return_exceptions=True):
                if isinstance(outcome, BaseException):
                    raise outcome
        except (KafkaError, ProducerSendError) as error:
            cause = error.__cause__ if isinstance(error, ProducerSendError) else error
            check_not_refused(cause)
            raise ServiceAwayError(
                "Kafka", f"Kafka does not take our messages: {cause!r}"
            ) from error

    async def _note_assignment(self, _app: object, assigned: set[TP], **_: object) -> None:
        self._assigned = {tp.partition for tp in assigned}


def check_not_refused(error: BaseException | None) -> None:
    """Raises `ServiceError` if Kafka has denied us a topic or a group, which no retry cures."""
    if isinstance(error, KafkaError) and "Authorization" in type(error).__name__:
        raise ServiceError(f"Kafka refuses us: {error}") from error


def is_kafka_trouble(error: BaseException) -> bool:
    return isinstance(error, KafkaError | ConnectionError | TimeoutError)


def catch_thread_errors(report: Callable[[ConnectionError], None]) -> None:
    """A consumer's thread may raise as it closes while Kafka is away. That is no bug of ours."""
    usual = threading.excepthook

    def catch(caught: threading.ExceptHookArgs) -> None:
        if isinstance(caught.thread, WorkerThread):
            report(ConnectionError(repr(caught.exc_value)))
        else:
            usual(caught)

    threading.excepthook = catch


def _credentials(kafka: KafkaSettings) -> CredentialsT | None:
    tls = ssl.create_default_context(cafile=kafka.ca_file or None) if kafka.uses_tls else None
    if kafka.uses_sasl:
        return faust.SASLCredentials(
            username=kafka.username,
            password=kafka.password.reveal(),
            mechanism=kafka.sasl_mechanism,
            ssl_context=tls,
        )
    return faust.SSLCredentials(tls) if tls else None
