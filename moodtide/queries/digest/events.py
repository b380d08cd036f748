"""Reads what happened, as `events` and `event` tell it, and what people are saying."""

from bisect import bisect_left
from collections.abc import Sequence

from msgspec.structs import asdict

from moodtide.queries.catalog.event import EventRequest, FullEventRow, event
from moodtide.queries.catalog.events import EventRow, event_rows
from moodtide.queries.catalog.viewpoints import ViewpointRow
from moodtide.queries.digest.excerpts import masked, quotable
from moodtide.queries.digest.periods import HOUR
from moodtide.queries.digest.quoting import Quoter, web_link
from moodtide.queries.digest.rows import Opinion, Stage, Telling, Viewpoint
from moodtide.queries.results import Results
from schemas.settings.alerts import Language
from streams.core.grid import Key, Span
from streams.events.bursts.event import Event
from streams.events.bursts.reading import events_of, newest_time
from streams.watches.selection import Selection

_FEWEST_OF_AN_EVENT = 5
_MOST_MAIN = 3
_LESSER_EVENT = 0.1  # of the largest one's voices: a smaller one is left to the details
_MOST_STAGES = 6
_APART = HOUR // 2


def tell_events(
    results: Results,
    selection: Selection,
    span: Span,
    language: Language,
    quoter: Quoter,
    limit: int,
) -> tuple[list[Telling], int]:
    """Those with the most voices in the range, the largest first, and how many there are."""

    def voices(one: Event) -> int:
        return one.voices_at(span[1] - 1) - one.voices_at(span[0] - 1)

    found = events_of(results.generation, selection, span)
    found = [one for one in found if len(_during(one, span)) >= _FEWEST_OF_AN_EVENT]
    chosen = sorted(found, key=lambda one: -voices(one))[:limit]
    rows = event_rows(results, selection.topic, chosen, language, newest_time(results.generation))
    is_stored = selection == Selection(selection.watch)

    def telling(place: int, one: Event, row: EventRow) -> Telling:
        keys = _during(one, span)
        is_main = place < _MOST_MAIN and voices(one) >= _LESSER_EVENT * voices(chosen[0])
        told = Telling(
            id=row.id if is_stored else "",
            headline=masked(row.headline or " ".join(row.words[:4])),
            summary=masked(row.summary),
            documents=len(keys),
            voices=voices(one),
            goes_beyond=len(keys) < row.documents,
            is_main=is_main,
            words=row.words,
            account=quoter.account_among(keys, row.words) if is_main else None,
        )
        if not (is_main and is_stored):
            return told
        (full,) = event(results, EventRequest(id=row.id, language=language)).rows
        return told._replace(
            timeline=_timeline(one, full, span),
            opinion=opinion_of(full.viewpoints),
            copies=row.copies,
            copied=quoter.quote(asdict(full.copied)) if full.copied else None,
        )

    pairs = enumerate(zip(chosen, rows, strict=True))
    return [telling(place, *pair) for place, pair in pairs], len(found)


def opinion_of(rows: Sequence[ViewpointRow]) -> Opinion | None:
    def viewpoint(row: ViewpointRow) -> Viewpoint:
        texts = (quotable("", text) for text in row.quotes)
        quotes = list(zip(texts, map(web_link, row.quote_urls), strict=True))
        label = masked(row.label)
        return Viewpoint(label, row.share, row.voices, row.emotion, row.target, quotes, row.asks)

    if not rows:
        return None
    return Opinion(list(map(viewpoint, rows)), rows[0].left_over, rows[0].all_voices)


def _timeline(one: Event, row: FullEventRow, span: Span) -> list[Stage]:
    """Its beginning, and the developments that drew most voices, those of the range first."""

    def weight(stage: Stage) -> tuple[bool, int]:
        drawn = one.voices_at(stage.detected_at + HOUR) - one.voices_at(stage.detected_at - HOUR)
        return span[0] <= stage.detected_at < span[1], drawn

    first, *later = (
        Stage(
            int(stage.began_at.timestamp()),
            int(stage.detected_at.timestamp()),
            masked(stage.headline),
        )
        for stage in row.timeline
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
