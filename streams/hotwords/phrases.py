"""Finds the names and coinages that a dictionary splits, and cuts a batch again around them."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from streams.core.arrays import Codes, Flags, Places
from streams.hotwords.counts import Frequencies
from streams.hotwords.glossary import Lexicon, glossary_of
from streams.hotwords.grams import Clauses, GramCounts, Grams
from streams.text.batch import TextBatch
from streams.text.runs import places_in, spell

_LEAST_COHESION = 0.5
_MOST_DEPENDENCE = 0.42
# Dictionary words stand side by side all the time, so joining them needs more evidence:
_FEWEST_CLAUSES_TO_JOIN = 10
_LEAST_SHARE_TO_JOIN = 0.5  # of each word's uses
_NEGATIONS = frozenset("不无非未")  # 不正当竞争 without its first word says the opposite
_NOWHERE = np.zeros(0, np.intp)


class Mended(NamedTuple):
    batch: TextBatch
    phrase_starts: Flags
    grams: Frequencies


def mend(batch: TextBatch, lexicon: Lexicon, with_grams: bool) -> Mended:
    starts, lengths, grams = _find_phrases(batch, lexicon, with_grams)
    first = np.zeros(len(batch.codes), bool)
    if not len(starts):
        return Mended(batch, first, grams)
    first[starts] = True
    begins = batch.begins | first
    begins[starts + lengths] = True
    begins[places_in(starts + 1, lengths - 1)] = False
    return Mended(batch.cut_at(begins), first, grams)


def _find_phrases(
    batch: TextBatch, lexicon: Lexicon, with_grams: bool
) -> tuple[Places, Places, Frequencies]:
    """Returns the start and length of each use of a phrase, and the counts of short grams."""
    entries, usable = glossary_of(lexicon).look_up(batch), batch.han
    if entries.users.any():
        usable = usable & ~_characters_of(batch, entries.users, skipping=0)
    clauses = Clauses.of(batch.codes, usable)
    cuts = clauses.gather(batch.begins, _characters_of(batch, entries.known, skipping=1))
    counts = GramCounts(clauses.codes, with_grams)
    found, grams = list(_Judge(lexicon, clauses.codes, counts, *cuts).uses()), counts.short
    del counts
    if not any(len(starts) for starts, _, _ in found):
        return _NOWHERE, _NOWHERE, grams
    starts, lengths = _without_overlaps(*map(np.concatenate, zip(*found, strict=True)))
    order = starts.argsort()
    return *clauses.spread(starts[order], lengths[order]), grams


def _characters_of(batch: TextBatch, chosen: Flags, skipping: int) -> Flags:
    """Flags the characters of each use of the chosen words, skipping so many at the start."""
    words, flags = batch.words, np.zeros(len(batch.codes), bool)
    uses, lengths = words.uses.only(chosen), words.lengths[chosen]
    for place in range(skipping, lengths.max(initial=0)):
        flags[place:][uses.at] = True
        uses, lengths = uses.only(lengths > place + 1), lengths[lengths > place + 1]
    return flags


@dataclass(frozen=True)
class _Judge:
    lexicon: Lexicon
    codes: Codes  # of the distinct clauses
    counts: GramCounts
    begins: Flags
    inside_known: Flags  # whether a cut before this character splits a dictionary word

    def uses(self) -> Iterator[tuple[Places, Places, Places]]:
        """Yields where the phrases stand in the clauses, their lengths and their counts."""
        begins, inside = self.begins, self.inside_known
        unbroken = begins  # whether a word begins here, and is at least as long as the grams
        for grams in self.counts.frequent:
            at, length = grams.uses.at, grams.length
            if not len(at):  # nor is any longer one frequent
                break
            unbroken = unbroken[:-1] & ~begins[length - 1 :]
            one_word = grams.mostly((unbroken[:-1] & begins[length:])[at])
            likely = (
                (one_word | (self.counts.cohesion(grams) >= _LEAST_COHESION))
                & ~grams.mostly((inside[:-length] | inside[length:])[at])
                & ~(one_word & grams.mostly(inside[1:][at]))
            )
            if likely.any():
                yield self._confirmed(grams.only(likely), one_word[likely])

    def _confirmed(self, grams: Grams, one_word: Flags) -> tuple[Places, Places, Places]:
        accepted = grams.dependence(self.codes) <= _MOST_DEPENDENCE
        firsts = grams.uses.firsts[accepted]
        phrases = spell(self.codes, firsts, np.full(len(firsts), grams.length))
        facts = firsts.tolist(), grams.uses.counts[accepted].tolist(), one_word[accepted].tolist()
        accepted[accepted.nonzero()] = list(map(self._reads_as_a_phrase, phrases, *facts))
        uses = grams.uses.only(accepted)
        at, counts = uses.at, uses.counts.repeat(uses.counts)
        if grams.length == 2:  # two characters meet by chance too often to overrule the dictionary
            kept = ~(self.inside_known[at] | self.inside_known[at + 2])
            at, counts = at[kept], counts[kept]
        return at, np.full(len(at), grams.length), counts

    def _reads_as_a_phrase(self, phrase: str, first: int, uses: int, one_word: bool) -> bool:
        if self.lexicon.is_known(phrase) or not self.lexicon.is_term(phrase):
            return False
        if one_word:
            return True
        cuts = [0, *(c for c in range(1, len(phrase)) if self.begins[first + c]), len(phrase)]
        pieces = [(a, phrase[a:b]) for a, b in pairwise(cuts)]
        ends = {pieces[0][1]} - _NEGATIONS | {pieces[-1][1]}
        if any(map(self.lexicon.is_stop_word, ends)):
            return False
        if any(len(piece) > 1 and not self.lexicon.is_known(piece) for _, piece in pieces):
            return True
        joined = [self.counts.of(first + at, len(word)) for at, word in pieces if len(word) > 1]
        fewest = _FEWEST_CLAUSES_TO_JOIN if len(joined) > 1 else 0
        return bool(uses >= max(fewest, _LEAST_SHARE_TO_JOIN * max(joined, default=0)))


def _without_overlaps(starts: Places, lengths: Places, uses: Places) -> tuple[Places, Places]:
    """The commoner phrase wins, then the longer, then the later."""
    order = np.lexsort((starts, lengths, uses))
    starts, lengths = starts[order], lengths[order]
    places, ranks = places_in(starts, lengths), np.arange(len(starts)).repeat(lengths)
    best = np.zeros(places.max(initial=0) + 1, np.intp)
    np.maximum.at(best, places, ranks)
    wins = np.bincount(ranks, best[places] != ranks, len(starts)) == 0
    return starts[wins], lengths[wins]
