"""Lays a day out in blocks: a stretch of time is halved until its text is small enough to count.

The layout depends on the day's documents alone, and a new one changes only the nodes above it.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import xxhash

from streams.core.arrays import Hashes, Integers
from streams.core.grid import SECONDS, Span

BLOCK_BYTES = 6_000_000  # about 1.7 million Chinese characters. It bounds a worker's memory
SAMPLE_BYTES = 4_000_000  # of the documents that a merged block still knows one by one
_TAIL_SHARE = 8  # where a crowded day is still growing, blocks are this many times smaller
_TAIL_SLOT = 1 << 16  # each hour's tail takes the slots of the last, so that none is left behind
_EDITION = 1  # of the rules of counting. Blocks of another edition are counted again

_HOUR, _BUCKET = SECONDS["1h"], SECONDS["5m"]


class Buckets(NamedTuple):
    """The 5-minute buckets that have documents, in order."""

    starts: Integers
    sizes: Integers  # bytes of text
    marks: Hashes  # the sum of a hash of each document

    @classmethod
    def none(cls) -> "Buckets":
        return cls(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0, np.uint64))

    @classmethod
    def joined(cls, parts: Collection["Buckets"]) -> "Buckets":
        starts, sizes, marks = map(np.concatenate, zip(cls.none(), *parts, strict=True))
        order = starts.argsort()
        return cls(starts[order], sizes[order], marks[order])

    @property
    def size(self) -> int:
        return int(self.sizes.sum())

    @property
    def mark(self) -> int:
        return int(self.marks.sum())

    def during(self, span: Span) -> "Buckets":
        some = slice(*self.starts.searchsorted(span))
        return Buckets(self.starts[some], self.sizes[some], self.marks[some])

    def without(self, starts: Collection[int]) -> "Buckets":
        kept = ~np.isin(self.starts, list(starts))
        return Buckets(self.starts[kept], self.sizes[kept], self.marks[kept])


@dataclass(frozen=True)
class Node:
    """A leaf is counted from its documents. Any other node is the sum of its children."""

    span: Span
    size: int
    mark: int
    slot: int = 0  # where it is stored within its day. With none, it is not worth storing
    children: tuple["Node", ...] = ()
    part: int = 0  # where five minutes hold more than a block, they are parted by id
    parts: int = 1
    is_of_a_day: bool = True  # or else it is a window of its own, and never serves as history

    @cached_property
    def fingerprint(self) -> int:
        """Nodes of the same documents in the same layout have the same counts."""
        below = [child.fingerprint for child in self.children]
        below += [] if self.is_of_a_day else self.span
        facts = [_EDITION, self.mark, self.part, self.parts, self.one_in, *below]
        return xxhash.xxh3_64_intdigest(np.array(facts, "<u8").tobytes())

    @property
    def one_in(self) -> int:
        """Its block counts all its documents, and knows the terms of one in so many."""
        return sampling(self.size, SAMPLE_BYTES) if self.children else 1

    def cover(self, span: Span, one_in: int | None = None) -> Iterator["Node"]:
        """Yields the fewest nodes that hold the span's documents, and know one in so many.

        Only a leaf reaches beyond the span. With 0 for `one_in`, all are leaves.
        """
        if self.span[0] < span[1] and span[0] < self.span[1]:
            is_within = span[0] <= self.span[0] and self.span[1] <= span[1]
            if not self.children or (is_within and (one_in is None or self.one_in <= one_in)):
                yield self
            else:
                for child in self.children:
                    yield from child.cover(span, one_in)


def tree_of(day: Span, buckets: Buckets) -> Node:
    """`buckets` are those of the day, and it has some."""
    newest = int(buckets.starts[-1])

    def node(span: Span, own: Buckets, slot: int) -> Node:
        is_open, size = span[1] > newest, own.size
        is_tail = is_open and span[1] - span[0] <= _HOUR
        if size <= BLOCK_BYTES // (_TAIL_SHARE if is_tail else 1):
            return Node(span, size, own.mark, slot)
        if len(own.starts) == 1:
            return _of_one_bucket(own, slot)
        first = 2 * (_TAIL_SLOT if is_tail and slot < _TAIL_SLOT else slot)
        children = tuple(
            node(half, some, first + place)
            for place, half in enumerate(_halves(span))
            if len((some := own.during(half)).starts)
        )
        if len(children) == 1:
            return children[0]
        if is_open:  # the next document would outdate it, and a few additions make it again
            return Node((span[0], children[-1].span[1]), size, own.mark, children=children)
        return Node(span, size, own.mark, slot, children)

    return node(day, buckets, 1)


def unsettled(day: Span, buckets: Buckets, changed: Collection[int]) -> list[int]:
    """Returns the day's buckets whose blocks may differ, now that the `changed` ones have.

    What those held before is unknown, so it allows for anything.
    """
    starts, others = np.array(sorted(changed)), buckets.without(changed)
    former_tail = others.starts[-1:]

    def spans(span: Span) -> Iterator[Span]:
        is_hour, is_changed = span[1] - span[0] <= _HOUR, _holds(span, starts)
        if not (is_changed or _holds(span, former_tail)):
            return
        if is_hour or (is_changed and others.during(span).size <= BLOCK_BYTES):
            yield span
        else:
            for half in _halves(span):
                yield from spans(half)

    found = spans(day) if _holds(day, starts) else ()
    return [start for span in found for start in buckets.during(span).starts.tolist()]


def sampling(size: int, most: int) -> int:
    """Returns a power of two, so that each sample holds every thinner one."""
    return 1 << max((size - 1) // most, 0).bit_length()


def _of_one_bucket(bucket: Buckets, slot: int) -> Node:
    start, size, mark = int(bucket.starts[0]), bucket.size, bucket.mark
    span, parts = (start, start + _BUCKET), -(-size // BLOCK_BYTES)
    children = (Node(span, size // parts, mark, part=at, parts=parts) for at in range(parts))
    return Node(span, size, mark, slot, tuple(children) if parts > 1 else ())


def _halves(span: Span) -> tuple[Span, Span]:
    """Hours stay whole until they are alone."""
    start, end = span
    step = _HOUR if end - start > _HOUR else _BUCKET
    middle = start + -(-(end - start) // (2 * step)) * step
    return (start, middle), (middle, end)


def _holds(span: Span, starts: Integers) -> bool:
    first, end = starts.searchsorted(span)
    return bool(first < end)
