"""The stories of any selection and span."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from streams.core.grid import SECONDS, Grid, Span
from streams.emotion.series.stored_estimators import estimator_of
from streams.events.clues import Clue, clues_of, sight
from streams.events.grouping import Sightings
from streams.events.sql import first_under, read_stories, texts_of
from streams.events.story_facts import Documents, Draft, Story
from streams.hotwords.counter import Counter
from streams.hotwords.sql.batches import BATCH_BYTES
from streams.hotwords.sql.word_lists import read_list
from streams.hotwords.windows import background_days
from streams.store.generations import Generation
from streams.watches.selection import Selection

MOST_BYTES = 16 * BATCH_BYTES  # about 150,000 posts. It bounds memory and time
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


def stories_of(counter: Counter, span: Span, limit: int) -> Stories:
    size = sum(plan.size // plan.parts for plan in counter.plans(counter.parts(span)))
    one_in = max(-(-size // MOST_BYTES), 1)
    sample = counter.sampled(one_in)
    counted = sample.count(span)
    if not counted.documents:
        return Stories(span, one_in, 0, 0, [], [])
    background = counter.history(background_days(span, counter.days.zone))
    clues = clues_of(counted, "hashtag", background) + clues_of(counted, "word", background)
    drafts = list(islice(_drafts(sample, span, clues), limit))

    database, hashtags = counter.database, {tag for draft in drafts for tag in draft.hashtags}
    reach = span[0] - LOOKING_BACK, span[1]
    beginnings = first_under(database, counter.selection, reach, hashtags)
    quoted = {key for draft in drafts for key in (draft.first(beginnings), draft.typical)}
    texts = texts_of(database, quoted, _QUOTED_CHARACTERS)
    grid = Grid("1h", counter.days.zone)
    estimator = estimator_of(counter.generation, counter.selection.watch)
    stories = [
        draft.summarize(beginnings, texts, grid, estimator).times(one_in) for draft in drafts
    ]
    ids = [draft.ids for draft in drafts]
    return Stories(span, one_in, one_in * counted.documents, len(background), stories, ids)


def _drafts(counter: Counter, span: Span, clues: list[Clue]) -> Iterator[Draft]:
    columns, count = [], 0
    for (times, ids, moods), tally in counter.tallies(span):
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
