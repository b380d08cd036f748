"""The tables of `hot`, `stories` and `word`."""

from collections.abc import Sequence

from rich.text import Text

from moodtide.cli.tables.base import COLOURS, excerpt, show_line, show_table
from moodtide.queries.results import Row
from moodtide.terminal import clock, counted, percent, signed
from streams.core.grid import Grain
from streams.core.labels import EMOTIONS
from streams.hotwords.counts import Unit
from streams.hotwords.ranking import HotWord

_BAR_CELLS = 20
_TEXT_CELLS = 150
_HASHTAGS_SHOWN = 3
_EMOTIONS_SHOWN = 3


def word_rows(words: Sequence[HotWord]) -> list[Row]:
    return [hot._asdict() for hot in words]


def show_words(words: Sequence[HotWord], title: str, unit: Unit = "word") -> None:
    if not words:
        return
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
                _bar(hot.score / best),
            ]
            for place, hot in enumerate(words, 1)
        ),
        title,
    )


def show_history(rows: Sequence[Row], grain: Grain, word: str) -> None:
    if not rows:
        return
    most = max(row["documents"] for row in rows)
    show_table(
        ["time", ">documents", ">share", ">rank", ">polarity", "emotion", ""],
        (
            [
                clock(row["time"], grain),
                f"{row['documents']:,}",
                f"{row['share']:.1%}",
                f"{row['rank']:,}" if row["rank"] else "",
                signed(row["polarity"]),
                _mix(row, 1),
                _bar(row["documents"] / most),
            ]
            for row in rows
        ),
        f"{word}: {counted(sum(row['documents'] for row in rows), 'document')}",
    )


def show_stories(rows: Sequence[Row], title: str, timeline: bool) -> None:
    if rows:
        show_line(title, "bold")
    for place, row in enumerate(rows, 1):
        tags = [f"#{tag}#" for tag in row["hashtags"]]
        show_line()
        show_line(f"{place}. {' '.join(row['words'] or tags[:1])}", "bold")
        about = [counted(row["documents"], "document"), f"peak {clock(row['peak_at'])}"]
        if row["polarity"] is not None:
            about += f"polarity {signed(row['polarity'])}", _mix(row, _EMOTIONS_SHOWN)
        show_line("  ".join(about), COLOURS.get(next(iter(_strongest(row)), ""), "dim"))
        if timeline:
            _show_timeline(row, tags)
        elif tags:
            show_line(" ".join(tags[:_HASHTAGS_SHOWN]), "cyan")
        show_line(excerpt(row["text"], _TEXT_CELLS))
        show_line(row["url"] or row["id"], "dim")


def _show_timeline(row: Row, tags: Sequence[str]) -> None:
    events = [
        (row["first_at"], f"first seen: {excerpt(row['first_text'], _TEXT_CELLS // 3)}"),
        *((at, f"{tag} begins") for at, tag in zip(row["hashtags_began_at"], tags, strict=True)),
        (row["peak_at"], f"peak: {counted(row['peak_documents'], 'document')} in this hour"),
    ]
    # The busiest hour may be the first, and begin before its first post.
    for moment, what in sorted(events, key=lambda event: max(event[0], row["first_at"])):
        show_line(f"{clock(moment)}  {what}", "cyan")


def _strongest(row: Row) -> list[str]:
    """Neutral is the most of nearly everything, and tells the least."""
    felt = [name for name in EMOTIONS if name != "neutral" and row[name] is not None]
    return sorted(felt, key=lambda name: -row[name])


def _mix(row: Row, most: int) -> str:
    return ", ".join(f"{name} {percent(row[name])}" for name in _strongest(row)[:most])


def _bar(share: float) -> Text:
    return Text("█" * round(_BAR_CELLS * share), "cyan")
