"""Tells what a selection covers: its sources, its earliest posts and the hours with documents."""

from collections.abc import Iterable, Sequence

from streams.core.grid import Key, Span
from streams.store.clickhouse import Database
from streams.store.spans import during
from streams.watches.documents import within
from streams.watches.selection import Selection

_HOUR = "intDiv(toUInt32(posted_at), 3600)"


def documents_by_source(database: Database, selection: Selection, span: Span) -> dict[str, int]:
    rows = database.rows(
        "SELECT arrayJoin(sources) AS source, count() AS documents "
        f"FROM {selection.merged_during(span)} GROUP BY source ORDER BY documents DESC, source",
        **selection.parameters,
    )
    return {name: n for name, n in rows if not selection.sources or name in selection.sources}


def collected_hours(database: Database, selection: Selection, span: Span) -> list[int]:
    """Returns the hours since 1970 that have a document, in order."""
    return sorted(hourly_counts(database, selection, span))


def hourly_counts(database: Database, selection: Selection, span: Span | None) -> dict[int, int]:
    """Counts the documents by their hour since 1970. Undated ones are of hour 0."""
    rows = database.rows(
        f"SELECT {_HOUR} AS hour, count() FROM merged "
        f"WHERE present AND {selection.at(within(span))} GROUP BY hour",
        **selection.parameters,
    )
    return {int(hour): documents for hour, documents in rows}


def in_hours(hours: Iterable[int]) -> str:
    return f"{_HOUR} IN {sorted(hours)}"


def count_undated(database: Database, selection: Selection) -> int:
    sql = f"SELECT count() FROM merged WHERE posted_at = 0 AND present AND {selection.condition}"
    return int(database.value(sql, **selection.parameters))


def earliest(database: Database, selection: Selection, span: Span, limit: int) -> list[Key]:
    rows = database.rows(
        f"SELECT posted_at, id FROM {selection.merged_during(span)} "
        f"ORDER BY posted_at, id LIMIT {limit:d}",
        **selection.parameters,
    )
    return [(time, id_) for time, id_ in rows]


def active_hours(database: Database, span: Span) -> dict[str, list[int]]:
    """Returns, by source, the hours since 1970 in which it has a document."""
    rows = database.rows(
        f"SELECT arrayJoin(sources) AS source, groupUniqArray({_HOUR}) "
        f"FROM copies WHERE {during('posted_at', span)} GROUP BY source"
    )
    return {source: sorted(hours) for source, hours in rows}


def daily_by_source(
    database: Database, sources: Sequence[str], span: Span
) -> dict[str, dict[str, dict[int, int]]]:
    """Counts these sources' documents by watch, by source, and by each 24 hours of the span."""
    sql = f"""
        SELECT arrayJoin(watches) AS watch,
            arrayJoin(arrayIntersect(sources, {{sources:Array(String)}})) AS source,
            intDiv(toInt64(posted_at) - {span[0]:d}, 86400) AS day, count()
        FROM {Selection(sources=tuple(sources)).merged_during(span)} GROUP BY watch, source, day
        """
    counts: dict[str, dict[str, dict[int, int]]] = {}
    for watch, source, day, documents in database.rows(sql, sources=sources) if sources else ():
        counts.setdefault(watch, {}).setdefault(source, {})[day] = documents
    return counts
