"""Series and turning points: kept up to date for a watch, or computed for any selection."""

from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from schemas.settings import Recipe
from streams.emotion.series import (
    NO_DOCUMENTS,
    REACH_FORWARD,
    Bucket,
    build_series,
    empty,
    reach_back,
    roll_up,
)
from streams.grid import GRAINS, Grain, Grid, Span
from streams.store import series as store
from streams.store.clickhouse import Database
from streams.store.generations import Generation
from streams.store.selection import EVERY_KIND, Selection
from streams.store.series import SERIES_KINDS, Totals

LONGEST_STRETCH = 4000  # buckets rewritten at a time, which bounds memory


def refresh_series(
    generation: Generation,
    watch: str,
    touched: Collection[int],
    erased: Collection[int],
    version: int,
) -> None:
    """Rewrites every row that depends on these 5-minute buckets.

    Nothing is skipped for being equal to what is stored: a worker that has lost its partition
    may still write, and only a row of a later version shuts it out.
    """
    database, zone = generation.database, generation.recipe.zone
    fine = Grid("5m", zone)
    starts = store.ever_matched(database, watch, fine.spans(map(fine.number, touched))) | {*erased}
    for grain in GRAINS:
        grid = Grid(grain, zone)
        changed = sorted(set(map(grid.number, starts)))
        for stretch in _stretches(grid, changed):
            inputs = _inputs(grid, stretch)
            near = changed[slice(*(bisect_left(changed, grid.number(edge)) for edge in inputs))]
            fresh = _fresh_totals(database, watch, grid, near)
            stored = store.read_totals(database, watch, grain, inputs)
            rows = {
                kind: _rebuild(generation.recipe, grid, stretch, stored[kind], fresh[kind], near)
                for kind in SERIES_KINDS
            }
            store.write_buckets(database, watch, grain, version, rows)


def series_of(
    generation: Generation, selection: Selection, grain: Grain, span: Span
) -> list[Bucket]:
    """The buckets with documents that start in `span`."""
    if selection == Selection(selection.watch, selection.kind):
        return store.read_buckets(generation.database, selection, grain, span)
    recipe = generation.recipe
    grid = Grid(grain, recipe.zone)
    totals = store.count_totals(generation.database, selection, [_inputs(grid, span)])[EVERY_KIND]
    buckets = build_series(roll_up(totals, grid), grid, recipe.emotion.smoothing)
    return [bucket for bucket in buckets if span[0] <= bucket.start < span[1]]


def unsmoothed_series_of(
    generation: Generation, selection: Selection, grain: Grain, span: Span
) -> list[Bucket]:
    """With totals alone, so nothing outside `span` is read. It holds whole buckets."""
    grid = Grid(grain, generation.recipe.zone)
    totals = store.count_totals(generation.database, selection, [span])[EVERY_KIND]
    return [
        replace(empty(grid.start(number)), totals=row.tolist())
        for number, row in sorted(roll_up(totals, grid).items())
        if row[0]
    ]


def _stretches(grid: Grid, changed: Collection[int]) -> Iterator[Span]:
    """The rows that depend on the changed buckets."""
    for start, end in grid.spans(changed, before=REACH_FORWARD, after=reach_back(grid)):
        last = grid.number(end)
        for first in range(grid.number(start), last, LONGEST_STRETCH):
            yield grid.start(first), grid.start(min(first + LONGEST_STRETCH, last))


def _inputs(grid: Grid, span: Span) -> Span:
    """The buckets that the rows of `span` depend on."""
    first, last = grid.number(span[0]), grid.number(span[1])
    return grid.start(first - reach_back(grid)), grid.start(last + REACH_FORWARD + 1)


def _fresh_totals(
    database: Database, watch: str, grid: Grid, numbers: Sequence[int]
) -> dict[str, Totals]:
    """From the documents, or from the next finer series, which has been rewritten already."""
    if not (place := GRAINS.index(grid.grain)):
        return store.count_totals(database, Selection(watch), grid.spans(numbers))
    starts = list(map(grid.start, numbers))
    return store.sum_totals(database, watch, GRAINS[place - 1], grid.spans(numbers), starts)


def _rebuild(
    recipe: Recipe,
    grid: Grid,
    stretch: Span,
    stored: Totals,
    fresh: Totals,
    changed: Sequence[int],
) -> list[Bucket]:
    totals = {grid.number(start): row for start, row in stored.items()}
    totals |= {number: fresh.get(grid.start(number), NO_DOCUMENTS) for number in changed}
    wanted = range(*map(grid.number, stretch))
    buckets = {start: empty(start) for start in (grid.start(n) for n in changed if n in wanted)}
    buckets |= {b.start: b for b in build_series(totals, grid, recipe.emotion.smoothing, wanted)}
    return list(buckets.values())
