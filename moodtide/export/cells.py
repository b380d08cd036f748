"""How a value goes into a spreadsheet's cell, and how much Excel can hold."""

from collections.abc import Sequence

import msgspec

from schemas.formats.cells import guard

MOST_ROWS = 1_048_575  # under the header
CELL_UNITS = 32_767  # of UTF-16, so most emoji count twice


def fitted(text: str) -> str:
    """As much of it as one cell holds."""
    if len(text) <= CELL_UNITS // 2:
        return text
    return text.encode("utf-16-le")[: 2 * CELL_UNITS].decode("utf-16-le", "ignore")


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
