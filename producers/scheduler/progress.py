"""The record of a source's polls: what they found, and the gaps where they may have missed."""

import logging
import sqlite3

import msgspec

from producers.scheduler.frontier import Entry, Frontier
from schemas.messages.crawl import Request
from schemas.messages.health import Gap

# A snapshot repeats a closed gap for this long, so that a lost snapshot loses no gap.
REPEAT_SECONDS = 86_400
MAX_IN_SNAPSHOT = 500

MAX_STRIKES = 3  # polls in which a failing page is tried

log = logging.getLogger(__name__)


class Gaps:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._db = database

    def open(self, source: str, starts_at: int, reason: str, now: float) -> None:
        """Does nothing while the source has an open gap with that reason."""
        query = "SELECT 1 FROM gaps WHERE source = ? AND reason = ? AND ends_at IS NULL"
        if not self._db.execute(query, [source, reason]).fetchone():
            self.record(Gap(source=source, starts_at=starts_at, ends_at=None, reason=reason), now)

    def record(self, gap: Gap, now: float) -> None:
        self._db.execute(
            "REPLACE INTO gaps VALUES (?, ?, ?, ?, ?)",
            [gap.source, gap.starts_at, gap.reason, gap.ends_at, now],
        )

    def close(self, source: str, now: float, reason: str | None = None) -> None:
        """Those of any reason, unless one is given."""
        self._db.execute(
            "UPDATE gaps SET ends_at = ?, changed_at = ?"
            " WHERE source = ? AND ends_at IS NULL AND reason = coalesce(?, reason)",
            [int(now), now, source, reason],
        )

    def recent(self, now: float) -> list[Gap]:
        rows = self._db.execute(
            "SELECT source, starts_at, ends_at, reason FROM gaps"
            " WHERE ends_at IS NULL OR changed_at > ?"
            " ORDER BY ends_at IS NULL DESC, changed_at DESC, source, reason LIMIT ?",
            [now - REPEAT_SECONDS, MAX_IN_SNAPSHOT],
        )
        return [
            Gap(source=source, starts_at=starts_at, ends_at=ends_at, reason=reason)
            for source, starts_at, ends_at, reason in rows
        ]


class Progress(msgspec.Struct):
    """What the frontier stores of every source. A field may be added with a default."""

    reach: str = ""  # the settings that decide which lists there are to visit
    poll: int = 0
    started_at: int | None = None  # of the poll that is under way
    whole: bool = True  # whether that poll has had every page so far
    new_documents: int = 0  # that it has found
    trouble: str = ""  # the first of that poll
    advice: str = ""  # the trouble of the poll before
    covered_until: int | None = None  # the start of the last whole poll
    # The wait for the next poll, in units of `poll_seconds`.
    interval_factor: float = msgspec.field(default=1, name="stretch")
    pages: int = 0
    failed: int = 0
    last_page_at: int | None = None


class Poll:
    def __init__(self, source: str, progress: Progress, frontier: Frontier, gaps: Gaps) -> None:
        self.source = source
        self.progress = progress
        self.frontier = frontier
        self._gaps = gaps

    def queue(self, request: Request, depth: int, priority: float = 0) -> None:
        self.frontier.queue(self.source, request, depth, self.progress.poll, priority)

    def find(self, request: Request) -> Entry | None:
        return self.frontier.find(self.source, request.url, request.form)

    def note(self, advice: str) -> None:
        """Shows a problem in `status` and in the log. Only a poll's first problem is kept."""
        if not self.progress.trouble:
            self.progress.trouble = advice
            if advice != self.progress.advice:
                log.warning("%s: %s", self.source, advice)

    def miss(self, advice: str, now: float, reason: str = "pages could not be fetched") -> None:
        """Records a page that this poll will not get. Its advice replaces any mere note."""
        if self.progress.whole:
            self.progress.whole, self.progress.trouble = False, ""
        self.note(advice)
        self.open_gap(reason, now)

    def open_gap(self, reason: str, now: float) -> None:
        """Opens a gap that lasts until a poll gets every page."""
        self._gaps.open(self.source, self.progress.covered_until or int(now), reason, now)

    def close_gaps(self, now: float, reason: str | None = None) -> None:
        self._gaps.close(self.source, now, reason)

    def record_gap(self, starts_at: int, ends_at: int, reason: str, now: float) -> None:
        """Records a gap that no later poll will fill."""
        gap = Gap(source=self.source, starts_at=starts_at, ends_at=ends_at, reason=reason)
        self._gaps.record(gap, now)
