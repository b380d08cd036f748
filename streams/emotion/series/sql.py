"""Counts documents into buckets, and keeps the series."""

from collections.abc import Sequence

import numpy as np

from schemas.settings.watches import ALL, KINDS
from streams.core.arrays import Integers
from streams.core.grid import Grain, Span
from streams.core.labels import EMOTIONS, SCALE
from streams.emotion.scoring.correction import PAIRS, Correction
from streams.emotion.series.buckets import Bucket
from streams.emotion.series.estimator import Estimate
from streams.emotion.series.totals import (
    BINS,
    MEANS,
    NAMED,
    TOTALS,
    VOICES,
    Totals,
    fixed_weights,
)
from streams.emotion.series.turns import Turn
from streams.emotion.series.voices import SHORT_WORDING
from streams.store.clickhouse import Database
from streams.store.spans import FINE_BUCKET, during, during_any
from streams.watches.coverage import among
from streams.watches.selection import EVERY_KIND, Selection

# Raise it when a release changes what the same documents give, so that they are counted again.
METHOD = 1
SERIES_KINDS = (EVERY_KIND, *KINDS)
Row = tuple[Grain, str, Bucket]  # with its kind

_KIND_NUMBER = f"toInt64(indexOf({list(SERIES_KINDS)}, toString(kind)))"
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
    [("kind", "<i8"), ("start", "<i8"), ("length", "u1"), ("totals", "<i8", len(TOTALS))]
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
                [{_PRODUCTS}] AS products, {_VOICES}
            FROM {documents}
        )
    )"""


def count_totals(
    database: Database, correction: Correction, selection: Selection, spans: Sequence[Span]
) -> dict[str, Totals]:
    """Adds up the documents by kind and 5-minute bucket."""
    totals: dict[str, Totals] = {kind: {} for kind in SERIES_KINDS}
    for times in during_any("posted_at", spans):
        chosen = f"merged WHERE {times} AND present AND {selection.condition}"
        counted = _by_kind(
            database.packed(
                f"""
                SELECT {_KIND_NUMBER}, toInt64({FINE_BUCKET}) AS bucket, {_SUMS}
                FROM {_corrected(correction, chosen)} GROUP BY kind, bucket
                """,
                **selection.parameters,
            )
        )
        for kind in KINDS:
            totals[kind] |= counted[kind]
            for start, row in counted[kind].items():
                totals[EVERY_KIND][start] = row + totals[EVERY_KIND].get(start, 0)
    return totals


def read_totals(database: Database, watch: str, grain: Grain, span: Span) -> dict[str, Totals]:
    """Reads the stored totals by kind and bucket."""
    packed = database.packed(
        f"SELECT {_KIND_NUMBER}, toInt64(time), {_STORED_TOTALS} FROM buckets FINAL "
        f"WHERE watch = {{watch:String}} AND grain = {{grain:String}} AND {during('time', span)}",
        watch=watch,
        grain=grain,
    )
    return _by_kind(packed)


def _by_kind(packed: bytes) -> dict[str, Totals]:
    rows = np.frombuffer(packed, _KEYED_TOTALS)
    of_kinds = {kind: rows[rows["kind"] == number] for number, kind in enumerate(SERIES_KINDS, 1)}
    return {
        kind: dict(zip(some["start"].tolist(), some["totals"].copy(), strict=True))
        for kind, some in of_kinds.items()
    }


def write_buckets(database: Database, watch: str, version: int, rows: Sequence[Row]) -> None:
    keys = "watch", "grain", "kind", "version", "method", "time"
    database.insert(
        "buckets",
        [
            *keys,
            *NAMED,
            "corrected",
            "voices",
            *_SMOOTH,
            *_ERRORS,
            *_FIGURES,
            "turns",
            "settles_at",
        ],
        [[watch, grain, kind, version, METHOD, *_cells(bucket)] for grain, kind, bucket in rows],
    )


def _cells(bucket: Bucket) -> list[object]:
    """NaN is written as null."""
    totals, smooth = bucket.totals.tolist(), bucket.smooth
    return [
        bucket.start,
        *(*totals[: len(NAMED)], totals[len(NAMED) : VOICES.start], totals[VOICES]),
        *(*smooth.means.tolist(), *smooth.errors.tolist()),
        *(figures.tolist() for figures in (*bucket.own, smooth.sampling_errors)),
        *(bucket.turns, bucket.settles_at),
    ]


def read_buckets(
    database: Database, selection: Selection, grain: Grain, span: Span
) -> list[Bucket]:
    """The stored series of a watch and kind: the buckets that start in `span`, in order."""
    chosen = f"""
        FROM buckets AS b FINAL
        WHERE watch = {{watch:String}} AND grain = {{grain:String}} AND {during("time", span)}
            AND b.kind = {{kind:String}} AND documents > 0
        ORDER BY time
        """
    *own, sampling = (f"arrayResize({name}, {len(MEANS)})" for name in _FIGURES)
    figures = f"arrayConcat({', '.join(own)}, [{', '.join(_SMOOTH + _ERRORS)}], {sampling})"
    rows = database.rows(
        f"SELECT time, turns, settles_at, {_STORED_TOTALS}, "
        f"arrayMap(figure -> ifNull(figure, nan), {figures}) {chosen}",
        grain=grain,
        **selection.parameters,
    )
    totals = np.array([row[3] for row in rows], np.int64)
    estimates = np.array([row[4] for row in rows]).reshape(-1, 2, len(Estimate._fields), len(MEANS))
    return [
        Bucket(start, sums, Estimate(*own), Estimate(*smooth), [Turn(*t) for t in turns], settles)
        for (start, turns, settles, *_), sums, (own, smooth) in zip(
            rows, totals, estimates, strict=True
        )
    ]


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
