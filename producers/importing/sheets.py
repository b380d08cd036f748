"""What the sheets of xlsx and xls workbooks have in common."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time, timedelta

from producers.importing.inputs import Input
from producers.importing.tables import Grid
from producers.sources.values import read_text
from schemas.errors import InputError

_SHOWN_OFFSET = re.compile(r'"([+-]\d\d:\d\d)"$')


class SheetGrid(Grid):
    def fitted(self, line: int, cells: list[str], width: int) -> list[str]:
        """Pads a short row. A sheet omits empty last cells, and a note beside a row is harmless."""
        return cells + [""] * (width - len(cells))


def cell_text(value: object, number_format: str = "") -> str:
    if isinstance(value, datetime):
        # A time is a fraction of a day, which seldom falls exactly on its second.
        moment = (value + timedelta(seconds=0.5)).replace(microsecond=0)
        if offset := _SHOWN_OFFSET.search(number_format):
            return moment.isoformat() + offset[1]
        return moment.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, time):
        return value.isoformat("seconds")
    return read_text(value) if value is None or isinstance(value, float) else str(value)


@contextmanager
def explaining(file: Input) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # neither library has an error of its own for every damaged part
        raise InputError(
            f"{file.label} is a workbook that is cut short or damaged, or has a password "
            f"({error}): save it again from a spreadsheet, without one."
        ) from error
