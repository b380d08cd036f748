"""Rows for other programs, on standard output."""

import csv
import sys
from collections.abc import Iterable, Mapping, Sequence

import msgspec

from moodtide.export.cells import csv_cell


def write_json_lines(rows: Iterable[object]) -> None:
    sys.stdout.flush()
    for row in rows:
        sys.stdout.buffer.write(msgspec.json.encode(row) + b"\n")
    sys.stdout.buffer.flush()


def write_csv(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> None:
    writer = csv.writer(sys.stdout)
    writer.writerow(columns)
    writer.writerows([csv_cell(row[column]) for column in columns] for row in rows)
