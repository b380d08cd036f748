"""The sheet that an audit's sample is labelled in."""

import os
import tomllib
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal, get_args
from zoneinfo import ZoneInfo

from moodtide.actions.auditing.drawing import SheetRow
from moodtide.atomic_write import replacing
from moodtide.export.cells import fitted
from moodtide.export.table import Table
from moodtide.export.text_formats import write_csv
from schemas.errors import InputError

Language = Literal["en", "zh"]
LANGUAGES: tuple[Language, ...] = get_args(Language)

_WIDTHS = {"item": 16, "text": 90, "label": 12, "quoted": 50, "id": 20, "url": 40}


def check_new_sheet(output: Path) -> None:
    if output.suffix.lower() not in (".xlsx", ".csv"):
        raise InputError(f"The name {output} must end in .xlsx or .csv.")
    if os.path.lexists(output):
        raise InputError(
            f"{output} exists and may hold labels, so it is left as it is. Name a new file."
        )


def write_sheet(rows: Sequence[SheetRow], output: Path, language: Language) -> None:
    cut = [SheetRow(*map(fitted, row)) for row in rows]
    with replacing(output) as draft:
        if output.suffix.lower() == ".xlsx":
            _write_workbook(cut, draft, language)
        else:
            columns = dict.fromkeys(SheetRow._fields, str)
            with draft.open("wb") as file:
                write_csv(Table("", columns, map(SheetRow._asdict, cut), ZoneInfo("UTC")), file)
        check_new_sheet(output)


def guide_in(language: Language) -> dict[str, dict[str, str]]:
    """Its `steps`, its `labels` in the order of the emotions, and its hard `cases`."""
    text = files(__package__).joinpath("audit_guide.toml").read_text("utf-8")
    return dict(tomllib.loads(text)[language])


def _write_workbook(rows: Sequence[SheetRow], path: Path, language: Language) -> None:
    from xlsxwriter import Workbook  # it takes a while to load

    guide = guide_in(language)
    with path.open("wb") as file, Workbook(file, {"in_memory": True}) as book:
        _add_sample(book, rows, guide)
        _add_guide(book, guide)


def _add_sample(book: Any, rows: Sequence[SheetRow], guide: dict[str, Any]) -> None:
    sheet, bold = book.add_worksheet("sample"), book.add_format({"bold": True})
    for place, column in enumerate(SheetRow._fields):
        wrap = column in ("text", "quoted")
        text = book.add_format({"num_format": "@", "valign": "top", "text_wrap": wrap})
        sheet.set_column(place, place, _WIDTHS[column], text)
        sheet.write_string(0, place, column, bold)
        for number, row in enumerate(rows, 1):
            if row[place]:
                sheet.write_string(number, place, row[place], text)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(rows), len(SheetRow._fields) - 1)
    label = SheetRow._fields.index("label")
    # Only a warning, since a label has other names too.
    choice = {"validate": "list", "source": [*guide["labels"]], "error_type": "warning"}
    sheet.data_validation(1, label, len(rows), label, choice)


def _add_guide(book: Any, guide: dict[str, Any]) -> None:
    sheet = book.add_worksheet("guide")
    sheet.set_column(0, 0, 14, book.add_format({"bold": True, "valign": "top"}))
    sheet.set_column(1, 1, 110, book.add_format({"text_wrap": True, "valign": "top"}))
    lines = [*guide["steps"].items(), (), *guide["labels"].items(), (), *guide["cases"].items()]
    for number, cells in enumerate(lines):
        sheet.write_row(number, 0, cells)
