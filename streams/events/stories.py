"""The stories of any selection and span."""

from collections.abc import Iterator
from itertools import accumulate, islice
from typing import NamedTuple

import numpy as np

from streams.core.grid import SECONDS, Grid, Span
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

MOST_BYTES = 16 * BATCH_BYTES  # about 150,000 posts. It bounds memory
LOOKING_BACK = 7 * SECONDS["1d"]  # for the beginning of a hashtag
_QUOTED_CHARACTERS = 500
STORED_STORIES = 20


class Stories(NamedTuple):
    span: Span
    narrowed: bool  # whether that is only the end of the one asked for, which held too much
    documents: int
    background_days: int
    stories: list[Story]
    ids: list[list[str]]  # of each story's documents


def stories_of(counter: Counter, asked: Span, limit: int) -> Stories:
    span = _affordable(counter, asked)
    counted = counter.count(span)
    if not counted.documents:
        return Stories(span, span != asked, 0, 0, [], [])
    background = counter.history(background_days(span, counter.days.zone))
    clues = clues_of(counted, "hashtag", background) + clues_of(counted, "word", background)
    drafts = list(islice(_drafts(counter, span, clues), limit))

    database, hashtags = counter.database, {tag for draft in drafts for tag in draft.hashtags}
    reach = span[0] - LOOKING_BACK, span[1]
    beginnings = first_under(database, counter.selection, reach, hashtags)
    quoted = {key for draft in drafts for key in (draft.first(beginnings), draft.typical)}
    texts = texts_of(database, quoted, _QUOTED_CHARACTERS)
    grid = Grid("1h", counter.days.zone)
    stories = [draft.summarize(beginnings, texts, grid) for draft in drafts]
    ids = [draft.ids for draft in drafts]
    return Stories(span, span != asked, counted.documents, len(background), stories, ids)


def _affordable(counter: Counter, span: Span) -> Span:
    latest_first = counter.plans(counter.parts(span))[::-1]
    sizes = accumulate(plan.size // plan.parts for plan in latest_first)
    for plan, size in zip(latest_first, sizes, strict=True):
        if size > MOST_BYTES:
            return plan.times[1], span[1]
    return span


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
    stored_span, stories = read_stories(database, selection.watch)
    words = read_list(database, selection.watch, "word", span)
    if stored_span != span or not words:
        return None
    return Stories(span, False, words.documents, words.background_days, stories[:limit], [])
