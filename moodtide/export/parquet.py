"""Parquet, a row group at a time."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from moodtide.export.table import Table, type_of

ROWS_A_GROUP = 20_000
CHARACTERS_A_GROUP = 8_000_000


def write_parquet(table: Table, path: Path) -> None:
    types = {
        datetime: pa.timestamp("ms", table.zone.key),
        str: pa.string(),
        int: pa.int64(),
        float: pa.float64(),
        bool: pa.bool_(),
        list: pa.list_(pa.string()),
    }
    schema = pa.schema([(column, types[type_of(column)]) for column in table.columns])
    with path.open("wb") as file, pq.ParquetWriter(file, schema, compression="snappy") as writer:
        for group in _groups(table):
            writer.write_table(pa.Table.from_pylist(group, schema))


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
