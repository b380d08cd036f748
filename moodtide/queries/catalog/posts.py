"""List documents, with the words that moved each one's score: 20 unless told."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, UnsetType, structs

from moodtide.queries.caveats import NONE_SCORED, nothing_found
from moodtide.queries.registry import JSON_ONLY, Answer, Row, query
from moodtide.queries.request import RANKING_LIMIT, Request
from moodtide.queries.results import Results
from moodtide.queries.types import Emotion, Moment
from moodtide.terminal import counted
from schemas.errors import InputError
from schemas.settings.watches import Kind
from streams.emotion.evidence.cue_places import Place, cue_places
from streams.emotion.evidence.posts import Evidence
from streams.emotion.evidence.ranking import MOST_SALIENT
from streams.watches.documents import newest_posts
from streams.watches.search import parse_search
from streams.watches.selection import Selection

Marks = Annotated[
    Sequence[Place] | UnsetType, Meta(description="Each cue's start and end, in code points.")
]


class PostFilters(Request, frozen=True, kw_only=True):
    emotion: Annotated[Emotion | None, Meta(description="Only posts of this emotion.")] = None
    search: Annotated[
        str | None,
        Meta(description="Only posts that hold every word of this, as a watch would find it."),
    ] = None

    @property
    def selection(self) -> Selection:
        search = parse_search(self.search)
        return replace(super().selection, emotion=self.emotion or "", search=search)


class PostsRequest(PostFilters, frozen=True, kw_only=True):
    order: Annotated[
        Literal["newest", "salience"],
        Meta(description="By salience, an author and a group of copies each have one place."),
    ] = "newest"


class PostRow(Row, frozen=True, kw_only=True):
    id: str
    posted_at: Moment | None
    kind: Kind
    language: str
    title: str
    text: str
    quoted: str
    url: str
    likes: int | None
    comments: int | None
    reposts: int | None
    region: str
    platform: str
    parent_id: str
    sources: list[str]
    watches: list[str]
    model: str
    emotion: Emotion | None
    polarity: float | None
    joy: float | None
    anger: float | None
    sadness: float | None
    fear: float | None
    surprise: float | None
    neutral: float | None
    salience: float | None
    cues: list[str] | None  # None where a long list did not look for them
    marks: Annotated[Marks, JSON_ONLY] = UNSET
    title_marks: Annotated[Marks, JSON_ONLY] = UNSET


@query(PostsRequest, PostRow)
def posts(results: Results, request: PostsRequest) -> Answer[PostRow]:
    def notes(rows: Sequence[PostRow]) -> Iterator[str]:
        if not (rows or request.emotion or request.order == "salience"):
            yield nothing_found(results, request.selection)  # with no second search
        elif not rows:
            yield why_no_posts(results, request)
        yield from unread_cues(rows)

    return Answer(PostRow, posts_of(results, request, request.order == "salience"), notes=notes)


def posts_of(results: Results, request: Request, by_salience: bool = False) -> list[PostRow]:
    selection, span, limit = request.selection, request.given_span, request.limit or RANKING_LIMIT
    evidence = evidence_for(results, selection)
    if not by_salience:
        found = newest_posts(results.generation.database, selection, span, limit)
    elif limit <= MOST_SALIENT:
        found = evidence.salient(selection, span, limit)
    else:
        raise InputError(
            f"A list by salience has at most {MOST_SALIENT:,} posts. For more, list the newest "
            "and sort them by their `salience`."
        )
    return [post_row(results, post) for post in evidence.with_cues(found)]


def evidence_for(results: Results, selection: Selection) -> Evidence:
    evidence = results.evidence
    if selection.emotion and not evidence.scorer.knows_emotions:
        raise InputError(f"These results have polarity only, from {evidence.scorer.name}.")
    return evidence


def post_row(results: Results, post: Mapping[str, Any]) -> PostRow:
    return PostRow(**{**post, "posted_at": results.moment_if_any(post["posted_at"])})


def marked(results: Results, post: PostRow) -> PostRow:
    """Says where its cues stand, for a reader that has no segmenter to find them with."""
    in_text, in_title = (
        cue_places(text, post.cues, results.segmenter) if text and post.cues else []
        for text in (post.text, post.title)
    )
    return structs.replace(post, marks=in_text, title_marks=in_title)


def why_no_posts(results: Results, request: PostFilters) -> str:
    """Empty where some post fits."""
    one = structs.replace(request, limit=1)
    of_any_emotion = structs.replace(one, emotion=None)
    if not posts_of(results, of_any_emotion):
        return nothing_found(results, of_any_emotion.selection)
    if not posts_of(results, of_any_emotion, by_salience=True):
        return NONE_SCORED
    return "" if posts_of(results, one) else f"No document here is labelled {request.emotion}."


def unread_cues(rows: Sequence[PostRow]) -> Iterator[str]:
    if unread := sum(row.cues is None for row in rows):
        yield f"Cues were not looked for in the last {counted(unread, 'scored post')} of so many."
