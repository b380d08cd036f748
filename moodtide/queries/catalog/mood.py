"""Show polarity and each emotion's share over a whole range, with their 95% bands.

It covers every bucket that the range reaches into. Buckets are hours unless told.
"""

from collections.abc import Iterator, Sequence

from moodtide.queries.catalog.trend import buckets_of, figures_of
from moodtide.queries.caveats import NONE_SCORED, nothing_found
from moodtide.queries.corrections import correction_notices
from moodtide.queries.registry import Answer, Row, query
from moodtide.queries.request import Request
from moodtide.queries.results import Results
from streams.emotion.series.estimator import known
from streams.emotion.series.totals import DOCUMENTS, NO_DOCUMENTS, SCORED


class MoodRow(Row, frozen=True, kw_only=True):
    documents: int
    scored: int
    polarity: float | None
    polarity_error: float | None
    polarity_sampling_error: float | None
    polarity_low: float | None
    polarity_high: float | None
    joy: float | None
    joy_error: float | None
    joy_low: float | None
    joy_high: float | None
    anger: float | None
    anger_error: float | None
    anger_low: float | None
    anger_high: float | None
    sadness: float | None
    sadness_error: float | None
    sadness_low: float | None
    sadness_high: float | None
    fear: float | None
    fear_error: float | None
    fear_low: float | None
    fear_high: float | None
    surprise: float | None
    surprise_error: float | None
    surprise_low: float | None
    surprise_high: float | None
    neutral: float | None
    neutral_error: float | None
    neutral_low: float | None
    neutral_high: float | None


@query(Request, MoodRow)
def mood(results: Results, request: Request) -> Answer[MoodRow]:
    def notes(rows: Sequence[MoodRow]) -> Iterator[str]:
        if not rows:
            yield nothing_found(results, request.selection)
        elif not rows[0].scored:
            yield NONE_SCORED
        else:
            yield from correction_notices(results, request.watch)

    whole = Request.like(request, limit=None)
    buckets = results.in_order(whole, buckets_of, lambda bucket: bucket.start)
    totals = sum((bucket.totals for bucket in buckets), NO_DOCUMENTS)
    estimate = results.estimator(request.watch).estimate(totals).rounded()
    row = MoodRow(
        documents=int(totals[DOCUMENTS]),
        scored=int(totals[SCORED]),
        polarity_sampling_error=known(estimate.sampling_errors)[0],
        **figures_of(estimate),
    )
    return Answer(MoodRow, [row] if row.documents else [], notes=notes)
