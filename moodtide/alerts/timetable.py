"""Which day's brief a route is owed."""

from collections.abc import Collection
from datetime import date, datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

_DAY = timedelta(days=1)
_LATEST_SECONDS = 12 * 3600  # that a brief may be late by, once its day is over


class Slot(NamedTuple):
    """It is known by its day, so neither a new time nor a clock that is put back repeats it."""

    day: date
    at: float

    @classmethod
    def on(cls, day: date, clock: str, zone: ZoneInfo) -> "Slot":
        hour, minute = map(int, clock.split(":"))
        return cls(day, datetime.combine(day, time(hour, minute), zone).timestamp())


def owed(clock: str, zone: ZoneInfo, now: float, briefed: Collection[date]) -> Slot | None:
    """Only ever the last one, and not if the next would follow on its heels."""
    today = datetime.fromtimestamp(now, zone).date()
    if (slot := Slot.on(today, clock, zone)).at > now:
        slot = Slot.on(today - _DAY, clock, zone)
    is_in_time = slot.day == today or now - slot.at < _LATEST_SECONDS
    return slot if is_in_time and slot.day not in briefed else None
