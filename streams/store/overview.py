"""What a project holds, and whether that has changed, at a cost that does not grow with it."""

from collections.abc import Collection

from streams.core.grid import Grain, Span
from streams.store.clickhouse import Database
from streams.store.spans import during

_HEALTH_TABLES = ["node_health", "source_health", "gap_reports", "lag_reports"]


def stamps(project: Database, generation: Database) -> tuple[int, int]:
    """Returns a stamp for the results and one for the crawl's health.

    A write or a deletion changes a stamp, and a merge does not.

    Parts are numbered in the order of their writing, and a merged part keeps the highest number.
    """
    ((results, health),) = project.rows(
        """
        SELECT sumIf(mark, NOT of_health), sumIf(mark, of_health) FROM (
            SELECT table IN {health:Array(String)} AS of_health,
                cityHash64(database, table, max(greatest(max_block_number, data_version))) AS mark
            FROM system.parts WHERE active AND database IN {names:Array(String)}
            GROUP BY database, table
        )
        """,
        health=_HEALTH_TABLES,
        names=[project.name, generation.name],
    )
    return results, health


def imported_sources(project: Database, withdrawn: Collection[str]) -> list[str]:
    rows = project.rows(
        "SELECT DISTINCT source FROM imported_pages "
        "WHERE notEmpty(documents) AND NOT has({withdrawn:Array(String)}, run)",
        withdrawn=sorted(withdrawn),
    )
    return [source for (source,) in rows]


def count_buckets(database: Database, watch: str, grain: Grain, span: Span) -> int:
    """Counts the buckets that have documents."""
    return int(
        database.value(
            "SELECT count() FROM buckets FINAL WHERE watch = {watch:String} AND documents > 0 "
            f"AND grain = {{grain:String}} AND kind = 'all' AND {during('time', span)}",
            watch=watch,
            grain=grain,
        )
    )


def extents(database: Database) -> dict[str, Span]:
    """Returns each watch's span, from its first 5-minute bucket to its last."""
    rows = database.rows(
        "SELECT watch, min(time), max(time) FROM buckets FINAL "
        "WHERE grain = '5m' AND documents > 0 GROUP BY watch"
    )
    return {watch: (first, last + 300) for watch, first, last in rows}
