"""Bounds what is searched for bursts on a crowded day."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from streams.core.arrays import Flags, Hashes, Integers
from streams.core.grid import SECONDS
from streams.text.runs import FACTORS, changes_in, grouped, sizes_of

ALLOWANCE = 5000  # documents that may be searched at once
_A_SECOND, _OF_FLOODS_A_SECOND = 1, 0.25  # by which it fills again
_FLOOD, _FLOOD_SECONDS = 100, 900  # documents of one author or hashtag
_MINUTE = 60


class Ration(NamedTuple):
    """Of a day's documents, in the order of time."""

    times: Integers
    flooding: Flags
    searched: Flags

    @classmethod
    def of(cls, times: Integers, authors: Hashes, hashtags: Hashes) -> "Ration":
        """0 is no author or hashtag. No document's lot depends on a later second.

        Floods have an allowance of their own, so that they crowd out nothing else.
        """
        flooding = _floods(times, authors) | _floods(times, hashtags)
        searched = np.empty(len(times), bool)
        for some, rate in ((flooding, _OF_FLOODS_A_SECOND), (~flooding, _A_SECOND)):
            searched[some] = _allowed(times[some], rate)
        return cls(times, flooding, searched)

    def thinned(self, others: Integers) -> Integers:
        """Thins the rest of the stream as the watch was thinned, which keeps the watch's share."""
        searched, posted = (
            times.searchsorted(others, "right") - times.searchsorted(others - _MINUTE, "right")
            for times in (self.times[self.searched & ~self.flooding], self.times[~self.flooding])
        )
        kept = np.floor(((searched + 1) / (posted + 1)).cumsum())
        return others.compress(np.diff(kept, prepend=0) > 0)


def may_crowd(hourly: Sequence[int]) -> bool:
    """False if a day with so many documents in its hours is searched whole, whatever they are."""
    refill = _OF_FLOODS_A_SECOND * SECONDS["1h"]
    return min(sum(hourly), 2 * refill + sum(max(n - refill, 0) for n in hourly)) > ALLOWANCE


def _floods(times: Integers, names: Hashes) -> Flags:
    periods = (times // _FLOOD_SECONDS).astype(np.uint64)
    order, starts = grouped(names * FACTORS[0] + periods * FACTORS[1])
    earlier = np.empty(len(order), np.intp)
    earlier[order] = np.arange(len(order)) - starts.repeat(sizes_of(starts, len(order)))
    flooding: Flags = (earlier >= _FLOOD) & (names != 0)
    return flooding


def _allowed(times: Integers, rate: float) -> Flags:
    """A token bucket, so that a long rush is sampled evenly to its end."""
    starts = changes_in(times)
    sizes = sizes_of(starts, len(times))
    quotas, left, last = [], float(ALLOWANCE), 0
    for time, size in zip(times[starts].tolist(), sizes.tolist(), strict=True):
        left, last = min(ALLOWANCE, left + rate * (time - last)), time
        quotas.append(min(size, int(left)))
        left -= quotas[-1]
    allowed: Flags = np.arange(len(times)) < (starts + quotas).repeat(sizes)
    return allowed
