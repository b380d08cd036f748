"""The windows that have stored lists of hot words, and which of them a change affects."""

from collections.abc import Collection, Iterator
from typing import Literal, NamedTuple
from zoneinfo import ZoneInfo

from streams.core.grid import Grid, Span
from streams.hotwords.ranking import BACKGROUND_DAYS

ROLLING_HOURS = 48

WindowName = Literal["day", "hour", "last_day", "last_week"]


class Window(NamedTuple):
    name: WindowName
    slot: int  # a later window of the same name and slot replaces this one
    span: Span


def last_day(newest: int, zone: ZoneInfo) -> Span:
    """The 24 hours that end with the newest document's."""
    hours = Grid("1h", zone)
    head = hours.number(newest)
    return hours.start(head - 23), hours.start(head + 1)


def background_days(span: Span, zone: ZoneInfo) -> range:
    first = Grid("1d", zone).number(span[0])
    return range(first - BACKGROUND_DAYS, first)


def rolling_windows(
    changed: Collection[int],
    recounted: Collection[int],
    held: Collection[int],
    newest: int,
    zone: ZoneInfo,
) -> Iterator[Window]:
    """Yields the rolling windows whose lists may have changed.

    Of the 5-minute buckets that are `held`, those `recounted` share a block with a `changed` one.
    """
    hours, days = Grid("1h", zone), Grid("1d", zone)
    head, today = hours.number(newest), days.number(newest)
    changed_hours, changed_days = set(map(hours.number, changed)), set(map(days.number, changed))
    # The newest documents have gone, so hours that had dropped out of the lists are back.
    retreated = max(changed) > newest
    listed = changed_hours.union(map(hours.number, held))
    changed_hours.update(map(hours.number, recounted))

    windows = [
        Window("hour", hour % ROLLING_HOURS, hours.span(hour))
        for hour in range(head - ROLLING_HOURS + 1, head + 1)
        if retreated or hour in listed
    ]
    windows.append(Window("last_day", 0, last_day(newest, zone)))
    windows.append(Window("last_week", 0, (days.start(today - 6), days.start(today + 1))))
    for window in windows:
        if (
            retreated
            or not changed_hours.isdisjoint(range(*map(hours.number, window.span)))
            or not changed_days.isdisjoint(background_days(window.span, zone))
        ):
            yield window
