"""Reads times as sites, collectors and spreadsheets spell them."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date, datetime, time, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from producers.sources.date_words import in_figures
from schemas.messages.pages import DateOrder

EARLIEST = 31_536_000  # 1971-01-01
LATEST = 4_102_444_800  # 2100-01-01

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_DAYS_AGO = {"今天": 0, "昨天": 1, "前天": 2}
_SECONDS = {"秒": 1, "分钟": 60, "分鐘": 60, "小时": 3600, "小時": 3600, "天": 86_400}

_MONTH_NAME = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]{{0,6}}\.?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6},? )?"
_CLOCK = (
    r"(?:[ ,t|·]{0,3}(?:\(?(?:星期|周|週)[一二三四五六日天]\)? ?)?"
    r"(?P<part>凌晨|早上|上午|中午|下午|晚上)? ?"
    r"(?P<hour>\d\d?)[:时時点點](?P<minute>\d\d?)(?:[:分](?P<second>\d\d?)(?:[.,]\d+)?秒?|分)?"
    r"(?: ?(?P<half>[ap])\.?m\b\.?)?"
    r"(?: ?(?P<utc>z\b|utc|gmt)?(?P<offset>[+-]\d\d?(?::?\d\d)?(?![\d:]))?))?"
)
_SPELLINGS = [
    re.compile(rf"(?<!\d){spelling}(?!\d)")
    for spelling in (
        rf"(?P<year>\d{{4}}) ?[-/.年] ?(?P<month>\d\d?) ?[-/.月] ?(?P<day>\d\d?)"
        rf"(?: ?[日号])?{_CLOCK}",
        rf"{_WEEKDAY}{_MONTH_NAME} (?P<day>\d\d?){_CLOCK} (?:cst )?(?P<year>\d{{4}})",
        rf"{_WEEKDAY}{_MONTH_NAME} (?P<day>\d\d?)(?:st|nd|rd|th)?,? (?P<year>\d{{4}}){_CLOCK}",
        rf"{_WEEKDAY}(?P<day>\d\d?)[ -]{_MONTH_NAME},?[ -](?P<year>\d{{4}}){_CLOCK}",
        rf"(?P<year>\d{{4}}) (?P<month>\d\d) ?/ ?(?P<day>\d\d){_CLOCK}",  # a year set apart
        rf"(?P<first>\d\d?)[-/.](?P<middle>\d\d?)[-/.](?P<last>\d{{4}}|\d\d){_CLOCK}",
        r"(?P<year>(?:19|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)"
        r"(?:[ t]?(?P<hour>\d\d):?(?P<minute>\d\d):?(?P<second>\d\d)?)?",
        rf"(?P<month>\d\d?)[-/月](?P<day>\d\d?)[日号]?{_CLOCK}",
        rf"(?P<named>{'|'.join(_DAYS_AGO)}){_CLOCK}",
        rf"(?:刚刚|剛剛|(?P<amount>\d{{1,4}}) ?(?P<unit>{'|'.join(_SECONDS)})(?:前|$))",
    )
]
# Seconds, or milli-, micro- or nanoseconds, from 1973 on.
_UNIX = re.compile(r"(\d{9,10})(?:\d{3}){0,3}(?:\.\d+)?")
# A spreadsheet's date with its format lost: days since this day began, on the local clock.
_SERIAL = re.compile(r"\d{5}(?:\.\d+)?")
_SERIAL_ZERO = date(1899, 12, 30)
# What Weibo prints after a time.
_TRAILER = re.compile(r" ?(?:转赞人数|来自|已编辑).*")
_LONGEST = 200
_MIDNIGHT = re.compile(r"[ T]00?:00(?::00)?$")
# A date that does not show which part is which, and where each order has its year, month and day.
_UNORDERED = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)(?!\d)")
_PLACES: dict[DateOrder, tuple[int, ...]] = {"dmy": (3, 2, 1), "mdy": (3, 1, 2), "ymd": (1, 2, 3)}


def read_time(text: str, zone: ZoneInfo, now: int | None = None) -> int | None:
    """Unix seconds, or None unless `text` is exactly one time from 1971 to 2099.

    A time without an offset is in `zone`. One that is relative, or has no year, needs `now`.
    """
    # Most times are ISO 8601, which this reads ten times faster than the patterns do.
    if text[4:5] == text[7:8] == "-":
        try:
            moment = datetime.fromisoformat(text)
        except ValueError:
            pass
        else:
            return _seconds(moment if moment.tzinfo else moment.replace(tzinfo=zone))
    times = possible_times(text, zone, now)
    return times.pop() if len(times) == 1 else None


def possible_times(
    text: str, zone: ZoneInfo, now: int | None = None, around: int | None = None
) -> set[int]:
    """Every time that `text` can mean: two for 03/04/2026. `around` suggests a missing year."""
    if len(text) > _LONGEST:
        return set()
    text = _TRAILER.sub("", _plain(text))
    for spelling in _SPELLINGS:
        if (found := spelling.fullmatch(text)) and (times := _times(found, zone, now, around)):
            return times
    if (found := _UNIX.fullmatch(text)) and EARLIEST <= int(found[1]) < LATEST:
        return {int(found[1])}
    if _SERIAL.fullmatch(text):
        elapsed = timedelta(seconds=round(float(text) * 86_400))
        seconds = _seconds(datetime.combine(_SERIAL_ZERO, time(), zone) + elapsed)
        return {seconds} if seconds else set()
    return set()


def year_first(text: str, order: DateOrder) -> str:
    """`03/04/26 9:00` as `2026/04/03 9:00`, by `dmy`. Other spellings stay as they are."""
    if not (found := _UNORDERED.match(text)):
        return text
    year, month, day = (found[place] for place in _PLACES[order])
    return f"{year if len(year) == 4 else f'20{year:0>2}'}/{month}/{day}{text[found.end() :]}"


def without_midnight(text: str) -> str:
    """Drops the `00:00:00` that pandas and spreadsheets write after a bare date."""
    return _MIDNIGHT.sub("", text)


def orders_that_fit(texts: Iterable[str]) -> list[DateOrder]:
    """Returns the date orders that can read every text that any order can."""
    zone = ZoneInfo("UTC")
    fits = [
        {order for order in _PLACES if read_time(year_first(text, order), zone)}
        for text in texts
        if _UNORDERED.match(text)
    ]
    return [order for order in _PLACES if all(order in fit for fit in fits if fit)]


def is_relative(text: str, zone: ZoneInfo) -> bool:
    """Whether it is like `5分钟前` or `昨天 21:30`, whose day depends on when it is read."""
    today, next_week = (possible_times(text, zone, LATEST - days * 86_400) for days in (8, 1))
    return bool(today and next_week) and max(next_week) - max(today) == 7 * 86_400


def find_time(text: str, zone: ZoneInfo, now: int | None = None) -> int | None:
    """The time in a byline such as `2024年05月17日 08:25 | 来源：本报`."""
    text = _plain(text[: _LONGEST * 10])[:_LONGEST]
    if (whole := read_time(text, zone, now)) is not None:
        return whole
    for spelling in _SPELLINGS:
        if found := spelling.search(text):
            times = _times(found, zone, now, None)
            return times.pop() if len(times) == 1 else None
    return None


def _plain(text: str) -> str:
    return in_figures(" ".join(unicodedata.normalize("NFKC", text).lower().split()))


def _seconds(moment: datetime) -> int | None:
    seconds = int(moment.timestamp())
    return seconds if EARLIEST <= seconds < LATEST else None


def _times(found: re.Match[str], zone: ZoneInfo, now: int | None, around: int | None) -> set[int]:
    parts = {name: value for name, value in found.groupdict().items() if value}
    if now is not None and not EARLIEST <= now < LATEST:
        now = None
    if "unit" in found.re.groupindex:
        ago = int(parts["amount"]) * _SECONDS[parts["unit"]] if parts else 0
        return {now - ago} if now and now - ago >= EARLIEST else set()
    times = set()
    for year, month, day in _days(parts, zone, now, around):
        with suppress(ValueError):
            moment = datetime.combine(date(year, month, day), _clock(parts), _zone(parts, zone))
            if (seconds := _seconds(moment)) is not None:
                times.add(seconds)
    if now and not parts.keys() & {"year", "last", "named"}:
        # With no year, the latest one that is not in the future.
        return set(sorted(seconds for seconds in times if seconds <= now)[-1:])
    return times


def _days(
    parts: dict[str, str], zone: ZoneInfo, now: int | None, around: int | None
) -> Iterator[tuple[int, int, int]]:
    """The years, months and days that the parts could name, possible or not."""
    if "named" in parts:
        if now:
            then = datetime.fromtimestamp(now, zone) - timedelta(_DAYS_AGO[parts["named"]])
            yield then.year, then.month, then.day
    elif "last" in parts:
        first, middle, last = (int(parts[name]) for name in ("first", "middle", "last"))
        year = last if last > 99 else 2000 + last
        yield from ((year, first, middle), (year, middle, first))
        if last <= 99:
            yield 2000 + first, middle, last
    else:
        name, day = parts["month"], int(parts["day"])
        month = _MONTHS.index(name) + 1 if name in _MONTHS else int(name)
        if "year" in parts:
            yield int(parts["year"]), month, day
        elif near := now or around:
            this_year = datetime.fromtimestamp(near, zone).year
            # Four years back reaches the last 29 February.
            yield from ((year, month, day) for year in range(this_year - 4, this_year + 2))


def _clock(parts: dict[str, str]) -> time:
    hour, minute, second = (int(parts.get(name, 0)) for name in ("hour", "minute", "second"))
    half = parts.get("half") or parts.get("part")
    if half in ("a", "凌晨", "早上", "上午") and hour == 12:
        hour = 0
    elif (half in ("p", "下午", "晚上") and hour < 12) or (half == "中午" and hour < 3):
        hour += 12
    return time(hour, minute, second)


def _zone(parts: dict[str, str], zone: ZoneInfo) -> tzinfo:
    if not parts.keys() & {"utc", "offset"}:
        return zone
    offset = parts.get("offset", "+0")
    digits = offset[1:].replace(":", "")
    hours, minutes = divmod(int(digits), 100) if len(digits) > 2 else (int(digits), 0)
    return timezone(timedelta(hours=hours, minutes=minutes) * (-1 if offset[0] == "-" else 1))
