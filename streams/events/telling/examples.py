"""Picks a post to show for an emotion: one that has that emotion, and is about the event."""

from collections.abc import Sequence
from typing import NamedTuple

from schemas.formats.folding import simplify
from streams.text.cleaning import EMOTICON, own_words

_SURE = 0.65  # the least probability of the emotion
_ENOUGH_WORDS = 3  # of the event's
_READABLE = 20, 140  # characters


class Contender(NamedTuple):
    text: str
    probability: float  # of the emotion


def best_example(contenders: Sequence[Contender], words: Sequence[str]) -> int | None:
    """Returns its place, or None if no post will do. The earlier wins a tie.

    Anyone can add a hashtag, so the author's own words must have one of the event's.
    """
    merits = [_merit(one, words) for one in contenders]
    return merits.index(max(merits)) if any(merits) else None


def _merit(contender: Contender, words: Sequence[str]) -> float:
    if contender.probability < _SURE:
        return 0
    said = EMOTICON.sub("", own_words(simplify(contender.text))).lower()
    about = min(sum(word in said for word in words), _ENOUGH_WORDS) / _ENOUGH_WORDS
    shortest, longest = _READABLE
    readable = min(1, len(said) / shortest, longest / max(len(said), 1))
    return float(contender.probability**2 * (about * readable) ** 0.5)
