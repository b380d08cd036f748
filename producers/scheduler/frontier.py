"""The requests of every source: held, queued, leased, done or failed."""

import math
import secrets
import sqlite3
from dataclasses import dataclass, fields
from typing import Literal

from schemas.formats.addresses import origin
from schemas.messages.crawl import Expected, Request

Lane = tuple[str, str]  # a source and an origin: the unit in which requests take turns
Role = Literal[
    "",  # not a site's page
    "start",  # a list that is read in every poll
    "head",  # the first page of a list, a feed or a sitemap
    "archive",  # a later page of a list
    "article",
    "part",  # a later page of an article
    "alias",  # a second address of an article
]


@dataclass
class Entry:
    """A row of the `requests` table. Its schema explains the columns."""

    id: int
    source: str
    url: str
    form: str
    layout: Expected
    context: str
    depth: int
    target: str
    origin: str
    poll: int
    priority: float = 0
    etag: str = ""
    last_modified: str = ""
    sends_form: bool = True
    hops: int = 0
    attempts: int = 0
    strikes: int = 0
    state: Literal["held", "queued", "leased", "done", "failed"] = "held"
    due_at: float = 0
    node: str = ""
    lease: int = 0
    role: Role = ""
    spelling: str | None = None
    cluster: str = ""
    suspect: bool = False
    found_in: int = 0
    changed_at: int | None = None
    asked_at: float = 0
    asked_in: int = 0
    reads: int = 0
    rest: float = 0
    due_in: int = 0
    digest: int | None = None

    @property
    def address(self) -> str:
        return self.url.partition("#")[0]

    @property
    def is_under_way(self) -> bool:
        return self.state in ("queued", "leased")

    @property
    def is_open(self) -> bool:
        return self.state == "held" or self.is_under_way


_COLUMNS = [column.name for column in fields(Entry)]
_SAVE = f"REPLACE INTO requests ({', '.join(_COLUMNS)}) VALUES (:{', :'.join(_COLUMNS)})"
_OPEN = "state IN ('queued', 'leased')"
_QUEUED_IN_LANE = "source = ? AND origin = ? AND state = 'queued'"
_HELD_IN_LANE = "source = ? AND origin = ? AND state = 'held'"


class Frontier:
    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database
        query = "SELECT source, origin FROM requests WHERE state IN ('held', 'queued')"
        self._lanes: dict[Lane, None] = dict.fromkeys(database.execute(query))

    def queue(self, source: str, request: Request, depth: int, poll: int, priority: float) -> None:
        """Starts the request afresh, whatever was known of it."""
        url, form, context = request.url, request.form, request.context
        self._replace(source, url, form, request.layout, context, depth, priority, poll)

    def queue_robots(self, source: str, url: str, poll: int) -> None:
        """Queues a robots.txt ahead of every page."""
        self._replace(source, url, "", "robots", "", -1, math.inf, poll)

    def find(self, source: str, url: str, form: str = "") -> Entry | None:
        return self.first("source = ? AND url = ? AND form = ?", source, url, form)

    def save(self, entry: Entry) -> None:
        self.database.execute(_SAVE, vars(entry))
        if entry.state in ("held", "queued"):
            self._lanes.setdefault((entry.source, entry.origin))

    def requeue(self, entry: Entry, due_at: float = 0) -> None:
        entry.state, entry.due_at = "queued", due_at
        self.save(entry)

    def close(self, entry: Entry, state: Literal["done", "failed"]) -> None:
        entry.state = state
        self.save(entry)

    def lanes(self) -> list[Lane]:
        """Lists the lanes with held or queued requests, the least recently served first."""
        for lane in list(self._lanes):
            if not self.first(_QUEUED_IN_LANE, *lane) and not self.first(_HELD_IN_LANE, *lane):
                del self._lanes[lane]
        return list(self._lanes)

    def next(self, lane: Lane, now: float) -> Entry | None:
        """Returns the lane's next request: by priority, and then breadth-first."""
        order = "priority DESC, depth, id"
        return self.first(f"{_QUEUED_IN_LANE} AND due_at <= ? ORDER BY {order}", *lane, now)

    def lease(self, entry: Entry, node: str, start_by: float) -> None:
        entry.state, entry.node, entry.due_at = "leased", node, start_by
        entry.lease = secrets.randbits(63)  # unlike any in the log, even of an earlier frontier
        self.save(entry)
        lane = (entry.source, entry.origin)
        self._lanes[lane] = self._lanes.pop(lane, None)

    def leases(self) -> list[Entry]:
        return self.select("state = 'leased'")

    def leased(self, lease: int) -> Entry | None:
        return self.first("state = 'leased' AND lease = ?", lease)

    def leased_origins(self) -> list[str]:
        rows = self.database.execute("SELECT DISTINCT origin FROM requests WHERE state = 'leased'")
        return [found for (found,) in rows]

    def latest_article(self, source: str) -> Entry | None:
        """Returns the article that was read most recently."""
        condition = "source = ? AND role = 'article' AND state = 'done' AND reads"
        return self.first(f"{condition} ORDER BY asked_at DESC", source)

    def has_work(self, source: str) -> bool:
        return self.first(f"source = ? AND {_OPEN}", source) is not None

    def count_open(self, source: str) -> int:
        return sum(self.count(f"source = ? AND {one}", source) for one in (_OPEN, "state = 'held'"))

    def abandon(self, lane: Lane) -> None:
        for waiting in (_QUEUED_IN_LANE, _HELD_IN_LANE):
            self.database.execute(f"UPDATE requests SET state = 'failed' WHERE {waiting}", lane)

    def forget_lists(self, source: str) -> None:
        self.database.execute(
            "DELETE FROM requests WHERE source = ? AND layout != 'site_article'", [source]
        )
        self.database.execute("DELETE FROM lessons WHERE source = ?", [source])

    def forget_unfinished(self, source: str) -> None:
        self.database.execute("DELETE FROM requests WHERE source = ? AND state != 'done'", [source])

    def _replace(self, source: str, url: str, *values: object) -> None:
        self.database.execute(
            "REPLACE INTO requests"
            " (source, url, target, origin, form, layout, context, depth, priority, poll)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            [source, url, url, origin(url), *values],
        )
        self._lanes.setdefault((source, origin(url)))

    def count(self, condition: str, *values: object) -> int:
        query = f"SELECT count(*) FROM requests WHERE {condition}"
        return int(self.database.execute(query, values).fetchone()[0])

    def first(self, condition: str, *values: object) -> Entry | None:
        return next(iter(self.select(f"{condition} LIMIT 1", *values)), None)

    def select(self, condition: str, *values: object) -> list[Entry]:
        query = f"SELECT {', '.join(_COLUMNS)} FROM requests WHERE {condition}"
        return [Entry(*row) for row in self.database.execute(query, values)]
