"""Series and turning points: kept up to date for a watch, or computed for any selection."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Container, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice, product

from streams.core.grid import GRAINS, Grain, Grid, Span
from streams.emotion.series import sql as store
from streams.emotion.series.buckets import (
    REACH_FORWARD,
    Bucket,
    adjusted,
    build_series,
    empty,
    reach_back,
    roll_up,
)
from streams.emotion.series.estimator import Estimator
from streams.emotion.series.sql import SERIES_KINDS, Row
from streams.emotion.series.stored_estimators import estimator_of
from streams.emotion.series.totals import NO_DOCUMENTS, Totals
from streams.store.clickhouse import Database
from streams.store.generations import Generation
from streams.watches.changes import Change
from streams.watches.selection import EVERY_KIND, Selection

LONGEST_CHUNK = 4000  # buckets rewritten at a time, which bounds memory
_ROWS_A_WRITE = 4000


def refresh_series(generation: Generation, changes: Sequence[Change]) -> None:
    """Rewrites every row that depends on the changed buckets.

    Nothing is skipped for being equal to what is stored: a worker that has lost its partition
    may still write, and only a row of a later version shuts it out.
    """
    for watch, starts, version in changes:
        rows = _rewritten(generation, watch, starts)
        while some := list(islice(rows, _ROWS_A_WRITE)):
            store.write_buckets(generation.database, watch, version, some)


def series_of(
    generation: Generation, selection: Selection, grain: Grain, span: Span
) -> list[Bucket]:
    """Returns the buckets with documents that start in `span`."""
    estimator = estimator_of(generation, selection.watch)
    if selection == Selection(selection.watch, selection.kind):
        return adjusted(store.read_buckets(generation.database, selection, grain, span), estimator)
    settings = generation.analysis
    grid = Grid(grain, settings.zone)
    spans = [_inputs(grid, span)]
    totals = store.count_totals(generation.database, estimator.correction, selection, spans)
    buckets = build_series(
        roll_up(totals[EVERY_KIND], grid), grid, settings.emotion.smoothing, estimator
    )
    return adjusted([one for one in buckets if span[0] <= one.start < span[1]], estimator)


def unsmoothed_series_of(
    generation: Generation, selection: Selection, grain: Grain, span: Span
) -> list[Bucket]:
    """Returns buckets with their own figures alone, reading nothing outside `span`.

    The span must hold whole buckets.
    """
    grid = Grid(grain, generation.analysis.zone)
    estimator = estimator_of(generation, selection.watch)
    totals = store.count_totals(generation.database, estimator.correction, selection, [span])
    buckets = [
        replace(empty(grid.start(n)), totals=row, own=estimator.unadjusted.estimate(row).rounded())
        for n, row in sorted(roll_up(totals[EVERY_KIND], grid).items())
        if row[0]
    ]
    return adjusted(buckets, estimator)


def _rewritten(generation: Generation, watch: str, starts: Collection[int]) -> Iterator[Row]:
    """The longer buckets are added up from the 5-minute ones, as those go by."""
    database, settings = generation.database, generation.analysis
    estimator = estimator_of(generation, watch)
    rows = partial(_rows, settings.emotion.smoothing, estimator)
    fine, *longer = (Grid(grain, settings.zone) for grain in GRAINS)
    changed = {grid: set(map(grid.number, starts)) for grid in (fine, *longer)}
    sums: dict[Grid, dict[str, Totals]] = {grid: defaultdict(dict) for grid in longer}

    for chunk, near in _chunks(fine, changed[fine]):
        counted = store.count_totals(
            database, estimator.correction, Selection(watch), fine.spans(near)
        )
        totals = _updated(database, watch, fine, chunk, near, counted)
        for grid, kind in product(longer, SERIES_KINDS):
            sums[grid][kind] |= _added_up(totals[kind], grid, changed[grid], chunk)
        yield from rows(fine, chunk, near, totals)
    for grid in longer:
        for chunk, near in _chunks(grid, changed[grid]):
            totals = _updated(database, watch, grid, chunk, near, sums[grid])
            yield from rows(grid, chunk, near, totals)


def _chunks(grid: Grid, changed: Collection[int]) -> Iterator[tuple[Span, list[int]]]:
    """Yields the spans of rows to rewrite, each with the changed buckets that it depends on."""
    numbers = sorted(changed)
    for start, end in grid.spans(numbers, before=REACH_FORWARD, after=reach_back(grid)):
        last = grid.number(end)
        for first in range(grid.number(start), last, LONGEST_CHUNK):
            chunk = grid.start(first), grid.start(min(first + LONGEST_CHUNK, last))
            low, high = (bisect_left(numbers, grid.number(at)) for at in _inputs(grid, chunk))
            yield chunk, numbers[low:high]


def _inputs(grid: Grid, span: Span) -> Span:
    """Returns the span of buckets that the rows of `span` depend on."""
    first, last = grid.number(span[0]), grid.number(span[1])
    return grid.start(first - reach_back(grid)), grid.start(last + REACH_FORWARD + 1)


def _updated(
    database: Database,
    watch: str,
    grid: Grid,
    chunk: Span,
    changed: Sequence[int],
    fresh: Mapping[str, Totals],
) -> dict[str, Totals]:
    """Returns the totals of the chunk's inputs: fresh where changed, and elsewhere as stored."""
    starts = list(map(grid.start, changed))
    stored = store.read_totals(database, watch, grid.grain, _inputs(grid, chunk))
    return {
        kind: stored[kind] | {start: fresh[kind].get(start, NO_DOCUMENTS) for start in starts}
        for kind in SERIES_KINDS
    }


def _added_up(totals: Totals, grid: Grid, wanted: Container[int], chunk: Span) -> Totals:
    """Adds up the longer buckets that reach into the chunk.

    The last chunk to reach one has all of it.
    """
    reached = range(grid.number(chunk[0]), grid.number(chunk[1] - 1) + 1)
    sums = roll_up(totals, grid)
    return {grid.start(n): sums.get(n, NO_DOCUMENTS) for n in reached if n in wanted}


def _rows(
    smoothing: int | None,
    estimator: Estimator,
    grid: Grid,
    chunk: Span,
    changed: Sequence[int],
    totals: Mapping[str, Totals],
) -> Iterator[Row]:
    """A changed bucket that has no document left gets an empty one."""
    wanted = range(*map(grid.number, chunk))
    starts = [grid.start(number) for number in changed if number in wanted]
    for kind, by_start in totals.items():
        numbered = {grid.number(start): row for start, row in by_start.items()}
        built = {b.start: b for b in build_series(numbered, grid, smoothing, estimator, wanted)}
        emptied = (empty(start) for start in starts if start not in built)
        yield from ((grid.grain, kind, bucket) for bucket in (*built.values(), *emptied))
