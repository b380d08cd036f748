"""Sends a role's messages to Kafka, and says when Kafka is away and when it is back."""

import logging
import time
from concurrent.futures import Future
from typing import Self

from confluent_kafka import KafkaError, KafkaException

from producers.kafka.clients import new_producer
from schemas.errors import ServiceError
from schemas.messages.codec import Message, encode
from schemas.messages.topics import Topic
from schemas.retry import REMINDER_SECONDS, awaited
from schemas.settings.project import KafkaSettings

AWAY_SECONDS = 5
FLUSH_SECONDS = 1.5
LINGER_MS = 2  # so that messages which are sent in one go share a request
_REFUSALS = (KafkaError.TOPIC_AUTHORIZATION_FAILED, KafkaError.MSG_SIZE_TOO_LARGE)

log = logging.getLogger(__name__)


class Outbox:
    """One thread may send while another polls."""

    def __init__(self, kafka: KafkaSettings, buffered_pages: int = 4) -> None:
        self._where = f"Kafka at {kafka.servers}"
        self._producer = new_producer(kafka, buffered_pages, LINGER_MS)
        self._failure: KafkaError | None = None
        self._warn_at = time.monotonic() + AWAY_SECONDS
        self._polled_at = time.monotonic()
        self._away = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """What Kafka does not take soon is dropped. Leases make up for it."""
        self._producer.flush(FLUSH_SECONDS)
        self._producer.purge(blocking=False)
        self._producer.poll(0)

    def send(self, topic: Topic, message: Message, partition: int = 0) -> Future[None]:
        """The future is done once Kafka has the message. If Kafka refuses it, `poll` raises."""
        delivered: Future[None] = Future()
        delivered.set_running_or_notify_cancel()

        def note(error: KafkaError | None, _message: object) -> None:
            if error:
                self._failure = error
            else:
                self._note_answer()
                delivered.set_result(None)

        self._producer.produce(topic.name, encode(message), partition=partition, on_delivery=note)
        return delivered

    def poll(self, wait_seconds: float = 0) -> None:
        self._producer.poll(wait_seconds)
        if self._failure and self._failure.code() in _REFUSALS:
            raise ServiceError(f"{self._where} refuses us: {self._failure.str()}")
        if self._failure:  # a new process, with a new producer, is the cure
            raise KafkaException(self._failure)
        now = time.monotonic()
        was_frozen, self._polled_at = now - self._polled_at > AWAY_SECONDS / 2, now
        if was_frozen or not len(self._producer):
            self._warn_at = now + AWAY_SECONDS
        elif now > self._warn_at:
            log.warning("%s does not answer. Waiting for it.", self._where)
            self._away, self._warn_at = True, now + REMINDER_SECONDS
            awaited.add("Kafka")

    def _note_answer(self) -> None:
        if self._away:
            log.info("%s answers again.", self._where)
            awaited.discard("Kafka")
        self._away, self._warn_at = False, time.monotonic() + AWAY_SECONDS
