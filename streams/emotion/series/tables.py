"""The totals of many series in one array, so that a series costs no more than its rows.

The series lie one after another on one line of bucket numbers, each in a lane far longer than any
window. Whatever works on one series with gaps thus works on them all at once.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from streams.core.arrays import Flags, Integers, Places
from streams.core.grid import SECONDS, Grid
from streams.emotion.series.totals import TOTALS

LANE = 1 << 32  # buckets


class Table(NamedTuple):
    keys: Integers  # a row's lane times LANE, plus its bucket's number; in order
    totals: Integers

    def where(self, chosen: Flags | Places) -> "Table":
        return Table(self.keys[chosen], self.totals[chosen])

    def in_parts(self, rows: int) -> Iterator["Table"]:
        """Yields whole lanes, about so many rows at a time."""
        firsts = np.unique(self.keys.searchsorted(self.keys[::rows] // LANE * LANE))[1:]
        return map(Table, np.split(self.keys, firsts), np.split(self.totals, firsts))


def zeros(keys: Integers) -> Table:
    return Table(keys, np.zeros((len(keys), len(TOTALS)), np.int64))


NO_ROWS = zeros(np.zeros(0, np.int64))


def added(*tables: Table) -> Table:
    """Adds up the rows that have one key. These tables need not be in order."""
    keys = np.concatenate([table.keys for table in (NO_ROWS, *tables)])
    order = np.argsort(keys, kind="stable")
    totals = np.concatenate([table.totals for table in (NO_ROWS, *tables)])
    distinct, firsts, counts = np.unique(keys[order], return_index=True, return_counts=True)
    # By layers, since `add.reduceat` would go through the table once for each column.
    sums = totals[order[firsts]]
    for layer in range(1, counts.max(initial=0)):
        deep = np.flatnonzero(counts > layer)
        sums[deep] += totals[order[firsts[deep] + layer]]
    return Table(distinct, sums)


def rolled_up(table: Table, finer: Grid, grid: Grid) -> Table:
    if grid == finer:
        return table
    return added(Table(regridded(table.keys, finer, grid), table.totals))


def regridded(keys: Integers, finer: Grid, grid: Grid) -> Integers:
    return keys_of(keys // LANE, starts_of(keys, finer), grid)


def keys_of(lanes: Integers | int, times: Integers, grid: Grid) -> Integers:
    """Returns the keys of the buckets that hold these times."""
    if grid.grain != "1d":
        return lanes * LANE + (times.astype(np.int64) - grid.start(0)) // SECONDS[grid.grain]
    return lanes * LANE + _mapped(grid.number, times)


def starts_of(keys: Integers, grid: Grid) -> Integers:
    if grid.grain != "1d":
        return keys % LANE * SECONDS[grid.grain] + grid.start(0)
    return _mapped(grid.start, keys % LANE)


def _mapped(function: Callable[[int], int], values: Integers) -> Integers:
    """Days differ in length, so the calendar is asked, once for each distinct value."""
    distinct, places = np.unique(values, return_inverse=True)
    return np.fromiter(map(function, distinct.tolist()), np.int64)[places]


def near_any(keys: Integers, others: Integers, before: int = 0, after: int = 0) -> Flags:
    """Flags the keys that lie at most so far before or after one of `others`, which are sorted."""
    return np.searchsorted(others, keys - after) < np.searchsorted(others, keys + before, "right")
