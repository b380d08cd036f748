"""Where each of many distinct things stands in a text."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from streams.core.arrays import Flags, Places
from streams.text.runs import numbers_in, places_in, sizes_of


@dataclass(frozen=True)
class Uses:
    """Those of one kind lie together, so a sum or a choice by kind needs no look-up."""

    at: Places  # by kind, and ascending within each
    counts: Places  # for each kind; none is 0

    @cached_property
    def firsts(self) -> Places:
        return self.at[self._offsets]

    def kinds(self) -> Places:
        """For each use."""
        return numbers_in(self.counts)

    def only(self, kept: Flags) -> "Uses":
        kinds = np.flatnonzero(kept)
        counts = self.counts[kinds]
        return Uses(self.at[places_in(self._offsets[kinds], counts)], counts)

    def count(self, flags: Flags) -> Places:
        """For each kind, given a flag for each use."""
        sums = np.zeros(len(flags) + 1, np.intp)
        sums[1:] = flags
        return sizes_of(sums.cumsum(out=sums)[self._offsets], sums[-1])

    @cached_property
    def _offsets(self) -> Places:
        offsets: Places = self.counts.cumsum() - self.counts
        return offsets
