"""What a start page says of itself: its kind, its title and the feeds that it names."""

import re
from typing import Literal, NamedTuple

from producers.sources.markup import decode_body, read_html
from producers.sources.news.feeds import feed_head
from producers.sources.urls import canonical_url
from producers.sources.values import UnusableError, storable
from schemas.settings.sources.sites import SiteRule

Kind = Literal["feed", "sitemap", "site"]

MAX_FEEDS = 8
MAX_TITLE = 60

_FEED_TYPE = re.compile(r"(rss|atom|rdf)\+xml", re.I)
_FEED_PATH = re.compile(r"\.(rss|atom)$|/(feed|rss|atom)/?$|(feed|rss|atom)[^?]*\.xml$", re.I)


class NamedFeed(NamedTuple):
    url: str
    title: str


class Front(NamedTuple):
    kind: Kind = "site"
    title: str = ""
    feeds: tuple[NamedFeed, ...] = ()


def read_front(body: bytes, url: str, rule: SiteRule) -> Front:
    try:
        if head := feed_head(body, rule):
            return Front(head[0], _short(head[1]))
        tree = read_html(decode_body(body, rule))
    except UnusableError:
        return Front()
    feeds: dict[str, str] = {}
    for node in (*tree.css("link[href]"), *tree.css("a[href]")):  # the declared ones first
        href, kind = node.attributes.get("href") or "", node.attributes.get("type") or ""
        is_feed = _FEED_TYPE.search(kind) or _FEED_PATH.search(href[-200:])
        if is_feed and len(feeds) < MAX_FEEDS and (link := canonical_url(href, url)):
            feeds.setdefault(link, _short(node.attributes.get("title") or node.text()))
    named, title = tree.css_first('meta[property="og:site_name"]'), tree.css_first("title")
    name = (named and named.attributes.get("content")) or (title.text() if title else "")
    return Front("site", _short(name), tuple(NamedFeed(*feed) for feed in feeds.items()))


def _short(text: str) -> str:
    words = " ".join(storable(text[: 10 * MAX_TITLE]).split())
    return "".join(filter(str.isprintable, words))[:MAX_TITLE]
