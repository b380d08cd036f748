"""Keeps a watch's events and stories up to date, and the hot words that stories are made of."""

from collections.abc import Collection

from streams.events.bursts.refresh import refresh_events
from streams.events.sql import write_stories
from streams.events.stories import STORED_STORIES, stories_of
from streams.hotwords.counter import Counter, Rest
from streams.hotwords.refresh import refresh_words
from streams.store.generations import Generation
from streams.watches.selection import Selection


def refresh_events_and_words(
    generation: Generation,
    watch: str,
    touched: Collection[int],
    erased: Collection[int],
    version: int,
    rest: Rest | None = None,
) -> None:
    """`touched` and `erased` are the starts of the 5-minute buckets that changed."""
    refresh_events(generation, watch, {*touched, *erased}, version, rest)
    refresh_words_and_stories(generation, watch, touched, erased, version, rest)


def refresh_words_and_stories(
    generation: Generation,
    watch: str,
    touched: Collection[int],
    erased: Collection[int],
    version: int,
    rest: Rest | None = None,
) -> None:
    counter = Counter(generation, Selection(watch), rest)
    for window in refresh_words(counter, touched, erased, version):
        if window.name == "last_day":
            span = window.span
            found = stories_of(counter, span, STORED_STORIES)
            write_stories(counter.database, watch, version, span, found.one_in, found.stories)
