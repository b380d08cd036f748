"""The SQLite file that holds everything the scheduler must not forget."""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from schemas.errors import InputError

VERSION = 1
# Long enough for a scheduler that was just killed to be gone.
LOCK_WAIT_SECONDS = 1

_SCHEMA = f"""
BEGIN;
CREATE TABLE offsets (topic TEXT PRIMARY KEY, next_offset INTEGER NOT NULL);
CREATE TABLE requests (
    id INTEGER PRIMARY KEY,
    source TEXT NOT NULL,
    url TEXT NOT NULL,
    form TEXT NOT NULL,
    layout TEXT NOT NULL,
    context TEXT NOT NULL,
    depth INTEGER NOT NULL,
    priority REAL NOT NULL,  -- the highest goes first
    etag TEXT NOT NULL DEFAULT '',  -- while it has this or the next, a request is conditional
    last_modified TEXT NOT NULL DEFAULT '',
    target TEXT NOT NULL,  -- the url, or where redirects have led
    origin TEXT NOT NULL,  -- of the target
    sends_form INTEGER NOT NULL DEFAULT 1,  -- most redirects turn a POST into a GET
    hops INTEGER NOT NULL DEFAULT 0,
    attempts INTEGER NOT NULL DEFAULT 0,
    strikes INTEGER NOT NULL DEFAULT 0,  -- polls in which it was given up
    poll INTEGER NOT NULL,  -- the latest in which it was queued
    state TEXT NOT NULL DEFAULT 'queued',  -- or held (not yet admitted), leased, done or failed
    due_at REAL NOT NULL DEFAULT 0,  -- queued: not before; leased: start by, on the node's clock
    node TEXT NOT NULL DEFAULT '',
    lease INTEGER NOT NULL DEFAULT 0,
    -- The rest is for sites.
    role TEXT NOT NULL DEFAULT '',
    spelling TEXT,  -- what the spellings of its url have in common
    cluster TEXT NOT NULL DEFAULT '',  -- its group in a focused crawl
    suspect INTEGER NOT NULL DEFAULT 0,  -- the list that gave it had nothing new
    found_in INTEGER NOT NULL DEFAULT 0,  -- the poll that first met it
    changed_at INTEGER,  -- as a feed or a sitemap states it
    asked_at REAL NOT NULL DEFAULT 0,  -- when it was last admitted
    asked_in INTEGER NOT NULL DEFAULT 0,  -- and in which poll
    reads INTEGER NOT NULL DEFAULT 0,
    rest REAL NOT NULL DEFAULT 0,  -- a list's polls between readings
    due_in INTEGER NOT NULL DEFAULT 0,  -- the poll of its next
    digest INTEGER,  -- of the articles that a list links to
    UNIQUE (source, url, form)
);
CREATE INDEX queue ON requests (source, origin, priority DESC, depth, id) WHERE state = 'queued';
CREATE INDEX leases ON requests (lease) WHERE state = 'leased';
CREATE INDEX open ON requests (source) WHERE state IN ('queued', 'leased');
CREATE INDEX failures ON requests (source, origin) WHERE state = 'failed';
CREATE INDEX lists ON requests (source) WHERE layout != 'site_article';
CREATE INDEX backlog ON requests (source, origin, priority DESC, depth, id) WHERE state = 'held';
CREATE INDEX clusters ON requests (source, origin, cluster, depth, id)
    WHERE state = 'held' AND cluster != '';
CREATE INDEX spellings ON requests (source, spelling) WHERE spelling IS NOT NULL;
CREATE INDEX digests ON requests (source, digest) WHERE digest IS NOT NULL;
CREATE INDEX revisits ON requests (source, asked_at) WHERE role = 'article' AND state = 'done';
CREATE TABLE lessons (  -- what a crawl has learnt of a site
    source TEXT NOT NULL,
    topic TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL,  -- JSON
    PRIMARY KEY (source, topic, key)
);
CREATE TABLE hosts (
    host TEXT PRIMARY KEY,
    used_at REAL NOT NULL DEFAULT 0,  -- a pause counts from here
    closed_until REAL NOT NULL DEFAULT 0  -- as the host has asked
);
CREATE TABLE sources (name TEXT PRIMARY KEY, progress TEXT NOT NULL, memory TEXT NOT NULL);
CREATE TABLE gaps (
    source TEXT NOT NULL,
    starts_at INTEGER NOT NULL,
    reason TEXT NOT NULL,
    ends_at INTEGER,
    changed_at REAL NOT NULL,
    PRIMARY KEY (source, starts_at, reason)
);
PRAGMA user_version = {VERSION};
COMMIT;
"""

log = logging.getLogger(__name__)


@contextmanager
def open_frontier(path: Path) -> Iterator[sqlite3.Connection]:
    """Holds the file's lock until it is closed, or the process dies."""
    remedy = "Move it away to start the crawl afresh; no document will count twice."
    try:
        path.parent.mkdir(mode=0o700, exist_ok=True)
        database = sqlite3.connect(path, timeout=LOCK_WAIT_SECONDS)
    except (OSError, sqlite3.Error) as error:
        raise InputError(f"Cannot open {path}: {error}") from error
    with closing(database):
        try:
            database.execute("PRAGMA locking_mode = EXCLUSIVE")
            database.execute("PRAGMA journal_mode = WAL")
            # A power cut may undo the last commits, but their offset too: they are read again.
            database.execute("PRAGMA synchronous = NORMAL")
            database.executescript("BEGIN EXCLUSIVE; COMMIT")
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if version == 0:
                database.executescript(_SCHEMA)
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise InputError(
                    f"Another scheduler is using {path}. A project has one: stop the other first."
                ) from error
            raise InputError(f"Cannot use {path}: {error}. {remedy}") from error
        if version not in (0, VERSION):
            raise InputError(f"{path} was made by another version of Moodtide. {remedy}")
        yield database


def resume(database: sqlite3.Connection, log_id: str, reports: str, end: int) -> int:
    """Returns the offset of the first report to read. `end` is that of their topic.

    A request is done only because Kafka has its page. So the crawl starts afresh if this is
    another log, or one that has lost messages.
    """
    database.execute("CREATE TABLE IF NOT EXISTS log (id TEXT NOT NULL)")
    is_another = database.execute("SELECT 1 FROM log WHERE id != ?", [log_id]).fetchone()
    start = stored_offset(database, reports)
    if is_another or (start or 0) > end:
        log.warning("Kafka may lack pages that were fetched, so every source is read again.")
        for table in ("requests", "lessons", "sources"):
            database.execute(f"DELETE FROM {table}")
        start = None
    database.execute("DELETE FROM log")
    database.execute("INSERT INTO log VALUES (?)", [log_id])
    store_offset(database, reports, start := end if start is None else start)
    return start


def stored_offset(database: sqlite3.Connection, topic: str) -> int | None:
    row = database.execute("SELECT next_offset FROM offsets WHERE topic = ?", [topic]).fetchone()
    return row[0] if row else None


def store_offset(database: sqlite3.Connection, topic: str, offset: int) -> None:
    database.execute("REPLACE INTO offsets VALUES (?, ?)", [topic, offset])
