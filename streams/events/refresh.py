"""Keeps the watches' stories up to date, and the hot words that stories are made of."""

from collections.abc import Sequence

from streams.events.sql import write_stories
from streams.events.stories import STORED_STORIES, stories_of
from streams.hotwords.counter import Counter, Rest
from streams.hotwords.refresh import refresh_words
from streams.store.generations import Generation
from streams.watches.changes import Change
from streams.watches.selection import Selection


def refresh_words_and_stories(
    generation: Generation, changes: Sequence[Change], rest: Rest | None = None
) -> None:
    for watch, changed, version in changes:
        counter = Counter(generation, Selection(watch), rest)
        for window in refresh_words(counter, changed, version):
            if window.name == "last_day":
                span = window.span
                found = stories_of(counter, span, STORED_STORIES)
                write_stories(counter.database, watch, version, span, found.one_in, found.stories)
