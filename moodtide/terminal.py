"""The two streams of the terminal: results on standard output, everything else on standard error.

Markup and emoji codes are off, because crawled text such as `[red]` must stay text.
"""

import re
from datetime import datetime

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

results = Console(markup=False, emoji=False, highlight=False)
messages = Console(markup=False, emoji=False, highlight=False, stderr=True, soft_wrap=True)

# Escape sequences, and the marks that turn the direction of the rest of a line.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]+")


def one_line(text: str) -> str:
    """Text that can do nothing to a terminal but be shown."""
    return _CONTROLS.sub(" ", text)


def say(message: str, style: str = "") -> None:
    messages.print(one_line(message), style=style)


def warn(message: str) -> None:
    say(message, "yellow")


def progress_bars() -> Progress:
    """They go when the work is done, and are not drawn into a file or a pipe."""
    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        console=messages,
        transient=True,
        disable=not messages.is_terminal,
        redirect_stdout=False,
    )


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def clock(moment: datetime, grain: str = "5m") -> str:
    return f"{moment:%Y-%m-%d}" if grain == "1d" else f"{moment:%Y-%m-%d %H:%M}"


def signed(value: float | None) -> str:
    return "" if value is None else f"{value:+z.2f}"


def percent(value: float | None) -> str:
    return "" if value is None else f"{value:.0%}"
