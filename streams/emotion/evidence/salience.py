"""Ranks documents as evidence. The view `merged` has the same formula in SQL."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import islice
from math import floor, log10

from streams.core.arrays import Places
from streams.core.labels import SCALE
from streams.emotion.scoring.scorer import Score
from streams.text.batch import CutText

_OPENING = 16  # letters


def salience_of(score: Score, spread: int = 0) -> float:
    """How far from neutral, times how sure, times how far it spread.

    `spread` is likes, comments and reposts together. With none, salience is at most 1.
    """
    if score.shares:
        *felt, neutral = score.shares
        strength: float = (SCALE - neutral) * max(felt)
    else:
        strength = abs(score.polarity) * (SCALE + abs(score.polarity)) / 2
    return floor(strength * reach_of(spread) / SCALE) / SCALE


def reach_of(spread: int) -> float:
    return 1 + log10(1 + spread)


def one_a_voice(ranked: Iterable[int], texts: Sequence[CutText], groups: Places) -> Iterator[int]:
    """Yields the first of each author and group of copies. Documents are places in `texts`."""
    heard: set[Hashable] = set()
    for at in ranked:
        text = texts[at]
        marks: set[Hashable] = {("copy", int(groups[at])), ("opening", _opening(text))}
        if text.author:
            marks.add(("author", text.author))
        if heard.isdisjoint(marks):
            heard |= marks
            yield at


def _opening(text: CutText) -> str:
    """It tells what no group of copies does: a copy with words added, or emoticons alone."""
    letters = "".join(islice(filter(str.isalnum, text.body), _OPENING))
    headline = text.title.partition("\n")[0]
    return f"{headline if len(letters) == _OPENING else text.title}\0{letters}"
