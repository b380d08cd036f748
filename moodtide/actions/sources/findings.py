"""Gathers what a preview sees, and picks the few links that it goes on to."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Literal
from zoneinfo import ZoneInfo

import msgspec
from msgspec.structs import replace

from moodtide.actions.sources.addresses import MOST_OTHER_HOSTS, read_address
from moodtide.queries.types import Moment
from producers.crawler.fetcher import PRIVATE_FINDINGS
from producers.crawler.glance import Glance
from producers.sources.news.fronts import Kind
from producers.sources.news.links import CHANCE_LINKS
from producers.sources.robots import Robots
from schemas.errors import InputError
from schemas.formats.addresses import host, is_on, origin
from schemas.messages.crawl import Finding, Outcome, Request, Task
from schemas.settings.sources.sites import Site

MOST_ARTICLES = 3
MOST_TRIED = 5  # articles, since any site has pages of pictures or videos
MOST_LISTS = 2  # beyond the first, while no article is linked
MOST_NAMED = 5  # of the addresses that robots.txt forbids
OPENING_CHARACTERS = 200

Trouble = Literal[
    "private",
    "unreachable",
    "missing",
    "refused",
    "forbidden",
    "elsewhere",
    "no_links",
    "unreadable",
    "slow",
]

_TROUBLES: dict[Outcome, Trouble] = {
    Outcome.MISSING: "missing",
    Outcome.THROTTLED: "refused",
    Outcome.BLOCKED: "refused",
    Outcome.CAPTCHA: "refused",
    Outcome.LOGIN_EXPIRED: "refused",
    Outcome.UNRECOGNISED: "unreadable",
    Outcome.FAILED: "unreachable",
    Outcome.REJECTED: "unreachable",
}


class Article(msgspec.Struct):
    url: str
    title: str
    posted_at: Moment | None
    opening: str
    characters: int


class Feed(msgspec.Struct):
    url: str
    title: str


class Preview(msgspec.Struct):
    address: str
    other_hosts: list[str]  # where its articles lie, which the source must be saved with
    kind: Kind | None = None  # None if the address was not read
    title: str = ""
    feeds: list[Feed] = []  # that the page names
    listed: int = 0  # articles that would be read
    elsewhere: int = 0  # a feed's articles that lie on yet other hosts
    forbidden: int = 0
    forbidden_urls: list[str] = []
    pause_seconds: float = 0  # between requests
    articles: list[Article] = []
    trouble: Trouble | None = None  # why there is no article
    detail: str = ""


class Findings:
    def __init__(self, site: Site, zone: ZoneInfo, robots: Robots) -> None:
        self.wanted_hosts: list[str] = []  # with these too, the site would give more
        self._site, self._zone, self._robots = site, zone, robots
        self._hosts = {host(site.start_urls[0]), *site.allowed_hosts}
        self._listed: dict[str, None] = {}
        self._foreign: set[str] = set()
        self._lists_left, self._articles_left = MOST_LISTS, MOST_TRIED
        self._preview = Preview(site.start_urls[0], list(site.other_hosts))

    @property
    def are_enough(self) -> bool:
        return len(self._preview.articles) >= MOST_ARTICLES or bool(self.wanted_hosts)

    def note(self, task: Task, glance: Glance) -> Finding:
        """Returns the finding for the scheduler: with few links, and worth no second try."""
        finding, seen = glance.finding, self._preview
        if finding.outcome == Outcome.MOVED:
            if not (seen.articles or is_on(finding.location, self._hosts)):
                self._want([finding.location])
        elif finding.outcome != Outcome.FETCHED:
            trouble = "private" if finding in PRIVATE_FINDINGS else _TROUBLES[finding.outcome]
            self.blame(trouble, finding.reason)
            is_retried = finding.outcome in (Outcome.FAILED, Outcome.THROTTLED)
            return replace(finding, outcome=Outcome.REJECTED) if is_retried else finding
        elif found := glance.article:
            posted_at = found.posted_at and datetime.fromtimestamp(found.posted_at, self._zone)
            opening = " ".join(found.text[:OPENING_CHARACTERS].split())
            title = found.title[:OPENING_CHARACTERS]
            seen.articles.append(
                Article(found.url or task.url, title, posted_at or None, opening, len(found.text))
            )
            return replace(finding, links=())
        elif front := glance.front:
            if not seen.kind:
                seen.kind, seen.title = front.kind, front.title
                seen.feeds = [Feed(*feed) for feed in front.feeds if not self._refusal(feed.url)]
            return replace(finding, links=self._choose(finding.links, front.kind))
        return finding

    def blame(self, trouble: Trouble, detail: str = "") -> None:
        """The first trouble explains the rest."""
        if not self._preview.trouble:
            self._preview.trouble, self._preview.detail = trouble, detail

    def preview(self) -> Preview:
        seen = self._preview
        forbidden = [url for url in self._listed if self._forbids(url)]
        if forbidden and len(forbidden) == len(self._listed):
            self.blame("forbidden")
        self.blame("unreadable" if self._listed else "elsewhere" if self._foreign else "no_links")
        return replace(
            seen,
            listed=len(self._listed) - len(forbidden),
            elsewhere=len(self._foreign),
            forbidden=len(forbidden),
            forbidden_urls=forbidden[:MOST_NAMED],
            pause_seconds=max(self._site.pause_seconds, self._robots.delay(origin(seen.address))),
            trouble=None if seen.articles else seen.trouble,
            detail="" if seen.articles else seen.detail,
        )

    def _choose(self, links: Sequence[Request], kind: Kind) -> tuple[Request, ...]:
        articles = [link for link in links if link.layout == "site_article"]
        own = [link for link in articles if is_on(link.url, self._hosts)]
        foreign = [link.url for link in articles if not is_on(link.url, self._hosts)]
        self._listed |= dict.fromkeys(link.url for link in own)
        if kind != "site":
            self._foreign.update(foreign)
            self._want(foreign)
        elif foreign:  # any page has some such links, but a front page may have no others
            (name, number), *_ = Counter(map(_host_of, foreign)).most_common(1)
            if number > max(len(own), CHANCE_LINKS):
                self._want(url for url in foreign if _host_of(url) == name)
        if self._listed:
            chosen = [link for link in own if not self._forbids(link.url)][: self._articles_left]
            self._articles_left -= len(chosen)
        else:
            lists = (link for link in links if is_on(link.url, self._hosts))
            chosen = [link for link in lists if not self._forbids(link.url)][: self._lists_left]
            self._lists_left -= len(chosen)
        return tuple(chosen)

    def _want(self, urls: Iterable[str]) -> None:
        room = MOST_OTHER_HOSTS - len(self._site.other_hosts)
        for name, _ in Counter(map(_host_of, urls)).most_common(2 * MOST_OTHER_HOSTS):
            if refusal := self._refusal(f"http://{name}"):
                self.blame("elsewhere", refusal)
            elif len(self.wanted_hosts) < room:
                self.wanted_hosts.append(name)

    def _forbids(self, url: str) -> bool:
        return self._robots.forbids(origin(url), url)

    def _refusal(self, url: str) -> str:
        try:
            read_address(url, self._site.public_only)
        except InputError as error:
            return str(error)
        return ""


def _host_of(url: str) -> str:
    try:
        return host(url)
    except ValueError:
        return ""
