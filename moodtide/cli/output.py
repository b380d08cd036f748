"""Rows for other programs, on standard output."""

import csv
import sys
from collections.abc import Iterable, Mapping, Sequence

import msgspec

from schemas.formats.cells import guard

Row = Mapping[str, object]


def write_json_lines(rows: Iterable[Row]) -> None:
    sys.stdout.flush()
    for row in rows:
        sys.stdout.buffer.write(msgspec.json.encode(row) + b"\n")
    sys.stdout.buffer.flush()


def write_csv(columns: Sequence[str], rows: Iterable[Row]) -> None:
    writer = csv.writer(sys.stdout)
    writer.writerow(columns)
    writer.writerows([csv_cell(row[column]) for column in columns] for row in rows)


def csv_cell(value: object) -> object:
    if isinstance(value, list | tuple):
        value = joined(value)
    if isinstance(value, str):
        return guard(value)
    if isinstance(value, bool):
        return str(value).lower()
    return msgspec.to_builtins(value)


def joined(values: Sequence[object]) -> str:
    """A list in one cell."""
    return "; ".join(map(str, msgspec.to_builtins(values)))
