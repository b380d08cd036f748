"""Counts documents into buckets, and keeps the series."""

from collections.abc import Sequence

import numpy as np

from schemas.settings.watches import ALL, KINDS
from streams.core.grid import Grain, Span
from streams.core.labels import EMOTIONS
from streams.emotion.series.buckets import MEANS, TOTALS, Bucket, MoodSums, Totals
from streams.emotion.series.turns import Turn
from streams.store.clickhouse import Database
from streams.store.spans import FINE_BUCKET, during, during_any
from streams.watches.coverage import among
from streams.watches.selection import EVERY_KIND, Selection

SERIES_KINDS = (EVERY_KIND, *KINDS)
Row = tuple[Grain, str, Bucket]  # with its kind

_KIND_NUMBER = f"toInt64(indexOf({list(SERIES_KINDS)}, toString(kind)))"
_SMOOTH = [f"{name}_smooth" for name in MEANS]
_ERRORS = [f"{name}_smooth_error" for name in MEANS]
_VALUES = ["polarity", *(f"shares[{place}]" for place, _ in enumerate(EMOTIONS, 1))]
_SUMS = ", ".join(
    [
        "count(), countIf(scored), countIf(notEmpty(shares))",
        *(f"sum({value}), sum(toInt64({value}) * {value})" for value in _VALUES),
    ]
)


_SHARES = ", ".join(f"toInt64(sum(shares[{place}]))" for place, _ in enumerate(EMOTIONS, 1))


def count_totals(
    database: Database, selection: Selection, spans: Sequence[Span]
) -> dict[str, Totals]:
    """Adds up the documents by kind and 5-minute bucket."""
    totals: dict[str, Totals] = {kind: {} for kind in SERIES_KINDS}
    for times in during_any("posted_at", spans):
        rows = database.rows(
            f"""
            SELECT kind, {FINE_BUCKET} AS bucket, {_SUMS}
            FROM merged WHERE {times} AND present AND {selection.condition}
            GROUP BY kind, bucket
            """,
            **selection.parameters,
        )
        for kind, start, *sums in rows:
            totals[kind][start] = np.array(sums, np.int64)
            totals[EVERY_KIND][start] = totals[kind][start] + totals[EVERY_KIND].get(start, 0)
    return totals


def read_totals(database: Database, watch: str, grain: Grain, span: Span) -> dict[str, Totals]:
    """Reads the stored totals by kind and bucket."""
    packed = database.packed(
        f"SELECT {_KIND_NUMBER}, toInt64(time), {', '.join(TOTALS)} FROM buckets FINAL "
        f"WHERE watch = {{watch:String}} AND grain = {{grain:String}} AND {during('time', span)}",
        watch=watch,
        grain=grain,
    )
    rows = np.frombuffer(packed, "<i8").reshape(-1, 2 + len(TOTALS))
    of_kinds = {kind: rows[rows[:, 0] == number] for number, kind in enumerate(SERIES_KINDS, 1)}
    return {
        kind: dict(zip(some[:, 1].tolist(), some[:, 2:], strict=True))
        for kind, some in of_kinds.items()
    }


def write_buckets(database: Database, watch: str, version: int, rows: Sequence[Row]) -> None:
    keys = "watch", "grain", "kind", "version", "time"
    database.insert(
        "buckets",
        [*keys, *TOTALS, *_SMOOTH, *_ERRORS, "turns", "settles_at"],
        [[watch, grain, kind, version, *_cells(bucket)] for grain, kind, bucket in rows],
    )


def _cells(b: Bucket) -> list[object]:
    return [b.start, *b.totals, *b.smooth, *b.smooth_errors, b.turns, b.settles_at]


def read_buckets(
    database: Database, selection: Selection, grain: Grain, span: Span
) -> list[Bucket]:
    """The stored series of a watch and kind: the buckets that start in `span`, in order."""
    rows = database.rows(
        f"""
        SELECT time, [{", ".join(TOTALS)}], [{", ".join(_SMOOTH)}], [{", ".join(_ERRORS)}],
            turns, settles_at
        FROM buckets AS b FINAL
        WHERE watch = {{watch:String}} AND grain = {{grain:String}} AND {during("time", span)}
            AND b.kind = {{kind:String}} AND documents > 0
        ORDER BY time
        """,
        grain=grain,
        **selection.parameters,
    )
    return [
        Bucket(start, totals, smooth, errors, [Turn(*turn) for turn in turns], settles_at)
        for start, totals, smooth, errors, turns, settles_at in rows
    ]


def extent(database: Database, watch: str = ALL) -> Span | None:
    """Returns the span from the watch's first 5-minute bucket to its last."""
    ((buckets, first, last),) = database.rows(
        "SELECT count(), min(time), max(time) FROM series "
        "WHERE watch = {watch:String} AND grain = '5m'",
        watch=watch,
    )
    return (first, last + 300) if buckets else None


def count_documents(database: Database) -> dict[str, int]:
    """Counts each watch's documents from the daily series, which is quick at any size."""
    rows = database.rows(
        """
        SELECT watch, sum(documents) FROM (
            SELECT toString(watch) AS watch, documents FROM series
            WHERE grain = '1d' AND kind = 'all'
            UNION ALL
            SELECT arrayJoin(watches), toInt64(1) FROM merged WHERE posted_at = 0 AND present
        ) GROUP BY watch
        """
    )
    return {ALL: 0} | {watch: int(documents) for watch, documents in rows}


def moods_by_kind(
    database: Database, selection: Selection, span: Span, ids: Sequence[str] = ()
) -> dict[str, MoodSums]:
    """`ids`, which must fit in one parameter, narrow the selection."""
    rows = database.rows(
        f"""
        SELECT kind, count(), countIf(scored), countIf(notEmpty(shares)),
            least(
                uniqExactIf(if(author = 0, cityHash64(id), author), scored),
                uniqExactIf(cityHash64(title_cut, body_cut), scored)
            ),
            sum(polarity), sum(toInt64(polarity) * polarity), [{_SHARES}]
        FROM {selection.merged_during(span)} AND {among(ids)} GROUP BY kind
        """,
        ids=list(ids),
        **selection.parameters,
    )
    return {kind: MoodSums(*sums) for kind, *sums in rows}
