"""Rank the words of a range: by default, the 24 hours up to the newest document.

`every` sets the range's length, unless both its ends are given.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from msgspec import Meta

from moodtide.queries.caveats import nothing_found
from moodtide.queries.registry import Answer, Row, RowT, query
from moodtide.queries.request import RANKING_LIMIT, Request
from moodtide.queries.results import Results
from schemas.errors import InputError
from streams.core.grid import SECONDS, Grain, Grid, Span
from streams.hotwords.counts import Unit
from streams.hotwords.lists import words_of
from streams.text.names import PartOfSpeech
from streams.watches.selection import Selection

Names = Literal["people", "places", "organisations"]
_PARTS_OF_SPEECH: dict[Names, PartOfSpeech] = {
    "people": "person",
    "places": "place",
    "organisations": "organisation",
}


class HotRequest(Request, frozen=True, kw_only=True):
    rising: Annotated[bool, Meta(description="Rank by the rise over the 28 days before.")] = False
    hashtags: Annotated[bool, Meta(description="Rank hashtags in place of words.")] = False
    only: Annotated[Names | None, Meta(description="Rank only the names of these.")] = None

    @property
    def unit(self) -> Unit:
        return "hashtag" if self.hashtags else "word"

    @property
    def what(self) -> str:
        return self.only or f"{self.unit}s"


class WordRow(Row, frozen=True, kw_only=True):
    word: str
    score: float
    tf: int
    df: int


@dataclass
class Ranking(Answer[RowT]):
    documents: int = 0
    background_days: int = 0  # that a rise is measured against; none where nothing is rising


@query(HotRequest, WordRow)
def hot(results: Results, request: HotRequest) -> Ranking[WordRow]:
    def notes(rows: Sequence[WordRow]) -> Iterator[str]:
        if not answer.documents:
            yield nothing_found(results, request.selection)
        elif not rows and answer.background_days:
            yield f"No {request.what} have risen."
        elif not rows:
            yield f"These documents have no {request.what} to rank."

    if request.hashtags and request.only:
        raise InputError("Names are picked among words, so they cannot go with hashtags.")
    answer = Ranking(WordRow, notes=notes)
    if not (span := window_of(results, request)):
        return answer
    names, limit = request.only and _PARTS_OF_SPEECH[request.only], request.limit or RANKING_LIMIT
    found = words_of(results.generation, request.selection, span, limit, request.unit, names)
    answer.span, answer.documents, words = span, found.documents, found.top
    if request.rising and found.background_days:
        answer.background_days, words = found.background_days, found.rising
    elif request.rising and found.documents:
        answer.warnings.append(
            f"No earlier day is stored to compare with, so these are the top {request.what}."
        )
    answer.rows = [WordRow(**word._asdict()) for word in words]
    return answer


def window_of(results: Results, request: Request) -> Span | None:
    """An open range is one `every` long, or else a day or up to the newest document.

    It is None where the selection has no dated document.
    """
    if request.event and request.selection == Selection(request.watch, event=request.event):
        return request.span  # to find an old event's end, all that is newer would be read
    if not (newest := results.end_of(request.selection)):
        return None
    if request.start and request.every and not request.end:
        return request.start, request.start + SECONDS[request.every]
    grain = request.every or "1d"
    rounding: Grain = "1d" if request.start else "5m" if grain == "5m" else "1h"
    ending = Grid(rounding, results.zone)
    end = request.end or ending.span(ending.number(max(newest - 1, request.start or 0)))[1]
    return request.start or end - SECONDS[grain], end
