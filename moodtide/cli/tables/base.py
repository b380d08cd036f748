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
_GAP = "  "
_MOST_LAID_OUT = 100  # rows, by rich, which takes a millisecond for each


def width() -> int:
    return results.width if results.is_terminal else _PIPE_WIDTH


def show_table(
    headings: Sequence[str], rows: Iterable[Sequence[str | Text]], title: str = ""
) -> None:
    """A heading that starts with ">" is of numbers, and one that starts with "~" may wrap."""
    cells = [[one_line(cell) if isinstance(cell, str) else cell for cell in row] for row in rows]
    if title:
        show_line(title, "bold")
    # Console.print would never let a pipe be wider than 80 columns.
    results.width = width()
    if len(cells) > _MOST_LAID_OUT and (plain := _lined_up(headings, cells)):
        results.print(plain, soft_wrap=True)
        return
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for heading in headings:
        table.add_column(
            heading.lstrip(">~"),
            justify="right" if heading.startswith(">") else "left",
            no_wrap=not heading.startswith("~"),
            overflow="fold",
        )
    for row in cells:
        table.add_row(*(Text(cell) if isinstance(cell, str) else cell for cell in row))
    results.print(table)


def _lined_up(headings: Sequence[str], rows: Sequence[Sequence[str | Text]]) -> Text | None:
    """The same table in a tenth of the time, or None where a cell would have to wrap."""
    names = [Text(heading.lstrip(">~"), "bold") for heading in headings]
    sizes = [[cell_len(str(cell)) for cell in row] for row in (names, *rows)]
    widths = [max(column) for column in zip(*sizes, strict=True)]
    if (whole := sum(widths) + len(_GAP) * (len(widths) - 1)) > width():
        return None
    lines = []
    for row, own in zip((names, *rows), sizes, strict=True):
        parts: list[str | Text] = []
        for heading, cell, size, room in zip(headings, row, own, widths, strict=True):
            space = " " * (room - size)
            parts += (_GAP, space, cell) if heading.startswith(">") else (_GAP, cell, space)
        lines.append(Text.assemble(*parts[1:]))
    return Text("\n").join([lines[0], Text("─" * whole), *lines[1:]])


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
