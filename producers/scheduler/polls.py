"""When a source is polled, and when it is paused."""

import logging
import math
from collections.abc import Sequence
from dataclasses import dataclass

import msgspec
from msgspec.structs import replace

from producers.scheduler.frontier import Entry
from producers.scheduler.progress import Poll
from producers.scheduler.strategies.base import Strategy
from producers.scheduler.strategies.site.strategy import SiteStrategy
from producers.scheduler.strategies.weibo.strategy import weibo_strategy
from schemas.formats.addresses import is_on, origin
from schemas.messages.crawl import Finding, Outcome, Request
from schemas.messages.health import PAUSED_ADVICE, PAUSED_BY_OPERATOR, SourceHealth
from schemas.settings.sources import Source
from schemas.settings.sources.sites import Site
from schemas.settings.watches import Watch

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Pause:
    reason: str
    advice: str
    until: float


class Poller:
    def __init__(self, source: Source, poll: Poll, memory: str, watches: Sequence[Watch]) -> None:
        self.source = source
        self.poll = poll
        self.progress = poll.progress
        if isinstance(source, Site):
            self.strategy: Strategy = SiteStrategy(source, poll, memory, watches)
        else:
            self.strategy = weibo_strategy(source, poll, memory)
        self.start_origins = {origin(request.url) for request in self.strategy.starts}
        self.pause: Pause | None = None  # not stored: a restart is how an operator says "try now"
        self.refusals = 0  # in a row
        # By url and form, the pages not recognised since the last document.
        self.unread: list[tuple[str, str]] = []
        self._polled = False  # by this process
        self._due_at = 0.0
        if self.progress.reach != (reach := msgspec.json.encode(self.strategy.reach).decode()):
            self.strategy.forget()
            poll.frontier.forget_unfinished(source.name)
            self.progress.reach = reach
            self.progress.started_at = self.progress.covered_until = None

    @property
    def is_polling(self) -> bool:
        return self.progress.started_at is not None

    @property
    def is_settled(self) -> bool:
        """Whether the source is paused, or has finished a poll that this process began."""
        return self.pause is not None or (self._polled and not self.is_polling)

    @property
    def due_at(self) -> float:
        """When `advance` has something to do, unless a report comes first."""
        if self.pause:
            return self.pause.until
        if self.is_polling:
            return math.inf if self.strategy.has_work() else 0
        return self._due_at

    def advance(self, now: float, once: bool) -> None:
        if self.pause and now >= self.pause.until and not once:
            self.pause = None
        if self.source.paused and not self.pause:
            self.pause = Pause(PAUSED_BY_OPERATOR, PAUSED_ADVICE, math.inf)
            self.poll.open_gap(PAUSED_BY_OPERATOR, now)
        if self.strategy.obstacle:
            self.suspend("not permitted", self.strategy.obstacle, math.inf, now)
        if self.pause:
            return
        if self.is_polling and not self.strategy.has_work():
            self._finish(now)
        if not self.is_polling and (not self._polled or (now >= self._due_at and not once)):
            self._begin(now)

    def follow(self, entry: Entry, finding: Finding, now: float) -> None:
        self.progress.pages += 1
        self.progress.last_page_at = int(now)
        self.refusals = 0
        if finding.sightings:
            self.unread.clear()
        own: list[Request] = []
        offsite: list[Request] = []
        for link in finding.links:
            (own if is_on(link.url, self.strategy.hosts) else offsite).append(link)
        self.strategy.on_offsite_links(offsite)
        self.strategy.follow(entry, replace(finding, links=tuple(own)), now)

    def suspend(self, reason: str, advice: str, until: float, now: float) -> None:
        """Pauses the source. Its queue stays, so the poll goes on where it stopped."""
        if self.pause is None:
            self.pause, self.refusals = Pause(reason, advice, until), 0
            self.poll.open_gap(reason, now)
            log.warning("%s is paused. %s", self.source.name, advice)

    def try_renewed(self, credential: str) -> None:
        waits_for_one = self.pause and self.pause.reason == Outcome.LOGIN_EXPIRED
        if waits_for_one and credential == self.source.credential:
            self.pause = None
            log.info("%s is tried again, as a node may have a new credential.", self.source.name)

    def health(self) -> SourceHealth:
        progress = self.progress
        return SourceHealth(
            name=self.source.name,
            state="paused" if self.pause else "crawling" if self.is_polling else "waiting",
            advice=self.pause.advice if self.pause else progress.trouble or progress.advice,
            queued=self.poll.frontier.count_open(self.source.name),
            pages=progress.pages,
            failed=progress.failed,
            last_page_at=progress.last_page_at,
        )

    def _begin(self, now: float) -> None:
        if not self._polled:  # whatever this poll misses opens a gap of its own
            self.poll.close_gaps(now, PAUSED_BY_OPERATOR)
        self._polled = True
        progress = self.progress
        progress.poll += 1
        progress.started_at, progress.whole, progress.trouble = int(now), True, ""
        progress.new_documents = 0
        self.strategy.begin(now)

    def _finish(self, now: float) -> None:
        progress = self.progress
        self.strategy.finish(now)
        if progress.whole:
            self.poll.close_gaps(now)
            if progress.covered_until is not None:  # a first poll finds the past, not a rate
                progress.interval_factor = next_interval_factor(
                    progress.interval_factor, progress.new_documents
                )
            progress.covered_until = progress.started_at
        progress.started_at, progress.advice, progress.trouble = None, progress.trouble, ""
        interval_factor = progress.interval_factor if self.source.adaptive else 1
        self._due_at = now + interval_factor * self.source.poll_seconds


# In units of the interval that the settings state.
QUICKEST = 1 / 4
SLOWEST = 4
# About one page of a list. More than that, and a burst could outrun what a list shows.
BUSY_YIELD = 10


def next_interval_factor(interval_factor: float, new_documents: int) -> float:
    """Polls quicken at once and slow by degrees, as a late poll costs more than an idle one."""
    if new_documents >= BUSY_YIELD:
        return max(min(interval_factor, 1) / 2, QUICKEST)
    if new_documents:
        return min(interval_factor * 1.25, 1)
    return min(interval_factor * 1.5, SLOWEST)
