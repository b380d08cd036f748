"""The tables of posts with their cues marked, and of salient features."""

from collections.abc import Sequence
from itertools import groupby

from rich.text import Text

from moodtide.cli.tables.base import COLOURS, show_line, show_table
from moodtide.queries.results import Row
from moodtide.terminal import clock, one_line, results, signed
from streams.emotion.evidence.cue_places import cue_places
from streams.text.words import Segmenter

_TEXT_CELLS = 240


def show_cued_posts(rows: Sequence[Row], segmenter: Segmenter) -> None:
    for row in rows:
        show_post(row, segmenter)
        show_line()


def show_post(row: Row, segmenter: Segmenter, indent: int = 0, cells: int = _TEXT_CELLS) -> None:
    """The cues are named too: a pipe has no colour, and the excerpt may end before them."""
    colour = COLOURS.get(row["emotion"], "")
    about = [clock(row["posted_at"]) if row["posted_at"] else "undated"]
    if row["polarity"] is None:
        about.append("unscored")
    else:
        about.append(f"{row['emotion'] or ''} {signed(row['polarity'])}".strip())
        about.append(f"salience {row['salience']:.2f}")
    about += (f"{row[key]:,} {key}" for key in ("likes", "comments", "reposts") if row[key])
    show_line(" " * indent + "  ".join([*about, row["url"] or row["id"]]), colour or "dim")

    parts = [part for part in (row["title"], row["text"]) if part]
    text = Text(" ").join(_marked(part, row["cues"] or (), segmenter, colour) for part in parts)
    text.truncate(cells, overflow="ellipsis")
    results.print(Text(" " * indent) + text, soft_wrap=True)
    if row["cues"]:
        show_line(f"{' ' * indent}cues: {' '.join(row['cues'])}", "dim")


def show_features(rows: Sequence[Row]) -> None:
    if rows:
        show_table(
            ["emotion", "~its most typical cues, and the posts that have each"],
            (
                [
                    Text(emotion, COLOURS.get(emotion, "")),
                    ", ".join(f"{row['cue']} {row['documents']:,}" for row in some),
                ]
                for emotion, some in groupby(rows, lambda row: row["emotion"])
            ),
        )


def _marked(text: str, cues: Sequence[str], segmenter: Segmenter, colour: str) -> Text:
    text = text[: 2 * _TEXT_CELLS]
    marked, done = Text(), 0
    for start, end in cue_places(text, cues, segmenter):
        marked.append(one_line(text[done:start]))
        marked.append(one_line(text[start:end]), f"bold underline {colour}")
        done = end
    return marked.append(one_line(text[done:]))
