"""The two streams of the terminal: results on standard output, everything else on standard error.

Markup and emoji codes are off, because crawled text such as `[red]` must stay text.
Inside `listening`, messages and progress go to a listener instead, such as the page.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import datetime

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

results = Console(markup=False, emoji=False, highlight=False)
messages = Console(markup=False, emoji=False, highlight=False, stderr=True, soft_wrap=True)

_WARNING = "yellow"
# Escape sequences, and the marks that turn the direction of the rest of a line.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]+")


@dataclass(frozen=True)
class Line:
    text: str
    is_warning: bool


@dataclass(frozen=True)
class Step:
    """What one progress bar shows."""

    name: str
    share: float | None  # that is done, if the whole is known


@dataclass(frozen=True)
class Heard:
    lines: tuple[Line, ...] = ()  # all so far
    steps: tuple[Step, ...] = ()  # those under way


class Listener:
    """Any thread may ask what it has heard."""

    def __init__(self) -> None:
        self.lines: list[Line] = []
        self.bars: Progress | None = None  # the latest

    def heard(self) -> Heard:
        steps = (
            Step(task.description, task.completed / task.total if task.total else None)
            for task in (self.bars.tasks if self.bars else ())
            if task.visible and task.remaining != 0
        )
        return Heard(tuple(self.lines), tuple(steps))


_listener = ContextVar[Listener | None]("listener", default=None)


@contextmanager
def listening() -> Iterator[Listener]:
    """Takes this thread's `say`, `warn` and `progress_bars` from the terminal."""
    token = _listener.set(listener := Listener())
    try:
        yield listener
    finally:
        _listener.reset(token)


def one_line(text: str) -> str:
    """Text that can do nothing to a terminal but be shown."""
    return _CONTROLS.sub(" ", text)


def say(message: str, style: str = "") -> None:
    if listener := _listener.get():
        listener.lines.append(Line(one_line(message), style == _WARNING))
    else:
        messages.print(one_line(message), style=style)


def warn(message: str) -> None:
    say(message, _WARNING)


def progress_bars() -> Progress:
    """They go when the work is done, and are not drawn into a file or a pipe."""
    listener = _listener.get()
    bars = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        console=messages,
        transient=True,
        disable=bool(listener) or not messages.is_terminal,
        redirect_stdout=False,
    )
    if listener:
        listener.bars = bars
    return bars


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def clock(moment: datetime, grain: str = "5m") -> str:
    return f"{moment:%Y-%m-%d}" if grain == "1d" else f"{moment:%Y-%m-%d %H:%M}"


def signed(value: float | None) -> str:
    return "" if value is None else f"{value:+z.2f}"


def percent(value: float | None) -> str:
    return "" if value is None else f"{value:.0%}"
