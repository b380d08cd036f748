"""Reads the words that set each side of a comparison apart."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from moodtide.queries.sides.choosing import Chosen, CompareRequest
from schemas.formats.folding import fold
from streams.core.arrays import Integers
from streams.emotion.series.speakers import count_voices_of
from streams.hotwords.counter import Counter
from streams.hotwords.counts import Counted
from streams.hotwords.distinctive import distinctness, least_distinctness, proposed_words
from streams.hotwords.ranking import without_pieces
from streams.hotwords.sql.buckets import lots_by_set
from streams.store.generations import Generation
from streams.watches.sets import Sets

WORDS_A_SIDE = 8
_PROPOSED = 2 * WORDS_A_SIDE


def words_apart(
    generation: Generation,
    request: CompareRequest,
    sides: Sequence[Chosen],
    sets: Sets,
    voices: Integers,
) -> list[list[str]]:
    """The sides' spans must be closed. `voices` are all that each has."""
    counted = _counted(generation, request, sides, sets)
    least = least_distinctness(counted)

    def proposed(place: int) -> Iterator[str]:
        """A word that a side was chosen by says nothing of it."""
        phrases = [fold(phrase) for phrase in _chosen_by(generation, request, sides[place])]
        words = proposed_words(counted, place, least)
        telling = (word for word in words if not any(word in phrase for phrase in phrases))
        return islice(without_pieces(telling, str), _PROPOSED)

    each = [list(proposed(place)) for place in range(len(sides))]
    words = sorted({word for some in each for word in some})
    heard = count_voices_of(generation.database, sets, len(sides), words)

    def upheld(place: int) -> list[str]:
        scores = dict(zip(words, distinctness(heard, voices, place), strict=True))
        return [word for word in each[place] if scores[word] >= least][:WORDS_A_SIDE]

    return list(map(upheld, range(len(sides))))


def _counted(
    generation: Generation, request: CompareRequest, sides: Sequence[Chosen], sets: Sets
) -> list[Counted]:
    """Platforms and regions are picked out of the blocks of the whole, which are read once."""
    if request.by not in ("platform", "region"):
        return [Counter(generation, side.selection).count(side.span) for side in sides]
    lots = lots_by_set(generation.database, sets, len(sides))
    counted = [Counted.none()] * len(sides)
    for block in Counter(generation, request.selection).blocks(sides[0].span, one_in=0):
        picked = (block.only(np.isin(block.members.lots, own)).counted for own in lots)
        counted = list(map(Counted.sum, zip(counted, picked, strict=True)))
    return counted


def _chosen_by(generation: Generation, request: CompareRequest, side: Chosen) -> list[str]:
    if request.by == "phrase":
        return [side.name]
    lines = (one.line for one in generation.analysis.watches if one.name == side.name)
    line = next(lines, ()) if request.by == "watch" else ()
    return [phrase for watch in line for phrase in (*watch.any, *watch.all)]
