"""Which line is the headline. The window's title holds it, but with the site's name as well."""

import re
from collections.abc import Callable, Sequence

from producers.sources.news.articles.outline import HEADLINE_UNITS, Line, size_of

_LONGEST = 90  # in units
_PLAINLY_A_HEADLINE = 12
_REACH = 6  # lines from a headline to its byline
_MOST_CANDIDATES = 200
_PROSE = 25
# Only these must stand in a title: an editor may reword one, and a label may trail either.
_ALIKE_LETTERS = 10
_DATED = 2.5  # what a byline below a line adds to its score
_BY_TAG = {"h1": 2.0, "h2": 1.3, "h3": 1.0, "h4": 0.5}
_TITLE_NAME = re.compile(r"tit|headline|biaoti|\bbt\b", re.IGNORECASE)
_NOT_LETTERS = re.compile(r"[^\w\u0f40-\u0fbc]")
# Not the hyphen of COVID-19 or 3-0.
_SEPARATOR = re.compile(r"\s*(?:[_|]+|--+|\s[-–—－·｜]\s|(?<![ -~])-|-(?![ -~]))\s*")
_SITE_NAME = re.compile(r"(网|網|网站|[日晚早时時][报報]|新闻|新聞|频道|頻道|政府|在线|དྲ་བ།?)$")


def find_headline(
    lines: Sequence[Line], titles: Sequence[str], is_dated: Callable[[int], bool]
) -> int | None:
    letters = [_letters(title) for title in titles]
    in_any = "\n".join(letters)
    scores = {
        index: score
        for index, line in enumerate(lines)
        if 0 < line.size <= _LONGEST and (score := _own_score(line, letters, in_any))
    }
    likeliest = sorted(scores, key=lambda index: -scores[index])[:_MOST_CANDIDATES]
    best, most = None, 2.0
    for index in likeliest:
        if scores[index] + _DATED + 1 <= most:
            break
        if (score := scores[index] + _setting_score(lines, index, scores, is_dated)) > most:
            best, most = index, score
    return best


def find_plain_headline(
    lines: Sequence[Line], teasers: set[int], is_dated: Callable[[int], bool]
) -> int | None:
    """Finds an unmarked headline by its place: above a date, and soon before prose."""
    for index, line in enumerate(lines[:-2]):
        if (
            HEADLINE_UNITS <= line.size <= _PROSE * 2
            and not (line.linked or line.box.hidden or index in teasers or line.text[-1] in "。.…")
            and not _names_a_site(line.text)
            and is_dated(index + 1)
            and not is_dated(index)
            and _setting_score(lines, index, {index: 1}, is_dated) > _DATED
        ):
            return index
    return None


def headline_text(lines: Sequence[Line], index: int, titles: Sequence[str]) -> str:
    """A heading that `<br>` breaks is one headline. A label that trails it is no part of it."""
    line = lines[index]
    box = line.box
    parts = lines[box.first : box.end] if box.tag in _BY_TAG else [line]
    whole = " ".join(part.text for part in parts if part.box is box)
    letters = [_letters(title) for title in titles]
    if any(_letters(whole) in title for title in letters):
        *before, last = _SEPARATOR.split(whole)
        return without_site_name(whole, "") if before and _names_a_site(last) else whole
    for text in (line.text, *(piece.strip() for piece in line.pieces)):
        if size_of(text) * 2 > line.size and any(t.startswith(_letters(text)) for t in letters):
            return text
    return whole


def without_site_name(title: str, site_name: str) -> str:
    """Strips the site's name from a title that no line of the page repeats."""
    parts = [part for part in _SEPARATOR.split(title) if part and part != site_name]
    plausible = [part for part in parts if not _names_a_site(part)]
    return max(plausible or parts or [""], key=size_of)


def _own_score(line: Line, titles: Sequence[str], in_any: str) -> float:
    """Scores a line by its tag and its likeness to `titles`, which `in_any` joins."""
    box = line.box
    score = _BY_TAG.get(box.tag) or (
        1.0 if box.end - box.first <= 2 and _TITLE_NAME.search(box.names) else 0.0
    )
    letters = _letters(line.text) if line.size > 1 else ""
    in_title = bool(letters) and letters[:_ALIKE_LETTERS] in in_any
    if not in_title and (not score or (letters and line.is_listed)):
        return 0
    length = min(line.size, _PLAINLY_A_HEADLINE) / _PLAINLY_A_HEADLINE
    if in_title:
        score += any(title.startswith(letters) for title in titles) + 3 * length
    if (is_logo := _names_a_site(line.text)) and line.is_link:
        return 0
    return score + length - 1.5 * line.is_link - 2 * box.hidden - 3 * is_logo


def _names_a_site(text: str) -> bool:
    return size_of(text) <= 10 and bool(_SITE_NAME.search(text))


def _setting_score(
    lines: Sequence[Line], index: int, scores: dict[int, float], is_dated: Callable[[int], bool]
) -> float:
    """Scores what follows a line: a byline and prose, before any likelier headline."""
    dated = False
    for after in range(index + 1, min(index + 1 + _REACH, len(lines))):
        line = lines[after]
        if not dated and is_dated(after):
            dated = True
        elif line.is_listed or scores.get(after, 0) >= scores[index]:
            break
        elif line.size >= _PROSE and not line.is_link:
            return _DATED * dated + 1
    return _DATED * dated


def _letters(text: str) -> str:
    return (text if text.isalnum() else _NOT_LETTERS.sub("", text).replace("_", "")).lower()
