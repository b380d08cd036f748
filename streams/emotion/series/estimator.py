"""The one place where sums of scores become a mean polarity and the shares of the emotions."""

import math

import numpy as np
from numpy.typing import ArrayLike

from streams.core.arrays import Floats
from streams.core.labels import EMOTIONS, SCALE


def estimate_means(scored: ArrayLike, labelled: ArrayLike, sums: ArrayLike) -> Floats:
    """Returns the mean polarity and then each emotion's share, with NaN where there is none.

    `sums` has the summed scores in that order. `scored` documents have a polarity, and `labelled`
    ones a score for each emotion too. Leading axes, such as one for buckets, are kept.
    """
    counts = np.array([scored, *[labelled] * len(EMOTIONS)], float)
    counts[counts == 0] = np.nan
    means: Floats = np.asarray(sums) / np.moveaxis(counts, 0, -1) / SCALE
    return means


def known(values: Floats) -> list[float | None]:
    """Turns NaN into None."""
    return [None if math.isnan(value) else value for value in values.tolist()]
