"""`moodtide regions`"""

from collections.abc import Sequence

from moodtide.cli.querying import QueryContext, query_command
from moodtide.cli.tables.base import show_table
from moodtide.cli.tables.moods import mood_cells, mood_headings
from moodtide.queries.catalog.regions import RegionRow, regions
from moodtide.queries.request import Request
from moodtide.terminal import percent


@query_command(regions)
def command(context: QueryContext) -> None:
    context.show(regions(context.results, context.request(Request)), _table)


def _table(rows: Sequence[RegionRow]) -> None:
    show_table(
        ["region", ">documents", ">voices", ">share", *mood_headings(rows)],
        (
            [row.region, f"{row.documents:,}", f"{row.voices:,}", percent(row.share), *cells]
            for row, cells in zip(rows, mood_cells(rows), strict=True)
        ),
    )
