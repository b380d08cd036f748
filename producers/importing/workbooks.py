"""The sheets of an xlsx workbook, read a row at a time."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime
from functools import cached_property
from itertools import islice
from typing import IO, Any

from lxml import etree
from openpyxl.reader.excel import ExcelReader
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from producers.importing.inputs import MAX_RATIO, MAX_UNPACKED_BYTES, Input, most_unpacked
from producers.importing.sheets import SheetGrid, cell_text, explaining
from producers.importing.tables import HeaderScorer, Record, find_header
from schemas.errors import InputError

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


class _Reader(ExcelReader):
    """The library would take seconds over a large workbook's texts, before its first row."""

    package: Any
    shared_strings: Any

    def read_strings(self) -> None:
        if part := self.package.find(SHARED_STRINGS):
            self.shared_strings = _SharedStrings(self.archive.open(part.PartName[1:]))


class _SharedStrings:
    """The texts that cells name by their number, read only as far as they are asked for."""

    def __init__(self, xml: IO[bytes]) -> None:
        self._known: list[str] = []
        self._rest = _strings_in(xml)

    def __getitem__(self, number: int) -> str:
        if number >= len(self._known):
            self._known += islice(self._rest, number + 1 - len(self._known))
        return self._known[number]


def _strings_in(xml: IO[bytes]) -> Iterator[str]:
    """As the library reads them: with their formatted runs, and without phonetic guides."""
    item, text, guide = (f"{{{SHEET_MAIN_NS}}}{name}" for name in ("si", "t", "rPh"))
    for _, node in etree.iterparse(xml, tag=item, resolve_entities=False):
        if (earlier := node.getprevious()) is not None:
            node.getparent().remove(earlier)
        elif node.getroottree().docinfo.doctype:
            raise ValueError("its texts declare XML entities")
        runs = (run for run in node.iter(text) if run.getparent().tag != guide)
        yield "".join(run.text or "" for run in runs).replace("x005F_", "")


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
        reader = _Reader(stream, read_only=True, data_only=data_only, keep_links=False)
        reader.read()
        book = reader.wb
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
    if unpacked > most_unpacked(file.size):
        raise InputError(
            f"{file.label} unpacks to {unpacked // 2**20:,} MB. A workbook may take {MAX_RATIO} "
            f"times its own size, and at most {MAX_UNPACKED_BYTES // 2**30} GB: save it as CSV."
        )
