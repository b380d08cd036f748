"""The strategy for each kind of Weibo source, and what they all do with the posts found."""

from abc import abstractmethod
from datetime import date, datetime, time

import msgspec
from msgspec.structs import replace

from producers.scheduler.frontier import Entry
from producers.scheduler.progress import MAX_STRIKES, Poll
from producers.scheduler.strategies.base import Strategy
from producers.scheduler.strategies.weibo.lists import (
    OWN_LIST,
    GapRecorder,
    Interval,
    ListMemory,
    ListScanner,
)
from producers.scheduler.strategies.weibo.ranges import DAY, DateRanges, Window
from producers.sources.weibo.context import Branch, Context, control_search
from producers.sources.weibo.endpoints import HOSTS, Routes, base_of
from producers.sources.weibo.posts import BEIJING
from schemas.formats.addresses import host
from schemas.messages.crawl import Finding, Request, Sighting
from schemas.settings.sources.weibo import (
    Weibo,
    WeiboHome,
    WeiboHot,
    WeiboPosts,
    WeiboSearch,
    WeiboSource,
    WeiboTimeline,
)

REMEMBERED_LONG_TEXTS = 1000
COUNT_CEILING = 1_000_000  # where Weibo stops counting comments and reposts
_LONG_TEXT_PRIORITY = 4
_NOT_PERMITTED = (
    "Weibo's robots.txt shuts ordinary crawlers out, so nothing is fetched. If you are permitted "
    "to collect there, say `permitted = true` in this source's settings."
)


class Memory(msgspec.Struct):
    lists: ListMemory = msgspec.field(default_factory=ListMemory)
    long_texts: dict[str, int] = {}  # by URL, the tries that are left; the latest seen last
    gaps: dict[str, Interval] = {}
    windows: dict[str, Window] = {}
    range_is_closed: bool = False  # all up to `last_day` has been handed to `windows`
    unseen_posts: list[str] = []  # the URLs of the named posts that this poll has not had


class WeiboStrategy(Strategy):
    memory: Memory
    obeys_robots = False  # the operator's statement of permission, or a token, stands in for it

    def __init__(self, source: WeiboSource, poll: Poll, memory: str) -> None:
        super().__init__(poll)
        self._common = source
        self.routes = Routes(base_of(source.base_url), source.via)
        choices = ((Branch.COMMENTS, source.comments), (Branch.REPOSTS, source.reposts))
        self.context = Context(wanted=tuple(branch for branch, chosen in choices if chosen))
        own_hosts = {name for name, via in HOSTS.items() if via == source.via}
        self.hosts = {host(self.routes.base)} if self.routes.base else own_hosts
        self.sends_token = source.via == "api"
        self.obstacle = "" if source.permitted or self.sends_token else _NOT_PERMITTED
        self.restore(msgspec.json.decode(memory, type=Memory | None) or Memory())

    def restore(self, memory: Memory) -> None:
        self.memory = memory
        self.gaps = GapRecorder(self.poll, memory.gaps)
        self.lists = ListScanner(self._common, self.poll, memory.lists, self.gaps)

    @abstractmethod
    def queue_starts(self, now: float) -> None:
        """Queues the source's own first requests."""

    def begin(self, now: float) -> None:
        self.poll.frontier.forget_lists(self.poll.source)
        self.queue_starts(now)
        self.lists.begin(now)

    def follow(self, entry: Entry, finding: Finding, now: float) -> None:
        if self.lists.scan_at(entry.url):
            self.lists.follow(entry.url, finding, now)
        elif entry.url in self.memory.long_texts and finding.sightings:
            self.memory.long_texts[entry.url] = 0
        posts = {sighting.id: sighting for sighting in finding.sightings}
        for link in finding.links:
            branch, _, subject = link.label.partition(" ")
            if branch == Branch.LONG_TEXT:
                self._queue_long_text(link)
            elif branch != Branch.TOPIC and subject in posts:
                self._queue_responses(link, branch, posts[subject], now)

    def finish(self, now: float) -> None:
        self.lists.finish(now)

    def forget(self) -> None:
        self.restore(Memory())
        self.poll.frontier.forget_lists(self.poll.source)

    def is_essential(self, entry: Entry) -> bool:
        """One post's closed comments must not hold up the source."""
        scan = self.lists.scan_at(entry.url)
        return scan is not None and scan.first.label == OWN_LIST

    def _queue_long_text(self, link: Request) -> None:
        if not self._common.long_texts or self.poll.find(link):
            return
        texts = self.memory.long_texts
        if tries := texts.pop(link.url, MAX_STRIKES):
            self.poll.queue(link, 0, _LONG_TEXT_PRIORITY)
        texts[link.url] = max(tries - 1, 0)
        if len(texts) > REMEMBERED_LONG_TEXTS:
            del texts[next(iter(texts))]

    def _queue_responses(self, link: Request, branch: str, post: Sighting, now: float) -> None:
        """Scans a post's comments or reposts, if their number has changed."""
        count = post.reposts if branch == Branch.REPOSTS else post.comments
        if count < self._common.threshold:
            return
        bookmark = self.lists.bookmark(link.label)
        if branch == Branch.COMMENTS and bookmark.known:
            link = replace(link, url=self.routes.latest_comments(post.id).url)
        if count != bookmark.count or count >= COUNT_CEILING:
            self.lists.open(link, now, post.posted_at or 0, count)


def weibo_strategy(source: Weibo, poll: Poll, memory: str) -> Strategy:
    match source:
        case WeiboSearch(via="desktop"):
            return DatedSearchStrategy(source, poll, memory)
        case WeiboHot():
            return HotStrategy(source, poll, memory)
        case WeiboPosts():
            return PostsStrategy(source, poll, memory)
    return ListStrategy(source, poll, memory)


class ListStrategy(WeiboStrategy):
    """One search or timeline."""

    def __init__(
        self, source: WeiboSearch | WeiboTimeline | WeiboHome, poll: Poll, memory: str
    ) -> None:
        self._is_search = isinstance(source, WeiboSearch)
        super().__init__(source, poll, memory)
        match source:
            case WeiboSearch():
                address = self.routes.search(source.query)
            case WeiboTimeline():
                address = self.routes.timeline(source.uid)
            case WeiboHome():
                address = self.routes.home()
        self.starts = [self.context.request(address, OWN_LIST)]
        self.since = _midnight(source.first_day) if source.first_day else 0
        self.reach = [self.starts, source.max_pages, source.threshold, self.since]

    def restore(self, memory: Memory) -> None:
        super().restore(memory)
        if self._is_search:
            self.lists.control = control_search(self.routes)

    def queue_starts(self, now: float) -> None:
        if now >= self.since:
            self.lists.open(self.starts[0], now, self.since)


class DatedSearchStrategy(ListStrategy):
    """Follows the newest posts, and searches by date for whatever they do not reach."""

    def __init__(self, source: WeiboSearch, poll: Poll, memory: str) -> None:
        self._search = source
        super().__init__(source, poll, memory)
        self._until = _midnight(source.last_day) + DAY if source.last_day else None
        self.reach = [self.reach, self._until]

    def restore(self, memory: Memory) -> None:
        super().restore(memory)
        self._ranges = DateRanges(
            self._search, self.routes, self.context, self.poll, memory.windows, self.gaps
        )
        self.lists.fill = self._ranges.fill

    def queue_starts(self, now: float) -> None:
        self._ranges.begin()
        if self._until is None or now < self._until:
            super().queue_starts(now)
        elif not self.memory.range_is_closed:
            self.memory.range_is_closed = True
            self._ranges.add(self.lists.bookmark(OWN_LIST).known or self.since, self._until)

    def follow(self, entry: Entry, finding: Finding, now: float) -> None:
        if self._ranges.awaits(entry.url):
            self._ranges.follow(entry.url, finding, now)
        super().follow(entry, finding, now)

    def is_essential(self, entry: Entry) -> bool:
        return self._ranges.awaits(entry.url) or super().is_essential(entry)


class HotStrategy(WeiboStrategy):
    def __init__(self, source: WeiboHot, poll: Poll, memory: str) -> None:
        super().__init__(source, poll, memory)
        self._top = source.top
        self.starts = [self.context.request(self.routes.hot_list())]
        self.reach = [self.starts]

    def queue_starts(self, now: float) -> None:
        self.poll.queue(self.starts[0], 0)

    def follow(self, entry: Entry, finding: Finding, now: float) -> None:
        if entry.url == self.starts[0].url:
            for topic in finding.links[: self._top]:
                self.lists.open(topic, now)
        else:
            super().follow(entry, finding, now)

    def is_essential(self, entry: Entry) -> bool:
        return entry.url == self.starts[0].url


class PostsStrategy(WeiboStrategy):
    """Fetches each named post. Its counts tell whether its responses are worth a scan."""

    def __init__(self, source: WeiboPosts, poll: Poll, memory: str) -> None:
        super().__init__(source, poll, memory)
        if self.sends_token:  # the open platform gives the responses, but not the post
            routes = {Branch.COMMENTS: self.routes.comments, Branch.REPOSTS: self.routes.reposts}
            self.starts = [
                Context().request(routes[branch](mid), branch.of(mid))
                for mid in source.mids
                for branch in self.context.wanted
            ]
        else:
            self.starts = [self.context.request(self.routes.post(mid)) for mid in source.mids]
        # Not the posts: each has its own bookmarks, which another post's arrival leaves alone.
        self.reach = [self.routes, source.max_pages]

    def queue_starts(self, now: float) -> None:
        self.memory.unseen_posts = [start.url for start in self.starts if not start.label]
        for start in self.starts:
            if start.label:
                self.lists.open(start, now)
            else:
                self.poll.queue(start, 0)

    def follow(self, entry: Entry, finding: Finding, now: float) -> None:
        if finding.sightings and entry.url in self.memory.unseen_posts:
            self.memory.unseen_posts.remove(entry.url)
        super().follow(entry, finding, now)

    def finish(self, now: float) -> None:
        for url in self.memory.unseen_posts:
            self.poll.miss(f"Weibo shows no post at {url}. If it is gone, drop it from posts.", now)
        super().finish(now)


def _midnight(day: date) -> int:
    return int(datetime.combine(day, time(), BEIJING).timestamp())
