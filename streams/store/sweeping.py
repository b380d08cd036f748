"""Removes from ClickHouse's disk the rows that have been deleted or replaced."""

from collections.abc import Collection

from clickhouse_connect.driver.exceptions import DatabaseError

from schemas.errors import ServiceError
from streams.store.clickhouse import Database

WORD_TABLES = (
    "word_buckets",
    "word_blocks",
    "term_counts",
    "word_lists",
    "story_lists",
    "subject_days",
    "event_days",
)
TEXT_TABLES = ("copies", "rejections", *WORD_TABLES)

_OLD_PARTS_SECONDS = 30  # as the migrations have it
_CANNOT_ASSIGN_OPTIMIZE = 388

Part = tuple[str, str]  # its table and its name


def merge(database: Database, table: str) -> None:
    """A replaced row stays in its part until that is merged with its successor's."""
    if not database.value(f"SELECT count() FROM {table}"):
        return
    try:
        database.run(f"OPTIMIZE TABLE {table} FINAL SETTINGS optimize_throw_if_noop = 1")
    except DatabaseError as error:
        if error.code != _CANNOT_ASSIGN_OPTIMIZE:
            raise
        raise ServiceError(
            f"ClickHouse cannot merge {database.name}.{table}, so erased text may still be on its "
            f"disk. Mend this, and erase again: {error}"
        ) from error


def drop_lapsed_word_lists(database: Database) -> None:
    """Nothing recomputes an hour that has left the rolling lists, and its row can linger."""
    database.run(
        "ALTER TABLE word_lists DELETE WHERE span = 'hour' AND documents > 0 "
        "AND (watch, starts_at) NOT IN "
        f"(SELECT watch, starts_at FROM {database.name}.current_word_lists WHERE span = 'hour') "
        "SETTINGS mutations_sync = 2"
    )


def drop_stale_word_blocks(database: Database) -> None:
    """A day that is laid out anew may leave a slot unused, with the block that it had."""
    database.run(
        f"""
        ALTER TABLE word_blocks DELETE WHERE (watch, starts_at, ends_at, mark) NOT IN (
            SELECT watch, since, until, sumIf(marked, since <= time AND time < until) FROM (
                SELECT watch, time, mark AS marked, toDate(time) AS date
                FROM {database.name}.word_buckets FINAL
            ) AS buckets INNER JOIN (
                SELECT DISTINCT watch, starts_at AS since, ends_at AS until,
                    toDate(starts_at) + arrayJoin([0, 1, 2]) AS date
                FROM {database.name}.word_blocks
            ) AS blocks USING (watch, date)
            GROUP BY watch, since, until
        ) SETTINGS mutations_sync = 2
        """
    )


def remove_old_parts(database: Database, tables: Collection[str] = TEXT_TABLES) -> set[Part]:
    """Removes the parts that merges and mutations have replaced. Returns those still being read."""
    for table in tables:
        database.run(f"ALTER TABLE {table} MODIFY SETTING old_parts_lifetime = 0")
        try:
            # There is no such partition, but each DROP PARTITION ends by clearing old parts.
            database.run(f"ALTER TABLE {table} DROP PARTITION ID 'none'")
        finally:
            lifetime = f"old_parts_lifetime = {_OLD_PARTS_SECONDS}"
            database.run(f"ALTER TABLE {table} MODIFY SETTING {lifetime}")
    rows = database.rows(
        "SELECT table, name FROM system.parts WHERE database = {database:String} "
        "AND table IN {tables:Array(String)} AND _state IN ('Outdated', 'Deleting')",
        database=database.name,
        tables=list(tables),
    )
    return {(table, name) for table, name in rows}


def drop_detached_parts(database: Database) -> None:
    """The engine sets aside the parts that a crash or a full disk has cut, and keeps them."""
    for table, name in database.rows(
        "SELECT table, name FROM system.detached_parts WHERE database = {database:String}",
        database=database.name,
    ):
        database.run(
            f"ALTER TABLE {table} DROP DETACHED PART '{name}' SETTINGS allow_drop_detached = 1"
        )
