"""Which watches have changed where, as the window agents are told."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import product
from typing import NamedTuple

from schemas.settings.watches import ALL
from streams.store.clickhouse import Database
from streams.store.imports import id_hash
from streams.store.spans import FINE_BUCKET

_NUMBERS_A_PARAMETER = 7000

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
    """`times` are all those that these documents have had. A chance hash only costs a notice."""
    where = f"posted_at IN {_listed('times')} AND toUInt32(xxh3(id)) IN {_listed('ids')}"
    hashes = [id_hash(id_) % 2**32 for id_ in ids]
    return together(
        touched_where(database, where, times=some_times, ids=some_ids)
        for some_times, some_ids in product(_as_json(sorted(times)), _as_json(hashes))
    )


def _listed(parameter: str) -> str:
    """The engine reads JSON several times as fast as a parameter that is an array."""
    return f"(SELECT arrayJoin(JSONExtract({{{parameter}:String}}, 'Array(UInt32)')))"


def _as_json(numbers: list[int]) -> Iterator[str]:
    for first in range(0, len(numbers), _NUMBERS_A_PARAMETER):
        yield str(numbers[first : first + _NUMBERS_A_PARAMETER])


def together(several: Iterable[Touched]) -> Touched:
    joined: Touched = defaultdict(set)
    for touched in several:
        for watch, buckets in touched.items():
            joined[watch] |= buckets
    return dict(joined)
