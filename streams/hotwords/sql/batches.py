"""Plans batches of bounded size over a span, and reads their documents' words afresh."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from streams.core.arrays import Integers
from streams.core.grid import Span
from streams.core.labels import EMOTIONS, MOOD
from streams.store.clickhouse import Database
from streams.store.spans import SPANS_A_QUERY, during_any
from streams.text.batch import CutText
from streams.watches.selection import Selection

BATCH_BYTES = 6_000_000  # about 1.7 million Chinese characters. It bounds a worker's memory
_BYTES_A_DOCUMENT = 40  # beside its text, so that empty documents fill a batch too
MOOD_SQL = """arrayConcat(
    [toInt64(likes.3) + comments.3 + reposts.3, scored, notEmpty(shares), polarity],
    arrayResize(shares, 6)
)"""
_MOOD_COLUMNS = len(MOOD) + len(EMOTIONS)


class BatchPlan(NamedTuple):
    """The documents that are counted together. They depend on their span's documents alone."""

    span: Span
    times: Span
    size: int
    part: int = 0  # where five minutes hold more than a batch, they are parted by id
    parts: int = 1


class Facts(NamedTuple):
    """The times, ids and scores of documents, by column, in the order of time and id."""

    times: Integers
    ids: NDArray[np.object_]
    moods: Integers  # as MOOD names them

    @property
    def newest(self) -> int:
        return int(self.times.max(initial=0))


def plan_batches(
    database: Database, selection: Selection, spans: Sequence[Span]
) -> list[BatchPlan]:
    """Plans the batches of spans that ascend and do not overlap."""
    starts = [start for start, _ in spans]
    buckets = [
        row
        for times in during_any("posted_at", spans)
        for row in database.rows(
            f"""
            SELECT min(posted_at) AS first, max(posted_at) + 1,
                sum(length(title_cut) + length(body_cut) + {_BYTES_A_DOCUMENT:d})
            FROM merged WHERE present AND {selection.at(times)}
            GROUP BY roundDown(toInt64(posted_at), {{starts:Array(Int64)}}),
                intDiv(toUInt32(posted_at), 300)
            ORDER BY first
            """,
            starts=starts,
            **selection.parameters,
        )
    ]
    by_span = groupby(buckets, lambda bucket: spans[bisect_left(starts, bucket[0] + 1) - 1])
    return [plan for span, some in by_span for plan in _plans(span, list(some))]


def _plans(span: Span, buckets: Sequence[Sequence[int]]) -> Iterator[BatchPlan]:
    """Cuts a span into batches of about one size, as a small remainder would find few phrases."""
    total = sum(size for *_, size in buckets)
    share = total / -(-total // BATCH_BYTES)
    start, size = 0, 0
    for place, (first, end, more) in enumerate(buckets, 1):
        start, size = start or first, size + more
        following = buckets[place][2] if place < len(buckets) else BATCH_BYTES
        if size >= share or size + following > BATCH_BYTES:
            parts = -(-size // BATCH_BYTES)
            yield from (BatchPlan(span, (start, end), size, part, parts) for part in range(parts))
            start, size = 0, 0


def read_batches(
    database: Database, selection: Selection, plans: Sequence[BatchPlan]
) -> Iterator[tuple[Facts, list[CutText]]]:
    """Yields each plan's documents.

    Small batches share a query, whose fixed cost is more than that of counting.
    """
    for group in _groups(plans):
        waiting = _read(database, selection, group)[::-1]
        while waiting:
            yield waiting.pop()


def facts_of(rows: Sequence[Sequence[Any]]) -> Facts:
    """Each row begins with a time, an id and `MOOD_SQL`."""
    return Facts(
        np.array([row[0] for row in rows], np.int64),
        np.array([row[1] for row in rows], object),
        np.array([row[2] for row in rows], np.int64).reshape(-1, _MOOD_COLUMNS),
    )


def _read(
    database: Database, selection: Selection, group: Sequence[BatchPlan]
) -> list[tuple[Facts, list[CutText]]]:
    (during,) = during_any("posted_at", [plan.times for plan in group])
    rows = database.rows(
        f"SELECT posted_at, id, {MOOD_SQL}, title_cut, body_cut, hashtags, author, article "
        f"FROM merged WHERE present AND {selection.at(during)} "
        f"AND cityHash64(id) % {group[0].parts:d} = {group[0].part:d} ORDER BY posted_at, id",
        **selection.parameters,
    )
    times, ids, moods = facts_of(rows)
    texts = [CutText._make(row[3:]) for row in rows]
    slices = (slice(*times.searchsorted(plan.times)) for plan in group)
    return [(Facts(times[some], ids[some], moods[some]), texts[some]) for some in slices]


def _groups(plans: Sequence[BatchPlan]) -> Iterator[list[BatchPlan]]:
    group: list[BatchPlan] = []
    for plan in plans:
        if group and (
            sum(one.size for one in group) + plan.size > BATCH_BYTES or len(group) == SPANS_A_QUERY
        ):
            yield group
            group = []
        group.append(plan)
    if group:
        yield group
