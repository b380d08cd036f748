"""Reads the documents of a selection in order."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from streams.core.grid import Key, Span
from streams.core.labels import EMOTIONS
from streams.store.clickhouse import Database
from streams.store.documents import rows_at
from streams.store.spans import during
from streams.watches.patterns import has_clue, under_match
from streams.watches.selection import Selection

POST_COLUMNS = (
    *("id", "posted_at", "kind", "language", "title", "text", "quoted", "url"),
    *("likes", "comments", "reposts", "region", "platform", "parent_id"),
    *("sources", "watches", "model"),
    *("emotion", "polarity", *EMOTIONS, "salience"),
)
DOCUMENTS_A_READ = 4000  # which bounds memory
_FEWEST_CANDIDATES = 100
_MOST_LISTED = 2000  # times, in one query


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


def has_clues(selection: Selection) -> str:
    """Returns SQL that holds for each of its documents, and for one of that document's copies."""
    parts = [has_clue(one.clues) for one in selection.search]
    if own := " AND ".join(has_clue(one.clues) for one in selection.phrases if one.wanted):
        parts.append(f"({own} OR {under_match(selection.phrases)})")
    return " AND ".join(parts) or "true"


def newest_posts(
    database: Database, selection: Selection, span: Span | None, limit: int
) -> list[dict[str, Any]]:
    """Returns the newest posts first. With no span, undated articles come after all others."""
    return posts_at(database, _newest_keys(database, selection, span, limit))


def end_of(database: Database, selection: Selection) -> int | None:
    """Returns the end of the selection's last 5-minute bucket."""
    newest = newest_time(database, selection, None)
    return newest // 300 * 300 + 300 if newest else None


def newest_time(database: Database, selection: Selection, span: Span | None) -> int | None:
    keys = _newest_keys(database, selection, span, 1)
    return (keys[0][0] or None) if keys else None


def _newest_keys(
    database: Database, selection: Selection, span: Span | None, limit: int
) -> list[Key]:
    keys: list[Key] = []
    for where in _candidates(database, selection, span, max(2 * limit, _FEWEST_CANDIDATES)):
        keys += selected_keys(database, selection, where, NEWEST_FIRST, limit - len(keys))
        if len(keys) == limit:
            break
    return keys


def _candidates(
    database: Database, selection: Selection, span: Span | None, most: int
) -> Iterator[str]:
    """Yields SQL for ever earlier and ever more times, at which the selection may have documents.

    Before it sorts merged documents, the engine reads all of their range. Copies it can read
    backwards, and stop.
    """
    left, clues = within(span), has_clues(selection)
    clue = selection.clue if clues == "true" else clues
    while True:
        ((found, since, times),) = database.rows(
            f"SELECT count(), min(time), groupArray({_MOST_LISTED:d})(time) FROM ("
            f"SELECT toUInt32(posted_at) AS time FROM copies WHERE {left} AND {clue} "
            f"ORDER BY posted_at DESC LIMIT {most:d})",
            **selection.parameters,
        )
        if found > len(times):
            yield f"{left} AND posted_at >= {since:d}"
        elif found:
            yield f"posted_at IN {sorted(set(times))}"
        if found < most:
            return
        left, most = f"{within(span)} AND posted_at < {since:d}", 16 * most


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
    """From the newest, since the sources that are asked about are mostly the present ones."""
    sql = "SELECT 1 FROM copies WHERE has(sources, {source:String}) ORDER BY posted_at DESC LIMIT 1"
    return bool(database.rows(sql, source=source))


def source_names(database: Database) -> list[str]:
    rows = database.rows("SELECT DISTINCT arrayJoin(sources) AS source FROM copies ORDER BY source")
    return [source for (source,) in rows]


def has_platform(database: Database, platform: str) -> bool:
    """It is quick, but overlooks a platform that only the ids of older documents show."""
    sql = "SELECT 1 FROM copies WHERE platform = {name:String} ORDER BY posted_at DESC LIMIT 1"
    return bool(database.rows(sql, name=platform))


def platform_names(database: Database) -> list[str]:
    rows = database.rows("SELECT DISTINCT platform FROM merged WHERE present AND platform != ''")
    return sorted(platform for (platform,) in rows)
