"""What every format is read as: rows of JSON, under the file's own column names."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

import msgspec

from producers.sources.parsed import Rejection
from producers.sources.values import UnusableError, read_json, storable
from schemas.messages.pages import MAX_PAGE_BYTES

SAMPLE_ROWS = 1000
HEADER_ROWS = 20
UNDECODABLE = "not in the file's encoding"
_SAMPLE_BYTES = 4 * 1024 * 1024
NESTING = 2
_DIGIT = re.compile(r"\d")


class Fit(NamedTuple):
    """How well some names would serve as the columns. The greater is the better."""

    suffices: bool
    known: int


HeaderScorer = Callable[[list[str]], Fit]
Rows = Iterator[tuple[int, bytes] | Rejection]
Record = tuple[int, list[str]] | Rejection


def too_large(where: str) -> Rejection:
    return Rejection(where, "row too large", f"a row may take {MAX_PAGE_BYTES // 2**20} MB")


def undecodable(where: str) -> Rejection:
    detail = "the row is damaged, or the file needs another --encoding, such as gb18030"
    return Rejection(where, UNDECODABLE, detail)


def flattened(row: dict[str, Any], depth: int = NESTING) -> dict[str, Any]:
    """`{"user": {"name": 1}}` as `{"user.name": 1}`."""
    flat: dict[str, Any] = {}
    for name, value in row.items():
        if isinstance(value, dict) and depth:
            flat |= {f"{name}.{inner}": cell for inner, cell in flattened(value, depth - 1).items()}
        else:
            flat[name] = value
    return flat


class Table(ABC):
    """A file's rows, a sheet's, or those of one list in a JSON document."""

    description: str
    name = ""  # of a sheet or a list
    place = "line"  # what the rows' numbers count
    encoding = ""  # of a text file, as the user is told it
    hidden = False
    unfinished = False  # as its `Input` is
    repeated_headers = 0  # that the last pass skipped

    @abstractmethod
    def rows(self) -> Rows: ...

    @cached_property
    def sample(self) -> list[dict[str, Any]]:
        """The first rows, flattened."""
        rows, size = [], 0
        for row in islice(self.rows(), SAMPLE_ROWS):
            if isinstance(row, tuple):
                with suppress(UnusableError):
                    if isinstance(found := read_json(row[1]), dict):
                        rows.append(flattened(found))
                if (size := size + len(row[1])) > _SAMPLE_BYTES:
                    break
        return rows

    def drop_sample(self) -> None:
        vars(self).pop("sample", None)

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(name for row in self.sample for name in row))


class Header(NamedTuple):
    fit: Fit
    line: int
    cells: list[str]

    def likelihood(self) -> tuple[Fit, int]:
        """Ranks by fit, then by the earlier line. If no name is known, the widest row wins."""
        return self.fit, -self.line if self.fit.known else len(self.cells)

    def is_in(self, cells: list[str]) -> bool:
        """Whether `cells` repeat most of this header, as at the seam of joined files."""
        headings = set(map(_folded, self.cells)) - {""}
        return len(headings.intersection(map(_folded, cells))) * 3 > len(headings) * 2

    def respell(self, cells: list[str]) -> list[str]:
        spellings = {_folded(heading): heading for heading in self.cells}
        return [
            cell if cell in self.cells else spellings.get(_folded(cell), cell) for cell in cells
        ]


def find_header(records: Iterable[Record], score_header: HeaderScorer) -> Header:
    """Finds the header among the first rows, since a title or notes may stand above it."""
    filled = (item for item in records if isinstance(item, tuple) and any(map(str.strip, item[1])))
    headers = [
        Header(score_header(cells), line, cells) for line, cells in islice(filled, HEADER_ROWS)
    ]
    best = max(headers, key=Header.likelihood, default=Header(Fit(False, 0), 0, []))
    # Where files were joined, the best may be a later file's, with a column more.
    return next((one for one in headers if one.fit.suffices and one.is_in(best.cells)), best)


class Grid(Table):
    """Cells under a header."""

    header: Header
    score_header: HeaderScorer

    @abstractmethod
    def records(self) -> Iterator[Record]: ...

    @abstractmethod
    def fitted(self, line: int, cells: list[str], width: int) -> list[str] | Rejection:
        """Settles a row that is shorter or longer than the header."""

    @property
    def names(self) -> list[str]:
        return _distinct(self.header.cells)

    def rows(self) -> Rows:
        self.repeated_headers = 0
        for item in self._under_headers():
            if isinstance(item, Rejection):
                yield item
                continue
            line, names, cells = item
            row = cells if len(cells) == len(names) else self.fitted(line, cells, len(names))
            if isinstance(row, Rejection):
                yield row
                continue
            try:
                yield line, msgspec.json.encode(dict(zip(names, row, strict=False)))
            except UnicodeEncodeError:
                yield undecodable(f"{self.place} {line}")

    def _under_headers(self) -> Iterator[tuple[int, list[str], list[str]] | Rejection]:
        """Each row's line, names and cells. Joined files have a header at each seam."""
        header, names = self.header, self.names
        headings, astray = set(filter(None, header.cells)), ""
        for record in self.records():
            if isinstance(record, Rejection):
                yield record
                continue
            line, cells = record
            if line == header.line or not any(map(str.strip, cells)):
                continue
            # A row has a date. This spares nearly all of them the slower questions.
            may_head = not (headings.isdisjoint(cells) and _has_digit(cells))
            if line < header.line:
                if _could_be_row(cells, len(names)):
                    yield self._astray(line, f"it stands above the header of line {header.line}")
            elif may_head and header.is_in(cells):
                names, astray = _distinct(header.respell(cells)), ""
                self.repeated_headers += 1
            elif may_head and self._is_other_header(cells):
                self.repeated_headers += 1
                if line > header.line + 1:  # or else it says the same in another language
                    astray = f"line {line} begins a table with other headings"
            else:
                yield self._astray(line, astray) if astray else (line, names, cells)

    def _is_other_header(self, cells: list[str]) -> bool:
        fit = self.score_header(cells)
        return fit.suffices and fit.known > 1

    def _astray(self, line: int, cause: str) -> Rejection:
        detail = f"{cause}: save such rows as a file of their own, with their header"
        return Rejection(f"{self.place} {line}", "not under the header", detail)


def _has_digit(cells: list[str]) -> bool:
    return any(map(_DIGIT.search, cells))


def _could_be_row(cells: list[str], width: int) -> bool:
    """A title or a note fills few cells."""
    filled = sum(1 for cell in cells if cell.strip())
    return max(1, width / 2) < filled <= width and _has_digit(cells)


def _folded(heading: str) -> str:
    return heading.strip().casefold()


def _distinct(headings: list[str]) -> list[str]:
    """A second `text` becomes `text (2)`, and a column with no heading `column 3`."""
    seen: Counter[str] = Counter()
    names = []
    for number, heading in enumerate(headings, 1):
        name = storable(heading) or f"column {number}"
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names
