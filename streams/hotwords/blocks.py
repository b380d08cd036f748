"""A block: documents that were counted together, with the terms that each of them holds.

An hour or a source is picked out of it with no text. Blocks merge into one of bounded size.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from streams.core.arrays import Flags, Hashes, Integers
from streams.core.grid import Span
from streams.hotwords.counts import MOST_GRAMS, UNITS, Counted, Frequencies, TermCounts, Unit
from streams.hotwords.tally import Mentions, Tally
from streams.text.voices import Speakers

MOST_TERMS = 100_000  # of each unit in a merged block, which keeps those in the most documents


class Members(NamedTuple):
    """Documents by column, in the order of time and id."""

    times: Integers
    ids: NDArray[np.object_]
    moods: Integers  # as MOOD names them
    lots: Hashes  # a hash of each id, by which samples are drawn

    def only(self, chosen: Flags) -> "Members":
        return Members._make(column[chosen] for column in self)

    def during(self, span: Span) -> Flags:
        return (span[0] <= self.times) & (self.times < span[1])

    def drawn(self, one_in: int) -> Flags:
        drawn: Flags = self.lots % np.uint64(one_in) == 0
        return drawn


@dataclass(frozen=True)
class Block:
    """The counts are of all its documents. The members of a merged block are only a sample."""

    tally: Tally
    members: Members
    newest: int
    mark: int = 0  # of the documents that were read, which may be later than its node's

    @cached_property
    def counted(self) -> Counted:
        return self.tally.counted(self.newest)

    def only(self, chosen: Flags) -> "Block":
        """Counts some members of a block that is not merged."""
        if chosen.all():
            return self
        members = self.members.only(chosen)
        return Block(self.tally.only(chosen), members, int(members.times.max(initial=0)))

    def sample(self, one_in: int) -> tuple[Members, Tally]:
        drawn = self.members.drawn(one_in)
        return self.members.only(drawn), self.tally.among(drawn)


def merged(blocks: Sequence[Block], one_in: int) -> Block:
    total = Counted.sum(block.counted for block in blocks)
    members, tallies = zip(*(block.sample(one_in) for block in blocks), strict=True)
    mentions = {
        unit: _joined(total.units[unit].commonest(MOST_TERMS), unit, tallies) for unit in UNITS
    }
    grams = Frequencies.sum([one.grams for one in tallies]).commonest(MOST_GRAMS)
    return Block(
        Tally(mentions, grams, total.campaigns, Speakers.joined([one.speakers for one in tallies])),
        Members._make(map(np.concatenate, zip(*members, strict=True))),
        total.newest,
        sum(block.mark for block in blocks) % 2**64,
    )


def shrunk(block: Block) -> Block:
    """Holds its mentions in the narrowest integers, which take a fifth of the room."""
    mentions = {
        unit: Mentions(one.counts, *map(narrowed, one.columns))
        for unit, one in block.tally.mentions.items()
    }
    return replace(block, tally=replace(block.tally, mentions=mentions))


def narrowed(numbers: NDArray[np.integer]) -> NDArray[np.intp]:
    """None is negative. Use the result only as places, or widen it first."""
    return numbers.astype(np.min_scalar_type(numbers.max(initial=0)), copy=False)


def _joined(counts: TermCounts, unit: Unit, tallies: Sequence[Tally]) -> Mentions:
    """Puts the tallies' mentions one after another, less those of terms that `counts` lacks."""
    numbers = Frequencies(counts.hashes, np.arange(1, len(counts.hashes) + 1))
    parts, first = [], 0
    for tally in tallies:
        own = tally.mentions[unit]
        terms = (numbers.of(own.counts.hashes) - 1)[own.terms]
        kept = np.flatnonzero(terms >= 0)
        parts.append(
            (terms[kept], own.documents[kept] + first, own.in_title[kept], own.in_body[kept])
        )
        first += len(tally.groups)
    return Mentions(counts, *map(np.concatenate, zip(*parts, strict=True)))
