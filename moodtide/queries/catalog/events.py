"""List the events, each with a headline and a few sentences on what happened.

An event is listed whole if any of its documents is in the range. They come in the order in which
they were detected, and a limit keeps the latest.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta

from moodtide.queries.caveats import nothing_found
from moodtide.queries.registry import Answer, Row, query
from moodtide.queries.request import Request
from moodtide.queries.results import Results
from moodtide.queries.summaries import Summary
from moodtide.queries.types import Emotion, InLanguage, Moment
from moodtide.wording import Wording
from schemas.settings.alerts import Language
from schemas.settings.watches import Kind
from streams.core.grid import Grid
from streams.emotion.series.estimator import Estimate, known
from streams.emotion.series.totals import MEANS, SCORED
from streams.emotion.series.usual import UsualMoods
from streams.events.bursts.event import Event, State
from streams.events.bursts.reading import events_of, lasting_events, newest_time
from streams.events.telling.feeling import (
    FEWEST_SCORED,
    Feeling,
    leading_emotion,
    mood_of,
    readings_of,
    whose_mood,
)
from streams.watches.selection import Selection


class EventsRequest(Request, frozen=True, kw_only=True):
    language: InLanguage = "zh"
    state: Annotated[tuple[State, ...], Meta(description="Only events in this state.")] = ()
    order: Annotated[
        Literal["time", "size"],
        Meta(description="By size, those with the most voices come first, and a limit keeps them."),
    ] = "time"
    per_state: Annotated[bool, Meta(description="The limit is for each state.")] = False


class EventRow(Row, frozen=True, kw_only=True):
    id: str
    watch: str
    began_at: Moment
    detected_at: Moment
    state: State
    headline: str
    summary: str
    words: list[str]
    documents: int
    voices: int
    last_at: Moment
    peak_at: Moment
    peak_documents: int
    developments: int
    copies: int
    emotion: Emotion | None
    mood_kind: Kind  # of the documents that `emotion` and all that follows are about
    scored: int
    unusual: list[Emotion]  # clearly above their usual share
    polarity: float | None
    polarity_low: float | None
    polarity_high: float | None
    joy: float | None
    joy_low: float | None
    joy_high: float | None
    anger: float | None
    anger_low: float | None
    anger_high: float | None
    sadness: float | None
    sadness_low: float | None
    sadness_high: float | None
    fear: float | None
    fear_low: float | None
    fear_high: float | None
    surprise: float | None
    surprise_low: float | None
    surprise_high: float | None
    neutral: float | None
    neutral_low: float | None
    neutral_high: float | None


@query(EventsRequest, EventRow, most_served=10_000, without=("event", "every"))
def events(results: Results, request: EventsRequest) -> Answer[EventRow]:
    selection = request.selection

    def notes(rows: Sequence[EventRow]) -> Iterator[str]:
        if not rows:
            stored = results.extent(selection)
            is_covered = stored and stored[0] < request.span[1] and request.span[0] < stored[1]
            yield "No event fits." if is_covered else nothing_found(results, selection)
        elif selection != Selection(selection.watch):
            yield (
                "Events under --match or another filter are not stored, so `moodtide event` and "
                "--event do not know their ids. A saved watch can have phrases, a kind and sources."
            )

    newest = newest_time(results.generation)
    if request.state and "over" not in request.state and selection == Selection(selection.watch):
        lasting = lasting_events(results.generation, [selection.watch], newest)  # not the history
        found = [one for _, one in lasting if one.reaches(request.span)]
    else:
        found = events_of(results.generation, selection, request.span)
    found = [one for one in found if not request.state or one.state(newest) in request.state]
    if request.order == "size":
        found.sort(key=lambda one: -one.voices)
    if request.limit:
        step = 1 if request.order == "size" else -1
        found = list(_first(found[::step], request.limit, request.per_state, newest))[::step]
    rows = event_rows(results, selection.topic, found, request.language, newest)
    return Answer(EventRow, rows, count=lambda: len(found), notes=notes)


def _first(found: Sequence[Event], limit: int, per_state: bool, newest: int) -> Iterator[Event]:
    seen = Counter[State | None]()
    for event in found:
        seen[group := event.state(newest) if per_state else None] += 1
        if seen[group] <= limit:
            yield event


def event_rows(
    results: Results, topic: Selection, found: Sequence[Event], language: Language, newest: int
) -> Iterator[EventRow]:
    if not found:
        return
    watch, hours, moment = topic.watch, Grid("1h", results.zone), results.moment
    usual_moods = UsualMoods(results.generation, topic, [one.began_at for one in found])
    moods = [whose_mood(one.totals, one.personal_totals) for one in found]
    voices = np.array([readings_of(len(one.documents), one.voices, one.copies) for one in found])
    estimates = results.estimator(watch).estimate(np.stack([sums for _, sums in moods]), voices)
    for at, (event, (kind, totals)) in enumerate(zip(found, moods, strict=True)):
        estimate, scored = estimates.at(at), int(totals[SCORED])
        usual = usual_moods.before(event.began_at, kind) if scored >= FEWEST_SCORED else None
        feeling = Feeling(mood_of(estimate), mood_of(usual.estimate) if usual else {})
        state, peak = event.state(newest), event.peak(hours)
        say, of_all = Wording(language, event.span, hours), bool(usual and usual.topic != topic)
        yield EventRow(
            id=event.id,
            watch=watch,
            began_at=moment(event.began_at),
            detected_at=moment(event.detected_at),
            state=state,
            headline=event.headline,
            summary=str(Summary(say, event, state, peak, kind, scored, feeling, of_all)),
            words=event.words,
            documents=len(event.documents),
            voices=event.voices,
            last_at=moment(event.last_at),
            peak_at=moment(peak[0]),
            peak_documents=peak[1],
            developments=len(event.developments),
            copies=event.copies,
            emotion=leading_emotion(feeling.mood, totals),
            mood_kind=kind,
            scored=scored,
            unusual=feeling.unusual,
            **_figures(estimate),
        )


def _figures(estimate: Estimate) -> dict[str, float | None]:
    columns = zip(("", "_low", "_high"), (estimate.means, *estimate.band), strict=True)
    return {
        name + suffix: figure
        for suffix, figures in columns
        for name, figure in zip(MEANS, known(figures.round(6)), strict=True)
    }
