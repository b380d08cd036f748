"""Takes a cohort of watches through the days that a change reaches, from what is stored."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cache
from itertools import pairwise, product
from typing import NamedTuple

from streams.core.grid import Grid, Span
from streams.events.bursts import sql as store
from streams.events.bursts.days import NO_DAY, Past
from streams.events.bursts.detector import PAST_DAYS, Detector
from streams.events.bursts.parts import LINKED_DAYS, Part
from streams.events.bursts.shifts import Shift, in_sight
from streams.events.bursts.survey import Shifts
from streams.store.clickhouse import Database

_Days = Iterator[tuple[int, Callable[[], Shifts]]]  # each that is detected, after the day before
_Row = tuple[store.WatchShift, Past | None, list[Part]]  # with its voices if they may have changed


class Plan(NamedTuple):
    days: list[int]  # whose parts are written
    recounted: Set[int]  # whose voices are written too
    detected: Set[int]  # the others keep their parts, and may only be renamed
    since: int  # nothing before this time has changed
    past: range  # of the first day


@dataclass(frozen=True)
class Rewriting:
    database: Database
    grid: Grid
    plan: Plan
    detectors: Mapping[str, Detector]
    stored: Mapping[tuple[str, int], Mapping[int, store.Size]]  # as `store.sizes` gives them

    def rows(self, days: _Days) -> Iterator[_Row]:
        first, *later = self.plan.days
        yield from self._first(first, days)
        noted = first
        for day in later:
            if day not in self.plan.detected:
                yield from self._renamed(day)
                continue
            if noted != day - 1:
                # Nothing has changed in the days that were passed over, so their rows stand.
                self._recall_pasts(max(noted + 1, day - 1 - PAST_DAYS), day)
                for watch, shifts in next(days)[1]().items():
                    self.detectors[watch].note(day - 1, shifts)
            noted, read = next(days)
            for watch, shifts in read().items():
                yield from self._detected(watch, day, shifts, 0)

    def _first(self, day: int, days: _Days) -> Iterator[_Row]:
        """Goes on from the first shift that may have changed. Only a day's first sees yesterday."""
        yesterdays, todays = cache(next(days)[1]), next(days)[1]()
        self._recall_pasts(self.plan.past[-1], day + 1)
        done = {watch: self._standing(watch, day, shifts) for watch, shifts in todays.items()}
        seen = []
        for watch, shifts in todays.items():
            before = shifts[: done[watch]] or yesterdays()[watch]
            self.detectors[watch].note(day if done[watch] else day - 1, before)
            seen.append(in_sight(before)[0].start)
        del yesterdays, before
        ends = {watch: shifts[done[watch]].start for watch, shifts in todays.items()}
        self._recall_parts(day, min(seen), ends)
        for watch, shifts in todays.items():
            yield from self._detected(watch, day, shifts, done[watch])

    def _standing(self, watch: str, day: int, shifts: Sequence[Shift]) -> int:
        """How many are stored with the same bounds, and ended before anything changed."""
        stored = [at for at, size in self.stored.get((watch, day), {}).items() if size.stream]
        starts = [one.start for one in shifts]
        count = max(min(bisect_left(starts, self.plan.since), len(stored)), 1)
        while count > 1 and starts[:count] != stored[:count]:
            count -= 1
        return count - 1

    def _detected(self, watch: str, day: int, shifts: Sequence[Shift], done: int) -> Iterator[_Row]:
        stored = {*self.stored.get((watch, day), ())}
        for gone in stored - {one.start for one in shifts}:
            yield (watch, gone), NO_DAY.past, []
        for start, past, parts in self.detectors[watch].detect(day, shifts, done):
            # A row of parts is found again by its row of voices.
            is_new = day in self.plan.recounted or start not in stored
            yield (watch, start), past if is_new else None, parts

    def _recall_pasts(self, first: int, end: int) -> None:
        for span in self._spans(range(first, end)):
            pasts = store.read_pasts(self.database, self.detectors, span)
            for (watch, start), past in pasts.items():
                self.detectors[watch].pasts.setdefault(self.grid.number(start), {})[start] = past

    def _recall_parts(self, day: int, whole_from: int, ends: Mapping[str, int]) -> None:
        """Those of the days that this one is linked to, and its own before each watch's end."""
        for since, until in reversed(self._spans(range(day - LINKED_DAYS, day + 1))):
            linked = min(one.linked_to(day).start for one in self.detectors.values())
            if until <= self.grid.start(linked):
                break
            span = since, min(until, max(ends.values()))
            stored = store.read_parts(self.database, self.detectors, span, whole_from)
            for (watch, start), parts in stored.items():
                if start < ends[watch]:
                    self.detectors[watch].recall(self.grid.number(start), parts)

    def _renamed(self, day: int) -> Iterator[_Row]:
        midnight, end = self.grid.span(day)
        starts = {watch: {midnight, *self.stored.get((watch, day), ())} for watch in self.detectors}
        for span in pairwise(sorted({end}.union(*starts.values()))):
            stored = store.read_parts(self.database, self.detectors, span)
            for watch, detector in self.detectors.items():
                if span[0] in starts[watch]:
                    key = watch, span[0]
                    yield key, None, detector.rename(day, stored.get(key, []))

    def _spans(self, days: range) -> list[Span]:
        """Ordinary days share a read, and a crowded one has its own."""
        edges = {self.grid.start(days.start), self.grid.start(days.stop)}
        for watch, day in product(self.detectors, days):
            if len(self.stored.get((watch, day), ())) > 1:
                edges.update(self.grid.span(day))
        return list(pairwise(sorted(edges)))
