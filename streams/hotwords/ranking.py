"""Ranks a window's terms: by weight, and by how far they have risen over a background."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from streams.core.arrays import Integers, Places
from streams.hotwords.campaigns import of_campaigns
from streams.hotwords.counts import Counted, History, TermCounts, Unit
from streams.hotwords.grams import REMEMBERED_LENGTH
from streams.text.language import HAN
from streams.text.runs import codes_of, hash_runs, pieces_of, places_in

BACKGROUND_DAYS = 28
FEWEST_VOICES = 2  # one person's word is not rising
_FIRST_SORTED = 150
_CHINESE = re.compile(f"[{HAN}]")

Scores = NDArray[np.float64]
Entry = TypeVar("Entry")


class HotWord(NamedTuple):
    word: str
    score: float
    tf: int
    df: int


@dataclass(frozen=True)
class Ranking:
    counts: TermCounts
    among: Places  # the terms that have a place in it
    scores: Scores  # for each of those

    def term(self, place: int) -> str:
        return str(self.counts.terms[self.among[place]])

    def order(self) -> Iterator[int]:
        """Yields places in `among`, by score, then uses in titles, other uses and spelling."""
        return chain.from_iterable(self._rounds())

    def _rounds(self) -> Iterator[list[int]]:
        """Few callers get far, so each round sorts only the next best."""
        scores = self._rounded
        descending = np.sort(scores)[::-1]
        done = 0
        while done < len(scores):
            least = descending[min(2 * done + _FIRST_SORTED, len(scores)) - 1]
            places = np.flatnonzero((scores >= least) & (scores <= descending[done]))
            yield self._sorted(places)
            done += len(places)

    def place_of(self, term: str) -> int | None:
        if not len(own := np.flatnonzero(self.counts.terms[self.among] == term)):
            return None
        scores = self._rounded
        tied = self._sorted(np.flatnonzero(scores == scores[own]))
        return int((scores > scores[own]).sum()) + tied.index(own[0]) + 1

    @cached_property
    def _rounded(self) -> Scores:
        """Processors may differ in a logarithm's last bit, and that must not reorder a list."""
        return self.scores.round(9)

    def _sorted(self, places: Places) -> list[int]:
        counts, at = self.counts, self.among[places]
        keys = self._rounded[places], counts.tf_title[at], counts.tf_body[at]
        terms = counts.terms[at].tolist()
        ranked = sorted(
            zip(*((-key).tolist() for key in keys), terms, places.tolist(), strict=True)
        )
        return [entry[-1] for entry in ranked]

    def __iter__(self) -> Iterator[HotWord]:
        counts = self.counts
        for places in self._rounds():
            at = self.among[places]
            tf = counts.tf_title[at] + counts.tf_body[at]
            columns = counts.terms[at], self._rounded[places], tf, counts.df[at]
            yield from map(HotWord, *(column.tolist() for column in columns))


@dataclass(frozen=True)
class Rising(Ranking):
    expected: Scores


def top_words(counted: Counted, background: Sequence[History] = ()) -> Ranking:
    counts = counted.units["word"]
    total = max(int(counts.tf_title.sum() + counts.tf_body.sum()), 1)
    rarity = np.log(counts.documents / counts.df)
    weights = (2 * counts.tf_title + counts.tf_body) / total * rarity
    among = np.flatnonzero(~of_campaigns(counted, "word", background))
    return Ranking(counts, among, weights[among])


def top_hashtags(counts: TermCounts) -> Ranking:
    """Ranks hashtags by the share of the documents that carry each."""
    return Ranking(counts, np.arange(len(counts.df)), counts.df / max(counts.documents, 1))


def rising(counted: Counted, unit: Unit, background: Sequence[History]) -> Rising:
    """Ranks terms by their rise over the background, and none without one.

    A window's size is the voices of all its words.
    """
    counts, now = counted.units[unit], max(int(counted.units["word"].voices.sum()), 1)
    size = sum(day.voices["word"].total for day in background)
    genuine = ~of_campaigns(counted, unit, background)
    fewest = max(FEWEST_VOICES, 0.5 * now / max(size, 1))  # that is expected even of a new term
    heard = np.flatnonzero(genuine & (counts.voices >= fewest) & (size > 0))
    observed = counts.voices[heard]
    before = _before(counts, unit, heard, background)
    expected = (before + 0.5) * now / max(size, 1)
    risen = observed > expected
    observed, expected = observed[risen], expected[risen]
    surprise = observed * np.log(observed / expected) - (observed - expected)
    return Rising(counts, heard[risen], surprise, expected)


def without_pieces(ranked: Iterable[Entry], word_of: Callable[[Entry], str]) -> Iterator[Entry]:
    """Drops a Chinese word where a better placed one holds it, or is a piece of it."""
    listed: set[str] = set()
    pieces: set[str] = set()
    for entry in ranked:
        word = word_of(entry)
        own = pieces_of(word) if _CHINESE.search(word) else set()
        if word not in pieces and listed.isdisjoint(own):
            listed.add(word)
            pieces |= own
            yield entry


def _before(
    counts: TermCounts, unit: Unit, some: Places, background: Sequence[History]
) -> Integers:
    """The voices of these terms in the background.

    On a day when a phrase was too rare to be found, the rarest of its grams stands for it.
    """
    hashes, phrases = counts.hashes[some], np.flatnonzero(counts.phrases[some])
    if not (len(some) and background):
        return np.zeros(len(some), np.int64)
    voices = np.stack([day.voices[unit].of(hashes) for day in background])
    if len(phrases):
        rarest = _rarest_grams(counts.terms[some[phrases]].tolist(), background)
        voices[:, phrases] = np.maximum(voices[:, phrases], rarest)
    before: Integers = voices.sum(axis=0)
    return before


def _rarest_grams(phrases: Sequence[str], background: Sequence[History]) -> Integers:
    """Returns the clauses of each phrase's rarest gram, with a row for each day."""
    lengths = np.fromiter(map(len, phrases), np.intp, len(phrases))
    gram_lengths = np.minimum(lengths, REMEMBERED_LENGTH)
    each = lengths - gram_lengths + 1
    starts = places_in(lengths.cumsum() - lengths, each)
    grams = hash_runs(codes_of("".join(phrases)), starts, gram_lengths.repeat(each))
    order = grams.argsort()  # in which they are found several times sooner
    ascending, clauses = grams[order], np.empty((len(background), len(grams)), np.int64)
    clauses[:, order] = [day.grams.of(ascending) for day in background]
    return np.minimum.reduceat(clauses, each.cumsum() - each, axis=1)
