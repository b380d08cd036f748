"""Reads the documents of a selection in order. Every search is read by `selected_rows`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice, pairwise
from typing import Any, NamedTuple

import numpy as np

from streams.core.grid import SECONDS, Key, Span
from streams.core.labels import EMOTIONS
from streams.store.clickhouse import Database
from streams.store.documents import rows_at
from streams.store.spans import FINE_BUCKET, during, during_any
from streams.watches.selection import Selection

POST_COLUMNS = (
    *("id", "posted_at", "kind", "language", "title", "text", "quoted", "url"),
    *("likes", "comments", "reposts", "region", "sources", "watches", "model"),
    *("emotion", "polarity", *EMOTIONS, "salience"),
)
DOCUMENTS_A_READ = 4000  # which bounds memory
_FEWEST_CANDIDATES = 100
_REACHES = (7 * SECONDS["1d"], 30 * SECONDS["1d"])
_SEARCHED = ("title", "text", "quoted")


class Order(NamedTuple):
    """SQL for whole numbers to sort by. The id breaks ties."""

    numbers: tuple[str, ...]
    descending: bool = False

    @property
    def key(self) -> str:
        return ", ".join((*self.numbers, "id"))

    @property
    def clause(self) -> str:
        direction = " DESC" if self.descending else ""
        return "ORDER BY " + ", ".join(part + direction for part in (*self.numbers, "id"))

    def after(self, numbers: Sequence[int]) -> str:
        """Holds for the rows that follow the one with these numbers and the id `last_id`."""
        sign = "<" if self.descending else ">"
        last = ", ".join(f"{number:d}" for number in numbers)
        # The first comparison is the one that the primary key can serve.
        return (
            f"{self.numbers[0]} {sign}= {numbers[0]:d} "
            f"AND ({self.key}) {sign} ({last}, {{last_id:String}})"
        )


OLDEST_FIRST = Order(("posted_at",))
NEWEST_FIRST = Order(("posted_at",), descending=True)


def selected_rows(
    database: Database,
    selection: Selection,
    columns: Sequence[str],
    where: str,
    order: Order,
    limit: int | None = None,
    offset: int = 0,
    parameters: Mapping[str, object] | None = None,
) -> Iterator[Sequence[Any]]:
    """Reads the view `documents`. For a search, SQL gives candidates and the matcher decides."""
    plain, search = replace(selection, search=None), selection.search
    parameters = {**(parameters or {}), **plain.parameters}
    where += f" AND {plain.condition}"
    if not search:
        sql = f"SELECT {', '.join(columns)} FROM documents WHERE {where} {order.clause}"
        cut = "" if limit is None else f" LIMIT {limit:d}"
        return iter(database.rows(f"{sql}{cut} OFFSET {offset:d}", **parameters))
    for n, pattern in enumerate(search.candidates):
        where += f" AND {pattern.condition(_SEARCHED, f'search{n}')}"
        parameters[f"search{n}"] = pattern.regex
    end = None if limit is None else offset + limit
    size = DOCUMENTS_A_READ if end is None else max(2 * end, _FEWEST_CANDIDATES)
    candidates = _paged(database, [*_SEARCHED, *columns], where, order, size, parameters)
    return islice((row[3:] for row in candidates if search.finds(*row[:3])), offset, end)


def _paged(
    database: Database,
    columns: Sequence[str],
    where: str,
    order: Order,
    first_size: int,
    parameters: dict[str, object],
) -> Iterator[Sequence[Any]]:
    """Reads the next page only when the last is used up."""
    size, rest, last_id = min(first_size, DOCUMENTS_A_READ), "true", ""
    while True:
        rows = database.rows(
            f"SELECT ({order.key}), {', '.join(columns)} FROM documents "
            f"WHERE {where} AND {rest} {order.clause} LIMIT {size:d}",
            last_id=last_id,
            **parameters,
        )
        yield from (row[1:] for row in rows)
        if len(rows) < size:
            return
        *numbers, last_id = rows[-1][0]
        size, rest = DOCUMENTS_A_READ, order.after(numbers)


def selected_keys(
    database: Database, selection: Selection, where: str, order: Order, limit: int, offset: int = 0
) -> list[Key]:
    rows = selected_rows(database, selection, ["posted_at", "id"], where, order, limit, offset)
    return [(time, id_) for time, id_ in rows]


def count_selected(database: Database, selection: Selection, where: str) -> int:
    if selection.search:
        return sum(1 for _ in selected_rows(database, selection, ["id"], where, OLDEST_FIRST))
    sql = f"SELECT count() FROM documents WHERE {where} AND {selection.condition}"
    return int(database.value(sql, **selection.parameters))


def within(span: Span | None) -> str:
    """Returns SQL for a span. With no span, it holds for undated articles too."""
    return during("posted_at", span) if span else "true"


def newest_posts(
    database: Database, selection: Selection, span: Span | None, limit: int
) -> list[dict[str, Any]]:
    """Returns the newest posts first. With no span, undated articles come after all others."""
    return posts_at(database, _newest_keys(database, selection, span, limit))


def end_of(database: Database, selection: Selection) -> int | None:
    """Returns the end of the selection's last 5-minute bucket."""
    keys = _newest_keys(database, selection, None, 1)
    return keys[0][0] // 300 * 300 + 300 if keys and keys[0][0] else None


def _newest_keys(
    database: Database, selection: Selection, span: Span | None, limit: int
) -> list[Key]:
    newest = database.value("SELECT max(posted_at) FROM copies")
    first, end = (span[0], min(span[1], newest + 1)) if span else (0, newest + 1)
    # The engine reads all of a range before it sorts, so short ones are tried first.
    edges = [end, *(end - reach for reach in _REACHES if end - reach > first), first]
    keys: list[Key] = []
    for until, since in pairwise(edges):
        where = f"{within(span)} AND posted_at >= {since:d} AND posted_at < {until:d}"
        keys += selected_keys(database, selection, where, NEWEST_FIRST, limit - len(keys))
        if len(keys) == limit:
            break
    return keys


def posts_at(database: Database, documents: Sequence[Key]) -> list[dict[str, Any]]:
    """Returns the posts in the order given, without any that has gone meanwhile."""
    found = rows_at(database, "documents", ", ".join(POST_COLUMNS[1:]), documents)
    return [
        dict(zip(POST_COLUMNS, (id_, *found[id_]), strict=True))
        for _, id_ in documents
        if id_ in found
    ]


def extent_of(database: Database, selection: Selection) -> Span | None:
    """Returns the span from the selection's first 5-minute bucket to its last."""
    oldest = selected_keys(database, selection, "dated", OLDEST_FIRST, 1)
    end = end_of(database, selection) if oldest else None
    return (oldest[0][0] // 300 * 300, end) if end else None


def has_source(database: Database, source: str) -> bool:
    sql = "SELECT 1 FROM copies WHERE has(sources, {source:String}) LIMIT 1"
    return bool(database.rows(sql, source=source))


def source_names(database: Database) -> list[str]:
    rows = database.rows("SELECT DISTINCT arrayJoin(sources) AS source FROM copies ORDER BY source")
    return [source for (source,) in rows]


def ever_matched(database: Database, watch: str, spans: Sequence[Span]) -> set[int]:
    """The 5-minute buckets that some copy was ever matched into. No other can have changed."""
    answers = (
        database.packed(
            f"SELECT DISTINCT toUInt32({FINE_BUCKET}) FROM copies "
            f"WHERE {times} AND has(ever_matched, {{watch:String}})",
            watch=watch,
        )
        for times in during_any("posted_at", spans)
    )
    return set(np.frombuffer(b"".join(answers), "<u4").tolist())
