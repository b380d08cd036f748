"""Batches of texts that need little padding."""

import math

import numpy as np
from numpy.typing import NDArray

_BATCHES_SORTED_TOGETHER = 50


def batches_by_length(
    lengths: NDArray[np.intp], size: int, random: np.random.RandomState
) -> list[NDArray[np.intp]]:
    """Every row once, in a random order of batches whose rows are about as long as each other."""
    shuffled = random.permutation(len(lengths))
    pools = np.array_split(shuffled, math.ceil(len(lengths) / size / _BATCHES_SORTED_TOGETHER))
    batches = [
        rows
        for pool in pools
        for rows in np.array_split(
            pool[np.argsort(lengths[pool], kind="stable")], math.ceil(len(pool) / size)
        )
    ]
    return [batches[place] for place in random.permutation(len(batches))]
