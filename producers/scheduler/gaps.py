"""The stretches of time in which a source may have missed documents."""

import sqlite3

from schemas.messages.health import Gap

# A snapshot repeats a closed gap for this long, so that a lost snapshot loses no gap.
REPEAT_SECONDS = 86_400
MAX_IN_SNAPSHOT = 500


class Gaps:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._db = database

    def open(self, source: str, starts_at: int, reason: str, now: float) -> None:
        """Does nothing while the source has an open gap with that reason."""
        query = "SELECT 1 FROM gaps WHERE source = ? AND reason = ? AND ends_at IS NULL"
        if not self._db.execute(query, [source, reason]).fetchone():
            self.record(Gap(source=source, starts_at=starts_at, ends_at=None, reason=reason), now)

    def record(self, gap: Gap, now: float) -> None:
        self._db.execute(
            "REPLACE INTO gaps VALUES (?, ?, ?, ?, ?)",
            [gap.source, gap.starts_at, gap.reason, gap.ends_at, now],
        )

    def close(self, source: str, now: float) -> None:
        self._db.execute(
            "UPDATE gaps SET ends_at = ?, changed_at = ? WHERE source = ? AND ends_at IS NULL",
            [int(now), now, source],
        )

    def recent(self, now: float) -> list[Gap]:
        rows = self._db.execute(
            "SELECT source, starts_at, ends_at, reason FROM gaps"
            " WHERE ends_at IS NULL OR changed_at > ?"
            " ORDER BY ends_at IS NULL DESC, changed_at DESC, source, reason LIMIT ?",
            [now - REPEAT_SECONDS, MAX_IN_SNAPSHOT],
        )
        return [
            Gap(source=source, starts_at=starts_at, ends_at=ends_at, reason=reason)
            for source, starts_at, ends_at, reason in rows
        ]
