"""A news site's article: each field by the rule, or else as the page shows it."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from zoneinfo import ZoneInfo

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from producers.sources.dates import find_time
from producers.sources.markup import element_text, read_html
from producers.sources.news.articles.extraction import Extraction
from producers.sources.news.hints import Hint, Source
from producers.sources.news.links import is_article_url
from producers.sources.news.markers import marked_texts, why_nothing
from producers.sources.news.pagers import Pager
from producers.sources.urls import canonical_url, host_of
from producers.sources.values import UnusableError, excerpt, storable
from schemas.formats.addresses import without_tokens
from schemas.messages.documents import NEWS, Document
from schemas.settings.sources.sites import FIELDS, SiteRule


class SitePage:
    """A page, parsed once for all who read it."""

    def __init__(self, source: Source, hint: Hint, zone: ZoneInfo, rule: SiteRule):
        self.html, self.url, self.fetched_at = source.html, source.url, source.fetched_at
        self.hint, self.rule, self._zone = hint, rule, zone
        self.tree = read_html(source.html)

    def sibling(self, source: Source) -> "SitePage":
        """Another page of the same article."""
        return SitePage(source, self.hint, self._zone, self.rule)

    @cached_property
    def extraction(self) -> Extraction:
        return Extraction(self.tree, self._zone, self.fetched_at, self.hint.title)

    @cached_property
    def pager(self) -> Pager:
        return Pager(self.tree, self.url)

    @cached_property
    def titles(self) -> list[str]:
        """All that the page itself may call its article."""
        titles = [self.extraction.headline, *self.extraction.head.titles]
        if self.rule.finds("title"):
            with suppress(UnusableError):
                titles.append(self._ruled("title"))
        return titles

    def body(self) -> str:
        """The text alone, since an article's later pages may lack the other fields."""
        if self.rule.finds("body"):
            return storable(self._ruled("body"))
        lines = [] if self.extraction.is_list else self.extraction.body
        return storable("\n".join(line.text for line in lines))

    def article(self, dated: bool) -> Document:
        """Extracts the article, or raises an error that names every field that failed."""
        fields, failures = {}, []
        for field in filter(self.rule.finds, FIELDS):
            try:
                fields[field] = self._ruled(field)
            except UnusableError as error:
                failures.append(error)
        text = fields.get("body") or "\n".join(line.text for line in self.extraction.body)
        if not text and not self.rule.finds("body"):
            failures.append(UnusableError("body", "no article was found; a rule can point to it"))
        if failures:
            first, *others = failures
            raise UnusableError(first.reason, "; ".join([first.detail, *map(str, others)]))
        url = _own_url(self.tree, self.url, self.rule)
        if "date" in fields:
            posted_at = find_time(fields["date"], self._zone, self.fetched_at)
        else:
            posted_at = self.extraction.posted_at(url, self.hint.posted_at) if dated else None
        return Document(
            id=url,
            platform=NEWS,
            posted_at=posted_at,
            fetched_at=self.fetched_at,
            article=True,
            author=_one_line(fields.get("author") or self.extraction.author),
            title=_one_line(fields.get("title") or self.extraction.title),
            text=storable(text),
            url=url,
        )

    def _ruled(self, field: str) -> str:
        """Returns the first usable text that the rule finds for a field."""
        selector, markers = self.rule.selector(field), self.rule.markers(field)
        finds = (
            _selected(self.tree, field, selector) if selector else marked_texts(self.html, *markers)
        )
        undated = ""
        for text in filter(None, finds):
            if field != "date" or find_time(text, self._zone, self.fetched_at):
                return text
            undated = undated or text
        if undated:
            raise UnusableError(field, f"{excerpt(undated)} holds no readable date")
        if selector:
            raise UnusableError(
                field, f"the selector {excerpt(selector)} finds no text on this page"
            )
        raise UnusableError(field, why_nothing(self.html, *markers, "text"))


def _own_url(tree: LexborHTMLParser, url: str, rule: SiteRule) -> str:
    """The address that the page declares, unless that is a home page, a section or elsewhere."""
    link = tree.css_first("link[rel=canonical][href]")
    declared = link and canonical_url(link.attributes["href"] or "", url)
    if declared and host_of(declared) == host_of(url) and is_article_url(declared, rule):
        return without_tokens(declared)
    return url


def _selected(tree: LexborHTMLParser, field: str, selector: str) -> Iterator[str]:
    """Yields the text of each match. For the body, all matches are one text."""
    try:
        nodes = tree.css(selector)
    except SelectolaxError as error:
        raise UnusableError(field, f"{excerpt(selector)} is not a valid CSS selector") from error
    if field == "body":
        yield "\n".join(filter(None, map(_value, _outermost(nodes))))
    else:
        yield from (_value(node, field == "date") for node in _outermost(nodes))


def _outermost(nodes: list[LexborNode]) -> Iterator[LexborNode]:
    """Skips the nodes that lie inside others, whose text would come twice."""
    covered = set()
    for node in nodes:
        if node.mem_id not in covered:
            yield node
            covered |= {inner.mem_id for inner in node.traverse()}


def _value(node: LexborNode, is_date: bool = False) -> str:
    if node.tag == "meta":
        return storable(node.attributes.get("content") or "")
    return (is_date and storable(node.attributes.get("datetime") or "")) or element_text(node)


def _one_line(text: str) -> str:
    return storable(text.replace("\n", " "))
