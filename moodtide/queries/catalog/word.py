"""Show a word's count, rank and emotions over time, the words that come with it, or its posts.

By default it covers 28 days up to the newest document, or 48 buckets of 1h or 5m.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Annotated, Literal

from msgspec import Meta

from moodtide.queries.catalog.hot import WordRow
from moodtide.queries.catalog.posts import PostRow, posts_of, unread_cues
from moodtide.queries.catalog.trend import buckets_of, trend_row
from moodtide.queries.registry import Answer, Row, query
from moodtide.queries.request import RANKING_LIMIT, Request
from moodtide.queries.results import Results
from moodtide.queries.types import Moment
from schemas.errors import InputError
from schemas.formats.folding import simplify
from schemas.settings.vocabulary import canonical
from streams.core.grid import Grain, Grid
from streams.emotion.series.refresh import unsmoothed_series_of
from streams.emotion.series.totals import MEANS
from streams.hotwords.ranking import BACKGROUND_DAYS
from streams.hotwords.word_history import companions_of, pattern_of, ranks_of
from streams.text.cleaning import HASHTAG
from streams.watches.selection import Selection

LONGEST_WORD = 100
_BUCKETS_OF_HISTORY: dict[Grain, int] = {"5m": 48, "1h": 48, "1d": BACKGROUND_DAYS}

Part = Literal["history", "companions", "posts"]


class WordRequest(Request, frozen=True, kw_only=True):
    word: Annotated[str, Meta(description="A word, a phrase or a #hashtag#.")]
    show: Annotated[
        Part | None,
        Meta(
            description="One part alone. Unless told, it is the history, and a table has all three."
        ),
    ] = None
    ranks: Annotated[bool, Meta(description="Give its rank, which takes longer.")] = True

    @property
    def grain(self) -> Grain:
        return self.every or "1d"

    @property
    def spelling(self) -> str:
        if len(self.word) > LONGEST_WORD:
            raise InputError(f"WORD has over {LONGEST_WORD} characters.")
        if not any(map(str.isalnum, word := canonical(simplify(self.word)))):
            raise InputError("WORD has no letter or digit.")
        return hashtag[1].strip() if (hashtag := HASHTAG.fullmatch(word)) else word


class WordHistoryRow(Row, frozen=True, kw_only=True):
    time: Moment
    documents: int
    share: float
    rank: int | None
    polarity: float | None
    joy: float | None
    anger: float | None
    sadness: float | None
    fear: float | None
    surprise: float | None
    neutral: float | None


class _Holding(Request, frozen=True, kw_only=True):
    """Asks about the documents that hold the word, in whole buckets."""

    holding: Selection

    @property
    def selection(self) -> Selection:
        return self.holding


@query(WordRequest, WordHistoryRow, WordRow, PostRow)
def word(results: Results, request: WordRequest) -> Answer[Row]:
    def notes(rows: Sequence[Row]) -> Iterator[str]:
        if not rows and request.show == "companions":
            yield f"Nothing was found beside {request.spelling!r} in this range."
        elif not rows:
            further = "" if request.start else " --from reaches further back."
            yield f"Nothing was found for {request.spelling!r} in this range.{further}"
        yield from unread_cues([row for row in rows if isinstance(row, PostRow)])

    held = _holding(results, request)
    if request.show == "posts":
        return Answer(PostRow, posts_of(results, held) if held else [], notes=notes)
    if request.show == "companions":
        return Answer(WordRow, _companions(results, request, held) if held else [], notes=notes)
    return Answer(WordHistoryRow, _history(results, request, held) if held else [], notes=notes)


def _holding(results: Results, request: WordRequest) -> _Holding | None:
    """An open range ends with the newest document, and goes some buckets back."""
    segmenter, spelling = results.segmenter, request.spelling
    pattern = pattern_of(segmenter.cut(spelling), segmenter.is_known(spelling))
    if not (newest := results.end_of(request.selection)):
        return None
    grid = results.grid(request)
    last = grid.number(min(request.end or newest, newest) - 1)
    first = last + 1 - _BUCKETS_OF_HISTORY[grid.grain]
    if request.start and (stored := results.extent(request.selection)):
        first = grid.number(max(request.start, stored[0]))
    start, end = grid.start(first), grid.start(last + 1)
    if request.show != "posts":  # the newest of which are found without reading the range
        days = Grid("1d", results.zone)  # words are counted by whole days
        pattern = pattern._replace(
            within=(days.start(days.number(start)), days.start(days.number(end - 1) + 1))
        )
    holding = replace(request.selection, word=pattern)
    held = _Holding.like(request, start=start, end=end, every=grid.grain, holding=holding)
    return held if start < end else None


def _companions(results: Results, request: WordRequest, held: _Holding) -> list[WordRow]:
    limit = request.limit or RANKING_LIMIT
    found = companions_of(results.generation, held.selection, request.spelling, held.span, limit)
    return [WordRow(**hot._asdict()) for hot in found]


def _history(results: Results, request: WordRequest, held: _Holding) -> list[WordHistoryRow]:
    """A row for each bucket that holds the word, oldest first. A limit keeps the latest."""
    generation, grid = results.generation, results.grid(held)
    buckets = unsmoothed_series_of(generation, held.selection, held.grain, held.span)
    buckets = buckets[-(request.limit or 0) :]
    totals = {one.start: one.documents for one in buckets_of(results, Request.like(held))}
    spans = [grid.span(grid.number(bucket.start)) for bucket in buckets]
    # Ranking it means counting every other word of those buckets.
    ranks = ranks_of(generation, held.selection, request.spelling, spans) if request.ranks else []
    rows = []
    for bucket, rank in zip_longest(buckets, ranks):
        row = trend_row(results, bucket)
        share = round(row.documents / max(totals.get(bucket.start, 0), row.documents), 6)
        means = {name: getattr(row, name) for name in MEANS}
        rows.append(
            WordHistoryRow(time=row.time, documents=row.documents, share=share, rank=rank, **means)
        )
    return rows
