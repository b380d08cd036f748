"""Gets the block of any node: from memory, from the store, or by counting it."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce

from streams.hotwords import tree
from streams.hotwords.blocks import Block, merged, shrunk
from streams.hotwords.sql.word_blocks import (
    MOST_A_QUERY,
    Wanted,
    read_blocks,
    read_texts,
    stored_fingerprints,
    write_blocks,
)
from streams.hotwords.tally import tally
from streams.store.generations import Generation
from streams.text.words import segmenter_for

_MOST_HELD_BYTES = 70_000_000
_BLOCKS_A_READ = 3  # full ones


class Shelf:
    """Only an agent's shelf `keeps` what it counts. A query writes nothing."""

    def __init__(self, generation: Generation, keeps: bool = False, holds: bool = True) -> None:
        self._database = generation.database
        self._segmenter = segmenter_for(generation.analysis.vocabulary)
        self._keeps, self._room = keeps, _MOST_HELD_BYTES if holds else 0
        self._held: dict[int, Block] = {}  # by fingerprint, the last used last
        self._held_bytes = 0

    def blocks(self, wanted: Iterable[Wanted]) -> Iterator[Block]:
        return (self._hold(_key(one), block) for one, block in self._get(wanted))

    def stock(self, roots: Sequence[Wanted], until: float = math.inf) -> None:
        """Counts and stores the leaves that these trees lack. A document is read once for all."""
        stored = stored_fingerprints(self._database, roots)

        def lacking(one: Wanted) -> Iterator[Wanted]:
            if (one.selection.watch, _key(one)) not in stored:
                if one.node.slot and not one.node.children and one.node.span[1] <= until:
                    yield one
                for child in one.node.children:
                    yield from lacking(one._replace(node=child))

        leaves = sorted(
            (leaf for root in roots for leaf in lacking(root)), key=lambda one: one.node.span
        )
        for key, block in self._count(leaves):
            self._hold(key, block)

    def _get(self, wanted: Iterable[Wanted]) -> Iterator[tuple[Wanted, Block]]:
        """Small blocks share a query, whose fixed cost is more than that of counting them."""
        for group in _groups(wanted, _BLOCKS_A_READ * tree.BLOCK_BYTES):
            found = {key: self._held[key] for key in map(_key, group) if key in self._held}
            if sought := [one for one in group if one.node.slot and _key(one) not in found]:
                found |= read_blocks(self._database, sought)
            missing = {_key(one): one for one in group if _key(one) not in found}.values()
            found |= self._count([one for one in missing if not one.node.children])
            found |= {_key(one): self._merge(one) for one in missing if one.node.children}
            yield from ((one, found[_key(one)]) for one in group)

    def _count(self, leaves: Sequence[Wanted]) -> Iterator[tuple[int, Block]]:
        for group in _groups(leaves, tree.BLOCK_BYTES):
            counted = []
            for leaf, read in zip(group, read_texts(self._database, group), strict=True):
                found = tally(read.texts, self._segmenter, with_grams=leaf.node.is_of_a_day)
                newest = int(read.members.times.max(initial=0))
                counted.append((leaf, shrunk(Block(found, read.members, newest, read.mark))))
            self._keep(counted)
            yield from ((_key(leaf), block) for leaf, block in counted)

    def _merge(self, one: Wanted) -> Block:
        """Its larger parts are held too, since stories ask for them next."""
        children = (
            self._hold(_key(child), block) if child.node.size > tree.BLOCK_BYTES else block
            for child, block in self._get(one._replace(node=node) for node in one.node.children)
        )
        block = reduce(lambda *two: shrunk(merged(two, one.node.one_in)), children)
        self._keep([(one, block)])
        return block

    def _keep(self, counted: Sequence[tuple[Wanted, Block]]) -> None:
        """A block whose documents have changed since its node was laid out has a notice coming."""
        if self._keeps:
            sound = [(one, b) for one, b in counted if one.node.slot and b.mark == one.node.mark]
            write_blocks(self._database, sound)

    def _hold(self, key: int, block: Block) -> Block:
        if self._held.pop(key, None) is None:
            self._held_bytes += _room(block)
        self._held[key] = block
        while self._held_bytes > self._room:
            self._held_bytes -= _room(self._held.pop(next(iter(self._held))))
        return block


def _key(one: Wanted) -> int:
    return one.node.fingerprint


def _room(block: Block) -> int:
    """Roughly the bytes that it takes in memory."""
    words, grams = block.tally.mentions["word"], block.tally.grams.hashes
    return 130 * len(words.counts.df) + 12 * len(words.terms) + 16 * len(grams) + 5000


def _groups(wanted: Iterable[Wanted], most_bytes: int) -> Iterator[list[Wanted]]:
    """A part of a bucket counts as a full block, since no other can share its query."""
    group: list[Wanted] = []
    size = 0
    for one in wanted:
        own = tree.BLOCK_BYTES if one.node.parts > 1 else min(one.node.size, tree.BLOCK_BYTES)
        if group and (size + own > most_bytes or len(group) == MOST_A_QUERY):
            yield group
            group, size = [], 0
        group.append(one)
        size += own
    if group:
        yield group
