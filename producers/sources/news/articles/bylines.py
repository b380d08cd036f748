"""Finds an article's author and time, from its byline, its metadata, its address and its feed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from producers.sources.dates import find_time, read_time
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

_DAY_IN_PATH = re.compile(r"[/_t-]((?:19|20)\d\d)[-/_]?(\d\d)[-/_]?(\d\d)(?:[/_.a-zA-Z-]|$)")
_HAS_ZONE = re.compile(r":\d\d(\.\d+)? ?(Z|GMT|UTC|[+-]\d\d:?\d\d)$")
_UPDATED = re.compile("更新|修改|updated|modified", re.IGNORECASE)
_CLOCK = re.compile(r"\d[:：]\d\d")
_DAY = 86_400


def byline_text(lines: Sequence[Line], index: int) -> str:
    """Returns the line if it may state a time, joined with figures set in boxes after it."""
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


@dataclass(frozen=True)
class Evidence:
    bylines: Sequence[str]  # nearest to the headline first
    stamps: Sequence[str]  # for machines
    footers: Sequence[str]  # short lines at the article's end
    url: str
    feed_time: int | None  # as a feed states it


def choose_time(evidence: Evidence, zone: ZoneInfo, fetched_at: int) -> int | None:
    """Prefers the time that a reader sees. One that is relative to the fetch comes last."""
    bylines = sorted(evidence.bylines, key=lambda text: bool(_UPDATED.search(text)))
    shown = _absolute(bylines, zone)
    stated = [*shown[:1], *_absolute(evidence.stamps, zone), *filter(None, [evidence.feed_time])]
    if shown and (zoned := _zoned(shown[0], evidence.stamps, zone)):
        return zoned
    if stated:
        return _with_clock(stated[0], [*shown, *stated], zone)
    relative = [time for text in bylines if (time := find_time(text, zone, fetched_at))]
    if day := _day_in_path(evidence.url, zone):
        clocked = [text for text in bylines if _CLOCK.search(text)]
        yearless = [time for text in clocked if (time := find_time(text, zone, day + _DAY - 1))]
        return _with_clock(day, [*yearless, *relative], zone)
    return next(iter([*relative, *_absolute(evidence.footers, zone)]), None)


def _absolute(texts: Sequence[str], zone: ZoneInfo) -> list[int]:
    return [time for text in texts if (time := find_time(text, zone))]


def _zoned(shown: int, stamps: Sequence[str], zone: ZoneInfo) -> int | None:
    """The moment that the byline shows, from a stamp that also says in which zone."""
    clock = datetime.fromtimestamp(shown, zone)
    for stamp in filter(_HAS_ZONE.search, stamps):
        if (time := read_time(stamp, zone)) and abs(time - shown) < _DAY:
            # Many sites write their local time, and a Z after it.
            mislabelled = abs(time - clock.replace(tzinfo=UTC).timestamp()) < 60
            if (
                (time // 60 - shown // 60) % 30 == 0
                and not mislabelled
                and not _is_day(shown, zone)
            ):
                return time
    return None


def _with_clock(time: int, others: Sequence[int], zone: ZoneInfo) -> int:
    """A bare day takes the time of day from whatever else states that day."""
    if not _is_day(time, zone):
        return time
    return next((other for other in others if time < other < time + _DAY), time)


def _is_day(time: int, zone: ZoneInfo) -> bool:
    moment = datetime.fromtimestamp(time, zone)
    return moment.hour == moment.minute == moment.second == 0


def _day_in_path(url: str, zone: ZoneInfo) -> int | None:
    """Reads the last date in the path, since an archive puts its own date first."""
    days = _DAY_IN_PATH.findall("/" + url.split("/", 3)[3].partition("?")[0])
    return read_time("-".join(days[-1]), zone) if days else None
