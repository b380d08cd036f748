"""The counts of a window's terms. Those of its parts add up to those of the whole."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import islice
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from streams.core.arrays import Flags, Hashes, Integers, Places
from streams.text.runs import kinds_of

Unit = Literal["word", "hashtag"]
UNITS: tuple[Unit, ...] = get_args(Unit)
MOST_GRAMS = 50_000  # that are kept of a day
_PARTS_A_SUM = 8

Spellings = NDArray[np.object_]  # strings, in an array so that picking some needs no loop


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
        at = self.hashes[:-1].searchsorted(hashes)
        found: Integers = np.multiply(self.counts[at], self.hashes[at] == hashes, dtype=np.int64)
        return found

    def commonest(self, most: int) -> "Frequencies":
        kept = np.flatnonzero(commonest(self.counts, most))
        return Frequencies(self.hashes[kept], self.counts[kept])


@dataclass(frozen=True)
class TermCounts:
    """The counts of words or of hashtags, in the order of their hashes."""

    documents: int
    terms: Spellings
    hashes: Hashes
    phrases: Flags  # whether it is a Chinese word that no dictionary has
    tf_title: Integers
    tf_body: Integers
    df: Integers
    voices: Integers

    @classmethod
    def none(cls) -> "TermCounts":
        numbers = [np.zeros(0, np.int64)] * 4
        return cls(0, spellings([]), np.zeros(0, np.uint64), np.zeros(0, bool), *numbers)

    @classmethod
    def sum(cls, parts: Sequence["TermCounts"]) -> "TermCounts":
        if len(parts := [part for part in parts if part.documents]) < 2:
            return parts[0] if parts else cls.none()
        hashes = np.concatenate([part.hashes for part in parts])
        kinds, firsts = kinds_of(hashes)
        measures = zip(*(part.measures for part in parts), strict=True)
        return cls(
            sum(part.documents for part in parts),
            np.concatenate([part.terms for part in parts])[firsts],
            hashes[firsts],
            np.concatenate([part.phrases for part in parts])[firsts],
            *(_added(kinds, measure) for measure in measures),
        )

    @property
    def measures(self) -> tuple[Integers, Integers, Integers, Integers]:
        return self.tf_title, self.tf_body, self.df, self.voices

    def commonest(self, most: int) -> "TermCounts":
        if len(self.df) <= most:
            return self
        kept = np.flatnonzero(commonest(self.df, most))
        about = self.terms[kept], self.hashes[kept], self.phrases[kept]
        return TermCounts(self.documents, *about, *(measure[kept] for measure in self.measures))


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
    @cache
    def none(cls) -> "Counted":
        return cls(
            dict.fromkeys(UNITS, TermCounts.none()), Frequencies.none(), np.zeros(0, np.uint64)
        )

    @property
    def documents(self) -> int:
        return self.units["word"].documents

    @classmethod
    def sum(cls, parts: Iterable["Counted"]) -> "Counted":
        """Holds only a few parts at a time. The sum has no grams."""
        total, counted = cls.none(), (part for part in parts if part.documents)
        while some := list(islice(counted, _PARTS_A_SUM)):
            if not total.documents and len(some) == 1:
                return replace(some[0], grams=total.grams)
            some.append(total)
            total = cls(
                {unit: TermCounts.sum([one.units[unit] for one in some]) for unit in UNITS},
                total.grams,
                np.unique(np.concatenate([one.campaigns for one in some])),
                max(one.newest for one in some),
            )
        return total

    @property
    def history(self) -> History:
        voices = {
            unit: Frequencies(one.hashes, one.voices.astype(np.uint32))
            for unit, one in self.units.items()
        }
        grams = Frequencies(self.grams.hashes, self.grams.counts.astype(np.uint32))
        return History(voices, grams, self.campaigns)


def spellings(terms: Sequence[str]) -> Spellings:
    return np.fromiter(terms, object, len(terms))


def commonest(counts: NDArray[np.integer], most: int) -> Flags:
    """Flags the `most` greatest counts. Those that tie for the last place are all left out."""
    at_least = np.bincount(counts)[::-1].cumsum()[::-1]
    return counts >= np.count_nonzero(at_least > most)


def _added(kinds: Places, parts: Sequence[NDArray[np.integer]]) -> Integers:
    return np.bincount(kinds, np.concatenate(parts)).astype(np.int64)
