"""Decides from a task's outcome whether it is done, retried or given up, or pauses its source."""

import logging

from msgspec.structs import astuple

from producers.scheduler.frontier import Entry, Frontier
from producers.scheduler.pace import Pace
from producers.scheduler.polls import Poller
from producers.scheduler.progress import MAX_STRIKES
from producers.sources.news.pages import EMPTY, NOT_HTML
from producers.sources.robots import Robots
from producers.sources.urls import canonical_url
from schemas.formats.addresses import host, is_on, origin
from schemas.messages.crawl import Finding, Outcome

RETRY_SECONDS = (1, 2, 4)  # after the first failure, the second and the third
MAX_REDIRECTS = 5
PAUSE_SECONDS = 1800
# One article may be closed to us. This many in a row mean that the site is.
REFUSALS_TO_PAUSE = 3
# Any site has pages of videos or pictures. This many with no article between mean a new layout.
UNREAD_TO_PAUSE = 10

_BARS = (Outcome.CAPTCHA, Outcome.LOGIN_EXPIRED)
_REMEDIES = {
    Outcome.CAPTCHA: "Solve it in a browser or wait; a new cookie does not help.",
    Outcome.BLOCKED: "Blocks usually lift; if this one returns, raise pause_seconds.",
    Outcome.LOGIN_EXPIRED: "Renew the source's cookie or token; a saved file is tried at once.",
    Outcome.UNRECOGNISED: "Save the page, and `moodtide parse` says what fails on it.",
}
_CAUSES = {
    Outcome.CAPTCHA: "The site demands a captcha",
    Outcome.BLOCKED: "The site has blocked us",
    Outcome.LOGIN_EXPIRED: "The login is missing or has expired",
    Outcome.UNRECOGNISED: "The layout is not recognised",
}

log = logging.getLogger(__name__)


class RetryPolicy:
    def __init__(self, frontier: Frontier, pace: Pace, robots: Robots) -> None:
        self._frontier = frontier
        self._pace = pace
        self._robots = robots

    def apply(self, poller: Poller, entry: Entry, finding: Finding, now: float) -> None:
        if finding.retry_after:
            self._pace.close(host(entry.origin), now + finding.retry_after)
        match finding.outcome:
            case Outcome.RETURNED:
                self._frontier.requeue(entry)
            case Outcome.FETCHED | Outcome.UNCHANGED:
                self._accept(poller, entry, finding, now)
            case Outcome.MOVED:
                self._redirect(poller, entry, finding, now)
            case Outcome.MISSING:
                self._drop(poller, entry, finding.reason, now)
            case Outcome.REJECTED:
                entry.strikes = MAX_STRIKES
                self._give_up(poller, entry, finding.reason, now)
            case Outcome.FAILED | Outcome.THROTTLED:
                self._retry(poller, entry, finding, now)
            case Outcome.UNRECOGNISED if not _is_essential(poller, entry):
                self._unread(poller, entry, finding, now)
            case _:
                self._refused(poller, entry, finding, now)
        if not entry.is_open:
            poller.strategy.on_closed(entry, now)

    def forbid(self, poller: Poller, entry: Entry, now: float) -> None:
        """Drops a request that robots.txt forbids, or pauses a source whose starts all are."""
        others = (request.url for request in poller.strategy.starts if request.url != entry.url)
        if entry.depth == 0 and all(self._robots.forbids(origin(url), url) for url in others):
            advice = f"The site's robots.txt forbids {entry.target}. Ask its owner for access."
            poller.suspend("forbidden by robots.txt", advice, now + PAUSE_SECONDS, now)
            return
        self._frontier.close(entry, "done")
        advice = f"The site's robots.txt forbids {entry.target}."
        if entry.depth == 0:
            poller.poll.miss(advice, now)
        elif entry.layout == "site_article":
            poller.poll.note(advice)
        poller.strategy.on_closed(entry, now)

    def _accept(self, poller: Poller, entry: Entry, finding: Finding, now: float) -> None:
        if finding.outcome == Outcome.FETCHED:
            entry.etag, entry.last_modified = astuple(finding.validators)
        self._frontier.close(entry, "done")
        if entry.layout == "robots":
            self._robots.learn(site := origin(entry.url), finding.robots, now)
            if (delay := self._robots.delay(site)) > poller.source.pause_seconds:
                log.info("The robots.txt of %s asks for %g seconds between pages.", site, delay)
        else:
            poller.follow(entry, finding, now)

    def _redirect(self, poller: Poller, entry: Entry, finding: Finding, now: float) -> None:
        """Each hop is a request of its own, under its own pace, robots.txt and credential."""
        location = finding.location
        if not is_on(location, poller.strategy.hosts):
            reason = f"it leads to {origin(location)}, which is not among the source's hosts"
            poller.strategy.on_offsite_redirect(entry, location, now)
            self._drop(poller, entry, reason, now)
        elif entry.hops >= MAX_REDIRECTS:
            self._give_up(poller, entry, f"more than {MAX_REDIRECTS} redirects", now)
        elif self._is_another_article(entry, location):
            self._frontier.close(entry, "done")
        else:
            entry.target, entry.origin, entry.hops = location, origin(location), entry.hops + 1
            entry.sends_form &= finding.keeps_form
            self._frontier.requeue(entry)

    def _is_another_article(self, entry: Entry, location: str) -> bool:
        """Whether the redirect leads to an article that is fetched under its own address."""
        other = self._frontier.find(entry.source, canonical_url(location) or location)
        if other is None or other.id == entry.id or other.hops or other.state == "failed":
            return False
        return entry.layout == other.layout == "site_article"

    def _unread(self, poller: Poller, entry: Entry, finding: Finding, now: float) -> None:
        """Counts a page of unknown layout, and pauses the source after a run of them."""
        poller.progress.failed += 1
        ends_a_range = entry.depth == 0 and finding.reason in (EMPTY, NOT_HTML)
        if entry.layout == "site_list" and not ends_a_range:
            poller.poll.miss(f"{entry.url} could not be read: {finding.reason}.", now)
        self._frontier.close(entry, "done")
        if not entry.strikes:
            poller.unread.append((entry.url, entry.form))
        if len(poller.unread) >= UNREAD_TO_PAUSE:
            # Once more, in case a block stood in for the pages. Later polls have dropped some.
            entry.strikes += 1
            for key in poller.unread[:-1]:
                if (unread := self._frontier.find(entry.source, *key)) and not unread.is_open:
                    unread.strikes += 1
                    self._frontier.requeue(unread)
            poller.unread.clear()
            self._suspend(poller, entry, finding, now)

    def _retry(self, poller: Poller, entry: Entry, finding: Finding, now: float) -> None:
        throttled = finding.outcome == Outcome.THROTTLED
        if entry.attempts < len(RETRY_SECONDS):
            due_at = now + RETRY_SECONDS[entry.attempts]
            entry.attempts += 1
            self._frontier.requeue(entry, due_at)
            if throttled:
                self._pace.close(host(entry.origin), due_at)
        elif throttled:
            self._suspend(poller, entry, Finding(Outcome.BLOCKED, finding.reason), now)
        else:
            self._give_up(poller, entry, finding.reason, now)

    def _refused(self, poller: Poller, entry: Entry, finding: Finding, now: float) -> None:
        if not poller.pause:
            poller.refusals += 1
        # A site may keep one article behind a login. Weibo's login or captcha bars them all.
        bars_all = entry.layout == "weibo" and finding.outcome in _BARS
        is_routine = poller.refusals >= REFUSALS_TO_PAUSE
        if poller.pause or bars_all or is_routine or _is_essential(poller, entry):
            self._suspend(poller, entry, finding, now)
            return
        if finding.outcome == Outcome.LOGIN_EXPIRED and self._doubts_login(poller):
            entry.strikes -= 1  # this try does not count, so the page is there after a renewal
        self._give_up(poller, entry, f"{_CAUSES[finding.outcome].lower()} ({finding.reason})", now)

    def _doubts_login(self, poller: Poller) -> bool:
        """Whether the source has a login that got no article in this poll or the last."""
        latest = self._frontier.latest_article(poller.source.name)
        has_worked = latest and latest.asked_in >= poller.progress.poll - 1
        return bool(poller.source.credential) and not has_worked

    def _suspend(self, poller: Poller, entry: Entry, finding: Finding, now: float) -> None:
        entry.attempts = 0
        self._frontier.requeue(entry)
        where = f" at {entry.url}" if finding.outcome == Outcome.UNRECOGNISED else ""
        advice = (
            f"{_CAUSES[finding.outcome]}{where} ({finding.reason}). {_REMEDIES[finding.outcome]} "
            f"It is tried again after {PAUSE_SECONDS // 60} minutes, or at a restart."
        )
        poller.suspend(finding.outcome.value, advice, now + PAUSE_SECONDS, now)

    def _drop(self, poller: Poller, entry: Entry, reason: str, now: float) -> None:
        """Closes a dead link. That is a gap only if other pages depend on it."""
        if _is_essential(poller, entry):
            self._give_up(poller, entry, reason, now)
        else:
            poller.progress.failed += 1
            self._frontier.close(entry, "done")

    def _give_up(self, poller: Poller, entry: Entry, reason: str, now: float) -> None:
        poller.progress.failed += 1
        entry.strikes += 1
        self._frontier.close(entry, "failed")
        advice = f"Gave up on {entry.address}: {reason}."
        if entry.layout == "robots":
            self._frontier.abandon((entry.source, origin(entry.url)))
            advice += " Nothing is fetched from a site whose rules cannot be read."
        poller.poll.miss(advice, now)


def _is_essential(poller: Poller, entry: Entry) -> bool:
    return entry.layout == "robots" or poller.strategy.is_essential(entry)
