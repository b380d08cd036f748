"""Finds whose volume surged first. One incident is too little for two series to correlate."""

import math

import numpy as np

from streams.core.arrays import Floats
from streams.emotion.similarity.leads import LONGEST_LEAD, STANDARD_ERRORS

_WIDTH = 3  # buckets, over which a peak is taken
_LEAST_RISE = 4  # times the median bucket, which an ordinary evening does not reach
_FEWEST_DOCUMENTS = 20  # in a peak


def surge_lead(one: Floats, other: Floats) -> int:
    """Returns the buckets by which the greatest surge of the first counts is ahead of the other's.

    It is 0 unless both have one, near in time, and the order is more than chance.
    """
    if (first := _surge(one)) is None or (second := _surge(other)) is None:
        return 0
    if first > second:
        return -surge_lead(other, one)
    if not 0 < (lead := second - first) < LONGEST_LEAD:
        return 0
    edges = first, second, second + max(lead, _WIDTH)
    early = np.array([counts[edges[0] : edges[1]].sum() for counts in (one, other)])
    both = np.array([counts[edges[0] : edges[2]].sum() for counts in (one, other)])
    part, (ours, theirs) = early.sum() / both.sum(), early / both
    error = math.sqrt(part * (1 - part) * (1 / both).sum())
    return lead if ours - theirs > STANDARD_ERRORS * error else 0


def _surge(counts: Floats) -> int | None:
    """The bucket from which they stay at least halfway from their median to their peak."""
    means, usual = np.convolve(counts, np.ones(_WIDTH) / _WIDTH, "same"), np.median(counts)
    peak = int(means.argmax())
    if means[peak] < max(_LEAST_RISE * usual, _FEWEST_DOCUMENTS / _WIDTH):
        return None
    half = (usual + means[peak]) / 2
    below = np.flatnonzero(means[:peak] < half)
    start = int(below[-1]) + 1 if len(below) else 0
    return start + int((counts[start:] >= half).argmax())
