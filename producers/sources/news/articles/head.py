"""Reads a page's metadata: its title, meta tags and JSON-LD."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html import unescape
from typing import Any

from selectolax.lexbor import LexborHTMLParser

from producers.sources.values import UnusableError, read_json, read_text

_TITLES = ("articletitle", "headline", "og:title", "twitter:title")
_AUTHORS = ("author", "article:author", "og:article:author")
_PUBLISHED = re.compile(
    r"publish(ed)?[_-]?(time|date|at)|date[._]?(published|created|issued)|pub[_-]?(date|time)"
    r"|release_date|create_at|og:time$|^(dc\.|dcterms\.)?date$"
)
_ARTICLE_TYPE = re.compile("Article|Posting")
_MOST_ITEMS = 50
_LONGEST = 500


@dataclass(frozen=True)
class Head:
    titles: list[str]  # the likeliest to be free of the site's name first
    times: list[str]
    site_name: str
    author: str
    claims_article: bool


def read_head(tree: LexborHTMLParser) -> Head:
    metas: dict[str, str] = {}
    for meta in tree.css("meta[content], time[itemprop][datetime]"):
        values = meta.attributes
        name = values.get("property") or values.get("name") or values.get("itemprop") or ""
        if content := _tidy(values.get("content") or values.get("datetime")):
            metas.setdefault(name.strip().lower(), content)
    described = next(_described_articles(tree), {})
    element = tree.css_first("title")
    window_title = _tidy(element.text()) if element else ""
    titles = [_tidy(described.get("headline")), *map(metas.get, _TITLES), window_title]
    times = [_tidy(described.get(key)) for key in ("datePublished", "pubDate")]
    times += [content for name, content in metas.items() if _PUBLISHED.search(name)]
    authors = [_first(described.get("author")), *map(metas.get, _AUTHORS)]
    return Head(
        titles=list(filter(None, titles)),
        times=list(filter(None, times))[:_MOST_ITEMS],
        site_name=metas.get("og:site_name") or metas.get("sitename", ""),
        author=next(filter(None, authors), ""),
        claims_article="datePublished" in described or "article:published_time" in metas,
    )


def _described_articles(tree: LexborHTMLParser) -> Iterator[dict[str, Any]]:
    """Yields the articles that JSON-LD describes, in schema.org's terms or in Baidu's."""
    for script in tree.css('script[type="application/ld+json"]')[:_MOST_ITEMS]:
        try:
            found = read_json(script.text().encode())
        except UnusableError:
            continue
        if isinstance(found, dict):
            found = found.get("@graph", [found])
        for item in found if isinstance(found, list) else ():
            if isinstance(item, dict) and (
                "pubDate" in item or _ARTICLE_TYPE.search(_first(item.get("@type")))
            ):
                yield item


def _first(value: object) -> str:
    """A property may be a text, a thing with a name, or a list of either."""
    first = value[0] if isinstance(value, list) and value else value
    return _tidy(first.get("name") if isinstance(first, dict) else first)


def _tidy(value: object) -> str:
    return " ".join(unescape(read_text(value)[:_LONGEST]).split())
