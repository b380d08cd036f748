"""Counts the hashtags of many spans at once."""

from collections.abc import Sequence

from streams.core.grid import Span
from streams.store.clickhouse import Database
from streams.store.spans import SPANS_A_QUERY, during_any
from streams.watches.selection import Selection


def commonest_hashtags(
    database: Database, selection: Selection, spans: Sequence[Span], limit: int
) -> dict[Span, dict[str, int]]:
    """Returns each span's hashtags with their numbers of documents. No spans overlap."""
    found: dict[Span, dict[str, int]] = {span: {} for span in spans}
    ends, ordered = dict(spans), sorted(spans)
    for place, times in enumerate(during_any("posted_at", ordered)):
        rows = database.rows(
            f"""
            SELECT roundDown(toUInt32(posted_at), {{starts:Array(UInt32)}}) AS start,
                arrayJoin(hashtags) AS hashtag, count() AS documents
            FROM merged WHERE present AND {selection.at(times)}
            GROUP BY start, hashtag ORDER BY documents DESC, hashtag LIMIT {limit:d} BY start
            """,
            starts=[start for start, _ in ordered[place * SPANS_A_QUERY :][:SPANS_A_QUERY]],
            **selection.parameters,
        )
        for start, hashtag, documents in rows:
            found[start, ends[start]][hashtag] = documents
    return found


def main_hashtags(
    database: Database, selection: Selection, span: Span, starts: Sequence[int], limit: int
) -> dict[str, dict[int, int]]:
    """Returns the main hashtags, each with its documents in the buckets that begin at `starts`.

    A post's hashtags share one vote, so a post that strings all the day's hot topics together
    promotes none of them. Later ones get less, since a campaign's tag trails the subject's.
    A hashtag needs more than two votes.
    """
    rows = database.rows(
        f"""
        SELECT arrayJoin(hashtags) AS hashtag,
            sumMap([roundDown(toInt64(posted_at), {{starts:Array(Int64)}})], [toInt64(1)]),
            sum(intDiv(1000, greatest(length(hashtags) * indexOf(hashtags, hashtag), 1))) AS votes
        FROM {selection.merged_during(span)}
        GROUP BY hashtag HAVING votes > 2000 ORDER BY votes DESC, hashtag LIMIT {limit:d}
        """,
        starts=list(starts),
        **selection.parameters,
    )
    return {hashtag: dict(zip(*counts, strict=True)) for hashtag, counts, _ in rows}
