"""The events of any selection: stored for a watch, and else computed by the same code."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

from streams.core.grid import SECONDS, Grid, Span
from streams.emotion.series.refresh import series_of, unsmoothed_series_of
from streams.emotion.series.stored_estimators import estimator_of
from streams.emotion.series.totals import NO_DOCUMENTS
from streams.emotion.series.turns import Turn
from streams.events.bursts import sql as store
from streams.events.bursts.chains import LONGEST_DAYS, events_from, first_named
from streams.events.bursts.detector import FEWEST_PAST_DAYS, PAST_DAYS, Detector
from streams.events.bursts.event import OVER_SECONDS, Event
from streams.events.bursts.parts import LINKED_DAYS, Part
from streams.events.bursts.refresh import teller_of
from streams.events.bursts.shifts import Shift
from streams.events.bursts.survey import Survey, stream_of
from streams.events.moves import Move
from streams.store.generations import Generation
from streams.watches.selection import Selection

_ID = re.compile(r"(\d{8})-[0-9a-f]{8}")
_LONGEST_SECONDS = (LONGEST_DAYS + 2) * SECONDS["1d"]
_AROUND = 2  # hours to each side of a turning point
_LEAST_PART = 0.2  # of its move


def events_of(generation: Generation, selection: Selection, span: Span) -> list[Event]:
    """Returns the events that have a document in the span, whole, in the order of detection."""
    if selection == Selection(selection.watch):
        return _stored(generation, [selection.watch], span)[selection.watch]
    events = events_from(_computed(generation, selection, span))
    return [one for one in events if one.reaches(span)]


def lasting_events(
    generation: Generation, watches: Sequence[str], newest: int
) -> list[tuple[str, Event]]:
    """Returns the stored events that are not over, each after its watch."""
    stored = _stored(generation, watches, (newest - OVER_SECONDS, newest + SECONDS["1d"]))
    return [
        (watch, one) for watch in watches for one in stored[watch] if one.state(newest) != "over"
    ]


def _stored(generation: Generation, watches: Sequence[str], span: Span) -> dict[str, list[Event]]:
    around = span[0] - _LONGEST_SECONDS, span[1] + _LONGEST_SECONDS
    parts = store.parts_during(generation.database, watches, span, around)
    return {watch: events_from(own) for watch, own in parts.items()}


def event_by_id(generation: Generation, id_: str) -> tuple[str, Event] | None:
    """Returns a stored event with its watch."""
    try:
        day = date.fromisoformat(named[1] if (named := _ID.fullmatch(id_)) else "")
    except ValueError:
        return None
    start = (day - date(1970, 1, 1)).days * SECONDS["1d"] - SECONDS["1d"]  # in any time zone
    watch, parts = store.parts_named(generation.database, id_, (start, start + _LONGEST_SECONDS))
    return next(((watch, event) for event in events_from(parts)), None)


def newest_time(generation: Generation) -> int:
    """That of the newest document that events were sought in, for `Event.state`."""
    return store.newest_read(generation.database)


def turns_after(
    generation: Generation, selection: Selection, event: Event
) -> list[tuple[int, Turn]]:
    """The hourly turning points that a stored event accounts for, each after its bucket's start."""
    hours = Grid("1h", generation.analysis.zone)
    first, last = hours.number(event.began_at), hours.number(event.last_at)
    span = hours.start(first - _AROUND), hours.start(last + 2 * _AROUND + 1)
    whole = series_of(generation, selection, "1h", span)
    own = unsmoothed_series_of(generation, replace(selection, event=event.id), "1h", span)
    estimator = estimator_of(generation, selection.watch)

    def is_own(time: int, turn: Turn) -> bool:
        (near,) = hours.spans([hours.number(time)], _AROUND, _AROUND)
        totals = (
            sum((one.totals for one in buckets if near[0] <= one.start < near[1]), NO_DOCUMENTS)
            for buckets in (own, whole)
        )
        return Move(turn, near, estimator).part_of(*totals) >= _LEAST_PART

    later = (bucket for bucket in whole if bucket.start >= hours.start(first))
    return [(one.start, turn) for one in later for turn in one.turns if is_own(one.start, turn)]


def _computed(generation: Generation, selection: Selection, span: Span) -> Iterator[Part]:
    """Goes past the span only while an event that had begun by then may go on."""
    database, grid = generation.database, Grid("1d", generation.analysis.zone)
    watch, teller = selection.watch, teller_of(generation)
    detector = Detector(teller._replace(watch=watch), selection == stream_of(selection))

    def days(within: Span) -> Iterator[tuple[int, Sequence[Shift]]]:
        numbers = sorted(set(map(grid.number, store.collected_times(database, within))))
        survey = Survey(database, grid, numbers, [watch], selection)
        return ((n, read()[watch]) for n, read in survey.days([watch], teller.segmenter))

    first = first_named(grid.number(span[0])) - LINKED_DAYS - 1
    # In a busy stream, the shortest past is enough.
    noted, oldest = first - 1 - FEWEST_PAST_DAYS, first - 1 - PAST_DAYS
    begun: set[str] = set()
    for number, shifts in days((grid.start(noted), span[1] + _LONGEST_SECONDS)):
        if number < first:
            detector.note(number, shifts)
            continue
        if oldest < noted and detector.past_of(number)[-1] < noted:
            older = days((grid.start(oldest), grid.start(noted)))
            detector.pasts |= {n: {one.start: one.read().past for one in some} for n, some in older}
            noted = oldest
        is_needed = grid.start(number - 1) < span[1]
        recent = (part for found in detector.found.values() for part in found.parts)
        if not (is_needed or any(part.event in begun for part in recent)):
            return
        parts = [part for *_, some in detector.detect(number, shifts) for part in some]
        begun.update(part.event for part in parts if _reaches(part, span))
        yield from parts


def _reaches(part: Part, span: Span) -> bool:
    return any(span[0] <= time < span[1] for time, _ in part.documents)
