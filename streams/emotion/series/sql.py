"""Keeps the series in the table `buckets`."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from schemas.settings.watches import ALL, KINDS
from streams.core.arrays import Integers
from streams.core.grid import GRAINS, SECONDS, Grain, Grid, Span
from streams.emotion.series.buckets import TURNING, Bucket, Series
from streams.emotion.series.estimator import Estimate
from streams.emotion.series.tables import LANE, NO_ROWS, Table, keys_of, starts_of
from streams.emotion.series.totals import (
    DOCUMENTS,
    MEANS,
    NAMED,
    TOTALS,
    VOICES,
    Totals,
)
from streams.emotion.series.turns import Turn
from streams.store import native
from streams.store.clickhouse import Database
from streams.store.spans import during, during_any
from streams.watches.changes import Change
from streams.watches.selection import EVERY_KIND, Selection

# Raise it when a release changes what the same documents give, so that they are counted again.
METHOD = 1
SERIES_KINDS = (EVERY_KIND, *KINDS)

# Each watch of a list has a lane for each of SERIES_KINDS.
KIND_LANE = f"toInt64(indexOf({list(SERIES_KINDS)}, toString(kind)) - 1)"
WATCH_LANE = (
    f"toInt64(indexOf({{names:Array(String)}}, watch) - 1) * {len(SERIES_KINDS)} + {KIND_LANE}"
)
_SMOOTH = [f"{name}_smooth" for name in MEANS]
_ERRORS = [f"{name}_smooth_error" for name in MEANS]
_FIGURES = ["means", "errors", "sampling_errors", "smooth_sampling_errors"]
# A row of an earlier release lacks the two arrays until it is brought up to date.
_STORED_TOTALS = (
    f"{', '.join(NAMED)}, arrayResize(corrected, {VOICES.start - len(NAMED)}), "
    f"arrayResize(voices, {len(TOTALS) - VOICES.start})"
)


def read_tables(
    database: Database, watches: Sequence[str], spans: Mapping[Grid, Sequence[Span]]
) -> dict[Grid, Table]:
    """Reads the totals of the buckets with documents. Each watch has its lanes in turn.

    The grains share a query, since a watch's rows mostly share a granule.
    """
    conditions = [
        f"(grain = '{grid.grain}' AND {times})"
        for grid, own in spans.items()
        for times in during_any("time", own)
    ]
    packed = b"".join(
        database.blocks(
            f"""
            SELECT toUInt32(indexOf({list(GRAINS)}, toString(grain))), toInt64({WATCH_LANE}),
                toUInt32(time), {_STORED_TOTALS}
            FROM buckets FINAL
            PREWHERE watch IN {{names:Array(String)}}
                AND ({" OR ".join(conditions[first : first + len(GRAINS)])})
            WHERE documents > 0
            """,
            names=list(watches),
        )
        for first in range(0, len(conditions), len(GRAINS))
    )
    if not (columns := native.read_columns(packed)):
        return dict.fromkeys(spans, NO_ROWS)
    grains, lanes, starts = columns[:3]
    totals, tables = np.column_stack(columns[3:]), {}
    for grid in spans:
        own = np.flatnonzero(grains == GRAINS.index(grid.grain) + 1)
        keys = keys_of(lanes[own], starts[own], grid)
        order = np.argsort(keys, kind="stable")
        tables[grid] = Table(keys[order], totals[own[order]])
    return tables


def read_totals(database: Database, watch: str, grid: Grid, span: Span) -> dict[str, Totals]:
    """Reads the stored totals by kind and bucket."""
    return by_kind(read_tables(database, [watch], {grid: [span]})[grid], grid)


def read_hours(database: Database, watches: Sequence[str], span: Span) -> Integers:
    """Returns the documents by watch and by hour of the span, which must begin with an hour."""
    return _read_steps(database, watches, span, SECONDS["1h"], "[documents]", 1)[:, 0, :, 0]


def read_days(database: Database, watches: Sequence[str], span: Span) -> Integers:
    """Returns the totals by watch, by each of SERIES_KINDS, and by each 24 hours of the span."""
    totals = f"arrayResize(arrayConcat([{', '.join(NAMED)}], corrected, voices), {len(TOTALS)})"
    return _read_steps(database, watches, span, SECONDS["1d"], totals, len(TOTALS))


def _read_steps(
    database: Database, watches: Sequence[str], span: Span, seconds: int, values: str, width: int
) -> Integers:
    """The engine adds the hours up, since those of many watches would fill the memory."""
    steps = (span[1] - span[0]) // seconds
    sums = np.zeros((len(watches) * len(SERIES_KINDS), steps, width), np.int64)
    packed = database.blocks(
        f"""
        SELECT toInt64({WATCH_LANE}) AS lane,
            intDiv(toInt64(time) - {span[0]:d}, {seconds:d}) AS step, sumForEach({values})
        FROM buckets FINAL
        PREWHERE watch IN {{names:Array(String)}} AND grain = '1h' AND {during("time", span)}
            AND kind != '{EVERY_KIND}'
        WHERE documents > 0 GROUP BY lane, step
        """,
        names=list(watches),
    )
    if columns := native.read_columns(packed):
        sums[columns[0], columns[1]] = columns[2]
    kinds = sums.reshape(len(watches), len(SERIES_KINDS), steps, width)
    kinds[:, 0] = kinds.sum(axis=1)
    return kinds


def by_kind(table: Table, grid: Grid) -> dict[str, Totals]:
    lanes = (table.where(table.keys // LANE == lane) for lane in range(len(SERIES_KINDS)))
    return {
        kind: dict(zip(starts_of(keys, grid).tolist(), totals, strict=True))
        for kind, (keys, totals) in zip(SERIES_KINDS, lanes, strict=True)
    }


def count_buckets(database: Database, spans: Sequence[Span]) -> Counter[str]:
    """Returns at least the number of 5-minute buckets that each watch has in the spans."""
    counts: Counter[str] = Counter()
    for times in during_any("time", spans):
        for watch, buckets in database.rows(
            f"SELECT watch, uniqExact(time) FROM buckets "
            f"WHERE grain = '5m' AND {times} GROUP BY watch"
        ):
            counts[watch] += buckets
    return counts


def block_of(changes: Sequence[Change], grain: Grain, keys: Integers, series: Series) -> bytes:
    """Returns rows for `write_blocks`. The lanes are those of the changes' watches."""
    rows, totals = len(keys), series.totals
    owners, kinds = np.divmod(keys // LANE, len(SERIES_KINDS))
    watches, _, versions = zip(*changes, strict=True)
    filled = totals[:, DOCUMENTS] > 0

    def arrays(table: NDArray[Any], items: Callable[[Any], native.Column]) -> native.Column:
        """A bucket without documents has empty ones."""
        return native.arrays(filled * table.shape[1], items(table[filled]))

    figures = zip(_FIGURES, (*series.own, series.smooth.sampling_errors), strict=True)
    smooth = (*series.smooth.means.T, *series.smooth.errors.T)
    columns = {
        "watch": native.strings(np.array(watches, object)[owners]),
        "grain": native.strings([grain] * rows),
        "time": native.numbers(series.starts.astype(np.uint32)),
        "kind": native.strings(np.array(SERIES_KINDS, object)[kinds]),
        "version": native.numbers(np.array(versions, np.int64)[owners]),
        "method": native.numbers(np.full(rows, METHOD, np.uint8)),
        **dict(zip(NAMED, map(native.numbers, totals[:, : len(NAMED)].T.copy()), strict=True)),
        "corrected": arrays(totals[:, len(NAMED) : VOICES.start], native.numbers),
        "voices": arrays(totals[:, VOICES].astype(np.int32), native.numbers),
        **dict(zip(_SMOOTH + _ERRORS, map(native.nullable, smooth), strict=True)),
        **{name: arrays(values, native.nullable) for name, values in figures},
        "turns": _turns_column(series),
        "settles_at": native.numbers(series.settles_at.astype(np.uint32)),
    }
    return native.block(rows, columns)


def _turns_column(series: Series) -> native.Column:
    lengths = np.zeros(len(series.starts), np.int64)
    lengths[list(series.turns)] = list(map(len, series.turns.values()))
    turns = [turn for row in sorted(series.turns) for turn in series.turns[row]]
    figures = np.array([turn[2:] for turn in turns], np.float64).reshape(-1, 3)
    return native.arrays(
        lengths,
        native.tuples(
            native.strings(turn.series for turn in turns),
            native.strings(turn.kind for turn in turns),
            *map(native.numbers, figures.T),
        ),
    )


def write_blocks(database: Database, blocks: Sequence[bytes]) -> None:
    database.insert_blocks("buckets", blocks)


def read_buckets(
    database: Database, selection: Selection, grain: Grain, span: Span
) -> list[Bucket]:
    """The stored series of a watch and kind: the buckets that start in `span`, in order."""
    figures = [*(f"arrayResize({name}, {len(MEANS)})" for name in _FIGURES), *_SMOOTH, *_ERRORS]
    # A bucket comes once for each of its turns, or once without any.
    packed = database.blocks(
        f"""
        SELECT toUInt32(time), toUInt32(settles_at),
            indexOf({list(TURNING)}, turn.1), turn.2 = 'peak', turn.3, turn.4, turn.5,
            {", ".join(figures)}, {_STORED_TOTALS}
        FROM buckets AS b FINAL LEFT ARRAY JOIN turns AS turn
        PREWHERE watch = {{watch:String}} AND grain = {{grain:String}} AND {during("time", span)}
            AND b.kind = {{kind:String}}
        WHERE documents > 0
        """,
        grain=grain,
        **selection.parameters,
    )
    if not (columns := native.read_columns(packed)):
        return []
    (times, settles_at, *of_turns), rest = columns[:7], columns[7:]
    starts, firsts, rows = np.unique(times, return_index=True, return_inverse=True)
    turns = defaultdict(list)
    found = (column[of_turns[0] > 0].tolist() for column in (rows, *of_turns))
    for row, series, is_peak, *values in zip(*found, strict=True):
        turns[row].append(Turn(TURNING[series - 1], "peak" if is_peak else "trough", *values))
    shown = np.column_stack(rest[: len(figures)])[firsts]
    *own, sampling_errors, means, errors = np.hsplit(shown, shown.shape[1] // len(MEANS))
    totals = np.column_stack(rest[len(figures) :])[firsts]
    smooth = Estimate(means, errors, sampling_errors)
    return Series(starts, totals, Estimate(*own), smooth, turns, settles_at[firsts]).buckets()


def stale_days(database: Database) -> dict[str, list[int]]:
    """Returns, by watch, the days that an earlier release counted. A refresh writes days last."""
    rows = database.rows(
        "SELECT watch, groupUniqArray(time) FROM buckets FINAL "
        f"WHERE grain = '1d' AND documents > 0 AND method < {METHOD:d} GROUP BY watch"
    )
    return {str(watch): days for watch, days in rows}


def latest_version(database: Database, table: str, watch: str) -> int:
    sql = f"SELECT max(version) FROM {table} WHERE watch = {{watch:String}}"
    return int(database.value(sql, watch=watch))


def extent(database: Database, watch: str = ALL) -> Span | None:
    """Returns the span from the watch's first 5-minute bucket to its last.

    The days in between are not read. A day may have 25 hours.
    """
    held = "FROM buckets FINAL WHERE watch = {watch:String} AND documents > 0"
    ((buckets, first, last),) = database.rows(
        f"WITH (SELECT (min(time), max(time)) {held} AND grain = '1d') AS days "
        f"SELECT count(), min(time), max(time) {held} AND grain = '5m' "
        "AND (time < days.1 + 25 * 3600 OR time >= days.2)",
        watch=watch,
    )
    return (first, last + 300) if buckets else None


def count_documents(database: Database) -> dict[str, int]:
    """Counts each watch's documents from the daily series, which is quick at any size."""
    rows = database.rows(
        """
        SELECT watch, sum(documents) FROM (
            SELECT toString(watch) AS watch, documents FROM buckets FINAL
            WHERE grain = '1d' AND kind = 'all' AND documents > 0
            UNION ALL
            SELECT arrayJoin(watches), toInt64(1) FROM merged WHERE posted_at = 0 AND present
        ) GROUP BY watch
        """
    )
    return {ALL: 0} | {watch: int(documents) for watch, documents in rows}
