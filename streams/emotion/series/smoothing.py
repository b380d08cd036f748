"""Moving sums over a series with gaps, and the length of its moving average."""

import numpy as np

from streams.core.arrays import Floats, Integers

NOISE_BUCKETS = 48  # how far back the scale of the noise is measured
FEWEST_FOR_NOISE = 12
USUAL_HALF_WIDTH = 2
WIDEST_HALF_WIDTH = 4


def moving_sum(
    numbers: Integers, values: Integers, first: Integers | int, last: Integers | int
) -> Integers:
    """Returns, for each bucket n, the sum of `values` over buckets n + first to n + last.

    `numbers` lists, in order, only the buckets that exist, so empty decades cost nothing.
    The sums are exact, and so do not depend on where the stretch at hand happens to begin.
    """
    running = np.concatenate([np.zeros((1, *values.shape[1:]), np.int64), values.cumsum(axis=0)])
    starts = np.searchsorted(numbers, numbers + first, side="left")
    ends = np.searchsorted(numbers, numbers + last, side="right")
    sums: Integers = running[ends] - running[starts]
    return sums


def ratio(sums: Integers | Floats | int, counts: Integers) -> Floats:
    """NaN where there is nothing to average."""
    means: Floats = sums / np.where(counts > 0, counts, np.nan)
    return means


def half_widths(numbers: Integers, raw: Floats) -> Integers:
    """How many buckets on each side to average: the typical gap between recent local extrema."""
    steps = np.where(np.diff(numbers) == 1, np.diff(raw), np.nan)
    bends = np.full(len(numbers), np.nan)
    bends[1:-1] = steps[:-1] * steps[1:]
    judged = moving_sum(numbers, np.isfinite(bends).astype(np.int64), -NOISE_BUCKETS, -1)
    extrema = moving_sum(numbers, (bends < 0).astype(np.int64), -NOISE_BUCKETS, -1)
    gaps = np.ceil(judged / np.maximum(extrema, 1)).clip(1, WIDEST_HALF_WIDTH)
    return np.where(judged >= FEWEST_FOR_NOISE, gaps, USUAL_HALF_WIDTH).astype(np.int64)
