"""Tell one event in full: its summary, timeline, turning points, posts and viewpoints.

`moodtide events` lists the ids. Give one as --event to `posts`, `trend` or `viewpoints` for more.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Annotated

from msgspec import Meta
from msgspec.structs import asdict

from moodtide.queries.catalog.events import EventRow, event_rows
from moodtide.queries.catalog.posts import PostRow, post_row
from moodtide.queries.catalog.turns import Extremum, extrema
from moodtide.queries.catalog.viewpoints import ViewpointRow, viewpoint_rows
from moodtide.queries.registry import JSON_ONLY, Answer, Row, query
from moodtide.queries.request import Request
from moodtide.queries.results import Results
from moodtide.queries.types import InLanguage, Moment
from streams.core.grid import Key
from streams.core.labels import EMOTIONS
from streams.events.bursts.event import Development, Event
from streams.events.bursts.reading import newest_time, turns_after
from streams.events.telling.examples import Contender, best_example
from streams.events.telling.feeling import NOTABLE
from streams.events.telling.gist import gist_of
from streams.events.telling.sql import documents_at, spread_furthest
from streams.events.viewpoints.reading import opinion_during
from streams.watches.documents import posts_at
from streams.watches.selection import Selection

_FURTHEST = 3
_CONTENDERS = 60  # for the example of an emotion


class EventRequest(Request, frozen=True, kw_only=True):
    id: Annotated[str, Meta(description="The event's id.")]
    language: InLanguage = "zh"
    viewpoints: Annotated[bool, Meta(description="Find its viewpoints, which takes longer.")] = True


class StageRow(Row, frozen=True, kw_only=True):
    began_at: Moment
    detected_at: Moment
    headline: str
    voices: int  # of the whole event, when this was detected
    post: PostRow | None  # its first


class FullEventRow(EventRow, frozen=True, kw_only=True):
    timeline: Annotated[list[StageRow], JSON_ONLY]
    turns: Annotated[list[Extremum], JSON_ONLY]
    earliest: Annotated[PostRow | None, JSON_ONLY]
    furthest: Annotated[list[PostRow], JSON_ONLY]
    examples: Annotated[list[PostRow], JSON_ONLY]  # one for each notable emotion
    copied: Annotated[PostRow | None, JSON_ONLY]
    viewpoints: Annotated[list[ViewpointRow], JSON_ONLY]


@query(EventRequest, FullEventRow, without=Request.__struct_fields__)
def event(results: Results, request: EventRequest) -> Answer[FullEventRow]:
    watch, found = results.event(request.id)
    generation, selection = results.generation, Selection(watch, event=found.id)
    # These mostly wait for the engine, which can answer while viewpoints are worked out here.
    with ThreadPoolExecutor(3) as pool:
        opinion = request.viewpoints and pool.submit(
            opinion_during, generation, selection, found.span
        )
        turns = pool.submit(turns_after, generation, Selection(watch), found)
        spread = pool.submit(spread_furthest, generation.database, selection, found.span, _FURTHEST)
        (row,) = event_rows(
            results, selection.topic, [found], request.language, newest_time(generation)
        )
        stages = stages_of(results, found)
        examples, furthest = list(_examples(results, selection, found, row)), spread.result()
        copied = [key for key in found.documents if key[1] == found.copied_id]
        firsts = [stage.documents[0] for stage in stages]
        post = _posts(results, [*firsts, *furthest, *examples, *copied])
    full = FullEventRow(
        **asdict(row),
        timeline=[
            StageRow(
                began_at=results.moment(stage.began_at),
                detected_at=results.moment(stage.detected_at),
                headline=stage.headline,
                voices=found.voices_at(stage.detected_at),
                post=post.get(stage.documents[0][1]),
            )
            for stage in stages
        ],
        turns=extrema(results, turns.result()),
        earliest=post.get(found.documents[0][1]),
        furthest=[post[id_] for _, id_ in furthest if id_ in post],
        examples=[post[id_] for _, id_ in examples if id_ in post],
        copied=post.get(found.copied_id),
        viewpoints=viewpoint_rows(opinion.result()) if opinion else [],
    )
    return Answer(FullEventRow, [full], found.span, watches=[watch])


def stages_of(results: Results, found: Event) -> list[Development]:
    """The first is what was known when the event was detected."""
    known = found.documents[: bisect_left(found.documents, (found.detected_at + 1, ""))]
    gist = gist_of(documents_at(results.generation.database, known), results.segmenter)
    first = Development(
        began_at=found.began_at,
        detected_at=found.detected_at,
        headline=gist.headline,
        words=gist.words,
        documents=known,
    )
    by_headline: dict[str, Development] = {}
    for stage in (first, *found.developments):
        by_headline.setdefault(stage.headline.lower(), stage)
    return list(by_headline.values())


def _examples(results: Results, selection: Selection, found: Event, row: EventRow) -> Iterator[Key]:
    shares = {name: getattr(row, name) or 0 for name in EMOTIONS[:-1]}
    for emotion in sorted(shares, key=lambda name: -shares[name]):
        if shares[emotion] >= NOTABLE or emotion == row.emotion:
            felt = replace(selection, kind=row.mood_kind, emotion=emotion)
            posts = results.evidence.salient(felt, found.span, _CONTENDERS)
            contenders = [Contender(post["text"], post[emotion]) for post in posts]
            if (best := best_example(contenders, found.words)) is not None:
                yield posts[best]["posted_at"], posts[best]["id"]


def _posts(results: Results, keys: Sequence[Key]) -> dict[str, PostRow]:
    found = results.evidence.with_cues(posts_at(results.generation.database, sorted(set(keys))))
    return {post["id"]: post_row(results, post) for post in found}
