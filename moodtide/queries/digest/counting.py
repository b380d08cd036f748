"""Reads the figures of a report's two periods."""

from dataclasses import replace

from moodtide.queries.claims.changes import MAIN_SOURCE
from moodtide.queries.claims.holes import Collected, holes_in
from moodtide.queries.claims.moods import Mood, mood_of
from moodtide.queries.claims.periods import DAY, Frame
from moodtide.queries.digest.rows import Period
from moodtide.queries.request import Request
from moodtide.queries.results import Results
from streams.core.grid import Span
from streams.emotion.series.counting import totals_by_kind
from streams.emotion.series.speakers import count_voices_during
from streams.emotion.series.stored_estimators import estimator_of
from streams.emotion.series.totals import NO_DOCUMENTS
from streams.store.generations import Generation
from streams.watches.coverage import collected_hours, documents_by_source
from streams.watches.selection import Selection

_RHYTHM = 14 * DAY  # looked back over, to learn which hours are usually empty


def periods_of(
    results: Results, request: Request, drawn_on: Selection, frame: Frame
) -> tuple[Period, Period]:
    """The range and the period before. `drawn_on` is all that the selection's sources gave."""
    database, selection = results.generation.database, request.selection
    start, end = frame.before[0], frame.span[1]
    collected = Collected(
        results.extent(drawn_on),
        collected_hours(database, drawn_on, (start - _RHYTHM, end)),
        results.gaps(Request.like(request, start=max(start, 1), end=end)),
    )

    def period(span: Span) -> Period:
        people, news = moods_of(results.generation, selection, span)
        if not (people.documents or news.documents):
            return Period(span, people, news, 0, {}, holes_in(span, collected))
        sources = documents_by_source(database, selection, span)
        voices = count_voices_during(database, selection, span)
        return Period(span, people, news, voices, sources, holes_in(span, collected))

    def beside(one: Period, other: Period) -> Period:
        main = [s for s, count in other.sources.items() if count >= MAIN_SOURCE * other.documents]
        if set(main) <= set(one.sources):
            return one
        heard = documents_by_source(database, drawn_on, one.span)
        return replace(one, absent_sources=[source for source in main if source not in heard])

    now, before = period(frame.span), period(frame.before)
    return beside(now, before), beside(before, now)


def moods_of(generation: Generation, selection: Selection, span: Span) -> tuple[Mood, Mood]:
    """Of people, and of news."""
    estimator = estimator_of(generation, selection.watch)
    found = totals_by_kind(generation.database, estimator.correction, selection, span)
    people, news = (
        mood_of(*found.get(kind, (NO_DOCUMENTS, 0)), estimator) for kind in ("personal", "news")
    )
    return people, news
