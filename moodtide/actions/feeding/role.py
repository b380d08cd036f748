"""The feeder role: imports what arrives in the folders and on the inbox topic."""

import logging
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import partial

from msgspec.structs import replace

from moodtide.actions.feeding.folders import FolderFeed
from moodtide.actions.feeding.inbox import InboxFeed
from moodtide.actions.feeding.intake import Intake
from moodtide.actions.feeding.pauses import record_pauses
from moodtide.project import ProjectFolder
from moodtide.runtime.local.services import connected, service_pid
from moodtide.runtime.locks import alone
from moodtide.runtime.pipeline import Pipeline
from moodtide.runtime.roles import exit_when_stuck, role
from moodtide.runtime.waiting import noting_backlog
from producers.feeding.memory import Memory
from producers.kafka.inbox import InboxReader
from schemas.pulse import PULSE
from schemas.retry import retry_until_available
from streams.store.feed_reports import FeedReport, write_feed_report

MEMORY_FILE = "feeder.sqlite"
REPORT_SECONDS = 60  # while nothing changes
TURN_SECONDS = 1

log = logging.getLogger(__name__)


def run_feeder_role(
    project: ProjectFolder, *, until_idle: bool, inbox_only: bool, quiet: bool
) -> bool:
    """Returns whether it ran until idle and left a file unread."""
    monitoring = None if until_idle else project.settings.monitoring
    with role("feeder", quiet, monitoring) as stop, ExitStack() as stack:
        exit_when_stuck()
        if not project.settings.fed:
            log.info("There is nothing to feed: moodtide.toml has no folder or inbox source.")
            if project.settings.clickhouse.url or service_pid(project, "clickhouse"):
                with connected(project, clickhouse=True) as settings:
                    retry_until_available(partial(record_pauses, settings), stop)
            while not (until_idle or stop.wait(TURN_SECONDS)):
                PULSE.beat()
            return False
        pipeline = stack.enter_context(Pipeline.open(project, stop))
        stack.enter_context(noting_backlog(pipeline))
        pipeline.retry(pipeline.prepare).check_log(pipeline.retry(pipeline.log_id))
        pipeline.retry(partial(record_pauses, pipeline.settings))
        # That is how `erase` empties the topic, which no pause may hinder.
        heeds_pauses = not (inbox_only and until_idle)
        feeder = stack.enter_context(Feeder.open(pipeline, inbox_only, heeds_pauses))
        if until_idle:
            return feeder.catch_up()
        while not stop.is_set():
            feeder.turn()
    return False


class Feeder:
    def __init__(
        self, pipeline: Pipeline, folders: Sequence[FolderFeed], inbox: InboxFeed | None
    ) -> None:
        self._pipeline, self.folders, self.inbox = pipeline, folders, inbox
        self._look_at = dict.fromkeys(folders, 0.0)
        self._reports: dict[str, FeedReport] = {}
        self._report_inbox_at = 0.0

    @classmethod
    @contextmanager
    def open(
        cls, pipeline: Pipeline, inbox_only: bool = False, heeds_pauses: bool = True
    ) -> Iterator["Feeder"]:
        """Two may read the inbox at once: what both send merges.

        The inboxes share a topic, which is read in order. So it waits while any of them is paused.
        """
        project, settings = pipeline.project, pipeline.settings
        with ExitStack() as stack:
            intake = stack.enter_context(Intake.open(pipeline))
            folders, inbox = [], None
            if settings.folders and not inbox_only:
                stack.enter_context(alone(project, "feeder"))
                path, log_id = project.state_folder / MEMORY_FILE, pipeline.retry(pipeline.log_id)
                memory = stack.enter_context(Memory.open(path, log_id))
                active = (folder for folder in settings.folders if not folder.paused)
                folders = [FolderFeed(folder, intake, memory) for folder in active]
            if settings.inboxes and not (heeds_pauses and any(i.paused for i in settings.inboxes)):
                reader = pipeline.retry(partial(InboxReader, settings.kafka, pipeline.admin))
                inbox = InboxFeed(intake, stack.enter_context(closing(reader)))
            yield cls(pipeline, folders, inbox)

    def catch_up(self) -> bool:
        """Takes all that is there now. Returns whether a file is left unread."""
        for feed in self.folders:
            self.look(feed, is_last=True)
        if self.inbox:
            self.inbox.empty()
            self._pipeline.retry(self.inbox.report)
        return any(feed.is_incomplete for feed in self.folders)

    def turn(self) -> None:
        PULSE.beat()
        for feed, look_at in self._look_at.items():
            if time.monotonic() >= look_at:
                self.look(feed)
                self._look_at[feed] = time.monotonic() + feed.folder.poll_seconds
        waits = (look_at - time.monotonic() for look_at in self._look_at.values())
        wait = max(0, min([TURN_SECONDS, *waits]))
        if not self.inbox:
            self._pipeline.stop.wait(wait)
            return
        self.inbox.turn(wait)
        if time.monotonic() >= self._report_inbox_at:
            self._pipeline.retry(self.inbox.report)
            self._report_inbox_at = time.monotonic() + REPORT_SECONDS

    def look(self, feed: FolderFeed, is_last: bool = False) -> None:
        self._pipeline.retry(partial(feed.look, is_last=is_last))
        report = feed.report()
        last = self._reports.get(report.source)
        if not last or report.at - last.at >= REPORT_SECONDS or replace(report, at=last.at) != last:
            database = self._pipeline.catalogue.database
            self._pipeline.retry(partial(write_feed_report, database, report))
            self._reports[report.source] = report
