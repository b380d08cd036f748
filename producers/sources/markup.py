"""From a page's bytes to its HTML, and from HTML to plain text."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from producers.sources.values import UnusableError, storable
from schemas.formats.charsets import UndecodableError, codec_of, decode
from schemas.settings.sources.sites import SiteRule

# Building a tree is quadratic in its depth: a page full of open tags would hold a worker an hour.
MAX_TAGS = 50_000

_BLOCKS = {"article", "blockquote", "br", "div", "figcaption", "p", "pre", "section"}
_BLOCKS |= {"h1", "h2", "h3", "h4", "h5", "h6", "dd", "dt", "li", "td", "th", "tr"}
_UNSEEN = {"script", "style", "noscript", "template", "iframe", "svg"}
_SOURCE_SPACE = re.compile(r"[ \t\r\n]+")


def decode_body(body: bytes, rule: SiteRule) -> str:
    if rule.force_encoding:
        return storable(body.decode(codec_of(rule.encoding), "replace"))
    try:
        return storable(decode(body, rule.encoding).text)
    except UndecodableError as error:
        raise UnusableError(
            "encoding",
            f"{error}, or holds half a character; a rule's `encoding` with "
            "`force_encoding = true` reads it all the same",
        ) from error


def read_html(markup: str) -> LexborHTMLParser:
    if markup.count("<") > MAX_TAGS:
        raise UnusableError("too many tags", f"the limit is {MAX_TAGS:,}")
    return LexborHTMLParser(markup)


def post_text(markup: str) -> str:
    """A Weibo post's text, with its line breaks, and its emoticons as `[泪]`."""
    if "<" in markup or "&" in markup:
        pieces = []
        body = read_html(f"<body>{markup}").body
        for node in body.traverse(include_text=True) if body else ():
            if node.tag == "br":
                pieces.append("\n")
            elif node.tag == "img" and (name := (node.attributes.get("alt") or "").strip("[] ")):
                pieces.append(f"[{name}]")
            elif node.is_text_node:
                pieces.append(node.text_content or "")
        markup = "".join(pieces)
    return plain_text(markup)


def plain_text(text: str) -> str:
    """Drops the invisible padding that Weibo adds."""
    return storable(text.replace("\u200b", "").replace("\xa0", " "))


def element_text(element: LexborNode) -> str:
    """What a reader sees of an element, a paragraph a line."""
    pieces = []
    # A stack and not recursion, since a page may nest to any depth.
    waiting: list[LexborNode | None] = [element]
    while waiting:
        node = waiting.pop()
        if node is None:
            pieces.append("\n")
        elif node.is_text_node:
            pieces.append(_SOURCE_SPACE.sub(" ", node.text_content or ""))
        elif node.tag not in _UNSEEN:
            edge = [None] if node.tag in _BLOCKS else []
            waiting += [*edge, *reversed(list(node.iter(include_text=True))), *edge]
    lines = (line.strip() for line in "".join(pieces).split("\n"))
    return storable("\n".join(filter(None, lines)))
