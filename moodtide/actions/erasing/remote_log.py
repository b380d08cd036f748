"""Erases from a user's own Kafka, which can only append to a partition and delete from its start.

So a partition's messages are appended again, redacted and with their times, and the old ones go.
"""

import json
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import xxhash
from rich.progress import Progress

from moodtide.actions.erasing.messages import Messages
from moodtide.runtime.local.edits import Edit
from moodtide.runtime.local.home import write_private
from moodtide.runtime.pipeline import Pipeline
from producers.kafka.admin import Offsets
from producers.kafka.publisher import Publisher
from producers.kafka.scanning import scan
from schemas.errors import ServiceError
from schemas.messages.topics import HOUR_MS, ROLLING, Topic
from streams.store import moved_pages

SPREAD_SECONDS = 2  # for a topic's settings to reach every broker


def move_remote_log(
    pipeline: Pipeline, messages: Messages, progress: Progress
) -> tuple[list[str], bool]:
    """Returns what is still pending, and whether Kafka has done all that it was asked to."""
    found: dict[str, dict[int, Edit]] = defaultdict(dict)  # the last in each partition
    for edit in messages.edits(progress):
        found[edit.topic][edit.partition] = edit
    topics, pending, refusals = pipeline.topics, [], []
    for topic in topics:
        try:
            _restore(pipeline, topic)  # after a move that was cut off
        except ServiceError as error:
            refusals.append(
                f"The topic {topic.name} still has the settings of a move that was cut off, and "
                f"may hold the text. Mend this, and erase again: {error}"
            )
            continue
        if not (last := found.get(topic.name)):
            continue
        try:
            if topic in (topics.pages, topics.dead_letters):
                ends = _move(pipeline, messages, topic, last, progress)
                when = (
                    "their next check, which takes up to log.retention.check.interval.ms and "
                    "file.delete.delay.ms (6 minutes by default)"
                )
            else:  # a lease that expires makes up for a lost task or report
                ends = {number: edit.offset + 1 for number, edit in last.items()}
                when = f"the topic's retention of {topic.retention_ms // HOUR_MS} h ends"
            pipeline.retry(partial(pipeline.admin.delete_before, topic, ends))
            pending.append(
                f"Kafka no longer serves the text from {topic.name}, but the brokers keep it in "
                f"files of {_listed(ends, 'before')} until {when}."
            )
        except ServiceError as error:
            places = _listed({number: edit.offset for number, edit in last.items()}, "up to")
            refusals.append(
                f"The topic {topic.name} still holds the text, in {places}. "
                f"Mend this, and erase again: {error}"
            )
    return pending + refusals, not refusals


def _move(
    pipeline: Pipeline,
    messages: Messages,
    topic: Topic,
    last: Mapping[int, Edit],
    progress: Progress,
) -> Offsets:
    """Returns the offsets before which everything has a copy in another file."""
    kafka, admin = pipeline.settings.kafka, pipeline.admin
    bar = progress.add_task(f"Rewriting {topic.name}", total=None)
    publisher = Publisher(kafka)
    # Kafka deletes whole files, and starts a new one only for a new message.
    with _configured(pipeline, topic, ROLLING):
        for number, edit in last.items():
            publisher.send(topic, number, edit.new)
        publisher.finish()
    starts = pipeline.retry(partial(admin.starts, topic))
    ends = pipeline.retry(partial(admin.ends, topic))
    ends = {number: ends[number] for number in last}
    scanned: dict[int, range] = {}
    copied = set()  # a move that was cut off has left copies
    with _configured(pipeline, topic, {"message.timestamp.type": "CreateTime"}):
        for logged in scan(kafka, admin, topic, starts, ends):
            note_scanned(scanned, logged.partition, logged.offset)
            value = messages.redacted(topic, logged)
            if (key := (logged.partition, xxhash.xxh3_128_intdigest(value))) not in copied:
                copied.add(key)
                publisher.send(topic, logged.partition, value, logged.time_ms)
        publisher.finish()
    if topic == pipeline.topics.pages:
        _follow_pages(pipeline, moved_from(scanned, ends), ends)
    progress.remove_task(bar)
    return ends


def note_scanned(scanned: dict[int, range], partition: int, offset: int) -> None:
    """Keeps each partition's last unbroken run of offsets. A break is where pages have expired."""
    run = scanned.get(partition)
    scanned[partition] = range(run.start if run and run.stop == offset else offset, offset + 1)


def moved_from(scanned: Mapping[int, range], ends: Offsets) -> Offsets:
    """The offsets from which every page up to `ends` has been copied."""
    return {
        number: run.start if (run := scanned.get(number)) and run.stop == end else end
        for number, end in ends.items()
    }


def _follow_pages(pipeline: Pipeline, starts: Offsets, ends: Offsets) -> None:
    """Each generation reads the copies, so it must not take the old pages for expired or lost."""
    log_id, admin = pipeline.retry(pipeline.log_id), pipeline.admin
    for generation in pipeline.retry(pipeline.catalogue.kept).values():
        if generation.log_id == log_id:
            enrich = generation.subscriptions(pipeline.settings.kafka).enrich
            while not pipeline.retry(partial(admin.pass_over, enrich, ends)):
                time.sleep(0.2)
            pipeline.retry(partial(moved_pages.follow, generation.database, starts, ends))


@contextmanager
def _configured(pipeline: Pipeline, topic: Topic, settings: Mapping[str, str]) -> Iterator[None]:
    """After a kill, the next `erase` sets them back."""
    usual = pipeline.retry(partial(pipeline.admin.settings_of, topic))
    write_private(_usual_file(pipeline, topic), json.dumps({key: usual[key] for key in settings}))
    try:
        pipeline.retry(partial(pipeline.admin.configure, topic, settings))
        time.sleep(SPREAD_SECONDS)
        yield
    finally:
        _restore(pipeline, topic)


def _restore(pipeline: Pipeline, topic: Topic) -> None:
    if (file := _usual_file(pipeline, topic)).exists():
        usual = json.loads(file.read_bytes())
        if not usual.items() <= pipeline.retry(partial(pipeline.admin.settings_of, topic)).items():
            pipeline.retry(partial(pipeline.admin.configure, topic, usual))
        file.unlink()


def _usual_file(pipeline: Pipeline, topic: Topic) -> Path:
    return pipeline.project.state_folder / f"{topic.name}.usual.json"


def _listed(offsets: Offsets, relation: str) -> str:
    return ", ".join(
        f"partition {number} {relation} offset {offset}"
        for number, offset in sorted(offsets.items())
    )
