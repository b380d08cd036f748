"""Numbers the buckets of one grain, aligned to a time zone."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Literal
from zoneinfo import ZoneInfo

Grain = Literal["5m", "1h", "1d"]
GRAINS: tuple[Grain, ...] = ("5m", "1h", "1d")
SECONDS: dict[Grain, int] = {"5m": 300, "1h": 3600, "1d": 86_400}

Span = tuple[int, int]  # Unix seconds; the end is not included
Key = tuple[int, str]  # a document's time and id, by which documents are sorted


@dataclass(frozen=True)
class Grid:
    """Neighbouring buckets have consecutive numbers. A day may have 23 or 25 hours."""

    grain: Grain
    zone: ZoneInfo

    def number(self, time: int) -> int:
        if self.grain == "1d":
            return datetime.fromtimestamp(time, self.zone).toordinal()
        return (time + self._phase) // SECONDS[self.grain]

    def start(self, number: int) -> int:
        if self.grain == "1d":
            return int(datetime.fromordinal(number).replace(tzinfo=self.zone).timestamp())
        return number * SECONDS[self.grain] - self._phase

    def span(self, number: int) -> Span:
        return self.start(number), self.start(number + 1)

    def spans(self, numbers: Iterable[int], before: int = 0, after: int = 0) -> list[Span]:
        """The fewest spans that cover these buckets, and so many before and after each."""
        runs: list[list[int]] = []
        for number in sorted(numbers):
            if runs and number - before <= runs[-1][1]:
                runs[-1][1] = number + after + 1
            else:
                runs.append([number - before, number + after + 1])
        return [(self.start(first), self.start(end)) for first, end in runs]

    @cached_property
    def _phase(self) -> int:
        """Kolkata's hours begin at half past UTC's. Summer time moves clocks by whole hours."""
        offset = datetime(2026, 1, 1, tzinfo=self.zone).utcoffset()
        return int(offset.total_seconds() if offset else 0) % SECONDS[self.grain]
