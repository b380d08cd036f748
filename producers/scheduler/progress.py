"""The account of a source's polls: what they asked for, found, and may have missed."""

import logging

import msgspec

from producers.scheduler.frontier import Entry, Frontier
from producers.scheduler.gaps import Gaps
from schemas.messages.crawl import Request
from schemas.messages.health import Gap

MAX_STRIKES = 3  # polls in which a failing page is tried

log = logging.getLogger(__name__)


class Progress(msgspec.Struct):
    """What is stored of any source. A field may be added with a default."""

    reach: str = ""  # the settings that decide which lists there are to visit
    poll: int = 0
    started_at: int | None = None  # of the poll that is under way
    whole: bool = True  # whether that poll has had every page so far
    new_documents: int = 0  # that it has found
    trouble: str = ""  # the first of that poll
    advice: str = ""  # the trouble of the poll before
    covered_until: int | None = None  # the start of the last whole poll
    stretch: float = 1  # the wait for the next poll, in units of `poll_seconds`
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
        """For `status` and the log. A poll's first trouble is kept."""
        if not self.progress.trouble:
            self.progress.trouble = advice
            if advice != self.progress.advice:
                log.warning("%s: %s", self.source, advice)

    def miss(self, advice: str, now: float, reason: str = "pages could not be fetched") -> None:
        """Notes a page that this poll will not get. The first outranks any note before it."""
        if self.progress.whole:
            self.progress.whole, self.progress.trouble = False, ""
        self.note(advice)
        self.open_gap(reason, now)

    def open_gap(self, reason: str, now: float) -> None:
        """It lasts until a poll is whole."""
        self._gaps.open(self.source, self.progress.covered_until or int(now), reason, now)

    def close_gaps(self, now: float) -> None:
        self._gaps.close(self.source, now)

    def record_gap(self, starts_at: int, ends_at: int, reason: str, now: float) -> None:
        """For a stretch that no later poll will fill."""
        gap = Gap(source=self.source, starts_at=starts_at, ends_at=ends_at, reason=reason)
        self._gaps.record(gap, now)
