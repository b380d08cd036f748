"""List what people are saying: by default, in the 24 hours up to the newest document.

Each viewpoint has its share of the voices, its feeling, what that is aimed at, and two quotations.
`every` sets the range's length, unless both its ends are given.
"""

from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

from moodtide.queries.catalog.hot import window_of
from moodtide.queries.catalog.posts import PostRow, post_row
from moodtide.queries.caveats import nothing_found
from moodtide.queries.registry import JSON_ONLY, Answer, Row, query
from moodtide.queries.request import RANKING_LIMIT, Request
from moodtide.queries.results import Results
from moodtide.queries.types import Emotion
from moodtide.terminal import counted
from schemas.errors import InputError
from streams.events.viewpoints.finding import Opinion, Viewpoint
from streams.events.viewpoints.grouping import USUAL_VIEWPOINTS
from streams.events.viewpoints.reading import opinion_during
from streams.watches.documents import posts_at

LEFT_OVER = 0  # the number that stands for the voices in no viewpoint


class ViewpointsRequest(Request, frozen=True, kw_only=True):
    posts: Annotated[
        Annotated[int, Meta(ge=LEFT_OVER, le=USUAL_VIEWPOINTS[-1])] | None,
        Meta(description="List the posts behind the viewpoint of this number, or 0 for the rest."),
    ] = None


class ViewpointRow(Row, frozen=True, kw_only=True):
    number: int
    label: str
    share: float
    voices: int
    emotion: Emotion | None
    target: str | None
    asks: bool
    quotes: list[str]
    quote_ids: list[str]
    quote_urls: list[str]
    left_over: float  # this and the next are of the whole answer
    all_voices: int
    ids: Annotated[list[str], JSON_ONLY]


@dataclass
class Viewpoints(Answer[ViewpointRow | PostRow]):
    voices: int = 0
    left_over: int = 0


@query(ViewpointsRequest, ViewpointRow, PostRow)
def viewpoints(results: Results, request: ViewpointsRequest) -> Viewpoints:
    answer = Viewpoints(ViewpointRow if request.posts is None else PostRow)
    if not (span := window_of(results, request)):
        answer.notes = lambda _: [nothing_found(results, request.selection)]
        return answer
    opinion = opinion_during(results.generation, request.selection, span)
    answer.span, answer.voices, answer.left_over = span, opinion.voices, len(opinion.left_over)
    if opinion.sampled:
        answer.warnings.append(
            f"Viewpoints are from a repeatable sample of {counted(opinion.voices, 'voice')}."
        )
    if request.posts is not None:
        answer.rows = _posts(results, opinion, request.posts, request.limit or RANKING_LIMIT)
        return answer
    answer.rows = viewpoint_rows(opinion)[: request.limit]
    if len(opinion.viewpoints) < USUAL_VIEWPOINTS[0]:
        answer.warnings.append(_too_little(opinion))
    return answer


def viewpoint_rows(opinion: Opinion) -> list[ViewpointRow]:
    return [_row(number, one, opinion) for number, one in enumerate(opinion.viewpoints, 1)]


def _row(number: int, viewpoint: Viewpoint, opinion: Opinion) -> ViewpointRow:
    return ViewpointRow(
        number=number,
        label=viewpoint.label,
        share=round(len(viewpoint.posts) / opinion.voices, 6),
        voices=len(viewpoint.posts),
        emotion=viewpoint.emotion,
        target=viewpoint.target,
        asks=viewpoint.asks,
        quotes=[quote.text for quote in viewpoint.quotes],
        quote_ids=[quote.id for quote in viewpoint.quotes],
        quote_urls=[quote.url for quote in viewpoint.quotes],
        left_over=round(len(opinion.left_over) / opinion.voices, 6),
        all_voices=opinion.voices,
        ids=[id_ for _, id_ in viewpoint.posts],
    )


def _posts(results: Results, opinion: Opinion, number: int, limit: int) -> list[PostRow]:
    if number > len(opinion.viewpoints):
        found = counted(len(opinion.viewpoints), "viewpoint")
        raise InputError(f"There is no viewpoint {number}: this range has {found}.")
    keys = opinion.left_over if number == LEFT_OVER else opinion.viewpoints[number - 1].posts
    posts = posts_at(results.generation.database, keys[:limit])
    return [post_row(results, post) for post in results.evidence.with_cues(posts)]


def _too_little(opinion: Opinion) -> str:
    if not opinion.voices:
        return "Viewpoints need people's own posts in Chinese, and this range has none."
    what = "no other thing" if opinion.viewpoints else "no one thing"
    return (
        f"Too little is said for three viewpoints: among {counted(opinion.voices, 'voice')}, "
        f"{what} is said often enough."
    )
