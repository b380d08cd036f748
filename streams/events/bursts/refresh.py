"""Keeps a watch's events up to date."""

import time
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from streams.core.grid import Grid
from streams.emotion.series.stored_estimators import estimator_of
from streams.events.bursts import sql as store
from streams.events.bursts.chains import LONGEST_DAYS
from streams.events.bursts.days import Day, Past
from streams.events.bursts.detector import PAST_DAYS, Detector, past_days
from streams.events.bursts.parts import LINKED_DAYS, Part, Teller
from streams.hotwords.counter import Rest
from streams.store.generations import Generation
from streams.text.words import segmenter_for
from streams.watches.changes import Change
from streams.watches.selection import Selection

# A day sets the worth of the next day's articles, which is in the past of later days. Their
# subjects linger in still later ones, whose documents decide what the next days' parts follow.
_FOLLOWING_DAYS = LINKED_DAYS + 2
REACH_DAYS = 2 + PAST_DAYS + _FOLLOWING_DAYS + LONGEST_DAYS
_SUBJECTS_A_WRITE = 50_000


def refresh_events(
    generation: Generation, changes: Sequence[Change], rest: Rest | None = None
) -> None:
    """Rewrites the changed days, and the later days that depend on them.

    A watch is measured against the whole stream, so documents outside it are changes too.
    """
    for change in changes:
        _refresh_watch(generation, change, rest)


def _refresh_watch(generation: Generation, change: Change, rest: Rest | None) -> None:
    watch, times, version = change
    database, grid = generation.database, Grid("1d", generation.analysis.zone)
    # Time 0 means undated, and its day begins before a time can.
    changed = {day for day in map(grid.number, times) if grid.start(day) > 0}
    for span in grid.spans(changed, after=REACH_DAYS):
        stored = set(map(grid.number, store.stored_days(database, watch, [span])))
        days = stored | {day for day in changed if span[0] <= grid.start(day) < span[1]}
        unwritten = _Unwritten(generation, watch, version)
        for day, past, parts in _rewritten(generation, watch, sorted(days), changed, rest):
            unwritten.add(grid.start(day), past, parts)
        unwritten.write()


def detector_for(generation: Generation, selection: Selection) -> Detector:
    segmenter = segmenter_for(generation.analysis.vocabulary)
    teller = Teller(
        selection.watch, segmenter, estimator_of(generation, selection.watch).correction
    )
    return Detector(teller, selection == store.stream_of(selection))


def _rewritten(
    generation: Generation, watch: str, days: list[int], changed: Collection[int], rest: Rest | None
) -> Iterator[tuple[int, Past | None, list[Part]]]:
    """Yields each of the days, with its voices if they may have changed, and its parts."""
    database, grid = generation.database, Grid("1d", generation.analysis.zone)
    detector = detector_for(generation, Selection(watch))

    def stored_parts(first: int, end: int) -> dict[int, list[Part]]:
        found = store.read_parts(database, watch, (grid.start(first), grid.start(end)))
        return {grid.number(start): parts for start, parts in found.items()}

    whole = grid.start(days[0]), grid.start(days[-1])
    voices = {grid.number(at): n for at, n in store.stream_voices(database, watch, whole).items()}
    recounted = {day + after for day in changed for after in (0, 1)}
    moved = {
        day for day in days if not recounted.isdisjoint(range(past_days(day, voices)[-1], day + 1))
    }
    detector.parts = stored_parts(days[0] - LINKED_DAYS, days[0])
    detected = {day for day in days if not moved.isdisjoint(range(day - _FOLLOWING_DAYS, day + 1))}
    numbers = sorted(detected | {day - 1 for day in detected})
    read, noted = store.read_days(database, Selection(watch), grid, numbers), 0
    for day in days:
        if day not in detected:
            yield day, None, detector.rename(day, stored_parts(day, day + 1).get(day, []))
            continue
        started = time.thread_time()
        if noted != day - 1:
            # Nothing has changed in the days that were passed over, so their rows stand.
            first = max(noted + 1, day - 1 - PAST_DAYS)
            found = store.read_pasts(database, watch, (grid.start(first), grid.start(day - 1)))
            detector.pasts |= {grid.number(start): past for start, past in found.items()}
            detector.note(day - 1, Day.of(*next(read)[1:], detector.teller.segmenter))
        today, noted = Day.of(*next(read)[1:], detector.teller.segmenter), day
        parts = detector.detect(day, today)
        if rest:
            rest(time.thread_time() - started)
        yield day, today.past if day in recounted else None, parts


@dataclass
class _Unwritten:
    """Thin days share a write."""

    generation: Generation
    watch: str
    version: int
    pasts: dict[int, Past] = field(default_factory=dict)
    parts: dict[int, list[Part]] = field(default_factory=dict)

    def add(self, start: int, past: Past | None, parts: list[Part]) -> None:
        self.parts[start] = parts
        if past:
            self.pasts[start] = past
        if sum(len(one.voices.hashes) for one in self.pasts.values()) >= _SUBJECTS_A_WRITE:
            self.write()

    def write(self) -> None:
        """The parts come last, since a day that has them counts as done."""
        store.write_pasts(self.generation.database, self.watch, self.version, self.pasts)
        store.write_parts(self.generation.database, self.watch, self.version, self.parts)
        self.pasts, self.parts = {}, {}
