"""Finds what stands around an article: menus, comment threads, and other articles' teasers."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from producers.sources.news.articles.outline import Box, Line, Outline

ASIDES = ("aside", "footer", "nav")
_BOILERPLATE = re.compile(
    r"comment|pinglun|relat(ed|e\b|e[_A-Z])|xgyd|xgxw|recom|tuijian|share|foot(er)?(?![a-z])"
    r"|side-?bar|crumb|copyright|disclaimer|statement|advert|qr-?code|ewm|login|popup|modal|toolbar"
    r"|(?<![a-z])(ads?|nav|menu|hot|rank|tags?|pages|pager|pagination|vote)(?![a-z])",
    re.IGNORECASE,
)
_search_once = lru_cache(maxsize=2048)(_BOILERPLATE.search)  # a site's pages repeat their names
_TIME = re.compile(r"\d[-/年]\d.*\d:\d\d|[时钟天]前")
_TEASER_LINES = 6
_TEASER_UNITS = 250


def find_boilerplate(outline: Outline, headline: int | None) -> dict[Box, Box]:
    """For each box in a menu, a comment thread or the like, the innermost such box around it."""
    around: dict[Box, Box] = {}
    threads = _threads(outline.lines)
    for box in outline.boxes:
        if box.first == box.end or box.holds(headline) or box.tag == "body":
            continue
        outer = box.parent and around.get(box.parent)
        hides = box.hidden and not (box.parent and box.parent.hidden)
        if outer and outer.tag in ASIDES:
            around[box] = outer
        elif hides or box in threads or box.tag in ASIDES or _is_named_so(box.names):
            around[box] = box
        elif outer:
            around[box] = outer
    return around


def find_teasers(lines: Sequence[Line]) -> set[int]:
    """The summaries and dates between three or more linked headlines that are set alike."""
    alike = defaultdict(list)
    for index, line in enumerate(lines):
        if line.is_listed:
            alike[line.box.tag, line.box.parent and line.box.parent.tag].append(index)
    teasers: set[int] = set()
    for indexes in alike.values():
        gaps = [range(one + 1, other) for one, other in pairwise(indexes)]
        for before, gap in pairwise(gaps):
            if _is_teaser(lines, before) and _is_teaser(lines, gap):
                last = range(gap.stop + 1, gap.stop + 1 + min(len(before), len(gap)))
                teasers.update(before, gap, last)
    return teasers


def is_timed(line: Line) -> bool:
    """Whether the line is short and states a time, as a comment's heading does."""
    return line.size <= 20 and bool(_TIME.search(line.text, 0, 100))


def _is_named_so(names: str) -> bool:
    return bool((_search_once if len(names) <= 200 else _BOILERPLATE.search)(names))


def _threads(lines: Sequence[Line]) -> set[Box]:
    """The boxes of three or more entries that each state a time, whatever they are named."""
    entries = defaultdict(set)
    for line in filter(is_timed, lines):
        box = line.box
        for _ in range(4):
            if box.parent is None:
                break
            if 1 < box.end - box.first <= _TEASER_LINES * 2:
                entries[box.parent].add(box)
            box = box.parent
    return {thread for thread, timed in entries.items() if len(timed) >= 3}


def _is_teaser(lines: Sequence[Line], gap: range) -> bool:
    return 0 < len(gap) <= _TEASER_LINES and sum(lines[i].size for i in gap) <= _TEASER_UNITS
