"""A typed search: its words and quoted phrases, which the watches' matcher looks for."""

import re
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from schemas.errors import InputError
from schemas.formats.folding import comparable, fold, simplify
from schemas.matcher import Phrases, watched_text
from streams.watches.patterns import Pattern, candidates_for

LONGEST_SEARCH = 100
MOST_WORDS = 8

_QUOTED = re.compile('["“”＂]([^"“”＂]*)["“”＂]')


@dataclass(frozen=True)
class Search:
    """A document must hold every term, alone or in one phrase with its neighbours in the run.

    A run is the words between quoted phrases, or one quoted phrase.
    """

    runs: tuple[tuple[str, ...], ...]
    candidates: tuple[Pattern, ...] = field(compare=False)  # each document that it finds has all

    def finds(self, title: str, text: str, quoted: str) -> bool:
        folded = comparable(watched_text(simplify(title), simplify(text), simplify(quoted)))
        return all(self._holds(folded, run) for run in self.runs)

    def _holds(self, folded: str, run: tuple[str, ...]) -> bool:
        """Whether the run can be cut into phrases that are all in the text."""
        cuts = [0]
        for end in range(1, len(run) + 1):
            phrases = (self._phrases.get(run[start:end]) for start in reversed(cuts))
            if any(phrase and phrase.are_in(folded) for phrase in phrases):
                cuts.append(end)
        return cuts[-1] == len(run)

    @cached_property
    def _phrases(self) -> dict[tuple[str, ...], Phrases]:
        return {
            run[start:end]: Phrases([fold(" ".join(run[start:end]))])
            for run in self.runs
            for start in range(len(run))
            for end in range(start + 1, min(start + MOST_WORDS, len(run)) + 1)
        }


@lru_cache(maxsize=64)  # a request asks for its selection several times
def parse_search(typed: str | None) -> Search | None:
    """A quotation mark without a partner is part of its word."""
    if typed is None:
        return None
    if len(typed) > LONGEST_SEARCH:
        raise InputError(f"A search has at most {LONGEST_SEARCH} characters.")
    pieces = _QUOTED.split(typed)  # every second one was in quotes
    words = {fold(word) for piece in pieces for word in piece.split()} - {""}
    if not 1 <= len(words) <= MOST_WORDS:
        raise InputError(f"A search has from 1 to {MOST_WORDS} words, and this has {len(words)}.")
    runs = [
        tuple(filter(fold, [piece] if place % 2 else piece.split()))
        for place, piece in enumerate(pieces)
    ]
    candidates = dict.fromkeys(candidates_for(fold(term)) for run in runs for term in run)
    return Search(tuple(filter(None, runs)), tuple(candidates))
