"""How often each run of Chinese characters stands in a batch's distinct clauses."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from streams.core.arrays import Codes, Flags, Places
from streams.hotwords.counts import MOST_GRAMS, Frequencies, commonest
from streams.text.runs import (
    Uses,
    changes_in,
    hash_grams,
    hash_runs,
    kinds_of,
    places_in,
    runs_of,
    sizes_of,
)

LONGEST = 7
FEWEST_CLAUSES = 4
REMEMBERED_LENGTH = 3  # the grams up to this length are all counted, to be tomorrow's history
_CODE_BITS = 18  # of any Chinese character

Shares = NDArray[np.float64]


@dataclass(frozen=True)
class Clauses:
    """Each distinct run of Chinese characters once: a hashtag that all repeat says little."""

    codes: Codes  # with a NUL after each clause
    homes: Places  # where each clause starts in those,
    origins: Places  # and in the batch
    starts: Places  # of every run in the batch, repeats too
    kinds: Places  # which clause each of those is

    @classmethod
    def of(cls, codes: Codes, usable: Flags) -> "Clauses":
        starts, lengths = runs_of(usable)
        kinds, firsts = kinds_of(hash_runs(codes, starts, lengths) + lengths.view(np.uint64))
        origins, sizes = starts[firsts], lengths[firsts] + 1
        distinct, ends = codes[places_in(origins, sizes)], sizes.cumsum()
        distinct[ends - 1] = 0
        return cls(distinct, ends - sizes, origins, starts, kinds)

    def gather(self, *flags: Flags) -> list[Flags]:
        """Maps flags of the batch's characters to those of the distinct clauses."""
        places = places_in(self.origins, sizes_of(self.homes, len(self.codes)))
        return [some[places] for some in flags]

    def spread(self, starts: Places, lengths: Places) -> tuple[Places, Places]:
        """Maps ascending runs in the distinct clauses to all their uses in the batch."""
        firsts = starts.searchsorted(self.homes)
        each = sizes_of(firsts, len(starts))[self.kinds]
        some = np.flatnonzero(each)
        kinds, each = self.kinds[some], each[some]
        which = places_in(firsts[kinds], each)
        return starts[which] + (self.starts[some] - self.homes[kinds]).repeat(each), lengths[which]


@dataclass(frozen=True)
class Grams:
    """The grams of one length in the distinct clauses."""

    length: int
    uses: Uses

    def only(self, kept: Flags) -> "Grams":
        return Grams(self.length, self.uses.only(kept))

    def mostly(self, flags: Flags) -> Flags:
        """Whether half of each gram's uses have this flag."""
        return 2 * self.uses.count(flags) >= self.uses.counts

    def dependence(self, codes: Codes) -> Shares:
        """The chance that two uses have the same neighbour, on the side where that is greater."""
        at, counts, kinds = self.uses.at, self.uses.counts, self.uses.kinds()
        agreeing = []
        for side in (codes[at - 1], codes[at + self.length]):
            pairs, alike = np.unique((kinds << 32 | side).compress(side > 0), return_counts=True)
            agreeing.append(np.bincount(pairs >> 32, alike * (alike - 1), len(counts)))
        chances: Shares = np.maximum(*agreeing) / (counts * (counts - 1))
        return chances


class GramCounts:
    """A gram is counted only if the two grams that make it up are common enough to matter."""

    def __init__(self, codes: Codes, remembering: bool) -> None:
        """Unless it is `remembering`, `short` stays empty, and fewer grams need counting."""
        self._codes, self._counts = codes, {1: _narrow(np.bincount(codes))[codes]}
        self.frequent: list[Grams] = []
        self.short = Frequencies.none()
        uses = _pairs(codes)
        for length in range(2, LONGEST + 1):
            least = FEWEST_CLAUSES
            if remembering and length <= REMEMBERED_LENGTH:
                self._remember(uses, length)
                least = least if length == REMEMBERED_LENGTH else self._least_remembered()
            uses = uses.only(uses.counts >= least)
            frequent = uses if least == FEWEST_CLAUSES else uses.only(uses.counts >= FEWEST_CLAUSES)
            self.frequent.append(Grams(length, frequent))
            uses = self._longer(uses, length)
            if not len(uses.at):
                break

    def of(self, at: Places | int, length: int) -> NDArray[np.uint16]:
        """The uses of the gram that starts at each of these places, within a frequent one."""
        return self._counts[length][at]

    def cohesion(self, grams: Grams) -> Shares:
        """Wherever a gram is split, at least this share of one part's uses is in it."""
        firsts = grams.uses.firsts
        rarer_parts = [
            np.minimum(self.of(firsts, cut), self.of(firsts + cut, grams.length - cut))
            for cut in range(1, grams.length)
        ]
        shares: Shares = grams.uses.counts / np.max(rarer_parts, axis=0)
        return shares

    def _longer(self, common: Uses, length: int) -> Uses:
        """Notes the counts of these grams, and finds those that two of them make up."""
        counts = self._counts[length] = np.zeros(len(self._codes), np.uint16)
        kinds = common.kinds()
        counts[common.at] = _narrow(common.counts)[kinds]
        going = np.flatnonzero(counts[1:][common.at] > 0)
        kinds = kinds[going]
        return _alike(common.at[going], kinds, self._codes[length:])

    def _remember(self, uses: Uses, length: int) -> None:
        kept = np.flatnonzero(commonest(uses.counts, MOST_GRAMS))
        found = Frequencies(hash_grams(self._codes, uses.firsts[kept], length), uses.counts[kept])
        self.short = Frequencies.sum([self.short, found]).commonest(MOST_GRAMS)

    def _least_remembered(self) -> int:
        return int(self.short.counts.min(initial=FEWEST_CLAUSES)) if len(self.short.counts) else 1


def _pairs(codes: Codes) -> Uses:
    at = np.flatnonzero((codes[:-1] > 0) & (codes[1:] > 0))
    return _alike(at, codes[at].astype(np.intp), codes[1:])


def _alike(at: Places, heads: Places, lasts: Codes) -> Uses:
    """Groups grams by the numbers of their heads and by their last characters.

    Both fit in one integer with the place, so one sort does it. It overwrites `at` and `heads`.
    """
    bits, packed = len(lasts).bit_length(), heads
    packed <<= _CODE_BITS
    packed |= lasts[at]
    packed <<= bits
    packed |= at
    packed.sort()
    np.bitwise_and(packed, (1 << bits) - 1, out=at)
    packed >>= bits
    return Uses(at, sizes_of(changes_in(packed), len(at)))


def _narrow(counts: Places) -> NDArray[np.uint16]:
    return counts.clip(max=0xFFFF).astype(np.uint16)
