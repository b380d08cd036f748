"""Finds the stretches of a period whose posts may be missing.

An import records no gaps, so the times at which nothing at all was collected count too.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from moodtide.queries.claims.periods import HOUR, overlap
from schemas.messages.health import Gap
from streams.core.grid import Span

_HOURS_A_DAY = 24
_FEWEST_MISSED = 3  # hours that would usually have had documents
_LEEWAY = 0.05  # of a period, up to an hour: the newest document is never of its last second


class Hole(NamedTuple):
    span: Span
    cause: Literal["gap", "earlier", "later", "silence"]
    source: str = ""  # this and the reason are a recorded gap's
    reason: str = ""


class Collected(NamedTuple):
    """Of the sources that a report draws on, whatever the watch."""

    extent: Span | None
    hours: Sequence[int]  # since 1970, those with a document, in and around the periods
    gaps: Sequence[Gap]


def holes_in(span: Span, collected: Collected) -> list[Hole]:
    """In order of time, cut to the span."""
    recorded = [
        Hole((gap.starts_at, gap.ends_at or span[1]), "gap", gap.source, gap.reason)
        for gap in collected.gaps
    ]
    unrecorded = [
        hole
        for hole in _unrecorded(span, collected)
        if not any(_covers(gap.span, _cut(hole.span, span)) for gap in recorded)
    ]
    found = (hole for hole in recorded + unrecorded if overlap(hole.span, span))
    return sorted(hole._replace(span=_cut(hole.span, span)) for hole in found)


def _unrecorded(span: Span, collected: Collected) -> Iterator[Hole]:
    start, end = span
    if not collected.extent:
        yield Hole(span, "silence")
        return
    first, last = collected.extent
    leeway = min(HOUR, _LEEWAY * (end - start))
    if first - start >= leeway:
        yield Hole((start, first), "earlier")
    if end - last >= leeway:
        yield Hole((last, end), "later")
    stored = max(start, first), min(end, last)
    silences = [one for one in _silences(collected.hours, stored) if overlap(one, stored)]
    yield from (Hole(silence, "silence") for silence in silences)


def _silences(hours: Sequence[int], stored: Span) -> Iterator[Span]:
    """A newsroom's night is none: it is as empty on the other days. A whole day always is one."""
    if stored[0] >= stored[1]:
        return
    first, last = stored[0] // HOUR, (stored[1] - 1) // HOUR
    if not any(first <= hour <= last for hour in hours):
        yield stored
        return
    heard = Counter(hour % _HOURS_A_DAY for hour in hours)
    passed = Counter(hour % _HOURS_A_DAY for hour in range(hours[0], hours[-1] + 1))
    # Documents lie beyond both ends, though they may be too far off to be among `hours`.
    for one, following in pairwise([min(first, hours[0]) - 1, *hours, max(last, hours[-1]) + 1]):
        empty = [hour % _HOURS_A_DAY for hour in range(one + 1, following)]
        missed = sum(heard[hour] / passed[hour] for hour in empty if passed[hour])
        if len(empty) >= _HOURS_A_DAY or missed >= _FEWEST_MISSED:
            yield (one + 1) * HOUR, following * HOUR


def _cut(span: Span, bounds: Span) -> Span:
    return max(span[0], bounds[0]), min(span[1], bounds[1])


def _covers(outer: Span, inner: Span) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]
