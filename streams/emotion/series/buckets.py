"""From the totals of buckets to a smoothed series with its turning points."""

import math
from collections import defaultdict
from collections.abc import Container, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from streams.core.arrays import Flags, Integers
from streams.core.grid import Grain, Grid
from streams.emotion.series import smoothing, turns
from streams.emotion.series.contrast import mean_contrasts, mean_reach
from streams.emotion.series.estimator import Estimate, Estimator
from streams.emotion.series.lone_days import with_lone_days
from streams.emotion.series.tables import Table, near_any, starts_of
from streams.emotion.series.totals import DOCUMENTS, LABELLED, MEANS, NO_DOCUMENTS, SCORED, SUMS
from streams.emotion.series.turns import Turn
from streams.emotion.series.volume import may_be_judged, volume_contrast, volume_reach

# A bucket's row depends on this many buckets after it, and on `reach_back` buckets before it.
REACH_FORWARD = turns.SURROUNDINGS + smoothing.WIDEST_HALF_WIDTH
TURNING = (*MEANS, "volume")  # the series that have turns, in the order of a bucket's

# The buckets in which life repeats itself: a day, or for days a week.
_CYCLE: dict[Grain, int] = {"5m": 288, "1h": 24, "1d": 7}
_UNKNOWN = Estimate(*np.full((len(Estimate._fields), len(MEANS)), np.nan))


@dataclass(frozen=True, eq=False)
class Bucket:
    start: int
    totals: Integers
    own: Estimate
    smooth: Estimate
    turns: list[Turn]
    settles_at: int  # once data reaches this time, later buckets cannot move these turns

    @property
    def documents(self) -> int:
        return int(self.totals[DOCUMENTS])

    @property
    def scored(self) -> int:
        return int(self.totals[SCORED])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Bucket) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def _key(self) -> tuple[object, ...]:
        figures = np.nan_to_num([self.own, self.smooth], nan=np.inf).ravel().tolist()
        return self.start, *self.totals.tolist(), *figures, *self.turns, self.settles_at


class Series(NamedTuple):
    """Buckets by columns. They may be those of several series."""

    starts: Integers
    totals: Integers
    own: Estimate
    smooth: Estimate
    turns: Mapping[int, list[Turn]]  # by row, of those that have any
    settles_at: Integers

    def buckets(self) -> list[Bucket]:
        own, smooth = map(Estimate, *self.own), map(Estimate, *self.smooth)
        found = (self.turns.get(row, []) for row in range(len(self.starts)))
        starts, settles_at = self.starts.tolist(), self.settles_at.tolist()
        return list(map(Bucket, starts, self.totals, own, smooth, found, settles_at))


def reach_back(grid: Grid) -> int:
    cycle = _CYCLE[grid.grain]
    return turns.MEMORY + max(mean_reach(cycle), volume_reach(cycle))


def empty(start: int) -> Bucket:
    return Bucket(start, NO_DOCUMENTS, _UNKNOWN, _UNKNOWN, [], start)


def roll_up(finer: Mapping[int, Integers], grid: Grid) -> dict[int, Integers]:
    """Totals by the start of a bucket become totals by the number of a bucket of `grid`."""
    totals: dict[int, Integers] = {}
    for start, addend in finer.items():
        number = grid.number(start)
        totals[number] = totals.get(number, NO_DOCUMENTS) + addend
    return totals


def build_series(
    totals: Mapping[int, Integers],
    grid: Grid,
    length: int | None,
    estimator: Estimator,
    only: Container[int] | None = None,
) -> list[Bucket]:
    """Returns the buckets that hold documents, or those of them whose numbers are in `only`."""
    numbers = sorted(number for number, row in totals.items() if row[DOCUMENTS])
    if not numbers:
        return []
    table = Table(np.array(numbers, np.int64), np.array([totals[n] for n in numbers], np.int64))
    wanted = np.array([only is None or number in only for number in numbers])
    return smoothed(table, wanted, grid, length, estimator).buckets()


def smoothed(
    table: Table, wanted: Flags, grid: Grid, length: int | None, estimator: Estimator
) -> Series:
    """Returns the `wanted` rows of a table whose every row has documents.

    `length` fixes the moving average's, in buckets. The figures are `adjusted` later.
    """
    keys, totals = table
    estimator = estimator.unadjusted
    polarity = smoothing.ratio(totals[:, SUMS][:, 0], totals[:, SCORED])
    half_widths = (
        np.full(len(keys), length // 2) if length else smoothing.half_widths(keys, polarity)
    )
    rows, widths = table.where(wanted), half_widths[wanted]
    close = table.where(near_any(keys, rows.keys, *[widths.max(initial=0)] * 2))
    near = smoothing.Running(*close).between(rows.keys - widths, rows.keys + widths)
    return Series(
        starts=starts_of(rows.keys, grid),
        totals=rows.totals,
        own=estimator.estimate(rows.totals).rounded(),
        smooth=estimator.estimate(near).rounded(),
        turns=_turns(table, wanted, half_widths, grid, estimator),
        settles_at=starts_of(rows.keys + REACH_FORWARD + 1, grid),
    )


def emptied(table: Table, grid: Grid) -> Series:
    """Returns what `empty` does, for a table without documents."""
    starts = starts_of(table.keys, grid)
    unknown = Estimate(*np.full((len(Estimate._fields), len(starts), len(MEANS)), np.nan))
    return Series(starts, table.totals, unknown, unknown, {}, starts)


def _turns(
    table: Table, wanted: Flags, half_widths: Integers, grid: Grid, estimator: Estimator
) -> dict[int, list[Turn]]:
    """By their places among the wanted rows. Most buckets of most watches are too thin to test."""
    judged = wanted & may_be_judged(table.keys, table.totals[:, DOCUMENTS], half_widths)
    if not judged.any():
        return {}
    suspects, rows = table.keys[judged], wanted.cumsum() - 1
    read = near_any(table.keys, suspects, reach_back(grid), REACH_FORWARD)
    numbers, totals = table.where(read)
    half_widths, judged, rows = half_widths[read], judged[read], rows[read]
    rivals = near_any(numbers, suspects, turns.MEMORY + turns.SURROUNDINGS, turns.SURROUNDINGS)
    only, cycle = np.flatnonzero(rivals), _CYCLE[grid.grain]

    contrasts = mean_contrasts(numbers, totals, half_widths, cycle, estimator, only)
    contrasts.append(volume_contrast(numbers, totals[:, DOCUMENTS], half_widths, cycle, only))
    if grid.grain == "1d":
        contrasts = with_lone_days(contrasts, numbers, totals, cycle, estimator, only)
    found = defaultdict(list)
    for name, contrast in zip(TURNING, contrasts, strict=True):
        for position, turn in turns.find_turns(name, numbers[only], contrast):
            if judged[only[position]]:
                found[int(rows[only[position]])].append(turn)
    return dict(found)


def adjusted(buckets: list[Bucket], estimator: Estimator) -> list[Bucket]:
    """Applies a watch's adjustment. It moves a turn and its baseline alike."""
    if not (estimator.adjustment and buckets):
        return buckets
    own, smooth = (
        estimator.adjusted(Estimate(*np.stack(some, axis=1))).rounded()
        for some in ([one.own for one in buckets], [one.smooth for one in buckets])
    )
    return [
        replace(
            bucket,
            own=own.at(at),
            smooth=smooth.at(at),
            turns=[_adjusted(turn, bucket, own.at(at), smooth.at(at)) for turn in bucket.turns],
        )
        for at, bucket in enumerate(buckets)
    ]


def _adjusted(turn: Turn, bucket: Bucket, own: Estimate, smooth: Estimate) -> Turn:
    """The value of a lone day's turn is the day's own, and that of any other is the average."""
    if turn.series not in MEANS:
        return turn
    at = MEANS.index(turn.series)
    is_lone = abs(turn.value - bucket.own.means[at]) < abs(turn.value - bucket.smooth.means[at])
    return turn._replace(value=float((own if is_lone else smooth).means[at]))


def count_of(bucket: Bucket, name: str) -> int:
    """Returns the number of documents that this one of MEANS is taken over."""
    return int(bucket.totals[SCORED if name == "polarity" else LABELLED])


def mean_of(bucket: Bucket, name: str) -> float | None:
    mean = float(bucket.own.means[MEANS.index(name)])
    return None if math.isnan(mean) else mean
