"""ClickHouse's embedded engine, chDB, on the `data` folder in the current one."""

import os
import sys
from pathlib import Path
from threading import Lock
from urllib.parse import urlencode

from chdb.state import connect

from moodtide.runtime.local.definitions import Definitions
from moodtide.runtime.local.protocol import Code, QueryError, Statement

_MACHINE_BYTES = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
_SERVER_SETTINGS = {
    # The defaults suit a server with a machine to itself.
    "mark_cache_size": 64 << 20,
    "background_schedule_pool_size": 4,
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
_FAILED_WRITES = (
    "SELECT 1 FROM system.events WHERE event = 'WriteBufferFromFileDescriptorWriteFailed'"
)


class Engine:
    def __init__(self) -> None:
        self._definitions = Definitions(Path(_FOLDER))
        self._defining = Lock()
        self._definitions.undo_unfinished()
        # The engine runs for as long as any connection is open.
        self._anchor = connect(f"{_FOLDER}?{urlencode(_SERVER_SETTINGS)}")

    def close(self) -> None:
        self._anchor.close()

    def end_if_a_write_failed(self) -> None:
        """chDB only counts a write that the disk refuses, and takes the cut file for a good one.

        The next start sets such parts aside, and goes back to those that a merge was to replace.
        """
        with connect(_FOLDER) as connection:
            if connection.query(_FAILED_WRITES).bytes():
                try:
                    print("The disk refused a write. Is it full?", file=sys.stderr, flush=True)
                finally:
                    os._exit(os.EX_IOERR)

    def run(self, statement: Statement) -> bytes:
        """Safe in any thread. Each has a connection of its own, so no setting outlives it."""
        if statement.verb == "DROP":  # it cannot be undone, so it must not fall within a change
            with self._defining:
                return self._run_checked(statement)
        if statement.verb not in ("CREATE", "ALTER"):
            return self._run_checked(statement)
        named = f"{statement.database} {statement.sql.decode(errors='replace')}"
        try:
            with self._defining, self._definitions.changing(named):
                return self._run_checked(statement)
        except OSError as error:
            raise QueryError.of(Code.NOT_ENOUGH_SPACE, str(error)) from error

    def _run_checked(self, statement: Statement) -> bytes:
        answer = b""
        try:
            answer = self._run(statement)
        finally:
            if not answer:  # it has written, or failed, perhaps on a cut file
                self.end_if_a_write_failed()
        return answer

    def _run(self, statement: Statement) -> bytes:
        try:
            with connect(_FOLDER) as connection:
                if statement.database:
                    connection.query(f"USE {_quote(statement.database, '`')}")
                if statement.settings:
                    assignments = (
                        _quote(name, "`") + "=" + _quote(value, "'")
                        for name, value in statement.settings.items()
                    )
                    connection.query(f"SET {', '.join(assignments)}")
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


def _quote(text: str, mark: str) -> str:
    return mark + text.replace("\\", "\\\\").replace(mark, f"\\{mark}") + mark
