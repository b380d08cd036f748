"""The questions about words, hashtags and stories."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import repeat, zip_longest

from moodtide.queries.emotion_results import posts
from moodtide.queries.results import RANKING_LIMIT, Question, Results, Row
from moodtide.queries.story_rows import story_row
from schemas.errors import InputError
from schemas.formats.folding import simplify
from schemas.settings.vocabulary import canonical
from streams.core.grid import SECONDS, Grain, Grid, Span
from streams.core.labels import EMOTIONS
from streams.emotion.series.refresh import unsmoothed_series_of
from streams.events.stories import Stories, stored_stories, stories_of
from streams.hotwords.counter import Counter
from streams.hotwords.counts import Unit
from streams.hotwords.finding import pattern_of
from streams.hotwords.ranking import BACKGROUND_DAYS, HotWord
from streams.hotwords.refresh import words_of
from streams.hotwords.sql.word_lists import WordList
from streams.hotwords.word_history import companions_of, ranks_of
from streams.text.cleaning import HASHTAG
from streams.text.names import PartOfSpeech
from streams.text.words import segmenter_for

HISTORY_COLUMNS = ("time", "documents", "share", "rank", "polarity", *EMOTIONS)
LONGEST_WORD = 100
_BUCKETS_OF_HISTORY: dict[Grain, int] = {"5m": 48, "1h": 48, "1d": BACKGROUND_DAYS}


def hot(
    results: Results,
    question: Question,
    unit: Unit = "word",
    part_of_speech: PartOfSpeech | None = None,
) -> WordList | None:
    """None where the selection has no dated document."""
    if not (span := _window(results, question)):
        return None
    limit = question.limit or RANKING_LIMIT
    return words_of(results.generation, question.selection, span, limit, unit, part_of_speech)


def stories(
    results: Results, question: Question, with_ids: bool = True
) -> tuple[Stories, list[Row]] | None:
    """None where the selection has no dated document. Stored stories lack their documents' ids."""
    if not (span := _window(results, question)):
        return None
    generation, selection = results.generation, question.selection
    limit = question.limit or RANKING_LIMIT
    stored = None if with_ids else stored_stories(generation, selection, span, limit)
    found = stored or stories_of(Counter(generation, selection), span, limit)
    pairs = zip(found.stories, found.ids if with_ids else repeat([]), strict=False)
    return found, [story_row(story, ids, results.moment) for story, ids in pairs]


@dataclass(frozen=True)
class Word:
    """Of the question's documents, those that hold one word."""

    results: Results
    question: Question
    typed: str

    @cached_property
    def spelling(self) -> str:
        if len(self.typed) > LONGEST_WORD:
            raise InputError(f"WORD has over {LONGEST_WORD} characters.")
        if not any(map(str.isalnum, word := canonical(simplify(self.typed)))):
            raise InputError("WORD has no letter or digit.")
        return hashtag[1].strip() if (hashtag := HASHTAG.fullmatch(word)) else word

    def history(self, limit: int | None, ranked: bool = True) -> list[Row]:
        """A row for each bucket that holds it, oldest first. A limit keeps the latest.

        Ranking it means counting every other word of those buckets.
        """
        if not (asked := self._asked):
            return []
        generation, span = self.results.generation, self.results.span(asked)
        held = unsmoothed_series_of(generation, asked.selection, asked.grain, span)[-(limit or 0) :]
        rows = list(map(self.results.trend_row, held))
        whole = replace(asked, selection=self.question.selection)
        totals = {row["time"]: row["documents"] for row in self.results.trend(whole)}
        grid = Grid(asked.grain, generation.recipe.zone)
        buckets = [grid.span(grid.number(bucket.start)) for bucket in held]
        ranks = ranks_of(generation, asked.selection, self.spelling, buckets) if ranked else []
        for row, rank in zip_longest(rows, ranks):
            total = max(totals.get(row["time"], 0), row["documents"])
            row |= {"share": round(row["documents"] / total, 6), "rank": rank}
        return [{column: row[column] for column in HISTORY_COLUMNS} for row in rows]

    def companions(self, limit: int) -> list[HotWord]:
        if not (asked := self._asked):
            return []
        span = self.results.span(asked)
        return companions_of(self.results.generation, asked.selection, self.spelling, span, limit)

    def posts(self, limit: int) -> list[Row]:
        """Newest first, with their cues."""
        return posts(self.results, replace(self._asked, limit=limit)) if self._asked else []

    @cached_property
    def _asked(self) -> Question | None:
        """Of whole buckets. An open range ends with the newest document, and goes some back."""
        question, recipe = self.question, self.results.generation.recipe
        segmenter = segmenter_for(recipe.vocabulary)
        pattern = pattern_of(segmenter.cut(self.spelling), segmenter.is_known(self.spelling))
        self.results.check(question.selection)
        if not (newest := self.results.end_of(question.selection)):
            return None
        grid = Grid(question.every or "1d", recipe.zone)
        last = grid.number(min(question.end or newest, newest) - 1)
        first = last + 1 - _BUCKETS_OF_HISTORY[grid.grain]
        if question.start and (stored := self.results.extent(question.selection)):
            first = grid.number(max(question.start, stored[0]))
        start, end = grid.start(first), grid.start(last + 1)
        selection = replace(question.selection, word=pattern)
        return Question(selection, start, end, grid.grain) if start < end else None


def _window(results: Results, question: Question) -> Span | None:
    """An open range is one `every` long, or else a day or up to the newest document."""
    results.check(question.selection)
    if not (newest := results.end_of(question.selection)):
        return None
    if question.start and question.every and not question.end:
        return question.start, question.start + SECONDS[question.every]
    grain = question.every or "1d"
    rounding: Grain = "1d" if question.start else "5m" if grain == "5m" else "1h"
    ending = Grid(rounding, results.generation.recipe.zone)
    end = question.end or ending.span(ending.number(max(newest - 1, question.start or 0)))[1]
    return question.start or end - SECONDS[grain], end
