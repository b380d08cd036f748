"""Keeps the watches' stories up to date, and the hot words that stories are made of."""

from collections.abc import Sequence

from streams.events.sql import write_stories
from streams.events.stories import STORED_STORIES, drafts_of, finished
from streams.hotwords.refresh import refresh_words
from streams.hotwords.sql.buckets import beginnings_of
from streams.store.generations import Generation
from streams.watches.changes import Change

# About 25,000 posts. These stories are found again every minute, and are only the largest.
_MOST_BYTES = 12_000_000


def refresh_words_and_stories(generation: Generation, changes: Sequence[Change]) -> None:
    database = generation.database
    for refreshed in refresh_words(generation, changes):
        drafts = [
            (change, drafts_of(counter, window.span, STORED_STORIES, _MOST_BYTES))
            for change, counter, windows in refreshed
            for window in windows
            if window.name == "last_day"
        ]
        if not drafts:
            continue
        sought = {change.watch: (found.reach, found.hashtags) for change, found in drafts}
        beginnings = beginnings_of(database, sought)
        told = finished(generation, [(found, beginnings[change.watch]) for change, found in drafts])
        write_stories(
            database,
            (
                (change, found.span, found.one_in, found.stories)
                for (change, _), found in zip(drafts, told, strict=True)
            ),
        )
