"""Says when the voices outside any watch were heard, from one reading of a day's stream."""

from functools import cached_property

import numpy as np

from streams.core.arrays import Hashes, Integers, Places
from streams.text.runs import changes_in, grouped


class Census:
    def __init__(self, times: Integers, lots: Hashes, voices: Hashes) -> None:
        """In the order of time. A lot is the hash of an id, and a voice of an author and hour."""
        order = grouped(voices)[0]
        self._times, self._lots, self._voices = times[order], lots[order], voices[order]

    def outside(self, lots: Hashes) -> Integers:
        """When each voice first spoke in another document than these, ascending."""
        if not (len(lots) and len(self._lots)):
            return self._everyone
        order, ranked = self._by_lot
        at = ranked.searchsorted(lots).clip(max=len(ranked) - 1)
        kept = np.ones(len(ranked), bool)
        kept[order[at[ranked[at] == lots]]] = False  # one may have come since the census
        return np.sort(self._times[kept][changes_in(self._voices[kept])]).astype(np.int64)

    @cached_property
    def _everyone(self) -> Integers:
        return np.sort(self._times[changes_in(self._voices)]).astype(np.int64)

    @cached_property
    def _by_lot(self) -> tuple[Places, Hashes]:
        order = grouped(self._lots)[0]
        return order, self._lots[order]
