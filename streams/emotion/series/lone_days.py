"""Keeps the days that stand out by themselves, which a moving average would erase."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from streams.core.arrays import Flags, Integers, Places
from streams.emotion.series.contrast import Contrast, mean_contrasts
from streams.emotion.series.estimator import Estimator
from streams.emotion.series.smoothing import moving_sum
from streams.emotion.series.totals import DOCUMENTS
from streams.emotion.series.volume import volume_contrast

# Every day is tried twice, alone and in its average, so the first try is the stricter.
_STRICTER = 1.15
# The spread of single days is known from a few weeks only, and their counts have a long tail.
_STRICTER_FOR_VOLUME = 2.5
_LEAST_OF_A_USUAL_DAY = 0.5  # the small hours of a day that has just begun have their own mood


def with_lone_days(
    averaged: Sequence[Contrast],
    numbers: Integers,
    totals: Integers,
    week: int,
    estimator: Estimator,
    only: Places,
) -> list[Contrast]:
    """In each series, a day that would turn by itself takes the place of its average.

    `averaged` has a contrast for each of MEANS, and then that of volume, of `only` those days.
    """
    alone, documents = np.zeros_like(numbers), totals[:, DOCUMENTS]
    # A mean would let one crowded day hide the next event.
    usual = np.median([moving_sum(numbers, documents, -ago, -ago) for ago in range(1, week + 1)], 0)
    filled = (documents >= _LEAST_OF_A_USUAL_DAY * usual)[only]
    *means, volume = averaged
    kept = [
        _mixed(average, own, filled & (_clears(own, _STRICTER, 1) | _clears(own, _STRICTER, -1)))
        for average, own in zip(
            means, mean_contrasts(numbers, totals, alone, week, estimator, only), strict=True
        )
    ]
    own = volume_contrast(numbers, documents, alone, week, only)
    return [*kept, _mixed(volume, own, _clears(own, _STRICTER_FOR_VOLUME, 1))]


def _clears(contrast: Contrast, times: float, sign: int) -> Flags:
    return replace(contrast, threshold=times * contrast.threshold).stands_out(sign)


def _mixed(average: Contrast, own: Contrast, lone: Flags) -> Contrast:
    usual = zip(own.usual, average.usual, strict=True)
    return Contrast(
        usual=tuple(tuple(np.where(lone, ours, theirs)) for ours, theirs in usual),
        **{
            name: np.where(lone, figures, vars(average)[name])
            for name, figures in vars(own).items()
            if name != "usual"
        },
    )
