"""What has been sent of each file in a folder. It holds paths and hashes, and no text.

It only spares work. A row that it has forgotten is sent again, and merges with its first copy.
"""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec

from schemas.errors import ServiceError

_TABLES = """
CREATE TABLE IF NOT EXISTS log (id TEXT);
CREATE TABLE IF NOT EXISTS files (
    number INTEGER PRIMARY KEY, source TEXT, path BLOB, facts BLOB, UNIQUE (source, path)
);
CREATE TABLE IF NOT EXISTS rows (
    file INTEGER, digest BLOB, PRIMARY KEY (file, digest)
) WITHOUT ROWID;
"""


class Known(msgspec.Struct, kw_only=True):
    """A file, as it was when it was last read."""

    number: int = 0
    inode: int = 0
    modified_ns: int = 0
    version: str = ""  # changes with the file, and with its source's settings
    ends_rows: bool = False  # it has been seen to end with a line end
    again_at: float | None = None  # when to read it although it has not changed
    rests_until: float = 0
    missing_since: float | None = None
    problem: str = ""
    is_unread: bool = False  # the problem kept some of it from being read at all


class Memory:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    @classmethod
    @contextmanager
    def open(cls, path: Path, log_id: str) -> Iterator["Memory"]:
        """Another log has none of the rows, so then all is forgotten."""
        try:
            with closing(sqlite3.connect(path)) as database:
                database.executescript(_TABLES)
                if database.execute("SELECT id FROM log").fetchall() != [(log_id,)]:
                    with database:
                        for table in ("log", "files", "rows"):
                            database.execute(f"DELETE FROM {table}")
                        database.execute("INSERT INTO log VALUES (?)", [log_id])
                yield cls(database)
        except sqlite3.DatabaseError as error:
            raise ServiceError(
                f"Cannot use {path}: {error}. If it is damaged, delete it: the folders are then "
                "read again, and no row counts twice."
            ) from error

    def files(self, source: str) -> dict[bytes, Known]:
        rows = self._database.execute("SELECT path, facts FROM files WHERE source = ?", [source])
        return {path: msgspec.json.decode(facts, type=Known) for path, facts in rows}

    def add(self, source: str, path: bytes) -> Known:
        """It is kept with the next `save`."""
        sql = "INSERT INTO files (source, path) VALUES (?, ?)"
        return Known(number=self._database.execute(sql, [source, path]).lastrowid or 0)

    def save(self, files: Iterable[Known]) -> None:
        rows = ((msgspec.json.encode(file), file.number) for file in files)
        with self._database:
            self._database.executemany("UPDATE files SET facts = ? WHERE number = ?", rows)

    def forget(self, file: Known) -> None:
        with self._database:
            self._database.execute("DELETE FROM rows WHERE file = ?", [file.number])
            self._database.execute("DELETE FROM files WHERE number = ?", [file.number])

    def inherit(self, origins: Mapping[int, int]) -> None:
        """Gives each renamed file the rows of its earlier name. It is kept with the next `save`."""
        sql = "INSERT OR IGNORE INTO rows SELECT ?, digest FROM rows WHERE file = ?"
        self._database.executemany(sql, origins.items())

    def has_sent(self, file: Known, one: bytes, other: bytes) -> bool:
        sql = "SELECT 1 FROM rows WHERE file = ? AND digest IN (?, ?)"
        return bool(self._database.execute(sql, [file.number, one, other]).fetchone())

    def note_sent(self, file: Known, digests: Iterable[bytes]) -> None:
        """Only once Kafka has the rows."""
        with self._database:
            rows = ((file.number, digest) for digest in digests)
            self._database.executemany("INSERT OR IGNORE INTO rows VALUES (?, ?)", rows)
