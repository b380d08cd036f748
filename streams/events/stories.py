"""The stories of any selection and span."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from schemas.settings.watches import ALL
from streams.core.grid import SECONDS, Grid, Key, Span
from streams.emotion.series.stored_estimators import estimator_of
from streams.events.clues import Clue, clues_of, sight
from streams.events.grouping import Sightings
from streams.events.sql import first_under, read_stories, texts_of
from streams.events.story_facts import Documents, Draft, Story
from streams.hotwords.counter import Counter
from streams.hotwords.sql.word_lists import read_list
from streams.hotwords.tree import sampling
from streams.hotwords.windows import background_days
from streams.store.generations import Generation
from streams.watches.selection import Selection

MOST_BYTES = 96_000_000  # about 150,000 posts. It bounds memory and time
LOOKING_BACK = 7 * SECONDS["1d"]  # for the beginning of a hashtag
_QUOTED_CHARACTERS = 500
STORED_STORIES = 20


class Stories(NamedTuple):
    span: Span
    one_in: int  # above 1, the span held too much: `ids` are a sample, and counts are scaled up
    documents: int
    background_days: int
    stories: list[Story]
    ids: list[list[str]]  # of each story's documents


class Drafts(NamedTuple):
    """A span's stories, before the posts and the beginnings that they name are looked up."""

    span: Span
    one_in: int
    documents: int
    background_days: int
    drafts: list[Draft]

    @property
    def reach(self) -> Span:
        """In which their hashtags' beginnings are sought."""
        return self.span[0] - LOOKING_BACK, self.span[1]

    @property
    def hashtags(self) -> set[str]:
        return {tag for draft in self.drafts for tag in draft.hashtags}


def stories_of(counter: Counter, span: Span, limit: int) -> Stories:
    found = drafts_of(counter, span, limit, MOST_BYTES)
    beginnings = first_under(counter.database, counter.selection, found.reach, found.hashtags)
    (stories,) = finished(counter.generation, [(found, beginnings)])
    return stories


def drafts_of(counter: Counter, span: Span, limit: int, most_bytes: int) -> Drafts:
    """The clues come from all the documents, and a sample of `most_bytes` is grouped by them."""
    counted = counter.count(span)
    if not counted.documents:
        return Drafts(span, 1, 0, 0, [])
    background = counter.history(background_days(span, counter.days.zone))
    clues = clues_of(counted, "hashtag", background) + clues_of(counted, "word", background)
    one_in = sampling(counter.size(span), most_bytes)
    drafts = list(islice(_drafts(counter, span, one_in, clues), limit)) if clues else []
    return Drafts(span, one_in, counted.documents, len(background), drafts)


def finished(
    generation: Generation, several: Sequence[tuple[Drafts, Mapping[str, Key]]]
) -> Iterator[Stories]:
    """Each comes with the first document under its hashtags. All share one look-up of posts."""
    quoted = {
        key
        for found, beginnings in several
        for draft in found.drafts
        for key in (draft.first(beginnings), draft.typical)
    }
    texts = texts_of(generation.database, quoted, _QUOTED_CHARACTERS)
    # A story has no watch's adjustment until it is shown.
    grid, estimator = Grid("1h", generation.analysis.zone), estimator_of(generation, ALL)
    for (span, one_in, documents, days, drafts), beginnings in several:
        stories = [
            one.summarize(beginnings, texts, grid, estimator).times(one_in) for one in drafts
        ]
        yield Stories(span, one_in, documents, days, stories, [draft.ids for draft in drafts])


def _drafts(counter: Counter, span: Span, one_in: int, clues: list[Clue]) -> Iterator[Draft]:
    columns, count = [], 0
    for block in counter.blocks(span, one_in):
        (times, ids, moods, _), tally = block.sample(one_in)
        which, documents = sight(clues, tally)
        columns.append((which, documents + count, times, ids, tally.groups + count, moods))
        count += len(ids)
    if columns:
        which, documents, *facts = map(np.concatenate, zip(*columns, strict=True))
        for grouping in Sightings(clues, which, documents).stories():
            yield Draft(grouping, Documents(*facts))


def stored_stories(
    generation: Generation, selection: Selection, span: Span, limit: int
) -> Stories | None:
    """Returns the stored list for exactly this request, if there is one. It has no ids."""
    if selection != Selection(selection.watch) or limit > STORED_STORIES:
        return None
    database = generation.database
    stored_span, one_in, stories = read_stories(database, selection.watch)
    words = read_list(database, selection.watch, "word", span)
    if stored_span != span or not words:
        return None
    return Stories(span, one_in, words.documents, words.background_days, stories[:limit], [])
