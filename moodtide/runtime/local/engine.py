"""ClickHouse's embedded engine, chDB, on the `data` folder in the current one."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from typing import Any, TypeAlias
from urllib.parse import urlencode

from chdb.state import connect

from moodtide.runtime.local.definitions import Definitions
from moodtide.runtime.local.protocol import Code, QueryError, Statement, read_statement

_MACHINE_BYTES = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
_SERVER_SETTINGS = {
    # The defaults suit a server with a machine to itself.
    "mark_cache_size": 64 << 20,
    "background_schedule_pool_size": 4,
    # Or each table would look every second for streaming queries, which we never make.
    "background_streaming_processing_pool_thread_sleep_seconds_if_nothing_to_do": 600,
    "background_streaming_processing_pool_task_sleep_seconds_when_no_work_min": 600,
    "merge_tree.max_compress_block_size": 256 << 10,  # a merge has such a buffer for each column
    # Freed memory goes back to the system once it is this share of the machine's.
    "memory_worker_purge_dirty_pages_threshold_ratio": (48 << 20) / _MACHINE_BYTES,
    "memory_worker_period_ms": 250,
    # There is no replica, so an acknowledged row must be on disk, and stay there through merges.
    "merge_tree.fsync_after_insert": 1,
    "merge_tree.fsync_part_directory": 1,
    "merge_tree.min_rows_to_fsync_after_merge": 1,
    # A disk that is nearly full is waited for. See `end_if_a_write_failed` for the rest.
    "merge_tree.min_free_disk_bytes_to_perform_insert": 64 << 20,
    "merge_tree.max_suspicious_broken_parts": 100_000,
    "merge_tree.max_suspicious_broken_parts_bytes": 1 << 40,
}
_FOLDER = "data"
_FAILED_WRITES = read_statement(
    {}, b"SELECT 1 FROM system.events WHERE event = 'WriteBufferFromFileDescriptorWriteFailed'"
)
_FAILED_INSERTS = read_statement(
    {}, b"SELECT value FROM system.events WHERE event = 'FailedInsertQuery'"
)
_IDLE_CONNECTIONS = 16

Connection: TypeAlias = Any  # chDB's own type admits no SQL as bytes, which it takes all the same


class _Connections:
    """Making one and setting it up takes as long as a simple query, so idle ones are kept."""

    def __init__(self) -> None:
        self._idle: list[tuple[object, Connection]] = []  # each with its database and settings
        self._lock = Lock()

    @contextmanager
    def lent_for(self, statement: Statement) -> Iterator[Connection]:
        """No other statement has it meanwhile, or finds anything left in it afterwards."""
        setup = statement.database, statement.settings
        connection = self._take(setup) or _connect_for(statement)
        try:
            yield connection
        except BaseException:
            connection.close()
            raise
        if statement.verb in ("SELECT", "WITH", "INSERT") and b";" not in statement.sql:
            with self._lock:
                self._idle.append((setup, connection))
            self.keep(_IDLE_CONNECTIONS)
        else:
            connection.close()

    def keep(self, count: int) -> None:
        """Closes all but so many, the longest idle first."""
        with self._lock:
            while len(self._idle) > count:
                self._idle.pop(0)[1].close()

    def _take(self, setup: object) -> Connection | None:
        with self._lock:
            for place in reversed(range(len(self._idle))):
                if self._idle[place][0] == setup:
                    return self._idle.pop(place)[1]
        return None


class Engine:
    def __init__(self) -> None:
        self._definitions = Definitions(Path(_FOLDER))
        self._defining, self._inserting = Lock(), Lock()
        self._failed_inserts = b""  # the engine's count, which has no row until it is 1
        self._connections = _Connections()
        self._definitions.undo_unfinished()
        # The engine runs for as long as any connection is open.
        self._anchor = connect(f"{_FOLDER}?{urlencode(_SERVER_SETTINGS)}")

    def close(self) -> None:
        self._connections.keep(0)
        self._anchor.close()

    def end_if_a_write_failed(self) -> None:
        """chDB only counts a write that the disk refuses, and takes the cut file for a good one.

        The next start sets such parts aside, and goes back to those that a merge was to replace.
        """
        if self._run(_FAILED_WRITES):
            try:
                print("The disk refused a write. Is it full?", file=sys.stderr, flush=True)
            finally:
                os._exit(os.EX_IOERR)

    def run(self, statement: Statement) -> bytes:
        """Safe in any thread. No setting outlives it."""
        if statement.verb == "DROP":  # it cannot be undone, so it must not fall within a change
            with self._defining:
                return self._run_checked(statement)
        if statement.verb == "INSERT":
            return self._insert(statement)
        if statement.verb not in ("CREATE", "ALTER"):
            return self._run_checked(statement)
        named = f"{statement.database} {statement.sql.decode(errors='replace')}"
        try:
            with self._defining, self._definitions.changing(named):
                return self._run_checked(statement)
        except OSError as error:
            raise QueryError.of(Code.NOT_ENOUGH_SPACE, str(error)) from error

    def _insert(self, statement: Statement) -> bytes:
        """chDB reports success for rows that a table has refused, and only counts the failure.

        Inserts take turns, so that the count tells which of them it was.
        """
        with self._inserting:
            before = self._failed_inserts
            try:
                answer = self._run_checked(statement)
            finally:
                self._failed_inserts = self._run(_FAILED_INSERTS)
            if self._failed_inserts != before:
                raise QueryError.of(
                    Code.NOT_ENOUGH_SPACE, "The rows were refused. Is the disk nearly full?"
                )
            return answer

    def _run_checked(self, statement: Statement) -> bytes:
        has_only_read = False
        try:
            answer = self._run(statement)
            has_only_read = bool(answer) or statement.verb == "SELECT"
        finally:
            if not has_only_read:  # it has written, or failed, perhaps on a cut file
                self.end_if_a_write_failed()
        return answer

    def _run(self, statement: Statement) -> bytes:
        try:
            with self._connections.lent_for(statement) as connection:
                if statement.data is None:
                    answer = connection.query(statement.sql, statement.format, statement.parameters)
                    return bytes(answer.bytes())
                with connection.send_insert(statement.sql, statement.format) as insert:
                    insert.append(statement.data)
                    insert.finish()
                return b""
        except RuntimeError as error:
            raise QueryError(str(error)) from error
        except UnicodeDecodeError as error:  # chDB's, over an error that quotes binary data
            raise QueryError(error.object.decode(errors="replace")) from error


def _connect_for(statement: Statement) -> Connection:
    connection = connect(_FOLDER)  # which closes itself once nothing refers to it
    if statement.database:
        connection.query(f"USE {_quote(statement.database, '`')}")
    if statement.settings:
        assignments = (
            _quote(name, "`") + "=" + _quote(value, "'")
            for name, value in statement.settings.items()
        )
        connection.query(f"SET {', '.join(assignments)}")
    return connection


def _quote(text: str, mark: str) -> str:
    return mark + text.replace("\\", "\\\\").replace(mark, f"\\{mark}") + mark
