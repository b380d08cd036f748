"""Show polarity and each emotion's share over a whole range, with their 95% bands.

It covers every bucket that the range reaches into. Buckets are hours unless told.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from moodtide.queries.catalog.trend import buckets_of, figures_of
from moodtide.queries.caveats import NONE_SCORED, nothing_found
from moodtide.queries.corrections import correction_notices
from moodtide.queries.moods import MoodRow
from moodtide.queries.registry import Answer, query
from moodtide.queries.request import Request
from moodtide.queries.results import Results
from streams.core.arrays import Integers
from streams.emotion.series.estimator import Estimator, known
from streams.emotion.series.totals import DOCUMENTS, NO_DOCUMENTS, SCORED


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
    row = MoodRow(**mood_fields(totals, results.estimator(request.watch)))
    return Answer(MoodRow, [row] if row.documents else [], notes=notes)


def mood_fields(totals: Integers, estimator: Estimator, is_heard: bool = True) -> dict[str, Any]:
    """Those of a `MoodRow`. Too few voices to be heard have their counts, and no feeling."""
    estimate = estimator.estimate(totals if is_heard else NO_DOCUMENTS).rounded()
    return {
        "documents": int(totals[DOCUMENTS]),
        "scored": int(totals[SCORED]),
        "polarity_sampling_error": known(estimate.sampling_errors)[0],
        **figures_of(estimate),
    }
