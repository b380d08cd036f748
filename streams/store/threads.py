"""Finds the comments of a post, and the post of a comment."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from producers.sources.weibo.ids import time_of
from streams.store.clickhouse import Database, in_parameters
from streams.store.documents import Searched
from streams.store.portions import Portions

COMMENTS_A_READ = 5000

Places = Mapping[str, int]  # by id, a time that some copy of the document has

_AT_PLACES = (
    "id IN {ids:Array(String)} AND posted_at IN ("
    "SELECT toDateTime(arrayJoin({times:Array(UInt32)}), 'UTC') "
    "UNION ALL SELECT posted_at FROM stated_times WHERE id IN {ids:Array(String)})"
)
_IS_COMMENT = "root_id != '' AND tupleElement(folded, 'precedence') > 0"


class Comment(NamedTuple):
    posted_at: int
    id: str
    root_id: str
    version: Searched


def has_comments(database: Database) -> bool:
    return bool(database.value("SELECT count() FROM threads"))


def posts_of(database: Database, comments: list[Comment]) -> Iterator[tuple[str, Searched]]:
    """Yields the id and the winning version of each of their posts that is stored."""
    places = {root: _time_in(root) for root in {comment.root_id for comment in comments}}
    for parameters in _in_parameters(places):
        sql = f"SELECT id, folded FROM merged WHERE {_AT_PLACES} AND present"
        yield from ((id_, Searched(*one)) for id_, one in database.rows(sql, **parameters))


def comments_at(database: Database, places: Places) -> list[Comment]:
    """Those of these documents that are comments. One that is moving may come at both times."""
    return [
        comment
        for parameters in _in_parameters(places)
        for comment in _read(database, _AT_PLACES, **parameters)
    ]


def comments_where(database: Database, condition: str) -> Iterator[list[Comment]]:
    """Yields them a bounded number at a time. The condition is on `posted_at` and `id`."""
    if has_comments(database):
        for portion in Portions(
            database, "merged", f"{condition} AND root_id != ''", COMMENTS_A_READ
        ):
            yield _read(database, f"{portion} AND present")


def places_in_threads(
    database: Database, condition: str, /, **parameters: object
) -> Iterator[dict[str, int]]:
    """Yields the places of the comments in these rows of `threads`, a bounded number at a time."""
    for portion in Portions(database, "threads", condition, COMMENTS_A_READ, **parameters):
        rows = database.rows(f"SELECT id, posted_at FROM threads WHERE {portion}", **parameters)
        yield {row[0]: row[1] for row in rows}


def under(posts: str) -> str:
    """SQL for the rows of `threads` whose post has a copy that meets this condition."""
    commented = "id IN (SELECT root_id FROM threads)"
    return f"root_id IN (SELECT id FROM copies WHERE {commented} AND {posts})"


def with_comments(copies: str) -> str:
    """SQL for the copies that meet this condition, and for those of their comments."""
    return f"({copies} OR id IN (SELECT id FROM threads WHERE {under(copies)}))"


def _read(database: Database, condition: str, /, **parameters: object) -> list[Comment]:
    rows = database.rows(
        f"SELECT posted_at, id, root_id, folded FROM merged WHERE {condition} AND {_IS_COMMENT}",
        **parameters,
    )
    return [Comment(time, id_, root, Searched(*one)) for time, id_, root, one in rows]


def _in_parameters(places: Places) -> Iterator[dict[str, object]]:
    """In order of time, so that no two queries read the same rows."""
    for ids in in_parameters(sorted(places, key=places.__getitem__)):
        yield {"ids": ids, "times": sorted({places[id_] for id_ in ids})}


def _time_in(id_: str) -> int:
    """Only a mid gives its time. Every other document's is in `stated_times`."""
    return (id_.isdecimal() and len(id_) <= 20 and time_of(int(id_))) or 0
