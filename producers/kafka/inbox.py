"""The inbox topic, which holds whatever other programs send, until it is read.

What has been read is deleted, so the topic's start is the reader's position. Kafka deletes whole
files, and starts a new one only for a new message. So a quiet inbox is sent a seal, which holds no
text and stays as its only message.
"""

import time
from collections.abc import Sequence
from contextlib import closing
from typing import NamedTuple

from confluent_kafka import Message, TopicPartition

from producers.kafka.admin import TIMEOUT_SECONDS, KafkaAdmin
from producers.kafka.clients import new_reader, read
from producers.kafka.publisher import Publisher
from schemas.messages.topics import INBOX_FILE_MS, inbox_topic
from schemas.settings.project import KafkaSettings

SEAL = b'"sealed"'
QUIET_SECONDS = INBOX_FILE_MS / 1000 + 1
_MOST_MESSAGES = 5000


class Sent(NamedTuple):
    partition: int
    offset: int
    time_ms: int
    source: str  # its header of that name, or empty
    value: bytes


class InboxReader:
    def __init__(self, kafka: KafkaSettings, admin: KafkaAdmin) -> None:
        self._kafka, self._admin, self._topic = kafka, admin, inbox_topic(kafka)
        self._starts, self._ends = admin.starts(self._topic), admin.ends(self._topic)
        self._unsealed = {n for n, end in self._ends.items() if end}  # until its seal is read
        self._heard_at = time.monotonic()
        first, *others = (TopicPartition(self._topic.name, *at) for at in self._starts.items())
        self._consumer = new_reader(kafka, self._topic, first.partition, first.offset)
        self._consumer.incremental_assign(others)

    @property
    def has_caught_up(self) -> bool:
        """With what was there when it began. Offsets that a transaction took count as read."""
        return all(
            max(one.offset, self._starts[one.partition]) >= self._ends[one.partition]
            for one in self._consumer.position(self._consumer.assignment())
        )

    @property
    def is_sealed(self) -> bool:
        return not self._unsealed

    def read(self, wait_seconds: float) -> list[Sent]:
        return list(map(_sent, read(self._consumer, wait_seconds, _MOST_MESSAGES)))

    def delete(self, messages: Sequence[Sent]) -> None:
        """Call it once the log has their rows."""
        ends = {}
        for number in {one.partition for one in messages}:
            *earlier, last = (one for one in messages if one.partition == number)
            is_alone = not earlier or last.time_ms - earlier[-1].time_ms > INBOX_FILE_MS
            if last.value == SEAL and is_alone:
                ends[number] = last.offset
                self._unsealed.discard(number)
            else:
                ends[number] = last.offset + 1
                self._unsealed.add(number)
        self._admin.delete_before(self._topic, ends)
        self._heard_at = time.monotonic()

    def seal_if_quiet(self) -> None:
        if self.is_sealed or time.monotonic() - self._heard_at < QUIET_SECONDS:
            return
        publisher = Publisher(self._kafka)
        for number in self._unsealed:
            publisher.send(self._topic, number, SEAL)
        publisher.finish()
        self._heard_at = time.monotonic()

    def close(self) -> None:
        self._consumer.close()


def sealed_at(kafka: KafkaSettings, admin: KafkaAdmin) -> int | None:
    """Since when the topic holds nothing but seals, or 0 if it never held more. Otherwise None."""
    topic = inbox_topic(kafka)
    if not admin.exists(topic):
        return 0
    starts, ends = admin.starts(topic), admin.ends(topic)
    if any(end and end - starts[number] != 1 for number, end in ends.items()):
        return None
    times = [0]
    for number in filter(ends.get, ends):
        with closing(new_reader(kafka, topic, number, starts[number])) as reader:
            left = read(reader, TIMEOUT_SECONDS)  # nothing, if the offset ends a transaction
        if [one.value() for one in left] != [SEAL]:
            return None
        times.append(left[0].timestamp()[1] // 1000)
    return max(times)


def _sent(message: Message) -> Sent:
    source = dict(message.headers() or ()).get("source") or b""
    return Sent(
        message.partition() or 0,
        message.offset() or 0,
        message.timestamp()[1],
        source if isinstance(source, str) else source.decode(errors="replace"),
        message.value() or b"",
    )
