"""What a poll asks for first, for each kind of Weibo source."""

from datetime import date, datetime, time

from producers.scheduler.frontier import Entry
from producers.scheduler.progress import Poll
from producers.scheduler.strategies.base import Walk
from producers.scheduler.strategies.weibo_base import Memory, WeiboWalk
from producers.scheduler.strategies.weibo_lists import OWN_LIST
from producers.scheduler.strategies.weibo_ranges import DAY, Ranges
from producers.sources.weibo.context import Branch, Context
from producers.sources.weibo.posts import BEIJING
from schemas.messages.crawl import Finding
from schemas.settings.sources.weibo import (
    Weibo,
    WeiboHome,
    WeiboHot,
    WeiboPosts,
    WeiboSearch,
    WeiboTimeline,
)


def weibo_walk(source: Weibo, poll: Poll, memory: str) -> Walk:
    match source:
        case WeiboSearch(via="desktop"):
            return DatedSearchWalk(source, poll, memory)
        case WeiboHot():
            return HotWalk(source, poll, memory)
        case WeiboPosts():
            return PostsWalk(source, poll, memory)
    return ListWalk(source, poll, memory)


class ListWalk(WeiboWalk):
    """One search or timeline."""

    def __init__(
        self, source: WeiboSearch | WeiboTimeline | WeiboHome, poll: Poll, memory: str
    ) -> None:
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

    def ask_first(self, now: float) -> None:
        if now >= self.since:
            self.lists.open(self.starts[0], now, self.since)


class DatedSearchWalk(ListWalk):
    """Follows the newest posts, and searches by date for whatever they do not reach."""

    def __init__(self, source: WeiboSearch, poll: Poll, memory: str) -> None:
        self._search = source
        super().__init__(source, poll, memory)
        self._until = _midnight(source.last_day) + DAY if source.last_day else None
        self.reach = [self.reach, self._until]

    def restore(self, memory: Memory) -> None:
        super().restore(memory)
        self._ranges = Ranges(
            self._search, self.routes, self.context, self.poll, memory.windows, self.losses
        )
        self.lists.fill = self._ranges.fill

    def ask_first(self, now: float) -> None:
        self._ranges.begin()
        if self._until is None or now < self._until:
            super().ask_first(now)
        elif not self.memory.range_is_closed:
            self.memory.range_is_closed = True
            self._ranges.add(self.lists.bookmark(OWN_LIST).known or self.since, self._until)

    def follow(self, entry: Entry, finding: Finding, now: float) -> None:
        if self._ranges.awaits(entry.url):
            self._ranges.follow(entry.url, finding, now)
        super().follow(entry, finding, now)

    def is_essential(self, entry: Entry) -> bool:
        return self._ranges.awaits(entry.url) or super().is_essential(entry)


class HotWalk(WeiboWalk):
    def __init__(self, source: WeiboHot, poll: Poll, memory: str) -> None:
        super().__init__(source, poll, memory)
        self._top = source.top
        self.starts = [self.context.request(self.routes.hot_list())]
        self.reach = [self.starts]

    def ask_first(self, now: float) -> None:
        self.poll.queue(self.starts[0], 0)

    def follow(self, entry: Entry, finding: Finding, now: float) -> None:
        if entry.url == self.starts[0].url:
            for topic in finding.links[: self._top]:
                self.lists.open(topic, now)
        else:
            super().follow(entry, finding, now)

    def is_essential(self, entry: Entry) -> bool:
        return entry.url == self.starts[0].url


class PostsWalk(WeiboWalk):
    """Each post is asked for, and its counts tell whether its responses are worth reading."""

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

    def ask_first(self, now: float) -> None:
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
