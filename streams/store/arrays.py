"""Reads long arrays straight into numpy, where the client would make an object of each entry."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from streams.store.clickhouse import Database


def read_arrays(
    database: Database, sql: str, types: Sequence[str], /, **parameters: object
) -> Iterator[list[NDArray[Any]]]:
    """Each row's columns, which are all arrays of numbers. A string is one of `u1`."""
    packed, at = database.packed(sql, **parameters), 0
    while at < len(packed):
        row = []
        for of in types:
            length, at = _length_at(packed, at)
            # A view would be unaligned, and would keep the whole answer in memory.
            row.append(np.frombuffer(packed, of, length, at).copy())
            at += row[-1].nbytes
        yield row


def _length_at(packed: bytes, at: int) -> tuple[int, int]:
    """It comes seven bits a byte, the lowest first. Gives the place after it too."""
    length = shift = 0
    while True:
        byte, at = packed[at], at + 1
        length |= (byte & 0x7F) << shift
        if byte < 0x80:
            return length, at
        shift += 7
