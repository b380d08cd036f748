"""What lies between a rule's start and end markers in a page's source."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from html import unescape
from itertools import islice

from producers.sources.markup import MAX_TAGS, element_text, read_html
from producers.sources.urls import canonical_url
from producers.sources.values import excerpt
from schemas.messages.crawl import Request
from schemas.settings.sources.sites import SiteRule

_MOST_SPANS = 100  # tried for one field
# A marker is copied from a browser's inspector or an editor, which spell the source their own way.
_SPELLINGS = {
    "<": r"(?:<|&lt;)",
    ">": r"/?(?:>|&gt;)",
    "&": r"&(?:amp;)?",
    '"': "(?:[\"']|&quot;)",
    "'": "[\"']",
}
_SPACE = r"(?:\s|&nbsp;)"
_ANCHOR = re.compile(
    r"""<a\s(?:[^<>]{0,1000}?\s)?href\s*=\s*(?:"([^"<>]*)"|'([^'<>]*)'|([^\s"'<>]+))"""
    r"(?=[^<>]{0,1000}>(?P<label>.{0,1000}?)</a|)",
    re.IGNORECASE | re.DOTALL,
)
_BASE = re.compile(r"""<base\s[^<>]{0,200}?href\s*=\s*["']([^"'<>]*)""", re.IGNORECASE)
_ADDRESS = re.compile(r"""[^\s"'<>]*[/.?][^\s"'<>]*""")
_TAG = re.compile("<[^<>]*>")
_REST_OF_TAG = re.compile(r"[^<>]*>")


def marked_texts(html: str, start: str, end: str) -> Iterator[str]:
    """Yields the visible text between each pair of markers."""
    in_tag = (marker := _unescaped(start)).rfind("<") > marker.rfind(">")
    for first, last in islice(_spans(html, start, end), _MOST_SPANS):
        if in_tag and (rest := _REST_OF_TAG.match(html, first, last)):
            first = rest.end()
        # Outside a table, the parser would run its cells together.
        source = re.sub(r"(?i)</?t[dr]\b[^<>]*>", "<br>", html[first:last])
        if body := read_html(f"<body>{source}").body:
            yield element_text(body)


def marked_links(html: str, url: str, rule: SiteRule) -> list[Request]:
    """The markers may enclose an address, part of one, a list's item or the whole list."""
    anchors = [(_href(anchor), anchor["label"] or "") for anchor in _ANCHOR.finditer(html)]
    ends = [last for (_, last), _ in anchors]
    found: list[tuple[str, str]] = []
    for first, last in islice(_spans(html, *rule.markers("link")), MAX_TAGS):
        index = start = bisect_right(ends, first)
        while index < len(anchors) and anchors[index][0][0] < last:
            span, label = anchors[index]
            found.append((html[slice(*span)], label))
            index += 1
        if index == start and _ADDRESS.fullmatch(text := html[first:last].strip()):
            found.append((text.replace("\\/", "/"), ""))  # in a script, or in JSON
    declared = _BASE.search(html)
    base = (declared and canonical_url(declared[1], url)) or url
    requests: dict[str, Request] = {}
    for address, label in found:
        link = canonical_url(_unescaped(address), base)
        if not link or link == url:
            continue
        if re.search(rule.article_pattern, link) and not (
            link in requests and requests[link].label
        ):
            words = " ".join(unescape(_TAG.sub("", label)).split())
            requests[link] = Request(link, "site_article", label=words)
    return list(requests.values())


def why_nothing(html: str, start: str, end: str, wanted: str) -> str:
    if not _pattern(start).search(html):
        return f"the start marker {excerpt(start)} is not on this page"
    if next(_spans(html, start, end), None) is None:
        return f"the end marker {excerpt(end)} does not follow the start marker"
    return f"there is no {wanted} between {excerpt(start)} and {excerpt(end)}"


def _spans(html: str, start: str, end: str) -> Iterator[tuple[int, int]]:
    position = 0
    while (opening := _pattern(start).search(html, position)) and (
        closing := _pattern(end).search(html, opening.end())
    ):
        yield opening.end(), closing.start()
        position = max(closing.start(), position + 1)


@lru_cache(maxsize=1000)
def _pattern(marker: str) -> re.Pattern[str]:
    """Compiles a marker so that case, quotes, escaping and indentation make no difference."""
    pieces = re.findall(r"\s+|/?>|.", re.sub(r">\s*<", "> <", _unescaped(marker)), re.DOTALL)
    pattern = ""
    for index, piece in enumerate(pieces):
        if piece.isspace():
            pattern += _SPACE + ("*+" if 0 < index < len(pieces) - 1 else "")
        else:
            pattern += _SPELLINGS.get(piece[-1]) or re.escape(piece)
    return re.compile(pattern, re.IGNORECASE)


def _href(anchor: re.Match[str]) -> tuple[int, int]:
    return max(anchor.span(1), anchor.span(2), anchor.span(3))


def _unescaped(text: str) -> str:
    """Unescapes only whole references, or `?id=1&copy=2` would lose a parameter."""
    return re.sub(r"&#?\w{1,30};", lambda found: unescape(found[0]), text)
