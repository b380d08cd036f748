"""Reads the documents of a selection in order."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from streams.core.grid import SECONDS, Key, Span
from streams.core.labels import EMOTIONS
from streams.store.clickhouse import Database
from streams.store.documents import rows_at
from streams.store.spans import during
from streams.watches.selection import Selection

POST_COLUMNS = (
    *("id", "posted_at", "kind", "language", "title", "text", "quoted", "url"),
    *("likes", "comments", "reposts", "region", "sources", "watches", "model"),
    *("emotion", "polarity", *EMOTIONS, "salience"),
)
DOCUMENTS_A_READ = 4000  # which bounds memory
_REACHES = (7 * SECONDS["1d"], 30 * SECONDS["1d"])


class Order(NamedTuple):
    """SQL for whole numbers to sort by. The id breaks ties."""

    numbers: tuple[str, ...]
    descending: bool = False

    @property
    def clause(self) -> str:
        direction = " DESC" if self.descending else ""
        return "ORDER BY " + ", ".join(part + direction for part in (*self.numbers, "id"))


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
) -> Sequence[Sequence[Any]]:
    """Reads the view `documents`."""
    cut = "" if limit is None else f"LIMIT {limit:d}"
    return database.rows(
        f"SELECT {', '.join(columns)} FROM documents WHERE {where} AND {selection.condition} "
        f"{order.clause} {cut} OFFSET {offset:d}",
        **{**(parameters or {}), **selection.parameters},
    )


def selected_keys(
    database: Database, selection: Selection, where: str, order: Order, limit: int, offset: int = 0
) -> list[Key]:
    rows = selected_rows(database, selection, ["posted_at", "id"], where, order, limit, offset)
    return [(time, id_) for time, id_ in rows]


def count_selected(database: Database, selection: Selection, where: str) -> int:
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
