"""What a selection holds in each five minutes: read from its documents, or as last noted."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import product

import numpy as np

from streams.core.arrays import Hashes
from streams.core.grid import SECONDS, Key, Span
from streams.hotwords.sql.batches import MOOD_SQL
from streams.hotwords.tree import Buckets
from streams.store.clickhouse import Database, in_parameters, read_arrays
from streams.store.spans import FINE_BUCKET, during, during_any
from streams.watches.changes import Change
from streams.watches.selection import Selection
from streams.watches.sets import Sets

LOT = "sipHash64(id)"
# Of all that a block keeps of a document.
MARK = f"cityHash64(id, posted_at, {MOOD_SQL}, title_cut, body_cut, hashtags, author, article)"
_SIZE = "length(title_cut) + length(body_cut) + 40"  # so that empty documents fill a block too
_KEY = "concat(leftPad(toString(toUInt32(posted_at)), 10, '0'), id)"  # sorts by time and id
_BUCKETS_A_NOTE = 4032  # two weeks, which bounds the memory of the engine
_TYPES = "u1", "<i8", "<i8", "<u8"
_COLUMNS = "watch, groupArray(toInt64(time)), groupArray(toInt64(size)), groupArray(mark)"


def scan_buckets(database: Database, selection: Selection, spans: Sequence[Span]) -> Buckets:
    parts = [
        np.frombuffer(
            database.packed(
                f"SELECT toInt64({FINE_BUCKET}) AS time, sum({_SIZE}), sum({MARK}) FROM merged "
                f"WHERE present AND {selection.at(times)} GROUP BY time",
                **selection.parameters,
            ),
            "<i8",
        ).reshape(-1, 3)
        for times in during_any("posted_at", spans)
    ]
    return Buckets.joined([Buckets(one[:, 0], one[:, 1], one[:, 2].view("<u8")) for one in parts])


def lots_of(database: Database, selection: Selection, spans: Sequence[Span]) -> Hashes:
    """Names the selection's documents as blocks do, in ascending order."""
    packed = b"".join(
        database.packed(
            f"SELECT {LOT} FROM merged WHERE present AND {selection.at(times)}",
            **selection.parameters,
        )
        for times in during_any("posted_at", spans)
    )
    return np.sort(np.frombuffer(packed, "<u8"))


def lots_by_set(database: Database, sets: Sets, count: int) -> list[Hashes]:
    sql = f"SELECT toUInt64(arrayJoin({sets.numbers})), {LOT} FROM {sets.source}"
    places, lots = np.frombuffer(database.packed(sql, **sets.parameters), "<u8").reshape(-1, 2).T
    return [lots[places == place] for place in range(count)]


def note_buckets(database: Database, changes: Sequence[Change]) -> None:
    """Writes what the changed buckets now hold. All the watches share one pass over them."""
    versions = {change.watch: change.version for change in changes}
    starts = sorted({start for change in changes for start in change.buckets})
    for first, watches in product(range(0, len(starts), _BUCKETS_A_NOTE), in_parameters(versions)):
        spans = bucket_spans(starts[first : first + _BUCKETS_A_NOTE])
        for posted, noted in zip(
            *(during_any(of, spans) for of in ("posted_at", "time")), strict=True
        ):
            own = [versions[watch] for watch in watches]
            database.run(_noting(posted, noted), watches=watches, versions=own)


def read_buckets(
    database: Database, watches: Collection[str], spans: Sequence[Span]
) -> dict[str, Buckets]:
    """Reads them as `note_buckets` last wrote them."""
    sources = [
        f"word_buckets FINAL WHERE watch IN {{watches:Array(String)}} AND {times} AND size > 0"
        for times in during_any("time", spans)
    ]
    return _by_watch(database, watches, sources)


def scan_watches(
    database: Database, watches: Collection[str], spans: Sequence[Span]
) -> dict[str, Buckets]:
    """Like `scan_buckets`, for several watches in one pass."""
    sources = [
        f"(SELECT watch, {FINE_BUCKET} AS time, sum({_SIZE}) AS size, sum({MARK}) AS mark "
        "FROM merged ARRAY JOIN arrayFilter(name -> name IN {watches:Array(String)}, watches) "
        f"AS watch WHERE {times} AND present GROUP BY watch, time)"
        for times in during_any("posted_at", spans)
    ]
    return _by_watch(database, watches, sources)


def beginnings_of(
    database: Database, sought: Mapping[str, tuple[Span, Collection[str]]]
) -> dict[str, dict[str, Key]]:
    """Finds the first document under each of a watch's hashtags, in its span of whole buckets."""
    found: dict[str, dict[str, Key]] = defaultdict(dict)
    watches = [watch for watch, (_, hashtags) in sought.items() if hashtags]
    if not watches:
        return found
    within = " OR ".join(
        f"(watch = {{watch{n}:String}} AND {during('time', sought[watch][0])})"
        for n, watch in enumerate(watches)
    )
    for some in in_parameters({tag for watch in watches for tag in sought[watch][1]}):
        for watch, place, first in database.rows(
            "WITH arrayMap(tag -> cityHash64(tag), {hashtags:Array(String)}) AS hashes "
            "SELECT watch, indexOf(hashes, hash), min(first) FROM word_buckets FINAL "
            f"ARRAY JOIN hashtags AS hash, firsts AS first WHERE ({within}) AND has(hashes, hash) "
            "GROUP BY watch, hash",
            hashtags=some,
            **{f"watch{n}": watch for n, watch in enumerate(watches)},
        ):
            found[watch][some[place - 1]] = int(first[:10]), first[10:]
    return found


def bucket_spans(starts: Collection[int]) -> list[Span]:
    """The fewest spans that cover these buckets."""
    spans: list[Span] = []
    for start in sorted(starts):
        first = spans.pop()[0] if spans and spans[-1][1] == start else start
        spans.append((first, start + SECONDS["5m"]))
    return spans


def _by_watch(
    database: Database, watches: Collection[str], sources: Sequence[str]
) -> dict[str, Buckets]:
    found: dict[str, list[Buckets]] = {watch: [] for watch in watches}
    for some, source in product(in_parameters(watches), sources):
        sql = f"SELECT {_COLUMNS} FROM {source} GROUP BY watch"
        for watch, *columns in read_arrays(database, sql, _TYPES, watches=some):
            found[watch.tobytes().decode()].append(Buckets(*columns))
    return {watch: Buckets.joined(parts) for watch, parts in found.items()}


def _noting(posted: str, noted: str) -> str:
    """The rows that are there already add nothing, but see that an emptied one is replaced."""
    return f"""
        INSERT INTO word_buckets (watch, time, version, size, mark, hashtags, firsts)
        SELECT watch, time, {{versions:Array(Int64)}}[indexOf({{watches:Array(String)}}, watch)],
            sum(size), sum(mark), (minMap(tags, keys) AS earliest).1, earliest.2
        FROM (
            SELECT watch, {FINE_BUCKET} AS time,
                (present AND has(watches, watch) AS is_held) * ({_SIZE}) AS size,
                is_held * {MARK} AS mark,
                arrayMap(tag -> cityHash64(tag), if(is_held, hashtags, [])) AS tags,
                arrayWithConstant(length(tags), {_KEY}) AS keys
            FROM merged ARRAY JOIN arrayFilter(
                name -> name IN {{watches:Array(String)}},
                arrayDistinct(arrayConcat(watches, ever_matched))
            ) AS watch
            WHERE {posted}
            UNION ALL
            SELECT watch, toUInt32(time), 0, 0, [], [] FROM word_buckets
            WHERE watch IN {{watches:Array(String)}} AND {noted}
        )
        GROUP BY watch, time
        """
