"""Imports the messages of the inbox topic."""

import logging
import time
from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from msgspec.structs import astuple

from moodtide.actions.feeding.folders import MOST_PROBLEMS
from moodtide.actions.feeding.intake import Intake
from moodtide.terminal import counted
from producers.feeding.batches import Item
from producers.kafka.inbox import QUIET_SECONDS, SEAL, InboxReader, Sent
from schemas.pulse import PULSE
from schemas.retry import StoppedError
from streams.store.feed_reports import FeedReport, Problem, read_feed_reports, write_feed_report

WAIT_SECONDS = 0.5
SHOWN_SECONDS = 7 * 86_400

log = logging.getLogger(__name__)


class InboxFeed:
    def __init__(self, intake: Intake, reader: InboxReader) -> None:
        self._intake, self._pipeline, self._reader = intake, intake.pipeline, reader
        self._inboxes = {inbox.name: inbox for inbox in intake.pipeline.settings.inboxes}

    def turn(self, wait_seconds: float) -> None:
        """A message is deleted only once the log has it."""
        PULSE.beat()
        if messages := self._reader.read(wait_seconds):
            self._pipeline.retry(partial(self._take, messages))
            self._pipeline.retry(partial(self._reader.delete, messages))
        else:
            self._reader.seal_if_quiet()

    def empty(self) -> None:
        """Takes all that was there at the start, and sees that the file which held it is closed."""
        give_up_at = None
        while not self._reader.has_caught_up or not self._reader.is_sealed:
            if self._pipeline.stop.is_set():
                raise StoppedError
            self.turn(WAIT_SECONDS)
            if self._reader.has_caught_up:  # if more keeps coming, that closes the file
                give_up_at = give_up_at or time.monotonic() + 3 * QUIET_SECONDS
                if time.monotonic() > give_up_at:
                    return

    def report(self, rejected: dict[str, list[Problem]] | None = None) -> None:
        """Each inbox shows its rejections, the newest first, until it has a week without one."""
        project, now = self._pipeline.catalogue.database, time.time()
        reports = read_feed_reports(project).values()
        earlier = {one.source: one for one in reports if now - one.rejected_at < SHOWN_SECONDS}
        for name in rejected or self._inboxes:
            old = earlier.get(name) or FeedReport(source=name, at=0)
            new = (rejected or {}).get(name, [])[::-1]
            problems = list(dict.fromkeys(new + old.problems))
            report = FeedReport(
                source=name,
                at=now,
                rejected_at=now if new else old.rejected_at,
                problems=problems[:MOST_PROBLEMS],
                more_problems=old.more_problems + len(problems[MOST_PROBLEMS:]),
            )
            write_feed_report(project, report)

    def _take(self, messages: Sequence[Sent]) -> None:
        groups: dict[tuple[str, int], list[Item]] = defaultdict(list)
        first = next(iter(self._inboxes), "")
        for one in messages:
            if one.value.strip() not in (b"", SEAL):
                groups[one.source or first, one.partition].append((one.offset, one.value))
        rejected: dict[str, list[Problem]] = defaultdict(list)
        for (name, partition), items in groups.items():
            place = f"partition {partition} offset" if partition else "offset"
            if inbox := self._inboxes.get(name):
                receipt = self._intake.take(inbox, items, place)
                for row in receipt.rejected:
                    rejected[name].append(Problem(row.item, f"Rejected: {row.reason}."))
            else:
                reason = "Rejected: its header `source` names no inbox."
                rejected[first] += (Problem(f"{place} {offset}", reason) for offset, _ in items)
        for name, problems in rejected.items():
            some, (place, reason) = counted(len(problems), "message"), astuple(problems[0])
            log.warning("%s: %s not taken, such as %s. %s", name, some, place, reason)
        if rejected:
            self.report(rejected)
