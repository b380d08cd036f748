"""New values for messages in the local Kafka's log, which are written just before it next starts.

Kafka cannot change a message, and compaction needs keys that pages do not have. Editing its files
keeps every offset and time, and so all that refers to them.
"""

import os
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import xxhash

from moodtide.runtime.local.segments import rewritten
from schemas.errors import ServiceError

_NO_END = 2**63 - 1


class Edit(NamedTuple):
    topic: str
    partition: int
    offset: int
    old: bytes
    new: bytes


class Edits:
    """A SQLite file in Kafka's folder. It holds no old value, and is there until all is done."""

    def __init__(self, folder: Path) -> None:
        self._data = folder / "data"
        self._file = folder / "edits.sqlite"
        self._draft = folder / "edits.new"
        self._segment_draft = folder / "segment.new"

    @property
    def are_waiting(self) -> bool:
        return self._file.exists()

    def leave(self, edits: Iterable[Edit]) -> int:
        """Leaves all of them for the next start, or if it is cut off none. Returns how many."""
        rows = (
            (f"{one.topic}-{one.partition}", one.offset, xxhash.xxh3_128_digest(one.old), one.new)
            for one in edits
        )
        self._draft.unlink(missing_ok=True)
        try:
            with closing(sqlite3.connect(self._draft)) as database, database:
                database.execute("PRAGMA journal_mode = OFF")
                database.execute("CREATE TABLE edits (log, at, old, new, PRIMARY KEY (log, at))")
                count = database.executemany("INSERT INTO edits VALUES (?, ?, ?, ?)", rows).rowcount
            if count > 0:
                self._draft.replace(self._file)
        except sqlite3.OperationalError as error:
            raise ServiceError(
                f"Cannot write {self._draft}: {error}. Mend this, and erase again."
            ) from error
        finally:
            self._draft.unlink(missing_ok=True)
        return max(count, 0)

    def apply(self) -> None:
        """Only while Kafka is down. It can be cut off at any moment, and run again."""
        if not self.are_waiting:
            return
        with closing(sqlite3.connect(self._file)) as database:
            for (log,) in database.execute("SELECT DISTINCT log FROM edits").fetchall():
                starts = sorted(int(path.stem) for path in (self._data / log).glob("*.log"))
                for start, end in pairwise([*starts, _NO_END]):
                    if _any_among(database, log, range(start, end)):
                        try:
                            self._rewrite(database, self._data / log / f"{start:020d}.log")
                        finally:  # or it would keep a full disk full
                            self._segment_draft.unlink(missing_ok=True)
        self._file.unlink()

    def drop_expired(self) -> None:
        """Kafka renames an expired segment, and would delete it a minute later."""
        for path in self._data.glob("*/*.log.deleted"):
            path.unlink(missing_ok=True)

    def _rewrite(self, database: sqlite3.Connection, segment: Path) -> None:
        log = segment.parent.name

        def edit(offset: int, value: bytes) -> bytes:
            """Only the very message that was read is replaced, whatever has become of the log."""
            query = "SELECT new FROM edits WHERE log = ? AND at = ? AND old = ?"
            row = database.execute(query, [log, offset, xxhash.xxh3_128_digest(value)]).fetchone()
            return row[0] if row else value

        with segment.open("rb") as old, self._segment_draft.open("wb") as new:
            new.writelines(rewritten(old, lambda among: _any_among(database, log, among), edit))
            new.flush()
            os.fsync(new.fileno())
        # The indexes hold positions in the file. Kafka builds them again if they are missing.
        for suffix in (".index", ".timeindex"):
            segment.with_suffix(suffix).unlink(missing_ok=True)
        _sync(segment.parent)
        self._segment_draft.replace(segment)
        _sync(segment.parent)


def _any_among(database: sqlite3.Connection, log: str, offsets: range) -> bool:
    query = "SELECT 1 FROM edits WHERE log = ? AND at >= ? AND at < ? LIMIT 1"
    return bool(database.execute(query, [log, offsets.start, offsets.stop]).fetchone())


def _sync(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
