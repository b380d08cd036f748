"""Show volume, polarity and each emotion's share over time.

Buckets are hours unless told, and one with no documents has no row. Polarity runs from -1 to +1.
A limit keeps the latest rows. JSON and CSV also hold every moving average, the standard errors,
and the 95% bands.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from moodtide.queries.caveats import NONE_SCORED, nothing_found
from moodtide.queries.corrections import correction_notices
from moodtide.queries.registry import Answer, Row, query
from moodtide.queries.request import Request
from moodtide.queries.results import Results
from moodtide.queries.types import Moment
from streams.core.arrays import Floats
from streams.emotion.series.buckets import Bucket
from streams.emotion.series.estimator import Estimate, known
from streams.emotion.series.refresh import series_of
from streams.emotion.series.totals import MEANS
from streams.store.overview import count_buckets


class TrendRow(Row, frozen=True, kw_only=True):
    time: Moment
    documents: int
    scored: int
    polarity: float | None
    polarity_smooth: float | None
    joy: float | None
    anger: float | None
    sadness: float | None
    fear: float | None
    surprise: float | None
    neutral: float | None
    joy_smooth: float | None
    anger_smooth: float | None
    sadness_smooth: float | None
    fear_smooth: float | None
    surprise_smooth: float | None
    neutral_smooth: float | None
    polarity_error: float | None
    joy_error: float | None
    anger_error: float | None
    sadness_error: float | None
    fear_error: float | None
    surprise_error: float | None
    neutral_error: float | None
    polarity_smooth_error: float | None
    joy_smooth_error: float | None
    anger_smooth_error: float | None
    sadness_smooth_error: float | None
    fear_smooth_error: float | None
    surprise_smooth_error: float | None
    neutral_smooth_error: float | None
    polarity_low: float | None
    polarity_high: float | None
    joy_low: float | None
    joy_high: float | None
    anger_low: float | None
    anger_high: float | None
    sadness_low: float | None
    sadness_high: float | None
    fear_low: float | None
    fear_high: float | None
    surprise_low: float | None
    surprise_high: float | None
    neutral_low: float | None
    neutral_high: float | None


@dataclass
class Trend(Answer[TrendRow]):
    buckets: Iterable[Bucket] = ()  # that the rows are made of. Only one of the two can be read


@query(Request, TrendRow, most_served=20_000)
def trend(results: Results, request: Request) -> Trend:
    def count() -> int:
        database = results.generation.database
        stored = count_buckets(database, request.watch, request.grain, request.span)
        return min(stored, request.limit or stored)

    def notes(rows: Sequence[TrendRow]) -> Iterator[str]:
        if not rows:
            yield nothing_found(results, request.selection)
        elif not any(row.scored for row in rows):
            yield NONE_SCORED
        else:
            yield from correction_notices(results, request.watch)

    buckets = results.in_order(request, buckets_of, lambda bucket: bucket.start)
    return Trend(TrendRow, trend_rows(results, buckets), count=count, notes=notes, buckets=buckets)


def buckets_of(results: Results, request: Request, margin: int = 0) -> list[Bucket]:
    """Every bucket that the range reaches into, whole, and `margin` more to each side."""
    grid = results.grid(request)
    start, end = request.span
    start = start and max(0, grid.start(grid.number(start) - margin))
    end = grid.start(grid.number(end - 1) + margin + 1)
    return series_of(results.generation, request.selection, request.grain, (start, end))


def trend_rows(results: Results, buckets: Iterable[Bucket]) -> Iterator[TrendRow]:
    return (trend_row(results, bucket) for bucket in buckets)


def trend_row(results: Results, bucket: Bucket) -> TrendRow:
    return TrendRow(
        time=results.moment(bucket.start),
        documents=bucket.documents,
        scored=bucket.scored,
        **figures_of(bucket.own),
        **_named("_smooth", bucket.smooth.means),
        **_named("_smooth_error", bucket.smooth.errors),
    )


def figures_of(estimate: Estimate) -> dict[str, float | None]:
    low, high = estimate.band
    suffixes = {"": estimate.means, "_error": estimate.errors, "_low": low, "_high": high}
    return {key: value for pair in suffixes.items() for key, value in _named(*pair).items()}


def _named(suffix: str, figures: Floats) -> dict[str, float | None]:
    return {name + suffix: one for name, one in zip(MEANS, known(figures.round(6)), strict=True)}
