"""From the totals of buckets to a smoothed series with its turning points."""

import math
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from streams.core.arrays import Integers
from streams.core.grid import Grain, Grid
from streams.core.labels import EMOTIONS, SCALE
from streams.emotion.series import smoothing, turns
from streams.emotion.series.contrast import mean_contrasts, mean_reach, standard_error
from streams.emotion.series.estimator import estimate_means, known
from streams.emotion.series.turns import Turn
from streams.emotion.series.volume import volume_contrast, volume_reach

MEANS = ("polarity", *EMOTIONS)

# What a bucket's documents add up to. `labelled` ones have a score for each emotion too.
TOTALS = (
    "documents",
    "scored",
    "labelled",
    *(f"{name}_{moment}" for name in MEANS for moment in ("sum", "squares")),
)
NO_DOCUMENTS: Integers = np.zeros(len(TOTALS), np.int64)

# A bucket's row depends on this many buckets after it, and on `reach_back` buckets before it.
REACH_FORWARD = turns.SURROUNDINGS + smoothing.WIDEST_HALF_WIDTH

# The buckets in which life repeats itself: a day, or for days a week.
_CYCLE: dict[Grain, int] = {"5m": 288, "1h": 24, "1d": 7}
# For each of MEANS, where its count, sum and sum of squares are in TOTALS.
MOMENTS = {
    name: [
        TOTALS.index(column)
        for column in (
            "scored" if name == "polarity" else "labelled",
            f"{name}_sum",
            f"{name}_squares",
        )
    ]
    for name in MEANS
}


Totals = dict[int, Integers]  # by the start of a bucket


@dataclass(frozen=True)
class Bucket:
    start: int
    totals: list[int]
    smooth: list[float | None]  # in the order of MEANS
    smooth_errors: list[float | None]  # their standard errors
    turns: list[Turn]
    settles_at: int  # once data reaches this time, later buckets cannot move these turns

    @cached_property
    def means(self) -> dict[str, float | None]:
        """The bucket's own polarity and shares, by their names in MEANS."""
        _, scored, labelled, *moments = self.totals
        return dict(zip(MEANS, known(estimate_means(scored, labelled, moments[::2])), strict=True))


def reach_back(grid: Grid) -> int:
    cycle = _CYCLE[grid.grain]
    return turns.MEMORY + max(mean_reach(cycle), volume_reach(cycle))


def empty(start: int) -> Bucket:
    return Bucket(start, NO_DOCUMENTS.tolist(), [None] * len(MEANS), [None] * len(MEANS), [], start)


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
    only: Container[int] | None = None,
) -> list[Bucket]:
    """Returns the buckets that hold documents, or those of them whose numbers are in `only`.

    `length` fixes the moving average's, in buckets.
    """
    numbers = np.array(sorted(number for number, row in totals.items() if row[0]), np.int64)
    if not len(numbers):
        return []
    table = np.array([totals[number] for number in numbers.tolist()], np.int64)
    moments = table[:, list(MOMENTS.values())]
    polarity = table[:, MOMENTS["polarity"]]
    half_widths = (
        np.full(len(numbers), length // 2)
        if length
        else smoothing.half_widths(numbers, smoothing.ratio(polarity[:, 1], polarity[:, 0]))
    )
    cycle = _CYCLE[grid.grain]
    means = mean_contrasts(numbers, moments, half_widths, cycle)
    volume = volume_contrast(numbers, table[:, 0], half_widths, cycle)
    found: list[list[Turn]] = [[] for _ in numbers]
    for name, contrast in zip((*MEANS, "volume"), (*means, volume), strict=True):
        for position, turn in turns.find_turns(name, numbers, contrast):
            found[position].append(turn)
    smooth = np.column_stack([contrast.smooth for contrast in means]).round(6)
    near = smoothing.moving_sum(numbers, moments, -half_widths, half_widths)
    errors = (standard_error(near) / SCALE).round(6)
    return [
        Bucket(
            start=grid.start(number),
            totals=table[position].tolist(),
            smooth=known(smooth[position]),
            smooth_errors=known(errors[position]),
            turns=found[position],
            settles_at=grid.start(number + REACH_FORWARD + 1),
        )
        for position, number in enumerate(numbers.tolist())
        if only is None or number in only
    ]


def count_of(bucket: Bucket, name: str) -> int:
    """Returns the number of documents that this one of MEANS is taken over."""
    return bucket.totals[MOMENTS[name][0]]


def mean_of(bucket: Bucket, name: str) -> float | None:
    return bucket.means[name]


def error_of(bucket: Bucket, name: str) -> float | None:
    """The standard error of `mean_of`. One document shows no spread, and has none."""
    count, total, squares = (bucket.totals[column] for column in MOMENTS[name])
    if count < 2:
        return None
    return math.sqrt((count * squares - total**2) / (count - 1)) / count / SCALE


class MoodSums(NamedTuple):
    """Scores are in the fixed point of `labels.SCALE`."""

    documents: int = 0
    scored: int = 0
    labelled: int = 0  # those with a score for each emotion too
    speakers: int = 0  # of the scored: their distinct authors or wordings, whichever are fewer
    polarity: int = 0
    polarity_squares: int = 0
    shares: Sequence[int] = ()

    @property
    def means(self) -> dict[str, float | None]:
        """The mean polarity and each emotion's share, by their names in MEANS."""
        sums = [self.polarity, *(self.shares or [0] * len(EMOTIONS))]
        means = estimate_means(self.scored, self.labelled, sums)
        return dict(zip(MEANS, known(means), strict=True))
