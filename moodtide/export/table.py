"""What an export holds, whatever its format."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from streams.core.grid import Span

# A typed format needs them before the first row, and when there is none. The rest are floats.
_COLUMNS: dict[type, str] = {
    datetime: "time episode posted_at starts_at ends_at",
    str: "id title text quoted url region kind language emotion model words series word",
    int: "likes comments reposts documents scored tf df",
    bool: "whole article confirmed",
    list: "sources watches hashtags",
}
_TYPES = {column: type_ for type_, columns in _COLUMNS.items() for column in columns.split()}


def type_of(column: str) -> type:
    return _TYPES.get(column, float)


@dataclass
class Table:
    """Its rows can be read once."""

    name: str
    columns: Sequence[str]
    rows: Iterable[dict[str, Any]]
    zone: ZoneInfo
    count: Callable[[], int] | None = None  # where that is much quicker than reading the rows
    span: Span | None = None  # what the rows cover, where the question left it open
    warnings: list[str] = field(default_factory=list)  # complete once the rows are written
    rows_read: int = 0

    def __iter__(self) -> Iterator[Mapping[str, Any]]:
        for row in self.rows:
            self.rows_read += 1
            yield row
