"""Writes documents to the table `copies`, and reads them back by key.

Each fetch or import of a document is one version of it, and one row. ClickHouse merges the rows
by rules that ignore their order.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

import msgspec

from schemas.settings.watches import Kind
from streams.core.grid import Key
from streams.store.clickhouse import Database, in_parameters

Pages = tuple[list[int], list[int]]  # partitions of the log, and an offset in each


class _Tuple(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """Is stored as a tuple, and is several times quicker to make than a named one."""


class Content(_Tuple, frozen=True):
    precedence: int
    title: str
    text: str
    quoted: str
    url: str


class Mood(_Tuple, frozen=True):
    precedence: int
    kind: str
    language: str
    matches: tuple[()]  # the table still has room for what `stamps` replaced
    model: str
    scored: bool
    emotion: str
    polarity: int
    shares: Sequence[int]


class Terms(_Tuple, frozen=True):
    precedence: int
    title: str
    body: str
    hashtags: list[str]
    author: int
    article: bool


class Searched(_Tuple, frozen=True):
    """All that the matcher needs of a version."""

    precedence: int
    kind: Kind
    text: str
    prose: str


class Count(NamedTuple):
    stated: bool
    fetched_at: int
    value: int


class DocumentVersion(_Tuple, frozen=True):
    posted_at: int
    id: str
    content: Content
    mood: Mood
    terms: Terms
    likes: Count
    comments: Count
    reposts: Count
    region: str
    sources: list[str]
    folded: Searched
    first_pages: Pages
    last_pages: Pages
    timed_by_id: bool
    author_lot: int
    platform: str = ""
    root_id: str = ""
    replied_id: str = ""  # the parent, unless that is the root
    stamps: Sequence[int] = ()
    ever_matched: Sequence[str] = ()


class Addition(_Tuple, frozen=True):
    """A row that adds to a stored document. It wins no merge in the columns that it leaves out."""

    posted_at: int
    id: str
    stamps: Sequence[int]
    ever_matched: Sequence[str]
    folded: Searched = Searched(0, "news", "", "")
    timed_by_id: bool = True
    root: tuple[str, int] = ("", 0)  # of a comment: its post's id, and the precedence of a version


_CARRIED_COLUMNS = ", ".join([*DocumentVersion.__struct_fields__[1:], "root"])

# Each later copy is written twice in one insert: at the earliest time, and as superseded.
_MOVE_TO_EARLIEST = f"""
    INSERT INTO copies (posted_at, {_CARRIED_COLUMNS}, superseded)
    SELECT if(moved, earliest, posted_at), {_CARRIED_COLUMNS}, NOT moved
    FROM copies
    INNER JOIN (
        SELECT id, minIf(posted_at, posted_at != 0) AS earliest FROM stated_times
        WHERE id IN {{ids:Array(String)}} GROUP BY id
    ) AS stated USING id
    ARRAY JOIN [true, false] AS moved
    WHERE posted_at IN {{times:Array(UInt32)}} AND id IN {{ids:Array(String)}}
        AND posted_at != earliest
"""


def write_versions(database: Database, versions: Sequence[DocumentVersion]) -> set[int]:
    """Returns every time at which a document may have changed, with 0 for an undated one."""
    database.insert("copies", DocumentVersion.__struct_fields__, versions)
    comments = [(one.root_id, one.posted_at, one.id) for one in versions if one.root_id]
    database.insert("threads", ["root_id", "posted_at", "id"], comments)
    stated = {(version.id, version.posted_at) for version in versions if not version.timed_by_id}
    # Of two workers that each write and then read, at least one sees the other's time.
    database.insert("stated_times", ["id", "posted_at"], list(stated))
    moved = _settle_times(database, {id_ for id_, _ in stated})
    return {version.posted_at for version in versions} | moved


def write_additions(database: Database, additions: Sequence[Addition]) -> set[int]:
    """Like `write_versions`. A document that has moved since it was read is followed."""
    database.insert("copies", Addition.__struct_fields__, additions)
    moved = _settle_times(database, {addition.id for addition in additions})
    return {addition.posted_at for addition in additions} | moved


def has_documents(database: Database) -> bool:
    return bool(database.value("SELECT count() FROM copies"))


def _settle_times(database: Database, documents: Collection[str]) -> set[int]:
    """Moves each document to its earliest stated time, and returns the times involved."""
    touched: set[int] = set()
    for ids in in_parameters(documents):
        disputed = database.rows(
            "SELECT id, groupUniqArray(posted_at) AS times FROM stated_times "
            "WHERE id IN {ids:Array(String)} GROUP BY id HAVING length(times) > 1",
            ids=ids,
        )
        if disputed:
            times = {time for _, several in disputed for time in several}
            database.run(_MOVE_TO_EARLIEST, ids=[row[0] for row in disputed], times=list(times))
            touched |= times
    return touched


def rows_at(
    database: Database, view: str, columns: str, keys: Iterable[Key]
) -> dict[str, Sequence[Any]]:
    """Reads these documents' columns, by id. One that has gone meanwhile is left out."""
    times = {id_: time for time, id_ in sorted(keys)}  # so that no two queries read the same rows
    return {
        row[0]: row[1:]
        for ids in in_parameters(times)
        for row in database.rows(
            f"SELECT id, {columns} FROM {view} "
            "WHERE posted_at IN {times:Array(UInt32)} AND id IN {ids:Array(String)}",
            times=sorted({times[id_] for id_ in ids}),
            ids=ids,
        )
    }
