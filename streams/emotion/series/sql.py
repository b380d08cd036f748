"""Counts documents into buckets, and keeps the series."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
from numpy.typing import NDArray

from schemas.settings.watches import ALL, KINDS
from streams.core.arrays import Integers
from streams.core.grid import Grain, Grid, Span
from streams.core.labels import EMOTIONS, SCALE
from streams.emotion.scoring.correction import PAIRS, Correction
from streams.emotion.series.buckets import TURNING, Bucket, Series
from streams.emotion.series.estimator import Estimate
from streams.emotion.series.tables import LANE, Table, added, keys_of, starts_of
from streams.emotion.series.totals import (
    BINS,
    MEANS,
    NAMED,
    TOTALS,
    VOICES,
    Totals,
    fixed_weights,
)
from streams.emotion.series.turns import Direction, Turn
from streams.emotion.series.voices import SHORT_WORDING
from streams.store import native
from streams.store.clickhouse import Database
from streams.store.spans import FINE_BUCKET, during, during_any
from streams.watches.changes import Change
from streams.watches.coverage import among
from streams.watches.selection import EVERY_KIND, Selection

# Raise it when a release changes what the same documents give, so that they are counted again.
METHOD = 1
SERIES_KINDS = (EVERY_KIND, *KINDS)

# Each watch of a list has a lane for each of SERIES_KINDS.
_KIND_LANE = f"toInt64(indexOf({list(SERIES_KINDS)}, toString(kind)) - 1)"
_LANE = f"toInt64(indexOf({{names:Array(String)}}, watch) - 1) * {len(SERIES_KINDS)} + {_KIND_LANE}"
_LISTED = "watch IN {names:Array(String)}"
_SMOOTH = [f"{name}_smooth" for name in MEANS]
_ERRORS = [f"{name}_smooth_error" for name in MEANS]
_FIGURES = ["means", "errors", "sampling_errors", "smooth_sampling_errors"]
_SHARES = [f"shares[{place}]" for place, _ in enumerate(EMOTIONS, 1)]
_PRODUCTS = ", ".join(f"toInt64({_SHARES[one]}) * {_SHARES[other]}" for one, other in PAIRS)
# A newspaper's articles are by many hands, and a text without words is nobody's copy.
# An earlier release stored no lot.
_VOICES = f"""
    multiIf(author = 0 OR article, cityHash64(id), author_lot = 0, author, author_lot) AS speaker,
    if(body_cut != '', body_cut, title_cut) AS wording,
    cityHash64(if(wording != '', wording, id)) AS saying,
    lengthUTF8(wording) - countSubstrings(wording, '\\t') <= {SHORT_WORDING} AS is_short
    """
_SUMS = "arrayConcat([{}], {})".format(
    ", ".join(
        [
            "toInt64(count()), toInt64(countIf(scored)), toInt64(countIf(notEmpty(shares)))",
            *(
                f"toInt64(sum({score})), sum(toInt64({score}) * {score})"
                for score in ("polarity", *_SHARES)
            ),
            *(f"sum({name}_corrected)" for name in MEANS),
            *(f"sum({name}_corrected * {name}_corrected)" for name in MEANS),
        ]
    ),
    ", ".join(
        f"sumResample(0, {BINS}, 1)"
        f"(({counted}) * if({voice} % {2 * BINS} < {BINS}, 1, -1), {voice} % {BINS})"
        for voice, counted in (
            ("speaker", "scored"),
            ("saying", "scored AND NOT is_short"),
            ("saying", "scored AND is_short"),
        )
    ),
)
# A row of an earlier release lacks the two arrays until it is brought up to date.
_STORED_TOTALS = f"arrayResize(arrayConcat([{', '.join(NAMED)}], corrected, voices), {len(TOTALS)})"
# One byte gives the length of so short an array.
_KEYED_TOTALS = np.dtype(
    [("lane", "<i8"), ("start", "<i8"), ("length", "u1"), ("totals", "<i8", len(TOTALS))]
)
_BUCKET_AND_TURN = np.dtype(
    [
        ("start", "<u4"),
        ("settles_at", "<u4"),
        ("length", "u1"),
        ("totals", "<i8", len(TOTALS)),
        ("figures_length", "u1"),
        ("figures", "<f8", (2, len(Estimate._fields), len(MEANS))),
        ("series", "<u8"),  # from 1, and 0 for no turn
        ("is_peak", "?"),
        ("turn", "<f8", 3),
    ]
)


def _corrected(correction: Correction, documents: str) -> str:
    """Returns a subquery that gives the documents the corrected scores of `totals_of_rows`.

    With aliases in one query, or weights as array literals, planning takes several times as long.
    """
    rows = zip(MEANS, ("polarity", *["0"] * len(EMOTIONS)), fixed_weights(correction), strict=True)
    scores = ", ".join(
        f"toInt64(if(empty(shares), {plain}, floor(arrayDotProduct(products, "
        f"CAST('{weights.tolist()}', 'Array(Int64)')) / {SCALE**2} + 0.5))) AS {name}_corrected"
        for name, plain, weights in rows
    )
    return f"""(
        SELECT *, {scores} FROM (
            SELECT posted_at, id, kind, author, title_cut, body_cut, scored, polarity, shares,
                watches, [{_PRODUCTS}] AS products, {_VOICES}
            FROM {documents}
        )
    )"""


def count_selection(
    database: Database,
    correction: Correction,
    selection: Selection,
    spans: Sequence[Span],
    fine: Grid,
) -> Table:
    """Adds up the documents by 5-minute bucket, in a lane for each of SERIES_KINDS."""
    rows = _count(
        database, correction, selection.condition, spans, _KIND_LANE, "", selection.parameters
    )
    return _with_every_kind(rows, fine)


def count_watches(
    database: Database,
    correction: Correction,
    watches: Sequence[str],
    spans: Sequence[Span],
    fine: Grid,
) -> Table:
    """Like `count_selection`, for several watches in one pass over the documents."""
    condition = "true" if ALL in watches else "hasAny(watches, {names:Array(String)})"
    each = f"ARRAY JOIN watches AS watch WHERE {_LISTED}"
    rows = _count(database, correction, condition, spans, _LANE, each, {"names": list(watches)})
    return _with_every_kind(rows, fine)


def count_totals(
    database: Database, correction: Correction, selection: Selection, spans: Sequence[Span]
) -> dict[str, Totals]:
    """Adds up the documents by kind and 5-minute bucket."""
    fine = Grid("5m", ZoneInfo("UTC"))  # those of every zone are the same
    keys, totals = count_selection(database, correction, selection, spans, fine)
    return _by_kind(keys // LANE, starts_of(keys, fine), totals)


def _count(
    database: Database,
    correction: Correction,
    condition: str,
    spans: Sequence[Span],
    lane: str,
    joined: str,
    parameters: dict[str, object],
) -> bytes:
    chosen = (
        f"merged WHERE {times} AND present AND {condition}"
        for times in during_any("posted_at", spans)
    )
    return b"".join(
        database.packed(
            f"SELECT {lane} AS lane, toInt64({FINE_BUCKET}) AS bucket, {_SUMS} "
            f"FROM {_corrected(correction, documents)} {joined} GROUP BY lane, bucket",
            **parameters,
        )
        for documents in chosen
    )


def _with_every_kind(packed: bytes, fine: Grid) -> Table:
    keys, totals = table = _table(packed, fine)
    return added(table, Table(keys - keys // LANE % len(SERIES_KINDS) * LANE, totals))


def _table(packed: bytes, grid: Grid) -> Table:
    rows = np.frombuffer(packed, _KEYED_TOTALS)
    keys = keys_of(rows["lane"], rows["start"], grid)
    order = np.argsort(keys)
    return Table(keys[order], rows["totals"][order])


def read_table(database: Database, watches: Sequence[str], grid: Grid, span: Span) -> Table:
    """Reads the stored totals of the buckets with documents, in the lanes of `count_watches`."""
    return _table(_stored(database, watches, grid.grain, span), grid)


def read_totals(database: Database, watch: str, grain: Grain, span: Span) -> dict[str, Totals]:
    """Reads the stored totals by kind and bucket."""
    rows = np.frombuffer(_stored(database, [watch], grain, span), _KEYED_TOTALS)
    return _by_kind(rows["lane"], rows["start"], rows["totals"])


def _stored(database: Database, watches: Sequence[str], grain: Grain, span: Span) -> bytes:
    return database.packed(
        f"SELECT {_LANE}, toInt64(time), {_STORED_TOTALS} FROM buckets FINAL "
        f"PREWHERE {_LISTED} AND grain = {{grain:String}} AND {during('time', span)} "
        "WHERE documents > 0",
        names=list(watches),
        grain=grain,
    )


def _by_kind(lanes: Integers, starts: Integers, totals: Integers) -> dict[str, Totals]:
    return {
        kind: dict(zip(starts[lanes == lane].tolist(), totals[lanes == lane], strict=True))
        for lane, kind in enumerate(SERIES_KINDS)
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

    def arrays(table: NDArray[Any], items: Callable[[Any], native.Column]) -> native.Column:
        return native.arrays(np.full(rows, table.shape[1]), items(table))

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
    *own, sampling = (f"arrayResize({name}, {len(MEANS)})" for name in _FIGURES)
    figures = f"arrayConcat({', '.join(own)}, [{', '.join(_SMOOTH + _ERRORS)}], {sampling})"
    # A bucket comes once for each of its turns, so that every row has one size.
    packed = database.packed(
        f"""
        SELECT time, settles_at, {_STORED_TOTALS}, arrayMap(one -> ifNull(one, nan), {figures}),
            indexOf({list(TURNING)}, turn.1), turn.2 = 'peak', turn.3, turn.4, turn.5
        FROM buckets AS b FINAL LEFT ARRAY JOIN turns AS turn
        PREWHERE watch = {{watch:String}} AND grain = {{grain:String}} AND {during("time", span)}
            AND b.kind = {{kind:String}}
        WHERE documents > 0
        """,
        grain=grain,
        **selection.parameters,
    )
    rows = np.frombuffer(packed, _BUCKET_AND_TURN)
    starts, firsts, places = np.unique(rows["start"], return_index=True, return_inverse=True)
    turns = defaultdict(list)
    for at in np.flatnonzero(rows["series"]).tolist():
        series, is_peak, turn = (rows[name][at].tolist() for name in ("series", "is_peak", "turn"))
        kind: Direction = "peak" if is_peak else "trough"
        turns[int(places[at])].append(Turn(TURNING[series - 1], kind, *turn))
    estimates = (Estimate(*some) for some in rows["figures"][firsts].transpose(1, 2, 0, 3))
    own_estimate, smooth = estimates
    totals, settles_at = rows["totals"][firsts], rows["settles_at"][firsts]
    return Series(starts, totals, own_estimate, smooth, turns, settles_at).buckets()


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


def totals_by_kind(
    database: Database,
    correction: Correction,
    selection: Selection,
    span: Span,
    ids: Sequence[str] = (),
) -> dict[str, tuple[Integers, int]]:
    """Also gives each kind's speakers: its distinct authors or wordings, whichever are fewer.

    `ids`, which must fit in one parameter, narrow the selection.
    """
    documents = _corrected(correction, f"{selection.merged_during(span)} AND {among(ids)}")
    rows = database.rows(
        f"""
        SELECT kind, {_SUMS},
            least(
                uniqExactIf(if(author = 0, cityHash64(id), author), scored),
                uniqExactIf(cityHash64(title_cut, body_cut), scored)
            )
        FROM {documents} GROUP BY kind
        """,
        ids=list(ids),
        **selection.parameters,
    )
    return {kind: (np.array(sums, np.int64), speakers) for kind, sums, speakers in rows}
