"""CSV, with whichever separator gives the best header."""

import csv
import re
from collections.abc import Iterable, Iterator

from producers.importing.tables import Grid, HeaderScorer, Record, find_header, too_large
from producers.sources.parsed import Rejection
from schemas.messages.pages import MAX_PAGE_BYTES

Line = tuple[int, str]

UNFINISHED = "unfinished"
_SEPARATORS = {",": "CSV", "\t": "TSV", ";": "CSV with semicolons", "|": "CSV with bars"}
_PLAIN_OR_QUOTED = re.compile(r'[^"]*+|\s*+"(?:[^"]++|"")*+"\s*+')

csv.field_size_limit(max(csv.field_size_limit(), MAX_PAGE_BYTES + 1))


class CsvTable(Grid):
    def __init__(self, lines: Iterable[Line], head: list[Line], score_header: HeaderScorer) -> None:
        self._lines, self.score_header = lines, score_header
        headers = {
            mark: find_header(_Splitter(mark).split(head), score_header) for mark in _SEPARATORS
        }
        self._separator = max(headers, key=lambda mark: headers[mark].likelihood())
        self.header = headers[self._separator]
        self.description = _SEPARATORS[self._separator]

    def records(self) -> Iterator[Record]:
        return _Splitter(self._separator).split(self._lines, self.unfinished)

    def fitted(self, line: int, cells: list[str], width: int) -> list[str] | Rejection:
        if not any(map(str.strip, cells[width:])):
            return cells
        detail = (
            f"{len(cells)} cells under {width} headings: "
            f"a text that holds {self._separator!r} needs quotes around it"
        )
        return Rejection(f"line {line}", "more cells than columns", detail)


class _Splitter:
    """The csv module lets a stray quote swallow the rows after it, so records are ended here."""

    def __init__(self, separator: str) -> None:
        self._separator = separator
        cell = rf' *+(?:"(?:[^"]++|"")*+"|(?!"))[^{separator}]*+'
        self._ends_outside_quotes = re.compile(rf"{cell}(?:[{separator}]{cell})*+").fullmatch

    def split(self, lines: Iterable[Line], unfinished: bool = False) -> Iterator[Record]:
        held: list[Line] = []  # since a quote was opened
        size = 0
        for number, line in lines:
            if held:
                size += len(line)
                closes = '"' in line and self._ends_outside_quotes(f'"{line}')
                if not closes and size <= MAX_PAGE_BYTES:
                    held.append((number, line))
                    continue
                if closes and (cells := self._joined([*(text for _, text in held), line])):
                    yield held[0][0], cells
                    held = []
                    continue
                yield from map(self._alone, held)
                held = []
            if len(line) <= MAX_PAGE_BYTES and self._opens_quote(line):
                held, size = [(number, line)], len(line)
            else:
                yield self._alone((number, line))
        if held and unfinished:
            yield Rejection(f"line {held[0][0]}", UNFINISHED, "its quote may yet be closed")
        else:
            yield from map(self._alone, held)

    def _opens_quote(self, line: str) -> bool:
        return '"' in line and not self._ends_outside_quotes(line)

    def _joined(self, lines: list[str]) -> list[str] | None:
        """Parses a record of several lines, or returns None if its opening quote was a stray."""
        try:
            return next(
                csv.reader(lines, delimiter=self._separator, skipinitialspace=True, strict=True)
            )
        except csv.Error:
            return None

    def _alone(self, numbered: Line) -> Record:
        number, line = numbered
        if len(line) > MAX_PAGE_BYTES:
            return too_large(f"line {number}")
        if self._opens_quote(line):
            detail = "a cell opens a quote and does not close it"
            return Rejection(f"line {number}", "broken quoting", detail)
        cells = next(csv.reader([line], delimiter=self._separator, skipinitialspace=True))
        # A file that quotes no cell may have a text that opens with a quotation.
        if '"' in line and len(written := line.split(self._separator)) == len(cells):
            pairs = zip(cells, written, strict=True)
            cells = [cell if _PLAIN_OR_QUOTED.fullmatch(raw) else raw for cell, raw in pairs]
        return number, cells
