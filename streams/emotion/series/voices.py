"""How many independent readings a set of documents amounts to.

All that one author wrote is one reading, and so are the copies of one wording. The variance of a
mean is then that of one document times the sum of each voice's squared part of the documents.
Voices cannot be counted in one bucket and added to those of the next, so the totals hold a count
sketch: each document adds 1 or -1 to one bin, both by a hash of its voice. The sketch's squared
length estimates the sum of the voices' squared sizes (Alon, Matias and Szegedy).
"""

import numpy as np
import xxhash
from numpy.typing import NDArray

from streams.core.arrays import Flags, Floats, Integers, Places
from streams.emotion.series.smoothing import ratio
from streams.emotion.series.totals import BINS, SCORED, SKETCHES, VOICES

SHORT_WORDING = 20  # characters
# By chance, the sketch of distinct voices is longer than this many times the truth once in 150.
_CHANCE = 1.75


def lot_of(author: str) -> int:
    """Returns an author's bin and sign as one number from 1, or 0 for an unknown author.

    The salted hash would not do, or two projects with the same pages would have different bands.
    Six bits tell nobody who wrote a post.
    """
    return 1 + xxhash.xxh3_64_intdigest(author.encode()) % (2 * BINS) if author else 0


def sketches_of(
    sets: int,
    owners: Places,
    speakers: NDArray[np.uint8],
    sayings: NDArray[np.uint8],
    is_short: Flags,
) -> Integers:
    """Takes each document's set, and the hashes of its author and its wording below 2 * BINS."""
    sketches = np.concatenate([owners * len(SKETCHES), owners * len(SKETCHES) + 1 + is_short])
    places = sketches * 2 * BINS + np.concatenate([speakers, sayings])
    counts = np.bincount(places, minlength=sets * len(SKETCHES) * 2 * BINS).reshape(-1, 2, BINS)
    return (counts[:, 0] - counts[:, 1]).reshape(sets, len(SKETCHES) * BINS)


def part_of_a_voice(totals: Integers) -> Floats:
    """Returns one over the effective number of voices: 1 for a single one, and NaN for none."""
    authors, long, short = _parts(totals)
    length = np.maximum(_length(authors), _length(long + short))
    parts: Floats = np.minimum(_beyond_chance(length, ratio(1, totals[..., SCORED])), 1)
    return parts


def repetition(near: Integers, before: Integers) -> Floats:
    """Returns how many times the voices that repeat in `near` widen the variance of a change.

    A voice with the same part of both sets cancels out. Short wordings are left out: when a crowd
    writes the same few words of mourning, the mood has turned.
    """
    steady = ratio(1, before[..., SCORED])
    distinct = ratio(1, near[..., SCORED]) + steady
    now, then = _parts(near)[:2], _parts(before)[:2]
    length = np.minimum(_length(now - then), _length(now) + steady).max(axis=0)
    return _beyond_chance(length, distinct) / distinct


def _parts(totals: Integers) -> Floats:
    """Returns each of the sketches over the number of documents."""
    parts = ratio(totals[..., VOICES], totals[..., SCORED, None])
    return np.moveaxis(parts.reshape(*parts.shape[:-1], len(SKETCHES), BINS), -2, 0)


def _length(parts: Floats) -> Floats:
    squared: Floats = np.ascontiguousarray(parts**2).sum(axis=-1)
    return squared


def _beyond_chance(length: Floats, distinct: Floats) -> Floats:
    return np.where(length > _CHANCE * distinct, length, distinct)
