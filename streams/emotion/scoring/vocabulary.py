"""The characters and words that the convolution knows, and where they are in a text.

A model's numbers mean nothing under other rows: a change here is a new model file version.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

ALPHABET = 5120
WORDS = 32_000
LONGEST_WORD = 4
REACH = 160  # characters of one text; the rest is left to the n-grams
PADDING, UNKNOWN = 0, 1  # their rows of the alphabet
NO_WORD = 0

_LAST_CHARACTER = 0x20000  # past the emoji
_ROW_BITS = np.uint64(16)
_SLOT_BITS = 20
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True, eq=False)
class Vocabulary:
    alphabet: NDArray[np.uint32]  # the code point of each row
    words: NDArray[np.uint64]  # each word's rows of the alphabet, packed into one number

    @classmethod
    def of(cls, characters: Sequence[str], words: Sequence[str]) -> "Vocabulary":
        """Rows follow the order given, after the reserved ones. Words are of these characters."""
        row_of = {character: row for row, character in enumerate(characters, UNKNOWN + 1)}
        alphabet, packed = np.zeros(ALPHABET, np.uint32), np.zeros(WORDS, np.uint64)
        alphabet[list(row_of.values())] = list(map(ord, characters))
        for row, word in enumerate(words, NO_WORD + 1):
            for character in word:
                packed[row] = packed[row] << _ROW_BITS | np.uint64(row_of[character])
        return cls(alphabet, packed)

    def characters_in(self, texts: Sequence[str], places: int = REACH) -> NDArray[np.intp]:
        """Returns so many rows of the alphabet for each text, which is cut or padded to that."""
        points = np.array(texts, f"<U{places}").view(np.uint32).reshape(-1, places)
        return self._rows.take(points, mode="clip")

    def words_in(self, characters: NDArray[np.intp]) -> NDArray[np.uint16]:
        """Returns the longest word that starts at each place. No segmenter is needed for that."""
        found = np.zeros(characters.shape, np.uint16)
        packed = rows = characters.astype(np.uint64)
        for last in range(1, LONGEST_WORD):
            packed = packed[:, :-1] << _ROW_BITS | rows[:, last:]
            words = self._slots.take(_slot_of(packed))
            np.copyto(
                found[:, :-last], words, where=(self.words.take(words) == packed) & (words > 0)
            )
        return found

    @cached_property
    def _rows(self) -> NDArray[np.intp]:
        rows = np.full(_LAST_CHARACTER + 1, UNKNOWN, np.intp)
        rows[self.alphabet.clip(max=_LAST_CHARACTER)] = np.arange(ALPHABET)
        rows[[0, _LAST_CHARACTER]] = PADDING, UNKNOWN
        return rows

    @cached_property
    def _slots(self) -> NDArray[np.uint16]:
        """Of two words with one slot, the earlier keeps it. About one word in seventy is lost."""
        slots = np.zeros(1 << _SLOT_BITS, np.uint16)
        taken, rows = np.unique(_slot_of(self.words), return_index=True)
        slots[taken] = rows
        return slots


def _slot_of(packed: NDArray[np.uint64]) -> NDArray[np.int64]:
    return (packed * _MULTIPLIER >> np.uint64(64 - _SLOT_BITS)).view(np.int64)
