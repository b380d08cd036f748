"""Documents that are counted together, as one array of characters."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from streams.core.arrays import Codes, Flags, Hashes, Places
from streams.text.runs import FACTORS, Uses, codes_of, grouped, hash_runs, is_han, sizes_of, spell


class CutText(NamedTuple):
    """A document as its segmenter left it, with a tab between words."""

    title: str  # a line for the headline, then one for each hashtag
    body: str
    hashtags: Sequence[str]
    author: int  # 0 if unknown
    article: bool


class Words(NamedTuple):
    """A batch's distinct words, in the order of their hashes."""

    hashes: Hashes
    lengths: Places
    uses: Uses


@dataclass(frozen=True)
class TextBatch:
    """Titles and bodies in turn, each ended by a NUL."""

    documents: Sequence[CutText]
    codes: Codes
    han: Flags
    begins: Flags  # whether a word begins at this character
    ends: Places  # of the NULs

    @classmethod
    def of(cls, documents: Sequence[CutText]) -> "TextBatch":
        parts = [part for one in documents for part in (one.title, one.body)]
        tabbed = codes_of("\0".join([*parts, ""]))
        apart = tabbed <= ord("\n")
        kept = np.flatnonzero(tabbed != ord("\t"))
        codes, begins = tabbed[kept], (apart | np.roll(apart, 1))[kept]
        return cls(documents, codes, is_han(codes), begins, np.flatnonzero(codes == 0))

    def cut_at(self, begins: Flags) -> "TextBatch":
        return replace(self, begins=begins)

    def parts_at(self, places: Places) -> Places:
        """Twice the number of each place's document, plus one in a body."""
        numbers = np.arange(len(self.ends), dtype=np.int32)
        return numbers.repeat(np.diff(self.ends, prepend=-1))[places].astype(np.intp)

    @cached_property
    def words(self) -> Words:
        """The words of more than one character."""
        inside = ~np.append(self.begins[1:], True)  # whether the next character is of this word
        starts = np.flatnonzero(self.begins & inside)
        lengths = np.flatnonzero(~(self.begins | inside)) + 1 - starts
        if (overlong := lengths > len(FACTORS)).any():
            starts, lengths = starts[~overlong], lengths[~overlong]
        hashes = hash_runs(self.codes, starts, lengths)
        order, offsets = grouped(hashes)
        firsts = order[offsets]
        uses = Uses(starts[order], sizes_of(offsets, len(order)))
        return Words(hashes[firsts], lengths[firsts], uses)

    def spellings(self, chosen: Flags) -> list[str]:
        """Spells out the chosen ones of the distinct words."""
        return spell(self.codes, self.words.uses.firsts[chosen], self.words.lengths[chosen])
