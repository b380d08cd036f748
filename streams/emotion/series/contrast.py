"""Sets a smoothed series beside what the buckets before each one would lead us to expect."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from streams.core.arrays import Flags, Floats, Integers, Places
from streams.emotion.series.estimator import BAND, Estimator, plain_means, plain_spreads, spreads
from streams.emotion.series.smoothing import EVERY_BUCKET, WIDEST_HALF_WIDTH, Running, ratio
from streams.emotion.series.totals import MEANS, NAMED, SCORED
from streams.emotion.series.voices import repetition

BASELINE_BUCKETS = 48
FEWEST_DOCUMENTS = 20
STANDARD_ERRORS = 3.85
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
    # The figures that a reader sees for `smooth` and `baseline`, which are the ones tested.
    shown: Floats
    shown_baseline: Floats
    upheld: Floats  # the direction in which the corrected scores surely moved: 1, -1 or 0

    def stands_out(self, sign: int) -> Flags:
        """Flags the buckets that lie far enough above their baseline, or with -1 below it."""
        standing = sign * (self.smooth - self.baseline) >= self.threshold
        for usual, margin in self.usual:
            standing &= ~(sign * (self.smooth - usual) < margin)
        standing &= sign * (self.shown - self.shown_baseline) >= SMALLEST_CHANGE
        standing &= self.upheld == sign
        return standing

    def figures(self, at: int) -> list[float]:
        """Returns the value, the prominence and the significance of a turn there."""
        prominence = abs(self.shown[at] - self.shown_baseline[at])
        significance = abs(self.smooth[at] - self.baseline[at]) / self.threshold[at]
        figures: list[float] = np.round([self.shown[at], prominence, significance], 6).tolist()
        return figures


def mean_reach(cycle: int) -> int:
    return max(CYCLES * cycle + BASELINE_BUCKETS, _LONG_RUN_BUCKETS) + WIDEST_HALF_WIDTH


def mean_contrasts(
    numbers: Integers,
    totals: Integers,
    half_widths: Integers,
    cycle: int,
    estimator: Estimator,
    only: Places | slice = EVERY_BUCKET,
) -> list[Contrast]:
    """Returns a contrast for each of MEANS. `cycle` is the length of the rhythm in buckets.

    The mean probabilities find a change, and the corrected scores must uphold it, or it may be
    another emotion's. The model's error on the topic is in both sides, and so in neither test.
    """
    whole, sums = Running(numbers, totals), Running(numbers, totals[:, : len(NAMED)])
    firsts, lasts = (numbers - half_widths)[only], (numbers + half_widths)[only]

    def near_and_before(running: Running, ago: int) -> tuple[Integers, Integers]:
        first = firsts - ago
        return (
            running.between(first, lasts - ago),
            running.between(first - BASELINE_BUCKETS, first - 1),
        )

    near, before = near_and_before(whole, 0)
    counts = near[:, [SCORED]], before[:, [SCORED]]
    repeated = repetition(near, before)[:, None]

    def sampling(spread: Floats, steady: Floats) -> Floats:
        """A few documents that happen to lack a rare emotion must not look certain of it."""
        return repeated * (ratio(np.maximum(spread, steady), counts[0]) + ratio(steady, counts[1]))

    change = estimator.linear(near) - estimator.linear(before)
    doubt = np.sqrt(sampling(spreads(near), spreads(before)) + estimator.leaked(change))
    upheld = np.where(np.abs(change) >= BAND * doubt, np.sign(change), 0)

    smooth, baseline, steady = plain_means(near), plain_means(before), plain_spreads(before)
    least = np.maximum(SMALLEST_EFFECT * np.sqrt(steady), SMALLEST_CHANGE)
    threshold = np.maximum(STANDARD_ERRORS * np.sqrt(sampling(plain_spreads(near), steady)), least)
    threshold[np.minimum(*counts)[:, 0] < FEWEST_DOCUMENTS] = np.nan
    margin = np.maximum(threshold / 2, least)

    # News comes by day and confessions by night: what rises at this hour every day is no turn.
    rises = []
    for days in range(1, CYCLES + 1):
        then, earlier = near_and_before(sums, days * cycle)
        known = np.minimum(then[:, [SCORED]], earlier[:, [SCORED]]) >= FEWEST_DOCUMENTS // 2
        rises.append(np.where(known, plain_means(then) - plain_means(earlier), np.nan))
    by_the_clock = baseline + _median(rises)

    # An incident's documents swamp the baseline, and the calm after it is no turn either.
    ends = [firsts - ago for ago in range(0, _LONG_RUN_BUCKETS, _PART_BUCKETS)]
    mostly = _median([plain_means(sums.between(end - _PART_BUCKETS, end - 1)) for end in ends])
    shown, shown_baseline = estimator.means(near), estimator.means(before)
    return [
        Contrast(
            smooth[:, at],
            baseline[:, at],
            threshold[:, at],
            (
                (by_the_clock[:, at], margin[:, at]),
                (mostly[:, at], _LONG_RUN_MARGIN * threshold[:, at]),
            ),
            shown[:, at],
            shown_baseline[:, at],
            upheld[:, at],
        )
        for at in range(len(MEANS))
    ]


def lower_median(layers: Sequence[Floats]) -> Floats:
    """Returns the lower median across the layers, ignoring NaN."""
    return _middles(layers)[0]


def _median(layers: Sequence[Floats]) -> Floats:
    lower, upper = _middles(layers)
    return (lower + upper) / 2


def _middles(layers: Sequence[Floats]) -> tuple[Floats, Floats]:
    ordered = np.sort(layers, axis=0)
    known = np.isfinite(ordered).sum(axis=0, keepdims=True)
    lower, upper = np.take_along_axis(ordered, np.vstack([known - 1, known]) // 2, axis=0)
    return lower, upper
