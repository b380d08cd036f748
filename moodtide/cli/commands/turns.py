"""`moodtide turns`"""

from collections.abc import Sequence
from functools import partial

import click
from rich.text import Text

from moodtide.cli.commands.episodes import show_episodes
from moodtide.cli.querying import QueryContext, query_command
from moodtide.cli.tables.base import COLOURS, show_table
from moodtide.cli.tables.turns import direction, state, values
from moodtide.queries.catalog.turns import TurnRow, turns
from moodtide.queries.request import Request
from moodtide.terminal import clock
from streams.core.grid import Grain


@query_command(
    turns,
    click.Option(
        ["--explain"],
        is_flag=True,
        help="Group them into episodes, with the words and posts before, during and after each.",
    ),
)
def command(context: QueryContext) -> None:
    if context.given["explain"]:
        show_episodes(context)
        return
    request = context.request(Request)
    context.show(turns(context.results, request), partial(_show_turns, grain=request.grain))


def _show_turns(rows: Sequence[TurnRow], grain: Grain) -> None:
    def cells(row: TurnRow, previous: TurnRow | None) -> list[str | Text]:
        episode, time = (
            ""
            if previous and getattr(previous, key) == getattr(row, key)
            else clock(getattr(row, key), grain)
            for key in ("episode", "time")
        )
        series = Text(row.series, COLOURS.get(row.series, ""))
        return [episode, time, series, direction(row), *values(row), state(row)]

    headings = ["episode", "time", "series", "turn", ">value", ">before", "state"]
    show_table(headings, map(cells, rows, [None, *rows]))
