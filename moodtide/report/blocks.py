"""What a report is made of, whatever file it becomes. All text here is plain text."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from moodtide.queries.claims.periods import Frame
from moodtide.terminal import one_line
from moodtide.wording import Wording
from streams.core.grid import Span

_TIBETAN_RUN = re.compile("([\u0f00-\u0fff]+(?: [\u0f00-\u0fff]+)*)")
_NOT_CHARACTERS = re.compile("[\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Run:
    text: str
    look: Literal["plain", "strong", "note", "cue", "badge"] = "plain"
    url: str = ""


Line = Sequence[Run]


@dataclass(frozen=True)
class Heading:
    line: Line
    level: Literal[2, 3]  # a section's title is the first


@dataclass(frozen=True)
class Paragraph:
    line: Line
    look: Literal["plain", "lead", "note", "warning", "bullet"] = "plain"


@dataclass(frozen=True)
class Quotation:
    """A post over its time and link, or a viewpoint over its posts."""

    line: Line
    notes: Sequence[Line]
    emotion: str | None = None


class Tile(NamedTuple):
    label: str
    figure: str
    remark: str


@dataclass(frozen=True)
class Tiles:
    tiles: Sequence[Tile]


@dataclass(frozen=True)
class Timetable:
    rows: Sequence[tuple[str, str]]  # when, and what


@dataclass(frozen=True)
class Words:
    words: Sequence[tuple[str, str]]  # each with its count, which may be empty


class Share(NamedTuple):
    emotion: str
    value: float
    figure: str
    band: str


@dataclass(frozen=True)
class Shares:
    line: Line
    shares: Sequence[Share]


@dataclass(frozen=True)
class Bars:
    """Stacked, over the whole of the report's range. A slot with nothing to show is None."""

    slots: Sequence[Span]
    series: Mapping[str, Sequence[float | None]]
    unit: Literal["posts", "share", "polarity"]
    top: int = 1

    @property
    def bottom(self) -> int:
        return -1 if self.unit == "polarity" else 0


@dataclass(frozen=True)
class Chart:
    title: str
    bars: Bars
    episodes: Sequence[int] = ()  # the time of each, in the order of their numbers


@dataclass(frozen=True)
class Strips:
    """Low charts, one above the other, that share a scale and an axis."""

    title: str
    strips: Sequence[tuple[Line, Bars]]


Block = Heading | Paragraph | Quotation | Tiles | Timetable | Words | Shares | Chart | Strips


@dataclass(frozen=True)
class Section:
    name: str
    title: str  # may be empty
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Report:
    say: Wording
    frame: Frame
    holes: Sequence[Span]
    subject: str
    period: str
    filters: str
    sections: Sequence[Section]

    @property
    def title(self) -> str:
        return shown(f"{self.subject} · {self.period} · {self.say('head.title')}")


def plain(text: str) -> Paragraph:
    return Paragraph([Run(text)])


def note(text: str) -> Paragraph:
    return Paragraph([Run(text)], "note")


def warning(text: str) -> Paragraph:
    return Paragraph([Run(text)], "warning")


def shown(text: str) -> str:
    """Without the marks that turn a line's direction, and whatever XML cannot hold."""
    return _NOT_CHARACTERS.sub("\ufffd", one_line(text))


def by_script(text: str) -> Iterator[tuple[str, bool]]:
    """Its pieces as they are shown, each with whether it is Tibetan, which needs its own font."""
    pieces = enumerate(_TIBETAN_RUN.split(shown(text)))
    return ((piece, bool(at % 2)) for at, piece in pieces if piece)
