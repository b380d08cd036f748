"""Parquet, a row group at a time."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import pyarrow as pa
import pyarrow.parquet as pq
from msgspec import inspect

from moodtide.export.table import Table

ROWS_A_GROUP = 20_000
CHARACTERS_A_GROUP = 8_000_000


def write_parquet(table: Table, path: Path) -> None:
    schema = pa.schema(
        [(name, _arrow_type(kind, table.zone)) for name, kind in table.columns.items()]
    )
    with path.open("wb") as file, pq.ParquetWriter(file, schema, compression="snappy") as writer:
        for group in _groups(table):
            writer.write_table(pa.Table.from_pylist(group, schema))


def _arrow_type(annotation: Any, zone: ZoneInfo) -> pa.DataType:
    info = inspect.type_info(annotation)
    types = {
        inspect.DateTimeType: pa.timestamp("ms", zone.key),
        inspect.StrType: pa.string(),
        inspect.LiteralType: pa.string(),
        inspect.IntType: pa.int64(),
        inspect.FloatType: pa.float64(),
        inspect.BoolType: pa.bool_(),
        inspect.ListType: pa.list_(pa.string()),
    }
    # Every column may hold nulls, so `int | None` is its first member.
    return types[type(info.types[0] if isinstance(info, inspect.UnionType) else info)]


def _groups(table: Table) -> Iterator[list[Mapping[str, Any]]]:
    group, characters = [], 0
    for row in table:
        group.append(row)
        characters += len(row.get("text", ""))
        if len(group) >= ROWS_A_GROUP or characters >= CHARACTERS_A_GROUP:
            yield group
            group, characters = [], 0
    if group:
        yield group
