"""Series and turning points: kept up to date for the watches, or computed for any selection."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

import numpy as np

from streams.core.arrays import Flags, Integers
from streams.core.grid import GRAINS, Grain, Grid, Span
from streams.emotion.series import sql as store
from streams.emotion.series.buckets import (
    REACH_FORWARD,
    Bucket,
    Series,
    adjusted,
    emptied,
    reach_back,
    smoothed,
)
from streams.emotion.series.counting import count_selection, count_watches
from streams.emotion.series.estimator import Estimator
from streams.emotion.series.sql import SERIES_KINDS
from streams.emotion.series.stored_estimators import estimator_of
from streams.emotion.series.tables import (
    LANE,
    NO_ROWS,
    Table,
    added,
    keys_of,
    near_any,
    regridded,
    rolled_up,
    starts_of,
    zeros,
)
from streams.store.generations import Generation
from streams.watches.changes import Change
from streams.watches.selection import Selection

# These bound memory. A 5-minute bucket has three rows of a kilobyte.
LONGEST_CHUNK = 4000  # buckets of a series that are rewritten at a time
LARGEST_GROUP = 8000  # buckets, changed or read, of the watches that are refreshed together
_ROWS_AT_ONCE = 5000  # the arithmetic holds a dozen arrays of their size
_BYTES_A_WRITE = 8 << 20
_FEW_SPANS = 16
_SHORT_GAP = 24  # buckets
_LEAST_OF_A_WATCH = 25  # buckets: it has hours and days too, and its name goes into queries


def refresh_series(generation: Generation, changes: Sequence[Change]) -> None:
    """Rewrites every row that depends on the changed buckets. A watch has one change at most.

    Nothing is skipped for being equal to what is stored: a worker that has lost its partition
    may still write, and only a row of a later version shuts it out.
    """
    if not (changes := [change for change in changes if change.buckets]):
        return
    if len({change.watch for change in changes}) < len(changes):
        raise ValueError("a watch has several changes")
    estimator = estimator_of(generation, changes[0].watch).unadjusted
    blocks: list[bytes] = []
    for group in _groups(generation, changes):
        for grain, keys, series in _rewritten(generation, estimator, group):
            if len(keys):
                blocks.append(store.block_of(group, grain, keys, series))
            if sum(map(len, blocks)) >= _BYTES_A_WRITE:
                store.write_blocks(generation.database, blocks)
                blocks = []
    store.write_blocks(generation.database, blocks)


def series_of(
    generation: Generation, selection: Selection, grain: Grain, span: Span
) -> list[Bucket]:
    """Returns the buckets with documents that start in `span`."""
    estimator = estimator_of(generation, selection.watch)
    if selection == Selection(selection.watch, selection.kind):
        return adjusted(store.read_buckets(generation.database, selection, grain, span), estimator)
    settings = generation.analysis
    grid = Grid(grain, settings.zone)
    table = _counted(generation, estimator, selection, grid, _inputs(grid, span))
    starts = starts_of(table.keys, grid)
    wanted = (span[0] <= starts) & (starts < span[1])
    series = smoothed(table, wanted, grid, settings.emotion.smoothing, estimator)
    return adjusted(series.buckets(), estimator)


def unsmoothed_series_of(
    generation: Generation, selection: Selection, grain: Grain, span: Span
) -> list[Bucket]:
    """Returns buckets with their own figures alone, reading nothing outside `span`.

    The span must hold whole buckets.
    """
    grid = Grid(grain, generation.analysis.zone)
    estimator = estimator_of(generation, selection.watch)
    table = _counted(generation, estimator, selection, grid, span)
    own = estimator.unadjusted.estimate(table.totals).rounded()
    return adjusted(emptied(table, grid)._replace(own=own).buckets(), estimator)


def unsmoothed_series_by_set(
    fine: Table, estimator: Estimator, count: int, grid: Grid
) -> list[list[Bucket]]:
    """Each set's buckets, with the model's own figures, from the totals of its 5-minute ones."""
    table = rolled_up(fine, Grid("5m", grid.zone), grid)
    lanes = (table.where(table.keys // LANE == lane) for lane in range(count))
    return [
        emptied(one, grid)._replace(own=estimator.unadjusted.estimate(one.totals)).buckets()
        for one in lanes
    ]


def _counted(
    generation: Generation, estimator: Estimator, selection: Selection, grid: Grid, span: Span
) -> Table:
    """Returns the one series of all the selection's documents."""
    table = count_selection(generation.database, estimator.correction, selection, [span])
    return rolled_up(table.where(table.keys < LANE), Grid("5m", grid.zone), grid)


def _groups(generation: Generation, changes: Sequence[Change]) -> Iterator[list[Change]]:
    """The watches of a group share their queries and their arithmetic."""
    fine = Grid("5m", generation.analysis.zone)
    numbers = set(map(fine.number, set().union(*(change.buckets for change in changes))))
    spans = _surroundings(fine, numbers)
    if (
        len(changes) * sum(fine.number(end) - fine.number(start) for start, end in spans)
        <= LARGEST_GROUP
    ):
        yield list(changes)
        return
    stored = store.count_buckets(generation.database, spans)
    group: list[Change] = []
    size = 0
    for change in changes:
        own = stored[change.watch] + len(change.buckets) + _LEAST_OF_A_WATCH
        if group and size + own > LARGEST_GROUP:
            yield group
            group, size = [], 0
        group.append(change)
        size += own
    yield group


def _rewritten(
    generation: Generation, estimator: Estimator, group: Sequence[Change]
) -> Iterator[tuple[Grain, Integers, Series]]:
    """Yields rows with their keys. The longer buckets are added up as the 5-minute ones go by."""
    database, settings = generation.database, generation.analysis
    watches = [change.watch for change in group]
    fine, *longer = (Grid(grain, settings.zone) for grain in GRAINS)
    changed = {fine: _keys_of(group, fine)}
    changed |= {grid: np.unique(regridded(changed[fine], fine, grid)) for grid in longer}
    numbers = {grid: np.unique(keys % LANE).tolist() for grid, keys in changed.items()}
    unread = {grid: _surroundings(grid, numbers[grid]) for grid in longer}
    stored: dict[Grid, Table] = {}
    fresh = dict.fromkeys(longer, NO_ROWS)

    for grid in (fine, *longer):
        for chunk, near in _chunks(grid, numbers[grid]):
            if grid == fine:
                fresh[fine] = count_watches(
                    database, estimator.correction, watches, _covering(fine, near)
                )
                stored |= store.read_tables(
                    database, watches, {fine: [_inputs(fine, chunk)], **unread}
                )
                unread = {}
            table = _updated(stored[grid], fresh[grid], changed[grid])
            for whole in longer if grid == fine else ():
                fresh[whole] = _added_up(fresh[whole], table, fine, whole, changed[whole], chunk)

            in_chunk = partial(_lie_in, grid, chunk)
            for part in table.in_parts(_ROWS_AT_ONCE):
                wanted = near_any(part.keys, changed[grid], REACH_FORWARD, reach_back(grid))
                wanted &= in_chunk(part.keys)
                series = smoothed(part, wanted, grid, settings.emotion.smoothing, estimator)
                yield grid.grain, part.keys[wanted], series
            # A changed bucket that has no document left gets an empty row.
            left = changed[grid][in_chunk(changed[grid]) & ~near_any(changed[grid], table.keys)]
            yield grid.grain, left, emptied(zeros(left), grid)


def _keys_of(group: Sequence[Change], fine: Grid) -> Integers:
    times = np.concatenate([np.fromiter(change.buckets, np.int64) for change in group])
    owners = np.repeat(np.arange(len(group)), [len(change.buckets) for change in group])
    keys = keys_of(owners * len(SERIES_KINDS), times, fine)
    return np.unique(keys[:, None] + LANE * np.arange(len(SERIES_KINDS)))


def _chunks(grid: Grid, changed: Sequence[int]) -> Iterator[tuple[Span, Sequence[int]]]:
    """Yields the spans of rows to rewrite, each with the changed buckets that it depends on."""
    for start, end in grid.spans(changed, before=REACH_FORWARD, after=reach_back(grid)):
        last = grid.number(end)
        for first in range(grid.number(start), last, LONGEST_CHUNK):
            chunk = grid.start(first), grid.start(min(first + LONGEST_CHUNK, last))
            low, high = (bisect_left(changed, grid.number(at)) for at in _inputs(grid, chunk))
            yield chunk, changed[low:high]


def _covering(fine: Grid, changed: Sequence[int]) -> list[Span]:
    """Many short spans take longer to plan than their gaps take to count."""
    spans = fine.spans(changed)
    return spans if len(spans) <= _FEW_SPANS else fine.spans(changed, after=_SHORT_GAP)


def _surroundings(grid: Grid, changed: Iterable[int]) -> list[Span]:
    """Returns the inputs of all the rows that depend on the changed buckets."""
    reach = reach_back(grid) + REACH_FORWARD + 1
    return grid.spans(changed, reach, reach)


def _inputs(grid: Grid, span: Span) -> Span:
    """Returns the span of buckets that the rows of `span` depend on."""
    first, last = grid.number(span[0]), grid.number(span[1])
    return grid.start(first - reach_back(grid)), grid.start(last + REACH_FORWARD + 1)


def _lie_in(grid: Grid, span: Span, keys: Integers) -> Flags:
    """Flags the buckets that reach into the span."""
    return (grid.number(span[0]) <= keys % LANE) & (keys % LANE <= grid.number(span[1] - 1))


def _updated(stored: Table, fresh: Table, changed: Integers) -> Table:
    """Returns fresh totals where they have changed, and elsewhere the stored ones."""
    return added(
        stored.where(~near_any(stored.keys, changed)), fresh.where(near_any(fresh.keys, changed))
    )


def _added_up(
    sums: Table, table: Table, fine: Grid, grid: Grid, changed: Integers, chunk: Span
) -> Table:
    """Adds up the changed longer buckets that reach into the chunk, in place of earlier `sums`.

    The last chunk to reach one has all of it.
    """
    reached = changed[_lie_in(grid, chunk, changed)]
    keys = regridded(table.keys, fine, grid)
    parts = Table(keys, table.totals).where(near_any(keys, reached))
    return added(sums.where(~near_any(sums.keys, reached)), parts)
