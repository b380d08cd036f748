"""Reads the figures of a report's two periods."""

from bisect import bisect_left
from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import accumulate

from moodtide.queries.claims.changes import MAIN_SOURCE
from moodtide.queries.claims.holes import Collected, holes_in
from moodtide.queries.claims.moods import FEWEST_SPEAKERS, Mood, mood_of
from moodtide.queries.claims.periods import DAY, Frame
from moodtide.queries.digest.rows import Period
from moodtide.queries.request import Request
from moodtide.queries.results import Results
from schemas.settings.watches import Kind
from streams.core.grid import Grid, Span
from streams.emotion.series.contrast import FEWEST_DOCUMENTS
from streams.emotion.series.counting import count_speakers, totals_during
from streams.emotion.series.stored_estimators import estimator_of
from streams.emotion.series.totals import NO_DOCUMENTS, SCORED
from streams.store.generations import Generation
from streams.watches.coverage import collected_hours, documents_by_source
from streams.watches.selection import Selection

_RHYTHM = 14 * DAY  # looked back over, to learn which hours are usually empty


class Tally:
    """The totals of a selection in a span, by kind and bucket."""

    def __init__(
        self, generation: Generation, selection: Selection, grid: Grid, span: Span
    ) -> None:
        self.span, self._selection, self._grid = span, selection, grid
        self._database = generation.database
        self._estimator = estimator_of(generation, selection.watch)
        correction = self._estimator.correction
        self.totals = totals_during(self._database, correction, selection, grid, span)

    def mood(self, kind: Kind) -> Mood:
        totals = sum(self.totals[kind].values(), NO_DOCUMENTS)
        speakers = self._speakers(kind) if totals[SCORED] >= FEWEST_DOCUMENTS else 0
        return mood_of(totals, speakers, self._estimator)

    def _speakers(self, kind: Kind) -> int:
        """It only matters whether there are enough, and the busiest buckets mostly have them."""
        scored = Counter({start: row[SCORED] for start, row in self.totals[kind].items()})
        ranked = scored.most_common()
        sums = list(accumulate(count for _, count in ranked))
        busiest = ranked[: bisect_left(sums, 2 * FEWEST_SPEAKERS) + 1]
        spans = self._grid.spans(self._grid.number(start) for start, _ in busiest)
        count = partial(count_speakers, self._database, replace(self._selection, kind=kind))
        found = count([(max(start, self.span[0]), min(end, self.span[1])) for start, end in spans])
        return found if found >= FEWEST_SPEAKERS else count([self.span])


def periods_of(
    results: Results, request: Request, drawn_on: Selection, frame: Frame, tally: Tally
) -> tuple[Period, Period]:
    """The range, whose `tally` is given, and the period before. Their voices are not counted yet.

    `drawn_on` is all that the selection's sources gave.
    """
    generation, selection = results.generation, request.selection
    database, start, end = generation.database, frame.before[0], frame.span[1]
    collected = Collected(
        results.extent(drawn_on),
        collected_hours(database, drawn_on, (start - _RHYTHM, end)),
        results.gaps(Request.like(request, start=max(start, 1), end=end)),
    )

    def period(own: Tally) -> Period:
        span, people, news = own.span, own.mood("personal"), own.mood("news")
        is_empty = not (people.documents or news.documents)
        sources = {} if is_empty else documents_by_source(database, selection, span)
        return Period(span, people, news, 0, sources, holes_in(span, collected))

    def beside(one: Period, other: Period) -> Period:
        main = [s for s, count in other.sources.items() if count >= MAIN_SOURCE * other.documents]
        if set(main) <= set(one.sources):
            return one
        heard = documents_by_source(database, drawn_on, one.span)
        return replace(one, absent_sources=[source for source in main if source not in heard])

    now, before = period(tally), period(Tally(generation, selection, frame.grid, frame.before))
    return beside(now, before), beside(before, now)
