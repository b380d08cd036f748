"""Moving sums over a series with gaps, and the length of its moving average."""

import numpy as np

from streams.core.arrays import Floats, Integers

NOISE_BUCKETS = 48  # how far back the scale of the noise is measured
FEWEST_FOR_NOISE = 12
USUAL_HALF_WIDTH = 2
WIDEST_HALF_WIDTH = 4
EVERY_BUCKET = slice(None)


class Running:
    """Sums of `values` over any stretches of buckets.

    `numbers` lists, in order, only the buckets that exist, so empty decades cost nothing.
    The sums are exact, and so do not depend on where the stretch at hand happens to begin.
    """

    def __init__(self, numbers: Integers, values: Integers) -> None:
        self._numbers = numbers
        self._sums = np.zeros((len(values) + 1, *values.shape[1:]), np.int64)
        values.cumsum(axis=0, out=self._sums[1:])

    def between(self, first: Integers, last: Integers) -> Integers:
        """Both ends are included."""
        sums: Integers = self._sums.take(self._numbers.searchsorted(last, "right"), axis=0)
        sums -= self._sums.take(self._numbers.searchsorted(first, "left"), axis=0)
        return sums


def moving_sum(
    numbers: Integers, values: Integers, first: Integers | int, last: Integers | int
) -> Integers:
    """Returns, for each bucket n, the sum of `values` over buckets n + first to n + last."""
    return Running(numbers, values).between(numbers + first, numbers + last)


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
