"""Parses RSS, Atom and sitemaps: lists that also say when each of their pages changed."""

import html
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal
from urllib.parse import urljoin
from zoneinfo import ZoneInfo

from lxml import etree

from producers.sources.dates import read_time
from producers.sources.markup import decode_body
from producers.sources.news.hints import Hint, write_hint
from producers.sources.news.links import listed_layout
from producers.sources.parsed import Parsed, Verdict
from producers.sources.urls import canonical_url
from producers.sources.values import UnusableError, storable
from schemas.messages.crawl import Request
from schemas.messages.pages import MAX_PAGE_BYTES, Layout
from schemas.settings.sources.sites import SiteRule

MAX_TITLE = 200
# So many pages changed within so few seconds: the file states when it was made, and not they.
STAMPED_ENTRIES, STAMPED_SECONDS = 20, 5

_ROOTS = ("rss", "RDF", "feed", "urlset", "sitemapindex")
_FIRST_TAG = re.compile(rb"<!--.*?(?:-->|\Z)|<(?:[\w-]+:)?([A-Za-z][\w-]*)", re.S)
_SNIFFED_BYTES = 16_384
# With every other ampersand escaped, no entity is ever expanded or fetched. That also mends the
# commonest fault of real feeds, a bare one in an address.
_AMPERSAND = re.compile(
    r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?:#\w{1,8};|(?!(?:amp|lt|gt|quot|apos);))", re.S
)
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_ATOM = "{http://www.w3.org/2005/Atom}"


@dataclass(frozen=True)
class _Item:
    link: str
    title: str = ""
    published: str = ""
    changed: str = ""
    layout: Layout | None = None  # a sitemap's page may be an article or a list


def parse_feed(body: bytes, url: str, zone: ZoneInfo, rule: SiteRule) -> Parsed | None:
    """Returns None if the body is no feed or sitemap, whatever its address or type says."""
    try:
        if (root := _root(_unpacked(body), rule)) is None:
            return None
    except UnusableError as error:
        return Parsed(Verdict.UNRECOGNISED, str(error))
    found: dict[str, tuple[_Item, Layout]] = {}
    for item in _items(root):
        link = canonical_url(item.link, url) if item.link else None
        if link and link != url and (layout := listed_layout(link, item.layout, rule)):
            found.setdefault(link, (item, layout))
    changes = [_time(item.changed or item.published, zone) for item, _ in found.values()]
    stated = [time for time in changes if time]
    if len(stated) >= STAMPED_ENTRIES and max(stated) - min(stated) <= STAMPED_SECONDS:
        changes = [None] * len(found)
    requests = [
        _request(link, layout, item, changed_at, zone)
        for (link, (item, layout)), changed_at in zip(found.items(), changes, strict=True)
    ]
    requests.sort(key=lambda request: -(request.changed_at or 0))  # a budget takes the newest
    if any(_items(root)):
        return Parsed(Verdict.FINE if requests else Verdict.END_OF_LIST, requests=requests)
    return Parsed(Verdict.END_OF_LIST, listed_pages=1)  # understood, and empty for now


def feed_head(body: bytes, rule: SiteRule) -> tuple[Literal["feed", "sitemap"], str] | None:
    """Which of the two it is, and its title. Raises `UnusableError` for a broken one."""
    if (root := _root(_unpacked(body), rule)) is None:
        return None
    if str(root.tag).endswith(("urlset", "sitemapindex")):
        return "sitemap", ""
    return "feed", html.unescape(_text(root, "title") or _text(root.find("{*}channel"), "title"))


def _unpacked(body: bytes) -> bytes:
    if not body.startswith(b"\x1f\x8b"):
        return body
    unpacker = zlib.decompressobj(zlib.MAX_WBITS | 16)
    try:
        unpacked = unpacker.decompress(body, MAX_PAGE_BYTES + 1)
    except zlib.error as error:
        raise UnusableError("broken gzip", str(error)) from error
    if len(unpacked) > MAX_PAGE_BYTES:
        raise UnusableError("too large", f"the limit is {MAX_PAGE_BYTES // 2**20} MiB unpacked")
    if not unpacker.eof:
        raise UnusableError("broken gzip", "it is cut short")
    return unpacked


def _root(body: bytes, rule: SiteRule) -> etree._Element | None:
    opening = body[:_SNIFFED_BYTES].replace(b"\0", b"")  # so that UTF-16 reads as ASCII
    name = next((tag[1].decode() for tag in _FIRST_TAG.finditer(opening) if tag[1]), "")
    if name not in _ROOTS:
        return None
    text = decode_body(body, rule)
    start = re.search(rf"<([\w-]+:)?{name}\b", text)  # no declaration of encoding or entities
    if not start or not re.search(rf"{name}\s*>|^[^>]*/>", text[start.end() :]):
        raise UnusableError("broken feed", f"<{name}> never ends, so it may be cut short")
    markup = _AMPERSAND.sub(_mended, text[start.start() :])
    parser = etree.XMLParser(recover=True, resolve_entities=False, no_network=True)
    try:
        return etree.fromstring(markup.encode(), parser)
    except etree.XMLSyntaxError as error:
        raise UnusableError("broken feed", str(error)) from error


def _mended(found: re.Match[str]) -> str:
    """lxml lets through a character's number that no text can hold, so those are read here."""
    return found[0] if found[0].startswith("<") else html.escape(html.unescape(found[0]))


def _items(root: etree._Element) -> Iterator[_Item]:
    for sitemap in root.iterfind("{*}sitemap"):
        yield _Item(_text(sitemap, "loc"), changed=_text(sitemap, "lastmod"), layout="site_list")
    for page in root.iterfind("{*}url"):
        news = page.find("{*}news")
        title, published = _text(news, "title"), _text(news, "publication_date")
        layout: Layout | None = None if news is None else "site_article"
        yield _Item(_text(page, "loc"), title, published, _text(page, "lastmod"), layout)
    for entry in (*root.iterfind("{*}entry"), *root.iterfind(".//{*}item")):
        published = _text(entry, "published", "pubDate", "pubdate", "issued", "date")
        changed = _text(entry, "updated", "modified")
        yield _Item(_link(entry), _text(entry, "title"), published, changed, "site_article")
    for older in root.iter(f"{_ATOM}link"):  # RFC 5005
        if older.get("rel") in ("next", "prev-archive"):
            yield _Item(_href(older), layout="site_list")


def _link(entry: etree._Element) -> str:
    if plain := _text(entry, "origLink", "link"):  # the first is what a counting redirect hides
        return plain
    for link in entry.iterfind("{*}link"):
        if link.get("rel", "alternate") == "alternate" and link.get("href"):
            return _href(link)
    guid = entry.find("{*}guid")
    is_address = guid is not None and guid.get("isPermaLink") != "false"
    return text if is_address and (text := _text(entry, "guid")).startswith("http") else ""


def _href(link: etree._Element) -> str:
    try:
        return urljoin(getattr(link, "base", None) or "", link.get("href", ""))
    except ValueError:
        return ""


def _text(parent: etree._Element | None, *names: str) -> str:
    """Returns the first text among the children of these names, in any namespace."""
    children = () if parent is None else (c for n in names for c in parent.iterchildren("{*}" + n))
    for child in children:
        if text := etree.tostring(
            child, method="text", encoding="unicode", with_tail=False
        ).strip():
            return text
    return ""


def _time(text: str, zone: ZoneInfo) -> int | None:
    return read_time(text, zone) if text else None


def _request(url: str, layout: Layout, item: _Item, changed: int | None, zone: ZoneInfo) -> Request:
    title = storable(" ".join(html.unescape(_TAG.sub("", item.title[: 10 * MAX_TITLE])).split()))
    hint = Hint(title[:MAX_TITLE], _time(item.published, zone))
    return Request(url, layout, label=hint.title, changed_at=changed, context=write_hint(hint))
