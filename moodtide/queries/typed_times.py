"""The times that a person gives, on the command line or in Python."""

from datetime import date
from time import time
from zoneinfo import ZoneInfo

from producers.sources.dates import read_time
from schemas.errors import InputError

Time = str | date  # a datetime is a date too, as is pandas' Timestamp


def typed_time(name: str, typed: Time | None, zone: ZoneInfo) -> int | None:
    """One without an offset is in `zone`."""
    if typed is None:
        return None
    text = typed.isoformat() if isinstance(typed, date) else str(typed)
    if (moment := read_time(text.strip(), zone, int(time()))) is None:
        raise InputError(
            f"{name}: {text!r} is not one time from 1971 to 2099. "
            "Write it like 2026-08-19 or '2026-08-19 14:00'."
        )
    return moment


def typed_range(
    names: tuple[str, str], start: Time | None, end: Time | None, zone: ZoneInfo
) -> tuple[int | None, int | None]:
    """`names` are what the person calls the two ends."""
    first, last = typed_time(names[0], start, zone), typed_time(names[1], end, zone)
    if first and last and last <= first:
        raise InputError(
            f"{names[1]} must be later than {names[0]}. It is not included, so one whole day is "
            f"{names[0]} 2026-08-19 {names[1]} 2026-08-20."
        )
    return first, last
