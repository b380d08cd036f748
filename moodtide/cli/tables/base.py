"""Tables and sparklines."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.cells import cell_len, set_cell_size
from rich.table import Table
from rich.text import Text

from moodtide.terminal import one_line, results

COLOURS = {
    "joy": "green",
    "anger": "red",
    "sadness": "blue",
    "fear": "magenta",
    "surprise": "yellow",
}
_BARS = "▁▂▃▄▅▆▇█"
_PIPE_WIDTH = 160


def width() -> int:
    return results.width if results.is_terminal else _PIPE_WIDTH


def show_table(
    headings: Sequence[str], rows: Iterable[Sequence[str | Text]], title: str = ""
) -> None:
    """A heading that starts with ">" is of numbers, and one that starts with "~" may wrap."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for heading in headings:
        table.add_column(
            heading.lstrip(">~"),
            justify="right" if heading.startswith(">") else "left",
            no_wrap=not heading.startswith("~"),
            overflow="fold",
        )
    for row in rows:
        table.add_row(*(Text(one_line(cell)) if isinstance(cell, str) else cell for cell in row))
    if title:
        show_line(title, "bold")
    # Console.print would never let a pipe be wider than 80 columns.
    results.width = width()
    results.print(table)


def show_line(text: str = "", style: str = "") -> None:
    results.print(one_line(text), style=style, soft_wrap=True)


def excerpt(text: str, cells: int) -> str:
    text = one_line(text[: 2 * cells]).strip()
    return set_cell_size(text, cells).rstrip() + "…" if cell_len(text) > cells else text


def sparkline(values: Sequence[float | None]) -> str:
    """From the least value to the greatest. A gap is a space."""
    known = [value for value in values if value is not None]
    low, high = min(known, default=0), max(known, default=0)
    steps = (len(_BARS) - 1) / (high - low) if high > low else 0
    return "".join(
        " " if value is None else _BARS[round((value - low) * steps)] for value in values
    )
