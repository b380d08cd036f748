"""Reads a stretch of a topic, outside any consumer group."""

from collections.abc import Iterator
from contextlib import closing, suppress
from typing import NamedTuple

from confluent_kafka import TopicPartition

from producers.kafka.admin import KafkaAdmin, Offsets
from producers.kafka.clients import new_reader, read
from schemas.errors import ServiceAwayError
from schemas.messages.topics import Topic
from schemas.settings.project import KafkaSettings

POLL_SECONDS = 1


class Logged(NamedTuple):
    partition: int
    offset: int
    time_ms: int
    value: bytes


def scan(
    kafka: KafkaSettings, admin: KafkaAdmin, topic: Topic, starts: Offsets, ends: Offsets
) -> Iterator[Logged]:
    """Yields each partition's messages in order. It waits out an absent broker."""
    unread = {number: end for number, end in ends.items() if starts.get(number, 0) < end}
    if not unread:
        return
    first, *others = (TopicPartition(topic.name, n, starts.get(n, 0)) for n in unread)
    with closing(new_reader(kafka, topic, first.partition, first.offset)) as reader:
        reader.incremental_assign(others)
        while unread:
            for message in (messages := read(reader, POLL_SECONDS)):
                number, offset = message.partition() or 0, message.offset() or 0
                if offset < unread.get(number, 0):
                    yield Logged(number, offset, message.timestamp()[1], message.value() or b"")
                if offset + 1 >= unread.get(number, 0):
                    unread.pop(number, None)
            if not messages:  # the rest may have expired meanwhile
                with suppress(ServiceAwayError):
                    now = admin.starts(topic)
                    unread = {number: end for number, end in unread.items() if now[number] < end}
