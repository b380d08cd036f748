"""What volume is judged against: the level and the observed spread of the days before."""

import numpy as np

from streams.core.arrays import Flags, Floats, Integers, Places
from streams.emotion.series.contrast import CYCLES, FEWEST_DOCUMENTS, Contrast, lower_median
from streams.emotion.series.smoothing import (
    EVERY_BUCKET,
    WIDEST_HALF_WIDTH,
    Running,
    moving_sum,
    ratio,
)

SPREADS = 4
# Silence after this many buckets in a row with documents is a gap in collection, not a quiet spell.
STEADY_BUCKETS = 12


def volume_reach(cycle: int) -> int:
    return CYCLES * cycle + WIDEST_HALF_WIDTH + STEADY_BUCKETS


def may_be_judged(numbers: Integers, documents: Integers, half_widths: Integers) -> Flags:
    """No other bucket can have a turn, in volume or in any mean."""
    near = moving_sum(numbers, documents, -half_widths, half_widths)
    return (near >= FEWEST_DOCUMENTS) | _is_surrounded(numbers, half_widths)


def volume_contrast(
    numbers: Integers,
    documents: Integers,
    half_widths: Integers,
    cycle: int,
    only: Places | slice = EVERY_BUCKET,
) -> Contrast:
    """`cycle` is the length of the rhythm in buckets."""
    widths = 2 * half_widths[only] + 1
    near = moving_sum(numbers, documents, -half_widths, half_widths)[only]
    smooth = near / widths
    levels, variances, same_hours = _earlier_cycles(numbers, documents, half_widths, cycle, only)
    # Of two days the lower counts, since the last may hold the start of the surge itself.
    baseline = lower_median(levels)
    # Counts vary at least as much as a Poisson process, however steady the baseline looks.
    threshold = SPREADS * np.sqrt(
        np.maximum(lower_median(variances), np.maximum(baseline, 1 / widths))
    )
    judged = np.where(
        smooth > baseline,
        near >= FEWEST_DOCUMENTS,
        (baseline * widths >= FEWEST_DOCUMENTS) & _is_surrounded(numbers, half_widths)[only],
    )
    threshold[~judged] = np.nan
    by_the_clock = lower_median(same_hours)
    chance = np.sqrt((smooth + by_the_clock) / widths)
    margin = np.maximum(threshold / 2, SPREADS * chance)
    usual, moved = ((by_the_clock, margin),), np.sign(smooth - baseline)
    return Contrast(smooth, baseline, threshold, usual, smooth, baseline, moved)


def _is_surrounded(numbers: Integers, half_widths: Integers) -> Flags:
    """The bucket beside a gap, or the last of the data, is only partly filled."""
    around = moving_sum(numbers, np.ones_like(numbers), -half_widths - 1, half_widths + 1)
    surrounded: Flags = around == 2 * half_widths + 3
    return surrounded


def _earlier_cycles(
    numbers: Integers, documents: Integers, half_widths: Integers, cycle: int, only: Places | slice
) -> tuple[list[Floats], list[Floats], list[Floats]]:
    """Returns each earlier cycle's mean, variance and level at the same time.

    They are NaN if that time went unobserved.
    """
    observed = _Observed(numbers)
    powers = Running(numbers, np.column_stack([documents, documents**2]))
    here, half_widths = numbers[only], half_widths[only]
    # Nothing is known of the time before the first document within reach.
    origin = numbers[np.searchsorted(numbers, here - half_widths - CYCLES * cycle)]

    def moments(first: Integers, last: Integers) -> Integers:
        buckets = observed.between(np.maximum(here + first, origin), here + last)
        return np.column_stack([buckets, powers.between(here + first, here + last)])

    levels, variances, same_hours = [], [], []
    for ago in range(cycle, CYCLES * cycle + 1, cycle):
        first = -ago - half_widths
        whole, then = moments(first, first + cycle - 1), moments(first, half_widths - ago)
        seen = observed.between(np.maximum(here - ago, origin), here - ago) > 0
        levels.append(np.where(seen, _mean(whole), np.nan))
        variances.append(np.where(seen, _variance(whole), np.nan))
        same_hours.append(np.where(seen, _mean(then), np.nan))
    return levels, variances, same_hours


def _mean(moments: Integers) -> Floats:
    return ratio(moments[:, 1], moments[:, 0])


def _variance(moments: Integers) -> Floats:
    return np.maximum(ratio(moments[:, 2], moments[:, 0]) - _mean(moments) ** 2, 0)


class _Observed:
    """Counts the buckets that hold documents, and the empty ones that are true zeros."""

    def __init__(self, numbers: Integers) -> None:
        self._numbers = numbers
        recent = moving_sum(numbers, np.ones_like(numbers), 1 - STEADY_BUCKETS, 0)
        self._sparse = recent < STEADY_BUCKETS
        self._running = np.append(1, np.where(self._sparse[:-1], np.diff(numbers), 1)).cumsum()

    def between(self, first: Integers, last: Integers) -> Integers:
        return (self._through(last) - self._through(first - 1)).clip(min=0)

    def _through(self, last: Integers) -> Integers:
        at = np.searchsorted(self._numbers, last, side="right") - 1
        zeros = np.where(self._sparse[at], last - self._numbers[at], 0)
        return np.where(at >= 0, self._running[at] + zeros, 0)
