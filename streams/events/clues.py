"""Picks the words and hashtags that may mark a window's events, and finds them in its documents."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from streams.core.arrays import Places
from streams.hotwords.campaigns import of_campaigns
from streams.hotwords.counts import Counted, History, Unit
from streams.hotwords.ranking import Rising, rising
from streams.hotwords.tally import Tally

_MOST: dict[Unit, int] = {"hashtag": 400, "word": 1000}
_FEWEST_VOICES = 3


class Clue(NamedTuple):
    unit: Unit
    text: str
    hash: int
    score: float
    lift: float  # its voices over those expected


def clues_of(counted: Counted, unit: Unit, background: Sequence[History]) -> list[Clue]:
    """Returns the rising terms that enough voices use, the best first."""
    counts = counted.units[unit]
    ranking = rising(counted, unit, background) if background else _by_rarity(counted, unit)
    voices = counts.voices[ranking.among]
    heard = (place for place in ranking.order() if voices[place] >= _FEWEST_VOICES)
    return [
        Clue(
            unit,
            ranking.term(place),
            int(counts.hashes[ranking.among[place]]),
            round(float(ranking.scores[place]), 6),
            float(voices[place] / ranking.expected[place]),
        )
        for place in islice(heard, _MOST[unit])
    ]


def sight(clues: Sequence[Clue], tally: Tally) -> tuple[Places, Places]:
    """Returns a pair of arrays: the number of each clue, beside each document that holds it."""
    which, documents = [], []
    for unit, mentions in tally.mentions.items():
        numbers = np.array([at for at, clue in enumerate(clues) if clue.unit == unit], np.intp)
        hashes = np.array([clues[at].hash for at in numbers], np.uint64)
        _, terms, found = np.intersect1d(mentions.counts.hashes, hashes, True, return_indices=True)
        number_of = np.full(len(mentions.counts.hashes), -1)
        number_of[terms] = numbers[found]
        seen = number_of[mentions.terms]
        which.append(seen[seen >= 0])
        documents.append(mentions.documents[seen >= 0])
    return np.concatenate(which), np.concatenate(documents)


def _by_rarity(counted: Counted, unit: Unit) -> Rising:
    """With no background, a term is taken to have risen as far as it is rare in the window."""
    counts = counted.units[unit]
    heard = np.flatnonzero((counts.voices > 0) & ~of_campaigns(counted, unit, ()))
    lift = (counts.documents + _FEWEST_VOICES) / counts.df[heard]
    voices = counts.voices[heard].astype(np.float64)
    return Rising(counts, heard, voices * np.log(lift), voices / lift)
