"""Cuts a crowded day into shifts, so that its search can stop and go on from what it has stored.

An ordinary day is one shift. Sizes here count the documents that are searched.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from streams.core.arrays import Integers
from streams.core.grid import Span
from streams.events.bursts.days import Day

FIRST, LATER = 16_000, 5000  # after which a day's first shift ends, and each later one
IN_SIGHT = 10_000  # before a shift, into which its windows reach. No more than `FIRST`
_STEP_SECONDS = 900  # so that a late document seldom moves a bound


class Shift(NamedTuple):
    start: int
    size: int
    read: Callable[[], Day]


def spans_of(day: Span, times: Integers) -> Iterator[Span]:
    """The times ascend. No bound depends on a later one, and no later shift is empty."""
    start, steps = day[0], times - (times - day[0]) % _STEP_SECONDS
    full = FIRST
    while full < len(steps) and (first := steps.searchsorted(steps[full - 1], "right")) < len(
        steps
    ):
        yield start, steps.item(first)
        start, full = steps.item(first), int(first) + LATER
    yield start, day[1]


def in_sight(shifts: Sequence[Shift]) -> Sequence[Shift]:
    """The last of a day's shifts so far, which the next one sees document by document."""
    first, size = len(shifts), 0
    while first and size < IN_SIGHT:
        first -= 1
        size += shifts[first].size
    return shifts[first:]
