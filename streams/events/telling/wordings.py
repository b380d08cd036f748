"""Tells whole words from pieces by their neighbours in an event's texts.

A hashtag is cut in the same way in every post, rightly or not, so its many uses prove no word.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from streams.text.language import HAN
from streams.text.tokens import TIBETAN
from streams.text.words import Segmenter

_MOST_USES = 16  # that are looked at
_MOSTLY = 0.7
_CHINESE = re.compile(f"[{HAN}]")
_NUMERALS = frozenset("0123456789一二两三四五六七八九十几")
_INITIALS = re.compile("[a-z]{2}|[b-df-hj-np-tv-z]+")


@dataclass(frozen=True)
class Wordings:
    headline: str  # in lower case, like the bodies
    bodies: str  # without hashtags, and each once
    written: str  # the texts as they were posted
    segmenter: Segmenter

    def readable(self, word: str) -> str | None:
        """Returns the word, or the name that it is a piece of, or None for a scrap."""
        if TIBETAN.match(word):
            return word
        if not (uses := list(islice(self._neighbours(word), _MOST_USES))):
            return None
        if not _CHINESE.match(word):
            return None if self._is_initials(word) else word
        lefts = [left for left, _ in uses]
        if (at := self.headline.find(word)) > 0:
            name = self.headline[at - 1] + word
            is_usual = lefts.count(name[0]) >= max(2, _MOSTLY * len(uses))
            if is_usual and self.segmenter.part_of_speech(name) == "person":
                return name
        # After a number stands its unit, which the segmenter may join to the next word: 5头猪.
        is_counted = sum(left in _NUMERALS for left in lefts) >= _MOSTLY * len(uses)
        if not is_counted and self._stands_free(word, uses):
            return word
        return word if self.segmenter.part_of_speech(word) else None

    def _stands_free(self, word: str, uses: list[tuple[str, str]]) -> bool:
        if self.segmenter.is_known(word):
            return len(word) > 2 or len(set(uses)) > 1
        return all(len(set(side)) > 1 for side in zip(*uses, strict=True))

    def _is_initials(self, word: str) -> bool:
        """Fans write a name's initials in lower case, and those cannot be read aloud as WTT can."""
        written = self.written
        return bool(_INITIALS.fullmatch(word)) and written.count(word) >= written.count(
            word.upper()
        )

    def _neighbours(self, word: str) -> Iterator[tuple[str, str]]:
        """Yields the characters to each side of each use. No two marks are the same neighbour."""
        text, at = self._text, 0
        while (at := text.find(word, at + 1)) > 0:
            left, right = text[at - 1], text[at + len(word)]
            yield left if left.isalnum() else f"@{at}", right if right.isalnum() else f"@{at}"

    @cached_property
    def _text(self) -> str:
        return f"\n{self.headline}\n{self.bodies}\n"
