"""From the totals of buckets to a smoothed series with its turning points."""

import math
from collections.abc import Container, Mapping
from dataclasses import dataclass, replace

import numpy as np

from streams.core.arrays import Integers
from streams.core.grid import Grain, Grid
from streams.emotion.series import smoothing, turns
from streams.emotion.series.contrast import mean_contrasts, mean_reach
from streams.emotion.series.estimator import Estimate, Estimator
from streams.emotion.series.lone_days import with_lone_days
from streams.emotion.series.totals import DOCUMENTS, LABELLED, MEANS, NO_DOCUMENTS, SCORED, SUMS
from streams.emotion.series.turns import Turn
from streams.emotion.series.volume import volume_contrast, volume_reach

# A bucket's row depends on this many buckets after it, and on `reach_back` buckets before it.
REACH_FORWARD = turns.SURROUNDINGS + smoothing.WIDEST_HALF_WIDTH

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
    """Returns the buckets that hold documents, or those of them whose numbers are in `only`.

    `length` fixes the moving average's, in buckets. The figures are `adjusted` later.
    """
    numbers = np.array(sorted(number for number, row in totals.items() if row[0]), np.int64)
    if not len(numbers):
        return []
    table = np.array([totals[number] for number in numbers.tolist()], np.int64)
    estimator = estimator.unadjusted
    polarity = smoothing.ratio(table[:, SUMS][:, 0], table[:, SCORED])
    half_widths = (
        np.full(len(numbers), length // 2) if length else smoothing.half_widths(numbers, polarity)
    )
    cycle = _CYCLE[grid.grain]
    contrasts = mean_contrasts(numbers, table, half_widths, cycle, estimator)
    contrasts.append(volume_contrast(numbers, table[:, DOCUMENTS], half_widths, cycle))
    if grid.grain == "1d":
        contrasts = with_lone_days(contrasts, numbers, table, cycle, estimator)
    found: list[list[Turn]] = [[] for _ in numbers]
    for name, contrast in zip((*MEANS, "volume"), contrasts, strict=True):
        for position, turn in turns.find_turns(name, numbers, contrast):
            found[position].append(turn)
    wanted = [at for at, number in enumerate(numbers.tolist()) if only is None or number in only]
    near = smoothing.moving_sum(numbers, table, -half_widths, half_widths)
    own, smooth = (estimator.estimate(rows[wanted]).rounded() for rows in (table, near))
    return [
        Bucket(
            start=grid.start(number),
            totals=table[position],
            own=own.at(place),
            smooth=smooth.at(place),
            turns=found[position],
            settles_at=grid.start(number + REACH_FORWARD + 1),
        )
        for place, (position, number) in enumerate(
            zip(wanted, numbers[wanted].tolist(), strict=True)
        )
    ]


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
