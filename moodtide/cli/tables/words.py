"""What the tables of `hot`, `stories` and `word` share."""

from collections.abc import Sequence

from rich.text import Text

from moodtide.cli.tables.base import show_table
from moodtide.queries.catalog.hot import Ranking, WordRow
from moodtide.queries.registry import Row
from moodtide.queries.results import Results
from moodtide.terminal import clock, counted, percent
from streams.core.labels import EMOTIONS
from streams.hotwords.counts import Unit

_BAR_CELLS = 20


def heading(what: str, ranking: Ranking[Row], results: Results) -> str:
    start, end = (clock(results.moment(time)) for time in ranking.span or (0, 0))
    days = ranking.background_days
    against = f" against {counted(days, 'day')}" if days else ""
    return f"{what}, {start} to {end}: {counted(ranking.documents, 'document')}{against}"


def show_words(words: Sequence[WordRow], title: str, unit: Unit = "word") -> None:
    best = words[0].score or 1
    show_table(
        [">#", "word" if unit == "word" else "~hashtag", ">score", ">uses", ">documents", ""],
        (
            [
                str(place),
                hot.word,
                f"{hot.score:,.1f}" if best >= 1 else f"{hot.score:.4f}",
                f"{hot.tf:,}",
                f"{hot.df:,}",
                bar(hot.score / best),
            ]
            for place, hot in enumerate(words, 1)
        ),
        title,
    )


def strongest(row: Row) -> list[str]:
    """Neutral is the most of nearly everything, and tells the least."""
    felt = [name for name in EMOTIONS if name != "neutral" and getattr(row, name) is not None]
    return sorted(felt, key=lambda name: -getattr(row, name))


def mix(row: Row, most: int) -> str:
    return ", ".join(f"{name} {percent(getattr(row, name))}" for name in strongest(row)[:most])


def bar(share: float) -> Text:
    return Text("█" * round(_BAR_CELLS * share), "cyan")
