"""A sample of a watch's documents, and the words and hashtags that recur in it."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from schemas.formats.folding import fold
from schemas.matcher import Condition, Folded, places_in
from streams.text.words import Segmenter

_MOST_TERMS = 1200
_LONGEST_TERM = 30
_BEFORE, _AFTER = 12, 28  # characters around a word in its example
_LOOSE_MARKS = re.compile(r"^[^\w#]+")


class Match(NamedTuple):
    text: str  # as it was written
    folded: Folded
    words: Sequence[str]
    hashtags: Sequence[str]
    author: int  # 0 where it is not known


class Background(NamedTuple):
    counts: Mapping[str, float]  # of all documents, those with each word or hashtag
    documents: float


class Sample:
    """Of a watch with so many `documents`. In its `voices`, an author or a wording comes once."""

    def __init__(self, matches: Sequence[Match], documents: int, segmenter: Segmenter) -> None:
        self.documents, self.segmenter = documents, segmenter
        self.voices = list(_voices(matches))
        self.hashtags = {tag for match in matches for tag in match.hashtags}
        heard, uses = (
            Counter(term for match in some for term in terms_of(match))
            for some in (self.voices, matches)
        )
        recurring = sorted((one for one in heard if heard[one] > 1), key=lambda x: (-heard[x], x))
        self.terms = list(filter(self._is_usable, recurring))[:_MOST_TERMS]
        self.counts = {term: uses[term] * documents / len(matches) for term in self.terms}

    def as_written(self, word: str) -> tuple[str, str] | None:
        """The word as a document spells it, and with what stands beside it there."""
        sought = Condition((fold(word),))
        for match in (one for one in self.voices if sought.holds(one.folded)):
            for start, end in places_in(match.text, [sought]):
                if fold(spelt := match.text[start:end]) in sought.phrases:
                    before = _LOOSE_MARKS.sub("", match.text[max(start - _BEFORE, 0) : start])
                    return spelt, " ".join((before + match.text[start : end + _AFTER]).split())
        return None

    def _is_usable(self, term: str) -> bool:
        is_term = term in self.hashtags or self.segmenter.is_term(term)
        return is_term and len(term) <= _LONGEST_TERM and bool(fold(term))


def terms_of(match: Match) -> set[str]:
    return {*match.words, *match.hashtags}


def _voices(matches: Sequence[Match]) -> Iterator[Match]:
    heard: set[object] = set()
    for match in matches:
        marks = {tuple(match.words), match.author or None} - {None}
        if heard.isdisjoint(marks):
            yield match
        heard |= marks
