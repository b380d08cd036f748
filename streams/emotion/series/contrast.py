"""Sets a smoothed series beside what the buckets before each one would lead us to expect."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from streams.core.arrays import Floats, Integers
from streams.core.labels import SCALE
from streams.emotion.series.estimator import estimate_means
from streams.emotion.series.smoothing import WIDEST_HALF_WIDTH, moving_sum, ratio

BASELINE_BUCKETS = 48
FEWEST_DOCUMENTS = 20
STANDARD_ERRORS = 3.75
# In standard deviations of the documents' scores. A floor in points would be too high for a rare
# emotion, too low for polarity, and wrong for the next model.
SMALLEST_EFFECT = 0.15
SMALLEST_CHANGE = 0.015
CYCLES = 3  # earlier days that show the rhythm: the fewest whose median ignores an eventful one
_LONG_RUN_BUCKETS = 2 * BASELINE_BUCKETS
_LONG_RUN_MARGIN = 0.85  # of the threshold: a second full test would cost real turns
_PART_BUCKETS = 12


@dataclass(frozen=True)
class Contrast:
    """A turn must clear `baseline` by `threshold`, and every level in `usual` by its margin."""

    smooth: Floats
    baseline: Floats
    threshold: Floats  # NaN where there is too little to judge by
    usual: tuple[tuple[Floats, Floats], ...]  # a level, NaN where unknown, and a margin


def mean_reach(cycle: int) -> int:
    return max(CYCLES * cycle + BASELINE_BUCKETS, _LONG_RUN_BUCKETS) + WIDEST_HALF_WIDTH


def mean_contrasts(
    numbers: Integers, moments: Integers, half_widths: Integers, cycle: int
) -> list[Contrast]:
    """Returns a contrast for each of the means over documents.

    `moments` is by bucket, series, and count, sum or sum of squares.

    `cycle` is the length of the rhythm in buckets.
    """

    def near_and_before(ago: int) -> tuple[Integers, Integers]:
        first = -ago - half_widths
        return (
            moving_sum(numbers, moments, first, half_widths - ago),
            moving_sum(numbers, moments, first - BASELINE_BUCKETS, first - 1),
        )

    near, before = near_and_before(0)
    smooth, baseline = estimates(near), estimates(before)
    steady = variance(before) / SCALE**2
    # A few documents that happen to lack a rare emotion must not look certain of it.
    spread = np.maximum(variance(near) / SCALE**2, steady)
    error = np.sqrt(ratio(spread, near[..., 0]) + ratio(steady, before[..., 0]))
    least = np.maximum(SMALLEST_EFFECT * np.sqrt(steady), SMALLEST_CHANGE)
    threshold = np.maximum(STANDARD_ERRORS * error, least)
    threshold[np.minimum(near[..., 0], before[..., 0]) < FEWEST_DOCUMENTS] = np.nan
    margin = np.maximum(threshold / 2, least)

    # News comes by day and confessions by night: what rises at this hour every day is no turn.
    rises = []
    for days in range(1, CYCLES + 1):
        then, earlier = near_and_before(days * cycle)
        known = np.minimum(then[..., 0], earlier[..., 0]) >= FEWEST_DOCUMENTS // 2
        rises.append(np.where(known, mean(then) - mean(earlier), np.nan))
    by_the_clock = baseline + _median(rises) / SCALE

    # An incident's documents swamp the baseline, and the calm after it is no turn either.
    parts = [
        mean(
            moving_sum(numbers, moments, -half_widths - ago - _PART_BUCKETS, -half_widths - ago - 1)
        )
        for ago in range(0, _LONG_RUN_BUCKETS, _PART_BUCKETS)
    ]
    mostly = _median(parts) / SCALE
    return [
        Contrast(
            smooth[:, at],
            baseline[:, at],
            threshold[:, at],
            (
                (by_the_clock[:, at], margin[:, at]),
                (mostly[:, at], _LONG_RUN_MARGIN * threshold[:, at]),
            ),
        )
        for at in range(moments.shape[1])
    ]


def estimates(moments: Integers) -> Floats:
    """Returns each bucket's polarity and shares. Polarity is the first series of `moments`."""
    return estimate_means(moments[:, 0, 0], moments[:, 1, 0], moments[..., 1])


def mean(moments: Integers) -> Floats:
    return ratio(moments[..., 1], moments[..., 0])


def variance(moments: Integers) -> Floats:
    return np.maximum(ratio(moments[..., 2], moments[..., 0]) - mean(moments) ** 2, 0)


def standard_error(moments: Integers) -> Floats:
    """Returns the standard error of the mean, or NaN for fewer than two documents."""
    return np.sqrt(ratio(variance(moments), moments[..., 0] - 1))


def lower_median(layers: Sequence[Floats]) -> Floats:
    """Returns the lower median across the layers, ignoring NaN."""
    ordered = np.sort(layers, axis=0)
    known = np.isfinite(ordered).sum(axis=0, keepdims=True)
    middle: Floats = np.take_along_axis(ordered, (known - 1) // 2, axis=0)[0]
    return middle


def _median(layers: Sequence[Floats]) -> Floats:
    return (lower_median(layers) - lower_median([-layer for layer in layers])) / 2
