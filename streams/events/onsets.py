"""Judges the latest hours by the rules for turning points, but waits for no peak.

Hours are counted back from the present, not by the clock, so the last one is always whole.
"""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from streams.core.arrays import Floats, Integers
from streams.core.grid import SECONDS, Span
from streams.emotion.series.buckets import Bucket
from streams.emotion.series.contrast import FEWEST_DOCUMENTS, Contrast, mean_contrasts, mean_reach
from streams.emotion.series.estimator import Estimator
from streams.emotion.series.smoothing import moving_sum
from streams.emotion.series.totals import LABELLED, MEANS, NO_DOCUMENTS, SCORED, TOTALS
from streams.emotion.series.turns import SIGN, Direction, Turn
from streams.emotion.series.volume import volume_contrast

HOUR = SECONDS["1h"]
_DAY = 24
_HALF_WIDTHS = (0, 1)  # one hour shows a sharp rise soonest, and three a sparse or a slow one
BASELINE_HOURS = mean_reach(_DAY)


class Surge(NamedTuple):
    span: Span  # the hours that were judged together
    turn: Turn


@dataclass(frozen=True)
class Hours:
    """The totals of the hours in which anything was collected. Number -1 is the latest."""

    end: int
    numbers: Integers
    totals: Integers
    estimator: Estimator

    @classmethod
    def until(
        cls, end: int, buckets: Iterable[Bucket], collected: Collection[int], estimator: Estimator
    ) -> "Hours":
        """Adds 5-minute buckets up to hours. `collected` has the starts of the whole project's.

        So a watch that slept while others were fed has true zeros to rise from.
        """
        rows = {(start - end) // HOUR: NO_DOCUMENTS for start in collected if start < end}
        for bucket in buckets:
            if (number := (bucket.start - end) // HOUR) < 0:
                rows[number] = rows.get(number, NO_DOCUMENTS) + bucket.totals
        numbers = sorted(rows)
        totals = np.array([rows[number] for number in numbers], np.int64)
        return cls(end, np.array(numbers, np.int64), totals.reshape(-1, len(TOTALS)), estimator)

    def span(self, first: int, last: int) -> Span:
        return self.end + first * HOUR, self.end + (last + 1) * HOUR

    def during(self, span: Span) -> Integers:
        """Returns the totals of the hours that begin in the span."""
        starts = self.end + self.numbers * HOUR
        totals: Integers = self.totals[(span[0] <= starts) & (starts < span[1])].sum(axis=0)
        return totals

    def trailing(self, series: str, length: int) -> Floats:
        """Returns each hour's count or mean over the `length` hours that end with it."""
        sums = moving_sum(self.numbers, self.totals, 1 - length, 0)
        if series == "volume":
            # The first hour of a collection is only partly filled.
            return np.where(self.numbers - length >= self.numbers[:1], sums[:, 0], np.nan)
        means = self.estimator.means(sums)[:, MEANS.index(series)]
        return np.where(sums[:, SCORED] >= FEWEST_DOCUMENTS, means, np.nan)


def find_surges(hours: Hours) -> Iterator[Surge]:
    """Rises of volume or of a feeling. Polarity only echoes those, unless it is all there is."""
    if not len(hours.numbers):
        return
    has_emotions = hours.totals[:, LABELLED].any()
    for half in _HALF_WIDTHS:
        halves = np.full(len(hours.numbers), half)
        volume = volume_contrast(hours.numbers, hours.totals[:, 0], halves, _DAY)
        yield from _surges(hours, half, "volume", "peak", volume)
        means = mean_contrasts(hours.numbers, hours.totals, halves, _DAY, hours.estimator)
        for name, contrast in zip(MEANS, means, strict=True):
            if name == "polarity" and not has_emotions:
                for kind in SIGN:
                    yield from _surges(hours, half, name, kind, contrast)
            elif name not in ("polarity", "neutral"):
                yield from _surges(hours, half, name, "peak", contrast)


def _surges(
    hours: Hours, half: int, series: str, kind: Direction, contrast: Contrast
) -> Iterator[Surge]:
    standing = contrast.stands_out(SIGN[kind]) & (hours.numbers + half < 0)
    for at in np.flatnonzero(standing).tolist():
        number = int(hours.numbers[at])
        turn = Turn(series, kind, *contrast.figures(at))
        yield Surge(hours.span(number - half, number + half), turn)
