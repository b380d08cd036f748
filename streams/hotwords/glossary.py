"""Remembers what a lexicon says of each word: most of a batch's words were in the last."""

from collections.abc import Hashable
from functools import lru_cache
from typing import NamedTuple, Protocol

import numpy as np

from streams.core.arrays import Flags, Hashes
from streams.text.batch import TextBatch

_MOST_WORDS = 400_000  # at 11 bytes each. With more, it starts afresh


class Lexicon(Hashable, Protocol):
    @property
    def user_words(self) -> frozenset[str]: ...
    def is_term(self, word: str) -> bool: ...
    def is_known(self, word: str) -> bool: ...
    def is_stop_word(self, word: str) -> bool: ...


class Entries(NamedTuple):
    """What a lexicon says of each word, in the order of their hashes."""

    hashes: Hashes
    known: Flags
    terms: Flags
    users: Flags


_NONE = Entries(np.zeros(0, np.uint64), *np.zeros((3, 0), bool))


class Glossary:
    """Threads may share one: its entries are replaced, and never changed."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._entries = _NONE

    def look_up(self, batch: TextBatch) -> Entries:
        """Returns the entries of the batch's distinct words."""
        entries, hashes = self._entries, batch.words.hashes
        if len(entries.hashes) > _MOST_WORDS:
            entries = _NONE
        at = entries.hashes.searchsorted(hashes)
        new = at == len(entries.hashes)
        new[~new] = entries.hashes[at[~new]] != hashes[~new]
        if new.any():
            lexicon, words, before = self._lexicon, batch.spellings(new), at[new]
            questions = lexicon.is_known, lexicon.is_term, lexicon.user_words.__contains__
            answers = (np.fromiter(map(ask, words), bool, len(words)) for ask in questions)
            columns = zip(entries, (hashes[new], *answers), strict=True)
            entries = Entries._make(np.insert(old, before, more) for old, more in columns)
            self._entries = entries
            at += new.cumsum() - new
        return Entries._make(column[at] for column in entries)


@lru_cache(maxsize=4)
def glossary_of(lexicon: Lexicon) -> Glossary:
    return Glossary(lexicon)
