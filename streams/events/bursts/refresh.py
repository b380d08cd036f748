"""Keeps the watches' events up to date."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from schemas.settings.watches import ALL
from streams.core.grid import Grid, Span
from streams.emotion.series.stored_estimators import estimator_of
from streams.events.bursts import sql as store
from streams.events.bursts.chains import LONGEST_DAYS
from streams.events.bursts.days import Past
from streams.events.bursts.detector import PAST_DAYS, Detector, past_days
from streams.events.bursts.parts import LINKED_DAYS, Part
from streams.events.bursts.summing import Teller
from streams.events.bursts.survey import Survey
from streams.store.generations import Generation
from streams.text.words import segmenter_for
from streams.watches.changes import Change

# A day sets the worth of the next day's articles, which is in the past of later days. Their
# subjects linger in still later ones, whose documents decide what the next days' parts follow.
_FOLLOWING_DAYS = LINKED_DAYS + 2
REACH_DAYS = 2 + PAST_DAYS + _FOLLOWING_DAYS + LONGEST_DAYS
# These bound a worker's memory.
_SUBJECTS_A_WRITE = 100_000
_DOCUMENTS_OF_A_COHORT = 15_000  # a day
_SUBJECTS_A_DOCUMENT = 20


class _Plan(NamedTuple):
    days: list[int]  # whose parts are written
    recounted: Set[int]  # whose voices are written too
    detected: Set[int]  # the others keep their parts, and may only be renamed


def refresh_events(generation: Generation, changes: Sequence[Change]) -> None:
    """Rewrites the changed days, and the later days that depend on them.

    A watch is measured against the whole stream, so documents outside it are changes too. Most
    watches therefore have the same days, and share each read and write.
    """
    grid = Grid("1d", generation.analysis.zone)
    day_of = cache(grid.number)
    versions: dict[frozenset[int], dict[str, int]] = defaultdict(dict)
    for watch, times, version in changes:
        versions[frozenset(map(day_of, times))][watch] = version
    for days, some in versions.items():
        # Time 0 means undated, and its day begins before a time can.
        changed = {day for day in days if grid.start(day) > 0}
        for span in grid.spans(changed, after=REACH_DAYS):
            _refresh(generation, some, span, changed)


def teller_of(generation: Generation) -> Teller:
    segmenter = segmenter_for(generation.analysis.vocabulary)
    return Teller(ALL, segmenter, estimator_of(generation, ALL).correction)


def _refresh(
    generation: Generation, versions: Mapping[str, int], span: Span, changed: Set[int]
) -> None:
    database, grid = generation.database, Grid("1d", generation.analysis.zone)
    first, end = map(grid.number, span)
    voices, subjects = store.sizes(database, versions, (grid.start(first - 1 - PAST_DAYS), span[1]))
    plan = _planned(range(first, end), changed, {grid.number(at): n for at, n in voices.items()})
    numbers = sorted(plan.detected | {day - 1 for day in plan.detected})
    survey, teller = Survey(database, grid, numbers, versions), teller_of(generation)
    loads = {
        watch: max(survey.busiest(watch), subjects.get(watch, 0) // _SUBJECTS_A_DOCUMENT)
        for watch in sorted(versions)
    }
    unwritten = _Unwritten(generation, versions)
    for cohort in _cohorts(loads):
        detectors = {name: Detector(teller._replace(watch=name), name == ALL) for name in cohort}
        for watch, day, past, parts in _rewritten(generation, plan, survey, detectors):
            unwritten.add((watch, grid.start(day)), past, parts)
    unwritten.write()


def _planned(reach: range, changed: Set[int], voices: Mapping[int, int]) -> _Plan:
    """`voices` are the stream's, of each day that is stored."""
    days = [day for day in reach if day in changed or day in voices]
    recounted = {day + after for day in changed for after in (0, 1)}
    moved = {
        day for day in days if not recounted.isdisjoint(range(past_days(day, voices)[-1], day + 1))
    }
    detected = {day for day in days if not moved.isdisjoint(range(day - _FOLLOWING_DAYS, day + 1))}
    return _Plan(days, recounted, detected)


def _cohorts(loads: Mapping[str, int]) -> Iterator[list[str]]:
    """Watches that go through the days together, and fit in memory together."""
    cohort, total = list[str](), 0
    for watch, load in loads.items():
        if cohort and total + load > _DOCUMENTS_OF_A_COHORT:
            yield cohort
            cohort, total = [], 0
        cohort.append(watch)
        total += load
    yield cohort


def _rewritten(
    generation: Generation, plan: _Plan, survey: Survey, detectors: Mapping[str, Detector]
) -> Iterator[tuple[str, int, Past | None, list[Part]]]:
    """Yields each watch's days, each with its voices if they may have changed, and its parts."""
    database, grid = generation.database, Grid("1d", generation.analysis.zone)
    watches: Collection[str] = detectors.keys()
    first = plan.days[0]
    linked, yesterday = (grid.start(first - LINKED_DAYS), grid.start(first)), grid.start(first - 1)
    for (watch, start), parts in store.read_parts(database, watches, linked, yesterday).items():
        detectors[watch].recall(grid.number(start), parts)
    read, noted = survey.days(list(watches), segmenter_for(generation.analysis.vocabulary)), 0
    for day in plan.days:
        if day not in plan.detected:
            stored = store.read_parts(database, watches, span := grid.span(day))
            for watch, detector in detectors.items():
                yield watch, day, None, detector.rename(day, stored.get((watch, span[0]), []))
            continue
        if noted != day - 1:
            # Nothing has changed in the days that were passed over, so their rows stand.
            passed = grid.start(max(noted + 1, day - 1 - PAST_DAYS)), grid.start(day - 1)
            for (watch, start), past in store.read_pasts(database, watches, passed).items():
                detectors[watch].pasts[grid.number(start)] = past
            for watch, before in next(read)[1].items():
                detectors[watch].note(day - 1, before)
        noted, todays = next(read)
        for watch, today in todays.items():
            parts = detectors[watch].detect(day, today)
            yield watch, day, today.past if day in plan.recounted else None, parts


@dataclass
class _Unwritten:
    """Thin days share a write."""

    generation: Generation
    versions: Mapping[str, int]
    pasts: dict[store.WatchDay, Past] = field(default_factory=dict)
    parts: dict[store.WatchDay, list[Part]] = field(default_factory=dict)
    size: int = 0

    def add(self, key: store.WatchDay, past: Past | None, parts: list[Part]) -> None:
        self.parts[key] = parts
        self.size += _SUBJECTS_A_DOCUMENT + sum(len(part.documents) for part in parts)
        if past:
            self.pasts[key] = past
            self.size += len(past.voices.hashes)
        if self.size >= _SUBJECTS_A_WRITE:
            self.write()

    def write(self) -> None:
        """The parts come last, since a day that has them counts as done."""
        store.write_pasts(self.generation.database, self.versions, self.pasts)
        store.write_parts(self.generation.database, self.versions, self.parts)
        self.pasts, self.parts, self.size = {}, {}, 0
