"""The counts of a window's terms. Those of its parts add up to those of the whole."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from streams.core.arrays import Flags, Hashes, Integers, Places
from streams.text.runs import kinds_of

Unit = Literal["word", "hashtag"]
UNITS: tuple[Unit, ...] = get_args(Unit)
MOST_GRAMS = 50_000  # that are kept of a day


@dataclass(frozen=True)
class Frequencies:
    """A count for each of some hashes, which ascend."""

    hashes: Hashes
    counts: NDArray[np.integer]

    @classmethod
    def none(cls) -> "Frequencies":
        return cls(np.zeros(0, np.uint64), np.zeros(0, np.int64))

    @classmethod
    def sum(cls, parts: Sequence["Frequencies"]) -> "Frequencies":
        """The hashes of a part may be in any order."""
        hashes = np.concatenate([part.hashes for part in parts])
        kinds, firsts = kinds_of(hashes)
        return cls(hashes[firsts], _added(kinds, [part.counts for part in parts]))

    @cached_property
    def total(self) -> int:
        return int(self.counts.sum())

    def of(self, hashes: Hashes) -> Integers:
        if not len(self.hashes):
            return np.zeros(len(hashes), np.int64)
        at = self.hashes.searchsorted(hashes).clip(max=len(self.hashes) - 1)
        return np.where(self.hashes[at] == hashes, self.counts[at], 0).astype(np.int64)

    def commonest(self, most: int) -> "Frequencies":
        kept = np.flatnonzero(commonest(self.counts, most))
        return Frequencies(self.hashes[kept], self.counts[kept])


@dataclass(frozen=True)
class TermCounts:
    """The counts of words or of hashtags, in the order of their hashes."""

    documents: int
    terms: Sequence[str]
    hashes: Hashes
    phrases: Flags  # whether it is a Chinese word that no dictionary has
    tf_title: Integers
    tf_body: Integers
    df: Integers
    voices: Integers

    @classmethod
    def none(cls) -> "TermCounts":
        numbers = [np.zeros(0, np.int64)] * 4
        return cls(0, [], np.zeros(0, np.uint64), np.zeros(0, bool), *numbers)

    def __add__(self, other: "TermCounts") -> "TermCounts":
        if not (self.documents and other.documents):
            return self if self.documents else other
        hashes, terms = np.concatenate([self.hashes, other.hashes]), [*self.terms, *other.terms]
        kinds, firsts = kinds_of(hashes)
        return TermCounts(
            self.documents + other.documents,
            [terms[at] for at in firsts.tolist()],
            hashes[firsts],
            np.concatenate([self.phrases, other.phrases])[firsts],
            _added(kinds, [self.tf_title, other.tf_title]),
            _added(kinds, [self.tf_body, other.tf_body]),
            _added(kinds, [self.df, other.df]),
            _added(kinds, [self.voices, other.voices]),
        )


@dataclass(frozen=True)
class History:
    """What a later window needs of an earlier day."""

    voices: Mapping[Unit, Frequencies]
    grams: Frequencies  # the clauses that held each short run of Chinese characters
    campaigns: Hashes  # of the hashtags that were found to be campaign tags


@dataclass(frozen=True)
class Counted:
    """All that is counted of a span."""

    units: Mapping[Unit, TermCounts]
    grams: Frequencies
    campaigns: Hashes
    newest: int = 0  # the time of its last document

    @classmethod
    def none(cls) -> "Counted":
        return cls(
            dict.fromkeys(UNITS, TermCounts.none()), Frequencies.none(), np.zeros(0, np.uint64)
        )

    @property
    def documents(self) -> int:
        return self.units["word"].documents

    def __add__(self, other: "Counted") -> "Counted":
        if not self.documents:
            return other
        return Counted(
            {unit: self.units[unit] + other.units[unit] for unit in UNITS},
            Frequencies.sum([self.grams, other.grams]).commonest(MOST_GRAMS),
            np.union1d(self.campaigns, other.campaigns),
            max(self.newest, other.newest),
        )

    @property
    def history(self) -> History:
        voices = {
            unit: Frequencies(one.hashes, one.voices.astype(np.uint32))
            for unit, one in self.units.items()
        }
        grams = Frequencies(self.grams.hashes, self.grams.counts.astype(np.uint32))
        return History(voices, grams, self.campaigns)


def commonest(counts: NDArray[np.integer], most: int) -> Flags:
    """Flags the `most` greatest counts. Those that tie for the last place are all left out."""
    at_least = np.bincount(counts)[::-1].cumsum()[::-1]
    return counts >= np.count_nonzero(at_least > most)


def _added(kinds: Places, parts: Sequence[NDArray[np.integer]]) -> Integers:
    return np.bincount(kinds, np.concatenate(parts)).astype(np.int64)
