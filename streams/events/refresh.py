"""Keeps a watch's stories up to date, together with the hot words that they are made of."""

from collections.abc import Collection

from streams.events.sql import write_stories
from streams.events.stories import STORED_STORIES, stories_of
from streams.hotwords.counter import Counter, Rest
from streams.hotwords.refresh import refresh_words
from streams.store.generations import Generation
from streams.watches.selection import Selection


def refresh_words_and_stories(
    generation: Generation,
    watch: str,
    touched: Collection[int],
    erased: Collection[int],
    version: int,
    rest: Rest | None = None,
) -> None:
    """`touched` and `erased` are the starts of the 5-minute buckets that changed."""
    counter = Counter(generation, Selection(watch), rest)
    for window in refresh_words(counter, touched, erased, version):
        if window.name == "last_day":
            found = stories_of(counter, window.span, STORED_STORIES)
            write_stories(generation.database, watch, version, found.span, found.stories)
