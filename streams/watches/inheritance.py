"""Gives a comment the watches of its post, whichever of the two is stored first.

A comment's `root` merges to the greatest precedence that its post has had, and an inherited stamp
counts only with the one that it was made for. Whoever stores a comment then reads its post, and
whoever stores a post then reads its comments, so at least one of the two sees both.
"""

from collections.abc import Sequence

from schemas.matcher import Folded
from schemas.settings.watches import ALL
from streams.store.clickhouse import Database, in_parameters
from streams.store.documents import Addition, write_additions
from streams.store.threads import (
    Comment,
    Places,
    comments_at,
    comments_where,
    places_in_threads,
    posts_of,
    under,
)
from streams.watches.changes import Touched, together, touched_by
from streams.watches.stamps import Stamper

_ERASED = 2**64 - 1  # above the precedence of any version


def follow_threads(database: Database, stamper: Stamper, stored: Places) -> Touched:
    """Call it once these documents are stored. Returns where comments have joined or left."""
    if not stamper.thread_matcher.is_needed:
        return {}
    touched = _write(database, _gains(database, stamper, comments_at(database, stored)))
    for ids in in_parameters(stored):
        for places in places_in_threads(database, "root_id IN {roots:Array(String)}", roots=ids):
            additions = _inheritances(database, stamper, comments_at(database, places))
            touched = together([touched, _write(database, additions)])
    return touched


def stamp_comments(database: Database, stamper: Stamper, condition: str) -> Touched:
    """For watches that came late. Their posts may be of any time, and need no stamp yet."""
    portions = comments_where(database, condition) if stamper.thread_matcher.is_needed else ()
    return together(_write(database, _gains(database, stamper, some)) for some in portions)


def disinherit(database: Database, erased: str) -> None:
    """Takes what they inherited from the comments of the copies that meet this condition."""
    for places in places_in_threads(database, f"{under(erased)} AND NOT {erased}"):
        write_additions(
            database,
            [
                Addition(one.posted_at, one.id, (), (), root=(one.root_id, _ERASED))
                for one in comments_at(database, places)
            ],
        )


def _inheritances(database: Database, stamper: Stamper, comments: list[Comment]) -> list[Addition]:
    """One for each comment whose post is stored. Even one with no stamps makes older ones lapse."""
    posts = {
        id_: (post.precedence, stamper.thread_matcher.claims(Folded(post.text, post.prose)))
        for id_, post in posts_of(database, comments)
    }
    return [
        stamper.inheritance(one, *posts[one.root_id]) for one in comments if one.root_id in posts
    ]


def _gains(database: Database, stamper: Stamper, comments: list[Comment]) -> list[Addition]:
    return [one for one in _inheritances(database, stamper, comments) if one.stamps]


def _write(database: Database, additions: Sequence[Addition]) -> Touched:
    times = write_additions(database, additions)
    touched = touched_by(database, {one.id for one in additions}, times)
    return {watch: buckets for watch, buckets in touched.items() if watch != ALL}
