"""List the stories of a range: by default, the 24 hours up to the newest document.

A story gathers rising words and hashtags that occur in the same documents. `every` sets the
range's length, unless both its ends are given.
"""

from collections.abc import Iterator, Sequence
from itertools import repeat, zip_longest
from typing import Annotated

from msgspec import Meta

from moodtide.queries.catalog.hot import Ranking, window_of
from moodtide.queries.caveats import nothing_found
from moodtide.queries.registry import JSON_ONLY, Row, query
from moodtide.queries.request import RANKING_LIMIT, Request
from moodtide.queries.results import Results
from moodtide.queries.types import Moment
from streams.core.labels import EMOTIONS
from streams.events.stories import stored_stories, stories_of
from streams.events.story_facts import Story
from streams.hotwords.counter import Counter


class StoriesRequest(Request, frozen=True, kw_only=True):
    ids: Annotated[
        bool, Meta(description="Give the ids of each story's documents, which takes longer.")
    ] = True


class StoryRow(Row, frozen=True, kw_only=True):
    words: list[str]
    hashtags: list[str]
    score: float
    documents: int
    voices: int
    polarity: float | None
    joy: float | None
    anger: float | None
    sadness: float | None
    fear: float | None
    surprise: float | None
    neutral: float | None
    first_at: Moment
    first_id: str
    first_text: str
    first_url: str
    hashtags_began_at: list[Moment]
    peak_at: Moment
    peak_documents: int
    id: str  # this and the next three are of its most typical post
    posted_at: Moment
    text: str
    url: str
    ids: Annotated[list[str], JSON_ONLY]


@query(StoriesRequest, StoryRow, most_served=100)
def stories(results: Results, request: StoriesRequest) -> Ranking[StoryRow]:
    def notes(rows: Sequence[StoryRow]) -> Iterator[str]:
        if not answer.documents:
            yield nothing_found(results, request.selection)
        elif not rows:
            yield "No words rise together in these documents."

    answer = Ranking(StoryRow, notes=notes)
    if not (span := window_of(results, request)):
        return answer
    generation, selection = results.generation, request.selection
    limit = request.limit or RANKING_LIMIT
    stored = None if request.ids else stored_stories(generation, selection, span, limit)
    found = stored or stories_of(Counter(generation, selection), span, limit)
    answer.span, answer.documents = found.span, found.documents
    answer.background_days = found.background_days
    pairs = zip(found.stories, found.ids if request.ids else repeat([]), strict=False)
    estimator = results.estimator(request.watch)
    answer.rows = [_row(results, story.adjusted(estimator), ids) for story, ids in pairs]
    if found.one_in > 1:
        answer.warnings.append(
            f"The range is large, so its stories come from one document in {found.one_in}. Their "
            "counts are estimates, their ids are those of the sample, and small ones may be missed."
        )
    if found.documents and not found.background_days:
        answer.warnings.append(
            "No earlier day is stored to compare with, so lasting topics may pass for stories."
        )
    return answer


def _row(results: Results, story: Story, ids: list[str]) -> StoryRow:
    return StoryRow(
        words=story.words,
        hashtags=[tag.hashtag for tag in story.hashtags],
        score=story.score,
        documents=story.documents,
        voices=story.voices,
        polarity=story.polarity,
        **dict(zip_longest(EMOTIONS, story.shares)),
        first_at=results.moment(story.first.posted_at),
        first_id=story.first.id,
        first_text=story.first.text,
        first_url=story.first.url,
        hashtags_began_at=[results.moment(tag.began_at) for tag in story.hashtags],
        peak_at=results.moment(story.peak_at),
        peak_documents=story.peak_documents,
        id=story.typical.id,
        posted_at=results.moment(story.typical.posted_at),
        text=story.typical.text,
        url=story.typical.url,
        ids=ids,
    )
