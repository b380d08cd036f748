"""A typed search, or a watch that is not saved, as the matcher's conditions."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from schemas.errors import InputError
from schemas.formats.folding import fold
from schemas.matcher import Condition, conditions

LONGEST_SEARCH = 100
MOST_WORDS = 8
MOST_PHRASES = 40  # whose patterns still fit in a query
_JOINED_WORDS = 4  # as in iPhone17ProMax

_QUOTED = re.compile('["“”＂]([^"“”＂]*)["“”＂]')


@lru_cache(maxsize=64)  # a request asks for its selection several times
def unsaved_watch(
    any_of: tuple[str, ...], all_of: tuple[str, ...], none_of: tuple[str, ...]
) -> tuple[Condition, ...]:
    phrases = any_of + all_of + none_of
    if len(phrases) > MOST_PHRASES:
        raise InputError(f"match: give at most {MOST_PHRASES} phrases, or save them as a watch.")
    if any(len(phrase) > LONGEST_SEARCH for phrase in phrases):
        raise InputError(f"match: a phrase has at most {LONGEST_SEARCH} characters.")
    if not all(map(fold, phrases)):
        raise InputError("match: a phrase is blank.")
    return tuple(conditions(any_of, all_of, none_of))


@lru_cache(maxsize=64)
def parse_search(typed: str | None) -> tuple[Condition, ...]:
    """A document must hold each word, and each quoted phrase whole.

    A quotation mark without a partner is part of its word.
    """
    if typed is None:
        return ()
    if len(typed) > LONGEST_SEARCH:
        raise InputError(f"A search has at most {LONGEST_SEARCH} characters.")
    pieces = _QUOTED.split(typed)  # every second one was in quotes
    words = {fold(word) for piece in pieces for word in piece.split()} - {""}
    if not 1 <= len(words) <= MOST_WORDS:
        raise InputError(f"A search has from 1 to {MOST_WORDS} words, and this has {len(words)}.")
    runs = (
        list(filter(fold, [piece] if place % 2 else piece.split()))
        for place, piece in enumerate(pieces)
    )
    return tuple(dict.fromkeys(condition for run in runs for condition in _conditions(run)))


def _conditions(run: Sequence[str]) -> Iterator[Condition]:
    """A word may also stand in one phrase with its neighbours, as Y does in ModelY."""
    for place in range(len(run)):
        phrases = (
            fold(" ".join(run[start:end]))
            for start in range(place + 1)
            for end in range(place + 1, min(start + _JOINED_WORDS, len(run)) + 1)
        )
        yield Condition(tuple(dict.fromkeys(phrases)))
