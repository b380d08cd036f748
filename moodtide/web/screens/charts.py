"""A chart's figures as a file, written as `moodtide export` writes one."""

from functools import partial
from io import BytesIO
from typing import Annotated
from zoneinfo import ZoneInfo

import msgspec

from moodtide.export.table import Table
from moodtide.export.text_formats import write_csv
from moodtide.web.workbench import Download, Form, Workbench, reads
from schemas.formats.cells import guard

MOST_BYTES = 8 * 1024 * 1024  # the longest chart has about a tenth of this
Value = str | int | float | bool | None


class Sheet(Form, frozen=True):
    columns: Annotated[list[str], msgspec.Meta(max_length=500)]
    rows: list[list[Value | list[Value]]]

    def __post_init__(self) -> None:
        if any(len(row) != len(self.columns) for row in self.rows):
            raise ValueError("a row has one value for each column")


@partial(reads, most_bytes=MOST_BYTES)
def data(_: Workbench, sheet: Sheet) -> Download:
    columns = [guard(name) for name in sheet.columns]  # one may be a watch's name
    rows = (dict(zip(columns, row, strict=True)) for row in sheet.rows)
    file = BytesIO()
    write_csv(Table("", dict.fromkeys(columns, object), rows, ZoneInfo("UTC")), file)
    return Download("chart.csv", "text/csv; charset=utf-8", file.getvalue())
