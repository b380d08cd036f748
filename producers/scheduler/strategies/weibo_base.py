"""What every walk of Weibo does with the posts that it finds."""

from abc import abstractmethod

import msgspec
from msgspec.structs import replace

from producers.scheduler.frontier import Entry
from producers.scheduler.progress import MAX_STRIKES, Poll
from producers.scheduler.strategies.base import Walk
from producers.scheduler.strategies.weibo_gaps import Losses, Stretch
from producers.scheduler.strategies.weibo_lists import OWN_LIST, ListMemory, Lists
from producers.scheduler.strategies.weibo_ranges import Window
from producers.sources.weibo.context import Branch, Context
from producers.sources.weibo.endpoints import HOSTS, base_of
from producers.sources.weibo.routes import Routes
from schemas.formats.addresses import host
from schemas.messages.crawl import Finding, Request, Sighting
from schemas.settings.sources.weibo import WeiboSource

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
    gaps: dict[str, Stretch] = {}
    windows: dict[str, Window] = {}
    range_is_closed: bool = False  # all up to `last_day` has been handed to `windows`
    unseen_posts: list[str] = []  # the URLs of the named posts that this poll has not had


class WeiboWalk(Walk):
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
        self.losses = Losses(self.poll, memory.gaps)
        self.lists = Lists(self._common, self.poll, memory.lists, self.losses)

    @abstractmethod
    def ask_first(self, now: float) -> None:
        """Queues the source's own first requests."""

    def begin(self, now: float) -> None:
        self.poll.frontier.forget_lists(self.poll.source)
        self.ask_first(now)
        self.lists.begin(now)

    def follow(self, entry: Entry, finding: Finding, now: float) -> None:
        if self.lists.reading_at(entry.url):
            self.lists.follow(entry.url, finding, now)
        elif entry.url in self.memory.long_texts and finding.sightings:
            self.memory.long_texts[entry.url] = 0
        posts = {sighting.id: sighting for sighting in finding.sightings}
        for link in finding.links:
            branch, _, subject = link.label.partition(" ")
            if branch == Branch.LONG_TEXT:
                self._ask_for_long_text(link)
            elif branch != Branch.TOPIC and subject in posts:
                self._ask_for_responses(link, branch, posts[subject], now)

    def finish(self, now: float) -> None:
        self.lists.finish(now)

    def forget(self) -> None:
        self.restore(Memory())
        self.poll.frontier.forget_lists(self.poll.source)

    def is_essential(self, entry: Entry) -> bool:
        """One post's closed comments must not hold up the source."""
        reading = self.lists.reading_at(entry.url)
        return reading is not None and reading.first.label == OWN_LIST

    def _ask_for_long_text(self, link: Request) -> None:
        if not self._common.long_texts or self.poll.find(link):
            return
        texts = self.memory.long_texts
        if tries := texts.pop(link.url, MAX_STRIKES):
            self.poll.queue(link, 0, _LONG_TEXT_PRIORITY)
        texts[link.url] = max(tries - 1, 0)
        if len(texts) > REMEMBERED_LONG_TEXTS:
            del texts[next(iter(texts))]

    def _ask_for_responses(self, link: Request, branch: str, post: Sighting, now: float) -> None:
        """Only where their number has changed."""
        count = post.reposts if branch == Branch.REPOSTS else post.comments
        if count < self._common.threshold:
            return
        bookmark = self.lists.bookmark(link.label)
        if branch == Branch.COMMENTS and bookmark.known:
            link = replace(link, url=self.routes.latest_comments(post.id).url)
        if count != bookmark.count or count >= COUNT_CEILING:
            self.lists.open(link, now, post.posted_at or 0, count)
