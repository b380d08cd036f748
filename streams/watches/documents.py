"""Reads documents back."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from streams.core.grid import SECONDS, Span
from streams.core.labels import EMOTIONS
from streams.store.clickhouse import Database, in_parameters
from streams.store.documents import Key
from streams.store.spans import FINE_BUCKET, during, during_any
from streams.watches.selection import Selection

POST_COLUMNS = (
    *("id", "posted_at", "kind", "language", "title", "text", "quoted", "url"),
    *("likes", "comments", "reposts", "region", "sources", "watches", "model"),
    *("emotion", "polarity", *EMOTIONS, "salience"),
)
_REACHES = (7 * SECONDS["1d"], 30 * SECONDS["1d"])
_AT_KEYS = "posted_at IN {times:Array(UInt32)} AND id IN {ids:Array(String)}"


def newest_posts(
    database: Database, selection: Selection, span: Span | None, limit: int
) -> list[dict[str, Any]]:
    """With no span, undated articles come too, after all the others."""
    return posts_at(database, _newest_keys(database, selection, span, limit))


def end_of(database: Database, selection: Selection) -> int | None:
    """The end of its last 5-minute bucket."""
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
        rows = database.rows(
            f"SELECT posted_at, id FROM documents WHERE {_chosen(selection, span)} "
            f"AND posted_at >= {since:d} AND posted_at < {until:d} "
            f"ORDER BY posted_at DESC, id DESC LIMIT {limit - len(keys):d}",
            **selection.parameters,
        )
        keys += ((time, id_) for time, id_ in rows)
        if len(keys) == limit:
            break
    return keys


def posts_at(database: Database, documents: Sequence[Key]) -> list[dict[str, Any]]:
    """In the order given, without any that has gone meanwhile."""
    times = {id_: time for time, id_ in documents}
    found = {
        row[0]: dict(zip(POST_COLUMNS, row, strict=True))
        for ids in in_parameters(times)
        for row in database.rows(
            f"SELECT {', '.join(POST_COLUMNS)} FROM documents WHERE {_AT_KEYS}",
            times=sorted({times[id_] for id_ in ids}),
            ids=ids,
        )
    }
    return [found[id_] for _, id_ in documents if id_ in found]


def extent_of(database: Database, selection: Selection) -> Span | None:
    """From the start of its first 5-minute bucket to the end of its last."""
    ((documents, first, last),) = database.rows(
        "SELECT count(), min(posted_at), max(posted_at) FROM documents "
        f"WHERE dated AND {selection.condition}",
        **selection.parameters,
    )
    return (first - first % 300, last - last % 300 + 300) if documents else None


def has_source(database: Database, source: str) -> bool:
    sql = "SELECT 1 FROM copies WHERE has(sources, {source:String}) LIMIT 1"
    return bool(database.rows(sql, source=source))


def source_names(database: Database) -> list[str]:
    rows = database.rows("SELECT DISTINCT arrayJoin(sources) AS source FROM copies ORDER BY source")
    return [source for (source,) in rows]


def _chosen(selection: Selection, span: Span | None) -> str:
    return f"{during('posted_at', span) if span else 'true'} AND {selection.condition}"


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
