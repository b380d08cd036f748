"""Reading Weibo's lists, newest first, back to where their last reading began."""

from collections.abc import Callable

import msgspec

from producers.scheduler.progress import MAX_STRIKES, Poll
from producers.scheduler.strategies.weibo_gaps import Losses
from producers.sources.weibo.context import Branch
from schemas.messages.crawl import Finding, Request
from schemas.settings.sources.weibo import WeiboSource, WeiboTimeline

OWN_LIST = ""  # the name of a source's own search or timeline; a link's label names any other
STRAY_POSTS = 2  # old ones may stand among the new: pinned, marked or not, or merely liked
BLANK_PAGES = 3  # in a row, after which a list's cursor is no longer trusted
REMEMBERED_LISTS = 2000
# A post is found before it has responses. So now and then a list is read a day further back.
REVISIT_SECONDS = 6 * 3600
REVISIT_REACH = 86_400
# Before the ranges of a search, and the narrowest first, so that few readings are open at once.
_PRIORITIES = {OWN_LIST: 5, Branch.TOPIC: 5, Branch.REPLIES: 4}
_RESPONSES_PRIORITY = 3

_BLANK = (
    "Weibo shows nothing at {url}. It says the same when it throttles, and of a closed account. "
    "The list is asked for again; if this lasts, check the cookie and raise pause_seconds."
)


class Bookmark(msgspec.Struct, array_like=True):
    known: int = 0  # the time of the newest document that a finished reading had
    count: int = 0  # the responses that Weibo stated then
    revisited_at: int = 0
    doubts: int = 0  # readings in a row that ended too soon


class Reading(msgspec.Struct, omit_defaults=True):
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

    @property
    def branch(self) -> str:
        return self.first.label.partition(" ")[0]


class ListMemory(msgspec.Struct):
    bookmarks: dict[str, Bookmark] = {}  # by name, the least recently used first
    readings: dict[str, Reading] = {}  # by the URL of the page that each waits for
    unfinished: list[Reading] = []  # of responses, whose posts may not be seen again


def next_page(finding: Finding) -> Request | None:
    return next((link for link in finding.links if not link.label), None)


class Lists:
    def __init__(self, source: WeiboSource, poll: Poll, memory: ListMemory, losses: Losses) -> None:
        self._poll = poll
        self._memory = memory
        self._losses = losses
        self._max_pages = source.max_pages
        self._revisits = source.comments or source.reposts
        self._ends_truly = isinstance(source, WeiboTimeline)  # its last page has its first post
        # Another way to the stretch that a reading of the source's own list did not reach.
        self.fill: Callable[[int, Reading, float], None] | None = None

    def begin(self, now: float) -> None:
        unfinished, self._memory.unfinished = self._memory.unfinished, []
        for reading in unfinished:
            self.open(reading.first, now, reading.since, reading.count)

    def bookmark(self, name: str) -> Bookmark:
        bookmarks = self._memory.bookmarks
        bookmarks[name] = found = bookmarks.pop(name, Bookmark())
        if len(bookmarks) > REMEMBERED_LISTS:
            del bookmarks[next(other for other in bookmarks if other != OWN_LIST)]
        return found

    def open(self, first: Request, now: float, since: int = 0, count: int = 0) -> None:
        """Once in a poll."""
        if self._poll.find(first):
            return
        reading, bookmark = Reading(first, since, count), self.bookmark(first.label)
        if reading.branch != Branch.REPLIES:  # which come in no order that can be relied on
            reading.known = bookmark.known
        reading.floor = reading.known or since
        is_due = self._revisits and now - bookmark.revisited_at >= REVISIT_SECONDS
        if is_due and reading.branch != Branch.REPOSTS:
            bookmark.revisited_at = int(now)
            reading.floor = max(reading.known - REVISIT_REACH, since)
        self._ask(first, reading)

    def reading_at(self, url: str) -> Reading | None:
        return self._memory.readings.get(url)

    def follow(self, url: str, finding: Finding, now: float) -> None:
        reading = self._memory.readings.pop(url)
        # Weibo has been seen to give one page again and again, whichever is asked for.
        repeats = finding.sightings and finding.sightings[-1].id == reading.last_id
        following = None if repeats else next_page(finding)
        self._take(reading, finding, now)
        if reading.old > STRAY_POSTS:
            self._close(reading)
        elif not following or reading.blanks >= BLANK_PAGES or self._poll.find(following):
            self._end(reading, now, is_capped=False)
        elif reading.pages >= self._max_pages:
            self._end(reading, now, is_capped=True)
        else:
            self._ask(following, reading)

    def finish(self, now: float) -> None:
        """What is still awaited was given up, or could not be read."""
        for url, reading in self._memory.readings.items():
            if not self._tries_again(reading, f"Weibo gave no usable answer at {url}.", now):
                self._lose(reading, now)
        self._memory.readings.clear()

    def _ask(self, request: Request, reading: Reading) -> None:
        self._memory.readings[request.url] = reading
        priority = _PRIORITIES.get(reading.branch, _RESPONSES_PRIORITY)
        self._poll.queue(request, reading.pages, priority)

    def _take(self, reading: Reading, finding: Finding, now: float) -> None:
        known = self.bookmark(reading.first.label).known
        reading.pages += 1
        reading.blanks = 0 if finding.sightings else reading.blanks + 1
        for sighting in finding.sightings:
            time = sighting.posted_at or 0
            self._poll.progress.new_documents += time > known
            # A post's count of comments includes their replies.
            reading.seen += 1 + (sighting.comments if reading.branch == Branch.COMMENTS else 0)
            reading.old = reading.old + 1 if time < reading.floor else 0
            # A post dated in the future would hide all that comes before its date.
            reading.newest, reading.oldest = max(reading.newest, min(time, int(now))), time
            reading.last_id = sighting.id

    def _end(self, reading: Reading, now: float, is_capped: bool) -> None:
        """For a list that gives no more, though the floor was not passed."""
        is_own, advice = reading.first.label == OWN_LIST, _BLANK.format(url=reading.first.url)
        if not self._is_short(reading, is_capped):
            self._end_well(reading, now, is_capped, advice)
        elif is_own and self.fill:
            reading.newest, reading.oldest = reading.newest or int(now), reading.oldest or int(now)
            self.fill(reading.known or reading.since, reading, now)
            self._close(reading)
        elif is_capped or not reading.blanks or not self._tries_again(reading, advice, now):
            self._lose(reading, now)
            if is_capped and is_own and reading.known:
                self._poll.note("New posts fill max_pages. Raise it, or lower poll_seconds.")

    def _is_short(self, reading: Reading, is_capped: bool) -> bool:
        """Whether something that is known to be in the list, or is wanted of it, was not seen."""
        if reading.count and not reading.known:
            return is_capped or 2 * reading.seen < reading.count  # Weibo counts hidden ones too
        is_true_end = self._ends_truly and not (is_capped or reading.blanks)
        goal = reading.known or (0 if is_true_end else reading.since)
        return bool(goal) and not 0 < reading.oldest <= goal

    def _end_well(self, reading: Reading, now: float, is_capped: bool, advice: str) -> None:
        if not reading.seen:  # it never had anything, so the next reading starts afresh
            bookmark = self.bookmark(reading.first.label)
            bookmark.doubts += 1
            if bookmark.doubts > 1 and reading.first.label == OWN_LIST:
                self._poll.note(advice)
            return
        if is_capped and not reading.known and reading.first.label == OWN_LIST:
            oldest = reading.oldest
            self._losses.record(oldest, oldest, "older posts lie beyond max_pages", now)
        self._close(reading)

    def _tries_again(self, reading: Reading, advice: str, now: float) -> bool:
        """The bookmark stays and a gap is open, until the list is whole or keeps ending so."""
        bookmark = self.bookmark(reading.first.label)
        bookmark.doubts += 1
        is_settled = reading.count or (reading.seen and reading.blanks)
        if bookmark.doubts >= MAX_STRIKES and is_settled:
            return False
        self._poll.miss(advice, now)
        if reading.count:
            self._memory.unfinished.append(reading)
        return True

    def _lose(self, reading: Reading, now: float) -> None:
        # Where a list is read whole, what it left out may be of any time.
        end = 0 if reading.count and not reading.known else reading.oldest
        reason = f"a post's {reading.branch} were" if reading.count else "the list was"
        start = reading.known or reading.since
        self._losses.record(start, end or int(now), f"{reason} cut short", now)
        self._close(reading, self.bookmark(reading.first.label).doubts)

    def _close(self, reading: Reading, doubts: int = 0) -> None:
        bookmark = self.bookmark(reading.first.label)
        bookmark.known = max(bookmark.known, reading.newest)
        bookmark.count, bookmark.doubts = reading.count, doubts
