"""Reads what happened, as `events` and `event` tell it, and what people are saying."""

from bisect import bisect_left
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import replace

from moodtide.queries.catalog.event import stages_of
from moodtide.queries.catalog.events import EventRow, event_rows
from moodtide.queries.catalog.viewpoints import ViewpointRow, viewpoint_rows
from moodtide.queries.claims.periods import HOUR
from moodtide.queries.digest.excerpts import masked, quotable
from moodtide.queries.digest.quoting import Quoter, web_link
from moodtide.queries.digest.rows import Opinion, Stage, Telling, Viewpoint
from moodtide.queries.results import Results
from schemas.settings.alerts import Language
from streams.core.grid import Key, Span
from streams.emotion.evidence.posts import Post
from streams.events.bursts.event import Development, Event
from streams.events.bursts.reading import events_of, newest_time
from streams.events.viewpoints.reading import opinion_during
from streams.watches.documents import posts_at
from streams.watches.selection import Selection

_FEWEST_OF_AN_EVENT = 5
_MOST_MAIN = 3
_LESSER_EVENT = 0.1  # of the largest one's voices: a smaller one is left to the details
_MOST_STAGES = 6
_APART = HOUR // 2


def pick_events(
    results: Results, selection: Selection, span: Span, limit: int
) -> tuple[list[tuple[Event, Telling]], int]:
    """Those with the most voices in the range, the largest first, and how many there are.

    Each is told only as far as takes no further reading.
    """

    def voices(one: Event) -> int:
        return one.voices_at(span[1] - 1) - one.voices_at(span[0] - 1)

    if selection.event:
        found, selection = [results.event(selection.event)[1]], replace(selection, event="")
    else:
        found = events_of(results.generation, selection, span)
    found = [one for one in found if len(_during(one, span)) >= _FEWEST_OF_AN_EVENT]
    chosen = sorted(found, key=lambda one: -voices(one))[:limit]

    def telling(place: int, one: Event) -> Telling:
        documents = len(_during(one, span))
        return Telling(
            id=one.id if selection == Selection(selection.watch) else "",
            headline=masked(one.headline or " ".join(one.words[:4])),
            summary="",
            documents=documents,
            voices=voices(one),
            goes_beyond=documents < len(one.documents),
            is_main=place < _MOST_MAIN and voices(one) >= _LESSER_EVENT * voices(chosen[0]),
            words=one.words,
        )

    return [(one, telling(place, one)) for place, one in enumerate(chosen)], len(found)


def tell_events(
    results: Results,
    selection: Selection,
    span: Span,
    language: Language,
    quoter: Quoter,
    limit: int,
    pool: Executor,
) -> tuple[list[Telling], int]:
    """As `pick_events`, in full."""
    picked, count = pick_events(results, selection, span, limit)
    details = {
        told.id: pool.submit(_details, results, selection, one, span)
        for one, told in picked
        if told.is_main and told.id
    }
    chosen = [one for one, _ in picked]
    rows = event_rows(results, selection.topic, chosen, language, newest_time(results.generation))

    def in_full(one: Event, told: Telling, row: EventRow) -> Telling:
        account = quoter.account_among(_during(one, span), row.words) if told.is_main else None
        told = told._replace(summary=masked(row.summary), account=account)
        if told.id not in details:
            return told
        timeline, opinion, copied = details[told.id].result()
        return told._replace(
            timeline=timeline,
            opinion=opinion,
            copies=row.copies,
            copied=quoter.quote(copied[0]) if copied else None,
        )

    return [in_full(*pair, row) for pair, row in zip(picked, rows, strict=True)], count


def opinion_of(rows: Sequence[ViewpointRow]) -> Opinion | None:
    def viewpoint(row: ViewpointRow) -> Viewpoint:
        texts = (quotable("", text) for text in row.quotes)
        quotes = list(zip(texts, map(web_link, row.quote_urls), strict=True))
        label = masked(row.label)
        return Viewpoint(label, row.share, row.voices, row.emotion, row.target, quotes, row.asks)

    if not rows:
        return None
    return Opinion(list(map(viewpoint, rows)), rows[0].left_over, rows[0].all_voices)


def _details(
    results: Results, selection: Selection, one: Event, span: Span
) -> tuple[list[Stage], Opinion | None, list[Post]]:
    """A stored event's timeline, its viewpoints, and its most copied post if it has one."""
    generation = results.generation
    opinion = opinion_during(generation, replace(selection, event=one.id), one.span)
    copied = posts_at(generation.database, [k for k in one.documents if k[1] == one.copied_id])
    return (
        _timeline(one, stages_of(results, one), span),
        opinion_of(viewpoint_rows(opinion)),
        results.evidence.with_cues(copied),
    )


def _timeline(one: Event, stages: Sequence[Development], span: Span) -> list[Stage]:
    """Its beginning, and the developments that drew most voices, those of the range first."""

    def weight(stage: Stage) -> tuple[bool, int]:
        drawn = one.voices_at(stage.detected_at + HOUR) - one.voices_at(stage.detected_at - HOUR)
        return span[0] <= stage.detected_at < span[1], drawn

    first, *later = (
        Stage(stage.began_at, stage.detected_at, masked(stage.headline)) for stage in stages
    )
    kept = [first]
    for stage in sorted(later, key=weight, reverse=True):
        # One piece of news brings several hashtags within minutes.
        is_apart = all(abs(stage.detected_at - other.detected_at) > _APART for other in kept[1:])
        if stage.headline and is_apart and len(kept) < _MOST_STAGES:
            kept.append(stage)
    return sorted(kept) if len(kept) > 1 else []


def _during(one: Event, span: Span) -> list[Key]:
    first, end = (bisect_left(one.documents, (edge, "")) for edge in span)
    return one.documents[first:end]
