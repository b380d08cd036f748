"""Rejected rows by their reason, with the first few of each to show."""

import re
from collections import Counter, defaultdict
from itertools import islice

import msgspec

from producers.sources.parsed import Rejection
from producers.sources.values import UnusableError, read_json, read_text, storable

_PLACE = re.compile(r"(?:(.*) )?(?:line|row|item) (\d+)(?: to \d+)?", re.DOTALL)
_EXAMPLES = 3
_MOST_CELLS = 20
_LONGEST_CELL = 60


class Example(msgspec.Struct, frozen=True):
    table: str  # a sheet's or a list's name
    number: str  # of its line, row or item
    cells: list[tuple[str, str]]  # those that are read, where they could be told from the rest


class Reason(msgspec.Struct, frozen=True):
    reason: str
    rows: int
    examples: list[Example]


class Reasons:
    def __init__(self) -> None:
        self.rows: Counter[str] = Counter()
        self._examples: dict[str, list[Example]] = defaultdict(list)

    def add(self, row: Rejection, content: str = "", rows: int = 1) -> None:
        self.rows[row.reason] += rows
        if len(examples := self._examples[row.reason]) < _EXAMPLES:
            table, number = place.groups("") if (place := _PLACE.fullmatch(row.item)) else ("", "")
            examples.append(Example(storable(table), number, _cells_in(content)))

    def commonest_first(self) -> list[Reason]:
        return [Reason(name, rows, self._examples[name]) for name, rows in self.rows.most_common()]


def shortened(cell: object) -> str:
    text = read_text(cell)
    return text[:_LONGEST_CELL] + "…" * (len(text) > _LONGEST_CELL)


def _cells_in(content: str) -> list[tuple[str, str]]:
    try:
        cells = read_json(content.encode()).items()
    except UnusableError:
        return []
    return [(shortened(name), shortened(cell)) for name, cell in islice(cells, _MOST_CELLS)]
