"""The time and the author that stand by a headline."""

import re
from collections.abc import Sequence
from zoneinfo import ZoneInfo

from producers.sources.dates import find_time
from producers.sources.news.articles.outline import Line

_LONGEST_BYLINE = 60  # in units
_MAY_BE_DATED = re.compile(r"\d[-/.年月: ]+\d|ཟླ|\d།|年.{1,2}月|前$|前\s|刚刚|剛剛|[a-z]{3}\.? \d")
# "On 17 May the court…" tells of the event, and not of the article.
_NARRATES = re.compile(r"[！？]|[\d日号][，,] ?[\u3400-\u9fff]|日[电電讯訊]|^(今天|今日)是")
_LABELLED = re.compile("([来來]源|作者|时间|時間|日期)[:：]|发[布表]于")
_CLOCK_ALONE = re.compile(r"[\d\s:/.-]{2,16}$")
_AUTHORS = [
    re.compile(
        rf"(?:{label})\s*[:：/]\s*(?!\S{{2,4}}[:：])([^\s|｜:：/【\[]{{2,20}})(?![^\s|｜【\[])"
    )
    for label in ("作者|记者|記者|རྩོམ་པ་པོ།?", "来源|來源|ཡོང་ཁུངས།?")
]


def byline_text(lines: Sequence[Line], index: int) -> str:
    """The line, if it may state a time, with figures that a design sets in boxes of their own."""
    line = lines[index]
    if line.size > _LONGEST_BYLINE or len(line.text) > 1000 or "。" in line.text:
        return ""
    if (line.is_listed or _NARRATES.search(line.text)) and not _LABELLED.search(line.text):
        return ""
    pieces = list(line.pieces)
    for after in lines[index + 1 : index + 3]:
        if not (line.text[-1].isdigit() or line.text[-1] in "日月།") or not _CLOCK_ALONE.match(
            after.text
        ):
            break
        pieces += [" ", *after.pieces]
    text = "".join(_apart(pieces))
    return text if _MAY_BE_DATED.search(text) else ""


def is_dated(lines: Sequence[Line], index: int, zone: ZoneInfo, fetched_at: int) -> bool:
    return find_time(byline_text(lines, index), zone, fetched_at) is not None


def find_author(lines: Sequence[Line]) -> str:
    """The writer, or failing that the paper that the article came from."""
    texts = [" ".join(line.pieces) for line in lines if line.size <= _LONGEST_BYLINE]
    for pattern in _AUTHORS:
        for text in texts:
            if found := pattern.search(text):
                return found[1]
    return ""


def _apart(pieces: Sequence[str]) -> list[str]:
    """`<b>05-15</b><i>08:58</i>` is two numbers."""
    spaced = [""]
    for piece in filter(None, pieces):
        spaced.append(f" {piece}" if spaced[-1][-1:].isdigit() and piece[0].isdigit() else piece)
    return spaced
