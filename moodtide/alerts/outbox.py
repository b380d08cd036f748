"""The SQLite file that holds the alerts not yet accepted, and what each route has been told."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from datetime import date
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

import msgspec

from moodtide.alerts.message import Alert, QuotedPost
from moodtide.alerts.triggers import Mark
from schemas.errors import InputError

FILE_NAME = "alerts.sqlite"
VERSION = 2
_KEPT_SENT = 50
_KEPT_DAYS = 30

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
CREATE TABLE IF NOT EXISTS briefed (
    route TEXT PRIMARY KEY,
    since REAL NOT NULL,
    days BLOB NOT NULL  -- JSON
);
CREATE TABLE IF NOT EXISTS sent (
    route TEXT NOT NULL,
    title TEXT NOT NULL,
    bare_title TEXT NOT NULL,  -- which stands in after an erasure
    sent_at REAL NOT NULL,
    failure TEXT NOT NULL
);
PRAGMA user_version = {VERSION};
COMMIT;
"""
_QUEUE = "INSERT OR IGNORE INTO waiting (route, id, alert, queued_at) VALUES (?, ?, ?, ?)"


class Waiting(NamedTuple):
    route: str
    alert: Alert
    queued_at: float
    attempts: int
    failure: str  # that of the latest attempt


class Briefed(NamedTuple):
    since: float  # when the route began to want briefs
    days: list[date]  # of the latest that were queued


class Sent(NamedTuple):
    route: str
    title: str
    sent_at: float
    failure: str  # if only some of its recipients have it


class Outbox:
    """Threads may share it."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database, self._lock = database, Lock()

    @classmethod
    @contextmanager
    def open(cls, state_folder: Path) -> Iterator["Outbox"]:
        path, remedy = state_folder / FILE_NAME, "Move it away; recent events may then alert again."
        try:
            state_folder.mkdir(mode=0o700, exist_ok=True)
            database = sqlite3.connect(path, timeout=60, check_same_thread=False)
        except (OSError, sqlite3.Error) as error:
            raise InputError(f"Cannot open {path}: {error}") from error
        with closing(database):
            try:
                database.execute("PRAGMA synchronous = FULL")
                database.execute("PRAGMA secure_delete = ON")  # an alert quotes posts
                if (version := database.execute("PRAGMA user_version").fetchone()[0]) < VERSION:
                    database.executescript(_SCHEMA)
            except sqlite3.DatabaseError as error:
                raise InputError(f"Cannot use {path}: {error}. {remedy}") from error
            if version > VERSION:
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
                _QUEUE,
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

    def briefed(self, route: str, now: float) -> Briefed:
        """A route that is asked about for the first time has wanted briefs since now."""
        self._run("INSERT OR IGNORE INTO briefed VALUES (?, ?, '[]')", route, now)
        rows = self._run("SELECT since, days FROM briefed WHERE route = ?", route)
        since, days = rows[0] if rows else (now, "[]")  # the page may have removed it just now
        return Briefed(since, msgspec.json.decode(days, type=list[date]))

    def record_brief(self, route: str, day: date, brief: Alert, now: float) -> None:
        """In one transaction, it takes the place of an older one that still waits."""
        days = [*self.briefed(route, now).days, day][-_KEPT_DAYS:]
        waiting = [one.alert.facts for one in self._select("WHERE route = ?", route)]
        older = [(route, facts.id) for facts in waiting if facts.kind == brief.facts.kind]
        encode = msgspec.json.encode
        with self._lock, self._database as database:
            database.execute("UPDATE briefed SET days = ? WHERE route = ?", (encode(days), route))
            database.executemany("DELETE FROM waiting WHERE route = ? AND id = ?", older)
            database.execute(_QUEUE, (route, brief.facts.id, encode(brief), now))

    def end_briefs(self, route: str) -> None:
        self._run("DELETE FROM briefed WHERE route = ?", route)

    def note_sent(self, route: str, alert: Alert, now: float, failure: str = "") -> None:
        titles = alert.title, alert.without(()).title
        self._run("INSERT INTO sent VALUES (?, ?, ?, ?, ?)", route, *titles, now, failure)
        self._run("DELETE FROM sent WHERE rowid <= (SELECT max(rowid) FROM sent) - ?", _KEPT_SENT)

    def sent(self) -> list[Sent]:
        """The latest, newest first."""
        rows = self._run(f"SELECT {', '.join(Sent._fields)} FROM sent ORDER BY rowid DESC")
        return [Sent(*row) for row in rows]

    def rename(self, route: str, name: str) -> None:
        """The old name keeps what it was told, for a role that has yet to see the new one."""
        with self._lock, self._database as database:
            for table, columns in (("told", "marks"), ("briefed", "since, days")):
                copy = f"INSERT OR REPLACE INTO {table} SELECT ?, {columns} FROM {table}"
                database.execute(f"{copy} WHERE route = ?", (name, route))
            for table in ("waiting", "sent"):
                change = f"UPDATE OR REPLACE {table} SET route = ? WHERE route = ?"
                database.execute(change, (name, route))

    def drop(self, route: str) -> None:
        """What waits for a route that is gone must not reach a later one of its name."""
        for table in ("waiting", "sent", "briefed"):
            self._run(f"DELETE FROM {table} WHERE route = ?", route)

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
        self._run("UPDATE sent SET title = bare_title")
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
