"""The links between the pages of one article.

A link must both read like a pager's and lead to the same address but for a page number.
"""

import re
from dataclasses import dataclass

from selectolax.lexbor import LexborHTMLParser

from producers.sources.urls import canonical_url, path_of, spelling_of
from schemas.formats.addresses import without_tokens

UNNUMBERED = -1  # a first page's number, since some sites call the second `_1`
ALL = 1000  # stands for the number of the page that has the whole text

_IN_QUERY = re.compile(
    r"(?<=[?&])(?:(?:c|cur|current)?_?page_?(?:no|num|number|index|id|d)?|pn|pg|p)"
    r"=(\d{1,2}|all|full)(?:&|$)"
    r"|(?<=[?&])(?:(?:show|view|is)?_?all|full(?:text)?|single(?:page)?|remains|view|show|mode)"
    r"=\w+(?:&|$)",
    re.I,
)
_IN_PATH = re.compile(r"(?:[_,/-](?:p|page/?)?)(\d{1,2}|all|full)(?=(?:\.\w+)?(?:\?|$))", re.I)
_FRAME = r"[\s\[\]【】()（）<>‹›«»《》.…↓]*"
_LABEL = re.compile(
    rf"{_FRAME}(?:第? ?(?P<number>\d{{1,2}}) ?[页頁]?"
    r"|(?P<next>[下后後]一?[页頁]|[尾末][页頁]|继续阅读|繼續閱讀"
    r"|next(?: page)?|(?:ཤོག་ངོས་)?རྗེས་མ[་།]?|[>›»])"
    r"|(?P<back>[上前]一?[页頁]|(?:首|第一)[页頁]|prev(?:ious)?(?: page)?|(?:ཤོག་ངོས་)?སྔོན་མ[་།]?)"
    r"|(?P<all>.{0,7}全文.{0,4}|[单單][页頁].{0,4}|(?:显示|顯示|查看)全部|(?:view|read|show) all"
    rf"|single page|full text)){_FRAME}",
    re.I,
)
_LONGEST_LABEL = 24
_PAGER_WORD = (
    r"[上下前后後首尾末]一?[页頁]|[第共] ?\d+ ?[页頁]|[页頁][码碼次数數][:：]?|分[页頁]"
    r"|(?:在本[页頁])?(?:阅读|閱讀|显示|顯示|查看|浏览|余下|展开)全文|全文(?:阅读|閱讀|浏览)"
    r"|[\[【]\d+[\]】]"
)
_PAGER_LINE = re.compile(rf"(?:{_PAGER_WORD}|[\d\s/|:：\[\]()（）<>‹›«».…])++")
_PAGE_MARK = re.compile(r"[(（\[【]第?\d{1,2}(?:/\d+)?[页頁]?[)）\]】]|第\d{1,2}[页頁]")


@dataclass(frozen=True)
class Link:
    url: str
    number: int  # in its address
    shown: int | None = None  # in its label


def number_in(url: str, stem: str) -> int | None:
    """Returns None for an address that is no page of this article."""
    if spelling_of(url) == stem:
        return UNNUMBERED
    own, number = _split(url)
    return number if own == stem else None


class Pager:
    def __init__(self, tree: LexborHTMLParser, url: str) -> None:
        self._url = url
        self._links: list[tuple[str, re.Match[str]]] = []
        declared = tree.css_first("base[href]")
        base = (declared and canonical_url(declared.attributes["href"] or "", url)) or url
        for anchor in tree.css(_candidates(url)):
            words = anchor.text(strip=True)
            if not words and (image := anchor.css_first("img[alt]")):
                words = image.attributes["alt"] or ""
            label = _LABEL.fullmatch(words) if len(words) <= _LONGEST_LABEL else None
            if not label and anchor.attrs.get("rel") == "next":
                label = _LABEL.fullmatch("next")
            if label and (link := canonical_url(anchor.attributes["href"] or "", base)):
                self._links.append((without_tokens(link), label))

    def later(self, stem: str) -> list[Link]:
        """The pages after this one, in the order to try them: the whole text goes first."""
        if (own := number_in(self._url, stem)) is None:
            return []
        found = {
            link.number: link
            for link in self._siblings(stem, "number", "next")
            if own < link.number < ALL and link.shown != 1
        }
        whole = [
            Link(link.url, ALL)
            for link in self._siblings(stem, "all")
            if link.number not in (own, UNNUMBERED, *found)
        ]
        return [*whole[:1], *(found[number] for number in sorted(found))]

    def earliest(self) -> str | None:
        """The earliest page that this one links to, if it looks like a later page itself."""
        stem, own = _split(self._url)
        links = self._siblings(stem, "number", "back")
        if own <= 1 and any(one.shown == one.number == 2 for one in links):
            return None
        earlier = [link for link in links if link.number < own and _can_be_paged(link.url, stem)]
        return min(earlier, key=lambda link: link.number).url if earlier else None

    @property
    def stem(self) -> str:
        """What the addresses of this page and the later ones share."""
        stem, number = _split(self._url)
        is_paged = (number <= 1 and _can_be_paged(self._url, stem)) or self.earliest()
        return stem if is_paged else spelling_of(self._url)

    def _siblings(self, stem: str, *kinds: str) -> list[Link]:
        return [
            Link(url, number, int(label["number"]) if label["number"] else None)
            for url, label in self._links
            if label.lastgroup in kinds and (number := number_in(url, stem)) is not None
        ]


def without_pager(text: str) -> str:
    """Bare numbers go only at the end, as elsewhere they may be a table's."""
    lines = text.split("\n")
    while lines and _PAGER_LINE.fullmatch(lines[-1]):
        lines.pop()
    return "\n".join(
        line for line in lines if not (_PAGER_LINE.fullmatch(line) and re.search(_PAGER_WORD, line))
    )


def without_page_mark(title: str) -> str:
    return _PAGE_MARK.sub("", title).strip()


def _candidates(url: str) -> str:
    """A selector that passes over most links: a sibling's is relative, or has the article's id."""
    path = re.sub("%..", " ", path_of(url))
    if not (ids := re.findall(r"\d{4,}", path)):
        return "a[href], link[rel=next][href]"
    relative = ':not([href^="http"], [href^="/"], [href^="javascript"])'
    return f'a[href*="{ids[-1]}"], a[href]{relative}, link[rel=next][href]'


def _can_be_paged(url: str, stem: str) -> bool:
    """Without an id in the stem, the number is the id: /news/1 does not go on at /news/2."""
    is_named = re.search(r"[?&]\w*page\w*=", url, re.I)
    return spelling_of(url) == stem or bool(is_named or re.search(r"/.*(\d|-.*-)", stem))


def _split(url: str) -> tuple[str, int]:
    """Returns the spelling of an address without its page number, and that number."""
    spelling = spelling_of(url)
    marks = sorted(_IN_QUERY.finditer(spelling), key=lambda found: not found[1])
    if not (found := next(iter(marks), None) or _IN_PATH.search(spelling)):
        return spelling, UNNUMBERED
    rest = (spelling[: found.start()] + spelling[found.end() :]).rstrip("?&")
    return spelling_of(f"//{rest}"), int(found[1]) if (found[1] or "").isdigit() else ALL
