"""Numpy columns to and from ClickHouse's Native format, with no work for each number."""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from io import BytesIO
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

_TYPES = {"i": "Int", "u": "UInt", "f": "Float"}
_DTYPES = {
    f"{name}{8 * size}": f"<{kind}{size}" for kind, name in _TYPES.items() for size in (1, 2, 4, 8)
}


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
    return Column("String", _prefixed(list(map(str.encode, values))))


def blobs(values: Sequence[bytes]) -> Column:
    return Column("String", _prefixed(values))


def arrays(lengths: ArrayLike, items: Column) -> Column:
    """`items` are those of all the arrays, one array after another."""
    return Column(f"Array({items.type})", np.cumsum(lengths).astype("<u8").tobytes() + items.data)


def tuples(*elements: Column) -> Column:
    types, data = zip(*elements, strict=True)
    return Column(f"Tuple({', '.join(types)})", b"".join(data))


def read_columns(packed: bytes) -> list[NDArray[Any]]:
    """Reads numbers, or arrays of them that have one length. Null is NaN; no rows, no columns."""
    stream, blocks = BytesIO(packed), []
    while stream.tell() < len(packed):
        columns, rows = _read_length(stream), _read_length(stream)
        blocks.append([_read_column(stream, rows) for _ in range(columns)])
    filled = (columns for columns in blocks if columns and len(columns[0]))
    return list(map(np.concatenate, zip(*filled, strict=True)))


def _read_column(stream: BytesIO, rows: int) -> NDArray[Any]:
    stream.read(_read_length(stream))  # its name
    *wrappers, of = stream.read(_read_length(stream)).decode().rstrip(")").split("(")
    shape = [rows]
    if "Array" in wrappers:
        shape.append(int.from_bytes(stream.read(8 * rows)[:8], "little"))
    size, dtype = math.prod(shape), np.dtype(_DTYPES[of])
    nulls = np.frombuffer(stream.read(size), bool) if "Nullable" in wrappers else None
    values = np.frombuffer(stream.read(size * dtype.itemsize), dtype)
    return (values if nulls is None else np.where(nulls, np.nan, values)).reshape(shape)


def _read_length(stream: BytesIO) -> int:
    (byte,) = stream.read(1)
    return byte if byte < 0x80 else byte - 0x80 + 0x80 * _read_length(stream)


@lru_cache(maxsize=1024)
def _string(text: str) -> bytes:
    encoded = text.encode()
    return _length(len(encoded)) + encoded


def _prefixed(values: Sequence[bytes]) -> bytes:
    return b"".join(chain.from_iterable(zip(map(_length, map(len, values)), values, strict=True)))


@lru_cache(maxsize=256)
def _length(length: int) -> bytes:
    """Seven bits a byte, the lowest first."""
    rest, low = divmod(length, 0x80)
    return bytes([low | 0x80]) + _length(rest) if rest else bytes([low])
