"""Counts spans of one selection, from stored days where it can and from documents where not."""

import collections
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from itertools import islice
from typing import TypeVar

from streams.core.grid import Grid, Span
from streams.hotwords.counts import Counted, History
from streams.hotwords.sql.batches import BatchPlan, Facts, plan_batches, read_batches
from streams.hotwords.sql.term_counts import counted_days, read_histories, sum_days
from streams.hotwords.tally import Tally, tally
from streams.store.generations import Generation
from streams.text.batch import CutText
from streams.text.words import segmenter_for
from streams.watches.selection import Selection

_DAYS_KEPT_BESIDE = 7  # the background of the last week ends that long before the last day's
_PARTS_A_PLAN = 48  # bounds memory, as a plan has a row for every five minutes

Rest = Callable[[float], None]  # is told the CPU seconds that a batch took, and may wait
Item = TypeVar("Item")
Result = TypeVar("Result")


class Counter:
    """Asked about spans in order of time, it reads each day of their background once."""

    def __init__(
        self, generation: Generation, selection: Selection, rest: Rest | None = None
    ) -> None:
        self.generation, self.database = generation, generation.database
        self.selection = selection
        self.days = Grid("1d", generation.analysis.zone)
        self.segmenter = segmenter_for(generation.analysis.vocabulary)
        self._is_stored = selection == Selection(selection.watch)
        self._histories: dict[int, History | None] = {}
        self._latest: dict[BatchPlan, tuple[Facts, Tally]] = {}
        self._plans: dict[Span, list[BatchPlan]] = {}
        self._rest = rest

    def sampled(self, one_in: int) -> "Counter":
        """Returns a counter of a repeatable sample of its documents."""
        if one_in == 1:
            return self
        return Counter(self.generation, replace(self.selection, one_in=one_in), self._rest)

    def count(self, span: Span) -> Counted:
        """Counts a span's terms, without the grams."""
        if self._is_stored and (whole := self._whole_days(span)):
            stored = sum_days(self.database, self.selection.watch, whole)
            return sum((one for _, one in self.count_each(_edges(span, whole))), stored)
        return sum((one for _, one in self.count_each(self.parts(span))), Counted.none())

    def parts(self, span: Span) -> list[Span]:
        """Phrases and copies are found in each. A span that holds whole days is parted at them."""
        if not (whole := self._whole_days(span)):
            return [span]
        return sorted(_edges(span, whole) + self._days_with_documents([whole]))

    def count_buckets(self, buckets: Sequence[Span]) -> Iterator[Counted]:
        """Counts each of these buckets, which are of one grain and in order."""
        if self._is_stored and all(map(self._whole_days, buckets)):
            return map(self.count, buckets)
        return (counted for _, counted in self.count_each(buckets))

    def count_each(
        self, spans: Sequence[Span], with_grams: bool = False
    ) -> Iterator[tuple[Span, Counted]]:
        """Counts each span from its documents. They are `parts` that ascend and do not overlap."""
        plans = self.plans(spans)
        sizes = collections.Counter(plan.span for plan in plans)
        tallies = self._tallies(plans, with_grams)
        for span in spans:
            counted = (found.counted(facts.newest) for facts, found in islice(tallies, sizes[span]))
            yield span, sum(counted, Counted.none())

    def plans(self, parts: Sequence[Span]) -> list[BatchPlan]:
        """Each part is planned once, since planning reads all its documents."""
        unplanned = [part for part in parts if part not in self._plans]
        self._plans |= {part: [] for part in unplanned}
        for first in range(0, len(unplanned), _PARTS_A_PLAN):
            some = unplanned[first : first + _PARTS_A_PLAN]
            for plan in plan_batches(self.database, self.selection, some):
                self._plans[plan.span].append(plan)
        return [plan for part in parts for plan in self._plans[part]]

    def tallies(self, span: Span) -> Iterator[tuple[Facts, Tally]]:
        return self._tallies(self.plans(self.parts(span)))

    def history(self, days: range) -> list[History]:
        """Returns the histories of those of these days that have terms."""
        near = range(days.start - _DAYS_KEPT_BESIDE, days.stop + _DAYS_KEPT_BESIDE)
        self._histories = {day: one for day, one in self._histories.items() if day in near}
        if missing := [day for day in days if day not in self._histories]:
            # An event has no past of its own, so its words rise over those of its watch.
            usual = replace(self.selection, event="")
            counter = Counter(self.generation, usual, self._rest) if self.selection.event else self
            found = counter._read_histories(missing)
            self._histories |= {day: found.get(self.days.start(day)) for day in missing}
        return [one for day in days if (one := self._histories[day]) and one.voices["word"].total]

    def remember(self, day: int, counted: Counted) -> None:
        """A day that was just counted need not be read back, and may not be stored yet."""
        self._histories[day] = counted.history

    def _tallies(
        self, plans: Sequence[BatchPlan], with_grams: bool = False
    ) -> Iterator[tuple[Facts, Tally]]:
        """Stories ask again for what was just counted, so the latest is remembered."""
        if not plans:
            return
        if len(plans) == 1 and plans[0] in self._latest and not with_grams:
            yield self._latest[plans[0]]
            return

        def count(read: tuple[Facts, Sequence[CutText]]) -> tuple[Facts, Tally]:
            started = time.thread_time()
            found = tally(read[1], self.segmenter, with_grams)
            if self._rest:
                self._rest(time.thread_time() - started)
            return read[0], found

        self._latest = {}
        tallies = _map_ahead(count, read_batches(self.database, self.selection, plans))
        yield from islice(tallies, len(plans) - 1)
        self._latest = {plans[-1]: next(tallies)}
        yield self._latest[plans[-1]]

    def _whole_days(self, span: Span) -> Span | None:
        first, last = self.days.number(span[0] - 1) + 1, self.days.number(span[1])
        return (self.days.start(first), self.days.start(last)) if first < last else None

    def _days_with_documents(self, spans: Sequence[Span]) -> list[Span]:
        starts = counted_days(self.database, self.selection.watch, spans)
        return [self.days.span(self.days.number(start)) for start in starts]

    def _read_histories(self, days: list[int]) -> dict[int, History]:
        if self._is_stored:
            starts = list(map(self.days.start, days))
            return read_histories(self.database, self.selection.watch, starts)
        spans = self._days_with_documents(self.days.spans(days))
        counted = self.count_each(spans, with_grams=True)
        return {span[0]: one.history for span, one in counted}


def _edges(span: Span, whole_days: Span) -> list[Span]:
    edges = (span[0], whole_days[0]), (whole_days[1], span[1])
    return [(start, end) for start, end in edges if start < end]


def _map_ahead(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Maps in a thread, which works on one item while the caller uses the last and gets the next.

    An error is raised in place of its result. `work` must write nothing, since it may outlast a
    caller that gives up.
    """
    pool = ThreadPoolExecutor(1, "ahead")
    pending: collections.deque[Future[Result]] = collections.deque()
    try:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > 1:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
