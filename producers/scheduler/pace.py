"""When each host may be asked again. It is stored, so that a restart cannot hurry a host."""

import sqlite3


class Pace:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._db = database
        self._pauses: dict[str, float] = {}

    def ask_for(self, name: str, pause: float) -> None:
        self._pauses[name] = max(self.pause(name), pause)

    def pause(self, name: str) -> float:
        """Returns the longest pause that any of the host's sources asks for."""
        return self._pauses.get(name, 0)

    def use(self, name: str, now: float) -> None:
        self._db.execute(
            "INSERT INTO hosts (host, used_at) VALUES (?1, ?2)"
            " ON CONFLICT (host) DO UPDATE SET used_at = ?2",
            [name, now],
        )

    def close(self, name: str, until: float) -> None:
        self._db.execute(
            "INSERT INTO hosts (host, closed_until) VALUES (?1, ?2)"
            " ON CONFLICT (host) DO UPDATE SET closed_until = max(closed_until, ?2)",
            [name, until],
        )

    def closed_until(self, name: str) -> float:
        return self._times(name)[1]

    def opens_at(self, name: str, pause: float) -> float:
        used_at, closed_until = self._times(name)
        return max(closed_until, used_at + pause if pause else 0)

    def _times(self, name: str) -> tuple[float, float]:
        query = "SELECT used_at, closed_until FROM hosts WHERE host = ?"
        return self._db.execute(query, [name]).fetchone() or (0, 0)
