"""The sheets of an xlsx workbook, read a row at a time."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime
from functools import cached_property
from typing import Any

import openpyxl

from producers.importing.inputs import Input
from producers.importing.sheets import SheetGrid, cell_text, explaining
from producers.importing.tables import HeaderScorer, Record, find_header
from schemas.errors import InputError

MAX_UNPACKED_BYTES = 2 * 1024**3
# Real sheets unpack to under 30 times their size. A small file is harmless at any ratio.
MAX_RATIO = 100
_HARMLESS_BYTES = 32 * 1024**2
_MOST_ROWS = 1_048_576

# How a cell holds the characters that XML cannot. The library leaves them so.
_ESCAPE = re.compile(r"_x(00[01][0-9A-F]|005F|FFF[EF])_")


@contextmanager
def sheets_in(file: Input, score_header: HeaderScorer) -> Iterator[list["Sheet"]]:
    # The library warns of styles and extensions that it drops, and none of them holds a value.
    warnings.filterwarnings("ignore", module="openpyxl")
    with ExitStack() as streams:
        with explaining(file):
            _check_archive(file)
            book = _Workbook(file, streams)
            sheets = [Sheet(book, sheet, score_header) for sheet in book.written.worksheets]
        yield sheets


class _Workbook:
    def __init__(self, file: Input, streams: ExitStack) -> None:
        self.file, self._streams = file, streams
        self.written = self._load(data_only=False)

    @cached_property
    def computed(self) -> Any:
        """The workbook with each formula's last result. openpyxl loads results or formulas."""
        return self._load(data_only=True)

    def _load(self, data_only: bool) -> Any:
        stream = self._streams.enter_context(self.file.open())
        book = openpyxl.load_workbook(stream, read_only=True, data_only=data_only, keep_links=False)
        sheets: list[Any] = book.worksheets
        for sheet in sheets:
            sheet.reset_dimensions()  # some writers state too small a size, which would hide rows
        return book


class Sheet(SheetGrid):
    description = "xlsx"

    def __init__(self, book: _Workbook, sheet: Any, score_header: HeaderScorer) -> None:
        self._book, self._sheet, self.score_header = book, sheet, score_header
        self.name, self.place = sheet.title, f"{sheet.title} row"
        self.hidden = sheet.sheet_state != "visible"
        self.header = find_header(self.records(), score_header)

    def records(self) -> Iterator[Record]:
        results = None
        with explaining(self._book.file):
            for number, cells in enumerate(self._sheet.iter_rows(), 1):
                if number > _MOST_ROWS:
                    raise ValueError(f"a sheet has more than {_MOST_ROWS:,} rows")
                if any(cell.data_type == "f" for cell in cells):
                    results = results or enumerate(self._book.computed[self.name].iter_rows(), 1)
                    computed = next(row for at, row in results if at == number)
                    cells = map(_result_or_formula, computed, cells)
                yield number, [_text_of(cell) for cell in cells]


def _result_or_formula(computed: Any, written: Any) -> Any:
    """A text such as `=_= 好累` is saved as a formula that has no result."""
    no_result = computed.value is None and computed.data_type == "n"
    return written if no_result or computed.value == "#NAME?" else computed


def _text_of(cell: Any) -> str:
    value = cell.value
    if isinstance(value, str):
        return _ESCAPE.sub(lambda found: chr(int(found[1], 16)), value) if "_x" in value else value
    return cell_text(value, cell.number_format if isinstance(value, datetime) else "")


def _check_archive(file: Input) -> None:
    """No part is unpacked past the size that the archive states for it."""
    with file.open() as stream, zipfile.ZipFile(stream) as archive:
        if not any(name.startswith("xl/") for name in archive.namelist()):
            raise InputError(
                f"{file.label} is a zip file and no xlsx workbook: unpack it, or save it as .xlsx."
            )
        unpacked = sum(part.file_size for part in archive.infolist())
    if unpacked > min(MAX_UNPACKED_BYTES, max(_HARMLESS_BYTES, file.size * MAX_RATIO)):
        raise InputError(
            f"{file.label} unpacks to {unpacked // 2**20:,} MB. A workbook may take {MAX_RATIO} "
            f"times its own size, and at most {MAX_UNPACKED_BYTES // 2**30} GB: save it as CSV."
        )
