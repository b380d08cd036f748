"""`moodtide mood`"""

from collections.abc import Sequence

from moodtide.cli.querying import QueryContext, query_command
from moodtide.cli.tables.base import show_table
from moodtide.queries.catalog.mood import mood
from moodtide.queries.moods import MoodRow
from moodtide.queries.request import Request
from moodtide.terminal import counted, percent, signed
from streams.emotion.series.totals import MEANS


@query_command(mood)
def command(context: QueryContext) -> None:
    context.show(mood(context.results, context.request(Request)), _table)


def _table(rows: Sequence[MoodRow]) -> None:
    (row,) = rows

    def cells(name: str) -> list[str]:
        as_text = signed if name == "polarity" else percent
        value, low, high = (as_text(getattr(row, name + end)) for end in ("", "_low", "_high"))
        return [name, value, f"{low} to {high}"]

    show_table(
        ["", ">estimate", ">95% band"],
        (cells(name) for name in MEANS if getattr(row, name) is not None),
        f"{counted(row.documents, 'document')}, {row.scored:,} scored",
    )
