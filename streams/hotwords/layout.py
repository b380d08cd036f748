"""Says which blocks hold a selection's documents in a span, and picks those out of them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from streams.core.arrays import Hashes
from streams.core.grid import SECONDS, Grid, Span
from streams.hotwords import tree
from streams.hotwords.blocks import Block
from streams.hotwords.counts import Frequencies
from streams.hotwords.sql.word_blocks import Wanted
from streams.hotwords.tree import Buckets, Node, tree_of
from streams.watches.selection import Selection


@dataclass(frozen=True)
class Layout:
    """Some whole days of a selection."""

    selection: Selection
    days: Grid
    buckets: Buckets
    borrowed: Mapping[int, Buckets] = field(default_factory=dict)  # days of its whole watch
    partial: frozenset[int] = frozenset()  # those of which it has only the documents in `lots`
    lots: Hashes = field(default_factory=lambda: np.zeros(0, np.uint64))

    @cached_property
    def roots(self) -> dict[int, Wanted]:
        """The tree of each day that has documents, by its number and in order."""
        roots, starts, at = {}, self.buckets.starts, 0
        while at < len(starts):
            span = self.days.span(day := self.days.number(int(starts[at])))
            whose = Selection(self.selection.watch) if day in self.borrowed else self.selection
            root = tree_of(span, self.borrowed.get(day) or self.buckets.during(span))
            roots[day], at = Wanted(whose, span[0], root), int(starts.searchsorted(span[1]))
        return roots

    def during(self, span: Span) -> Buckets:
        return self.buckets.during((span[0] - span[0] % SECONDS["5m"], span[1]))

    def cover(self, span: Span, one_in: int | None = None) -> Iterator[Wanted]:
        """Yields the nodes of a span, which know the terms of at least one document in so many."""
        if not len((own := self.during(span)).starts):
            return
        first, last = (self.days.number(int(own.starts[end])) for end in (0, -1))
        # A day's first hours are too few to learn phrases from, so these are counted together.
        if first < last and not whole_days(span, self.days) and own.size <= tree.BLOCK_BYTES:
            yield Wanted(self.selection, span[0], Node(span, own.size, own.mark, is_of_a_day=False))
            return
        for day in range(first, last + 1):
            if root := self.roots.get(day):
                nodes = root.node.cover(span, 0 if day in self.partial else one_in)
                yield from (root._replace(node=node) for node in nodes)

    def pick(self, wanted: Wanted, block: Block, span: Span) -> Block:
        """Counts what a node of the span's cover holds of the span, and of the selection."""
        if wanted.node.children:
            return block
        chosen, lots = block.members.during(span), block.members.lots
        if wanted.selection == self.selection or self.days.number(wanted.day) not in self.partial:
            return block.only(chosen)
        chosen &= self.lots.take(self.lots.searchsorted(lots), mode="clip") == lots
        picked, grams = block.only(chosen), block.tally.grams
        shared = grams.counts * np.count_nonzero(chosen) // max(len(chosen), 1)
        return replace(picked, tally=replace(picked.tally, grams=Frequencies(grams.hashes, shared)))


def whole_days(span: Span, days: Grid) -> Span | None:
    first, last = days.number(span[0] - 1) + 1, days.number(span[1])
    return (days.start(first), days.start(last)) if first < last else None
