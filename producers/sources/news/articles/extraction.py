"""Extracts a page's headline, byline and body, and tells an article from a list."""

import re
from functools import cache, cached_property
from zoneinfo import ZoneInfo

from selectolax.lexbor import LexborHTMLParser

from producers.sources.news.articles.body import find_body
from producers.sources.news.articles.boilerplate import find_teasers
from producers.sources.news.articles.bylines import (
    Evidence,
    byline_text,
    choose_time,
    find_author,
    is_dated,
)
from producers.sources.news.articles.head import read_head
from producers.sources.news.articles.headline import (
    find_headline,
    find_plain_headline,
    headline_text,
    without_site_name,
)
from producers.sources.news.articles.outline import HEADLINE_UNITS, Line, Outline, read_outline

_BYLINE_REACH = 12  # lines below the headline
_PROSE = 25  # units in a line, from which it is no label
_FEWEST_LISTED = 3
_CLOCK = re.compile(r"\d:\d\d")


class Extraction:
    def __init__(
        self, tree: LexborHTMLParser, zone: ZoneInfo, fetched_at: int, feed_title: str = ""
    ) -> None:
        self._zone, self._fetched_at, self._feed_title = zone, fetched_at, feed_title
        self._tree = tree
        self._outline = read_outline(tree.body) if tree.body else Outline()
        self.lines = lines = self._outline.lines
        self.head = read_head(tree)
        self._titles = [*self.head.titles, *filter(None, [feed_title])]
        self._is_dated = cache(lambda index: is_dated(lines, index, zone, fetched_at))
        self._teasers = find_teasers(lines)
        self._headline = find_headline(lines, self._titles, self._is_dated)
        if self._headline is None:
            self._headline = find_plain_headline(lines, self._teasers, self._is_dated)
        self._bylines = self._find_bylines()
        self._body = find_body(self._outline, self._headline, set(self._bylines), self._teasers)

    @property
    def headline(self) -> str:
        if self._headline is None:
            return ""
        return headline_text(self.lines, self._headline, self._titles)

    @property
    def title(self) -> str:
        return self.headline or self._feed_title or self.declared_title

    @property
    def declared_title(self) -> str:
        return without_site_name(next(iter(self.head.titles), ""), self.head.site_name)

    @property
    def body(self) -> list[Line]:
        return [self.lines[index] for index in self._body]

    @property
    def author(self) -> str:
        start = self._body[0] if self._headline is None and self._body else self._headline or 0
        stop = max([start, *self._bylines]) + 3
        beside = [self.lines[at] for at in range(start + 1, min(stop, len(self.lines)))]
        return find_author(beside) or self.head.author

    @property
    def has_byline(self) -> bool:
        return bool(self._bylines)

    @cached_property
    def listed(self) -> list[Line]:
        return [line for line in self.lines if line.is_listed]

    def posted_at(self, url: str, feed_time: int | None) -> int | None:
        near = self._bylines or self._near(self._body[:1], range(-3, 1))
        marked = self._tree.css("time[datetime]")
        shown = [byline_text(self.lines, index) for index in near]
        # A <time> is the article's if it is the only one, or if the byline shows it.
        stamps = [
            element.attributes["datetime"] or ""
            for element in marked[:50]
            if len(marked) == 1 or any(element.text(strip=True) in text for text in shown)
        ]
        footers = [byline_text(self.lines, at) for at in self._near(self._body[-1:], range(-1, 5))]
        evidence = Evidence(shown, [*self.head.times, *stamps], footers, url, feed_time)
        return choose_time(evidence, self._zone, self._fetched_at)

    @property
    def is_list(self) -> bool:
        prose = sum(line.size for line in self.body)
        if not prose and not self._bylines:
            has_links = bool(self.listed) or sum(line.is_link for line in self.lines) > 1
            return has_links and not self.head.claims_article
        rows = [*self.body, *(self.lines[index] for index in self._bylines)]
        items = sum(0 < row.linked > row.size - 8 for row in rows)  # a link, and perhaps a date
        if items >= _FEWEST_LISTED and items * 3 > len(rows) * 2:
            return True
        if len(self.listed) < _FEWEST_LISTED:
            return False
        teased = sum(self.lines[index].size for index in self._body if index in self._teasers)
        if teased * 3 > prose * 2:
            # A digest with linked headings has one date, and a list has one for each item.
            dates = sum(map(self._is_dated, sorted(self._teasers.intersection(self._body))[:50]))
            return not self._bylines or dates >= 2
        if self._bylines or self.head.claims_article:
            return False
        named = self._headline is not None and self.lines[self._headline].size > HEADLINE_UNITS
        return prose * (20 if named else 2) < sum(line.linked for line in self.listed)

    def _find_bylines(self) -> list[int]:
        """The dated lines between the headline and the text, or else just above the headline."""
        if self._headline is None:
            return []
        found: list[int] = []
        for index in range(self._headline + 1, len(self.lines))[:_BYLINE_REACH]:
            line = self.lines[index]
            if self._is_dated(index):
                if not found or line.box.tag != "p" or _CLOCK.search(line.text):
                    found.append(index)
            elif line.is_listed or (found and (line.size >= _PROSE or line.box.tag == "p")):
                break
        heads_a_list = found and found[-1] + 1 < len(self.lines) and self._leads_list(found[-1])
        return [] if heads_a_list else found or self._above_headline(self._headline)

    def _leads_list(self, index: int) -> bool:
        """Whether this date belongs to the first of a list's headlines."""
        return self.lines[index + 1].is_listed and index + 2 in self._teasers

    def _above_headline(self, headline: int) -> list[int]:
        """A masthead shows today's date, but does not share a box with the headline alone."""
        box = self.lines[headline].box.parent
        for _ in range(2):
            if box is None or box.tag == "body":
                break
            if above := [at for at in self._near([headline], range(-4, 0)) if box.holds(at)]:
                return [at for at in above[::-1] if not _is_masthead(self.lines[at])]
            box = box.parent
        return []

    def _near(self, anchors: list[int], offsets: range) -> list[int]:
        """Returns the dated lines at these offsets that belong to no other article."""
        return [
            index
            for index in (anchor + offset for anchor in anchors for offset in offsets)
            if 0 <= index < len(self.lines)
            and index not in self._teasers
            and not any(line.is_listed for line in self.lines[max(index - 1, 0) : index + 1])
            and self._is_dated(index)
        ]


def _is_masthead(line: Line) -> bool:
    return bool(re.search("星期|农历|農曆|今天是", line.text)) and not _CLOCK.search(line.text)
