"""Pages that can never be read, and the check that each became a dead letter."""

from contextlib import closing
from random import Random
from typing import NamedTuple

import msgspec
from confluent_kafka import OFFSET_BEGINNING, KafkaError, Message

from benchmarks.faults.processes import PATIENCE_SECONDS, until
from moodtide.runtime.pipeline import Pipeline
from producers.kafka.clients import new_producer, new_reader, read
from producers.sources.parsed import Verdict
from schemas.messages.codec import encode
from schemas.messages.pages import MAX_PAGE_BYTES, FetchedPage, decode_dead_letter


class Letter(NamedTuple):
    partition: int
    offset: int
    reason: str


def inject(pipeline: Pipeline, kind: str, random: Random) -> set[Letter]:
    """Returns the dead letters that must follow."""
    kafka = pipeline.settings.kafka
    producer, letters = new_producer(kafka), set()
    for value, reason in (pages := _pages(kind, random)):

        def note(error: KafkaError | None, message: Message, reason: str = reason) -> None:
            assert not error, error
            letters.add(Letter(message.partition() or 0, message.offset() or 0, reason))

        partition = random.randrange(kafka.partitions)
        producer.produce(pipeline.topics.pages.name, value, partition=partition, on_delivery=note)
    producer.flush(PATIENCE_SECONDS)
    assert len(letters) == len(pages), "Kafka did not take the bad pages"
    return letters


def wrong_letters(pipeline: Pipeline, expected: set[Letter]) -> list[str]:
    rows = pipeline.catalogue.database.rows("SELECT partition, offset, reason FROM dead_letters")
    places = {"view": [Letter(*row) for row in rows], "topic": list(_published(pipeline))}
    return [
        f"dead letters: the {place} holds {sorted(found)} for {sorted(expected)}"
        for place, found in places.items()
        if sorted(found) != sorted(expected)
    ]


def _published(pipeline: Pipeline) -> set[Letter]:
    """The topic repeats a letter whose page was delivered again."""
    topic = pipeline.topics.dead_letters
    end = pipeline.retry(lambda: pipeline.admin.ends(topic))[0]
    messages: list[Message] = []
    with closing(new_reader(pipeline.settings.kafka, topic, 0, OFFSET_BEGINNING)) as reader:

        def has_all() -> bool:
            messages.extend(read(reader, 0.1))
            return len(messages) >= end

        until(has_all, "the dead letters")
    letters = (decode_dead_letter(message.value()) for message in messages)
    return {Letter(letter.partition, letter.offset, letter.reason) for letter in letters}


def _pages(kind: str, random: Random) -> list[tuple[bytes | None, str]]:
    def page(body: bytes) -> bytes:
        url = "http://127.0.0.1/api/container/getIndex"
        return encode(FetchedPage(source="bad", layout="weibo", url=url, fetched_at=1, body=body))

    if kind == "oversized":
        return [(page(random.randbytes(MAX_PAGE_BYTES + 1)), "page too large")]
    if kind == "unknown-version":
        future = msgspec.msgpack.decode(page(b"{}")) | {"schema": "fetched-page/99"}
        return [(msgspec.msgpack.encode(future), "unknown message")]
    return [
        (None, "unknown message"),
        (random.randbytes(200), "unknown message"),
        (page(b"{}")[:-5], "unknown message"),
        (page(b'{"ok": 1, "data": {"cards": [{"card_'), Verdict.UNRECOGNISED.value),
    ]
