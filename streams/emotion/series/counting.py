"""Adds up documents into 5-minute buckets.

The engine gives a few bytes of each document, and numpy adds them up. With 127 sums in the query,
planning alone took longer than all of this.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from zoneinfo import ZoneInfo

import numpy as np
from numpy.typing import NDArray

from streams.core.grid import SECONDS, Grid, Span
from streams.core.labels import EMOTIONS
from streams.emotion.scoring.correction import Correction
from streams.emotion.series.sql import KIND_LANE, SERIES_KINDS, WATCH_LANE, by_kind, read_tables
from streams.emotion.series.tables import LANE, NO_ROWS, Table, added, rolled_up, zeros
from streams.emotion.series.totals import BINS, VOICES, Totals, moments_of
from streams.emotion.series.voices import SHORT_WORDING, sketches_of
from streams.store.clickhouse import Database
from streams.store.spans import FINE_BUCKET, during, during_any
from streams.watches.selection import Selection
from streams.watches.sets import Sets

ROWS_A_QUERY = 1_000_000  # in about 50 MB
_ROWS_AT_ONCE = 8192  # whose products then fit the processor's cache
_FINE = Grid("5m", ZoneInfo("UTC"))  # and of every other zone

# A newspaper's articles are by many hands, and a text without words is nobody's copy.
# An earlier release stored no lot.
_LOT = "multiIf(author = 0 OR article, cityHash64(id), author_lot = 0, author, author_lot)"
SPEAKER = "if(author = 0 OR article, cityHash64(id), author)"
_WORDING = "if(notEmpty(body_cut), body_cut, title_cut)"
SAYING = f"if(empty({_WORDING} AS wording), cityHash64(id), cityHash64(wording))"
# No character takes more than four bytes and a tab, so most wordings need no counting.
_IS_SHORT = (
    f"length(wording) <= {5 * SHORT_WORDING} "
    f"AND lengthUTF8(wording) - countSubstrings(wording, '\\t') <= {SHORT_WORDING}"
)
_COLUMNS = f"""
    toUInt32(posted_at), toUInt8({_LOT} % {2 * BINS}),
    toUInt8({SAYING} % {2 * BINS}),
    {_IS_SHORT}, scored, notEmpty(shares), polarity, arrayResize(shares, {len(EMOTIONS)})
    """
_ROW = np.dtype(
    [
        ("lane", "<u4"),
        ("time", "<u4"),
        ("speaker", "u1"),
        ("saying", "u1"),
        ("is_short", "?"),
        ("scored", "?"),
        ("labelled", "?"),
        ("polarity", "<i2"),
        ("length", "u1"),
        ("shares", "<u2", len(EMOTIONS)),
    ]
)
_HASHES = [("id", "<u8"), ("author", "<u8"), ("wording", "<u8")]
_ROW_OF_A_SET = np.dtype([*_ROW.descr, *_HASHES])
_MEMBER = np.dtype([("lane", "<u2"), ("scored", "?"), *_HASHES])

Members = NDArray[np.void]  # a _MEMBER for each document in each set, the oldest first


def count_selection(
    database: Database, correction: Correction, selection: Selection, spans: Sequence[Span]
) -> Table:
    """The table has a lane for each of SERIES_KINDS."""
    sources = (
        f"merged WHERE present AND {selection.at(times)}"
        for times in during_any("posted_at", spans)
    )
    return _count(database, correction, KIND_LANE, sources, selection.parameters)


def count_watches(
    database: Database, correction: Correction, watches: Sequence[str], spans: Sequence[Span]
) -> Table:
    """Each watch has such lanes in turn. It takes one pass over the documents for them all."""
    source = "merged ARRAY JOIN watches AS watch WHERE present AND watch IN {names:Array(String)}"
    sources = (f"{source} AND {times}" for times in during_any("posted_at", spans))
    return _count(database, correction, WATCH_LANE, sources, {"names": list(watches)})


def count_totals(
    database: Database, correction: Correction, selection: Selection, spans: Sequence[Span]
) -> dict[str, Totals]:
    """Adds up the documents by kind and 5-minute bucket."""
    return by_kind(count_selection(database, correction, selection, spans), _FINE)


def totals_during(
    database: Database, correction: Correction, selection: Selection, grid: Grid, span: Span
) -> dict[str, Totals]:
    """By kind and bucket. A watch's whole buckets are stored, so only the span's ends are read."""
    stored, unread = NO_ROWS, [span]
    first, end = grid.start(grid.number(span[0] - 1) + 1), grid.start(grid.number(span[1]))
    if selection == Selection(selection.watch) and first < end:
        stored = read_tables(database, [selection.watch], {grid: [(first, end)]})[grid]
        unread = [one for one in ((span[0], first), (end, span[1])) if one[0] < one[1]]
    counted = rolled_up(count_selection(database, correction, selection, unread), _FINE, grid)
    return by_kind(added(stored, counted), grid)


def count_speakers(database: Database, selection: Selection, spans: Sequence[Span]) -> int:
    """The distinct authors or wordings of the scored documents, whichever are fewer."""
    (times,) = during_any("posted_at", spans)
    sql = f"""
        SELECT least(
            uniqExact(if(author = 0, cityHash64(id), author)),
            uniqExact(cityHash64(title_cut, body_cut))
        ) FROM merged WHERE present AND scored AND {selection.at(times)}
        """
    return int(database.value(sql, **selection.parameters))


def count_sets(
    database: Database, correction: Correction, sets: Sets, seconds: int = LANE - 1
) -> tuple[Table, Members]:
    """The table has a lane for each set, and buckets of so many seconds: by default, one.

    The voices come from the same pass, since most of a pass goes into merging the copies.
    """
    sizes = f"SELECT {FINE_BUCKET} AS start, count() FROM copies WHERE {sets.times} GROUP BY start"
    tables, members = list[Table](), []
    for part in _parts(sorted(map(tuple, database.rows(sizes)))):
        packed = database.packed(
            f"""
            SELECT toUInt32(arrayJoin({sets.numbers})), {_COLUMNS},
                cityHash64(id), toUInt64({SPEAKER}), {SAYING}
            FROM {sets.source} AND {during("posted_at", part)} ORDER BY posted_at, id
            """,
            **sets.parameters,
        )
        rows = np.frombuffer(packed, _ROW_OF_A_SET)
        tables += _tables(rows, correction, seconds)
        members.append(rows[list(_MEMBER.names or ())].astype(_MEMBER))
    return added(*tables), np.concatenate(members)


def _count(
    database: Database,
    correction: Correction,
    lane: str,
    sources: Iterable[str],
    parameters: Mapping[str, object],
) -> Table:
    read = (rows for source in sources for rows in _read(database, lane, source, parameters))
    tables = [one for rows in read for one in _tables(rows, correction, SECONDS["5m"])]
    of_every_kind = (
        Table(keys - keys // LANE % len(SERIES_KINDS) * LANE, totals) for keys, totals in tables
    )
    return added(*tables, *of_every_kind)


def _read(
    database: Database, lane: str, source: str, parameters: Mapping[str, object]
) -> Iterator[NDArray[np.void]]:
    def read(bound: str) -> NDArray[np.void]:
        sql = f"SELECT toUInt32({lane}), {_COLUMNS} FROM {source} {bound}"
        return np.frombuffer(database.packed(sql, **parameters), _ROW)

    if len(rows := read(f"LIMIT {ROWS_A_QUERY:d}")) < ROWS_A_QUERY:
        yield rows
        return
    sql = f"SELECT {FINE_BUCKET} AS start, count() FROM {source} GROUP BY start"
    for part in _parts(sorted(map(tuple, database.rows(sql, **parameters)))):
        yield read(f"AND {during('posted_at', part)}")


def _parts(sizes: Sequence[tuple[int, ...]]) -> Iterator[Span]:
    """Cuts all time into spans of about ROWS_A_QUERY rows, given the rows of each bucket."""
    first = held = 0
    for start, rows in sizes:
        if held and held + rows > ROWS_A_QUERY:
            yield first, start
            first, held = start, 0
        held += rows
    yield first, 2**32 - 1


def _tables(rows: NDArray[np.void], correction: Correction, seconds: int) -> Iterator[Table]:
    """A bucket has so many seconds."""
    keys = rows["lane"].astype(np.int64) * LANE + rows["time"] // seconds
    order = np.argsort(keys, kind="stable")
    for first in range(0, len(rows), _ROWS_AT_ONCE):
        places = order[first : first + _ROWS_AT_ONCE]
        some = rows.take(places)
        distinct, firsts, owners = np.unique(keys[places], return_index=True, return_inverse=True)
        scores = np.column_stack(
            [some[name] for name in ("scored", "labelled", "polarity", "shares")]
        )
        table = zeros(distinct)
        moments = moments_of(scores.astype(np.int64), correction)
        table.totals[:, : VOICES.start] = np.add.reduceat(moments, firsts, axis=1).T
        voiced = some[some["scored"]]
        table.totals[:, VOICES] = sketches_of(
            len(distinct),
            owners[some["scored"]],
            voiced["speaker"],
            voiced["saying"],
            voiced["is_short"],
        )
        yield table
