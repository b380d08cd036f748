"""Counts the documents that each import was the first to bring."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence

from streams.store.clickhouse import Database


def count_newcomers(
    database: Database, marks: Sequence[Mapping[int, int]], sources: Sequence[str], times: range
) -> list[int]:
    """Counts each source's documents whose first page lies between its mark and the next.

    A mark is the log's end in each partition. The source keeps out what a crawl brought meanwhile.
    Only `times` are read, which must take in every one that those pages state.
    """
    partitions = range(max(marks[-1]) + 1)
    ends = [[mark.get(partition, 0) for mark in marks] for partition in partitions]
    groups = database.rows(
        """
        SELECT first_pages.1 AS partitions, first_pages.2 AS offsets, sources, count() FROM merged
        WHERE posted_at >= {since:UInt32} AND posted_at < {until:UInt32}
        AND present AND notEmpty(partitions) AND arrayAll(
            (partition, place) -> place >= {starts:Array(Int64)}[partition + 1], partitions, offsets
        )
        GROUP BY partitions, offsets, sources
        """,
        starts=[offsets[0] for offsets in ends],
        since=times.start,
        until=times.stop,
    )
    counts = [0] * len(sources)
    for in_partitions, offsets, its_sources, documents in groups:
        pages = zip(in_partitions, offsets, strict=True)
        stretches = (bisect_right(ends[at], offset) - 1 for at, offset in pages if at in partitions)
        first = min(stretches, default=len(sources))
        if first < len(sources) and sources[first] in its_sources:
            counts[first] += documents
    return counts
