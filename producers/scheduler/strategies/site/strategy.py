"""A poll of a news site.

Links are held in the frontier, and admitted one by one as nodes have room. That is where the
crawl's order, its budget and its guard against traps apply.
"""

from collections import Counter
from collections.abc import Sequence

import msgspec
import xxhash
from msgspec.structs import replace

from producers.scheduler.frontier import Entry, Lane
from producers.scheduler.progress import Poll
from producers.scheduler.strategies.base import Strategy
from producers.scheduler.strategies.site.backlog import (
    FIRST,
    LAST,
    REVISIT,
    REVISITED_ARTICLES,
    Backlog,
    due_lists,
    schedule,
)
from producers.scheduler.strategies.site.links import LinkFollower
from producers.scheduler.strategies.site.order import BreadthFirst, DepthFirst, Focused
from producers.scheduler.strategies.site.ranges import PageRanges
from producers.sources.news.links import CHANCE_LINKS, most_on_one_host
from producers.sources.news.parts import alone, past_missing
from producers.sources.news.starts import start_runs
from schemas.formats.addresses import host
from schemas.messages.crawl import Finding, Outcome, Request, Sighting
from schemas.settings.facets import resolved
from schemas.settings.sources.sites import Site
from schemas.settings.watches import Watch

MAX_NAMED_HOSTS = 5


class Memory(msgspec.Struct):
    has_starts: bool = False  # in the frontier
    admitted: int = 0  # by this poll
    trap: str = ""  # an address that this poll took for one


class SiteStrategy(Strategy):
    memory: Memory

    def __init__(self, site: Site, poll: Poll, memory: str, watches: Sequence[Watch]) -> None:
        super().__init__(poll)
        self._site = site
        self._backlog, runs = Backlog(poll), start_runs(site)
        self._ranges = PageRanges(runs, self._backlog)
        self.starts = [request for run in runs for request in run]
        self.hosts = {host(request.url) for request in self.starts} | site.allowed_hosts
        self.rule = rule = site.rule
        if site.order == "focused":
            wanted = site.focus or [watch.name for watch in watches]
            self.focus = tuple(watch for watch in resolved(watches) if watch.name in wanted)
        encoding = rule.encoding, rule.force_encoding
        links = rule.list_pattern, rule.article_pattern, rule.markers("link"), encoding
        reach = self.starts, sorted(self.hosts), site.max_depth, links, site.order, self.focus
        self.reach = xxhash.xxh3_64_hexdigest(msgspec.json.encode(reach))
        self.memory = msgspec.json.decode(memory, type=Memory | None) or Memory()
        self._is_first_poll = True  # of this process
        self._revived_in = 0
        self._offsite: Sequence[Request] = ()  # of the list that is about to be followed
        self._restore()

    def begin(self, now: float) -> None:
        if not self.memory.has_starts:
            self._hold_starts()
        self.memory, budget = Memory(has_starts=True), self._site.budget
        wakes_heads = self._is_first_poll or not self._site.adaptive
        due = due_lists(self._backlog, self.poll.progress.poll, wakes_heads)
        # Known lists get half of a budget, or they could keep what is left over waiting for ever.
        ahead = len(due) if budget is None else budget // 2
        for place, entry in enumerate(due):
            self._backlog.hold(entry, FIRST if place < ahead else LAST)
        if self._site.revisit_seconds is not None:
            before = now - self._site.revisit_seconds
            for entry in self._backlog.articles(before, REVISITED_ARTICLES):
                self._backlog.hold(entry, REVISIT)
        self._is_first_poll = False

    def next(self, lane: Lane, now: float) -> Entry | None:
        if entry := self.poll.frontier.next(lane, now):
            return entry
        while self._may_admit() and (entry := self._order.choose(lane[1])):
            if _may_be_a_part(entry) and self.poll.frontier.has_work(self.poll.source):
                break
            if entry.asked_in:
                return self._admit(entry, now)
            if self._ranges.is_too_far_ahead(entry):
                break
            if self._ranges.is_past_the_end(entry):
                self.poll.frontier.close(entry, "done")
            elif entry.suspect and self._follower.traps.is_closed(entry.url):
                self._backlog.drop(entry)
                self.memory.trap = self.memory.trap or entry.url
            else:
                return self._admit(entry, now)
        return None

    def has_work(self) -> bool:
        return super().has_work() or (self._may_admit() and self._backlog.has_held())

    def follow(self, entry: Entry, finding: Finding, now: float) -> None:
        if entry.depth == 0 and self._revived_in < self.poll.progress.poll:
            self._revived_in = self.poll.progress.poll
            for failed in self._backlog.given_up():  # the site is up, so they deserve another try
                self._order.hold(failed)
        part = next((link for link in finding.links if link.part), None)
        if part and part.part == "first" and entry.role == "article":
            self._put_off(entry, part)
            return
        if finding.outcome == Outcome.FETCHED:
            for sighting in finding.sightings:
                if entry.role == "part":
                    self._follower.note_part(entry, now)
                else:
                    self._count(entry, sighting, now)
            if part and part.part == "next":
                self._follow_part(entry, part, now)
            if entry.layout == "site_list" or (finding.links and not (finding.sightings or part)):
                self._follow_list(entry, finding, now)
        entry.reads, entry.strikes = entry.reads + 1, 0
        self.poll.frontier.save(entry)

    def on_closed(self, entry: Entry, now: float) -> None:
        if entry.role != "part" or not entry.context:
            return
        if request := past_missing(entry.context):
            self._follow_part(entry, request, now)
        if entry.state == "done":  # one that has failed needs its context for another try
            entry.context = ""
            self.poll.frontier.save(entry)

    def on_offsite_redirect(self, entry: Entry, location: str, now: float) -> None:
        if entry.role == "part":
            return
        advice = _advice_on_hosts(entry, [location])
        if entry.role == "start" or entry.layout == "robots" or entry.context or entry.changed_at:
            self.poll.miss(advice, now)
        elif entry.role == "article":  # perhaps an advertisement, and perhaps all of them
            self.poll.note(advice)

    def on_offsite_links(self, links: Sequence[Request]) -> None:
        self._offsite = links

    def finish(self, now: float) -> None:
        if left := self._backlog.left_over():
            advice = f"The budget is spent. Pages that wait for the next poll: {left:,}."
            self.poll.miss(advice, now, "the budget was spent")
        if self.memory.trap:
            self.poll.note(
                f"Addresses like {self.memory.trap} bring no new articles, and are not followed."
            )

    def forget(self) -> None:
        self.memory = Memory()
        self._backlog.forget()
        self._restore()

    def is_essential(self, entry: Entry) -> bool:
        """Only a first page is essential, since a numbered range may end before its last page."""
        return entry.role == "start"

    def _restore(self) -> None:
        if self._site.order == "focused":
            self._order: BreadthFirst = Focused(self._backlog, self.poll, self.focus)
        else:
            self._order = (DepthFirst if self._site.order == "depth" else BreadthFirst)(
                self._backlog
            )
        self._follower = LinkFollower(self.poll, self._backlog, self._order, self._site.max_depth)

    def _hold_starts(self) -> None:
        for request, role in self._ranges.roles():
            self._order.place(entry := self._backlog.start(request, role), "", None)
            if role == "start":
                self._backlog.hold(entry, FIRST)

    def _may_admit(self) -> bool:
        return self._site.budget is None or self.memory.admitted < self._site.budget

    def _admit(self, entry: Entry, now: float) -> Entry:
        self.memory.admitted += 1
        entry.asked_at, entry.asked_in = now, self.poll.progress.poll
        if entry.layout == "site_list":
            schedule(entry, self.poll.progress.poll)
        self.poll.frontier.requeue(entry)
        return entry

    def _count(self, entry: Entry, sighting: Sighting, now: float) -> None:
        is_copy = sighting.id != entry.url and self._follower.declare(entry, sighting.id, now)
        if entry.reads:
            return
        self._order.learn(entry, sighting.relevant and not is_copy)
        if not is_copy:
            self.poll.progress.new_documents += 1
            if entry.suspect:
                self._follower.traps.note_new_article(entry.url)

    def _follow_part(self, entry: Entry, link: Request, now: float) -> None:
        """An article that is begun is finished at once, whatever the depth and the budget."""
        if part := self._backlog.part(link, entry.depth):
            self._admit(part, now)

    def _put_off(self, entry: Entry, first: Request) -> None:
        """What looks like a later page is asked for again last, unless its article takes it in."""
        if not self._backlog.known(first):
            found = self._backlog.new(replace(first, context=entry.context), entry.depth, "article")
            self._order.place(found, "", entry)
        entry.context, entry.etag, entry.last_modified = alone(entry.context), "", ""
        self._backlog.hold(entry, LAST)

    def _follow_list(self, entry: Entry, finding: Finding, now: float) -> None:
        self._follower.follow(entry, finding.links, self._ranges.neighbours(entry), now)
        if entry.layout == "site_article" and not entry.reads:
            entry.layout, entry.role = "site_list", "head"
            schedule(entry, self.poll.progress.poll)
        is_blank = not (finding.links or finding.sightings or finding.listed_pages)
        offsite = _wanted(self._offsite, finding.links)
        if finding.reason:
            self.poll.miss(f"Not all of {entry.url} was read: {finding.reason}.", now)
        elif offsite and is_blank:
            self.poll.miss(_advice_on_hosts(entry, offsite), now)
        elif offsite:  # any feed may link elsewhere now and then
            self.poll.note(_advice_on_hosts(entry, offsite))
        elif is_blank and entry.role == "start":
            self.poll.miss(f"{entry.url} has no link to follow. Check the source's rule.", now)
        elif self._site.max_depth == 1 and entry.role == "start" and _only_lists(finding):
            self.poll.miss(f"{entry.url} links only to other lists. Raise max_depth.", now)
        else:
            return
        entry.etag = entry.last_modified = ""  # or a 304 would pass for a page read whole


def _may_be_a_part(entry: Entry) -> bool:
    return entry.role == "article" and entry.priority == LAST


def _wanted(offsite: Sequence[Request], own: Sequence[Request]) -> list[str]:
    """Picks the off-site links worth a warning: all of a feed's, or a page's if most are so."""
    urls = [link.url for link in offsite]
    if any(link.context or link.changed_at or link.layout == "site_list" for link in offsite):
        return urls
    articles = sum(link.layout == "site_article" for link in own)
    return urls if most_on_one_host(urls) > max(articles, CHANCE_LINKS) else []


def _only_lists(finding: Finding) -> bool:
    return {link.layout for link in finding.links} == {"site_list"}


def _advice_on_hosts(entry: Entry, urls: Sequence[str]) -> str:
    commonest = Counter(map(host, urls)).most_common(MAX_NAMED_HOSTS)
    names = msgspec.json.encode([name for name, _ in commonest]).decode()
    return f"{entry.url} leads to another host. To follow it, say `other_hosts = {names}`."
