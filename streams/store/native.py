"""Writes numpy columns as a block of ClickHouse's Native format, with no work for each number."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

_TYPES = {"i": "Int", "u": "UInt", "f": "Float"}


class Column(NamedTuple):
    """The engine converts it to the type of the table's column."""

    type: str
    data: bytes


def block(rows: int, columns: Mapping[str, Column]) -> bytes:
    """One insert may hold several blocks, one after another."""
    parts = [_length(len(columns)), _length(rows)]
    for name, column in columns.items():
        parts += _string(name), _string(column.type), column.data
    return b"".join(parts)


def numbers(values: NDArray[Any]) -> Column:
    little = values.astype(values.dtype.newbyteorder("<"), copy=False)
    return Column(f"{_TYPES[values.dtype.kind]}{8 * values.itemsize}", little.tobytes())


def nullable(values: NDArray[np.floating]) -> Column:
    """NaN is written as null."""
    nulls = np.isnan(values)
    known = numbers(np.where(nulls, 0, values))
    return Column(f"Nullable({known.type})", nulls.tobytes() + known.data)


def strings(values: Iterable[str]) -> Column:
    return Column("String", b"".join(map(_string, values)))


def arrays(lengths: ArrayLike, items: Column) -> Column:
    """`items` are those of all the arrays, one array after another."""
    return Column(f"Array({items.type})", np.cumsum(lengths).astype("<u8").tobytes() + items.data)


def tuples(*elements: Column) -> Column:
    types, data = zip(*elements, strict=True)
    return Column(f"Tuple({', '.join(types)})", b"".join(data))


@lru_cache(maxsize=1024)
def _string(text: str) -> bytes:
    encoded = text.encode()
    return _length(len(encoded)) + encoded


def _length(length: int) -> bytes:
    """Seven bits a byte, the lowest first."""
    rest, low = divmod(length, 0x80)
    return bytes([low | 0x80]) + _length(rest) if rest else bytes([low])
