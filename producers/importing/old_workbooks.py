"""The sheets of an xls workbook. The format has to be held whole, and allows 65,536 rows."""

import io
from collections.abc import Iterator
from typing import Any

import xlrd

from producers.importing.inputs import Input
from producers.importing.sheets import SheetGrid, cell_text, explaining
from producers.importing.tables import HeaderScorer, Record, find_header
from schemas.errors import InputError

MAX_BYTES = 256 * 1024**2

_FIRST_WITH_UNICODE = 80  # Excel 97


def old_sheets_in(
    file: Input, score_header: HeaderScorer, encoding: str | None
) -> list["OldSheet"]:
    with file.open() as stream:
        content = stream.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise InputError(
            f"{file.label} is an xls workbook of over {MAX_BYTES // 2**20} MB: save it as .xlsx."
        )
    with explaining(file):
        book = xlrd.open_workbook(
            file_contents=content,
            logfile=io.StringIO(),  # or its remarks would join the results on standard output
            encoding_override=encoding,
            formatting_info=True,
            ragged_rows=True,
        )
        if book.biff_version < _FIRST_WITH_UNICODE and not (book.codepage or encoding):
            raise InputError(
                f"{file.label} is from Excel 95 or earlier, and does not state its encoding: "
                "save it as .xlsx, or give `import` an --encoding, such as gb18030."
            )
        return [OldSheet(file, sheet, score_header) for sheet in book.sheets()]


class OldSheet(SheetGrid):
    description = "xls"

    def __init__(self, file: Input, sheet: Any, score_header: HeaderScorer) -> None:
        self._file, self._sheet, self.score_header = file, sheet, score_header
        self.name, self.place = sheet.name, f"{sheet.name} row"
        self.hidden = bool(sheet.visibility)
        self.header = find_header(self.records(), score_header)

    def records(self) -> Iterator[Record]:
        with explaining(self._file):
            for number, cells in enumerate(self._sheet.get_rows(), 1):
                yield number, [_text_of(cell, self._sheet.book) for cell in cells]


def _text_of(cell: Any, book: Any) -> str:
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return str(xlrd.error_text_from_code[cell.value])
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return str(bool(cell.value))
    # An id in a column of dates is a number past the year 9999.
    if cell.ctype == xlrd.XL_CELL_DATE and 0 <= cell.value < 2_900_000:
        moment = xlrd.xldate_as_datetime(cell.value, book.datemode)
        shown = book.format_map[book.xf_list[cell.xf_index].format_key].format_str
        return cell_text(moment.time() if cell.value < 1 else moment, shown)
    return cell_text(cell.value)
