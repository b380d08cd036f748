"""Scans Weibo's lists, newest first, back to where the last scan began."""

from collections.abc import Callable
from typing import Literal

import msgspec
from msgspec.structs import replace

from producers.scheduler.progress import MAX_STRIKES, Poll
from producers.sources.weibo.context import Branch
from schemas.messages.crawl import Finding, Request
from schemas.settings.sources.weibo import WeiboSource, WeiboTimeline

Interval = tuple[int, int]

OWN_LIST = ""  # the name of a source's own search or timeline; a link's label names any other
STRAY_POSTS = 2  # old ones may stand among the new: pinned, marked or not, or merely liked
BLANK_PAGES = 3  # in a row, after which a list's cursor is no longer trusted
REMEMBERED_LISTS = 2000
# A post is found before it has responses. So now and then a list is read a day further back.
REVISIT_SECONDS = 6 * 3600
REVISIT_REACH = 86_400
# Before the ranges of a search, and the narrowest first, so that few scans are open at once.
_PRIORITIES = {OWN_LIST: 5, Branch.TOPIC: 5, Branch.REPLIES: 4}
_RESPONSES_PRIORITY = 3

_BLANK = (
    "Weibo shows nothing at {url}. It says the same when it throttles, and of a closed account. "
    "The list is asked for again; if this lasts, check the cookie and raise pause_seconds."
)


class GapRecorder:
    """Records what Weibo will not show. Intervals that touch are joined into one gap."""

    def __init__(self, poll: Poll, latest: dict[str, Interval]) -> None:
        self._poll = poll
        self._latest = latest  # by reason

    def record(self, start: int, end: int, reason: str, now: float) -> None:
        before = self._latest.get(reason)
        if before and before[0] <= start <= before[1]:
            start, end = before[0], max(before[1], end)
        self._latest[reason] = start, end
        self._poll.record_gap(start, end, reason, now)


class Bookmark(msgspec.Struct, array_like=True):
    """What is remembered of a list between polls."""

    known: int = 0  # the time of the newest document that a finished scan had
    count: int = 0  # the responses that Weibo stated then
    revisited_at: int = 0
    doubts: int = 0  # scans in a row that ended too soon


class Scan(msgspec.Struct, omit_defaults=True):
    """One pass through a list's pages."""

    first: Request  # its label is the list's name
    since: int = 0  # the list is not wanted, or cannot have begun, before this
    count: int = 0  # of responses, as Weibo states it; 0 for any other list
    known: int = 0  # 0 where the list is read whole
    floor: int = 0  # how far back to read
    pages: int = 0
    blanks: int = 0
    seen: int = 0
    old: int = 0  # documents in a row from before the floor
    newest: int = 0
    oldest: int = 0
    last_id: str = ""
    full_url: str = ""  # of the latest page that had documents
    blank_url: str = ""  # of the empty page that is in doubt
    doubt: Literal["", "checking", "checked"] = ""

    @property
    def branch(self) -> str:
        return self.first.label.partition(" ")[0]


class ListMemory(msgspec.Struct):
    bookmarks: dict[str, Bookmark] = {}  # by name, the least recently used first
    # By the URL of the page that each waits for.
    scans: dict[str, Scan] = msgspec.field(default_factory=dict, name="readings")
    unfinished: list[Scan] = []  # of responses, whose posts may not be seen again


def next_page(finding: Finding) -> Request | None:
    return next((link for link in finding.links if not link.label), None)


def _page_of(scan: Scan, url: str) -> Request:
    return replace(scan.first, url=url, label="")


class ListScanner:
    def __init__(
        self, source: WeiboSource, poll: Poll, memory: ListMemory, gaps: GapRecorder
    ) -> None:
        self._poll = poll
        self._memory = memory
        self._gaps = gaps
        self._max_pages = source.max_pages
        self._revisits = source.comments or source.reposts
        self._ends_truly = isinstance(source, WeiboTimeline)  # its last page has its first post
        self._hides_throttling = source.via != "api"  # the open platform states its limits
        # A search that always has results, where the source's own list may truly have none.
        self.control: Request | None = None
        # Another way to the interval that a scan of the source's own list did not reach.
        self.fill: Callable[[int, Scan, float], None] | None = None

    def begin(self, now: float) -> None:
        unfinished, self._memory.unfinished = self._memory.unfinished, []
        for scan in unfinished:
            self.open(scan.first, now, scan.since, scan.count)

    def bookmark(self, name: str) -> Bookmark:
        bookmarks = self._memory.bookmarks
        bookmarks[name] = found = bookmarks.pop(name, Bookmark())
        if len(bookmarks) > REMEMBERED_LISTS:
            del bookmarks[next(other for other in bookmarks if other != OWN_LIST)]
        return found

    def open(self, first: Request, now: float, since: int = 0, count: int = 0) -> None:
        """Starts a scan of a list, at most once in a poll."""
        if self._poll.find(first):
            return
        scan, bookmark = Scan(first, since, count), self.bookmark(first.label)
        if scan.branch != Branch.REPLIES:  # which come in no order that can be relied on
            scan.known = bookmark.known
        scan.floor = scan.known or since
        is_due = self._revisits and now - bookmark.revisited_at >= REVISIT_SECONDS
        if is_due and scan.branch != Branch.REPOSTS:
            bookmark.revisited_at = int(now)
            scan.floor = max(scan.known - REVISIT_REACH, since)
        self._queue(first, scan)

    def scan_at(self, url: str) -> Scan | None:
        return self._memory.scans.get(url)

    def follow(self, url: str, finding: Finding, now: float) -> None:
        scan = self._memory.scans.pop(url)
        if scan.doubt == "checking":
            self._checked(url, scan, finding, now)
            return
        if finding.sightings:
            scan.full_url, scan.doubt = url, ""
        # Weibo has been seen to give one page again and again, whichever is asked for.
        repeats = finding.sightings and finding.sightings[-1].id == scan.last_id
        following = None if repeats else next_page(finding)
        self._take(scan, finding, now)
        if scan.old > STRAY_POSTS:
            self._close(scan)
        elif not following or scan.blanks >= BLANK_PAGES or self._poll.find(following):
            if self._is_doubtful(scan):
                self._check(url, scan, now)
            else:
                self._end(scan, now, is_capped=False)
        elif scan.pages >= self._max_pages:
            self._end(scan, now, is_capped=True)
        else:
            self._queue(following, scan)

    def finish(self, now: float) -> None:
        """Ends the scans whose next page was given up or could not be read."""
        for url, scan in self._memory.scans.items():
            if not self._tries_again(scan, f"Weibo gave no usable answer at {url}.", now):
                self._lose(scan, now)
        self._memory.scans.clear()

    def _queue(self, request: Request, scan: Scan) -> None:
        self._memory.scans[request.url] = scan
        priority = _PRIORITIES.get(scan.branch, _RESPONSES_PRIORITY)
        self._poll.queue(request, scan.pages, priority)

    def _take(self, scan: Scan, finding: Finding, now: float) -> None:
        known = self.bookmark(scan.first.label).known
        scan.pages += 1
        scan.blanks = 0 if finding.sightings else scan.blanks + 1
        for sighting in finding.sightings:
            time = sighting.posted_at or 0
            self._poll.progress.new_documents += time > known
            # A post's count of comments includes their replies.
            scan.seen += 1 + (sighting.comments if scan.branch == Branch.COMMENTS else 0)
            scan.old = scan.old + 1 if time < scan.floor else 0
            # A post dated in the future would hide all that comes before its date.
            scan.newest, scan.oldest = max(scan.newest, min(time, int(now))), time
            scan.last_id = sighting.id

    def _is_doubtful(self, scan: Scan) -> bool:
        """Whether the list ends at an empty page, and nothing else says if that is too soon."""
        if not (self._hides_throttling and scan.blanks) or scan.doubt or scan.known:
            return False
        may_have_more = scan.seen < scan.count if scan.count else not scan.since
        return may_have_more and not self._is_short(scan, is_capped=False)

    def _check(self, url: str, scan: Scan, now: float) -> None:
        """An empty page is believed if a control then has posts, and it is still empty after that.

        The control is the page before it, if there is one.
        """
        control = _page_of(scan, scan.full_url) if scan.full_url else self.control
        if control:
            scan.blank_url, scan.doubt = url, "checking"
            self._queue(control, scan)
        else:
            self._disbelieve(url, scan, now)

    def _checked(self, url: str, scan: Scan, finding: Finding, now: float) -> None:
        # A control search lists no posts. If it had found none, the source would be paused.
        if finding.sightings or url != scan.full_url:
            scan.doubt, scan.pages, scan.blanks = "checked", scan.pages - 1, scan.blanks - 1
            self._queue(_page_of(scan, scan.blank_url), scan)
        else:
            self._disbelieve(scan.blank_url, scan, now)

    def _disbelieve(self, url: str, scan: Scan, now: float) -> None:
        if not self._tries_again(scan, _BLANK.format(url=url), now):
            self._lose(scan, now)

    def _end(self, scan: Scan, now: float, is_capped: bool) -> None:
        """Ends the scan of a list that gives no more pages before the floor is reached."""
        is_own, advice = scan.first.label == OWN_LIST, _BLANK.format(url=scan.first.url)
        if not self._is_short(scan, is_capped):
            self._end_well(scan, now, is_capped, advice)
        elif is_own and self.fill:
            scan.newest, scan.oldest = scan.newest or int(now), scan.oldest or int(now)
            self.fill(scan.known or scan.since, scan, now)
            self._close(scan)
        elif is_capped or not scan.blanks or not self._tries_again(scan, advice, now):
            self._lose(scan, now)
            if is_capped and is_own and scan.known:
                self._poll.note("New posts fill max_pages. Raise it, or lower poll_seconds.")

    def _is_short(self, scan: Scan, is_capped: bool) -> bool:
        """Whether the scan missed documents that are wanted, or known to be in the list."""
        if scan.count and not scan.known:
            return is_capped or 2 * scan.seen < scan.count  # Weibo counts hidden ones too
        is_true_end = self._ends_truly and not (is_capped or scan.blanks)
        goal = scan.known or (0 if is_true_end else scan.since)
        return bool(goal) and not 0 < scan.oldest <= goal

    def _end_well(self, scan: Scan, now: float, is_capped: bool, advice: str) -> None:
        if not scan.seen:  # it never had anything, so the next scan starts afresh
            bookmark = self.bookmark(scan.first.label)
            bookmark.doubts += 1
            if bookmark.doubts > 1 and scan.first.label == OWN_LIST:
                self._poll.note(advice)
            return
        if is_capped and not scan.known and scan.first.label == OWN_LIST:
            oldest = scan.oldest
            self._gaps.record(oldest, oldest, "older posts lie beyond max_pages", now)
        self._close(scan)

    def _tries_again(self, scan: Scan, advice: str, now: float) -> bool:
        """Whether to scan the list again in the next poll. If so, a gap stays open meanwhile."""
        bookmark = self.bookmark(scan.first.label)
        bookmark.doubts += 1
        is_settled = scan.count or (scan.seen and scan.blanks)
        if bookmark.doubts >= MAX_STRIKES and is_settled:
            return False
        self._poll.miss(advice, now)
        if scan.count:
            self._memory.unfinished.append(scan)
        return True

    def _lose(self, scan: Scan, now: float) -> None:
        # Where a list is read whole, what it left out may be of any time.
        end = 0 if scan.count and not scan.known else scan.oldest
        reason = f"a post's {scan.branch} were" if scan.count else "the list was"
        start = scan.known or scan.since or scan.oldest
        self._gaps.record(start, end or int(now), f"{reason} cut short", now)
        self._close(scan, self.bookmark(scan.first.label).doubts)

    def _close(self, scan: Scan, doubts: int = 0) -> None:
        bookmark = self.bookmark(scan.first.label)
        bookmark.known = max(bookmark.known, scan.newest)
        bookmark.count, bookmark.doubts = scan.count, doubts
