"""What an export holds, whatever its format: the rows of one query."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal, get_args
from zoneinfo import ZoneInfo

from msgspec.structs import asdict

from moodtide.queries.catalog.hot import hot
from moodtide.queries.catalog.trend import trend
from moodtide.queries.catalog.turns import turns
from moodtide.queries.documents import documents
from moodtide.queries.registry import Query
from moodtide.queries.results import Results
from schemas.errors import InputError
from streams.core.grid import Span

What = Literal["documents", "trend", "turns", "hot"]
WHATS: tuple[What, ...] = get_args(What)
_QUERIES: dict[str, Query[Any, Any]] = {one.name: one for one in (documents, trend, turns, hot)}
OPTIONS = [*(one for one in documents.options if one not in hot.options), *hot.options]


@dataclass
class Table:
    """Its rows can be read once."""

    name: str
    columns: Mapping[str, Any]  # each with its type, which a file needs even with no rows
    rows: Iterable[dict[str, Any]]
    zone: ZoneInfo
    count: Callable[[], int] | None = None  # where that is much quicker than reading the rows
    span: Span | None = None  # what the rows cover, where the request left it open
    warnings: list[str] = field(default_factory=list)  # complete once the rows are written
    rows_read: int = 0

    def __iter__(self) -> Iterator[Mapping[str, Any]]:
        for row in self.rows:
            self.rows_read += 1
            yield row


def table_of(what: What, results: Results, values: Mapping[str, Any]) -> Table:
    """`values` are those of `OPTIONS`. There is no limit unless they set one."""
    query = _QUERIES[what]
    given = {name: value for name, value in values.items() if value is not False}
    if foreign := sorted(given.keys() - query.request_type.__struct_fields__):
        owner = next(q for q in _QUERIES.values() if foreign[0] in q.request_type.__struct_fields__)
        raise InputError(f"The option {foreign[0]!r} goes only with an export of `{owner.name}`.")
    if query is hot:
        given.setdefault("limit", sys.maxsize)
    answer = query(results, query.request_type(**given))
    columns, rows = answer.row_type.columns(), map(asdict, answer.rows)
    table = Table(what, columns, rows, results.zone, answer.count, answer.span, answer.warnings)
    if query is hot:  # a ranking's rows do not say what range they are of
        span = dict(
            zip(("starts_at", "ends_at"), map(results.moment, answer.span or (0, 0)), strict=True)
        )
        table.columns = columns | dict.fromkeys(span, datetime)
        table.rows = (row | span for row in rows)
    return table
