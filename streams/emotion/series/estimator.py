"""The one place where sums of scores become the emotions' shares, a polarity, and their errors.

Every array of figures ends in an axis of MEANS, with NaN where there is no figure. Leading axes,
such as one for buckets, are kept. `schemas/shares.sql` holds the same steps for the views.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from streams.core.arrays import Floats, Integers
from streams.core.labels import EMOTIONS, SCALE
from streams.emotion.scoring.correction import UNCORRECTED, Correction
from streams.emotion.series.smoothing import ratio
from streams.emotion.series.totals import (
    CORRECTED,
    CORRECTED_SQUARES,
    FROM_SHARES,
    LABELLED,
    MEANS,
    SCORED,
    SQUARES,
    SUMS,
)
from streams.emotion.series.voices import part_of_a_voice

CALM_DOCUMENTS = 10  # with this many, half of the correction is made
BAND = 1.96  # standard errors to each side: 95%

_LOWEST = np.array([-1.0, *[0.0] * len(EMOTIONS)])
# The greatest variance of one reading. One such is imagined, so that few voices never look sure.
WIDEST = ((1 - _LOWEST) / 2) ** 2


class Adjustment(NamedTuple):
    """What a user's own labels say of one watch's figures."""

    offsets: tuple[float, ...]  # for each emotion: the mean of her label less the shown share
    errors: tuple[float, ...]  # the standard errors of the offsets of MEANS


class Estimate(NamedTuple):
    means: Floats
    errors: Floats  # standard errors: of sampling and of the model
    sampling_errors: Floats

    def at(self, place: int) -> "Estimate":
        return Estimate(*(figures[place] for figures in self))

    def rounded(self) -> "Estimate":
        return Estimate(*(figures.round(6) for figures in self))

    @property
    def band(self) -> tuple[Floats, Floats]:
        margins = BAND * self.errors
        return np.maximum(self.means - margins, _LOWEST), np.minimum(self.means + margins, 1)

    def band_of(self, series: str) -> tuple[float, float] | None:
        """Of a single estimate. Volume has none."""
        if series not in MEANS:
            return None
        low, high = (float(edge[MEANS.index(series)]) for edge in self.band)
        return None if math.isnan(low) else (low, high)


@dataclass(frozen=True)
class Estimator:
    correction: Correction = UNCORRECTED
    adjustment: Adjustment | None = None

    @property
    def unadjusted(self) -> "Estimator":
        """Stored figures come from this one, so that an adjustment rewrites nothing."""
        return Estimator(self.correction)

    def means(self, totals: Integers) -> Floats:
        plain, counts = plain_means(totals), totals[..., LABELLED, None]
        calm = plain + counts / (counts + CALM_DOCUMENTS) * (_mean(totals, CORRECTED) - plain)
        return self.adjusted_means(_or_else(_dot(FROM_SHARES, onto_simplex(calm[..., 1:])), plain))

    def estimate(self, totals: Integers, voices: Floats | float = np.inf) -> Estimate:
        """`voices` is the most readings that they amount to, for totals that have no sketches."""
        means = self.unadjusted.means(totals)
        part = np.maximum(part_of_a_voice(totals), 1 / voices)[..., None]
        sampling = (spreads(totals) + part * WIDEST) * part
        shares = np.nan_to_num(means[..., 1:], nan=1 / len(EMOTIONS))
        model = _dot(np.array(self.correction.variances), shares)
        return self.adjusted(Estimate(means, np.sqrt(sampling + model), np.sqrt(sampling)))

    def adjusted(self, estimate: Estimate) -> Estimate:
        """Her labels have measured the model's error, so what is left is that of her sample."""
        if not self.adjustment:
            return estimate
        means, errors, sampling = estimate
        hers = np.hypot(sampling, self.adjustment.errors)
        return Estimate(
            self.adjusted_means(means), np.where(np.isnan(means[..., 1:2]), errors, hers), sampling
        )

    def adjusted_means(self, means: Floats) -> Floats:
        if not self.adjustment:
            return means
        shares = onto_simplex(means[..., 1:] + self.adjustment.offsets)
        return _or_else(_dot(FROM_SHARES, shares), means)

    def linear(self, totals: Integers) -> Floats:
        """Returns the means fully corrected and unbounded, so that sets of any size compare."""
        means = _mean(totals, CORRECTED)
        if not self.adjustment:
            return means
        offsets = _dot(FROM_SHARES, np.array(self.adjustment.offsets))
        return np.where(totals[..., LABELLED, None], means + offsets, means)

    def leaked(self, changes: Floats) -> Floats:
        """Returns the variance that the correction's doubt adds, given the other means' changes."""
        return _dot(np.array(self.correction.leaks), np.nan_to_num(changes[..., 1:]) ** 2)


def plain_means(totals: Integers) -> Floats:
    """Returns the mean scores. They understate a change, but have the least noise."""
    return _mean(totals, SUMS)


def plain_spreads(totals: Integers) -> Floats:
    return np.maximum(_mean(totals, SQUARES) / SCALE - plain_means(totals) ** 2, 0)


def spreads(totals: Integers) -> Floats:
    """Returns the variance of single documents' corrected scores."""
    return np.maximum(_mean(totals, CORRECTED_SQUARES) / SCALE - _mean(totals, CORRECTED) ** 2, 0)


def onto_simplex(points: Floats) -> Floats:
    """Returns the nearest shares that are not negative and add up to one."""
    falling = -np.sort(-points, axis=-1)
    excesses = (falling.cumsum(axis=-1) - 1) / np.arange(1, len(EMOTIONS) + 1)
    shares: Floats = np.maximum(points - excesses.max(axis=-1, keepdims=True), 0)
    return shares


def known(values: Floats) -> list[float | None]:
    """Turns NaN into None."""
    return [None if math.isnan(value) else value for value in values.tolist()]


def by_name(values: Floats) -> dict[str, float | None]:
    return dict(zip(MEANS, known(values), strict=True))


def _mean(totals: Integers, sums: slice) -> Floats:
    return ratio(totals[..., sums], totals[..., [SCORED, *[LABELLED] * len(EMOTIONS)]]) / SCALE


def _or_else(means: Floats, plain: Floats) -> Floats:
    """A scorer that knows no emotions has its own polarity."""
    return np.where(np.isnan(means), plain, means)


def _dot(matrix: Floats, vectors: Floats) -> Floats:
    """Unlike `@`, it rounds a vector's result in the same way whatever others come with it."""
    terms = (vectors[..., at, None] * column for at, column in enumerate(matrix.T))
    return sum(terms, np.zeros(len(matrix)))
