"""Series made ready to compare: evenly spaced, smoothed, and without their daily rhythm."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from streams.core.arrays import Floats
from streams.core.grid import SECONDS, Grid
from streams.core.labels import EMOTIONS
from streams.emotion.series.buckets import Bucket, mean_of
from streams.emotion.series.estimator import CALM_DOCUMENTS, spreads
from streams.emotion.series.totals import MEANS, NO_DOCUMENTS

SERIES = ("polarity", *EMOTIONS, "volume")
# Neutral is what the others leave, and polarity is their sum, so neither would add anything.
MOOD = tuple(emotion for emotion in EMOTIONS if emotion != "neutral")

DOUBLING = 0.1  # twice the volume counts like this much of a share
FEWEST_DAYS_OF_RHYTHM = 4
_HARMONICS = 4
# How much one document's uncorrected score varies, in each series' own unit.
_VARIANCES = dict.fromkeys(EMOTIONS, 0.06) | {"polarity": 0.3, "volume": 0.02}
# Real series vary more than sampling explains, so a very full bucket is not trusted for it.
_MOST_TRUSTED = 100
_PRIOR_DOCUMENTS = 10  # a bucket's own mean outweighs that of its surroundings from here on
_NEAR = np.array([0.5, 1, 0.5])
_WIDE = np.array([1, 2, 3, 4, 5, 4, 3, 2, 1]) / 5


@dataclass(frozen=True)
class NormalizedSeries:
    """Some series of one selection, with a column for every bucket."""

    values: Floats  # a row for each series. A gap is bridged
    known: NDArray[np.bool_]  # whether the bucket or one beside it has documents
    noise: Floats  # the variance that sampling adds, over all the series

    def __len__(self) -> int:
        return len(self.known)

    def part(self, start: int, end: int) -> "NormalizedSeries":
        return NormalizedSeries(
            self.values[:, start:end], self.known[start:end], self.noise[start:end]
        )

    def pooled(self, size: int) -> "NormalizedSeries":
        """Each `size` buckets become one. The last may have fewer."""
        firsts = np.arange(0, len(self), size)
        sizes = np.diff(firsts, append=len(self))
        return NormalizedSeries(
            np.add.reduceat(self.values, firsts, axis=1) / sizes,
            2 * np.add.reduceat(self.known, firsts, dtype=np.int64) >= sizes,
            np.add.reduceat(self.noise, firsts) / sizes**2,
        )


def normalize(
    buckets: Sequence[Bucket], grid: Grid, numbers: range, series: Sequence[str]
) -> NormalizedSeries:
    """Over the buckets with these numbers."""
    counts, raw = np.zeros(len(numbers)), np.zeros((len(series), len(numbers)))
    for bucket in buckets:
        values = [value_of(bucket, name) for name in series]
        if None not in values and (number := grid.number(bucket.start)) in numbers:
            of_volume = tuple(series) == ("volume",)
            counts[number - numbers.start] = bucket.documents if of_volume else bucket.scored
            raw[:, number - numbers.start] = values
    if "volume" in series:
        volume = raw[series.index("volume")]
        volume[:] = DOUBLING * np.log2(np.maximum(volume, 1))
    weights = np.minimum(counts, _MOST_TRUSTED)
    near = _spread(weights, _NEAR)
    smooth = np.array([_smoothed(row, weights) for row in raw])
    documents = (_spread(counts, _NEAR) + _PRIOR_DOCUMENTS) * _NEAR.sum() / (_NEAR @ _NEAR)
    return NormalizedSeries(
        smooth - _rhythm(smooth, near > 0, SECONDS["1d"] // SECONDS[grid.grain]),
        near > 0,
        _variance(buckets, series, counts) / documents,
    )


def _variance(buckets: Sequence[Bucket], series: Sequence[str], counts: Floats) -> Floats:
    """Of one document. The correction widens it, as far as a bucket of that size is corrected."""
    totals = sum((bucket.totals for bucket in buckets), NO_DOCUMENTS)
    seen = dict(zip(MEANS, np.nan_to_num(spreads(totals)).tolist(), strict=True))
    plain = sum(_VARIANCES[name] for name in series)
    widened = sum(max(_VARIANCES[name], seen.get(name, 0)) for name in series)
    variance: Floats = plain + (counts / (counts + CALM_DOCUMENTS)) ** 2 * (widened - plain)
    return variance


def value_of(bucket: Bucket, series: str) -> float | None:
    return bucket.documents if series == "volume" else mean_of(bucket, series)


def in_own_unit(values: Floats, series: str) -> Floats:
    """Turns the logarithm of volume, which a normalized series holds, back into documents."""
    return np.exp2(values / DOUBLING) if series == "volume" else values


def moving_mean(values: Floats, known: NDArray[np.bool_], before: int, after: int) -> Floats:
    """Returns, for each bucket n, the mean of the known ones in [n - before, n + after)."""
    places = np.arange(len(known))
    starts, ends = np.maximum(places - before, 0), np.minimum(places + after, len(known))
    sums = np.pad((values * known).cumsum(axis=1), ((0, 0), (1, 0)))
    counts = np.pad(known.cumsum(), (1, 0))
    means: Floats = (sums[:, ends] - sums[:, starts]) / np.maximum(counts[ends] - counts[starts], 1)
    return means


def _smoothed(values: Floats, weights: Floats) -> Floats:
    """The fewer documents are near, the more a bucket takes from further away."""
    means = np.full(len(values), values @ weights / max(weights.sum(), 1))
    for kernel in (_WIDE, _NEAR):
        sums = _spread(values * weights, kernel) + _PRIOR_DOCUMENTS * means
        means = sums / (_spread(weights, kernel) + _PRIOR_DOCUMENTS)
    return means


def _spread(values: Floats, kernel: Floats) -> Floats:
    half = len(kernel) // 2
    return np.convolve(values, kernel)[half:-half]


def _rhythm(values: Floats, known: NDArray[np.bool_], a_day: int) -> Floats:
    """What is usual at each time of day. The median over the days leaves episodes out of it."""
    padding = (0, -len(known) % a_day)
    seen = np.pad(known, padding).reshape(-1, a_day)
    times = np.flatnonzero(seen.sum(axis=0) >= FEWEST_DAYS_OF_RHYTHM)
    if len(times) < 2:
        return np.zeros_like(values)
    swings = values - moving_mean(values, known, a_day // 2, a_day // 2)
    days = np.pad(swings, ((0, 0), padding)).reshape(len(values), -1, a_day)
    ordered, counts = np.sort(np.where(seen, days, np.inf), axis=1), seen.sum(axis=0)[times]
    # Of two middle values the smaller swing is taken, so that half of the days make no rhythm.
    medians = np.clip(0, ordered[:, (counts - 1) // 2, times], ordered[:, counts // 2, times])
    usual = [np.interp(np.arange(a_day), times, row, period=a_day) for row in medians]
    # A few days give ragged medians, which would come back every day as a false likeness.
    waves = np.fft.irfft(np.fft.rfft(usual)[:, : _HARMONICS + 1], a_day)
    return waves[:, np.arange(len(known)) % a_day]
