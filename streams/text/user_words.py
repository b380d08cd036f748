"""Finds a project's own words in a text."""

import re
from collections.abc import Iterable, Mapping

from schemas.formats import tibetan

Span = tuple[int, int]

_TIBETAN_LETTER = re.compile(f"[{tibetan.LETTER}]")
_REST_OF_SYLLABLE = re.compile(f"[{tibetan.LETTER}]{{1,5}}")


class UserWords:
    def __init__(self, frequencies: Mapping[str, int]) -> None:
        self._frequencies = frequencies
        self._lengths: dict[str, tuple[int, ...]] = {}  # by a word's first two characters
        for word in frequencies:
            known = self._lengths.get(word[:2], ())
            if len(word) > 1 and len(word) not in known:
                self._lengths[word[:2]] = (*known, len(word))
        firsts, seconds = (_any_of(pair[place] for pair in self._lengths) for place in (0, 1))
        self._starts = re.compile(f"{firsts}(?={seconds})")

    def find(self, text: str) -> list[Span]:
        """Finds the words in order.

        Of two that overlap, the longer stays, then the commoner, then the first.
        """
        if not self._lengths:
            return []
        found = sorted(
            (-length, -frequency, start)
            for start in map(re.Match.start, self._starts.finditer(text))
            for length in self._lengths.get(text[start : start + 2], ())
            if start + length <= len(text)
            and (frequency := self._frequencies.get(text[start : start + length]))
            and _stands_apart(text, start, start + length)
        )
        taken: set[int] = set()
        spans = []
        for minus_length, _, start in found:
            if taken.isdisjoint(places := range(start, start - minus_length)):
                taken.update(places)
                spans.append((start, places.stop))
        return sorted(spans)


def _any_of(characters: Iterable[str]) -> str:
    listed = re.escape("".join(sorted(set(characters))))
    return f"[{listed}]" if listed else "(?!)"


def _stands_apart(text: str, start: int, end: int) -> bool:
    """w底 is not in wow底价, nor 3号线 in 13号线. A Tibetan word may have a particle affixed."""
    if start and _are_joined(text[start - 1], text[start]):
        return False
    if end == len(text) or not _are_joined(text[end - 1], text[end]):
        return True
    if not (rest := _REST_OF_SYLLABLE.match(text, end)):
        return False
    last = text[start:end].rpartition(tibetan.TSHEG)[2]
    return tibetan.stem_and_ending(last + rest[0]) == (last, rest[0])


def _are_joined(left: str, right: str) -> bool:
    return (
        (left.islower() and right.islower())
        or (left.isdigit() and right.isdigit())
        or bool(_TIBETAN_LETTER.match(left) and _TIBETAN_LETTER.match(right))
    )
