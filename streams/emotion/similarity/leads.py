"""Finds which of two series moves first, and whether they move alike at all."""

import math
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from streams.core.arrays import Floats
from streams.emotion.similarity.normalized import NormalizedSeries, moving_mean
from streams.emotion.similarity.warping import warped_offsets

FEWEST_SHARED = 12  # buckets
LONGEST_LEAD = 24  # and no more than a quarter of the range
LEAST_CORRELATION = 0.3
STANDARD_ERRORS = 3.5
_TOLL = 1.0  # for each bucket by which the lead changes, so that it does not follow noise


class Lead(NamedTuple):
    """The number of buckets by which the first series is ahead of the second."""

    buckets: int
    least: int  # half of their common movement has a lead from this
    most: int  # to this
    correlation: float  # once the lead is taken out
    clear: bool
    gain: float  # the standard errors by which they agree better with the lead than with none


def longest_lead(length: int) -> int:
    return min(LONGEST_LEAD, length // 4)


def find_lead(first: NormalizedSeries, second: NormalizedSeries) -> Lead | None:
    """Finds the lead between two series over the same buckets.

    There is none where too few buckets have both, or one never moves.
    """
    if (first.known & second.known).sum() < FEWEST_SHARED:
        return None
    one, other, reach = _standardised(first), _standardised(second), longest_lead(len(first))
    if not (one.any() and other.any()):
        return None
    band = sliding_window_view(np.pad(other, ((0, 0), (reach, reach))), 2 * reach + 1, axis=1)
    seen = sliding_window_view(np.pad(second.known, reach), 2 * reach + 1)
    products = np.einsum("sp,spk->pk", one, band)
    # A gap in the second is charged as an unrelated value, or the path would seek gaps out.
    squares = np.square(one).sum(axis=0)[:, None] + np.einsum("spk,spk->pk", band, band) + ~seen
    columns = warped_offsets((squares - 2 * products) * first.known[:, None], _TOLL)
    common = np.maximum(products[np.arange(len(first)), columns], 0)
    if not common.any():
        return None
    least, lead, most = (
        int(column) - reach
        for column in np.quantile(columns, [0.25, 0.5, 0.75], weights=common, method="inverted_cdf")
    )
    here = slice(max(-lead, 0), len(first) - max(lead, 0))
    there = slice(max(lead, 0), len(first) - max(-lead, 0))
    both = first.known[here] & second.known[there]
    correlation, errors = _agreement(one[:, here] * both, other[:, there] * both, both)
    # A lead at the edge of the band may truly lie beyond it.
    clear = correlation >= LEAST_CORRELATION and errors >= STANDARD_ERRORS and abs(lead) < reach
    both = first.known & second.known
    gain = errors - _agreement(one * both, other * both, both)[1]
    return Lead(lead, least, most, correlation, clear, gain)


def _standardised(series: NormalizedSeries) -> Floats:
    """Returns the series without its slow drift, at unit spread, and with 0 in a gap."""
    level = moving_mean(series.values, series.known, 2 * LONGEST_LEAD, 2 * LONGEST_LEAD + 1)
    centred: Floats = (series.values - level) * series.known
    spread = math.sqrt(np.square(centred).sum() / series.known.sum())
    return centred / spread if spread > 1e-6 else 0 * centred


def _agreement(one: Floats, other: Floats, both: NDArray[np.bool_]) -> tuple[float, float]:
    """Returns their correlation, and how many standard errors it is from none.

    Neighbouring buckets and series are not independent, so the error is Bartlett's.
    """
    energy = np.square(one).sum() * np.square(other).sum()
    if not energy:
        return 0, 0
    correlation = float((one * other).sum() / math.sqrt(energy))
    length = one.shape[1]
    alike = [
        np.vdot(*(x[:, : length - lag] @ x[:, lag:].T for x in (one, other))) / energy
        for lag in range(longest_lead(length) + 1)
    ]
    independent = both.sum() / max(2 * sum(alike) - alike[0], alike[0])
    fisher = math.atanh(min(max(correlation, 0), 0.999))
    return correlation, fisher * math.sqrt(max(independent - 3, 0))
