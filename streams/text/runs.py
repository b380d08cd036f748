"""Finds, hashes and groups runs of characters, a whole array at a time.

Here and in `hotwords`, `compress` picks from a long array: indexing with flags that follow no
pattern takes several times as long.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import xxhash
from numpy.typing import NDArray

from streams.core.arrays import Codes, Flags, Hashes, Places

# A run's hash is the sum of its characters, each times the factor of its place. Stored counts
# hold these hashes, so the factors are part of their format.
FACTORS = np.array([xxhash.xxh64_intdigest(bytes([place])) | 1 for place in range(64)], np.uint64)


def codes_of(text: str) -> Codes:
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)


def pieces_of(text: str) -> set[str]:
    """Every run of two or more of its characters."""
    return {text[a:b] for a in range(len(text)) for b in range(a + 2, len(text) + 1)}


def is_han(codes: Codes) -> Flags:
    return ((codes >= 0x3400) & (codes <= 0x9FFF)) | ((codes >= 0x20000) & (codes <= 0x323AF))


def runs_of(flags: Flags) -> tuple[Places, Places]:
    """Returns the start and length of each run of true flags. The last flag must be false."""
    edges = np.flatnonzero(np.diff(flags, prepend=False))
    return edges[::2], edges[1::2] - edges[::2]


def places_in(starts: Places, lengths: Places) -> Places:
    """Every place of these runs, one run after another. None may be empty."""
    steps = np.ones(lengths.sum(), np.intp)
    steps[:1] = starts[:1]
    steps[lengths[:-1].cumsum()] = starts[1:] - (starts + lengths - 1)[:-1]
    return steps.cumsum(out=steps)


def numbers_in(lengths: Places) -> Places:
    """Returns the number of the run at each place. With short runs, `repeat` is far slower."""
    steps = np.zeros(lengths.sum(), np.intp)
    steps[lengths[:-1].cumsum()] = 1
    return steps.cumsum(out=steps)


def spell(codes: Codes, starts: Places, lengths: Places) -> list[str]:
    """Runs that hold no NUL, and do not reach the last place."""
    joined = codes[places_in(starts, lengths + 1)]
    joined[(lengths + 1).cumsum() - 1] = 0
    return joined.tobytes().decode("utf-32-le").split("\0")[:-1]


def hash_runs(codes: Codes, starts: Places, lengths: Places) -> Hashes:
    """Hashes each run by its first 64 characters."""
    shortest = int(lengths.min(initial=len(FACTORS)))
    hashes = hash_grams(codes, starts, shortest)
    longer = np.flatnonzero(lengths > shortest)
    # In order of length, the runs that reach a place are the last so many.
    hashed = lengths[longer].clip(max=len(FACTORS)).astype(np.uint8)
    longer = longer[hashed.argsort(kind="stable")]
    starts, sums = starts[longer], hashes[longer]
    for place, ended in enumerate(np.bincount(hashed).cumsum()[shortest:-1].tolist(), shortest):
        sums[ended:] += codes[place:][starts[ended:]] * FACTORS[place]
    hashes[longer] = sums
    return hashes


def hash_grams(codes: Codes, starts: Places, length: int) -> Hashes:
    hashes: Hashes = codes[starts] * FACTORS[0]
    for place in range(1, length if len(starts) else 0):
        hashes += codes[place:][starts] * FACTORS[place]
    return hashes


def hash_words(words: Sequence[str]) -> Hashes:
    lengths = np.fromiter(map(len, words), np.intp, len(words))
    return hash_runs(codes_of("".join(words)), lengths.cumsum() - lengths, lengths)


def changes_in(values: NDArray[np.integer]) -> Places:
    """Returns the first place of each run of equal values."""
    new = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=new[1:])
    return np.flatnonzero(new)


def sizes_of(starts: Places, end: int) -> Places:
    """Returns the sizes of runs that each last until the next starts."""
    sizes = np.empty_like(starts)
    np.subtract(starts[1:], starts[:-1], out=sizes[:-1])
    sizes[-1:] = end - starts[-1:]
    return sizes


def grouped(hashes: Hashes) -> tuple[Places, Places]:
    """The stable order of the hashes, and where in it each distinct one begins.

    Sorting values is several times quicker than `argsort`, so each hash gives up its low bits
    to carry its place. Those that then look alike, and are not, are rare enough to sort again.
    """
    low = np.uint64((1 << len(hashes).bit_length()) - 1)
    packed = hashes & ~low
    packed |= np.arange(len(hashes), dtype=np.uint64)
    packed.sort()
    packed &= low
    order = packed.view(np.intp)
    ranked = hashes[order]
    if (ranked[1:] < ranked[:-1]).any():
        order = order[ranked.argsort(kind="stable")]
        ranked = hashes[order]
    return order, changes_in(ranked)


def kinds_of(hashes: Hashes) -> tuple[Places, Places]:
    """Numbers the distinct hashes in order. Gives each one's number, and each number's first."""
    order, offsets = grouped(hashes)
    kinds = np.empty_like(order)
    kinds[order] = numbers_in(sizes_of(offsets, len(order)))
    return kinds, order[offsets]


@dataclass(frozen=True)
class Uses:
    """Where each of many kinds of thing, such as words, stands in a text.

    The uses of one kind lie together, so a sum or a choice by kind needs no look-up.
    """

    at: Places  # by kind, and ascending within each
    counts: Places  # for each kind; none is 0

    @cached_property
    def firsts(self) -> Places:
        return self.at[self._offsets]

    def kinds(self) -> Places:
        """Returns the kind of each use."""
        return numbers_in(self.counts)

    def only(self, kept: Flags) -> "Uses":
        kinds = np.flatnonzero(kept)
        counts = self.counts[kinds]
        return Uses(self.at[places_in(self._offsets[kinds], counts)], counts)

    def count(self, flags: Flags) -> Places:
        """Counts each kind's flagged uses."""
        sums = np.zeros(len(flags) + 1, np.intp)
        sums[1:] = flags
        return sizes_of(sums.cumsum(out=sums)[self._offsets], sums[-1])

    @cached_property
    def _offsets(self) -> Places:
        offsets: Places = self.counts.cumsum() - self.counts
        return offsets
