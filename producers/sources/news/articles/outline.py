"""A page as the lines that a reader sees, and the boxes that hold them."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from selectolax.lexbor import LexborNode

_BLOCKS = frozenset(
    "address article aside blockquote body caption center dd div dl dt fieldset figcaption figure "  # noqa: SIM905
    "footer form h1 h2 h3 h4 h5 h6 header li main nav ol p pre section table tbody tr ul".split()
)
_CELLS = frozenset(("td", "th"))
_BREAKS = frozenset(("br", "hr"))
_UNSEEN = frozenset(
    "audio button canvas iframe img input noscript object script select style svg template "  # noqa: SIM905
    "textarea title video -comment".split()
)
_HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_SPACE = re.compile(r"[ \t\r\n\f]+")
_PADDING = " \t\r\n\f\xa0\u3000\u2002\u2003\u200b\ufeff"
# A Chinese character, a Tibetan syllable or a word says about as much in any script.
_UNIT = re.compile(r"[\u3400-\u9fff]|[\u0f40-\u0fbc]+|[^\W\u3400-\u9fff\u0f40-\u0fbc]+")
_DATE = re.compile(r"\d+[年月日]?")
HEADLINE_UNITS = 6  # a menu's links are shorter
_REPEATED_CHARACTERS = 200  # a longer line is seldom met again

_Kind = Literal["box", "link", "inline"]


def size_of(text: str) -> int:
    return _UNIT.subn("", text)[1]


@dataclass(eq=False, slots=True)
class Box:
    """A block element. It holds the lines from `first` up to `end`."""

    tag: str
    names: str  # its class and id
    hidden: bool  # itself, or by a box around it
    parent: "Box | None"
    first: int
    end: int = 0

    def holds(self, index: int | None) -> bool:
        return index is not None and self.first <= index < self.end


@dataclass(slots=True)
class Line:
    box: Box
    pieces: list[str]  # as the inline elements divide it
    text: str
    size: int
    linked: int  # how much of `size` is in links
    is_link: bool  # mostly
    is_listed: bool  # it is another article's headline, perhaps with a date beside it


@dataclass
class Outline:
    lines: list[Line] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=list)  # each after its parent


def read_outline(body: LexborNode) -> Outline:
    return _OutlineBuilder().read(body)


class _OutlineBuilder:
    """Visits every node of every page, so it makes as few calls as it can for each."""

    def __init__(self) -> None:
        self._box = Box("", "", False, None, 0)
        self._lines: list[Line] = []
        self._boxes = [self._box]
        self._pieces: list[str] = []
        self._links: list[list[str]] = []  # the pieces of each link on this line
        self._in_link = False

    def read(self, body: LexborNode) -> Outline:
        # A stack and not recursion, since a page may nest to any depth.
        # For each open element: the node that follows it, and what it is.
        around: list[tuple[LexborNode | None, _Kind | None]] = [(None, self._enter(body))]
        node = body.first_child
        while around:
            if node is None:
                node, kind = around.pop()
                if kind == "box":
                    if self._pieces:
                        self._end_line()
                    self._box.end = len(self._lines)
                    self._box = self._box.parent or self._box
                elif kind == "link":
                    self._in_link = False
                continue
            if (text := node.text_content) is not None:
                if self._box.tag == "pre":
                    text = self._last_line_of(text)
                self._pieces.append(text)
                if self._in_link:
                    self._links[-1].append(text)
            elif kind := self._enter(node):
                around.append((node.next, kind))
                node = node.first_child
                continue
            node = node.next
        self._box.end = len(self._lines)
        return Outline(self._lines, self._boxes)

    def _enter(self, node: LexborNode) -> _Kind | None:
        """Opens an element and returns its kind, or None if its content is skipped."""
        tag = node.tag or ""
        if tag in _UNSEEN:
            return None
        if tag in _BREAKS:
            self._end_line()
            return None
        attributes = node.attributes
        hidden = "hidden" in attributes or (
            "style" in attributes and bool(_HIDDEN.search(attributes["style"] or ""))
        )
        if tag in _BLOCKS or (tag in _CELLS and _lays_out(node)):
            if self._pieces:
                self._end_line()
            names = " "
            if attributes:
                names = f"{attributes.get('class') or ''} {attributes.get('id') or ''}"
            self._box = Box(tag, names, hidden or self._box.hidden, self._box, len(self._lines))
            self._boxes.append(self._box)
            return "box"
        if hidden:
            return None
        if tag == "a" and "href" in attributes:
            self._in_link = True
            self._links.append([])
            return "link"
        if tag in _CELLS:
            self._pieces.append(" ")
            if self._in_link:
                self._links[-1].append(" ")
        return "inline"

    def _last_line_of(self, text: str) -> str:
        """Adds each finished line of preformatted text, and returns the unfinished one."""
        *finished, last = text.split("\n")
        for piece in finished:
            self._pieces.append(piece)
            self._end_line()
        return last

    def _end_line(self) -> None:
        if not self._pieces:
            return
        source = "".join(self._pieces)
        if text := source.strip(_PADDING):
            measure = _measure_once if len(source) <= _REPEATED_CHARACTERS else _measure
            fields = measure(text, *["".join(link) for link in self._links if link])
            self._lines.append(Line(self._box, self._pieces.copy(), *fields))
        self._pieces.clear()
        if self._links:
            self._links = [[]] if self._in_link else []


def _measure(source: str, *links: str) -> tuple[str, int, int, bool, bool]:
    """The fields of a `Line`, from `text` on."""
    text = _SPACE.sub(" ", source)
    size = size_of(text)
    linked = size if links == (source,) else sum(map(size_of, links))
    is_listed = linked * 5 >= size * 2 and any(map(_is_headline, links))
    return text, size, linked, linked * 2 > size, is_listed


def _is_headline(link: str) -> bool:
    return len(link) >= HEADLINE_UNITS and size_of(_DATE.sub(" ", link)) >= HEADLINE_UNITS


# Most of a page's lines are menus and sidebars, which the site's next page repeats.
_measure_once = lru_cache(maxsize=4096)(_measure)


def _lays_out(cell: LexborNode) -> bool:
    """An old page's cells are its columns. A table of data, or a list, reads a row a line."""
    for child in cell.iter():
        if child.tag in _BLOCKS or child.tag == "br":
            return True
    return bool(cell.attrs.get("class")) and cell.next is None and cell.prev is None
