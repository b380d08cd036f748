"""Finds the words that set each of several sets of documents apart from the others.

Stored counts hear an author anew each day, and two sets may have been cut into other phrases. So
they only propose words, whose voices are then counted in the texts and judged again.
"""

from collections.abc import Iterator, Sequence
from statistics import NormalDist

import numpy as np

from streams.core.arrays import Floats, Integers
from streams.hotwords.campaigns import of_campaigns
from streams.hotwords.counts import Counted, Frequencies
from streams.hotwords.ranking import Ranking

_FEWEST_VOICES = 5
_LEAST_RATIO = 2  # of its rate to that in every other set
_FALSE_ALARMS = 0.05  # the chance of any such word, where the sets are alike


def proposed_words(sets: Sequence[Counted], place: int, least: float) -> Iterator[str]:
    """Of the set in this place, the most distinctive first."""
    counts, each = sets[place].units["word"], [one.units["word"] for one in sets]
    genuine = ~of_campaigns(sets[place], "word", ())
    among = np.flatnonzero(genuine & (counts.voices >= _FEWEST_VOICES))
    voices = [Frequencies(one.hashes, one.voices).of(counts.hashes[among]) for one in each]
    sizes = np.array([one.voices.sum() for one in each])
    scores = distinctness(np.array(voices), sizes, place)
    apart = scores >= least
    return (one.word for one in Ranking(counts, among[apart], scores[apart]))


def least_distinctness(sets: Sequence[Counted]) -> float:
    """What chance alone rarely gives to any of all their words."""
    tried = sum(int((one.units["word"].voices >= _FEWEST_VOICES).sum()) for one in sets)
    return NormalDist().inv_cdf(_FALSE_ALARMS / max(tried, 1)) ** 2


def distinctness(voices: Integers, sizes: Integers, place: int) -> Floats:
    """Returns each word's likelihood ratio between one set and the rest, or 0 if it is no sign.

    `voices` has a row for each set and a column for each word.
    """
    rivals = (np.arange(len(sizes)) != place) & (sizes > 0)
    if not (sizes[place] and rivals.any()):
        return np.zeros(voices.shape[1])
    observed = np.array([voices[place], voices[rivals].sum(axis=0)])
    parts = np.array([sizes[place], sizes[rivals].sum()]) / sizes.sum()
    expected = np.outer(parts, observed.sum(axis=0).clip(1))
    scores = 2 * (observed * np.log(observed.clip(1) / expected)).sum(axis=0)
    rates = voices / sizes.clip(1)[:, None]
    is_sign = rates[place] >= _LEAST_RATIO * rates[rivals].max(axis=0)
    return np.where(is_sign & (voices[place] >= _FEWEST_VOICES), scores, 0)
