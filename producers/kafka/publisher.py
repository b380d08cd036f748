"""Publishes a command's messages, and returns when Kafka has them all."""

import logging
import time
from collections.abc import Iterable

from confluent_kafka import KafkaError

from producers.kafka.clients import new_producer, run_callbacks
from schemas.errors import ServiceError
from schemas.messages.codec import Message, encode
from schemas.messages.topics import Topic
from schemas.settings.project import KafkaSettings

SILENCE_SECONDS = 10

log = logging.getLogger(__name__)


def publish(kafka: KafkaSettings, messages: Iterable[tuple[Topic, int, Message]]) -> None:
    """Sends each (topic, partition, message). Memory stays flat however many there are."""
    publisher = Publisher(kafka)
    for topic, partition, message in messages:
        publisher.send(topic, partition, encode(message))
    publisher.finish()


class Publisher:
    def __init__(self, kafka: KafkaSettings) -> None:
        self._producer = new_producer(kafka)
        self._servers = kafka.servers
        self._heard_at: float | None = time.monotonic()  # None once the silence has been reported

    def send(self, topic: Topic, partition: int, value: bytes, time_ms: int = 0) -> None:
        """A time counts only while the topic lets producers set it. 0 stands for now."""
        run_callbacks(self._producer)
        if not len(self._producer):  # no answer was due meanwhile
            self._heard_at = time.monotonic()
        while True:
            try:
                self._producer.produce(
                    topic.name,
                    value,
                    partition=partition,
                    timestamp=time_ms,
                    on_delivery=self._delivered,
                )
                return
            except BufferError:
                self._wait()

    def finish(self) -> None:
        while len(self._producer):
            self._wait()

    def _wait(self) -> None:
        run_callbacks(self._producer, 0.2)
        if self._heard_at and time.monotonic() - self._heard_at > SILENCE_SECONDS:
            log.warning("Kafka at %s does not answer. Waiting for it.", self._servers)
            self._heard_at = None

    def _delivered(self, error: KafkaError | None, _message: object) -> None:
        if error:
            raise ServiceError(f"Kafka at {self._servers} refused a message: {error.str()}")
        self._heard_at = time.monotonic()
