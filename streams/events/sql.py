"""Reads the posts that stories name, and keeps the stories of each watch's last day."""

from collections.abc import Collection, Iterable, Sequence

from streams.core.grid import Key, Span
from streams.events.story_facts import Hashtag, Post, Story
from streams.store.clickhouse import Database, in_parameters
from streams.store.documents import rows_at
from streams.watches.changes import Change
from streams.watches.selection import Selection


def first_under(
    database: Database, selection: Selection, span: Span, hashtags: Collection[str]
) -> dict[str, Key]:
    """Returns the time and id of the first document that carries each hashtag."""
    return {
        hashtag: first
        for some in in_parameters(hashtags)
        for hashtag, first in database.rows(
            "SELECT arrayJoin(hashtags) AS hashtag, min((posted_at, id)) "
            f"FROM {selection.merged_during(span)} "
            "AND hashtag IN {hashtags:Array(String)} GROUP BY hashtag",
            hashtags=some,
            **selection.parameters,
        )
    }


def texts_of(
    database: Database, documents: Collection[Key], characters: int
) -> dict[str, tuple[str, str]]:
    """Returns the start of the text and the link of each document, given its time and id."""
    start = f"leftUTF8(trimLeft(concat(title, ' ', text)), {characters:d})"
    found = rows_at(database, "documents", f"{start}, url", documents)
    return {id_: (text, url) for id_, (text, url) in found.items()}


def write_stories(
    database: Database, lists: Iterable[tuple[Change, Span, int, Sequence[Story]]]
) -> None:
    """Each list comes with its span, and the rate of its sample."""
    columns = "watch", "version", "starts_at", "ends_at", "one_in", "stories"
    rows = [[one.watch, one.version, *span, *found] for one, span, *found in lists]
    database.insert("story_lists", columns, rows)


def read_stories(database: Database, watch: str) -> tuple[Span | None, int, list[Story]]:
    """Reads the stories of the watch's last 24 hours, the best first, and their sample's rate."""
    rows = database.rows(
        "SELECT starts_at, ends_at, one_in, stories FROM story_lists FINAL "
        "WHERE watch = {watch:String}",
        watch=watch,
    )
    if not rows:
        return None, 1, []
    start, end, one_in, stories = rows[0]
    return (
        (start, end),
        one_in,
        [
            story._replace(
                hashtags=[Hashtag(*tag) for tag in story.hashtags],
                first=Post(*story.first),
                typical=Post(*story.typical),
            )
            for story in map(Story._make, stories)
        ],
    )
