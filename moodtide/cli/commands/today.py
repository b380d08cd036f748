"""`moodtide today`"""

from collections.abc import Sequence

from moodtide.cli.querying import QueryContext, query_command
from moodtide.cli.tables.base import show_table, sparkline
from moodtide.queries.catalog.today import TodayRequest, today
from moodtide.queries.levels.rows import LevelRow
from moodtide.terminal import clock


@query_command(today)
def command(context: QueryContext) -> None:
    context.show(today(context.results, context.request(TodayRequest)), _table)


def _table(rows: Sequence[LevelRow]) -> None:
    def cells(row: LevelRow) -> list[str]:
        days = [sum(row.hours[first : first + 24]) for first in range(0, len(row.hours), 24)]
        line = sparkline([0, *days])[1:]  # from zero, or a steady watch would look stormy
        return ["!" if row.stands_out else "", row.watch, line, row.summary]

    show_table(
        ["", "watch", "8 days", "~the latest 24 hours"],
        map(cells, rows),
        f"{clock(rows[0].start)} to {clock(rows[0].end)}",
    )
