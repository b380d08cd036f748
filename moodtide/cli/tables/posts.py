"""Posts with their cues marked."""

from collections.abc import Sequence

from rich.text import Text

from moodtide.cli.tables.base import COLOURS, show_line
from moodtide.queries.catalog.posts import PostRow
from moodtide.terminal import clock, one_line, results, signed
from streams.emotion.evidence.cue_places import cue_places
from streams.text.words import Segmenter

_TEXT_CELLS = 240


def show_posts(rows: Sequence[PostRow], segmenter: Segmenter) -> None:
    for row in rows:
        show_post(row, segmenter)
        show_line()


def show_post(
    row: PostRow, segmenter: Segmenter, indent: int = 0, cells: int = _TEXT_CELLS
) -> None:
    """The cues are named too: a pipe has no colour, and the excerpt may end before them."""
    colour = COLOURS.get(row.emotion or "", "")
    about = [clock(row.posted_at) if row.posted_at else "undated"]
    if row.polarity is None:
        about.append("unscored")
    else:
        about.append(f"{row.emotion or ''} {signed(row.polarity)}".strip())
        about.append(f"salience {row.salience:.2f}")
    about += (
        f"{getattr(row, key):,} {key}"
        for key in ("likes", "comments", "reposts")
        if getattr(row, key)
    )
    show_line(" " * indent + "  ".join([*about, row.url or row.id]), colour or "dim")

    parts = [part for part in (row.title, row.text) if part]
    text = Text(" ").join(_marked(part, row.cues or (), segmenter, colour) for part in parts)
    text.truncate(cells, overflow="ellipsis")
    results.print(Text(" " * indent) + text, soft_wrap=True)
    if row.cues:
        show_line(f"{' ' * indent}cues: {' '.join(row.cues)}", "dim")


def _marked(text: str, cues: Sequence[str], segmenter: Segmenter, colour: str) -> Text:
    text = text[: 2 * _TEXT_CELLS]
    marked, done = Text(), 0
    for start, end in cue_places(text, cues, segmenter):
        marked.append(one_line(text[done:start]))
        marked.append(one_line(text[start:end]), f"bold underline {colour}")
        done = end
    return marked.append(one_line(text[done:]))
