"""confluent-kafka clients for a Kafka address."""

import logging
import signal
import threading
from typing import Any

from confluent_kafka import Consumer, KafkaError, Message, Producer, TopicPartition
from confluent_kafka.admin import AdminClient

from schemas.errors import ServiceError, SettingsError
from schemas.messages.pages import MAX_MESSAGE_BYTES
from schemas.messages.topics import Topic
from schemas.settings.project import KafkaSettings

# librdkafka repeats itself many times a second while a broker is away.
_quiet = logging.getLogger("librdkafka")
_quiet.setLevel(logging.CRITICAL + 1)


def client_config(kafka: KafkaSettings) -> dict[str, Any]:
    config: dict[str, Any] = {
        "bootstrap.servers": kafka.servers,
        "security.protocol": kafka.security_protocol,
        "reconnect.backoff.max.ms": 2000,
        "logger": _quiet,
    }
    if kafka.uses_sasl:
        if not kafka.password.reveal():
            raise SettingsError(
                f"kafka.password: {kafka.security_protocol} needs one. "
                "Set MOODTIDE_KAFKA_PASSWORD or kafka.password_file."
            )
        config["sasl.mechanism"] = kafka.sasl_mechanism
        config["sasl.username"] = kafka.username
        config["sasl.password"] = kafka.password.reveal()
    if kafka.ca_file:
        config["ssl.ca.location"] = kafka.ca_file
    return config


def new_producer(kafka: KafkaSettings, buffered_pages: int = 4, linger_ms: int = 0) -> Producer:
    """A producer that keeps order, and waits for an absent broker however long that takes."""
    return Producer(
        {
            **client_config(kafka),
            "enable.idempotence": True,
            "delivery.timeout.ms": 0,
            "linger.ms": linger_ms,
            "batch.size": MAX_MESSAGE_BYTES // 2,
            "compression.type": "zstd",
            "message.max.bytes": MAX_MESSAGE_BYTES,
            "queue.buffering.max.kbytes": min(
                buffered_pages * MAX_MESSAGE_BYTES // 1024, 2**31 - 1
            ),
        }
    )


def run_callbacks(client: Producer | Consumer | AdminClient, wait_seconds: float = 0) -> None:
    """Holds Ctrl-C back meanwhile: raised inside `poll`, it can come out as a SystemError."""
    if threading.current_thread() is not threading.main_thread():
        client.poll(wait_seconds)
        return
    pressed: list[int] = []
    handler = signal.signal(signal.SIGINT, lambda number, _frame: pressed.append(number))
    try:
        client.poll(wait_seconds)
    finally:
        signal.signal(signal.SIGINT, handler)
        if pressed:
            signal.raise_signal(signal.SIGINT)


def new_reader(kafka: KafkaSettings, topic: Topic, partition: int, offset: int) -> Consumer:
    """Reads one partition from `offset`. It joins no group and commits nothing."""
    consumer = Consumer(
        {
            **client_config(kafka),
            "group.id": f"{kafka.prefix}.readers",  # the client insists on one
            "enable.auto.commit": False,
            "auto.offset.reset": "earliest",
            "queued.max.messages.kbytes": 2 * MAX_MESSAGE_BYTES // 1024,
            "fetch.queue.backoff.ms": 10,
            "fetch.wait.max.ms": 5000,  # a message ends the wait
        }
    )
    consumer.assign([TopicPartition(topic.name, partition, offset)])
    return consumer


def read(consumer: Consumer, wait_seconds: float, limit: int = 500) -> list[Message]:
    """Returns as soon as there is a message, where `consume` would wait for `limit` of them."""
    first = consumer.poll(wait_seconds)
    messages = [] if first is None else [first, *consumer.consume(limit - 1, 0)]
    for message in messages:
        # The client recovers from every other error by itself.
        error = message.error()
        if error and (error.fatal() or error.code() == KafkaError.TOPIC_AUTHORIZATION_FAILED):
            raise ServiceError(f"Kafka refuses us: {error.str()}")
    return [message for message in messages if not message.error()]
