"""One ranking of hot words, for `hot`, `export` and the Python API."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from moodtide.queries.results import Question, Results, Row
from moodtide.queries.word_results import hot
from schemas.errors import InputError
from streams.core.grid import Span
from streams.hotwords.counts import Unit
from streams.hotwords.ranking import HotWord
from streams.text.names import PartOfSpeech

Names = Literal["people", "places", "organisations"]
NAMES: dict[Names, PartOfSpeech] = {
    "people": "person",
    "places": "place",
    "organisations": "organisation",
}


@dataclass(frozen=True)
class Ranking:
    unit: Unit
    what: str  # such as "words" or "people"
    words: Sequence[HotWord] = ()
    span: Span | None = None  # None where the selection has no dated document
    documents: int = 0
    background_days: int = 0  # that the rise is measured against; none for the top words
    warnings: tuple[str, ...] = ()

    @classmethod
    def of(
        cls, results: Results, question: Question, rising: bool, hashtags: bool, only: Names | None
    ) -> "Ranking":
        if hashtags and only:
            raise InputError("Names are picked among words, so they cannot go with hashtags.")
        unit: Unit = "hashtag" if hashtags else "word"
        what = only or f"{unit}s"
        if not (found := hot(results, question, unit, only and NAMES[only])):
            return cls(unit, what)
        top = cls(unit, what, found.top, (found.starts_at, found.ends_at), found.documents)
        if not (rising and found.documents):
            return top
        if found.background_days:
            return replace(top, words=found.rising, background_days=found.background_days)
        fallback = f"No earlier day is stored to compare with, so these are the top {what}."
        return replace(top, warnings=(fallback,))

    @property
    def rows(self) -> list[Row]:
        return [word._asdict() for word in self.words]
