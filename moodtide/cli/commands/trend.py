"""`moodtide trend`"""

from moodtide.cli.commands.asking import Asked, asking
from moodtide.cli.tables.base import show_line
from moodtide.cli.tables.results import show_sparklines, show_trend
from moodtide.queries.emotion_results import NONE_SCORED
from moodtide.queries.results import TREND_COLUMNS
from moodtide.terminal import say


@asking
def command(asked: Asked) -> None:
    """Show volume, polarity and each emotion's share over time, by the hour unless told.

    Polarity runs from -1 to +1. A bucket with no documents has no row. JSON and CSV also
    hold every moving average, and the standard errors.
    """
    grid = asked.results.grid(asked.question)
    rows = asked.results.trend(asked.question)

    def table() -> None:
        if rows:
            show_trend(rows, grid.grain)
            show_line()
            show_sparklines(rows, grid)

    asked.answer(TREND_COLUMNS, rows, table)
    if not rows:
        say(asked.nothing_found())
    elif not any(row["scored"] for row in rows):
        say(NONE_SCORED)
    asked.warn_of_gaps()
