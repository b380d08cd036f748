"""A watch's usual mood: that of the whole days before a given time."""

from collections.abc import Collection
from functools import cache, partial
from typing import NamedTuple

from schemas.settings.watches import ALL, Kind
from streams.core.grid import Grid
from streams.emotion.series.estimator import Estimate
from streams.emotion.series.sql import read_totals
from streams.emotion.series.stored_estimators import estimator_of
from streams.emotion.series.totals import NO_DOCUMENTS, SCORED, Totals
from streams.store.generations import Generation

USUAL_DAYS = 28
_FEWEST_SCORED = 100


class UsualMood(NamedTuple):
    watch: str  # the one asked about, or `all` where that has too little of a past
    estimate: Estimate


class UsualMoods:
    """It answers for the times that it is made with, and reads their days once."""

    def __init__(self, generation: Generation, watch: str, times: Collection[int]) -> None:
        self._generation, self._watch = generation, watch
        self._days = days = Grid("1d", generation.analysis.zone)
        self._span = max(0, days.start(days.number(min(times)) - USUAL_DAYS)), max(times)
        self._estimator = cache(partial(estimator_of, generation))
        self._totals, self._before = cache(self._read), cache(self._add_up)

    def before(self, time: int, kind: Kind) -> UsualMood | None:
        return self._before(self._days.number(time), kind)

    def _add_up(self, day: int, kind: Kind) -> UsualMood | None:
        starts = list(map(self._days.start, range(day - USUAL_DAYS, day)))
        for watch in (self._watch, ALL):
            by_day = self._totals(watch)[kind]
            totals = sum((by_day[start] for start in starts if start in by_day), NO_DOCUMENTS)
            if totals[SCORED] >= _FEWEST_SCORED:
                return UsualMood(watch, self._estimator(watch).estimate(totals))
        return None

    def _read(self, watch: str) -> dict[str, Totals]:
        return read_totals(self._generation.database, watch, "1d", self._span)
