"""Searching s.weibo.com by date: a range is split into days, and a day into hours."""

from itertools import pairwise
from typing import Literal

import msgspec
from msgspec.structs import replace

from producers.scheduler.progress import Poll
from producers.scheduler.strategies.weibo.lists import GapRecorder, Interval, Scan, next_page
from producers.sources.weibo.context import Context, control_search
from producers.sources.weibo.endpoints import Routes
from schemas.messages.crawl import Finding, Request
from schemas.settings.sources.weibo import WeiboSearch

HOUR = 3600
DAY = 86_400
_BEIJING_OFFSET = 8 * HOUR
# Weibo shows 50 pages at most, but a search that it has capped may list only 40-odd.
FULL_PAGES = 40
_FULL_HOUR = "an hour has more posts than a search shows"
# A window that is begun is finished before the next, and a doubt is settled before anything.
_FIRST_PAGE, _LATER_PAGE, _DOUBT = 0, 1, 9


class Window(msgspec.Struct, array_like=True):
    start: int
    end: int
    pages: int = 0
    # An empty page may be throttling. It is believed only if a control search then has results,
    # and the page is still empty after that.
    doubt: Literal["", "raised", "checking", "checked"] = ""


class DateRanges:
    def __init__(
        self,
        search: WeiboSearch,
        routes: Routes,
        context: Context,
        poll: Poll,
        windows: dict[str, Window],
        gaps: GapRecorder,
    ) -> None:
        self._search = search
        self._routes = routes
        self._context = context
        self._poll = poll
        self._windows = windows  # those not finished, by the URL of the page that each waits for
        self._gaps = gaps
        self._control = control_search(routes)

    def begin(self) -> None:
        """Goes on at the pages that an earlier poll gave up."""
        for url, window in self._windows.items():
            window.doubt = ""
            self._queue(url, window)

    def add(self, start: int, end: int) -> None:
        first, last = start - start % HOUR, end + -end % HOUR
        url = self._routes.dated_search(self._search.query, first, last).url
        if waiting := self._windows.get(url):
            waiting.start, waiting.end = min(waiting.start, start), max(waiting.end, end)
        elif start < end:
            self._queue(url, Window(start, end))

    def fill(self, start: int, scan: Scan, now: float) -> None:
        """Searches by date for the posts that a scan of the newest ones did not reach."""
        end, hour = scan.oldest, scan.newest - scan.newest % HOUR
        is_capped = scan.seen and scan.pages >= min(FULL_PAGES, self._search.max_pages)
        if is_capped and end >= hour:  # a search of this hour would only repeat them
            self._gaps.record(max(start, hour), end, _FULL_HOUR, now)
            end = hour
        self.add(start, end)

    def awaits(self, url: str) -> bool:
        return url in self._windows or url == self._control.url

    def follow(self, url: str, finding: Finding, now: float) -> None:
        if url not in self._windows:
            self._requeue_checked()
            return
        window = self._windows.pop(url)
        self._poll.progress.new_documents += len(finding.sightings)
        following = next_page(finding)
        if not finding.sightings and not following:
            self._doubt(url, window)
            return
        window.pages, window.doubt = window.pages + 1, ""
        pages = max(finding.listed_pages, window.pages + bool(following))
        if pages >= FULL_PAGES or pages > self._search.max_pages:
            if self._split(window, DAY) or self._split(window, HOUR):
                return
            self._gaps.record(window.start, window.end, _FULL_HOUR, now)
        if following and window.pages < self._search.max_pages:
            self._queue(following.url, window)

    def _split(self, window: Window, unit: int) -> bool:
        pieces = _pieces(window.start, window.end, unit)
        if len(pieces) > 1:
            for piece in pieces:
                self.add(*piece)
        return len(pieces) > 1

    def _doubt(self, url: str, window: Window) -> None:
        # A wide range can come back empty while its days have posts.
        if window.doubt != "checked" and (window.pages or not self._split(window, DAY)):
            self._windows[url] = replace(window, doubt="raised")
            self._check()

    def _check(self) -> None:
        """Queues a control search. It vouches only for pages that were empty before it."""
        raised = [window for window in self._windows.values() if window.doubt == "raised"]
        control = self._poll.find(self._control)
        if raised and not (control and control.is_open):
            for window in raised:
                window.doubt = "checking"
            self._poll.queue(self._control, 0, _DOUBT)

    def _requeue_checked(self) -> None:
        for url, window in self._windows.items():
            if window.doubt == "checking":
                window.doubt = "checked"
                self._queue(url, window)
        self._check()

    def _queue(self, url: str, window: Window) -> None:
        self._windows[url] = window
        priority = _DOUBT if window.doubt else _LATER_PAGE if window.pages else _FIRST_PAGE
        self._poll.queue(Request(url, "weibo", context=self._context.encoded), 0, priority)


def _pieces(start: int, end: int, unit: int) -> list[Interval]:
    """Cuts an interval at Beijing's midnights or at the hours."""
    first_cut = start + unit - (start + _BEIJING_OFFSET) % unit
    return list(pairwise([start, *range(first_cut, end, unit), end]))
