"""The SQLite file that holds the alerts not yet accepted, and what each route has been told."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

import msgspec

from moodtide.alerts.message import Alert, QuotedPost
from moodtide.alerts.triggers import Mark
from schemas.errors import InputError

FILE_NAME = "alerts.sqlite"
VERSION = 1

_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS waiting (
    place INTEGER PRIMARY KEY,
    route TEXT NOT NULL,
    id TEXT NOT NULL,
    alert BLOB NOT NULL,  -- JSON
    queued_at REAL NOT NULL,
    due_at REAL NOT NULL DEFAULT 0,
    attempts INTEGER NOT NULL DEFAULT 0,
    failure TEXT NOT NULL DEFAULT '',
    UNIQUE (route, id)
);
CREATE TABLE IF NOT EXISTS told (route TEXT PRIMARY KEY, marks BLOB NOT NULL);  -- JSON
PRAGMA user_version = {VERSION};
COMMIT;
"""


class Waiting(NamedTuple):
    route: str
    alert: Alert
    queued_at: float
    attempts: int
    failure: str  # that of the latest attempt


class Outbox:
    """Threads may share it."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database, self._lock = database, Lock()

    @classmethod
    @contextmanager
    def open(cls, state_folder: Path) -> Iterator["Outbox"]:
        path, remedy = state_folder / FILE_NAME, "Move it away; recent events may then alert again."
        try:
            database = sqlite3.connect(path, timeout=60, check_same_thread=False)
        except sqlite3.Error as error:
            raise InputError(f"Cannot open {path}: {error}") from error
        with closing(database):
            try:
                database.execute("PRAGMA synchronous = FULL")
                database.execute("PRAGMA secure_delete = ON")  # an alert quotes posts
                if not (version := database.execute("PRAGMA user_version").fetchone()[0]):
                    database.executescript(_SCHEMA)
            except sqlite3.DatabaseError as error:
                raise InputError(f"Cannot use {path}: {error}. {remedy}") from error
            if version not in (0, VERSION):
                raise InputError(f"{path} was made by another version of Moodtide. {remedy}")
            yield cls(database)

    def marks(self, route: str) -> list[Mark]:
        rows = self._run("SELECT marks FROM told WHERE route = ?", route)
        return msgspec.json.decode(rows[0][0], type=list[Mark]) if rows else []

    def record(
        self, marks: Mapping[str, Sequence[Mark]], alerts: Mapping[str, Alert], now: float
    ) -> None:
        """Both are by route. One transaction, so that no event is marked and yet not queued."""
        encode = msgspec.json.Encoder(order="deterministic").encode
        with self._lock, self._database as database:
            database.executemany(
                "INSERT INTO told VALUES (?, ?) ON CONFLICT (route)"
                " DO UPDATE SET marks = excluded.marks WHERE marks != excluded.marks",
                [(route, encode(its_marks)) for route, its_marks in marks.items()],
            )
            database.executemany(
                "INSERT OR IGNORE INTO waiting (route, id, alert, queued_at) VALUES (?, ?, ?, ?)",
                [(route, alert.facts.id, encode(alert), now) for route, alert in alerts.items()],
            )

    def first_seen(self, results: Iterable[str], now: int) -> dict[str, int]:
        """When each of these was first looked at. It is kept as the marks of no route."""
        known = {mark.topic: mark.start for mark in self.marks("")}
        seen = {name: known.get(name, now) for name in results}
        if seen != known:
            marks = [Mark(topic=name, start=time, end=time) for name, time in seen.items()]
            self.record({"": marks}, {}, now)
        return seen

    def waiting(self) -> list[Waiting]:
        return self._select("ORDER BY place")

    def count_failing(self, route: str) -> int:
        return len(self._run("SELECT 1 FROM waiting WHERE route = ? AND attempts", route))

    def next_due(self, route: str, now: float) -> Waiting | None:
        """The one that has been due longest, so that those which keep failing starve none."""
        due = "WHERE route = ? AND due_at <= ? ORDER BY due_at, place LIMIT 1"
        return next(iter(self._select(due, route, now)), None)

    def accept(self, route: str, id_: str) -> None:
        self._run("DELETE FROM waiting WHERE route = ? AND id = ?", route, id_)

    def defer(self, route: str, id_: str, due_at: float, failure: str) -> None:
        change = "SET attempts = attempts + 1, due_at = ?, failure = ? WHERE route = ? AND id = ?"
        self._run(f"UPDATE waiting {change}", due_at, failure, route, id_)

    def hurry(self, route: str) -> None:
        self._run("UPDATE waiting SET due_at = 0 WHERE route = ?", route)

    def unquote(self, is_erased: Callable[[QuotedPost], bool]) -> None:
        """Takes these posts out of the alerts that still wait."""
        for route, alert, *_ in self.waiting():
            if (left := alert.without(list(filter(is_erased, alert.facts.posts)))) != alert:
                change = "UPDATE waiting SET alert = ? WHERE route = ? AND id = ?"
                self._run(change, msgspec.json.encode(left), route, alert.facts.id)

    def _select(self, clauses: str, *values: object) -> list[Waiting]:
        rows = self._run(f"SELECT {', '.join(Waiting._fields)} FROM waiting {clauses}", *values)
        return [
            Waiting(route, msgspec.json.decode(alert, type=Alert), *rest)
            for route, alert, *rest in rows
        ]

    def _run(self, sql: str, *values: object) -> list[Any]:
        with self._lock, self._database as database:
            return database.execute(sql, values).fetchall()
