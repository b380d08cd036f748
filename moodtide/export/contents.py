"""The tables that can be exported. None has a limit unless the question sets one."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Literal, get_args

from moodtide.export.table import Table
from moodtide.queries.emotion_results import EPISODE_TURN_COLUMNS, turns
from moodtide.queries.rankings import Names, Ranking
from moodtide.queries.results import TREND_COLUMNS, Question, Results, Row
from schemas.errors import InputError
from schemas.formats.folding import simplify
from streams.core.labels import EMOTIONS
from streams.hotwords.ranking import HotWord
from streams.text.words import segmenter_for
from streams.watches.scanning import Scan

What = Literal["documents", "trend", "turns", "hot"]
WHATS: tuple[What, ...] = get_args(What)

DOCUMENT_COLUMNS = (
    # The keys that `import` reads.
    *("id", "posted_at", "title", "text", "quoted", "url"),
    *("likes", "comments", "reposts", "region", "whole"),
    # What it works out anew.
    *("article", "kind", "language", "sources", "watches", "hashtags"),
    *("emotion", "polarity", *EMOTIONS, "salience", "model"),
)
BUCKETS_A_READ = 10_000


@dataclass(frozen=True)
class Contents:
    what: What = "documents"
    words: bool = False
    rising: bool = False
    hashtags: bool = False
    only: Names | None = None

    def __post_init__(self) -> None:
        if self.words and self.what != "documents":
            raise InputError("Words can be added only to an export of `documents`.")
        if (self.rising or self.hashtags or self.only) and self.what != "hot":
            raise InputError("Rising words, hashtags and names are rankings of `hot`.")

    def table(self, results: Results, question: Question) -> Table:
        results.check(question.selection)
        zone = results.generation.recipe.zone
        if self.what == "trend":
            return Table("trend", TREND_COLUMNS, _in_parts(Results.trend, results, question), zone)
        if self.what == "turns":
            return Table("turns", EPISODE_TURN_COLUMNS, _in_parts(turns, results, question), zone)
        if self.what == "hot":
            return self._hot(results, question)
        return self._documents(results, question)

    def _documents(self, results: Results, question: Question) -> Table:
        recipe = results.generation.recipe
        span = results.given_span(question)
        scan = Scan(results.generation.database, question.selection, span, question.limit)

        def rows() -> Iterator[Row]:
            for row in map(results.dated, scan.rows(DOCUMENT_COLUMNS)):
                if self.words:
                    text = simplify(f"{row['title']}\n{row['text']}")
                    row["words"] = " ".join(segmenter_for(recipe.vocabulary).words(text))
                yield row

        columns = (*DOCUMENT_COLUMNS, "words") if self.words else DOCUMENT_COLUMNS
        return Table("documents", columns, rows(), recipe.zone, count=scan.count)

    def _hot(self, results: Results, question: Question) -> Table:
        question = replace(question, limit=question.limit or sys.maxsize)
        ranking = Ranking.of(results, question, self.rising, self.hashtags, self.only)
        starts_at, ends_at = map(results.moment, ranking.span or (0, 0))
        return Table(
            "hot",
            (*HotWord._fields, "starts_at", "ends_at"),
            (row | {"starts_at": starts_at, "ends_at": ends_at} for row in ranking.rows),
            results.generation.recipe.zone,
            span=ranking.span,
            warnings=list(ranking.warnings),
        )


def _in_parts(
    ask: Callable[[Results, Question], list[Row]], results: Results, question: Question
) -> Iterator[Row]:
    """Years of 5-minute buckets would not fit in memory at once."""
    if question.limit:
        yield from ask(results, question)
    elif stored := results.extent(question.selection):
        grid = results.grid(question)
        start, end = results.span(question)
        first, last = grid.number(max(start, stored[0])), grid.number(min(end, stored[1]) - 1)
        for number in range(first, last + 1, BUCKETS_A_READ):
            until = grid.start(min(number + BUCKETS_A_READ, last + 1))
            yield from ask(results, replace(question, start=grid.start(number), end=until))
