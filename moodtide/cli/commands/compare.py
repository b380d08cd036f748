"""`moodtide compare`"""

from collections.abc import Sequence

from moodtide.cli.querying import QueryContext, query_command
from moodtide.cli.tables.base import show_line, show_table
from moodtide.cli.tables.moods import band
from moodtide.queries.catalog.compare import compare
from moodtide.queries.sides.choosing import CompareRequest
from moodtide.queries.sides.rows import SideRow
from moodtide.terminal import clock, percent, signed
from streams.emotion.series.totals import MEANS


@query_command(compare)
def command(context: QueryContext) -> None:
    context.show(compare(context.results, context.request(CompareRequest)), _table)


def _table(rows: Sequence[SideRow]) -> None:
    def figure(row: SideRow, name: str) -> str:
        as_text = signed if name == "polarity" else percent
        return f"{as_text(getattr(row, name))} {band(row, name)}".strip()

    start, end = min(row.start for row in rows), max(row.end for row in rows)
    show_table(
        ["", *(f"~{row.side}" for row in rows)],
        [
            ["documents", *(f"{row.documents:,}" for row in rows)],
            ["voices", *(f"{row.voices:,}" for row in rows)],
            ["share of voice", *(percent(row.share) for row in rows)],
            ["busiest", *(clock(row.peak_at) if row.peak_at else "" for row in rows)],
            *(
                [name, *(figure(row, name) for row in rows)]
                for name in MEANS
                if any(getattr(row, name) is not None for row in rows)
            ),
        ],
        f"{clock(start)} to {clock(end)}, with 95% bands in brackets",
    )
    for row in rows:
        show_line()
        show_line(row.summary)
