"""The tables of `turns`: its turning points by episode, and each episode explained."""

from collections.abc import Sequence
from itertools import groupby

from rich.text import Text

from moodtide.cli.tables.base import COLOURS, show_line, show_table
from moodtide.cli.tables.evidence import show_post
from moodtide.queries.results import Row
from moodtide.terminal import clock, counted
from streams.core.grid import Grain
from streams.events.phases import PHASES
from streams.text.words import Segmenter

_FORMS = {"volume": "{:,.0f}", "polarity": "{:+z.2f}"}
_HASHTAGS_SHOWN = 3
_TEXT_CELLS = 150


def show_turns_by_episode(rows: Sequence[Row], grain: Grain) -> None:
    def cells(row: Row, previous: Row | None) -> list[str | Text]:
        episode, time = (
            "" if previous and previous[key] == row[key] else clock(row[key], grain)
            for key in ("episode", "time")
        )
        series = Text(row["series"], COLOURS.get(row["series"], ""))
        return [episode, time, series, _direction(row), *_values(row), _state(row)]

    if rows:
        headings = ["episode", "time", "series", "turn", ">value", ">before", "state"]
        show_table(headings, map(cells, rows, [None, *rows]))


def show_episode(row: Row, grain: Grain, segmenter: Segmenter) -> None:
    show_line(f"{clock(row['start'])} to {clock(row['end'])}, {_state(row)}", "bold reverse")
    for turn in row["turns"]:
        value, before = _values(turn)
        show_line(
            f"  {clock(turn['time'], grain)}  {turn['series']} {_direction(turn)}: "
            f"{value}, from {before}",
            COLOURS.get(turn["series"], ""),
        )
    for subject in row["subjects"]:
        _show_subject(subject, segmenter)
    leading = row["turns"][0]
    if not any(subject["series"] == leading["series"] for subject in row["subjects"]):
        show_line()
        show_line(
            "What is missing has no words. `moodtide status` shows any gap in the crawl."
            if (leading["series"], leading["kind"]) == ("volume", "trough")
            else f"No one story accounts for the {leading['series']} {leading['kind']}."
        )
    if row["features"]:
        show_line()
    for emotion, some in groupby(row["features"], lambda feature: feature["emotion"]):
        show_line(f"Cues of {emotion}: {' '.join(one['cue'] for one in some)}", "dim")
    for phase in PHASES:
        if (told := row[phase])["posts"]:
            show_line()
            words = " ".join(hot["word"] for hot in told["words"])
            heading = f"{phase.title()}, {counted(told['documents'], 'document')}"
            show_line(f"{heading}: {words}" if words else heading, "bold")
            for post in told["posts"]:
                # What makes a post neutral is any word at all, and explains nothing.
                cues = [] if post["emotion"] == "neutral" else post["cues"]
                show_post(post | {"cues": cues}, segmenter, 2, _TEXT_CELLS)
    if row["during"]["posts"] and not row["background_days"]:
        show_line()
        show_line("No earlier day is stored, so lasting topics may pass for its cause.", "dim")
    show_line()


def _show_subject(subject: Row, segmenter: Segmenter) -> None:
    show_line()
    about = f"{subject['share']:.0%} of the {subject['series']} {subject['kind']}"
    show_line(f"{about}: {' '.join(subject['words'])}".rstrip(), "bold")
    if tags := subject["hashtags"][:_HASHTAGS_SHOWN]:
        show_line("  " + " ".join(f"#{tag}#" for tag in tags), "cyan")
    if subject["post"]:
        show_post(subject["post"] | {"cues": []}, segmenter, 2, _TEXT_CELLS)


def _direction(turn: Row) -> str:
    return f"{'▲' if turn['kind'] == 'peak' else '▼'} {turn['kind']}"


def _values(turn: Row) -> tuple[str, str]:
    """At the turning point, and in its baseline."""
    form, sign = _FORMS.get(turn["series"], "{:.0%}"), 1 if turn["kind"] == "peak" else -1
    return form.format(turn["value"]), form.format(turn["value"] - sign * turn["prominence"])


def _state(row: Row) -> str:
    return "confirmed" if row["confirmed"] else "provisional"
