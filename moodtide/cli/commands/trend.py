"""`moodtide trend`"""

from collections.abc import Sequence

from moodtide.cli.querying import QueryContext, query_command
from moodtide.cli.tables.base import COLOURS, show_line, show_table, sparkline, width
from moodtide.queries.catalog.trend import TrendRow, trend
from moodtide.queries.request import Request
from moodtide.terminal import clock, counted, percent, signed
from streams.core.grid import Grain, Grid
from streams.core.labels import EMOTIONS

_BESIDE_A_SPARKLINE = 30


@query_command(trend)
def command(context: QueryContext) -> None:
    def table(rows: Sequence[TrendRow]) -> None:
        _show_buckets(rows, request.grain)
        show_line()
        show_sparklines(rows, context.results.grid(request))

    request = context.request(Request)
    context.show(trend(context.results, request), table)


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


def show_sparklines(rows: Sequence[TrendRow], grid: Grid) -> None:
    """Where the buckets outnumber the columns, neighbours share one."""
    numbers = [grid.number(int(row.time.timestamp())) for row in rows]
    length = numbers[-1] - numbers[0] + 1
    together = -(-length // max(10, min(width(), 130) - _BESIDE_A_SPARKLINE))
    columns: list[list[TrendRow]] = [[] for _ in range(0, length, together)]
    for number, row in zip(numbers, rows, strict=True):
        columns[(number - numbers[0]) // together].append(row)

    first, last = (clock(row.time, grid.grain) for row in (rows[0], rows[-1]))
    documents = counted(sum(row.documents for row in rows), "document")
    show_line(f"{first} to {last}, every {grid.grain}: {documents}", "bold")
    volume = [sum(row.documents for row in some) / len(some) if some else None for some in columns]
    show_line(f"{'volume':9} {sparkline(volume)}  up to {max(filter(None, volume)):,.0f}")
    for name in ("polarity", *EMOTIONS):
        means = [_mean(some, name) for some in columns]
        if known := [mean for mean in means if mean is not None]:
            as_text = signed if name == "polarity" else percent
            spread = f"{as_text(min(known))} to {as_text(max(known))}"
            show_line(f"{name:9} {sparkline(means)}  {spread}", COLOURS.get(name, ""))


def _mean(rows: Sequence[TrendRow], name: str) -> float | None:
    known = [row for row in rows if getattr(row, name) is not None]
    scored = sum(row.scored for row in known)
    return sum(getattr(row, name) * row.scored for row in known) / scored if scored else None
