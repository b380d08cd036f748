"""An Excel workbook of one sheet, written a row at a time."""

from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from moodtide.export.cells import CELL_UNITS, MOST_ROWS, fitted, joined
from moodtide.export.table import Table
from moodtide.terminal import counted
from schemas.errors import InputError

_WIDTHS = {"id": 18, "title": 30, "text": 60, "quoted": 30, "url": 30, "word": 16}
_WIDTHS |= dict.fromkeys(("time", "episode", "posted_at", "starts_at", "ends_at"), 26)


def write_xlsx(table: Table, path: Path) -> None:
    _check_rows(table.count() if table.count else 0)
    # The rows wait on the output's disk, since the usual temporary folder may be in memory.
    with TemporaryDirectory(prefix=".", suffix=".part", dir=path.parent) as scratch:
        book = Workbook(path, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        sheet = _Sheet(book, table)
        try:
            for number, row in enumerate(table, 1):
                _check_rows(number)
                sheet.write(number, row)
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None
        finally:
            sheet.release()
    if sheet.rows_cut:
        table.warnings.append(
            f"A cell holds {CELL_UNITS:,} characters, so text is cut in "
            f"{counted(sheet.rows_cut, 'row')}, first in row {sheet.first_cut + 1:,}. "
            "A cut document has `whole` false. The other formats keep it all."
        )


def _check_rows(rows: int) -> None:
    if rows > MOST_ROWS:
        raise InputError(
            f"An Excel sheet holds {MOST_ROWS:,} rows, and there are more. "
            "Export a shorter range, or to Parquet, CSV or JSON Lines."
        )


class _Sheet:
    def __init__(self, book: Workbook, table: Table) -> None:
        self.rows_cut = self.first_cut = 0
        self._book, self._columns = book, table.columns
        self._sheet = book.add_worksheet(table.name)
        self._text = book.add_format({"num_format": "@"})  # stays text when it is edited, too
        self._clocks: dict[str, object] = {}
        bold = book.add_format({"bold": True})
        for place, column in enumerate(table.columns):
            self._sheet.set_column(place, place, _WIDTHS.get(column, 11))
            self._sheet.write_string(0, place, column, bold)
        self._sheet.freeze_panes(1, 0)

    def write(self, number: int, row: Mapping[str, Any]) -> None:
        cells = {
            key: joined(value) if isinstance(value, list) else value for key, value in row.items()
        }
        cut = {
            key: short
            for key, value in cells.items()
            if isinstance(value, str) and (short := fitted(value)) != value
        }
        if cut:
            self.rows_cut, self.first_cut = self.rows_cut + 1, self.first_cut or number
            cells |= cut | ({"whole": False} if cut.keys() & {"title", "text", "quoted"} else {})
        for place, column in enumerate(self._columns):
            self._write_cell(number, place, cells[column])

    def release(self) -> None:
        """The library leaves its file of rows open when it is not to finish."""
        self._sheet.row_data_fh.close()

    def _write_cell(self, row: int, place: int, value: object) -> None:
        if isinstance(value, str):
            if value:
                self._sheet.write_string(row, place, value, self._text)
        elif isinstance(value, bool):
            self._sheet.write_boolean(row, place, value)
        elif isinstance(value, datetime):
            self._sheet.write_datetime(row, place, value.replace(tzinfo=None), self._clock(value))
        elif value is not None:
            self._sheet.write_number(row, place, value)

    def _clock(self, moment: datetime) -> object:
        """Excel's times have no zone, so the cell's format shows the offset."""
        offset = moment.isoformat(timespec="seconds")[19:]
        if offset not in self._clocks:
            pattern = f'yyyy-mm-dd hh:mm:ss"{offset}"'
            self._clocks[offset] = self._book.add_format({"num_format": pattern})
        return self._clocks[offset]
