"""Clears the inbox topic, whose messages are as other programs wrote them, by having it read."""

import time
from contextlib import suppress
from functools import partial
from pathlib import Path

from rich.progress import Progress

from moodtide.runtime.local.supervisor import POLL_SECONDS, Supervisor
from moodtide.runtime.pipeline import Pipeline
from producers.kafka.admin import Offsets
from producers.kafka.inbox import sealed_at
from schemas.messages.topics import inbox_topic

LOCAL_CHECK_SECONDS = 90  # the local Kafka looks for files to delete every minute
REMOTE_CHECK_SECONDS = 360
_SEAL_BYTES = 80  # a file with a seal alone is smaller, and one with a document larger


class InboxTopic:
    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline, self._topic = pipeline, inbox_topic(pipeline.settings.kafka)
        self._sealed_at = pipeline.retry(
            partial(sealed_at, pipeline.settings.kafka, pipeline.admin)
        )
        self._ends: Offsets = {}
        if self._sealed_at != 0:
            self._ends = pipeline.retry(partial(pipeline.admin.ends, self._topic))

    def empty(self, supervisor: Supervisor, progress: Progress) -> None:
        """Call it once the erased ids are on record: the feeder then keeps them from the log."""
        if self._sealed_at is None and self._pipeline.settings.inboxes:
            bar = progress.add_task("Emptying the inbox", total=None)
            arguments = ["feeder", "--until-idle", "--inbox-only", "--quiet"]
            feeder = supervisor.start("feeder", arguments, once=True)
            while not feeder.finished:
                supervisor.check()
                time.sleep(POLL_SECONDS)
            progress.remove_task(bar)
            self._sealed_at = int(time.time())

    def pending(self, progress: Progress) -> list[str]:
        """Waits for the local Kafka to delete the files of what has been read."""
        name = self._topic.name
        if self._sealed_at is None:
            return [
                f"The topic {name} may hold the text, and no source reads it. Add one with "
                'type = "inbox" and erase again, or delete the topic.'
            ]
        if self._pipeline.project.settings.kafka.servers:
            is_kept = time.time() - self._sealed_at < REMOTE_CHECK_SECONDS
        else:
            is_kept = not self._wait_for_deletion(progress)
        kept = (
            f"Kafka no longer serves what was sent to {name}, but may keep it in a file until its "
            "next check, which takes up to log.retention.check.interval.ms (5 minutes by default)."
        )
        return [kept] if is_kept else []

    def _wait_for_deletion(self, progress: Progress) -> bool:
        if not self._old_files():
            return True
        bar = progress.add_task("Waiting for Kafka to delete the inbox's files", total=None)
        give_up_at = time.monotonic() + LOCAL_CHECK_SECONDS
        while (left := self._old_files()) and time.monotonic() < give_up_at:
            time.sleep(POLL_SECONDS)
        progress.remove_task(bar)
        return not left

    def _old_files(self) -> list[Path]:
        data, found = self._pipeline.project.state_folder / "kafka" / "data", []
        for number, end in self._ends.items():
            for path in (data / f"{self._topic.name}-{number}").glob("*.log*"):
                with suppress(FileNotFoundError):
                    if int(path.name.partition(".")[0]) < end and path.stat().st_size > _SEAL_BYTES:
                        found.append(path)
        return found
