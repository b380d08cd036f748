"""When an article was published, from all that its page, its address and its feed state."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from producers.sources.dates import find_time, read_time

_DAY_IN_PATH = re.compile(r"[/_t-]((?:19|20)\d\d)[-/_]?(\d\d)[-/_]?(\d\d)(?:[/_.a-zA-Z-]|$)")
_HAS_ZONE = re.compile(r":\d\d(\.\d+)? ?(Z|GMT|UTC|[+-]\d\d:?\d\d)$")
_UPDATED = re.compile("更新|修改|updated|modified", re.IGNORECASE)
_CLOCK = re.compile(r"\d[:：]\d\d")
_DAY = 86_400


@dataclass(frozen=True)
class Evidence:
    bylines: Sequence[str]  # nearest to the headline first
    stamps: Sequence[str]  # for machines
    footers: Sequence[str]  # short lines at the article's end
    url: str
    fed: int | None  # as a feed states it


def choose_time(evidence: Evidence, zone: ZoneInfo, fetched_at: int) -> int | None:
    """What a reader sees comes first. A time that counts from the fetch comes last."""
    bylines = sorted(evidence.bylines, key=lambda text: bool(_UPDATED.search(text)))
    shown = _absolute(bylines, zone)
    stated = [*shown[:1], *_absolute(evidence.stamps, zone), *filter(None, [evidence.fed])]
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
    """The last one, since an archive puts its own date before the article's."""
    days = _DAY_IN_PATH.findall("/" + url.split("/", 3)[3].partition("?")[0])
    return read_time("-".join(days[-1]), zone) if days else None
