"""A site's part of the frontier: held links, lists that are due again, and learnt values."""

import math
from typing import Generic, Literal, TypeVar

import msgspec

from producers.scheduler.frontier import Entry, Role
from producers.scheduler.progress import MAX_STRIKES, Poll
from producers.sources.urls import spelling_of
from schemas.formats.addresses import origin
from schemas.messages.crawl import Request

# The priorities of held requests. The crawl's order ranks its links from ORDERED up.
FIRST, ORDERED, LAST, REVISIT = 2.0**62, 0, -1, -2

_PART = "#part"

Value = TypeVar("Value")
Topic = Literal["groups", "barren", "parameters"]

# A list rests for some polls between visits: longer after each, and for one after a change.
SLOWING = 1.5
FIRST_REST = {"start": 1, "head": 1, "archive": 16}
LONGEST_REST = {"start": 1, "head": 8, "archive": 1024}
# At most so many are read again in one poll.
LIVELY_LISTS, OVERDUE_LISTS, ARCHIVE_LISTS, REVISITED_ARTICLES = 200, 50, 10, 500


class Backlog:
    def __init__(self, poll: Poll) -> None:
        self._poll = poll
        self._source = poll.source
        self._frontier = poll.frontier
        self._db = poll.frontier.database

    def known(self, link: Request) -> Entry | None:
        """Finds the link's entry under any spelling of its address that has not proved dead."""
        condition = "source = ? AND spelling = ? AND form = ?"
        twins = self._frontier.select(condition, self._source, spelling_of(link.url), link.form)
        exact = (twin for twin in twins if twin.url == link.url)
        alive = (twin for twin in twins if twin.is_open or twin.reads)
        return next(exact, None) or next(alive, None)

    def new(self, link: Request, depth: int, role: Role) -> Entry:
        """Makes an entry, which is stored when it is first saved."""
        (last,) = self._db.execute("SELECT coalesce(max(id), 0) FROM requests").fetchone()
        return Entry(
            id=last + 1,
            source=self._source,
            url=link.url,
            form=link.form,
            layout=link.layout,
            context=link.context,
            depth=depth,
            target=link.url,
            origin=origin(link.url),
            poll=self._poll.progress.poll,
            role=role,
            spelling=spelling_of(link.url),
            found_in=self._poll.progress.poll,
            changed_at=link.changed_at,
        )

    def start(self, request: Request, role: Role) -> Entry:
        """Makes a start page's entry, in place of whatever was known at its address."""
        if known := self._poll.find(request):
            self.drop(known)
        return self.new(request, 0, role)

    def part(self, link: Request, depth: int) -> Entry | None:
        """Makes the entry for an article's later page, unless a node has that request already.

        It stands apart from the entry that a list's link to the same address would make.
        """
        url = link.url + _PART
        if known := self._frontier.find(self._source, url):
            if known.state == "leased":
                return None
            self.drop(known)
        entry = self.new(link, depth, "part")
        entry.url, entry.spelling, entry.priority = url, None, FIRST
        return entry

    def hold(self, entry: Entry, priority: float) -> None:
        """Resets an entry's redirects and retries, and holds it. It keeps its validators."""
        if entry.hops:
            entry.target, entry.origin, entry.sends_form = entry.address, origin(entry.url), True
        if entry.state != "held":
            entry.poll = self._poll.progress.poll
        entry.state, entry.priority, entry.hops, entry.attempts = "held", priority, 0, 0
        self._frontier.save(entry)

    def drop(self, entry: Entry) -> None:
        self._db.execute("DELETE FROM requests WHERE id = ?", [entry.id])

    def best(self, at: str) -> Entry | None:
        """Returns an origin's first held entry: by priority, and then breadth-first."""
        condition = "source = ? AND origin = ? AND state = 'held' ORDER BY priority DESC, depth, id"
        return self._frontier.first(condition, self._source, at)

    def best_of(self, cluster: str, at: str) -> Entry | None:
        condition = (
            "source = ? AND origin = ? AND cluster = ? AND state = 'held' AND cluster != ''"
            f" AND +priority = {ORDERED} ORDER BY depth, id"  # the plus keeps to this index
        )
        return self._frontier.first(condition, self._source, at, cluster)

    def clusters(self) -> list[tuple[str, str, int]]:
        """Each origin's groups of held links, with their least depth."""
        query = (
            "SELECT origin, cluster, min(depth) FROM requests WHERE source = ? AND state = 'held'"
            " AND cluster != '' GROUP BY origin, cluster ORDER BY min(id)"
        )
        return self._db.execute(query, [self._source]).fetchall()

    def has_held(self) -> bool:
        return self._frontier.first("source = ? AND state = 'held'", self._source) is not None

    def left_over(self) -> int:
        """Counts the held entries, except articles that only wait to be revisited."""
        condition = "source = ? AND state = 'held' AND priority > ?"
        return self._frontier.count(condition, self._source, REVISIT)

    def in_flight(self) -> int:
        return self._frontier.count("state = 'leased' AND +source = ?", self._source)

    def lists(self, role: Role, due_in: float, order: str, limit: int) -> list[Entry]:
        """Returns the due lists that were requested before, and are not under way."""
        condition = (
            "source = ? AND layout != 'site_article' AND role = ? AND due_in <= ?"
            " AND (asked_at OR state = 'failed')"
            f" AND state NOT IN ('queued', 'leased') ORDER BY {order}, id LIMIT ?"
        )
        return self._frontier.select(condition, self._source, role, due_in, limit)

    def articles(self, asked_before: float, limit: int) -> list[Entry]:
        condition = (
            "source = ? AND role = 'article' AND state = 'done' AND asked_at <= ? AND reads"
            " ORDER BY asked_at LIMIT ?"
        )
        return self._frontier.select(condition, self._source, asked_before, limit)

    def given_up(self) -> list[Entry]:
        """Returns the entries that earlier polls gave up, and that deserve another try."""
        condition = "source = ? AND state = 'failed' AND role != '' AND poll < ? AND strikes < ?"
        return self._frontier.select(condition, self._source, self._poll.progress.poll, MAX_STRIKES)

    def has_twin(self, entry: Entry) -> bool:
        """Whether another list links to just the same articles."""
        condition = "source = ? AND digest = ? AND id != ?"
        return self._frontier.first(condition, self._source, entry.digest, entry.id) is not None

    def forget(self) -> None:
        """Keeps only the articles that were read. They count as new to the next list."""
        self._frontier.forget_lists(self._source)
        self._db.execute("DELETE FROM requests WHERE source = ? AND NOT reads", [self._source])
        self._db.execute("UPDATE requests SET found_in = 0 WHERE source = ?", [self._source])


class Lessons(Generic[Value]):
    """A dictionary that outlives the scheduler. A change writes one row."""

    def __init__(self, poll: Poll, topic: Topic, kind: type[Value]) -> None:
        self._db, self._owner = poll.frontier.database, (poll.source, topic)
        query = "SELECT key, value FROM lessons WHERE source = ? AND topic = ? ORDER BY key"
        self.known = {
            key: msgspec.json.decode(value, type=kind)
            for key, value in self._db.execute(query, self._owner)
        }

    def keep(self, key: str, value: Value) -> None:
        self.known[key] = value
        row = [*self._owner, key, msgspec.json.encode(value).decode()]
        self._db.execute("REPLACE INTO lessons VALUES (?, ?, ?, ?)", row)


def schedule(entry: Entry, poll: int) -> None:
    """Sets a list's next visit as it is requested, so one that never answers slows down too."""
    rest = entry.rest * SLOWING or FIRST_REST[entry.role]
    entry.rest = min(rest, LONGEST_REST[entry.role])
    entry.due_in = poll + int(entry.rest)


def quicken(entry: Entry, poll: int) -> None:
    entry.rest, entry.due_in = 1, poll + 1


def due_lists(backlog: Backlog, poll: int, wakes_heads: bool) -> list[Entry]:
    """Returns the lists to read again, the most overdue first. A 304 on one hides no other."""
    heads_by = math.inf if wakes_heads else poll
    found = [
        *backlog.lists("start", poll, "due_in", -1),
        *backlog.lists("head", heads_by, "rest, due_in", LIVELY_LISTS),
        *backlog.lists("head", heads_by, "due_in", OVERDUE_LISTS),
        *backlog.lists("archive", poll, "due_in", ARCHIVE_LISTS),
    ]
    return sorted({entry.id: entry for entry in found}.values(), key=lambda entry: entry.due_in)
