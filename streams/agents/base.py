"""What the agents share: a Faust app set up to lose nothing.

Left to its defaults, Faust acknowledges an event whose agent raised, and carries on. Here an agent
takes raw bytes, retries in place, and acknowledges last. If it raises, the worker ends.

Faust's own record of acknowledgements is off. It counts skipped events and failed commits as done,
and holds up a rebalance for as long as an agent waits for ClickHouse. An agent works in order, so
to acknowledge is to commit, and what a rebalance finds unfinished is simply delivered again.
"""

import asyncio
import logging
import ssl
from abc import ABC, abstractmethod
from collections.abc import Callable, Coroutine, Mapping, Sequence
from functools import partial
from threading import Event
from typing import Any, TypeVar

import faust
from aiokafka.errors import KafkaError
from faust.exceptions import ProducerSendError
from faust.types import TP, EventT
from faust.types.auth import CredentialsT

from schemas.errors import ServiceAwayError, ServiceError
from schemas.messages.codec import Message, encode
from schemas.messages.topics import Subscription, Topic
from schemas.retry import retry_until_available
from schemas.settings.project import KafkaSettings
from streams.agents.continuity import Continuity

T = TypeVar("T")
Record = EventT[bytes]
Outgoing = tuple[Topic, int, Message]  # with its partition
Committed = Callable[[Subscription], Mapping[int, int]]  # asks Kafka for a group's offsets

SESSION_SECONDS = 10
_NEVER = 10**9  # seconds

# aiokafka logs dozens of errors a second while a broker is away. The worker says so once.
for _library in ("aiokafka", "faust", "mode", "clickhouse_connect", "urllib3", __name__):
    logging.getLogger(_library).setLevel(logging.CRITICAL + 1)


class _App(faust.App):
    async def on_first_start(self) -> None:
        """Faust would make folders for its tables here. We keep none."""


class Agent(ABC):
    """Each agent has an app, and so a consumer group, of its own: they lag and scale apart."""

    batch_size: int
    batch_seconds = 0.25  # Faust wakes this often, even when idle
    longest_batch_seconds = 1000  # after which it is taken for stuck, and leaves its group

    def __init__(
        self, kafka: KafkaSettings, subscription: Subscription, committed: Committed, stop: Event
    ) -> None:
        self.failure: BaseException | None = None
        self.busy = asyncio.Lock()  # held while a batch is in hand
        self.subscription = subscription
        self.pulse = 0  # rises while the agent gets anywhere
        self.computing = 0  # its threads that do, or that wait for ClickHouse
        self._assigned: set[int] | None = None
        self._continuity = Continuity(partial(committed, subscription))
        self._stop = stop
        self.app = _App(
            subscription.group,
            broker=[f"kafka://{server.strip()}" for server in kafka.servers.split(",")],
            broker_credentials=_credentials(kafka),
            broker_commit_interval=_NEVER,
            broker_heartbeat_interval=3,
            broker_session_timeout=SESSION_SECONDS,
            broker_request_timeout=4 * SESSION_SECONDS,
            broker_rebalance_timeout=3 * SESSION_SECONDS,
            broker_max_poll_interval=self.longest_batch_seconds,
            broker_max_poll_records=self.batch_size,
            producer_request_timeout=SESSION_SECONDS,
            stream_buffer_maxsize=self.batch_size,  # it counts messages, whatever their size
            stream_recovery_delay=0,
            stream_wait_empty=False,
            table_standby_replicas=0,
            topic_allow_declare=False,
            topic_disable_leader=True,
            key_serializer="raw",
            value_serializer="raw",
            web_enabled=False,
        )
        topic = self.app.topic(subscription.topic.name, acks=False)
        self.app.agent(topic, name="consume")(self._consume)
        self.app.on_partitions_assigned.connect(self._note_assignment)  # type: ignore[arg-type]

    @property
    def stopping(self) -> bool:
        return self._stop.is_set()

    @property
    def partitions(self) -> set[int] | None:
        """None while it is out of its group."""
        return None if self.app.rebalancing else self._assigned

    def owns(self, event: Record) -> bool:
        """Not after a rebalance, when its partition starts again from the last commit."""
        return bool(event.message.generation_id == self.app.consumer_generation_id)

    @abstractmethod
    async def handle(self, events: Sequence[Record]) -> None:
        """Acknowledges the events, now or later, once their effects are safe."""

    async def finish(self) -> None:  # noqa: B027
        """Called when the worker stops, for what `handle` left for later."""

    def in_background(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """If it raises, that is the agent's failure, whether or not anybody awaits it."""

        def note_failure(task: asyncio.Task[None]) -> None:
            if not task.cancelled():
                self.failure = self.failure or task.exception()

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
            asyncio.run_coroutine_threadsafe(self._send(messages), loop).result()

        await asyncio.to_thread(retry_until_available, send, self._stop)

    async def acknowledge(self, events: Sequence[Record]) -> None:
        """Commits them, and so all that came before them. A rebalance may overrule it."""
        offsets = {e.message.tp: e.message.offset + 1 for e in events if self.owns(e)}
        if offsets and not self.app.rebalancing:
            await self.app.consumer._commit(offsets)  # type: ignore[attr-defined]
        self.pulse += 1

    async def leave(self) -> None:
        """Leaving the group spares the other workers a session's timeout."""
        await self.app.stop()

    async def guarded(self, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
        """After a failure nothing more is done, so that no later offset is committed."""
        async with self.busy:
            if self.failure is None:
                try:
                    await work()
                except Exception as error:
                    self.failure = error

    async def _note_assignment(self, _app: object, assigned: set[TP], **_: object) -> None:
        self._assigned = {tp.partition for tp in assigned}

    async def _consume(self, stream: Any) -> None:
        async for events in stream.noack_take(self.batch_size, within=self.batch_seconds):
            if not self.stopping:
                await self.guarded(partial(self._handle_owned, events))

    async def _handle_owned(self, events: Sequence[Record]) -> None:
        if owned := list(filter(self.owns, events)):
            positions = [(event.message.partition, event.message.offset) for event in owned]
            membership = owned[0].message.generation_id
            await self.in_thread(partial(self._continuity.check, membership, positions))
            await self.handle(owned)

    async def _send(self, messages: Sequence[Outgoing]) -> None:
        try:
            producer = await self.app.maybe_start_producer()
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
            if "Authorization" in type(cause).__name__:
                raise ServiceError(f"Kafka refuses us: {cause}") from error
            raise ServiceAwayError(
                "Kafka", f"Kafka does not take our messages: {cause!r}"
            ) from error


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
