"""The range of a report, its buckets, and the period that it is compared with."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from math import ceil
from zoneinfo import ZoneInfo

from schemas.errors import InputError
from streams.core.grid import SECONDS, Grain, Grid, Span

HOUR, DAY = SECONDS["1h"], SECONDS["1d"]
MOST_BUCKETS = 2000
_LONGEST: dict[Grain, int] = {"5m": 4 * HOUR, "1h": 10 * DAY}  # range that gets this bucket


@dataclass(frozen=True)
class Frame:
    span: Span
    grid: Grid

    @classmethod
    def of(
        cls, start: int | None, end: int | None, every: Grain | None, newest: int, zone: ZoneInfo
    ) -> "Frame":
        """An open end is that of the newest document's hour. An open start is a day earlier."""
        hours = Grid("1h", zone)
        if not end:
            _, end = hours.span(hours.number(newest))
            end = start + DAY if start and start > newest else end
        start = start or _days_earlier(end, 1, zone)
        fitting = (grain for grain, longest in _LONGEST.items() if end - start <= longest)
        grid = Grid(every or next(fitting, "1d"), zone)
        if (buckets := grid.number(end - 1) + 1 - grid.number(start)) > MOST_BUCKETS:
            remedy = "" if grid.grain == "1d" else ", or choose a longer --every"
            raise InputError(
                f"The range has {buckets:,} buckets of {grid.grain}, and a report's charts hold "
                f"{MOST_BUCKETS:,}. Shorten it{remedy}."
            )
        return cls((start, end), grid)

    @cached_property
    def starts(self) -> list[int]:
        """Of the buckets that the range reaches into."""
        first, last = self.grid.number(self.span[0]), self.grid.number(self.span[1] - 1)
        return list(map(self.grid.start, range(first, last + 1)))

    @property
    def before(self) -> Span:
        """Whole days earlier, so that an afternoon is not compared with a night."""
        start, end = (datetime.fromtimestamp(time, self.grid.zone) for time in self.span)
        days = max(1, ceil((end - start) / timedelta(days=1)))
        first, last = (_days_earlier(time, days, self.grid.zone) for time in self.span)
        return first, last

    def bucket(self, time: int) -> Span:
        """The part of its bucket that lies in the range."""
        start, end = self.grid.span(self.grid.number(time))
        return max(start, self.span[0]), min(end, self.span[1])


def overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def _days_earlier(time: int, days: int, zone: ZoneInfo) -> int:
    return int((datetime.fromtimestamp(time, zone) - timedelta(days=days)).timestamp())
