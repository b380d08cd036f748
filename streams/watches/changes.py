"""Which watches have changed where, as the window agents are told."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from schemas.settings.watches import ALL
from streams.store.clickhouse import Database, in_parameters
from streams.store.spans import FINE_BUCKET

Touched = dict[str, set[int]]  # by watch, the starts of 5-minute buckets


class Change(NamedTuple):
    watch: str
    buckets: Collection[int]  # the starts of the 5-minute ones whose documents have changed
    version: int  # the last notice offset consumed before any document is read


def touched_where(database: Database, condition: str, /, **parameters: object) -> Touched:
    """Tells every watch that ever held one of these copies, since a new version can leave one."""
    rows = database.rows(
        f"SELECT watch, groupUniqArray({FINE_BUCKET}) FROM copies "
        f"ARRAY JOIN arrayPushFront(ever_matched, '{ALL}') AS watch "
        f"WHERE posted_at != 0 AND {condition} GROUP BY watch",
        **parameters,
    )
    return {watch: set(buckets) for watch, buckets in rows}


def touched_by(database: Database, ids: Collection[str], times: Collection[int]) -> Touched:
    """`times` are all those that these documents have had."""
    where = "posted_at IN {times:Array(UInt32)} AND id IN {ids:Array(String)}"
    return together(
        touched_where(database, where, times=sorted(times), ids=some) for some in in_parameters(ids)
    )


def together(several: Iterable[Touched]) -> Touched:
    joined: Touched = defaultdict(set)
    for touched in several:
        for watch, buckets in touched.items():
            joined[watch] |= buckets
    return dict(joined)
