"""Keeps the watches' events up to date."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import cache

from schemas.settings.watches import ALL
from streams.core.grid import Grid, Span
from streams.emotion.series.stored_estimators import estimator_of
from streams.events.bursts import sql as store
from streams.events.bursts.chains import LONGEST_DAYS
from streams.events.bursts.days import Past
from streams.events.bursts.detector import PAST_DAYS, Detector, past_days
from streams.events.bursts.parts import LINKED_DAYS, Part
from streams.events.bursts.rewriting import Plan, Rewriting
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


def refresh_events(generation: Generation, changes: Sequence[Change]) -> None:
    """Rewrites the changed days, from the first changed shift, and the days that depend on them.

    A watch is measured against the whole stream, so documents outside it are changes too. Most
    watches therefore have the same days, and share each read and write.
    """
    grid = Grid("1d", generation.analysis.zone)
    day_of = cache(grid.number)
    alike: dict[frozenset[int], list[Change]] = defaultdict(list)
    for change in changes:
        alike[frozenset(map(day_of, change.buckets))].append(change)
    for days, some in alike.items():
        versions = {change.watch: change.version for change in some}
        times = {time for change in some for time in change.buckets}
        # Time 0 means undated, and its day begins before a time can.
        changed = {day for day in days if grid.start(day) > 0}
        for span in grid.spans(changed, after=REACH_DAYS):
            since = min(time for time in times if time >= span[0])
            _refresh(generation, versions, (since, span[1]), changed)


def teller_of(generation: Generation) -> Teller:
    segmenter = segmenter_for(generation.analysis.vocabulary)
    return Teller(ALL, segmenter, estimator_of(generation, ALL).correction)


def _refresh(
    generation: Generation, versions: Mapping[str, int], span: Span, changed: Set[int]
) -> None:
    database, grid = generation.database, Grid("1d", generation.analysis.zone)
    first, end = map(grid.number, span)
    sizes = store.sizes(database, grid, versions, (grid.start(first - 1 - PAST_DAYS), span[1]))
    voices = {key: sum(one.stream for one in shifts.values()) for key, shifts in sizes.items()}
    days = {day for _, day in sizes}
    fewest = {day: min(voices.get((watch, day), 0) for watch in versions) for day in days}
    plan = _planned(range(first, end), changed, fewest, span[0])
    numbers = sorted(plan.detected | {day - 1 for day in plan.detected})
    survey, teller = Survey(database, grid, numbers, versions), teller_of(generation)
    loads = {watch: survey.busiest(watch) for watch in sorted(versions)}
    for (watch, _), shifts in sizes.items():
        subjects = sum(one.subjects for one in shifts.values())
        loads[watch] = max(loads[watch], subjects // _SUBJECTS_A_DOCUMENT)
    unwritten = _Unwritten(generation, versions)
    for cohort in _cohorts(loads):
        detectors = {name: Detector(teller._replace(watch=name), name == ALL) for name in cohort}
        rewriting = Rewriting(database, grid, plan, detectors, sizes)
        for row in rewriting.rows(survey.days(cohort, teller.segmenter)):
            unwritten.add(*row)
    unwritten.write()


def _planned(reach: range, changed: Set[int], voices: Mapping[int, int], since: int) -> Plan:
    """`voices` are the stream's, of each day that is stored."""
    days = [day for day in reach if day in changed or day in voices]
    recounted = {day + after for day in changed for after in (0, 1)}
    moved = {
        day for day in days if not recounted.isdisjoint(range(past_days(day, voices)[-1], day + 1))
    }
    detected = {day for day in days if not moved.isdisjoint(range(day - _FOLLOWING_DAYS, day + 1))}
    return Plan(days, recounted, detected, since, past_days(days[0], voices))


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


@dataclass
class _Unwritten:
    """Thin days share a write."""

    generation: Generation
    versions: Mapping[str, int]
    pasts: dict[store.WatchShift, Past] = field(default_factory=dict)
    parts: dict[store.WatchShift, list[Part]] = field(default_factory=dict)
    size: int = 0

    def add(self, key: store.WatchShift, past: Past | None, parts: list[Part]) -> None:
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
