"""Decides which of a list page's links are held, fetched again or ignored."""

from collections.abc import Sequence
from dataclasses import dataclass

import xxhash
from msgspec.structs import replace

from producers.scheduler.frontier import Entry, Role
from producers.scheduler.progress import Poll
from producers.scheduler.strategies.site.backlog import Backlog, quicken
from producers.scheduler.strategies.site.order import BreadthFirst
from producers.scheduler.strategies.site.traps import SessionParameters, TrapDetector
from producers.sources.news.links import continues
from producers.sources.urls import pattern_of
from schemas.messages.crawl import Request

CLOCK_SLACK_SECONDS = 86_400  # a change stated for later than this would hide the real ones
# A list of this many articles, all new and with no next page, has probably dropped others.
OVERFLOWING_ARTICLES = 10


@dataclass
class Harvest:
    """Counts of the articles that one list links to."""

    listed: int = 0
    fresh: int = 0  # that no list has named before
    recent: int = 0  # first met since the list was queued, here or elsewhere
    changed: int = 0

    @property
    def leads_on(self) -> bool:
        """Whether the next page may have new articles. A sidebar of the latest is no sign."""
        return self.fresh > 0 or 2 * self.recent > self.listed


class LinkFollower:
    def __init__(self, poll: Poll, backlog: Backlog, order: BreadthFirst, max_depth: int) -> None:
        self._poll = poll
        self._backlog = backlog
        self._order = order
        self._max_depth = max_depth
        self.traps = TrapDetector(poll)
        self._parameters = SessionParameters(poll)

    def follow(
        self, page: Entry, links: Sequence[Request], neighbours: Sequence[Entry], now: float
    ) -> None:
        """`neighbours` are the pages beside it in a numbered run. The caller saves `page`."""
        lists = [link for link in links if link.layout == "site_list"]
        articles = [
            replace(link, url=self._parameters.strip(link.url))
            for link in links
            if link.layout == "site_article"
        ]
        harvest = self._harvest(page, articles, now) if page.depth < self._max_depth else Harvest()
        self._note_yield(page, articles, harvest)
        if page.depth + 1 < self._max_depth:
            for link in lists:
                self._meet_list(page, link, harvest, now)
        for neighbour in neighbours if harvest.leads_on else ():
            self._read_again(neighbour)
        if harvest.listed and harvest.recent == harvest.listed and not neighbours:
            self._check_overflow(page, lists, harvest, now)
        if page.role == "archive":  # at its first visit it is new only to us
            has_changed = page.reads > 0 and harvest.leads_on
        else:
            has_changed = harvest.recent + harvest.changed > 0
        if has_changed:
            quicken(page, self._poll.progress.poll)

    def declare(self, page: Entry, address: str, now: float) -> bool:
        """Notes that an article has another address. Says whether it was read there before."""
        self._parameters.learn(page.url, address)
        request = Request(address, "site_article")
        other = self._backlog.known(request) or self._backlog.new(request, page.depth, "alias")
        if other.id == page.id or other.layout != "site_article":
            return False
        if other.reads:
            if not page.reads:
                page.role = "alias"
            return True
        if not other.is_under_way:
            self._close_alias(other, now)
        return False

    def note_part(self, part: Entry, now: float) -> None:
        """Notes that a page went on with an article, so that no list's link makes it another."""
        part.context = ""
        request = Request(part.address, "site_article")
        other = self._backlog.known(request) or self._backlog.new(request, part.depth, "alias")
        if other.layout != "site_article":
            return
        if other.state == "leased":
            other.role = "alias"
            self._poll.frontier.save(other)
        else:
            self._close_alias(other, now)

    def _close_alias(self, entry: Entry, now: float) -> None:
        entry.role, entry.reads, entry.asked_at = "alias", 1, now
        self._poll.frontier.close(entry, "done")

    def _read_again(self, entry: Entry) -> None:
        """Holds a list again, unless this poll has already requested it."""
        if not entry.is_open and entry.asked_in < self._poll.progress.poll:
            self._order.hold(entry)

    def _harvest(self, page: Entry, articles: Sequence[Request], now: float) -> Harvest:
        harvest = Harvest()
        # Pages that look like articles and turn out to be lists of each other bring nothing.
        own_kind = pattern_of(page.url) if page.layout == "site_article" else None
        for link in articles:
            entry = self._backlog.known(link)
            is_kin = own_kind is not None and pattern_of(link.url) == own_kind
            counts = not is_kin and (entry is None or entry.layout == "site_article")
            is_fresh = entry is None or not entry.found_in
            if entry is None:
                entry = self._place(page, link, "article", is_kin, now)
            else:
                harvest.changed += self._update(entry, link, now)
            harvest.listed += counts
            harvest.fresh += counts and is_fresh
            harvest.recent += counts and entry.found_in >= page.poll
        return harvest

    def _note_yield(self, page: Entry, articles: Sequence[Request], harvest: Harvest) -> None:
        named = "\n".join(sorted(link.url for link in articles))
        page.digest = xxhash.xxh3_64_intdigest(named.encode()) >> 1 if harvest.listed else None
        if harvest.fresh:
            self.traps.note_new_article(page.url)
        elif not page.reads:
            self.traps.note_no_new_article(
                page.url, not harvest.listed or self._backlog.has_twin(page)
            )

    def _meet_list(self, page: Entry, link: Request, harvest: Harvest, now: float) -> None:
        is_next = continues(page.url, link)
        is_archive = is_next and harvest.listed > 0 and page.role != "start"
        entry = self._backlog.known(link)
        if entry is None:
            is_suspect = page.depth > 0 and not harvest.fresh
            self._place(page, link, "archive" if is_archive else "head", is_suspect, now)
            harvest.changed += not is_next
        elif entry.id == page.id:
            return
        elif page.depth + 1 < entry.depth:
            # A shorter way counts, or `max_depth` would depend on who was quicker.
            entry.depth = page.depth + 1
            self._refetch(entry)
        elif self._update(entry, link, now):
            harvest.changed += 1
        elif is_next and harvest.leads_on:
            self._read_again(entry)

    def _place(self, page: Entry, link: Request, role: Role, suspect: bool, now: float) -> Entry:
        entry = self._backlog.new(link, page.depth + 1, role)
        entry.suspect, entry.changed_at = suspect, _stated(link, now)
        self._order.place(entry, link.label, page)
        return entry

    def _update(self, entry: Entry, link: Request, now: float) -> bool:
        """Takes in what a link says of a known page. Says whether that is to be fetched again."""
        before = entry.found_in, entry.context, entry.changed_at
        entry.found_in = entry.found_in or self._poll.progress.poll
        entry.context = link.context or entry.context
        stated, is_changed = _stated(link, now), False
        if stated and stated > (entry.changed_at or 0) and entry.state != "leased":
            is_changed = entry.asked_at > 0 and bool(entry.changed_at or stated > entry.asked_at)
            entry.changed_at = stated
        if is_changed:
            self._refetch(entry)
        elif before != (entry.found_in, entry.context, entry.changed_at):
            self._poll.frontier.save(entry)
        return is_changed

    def _refetch(self, entry: Entry) -> None:
        """Fetches a page again without validators, since a 304 would leave it as it was."""
        entry.etag = entry.last_modified = ""
        if entry.is_under_way:
            self._poll.frontier.save(entry)
        else:
            entry.strikes = 0
            self._order.hold(entry)

    def _check_overflow(
        self, page: Entry, lists: Sequence[Request], harvest: Harvest, now: float
    ) -> None:
        """Records a gap if a list of nothing but new articles may have dropped others."""
        since = self._poll.progress.covered_until
        if not since:
            return
        stands_alone = page.reads and not lists and page.role != "archive"
        if stands_alone and harvest.listed >= OVERFLOWING_ARTICLES:
            advice = f"Every entry of {page.url} was new, so it may have dropped some. Lower"
        elif page.depth + 1 >= self._max_depth and any(continues(page.url, one) for one in lists):
            advice = "New articles reach to max_depth. Raise it, or lower"
        else:
            return
        self._poll.record_gap(since, int(now), "the list was cut short", now)
        self._poll.note(f"{advice} poll_seconds.")


def _stated(link: Request, now: float) -> int | None:
    is_credible = link.changed_at and link.changed_at <= now + CLOCK_SLACK_SECONDS
    return link.changed_at if is_credible else None
