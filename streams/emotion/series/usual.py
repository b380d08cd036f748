"""A watch's usual mood: that of the whole days before a given time."""

from collections.abc import Collection
from functools import cache, partial
from typing import NamedTuple

from schemas.settings.watches import Kind
from streams.core.grid import Grid
from streams.emotion.series.buckets import roll_up
from streams.emotion.series.counting import count_totals
from streams.emotion.series.estimator import Estimate
from streams.emotion.series.sql import read_totals
from streams.emotion.series.stored_estimators import estimator_of
from streams.emotion.series.totals import NO_DOCUMENTS, SCORED, Totals
from streams.store.generations import Generation
from streams.watches.selection import Selection

USUAL_DAYS = 28
_FEWEST_SCORED = 100


class UsualMood(NamedTuple):
    topic: Selection  # the one asked about, or `all` where that has too little of a past
    estimate: Estimate


class UsualMoods:
    """It answers for the times that it is made with, and reads their days once."""

    def __init__(self, generation: Generation, topic: Selection, times: Collection[int]) -> None:
        self._generation, self._topic = generation, topic
        self._days = days = Grid("1d", generation.analysis.zone)
        self._span = max(0, days.start(days.number(min(times)) - USUAL_DAYS)), max(times)
        self._estimator = cache(partial(estimator_of, generation))
        self._totals, self._before = cache(self._read), cache(self._add_up)

    def before(self, time: int, kind: Kind) -> UsualMood | None:
        return self._before(self._days.number(time), kind)

    def _add_up(self, day: int, kind: Kind) -> UsualMood | None:
        starts = list(map(self._days.start, range(day - USUAL_DAYS, day)))
        for topic in (self._topic, Selection()):
            by_day = self._totals(topic)[kind]
            totals = sum((by_day[start] for start in starts if start in by_day), NO_DOCUMENTS)
            if totals[SCORED] >= _FEWEST_SCORED:
                return UsualMood(topic, self._estimator(topic.watch).estimate(totals))
        return None

    def _read(self, topic: Selection) -> dict[str, Totals]:
        database, days = self._generation.database, self._days
        if not topic.phrases:
            return read_totals(database, topic.watch, self._days, self._span)
        correction = self._estimator(topic.watch).correction
        return {
            kind: {days.start(number): row for number, row in roll_up(totals, days).items()}
            for kind, totals in count_totals(database, correction, topic, [self._span]).items()
        }
