"""`moodtide trend`"""

from collections.abc import Sequence

import numpy as np

from moodtide.cli.querying import QueryContext, query_command
from moodtide.cli.tables.base import COLOURS, show_line, show_table, sparkline, width
from moodtide.queries.catalog.trend import TrendRow, trend, trend_rows
from moodtide.queries.request import Request
from moodtide.queries.results import Results
from moodtide.terminal import clock, counted, percent, signed
from streams.core.grid import Grain
from streams.core.labels import EMOTIONS
from streams.emotion.series.buckets import Bucket
from streams.emotion.series.estimator import known
from streams.emotion.series.smoothing import ratio
from streams.emotion.series.totals import DOCUMENTS, MEANS, TOTALS

_BESIDE_A_SPARKLINE = 30


@query_command(trend)
def command(context: QueryContext) -> None:
    def table(rows: Sequence[TrendRow]) -> None:
        _show_buckets(rows, request.grain)
        show_line()
        show_sparklines(context.results, request, buckets)

    request = context.request(Request)
    answer = trend(context.results, request)
    if context.form == "table":
        buckets = list(answer.buckets)
        answer.rows = trend_rows(context.results, buckets)
    context.show(answer, table)


def _show_buckets(rows: Sequence[TrendRow], grain: Grain) -> None:
    show_table(
        ["time", ">docs", ">polarity", ">avg", *(f">{name[:4]}" for name in EMOTIONS)]
        if width() < 100
        else ["time", ">documents", ">polarity", ">smoothed", *(f">{name}" for name in EMOTIONS)],
        (
            [
                clock(row.time, grain),
                f"{row.documents:,}",
                signed(row.polarity),
                signed(row.polarity_smooth),
                *(percent(getattr(row, emotion)) for emotion in EMOTIONS),
            ]
            for row in rows
        ),
    )


def show_sparklines(results: Results, request: Request, buckets: Sequence[Bucket]) -> None:
    """Where the buckets outnumber the columns, neighbours share one, and are estimated as one."""
    grid = results.grid(request)
    start, end = buckets[0].start, buckets[-1].start
    length = grid.number(end) - grid.number(start) + 1
    together = -(-length // max(10, min(width(), 130) - _BESIDE_A_SPARKLINE))
    totals = np.zeros((-(-length // together), len(TOTALS)), np.int64)
    sizes = np.zeros(len(totals), np.int64)
    for bucket in buckets:
        column = (grid.number(bucket.start) - grid.number(start)) // together
        totals[column] += bucket.totals
        sizes[column] += 1

    first, last = (clock(results.moment(time), grid.grain) for time in (start, end))
    documents = counted(sum(bucket.documents for bucket in buckets), "document")
    show_line(f"{first} to {last}, every {grid.grain}: {documents}", "bold")
    volume = known(ratio(totals[:, DOCUMENTS], sizes))
    most = max(filter(None, volume), default=0)
    show_line(f"{'volume':9} {sparkline(volume)}  up to {most:,.0f}")
    estimates = results.estimator(request.watch).means(totals)
    for name, means in zip(MEANS, map(known, estimates.T), strict=True):
        if found := [mean for mean in means if mean is not None]:
            as_text = signed if name == "polarity" else percent
            spread = f"{as_text(min(found))} to {as_text(max(found))}"
            show_line(f"{name:9} {sparkline(means)}  {spread}", COLOURS.get(name, ""))
