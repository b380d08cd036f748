"""The events that are not over, across all the watches, with each story told once."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import msgspec

from moodtide.queries.catalog.events import EventRow, event_rows
from moodtide.queries.results import Results
from schemas.settings.alerts import Language
from schemas.settings.watches import ALL
from streams.core.grid import Grid, Key
from streams.events.bursts.event import Event, State
from streams.events.bursts.reading import lasting_events, newest_time
from streams.watches.selection import Selection

MOST_TOLD = 7  # of each list
_HOURS = 24
# How much a voice counts. A ripple that is new must not hide a crisis that is fading.
_URGENCY: dict[State, float] = {"emerging": 4, "growing": 2, "fading": 1, "over": 0}


class Story(NamedTuple):
    """The events that several watches make of the same posts. The first is the largest."""

    watches: list[str]
    event: Event


class Told(msgspec.Struct):
    event: EventRow
    watches: list[str]
    hours: list[int]  # the documents of each, up to that of the newest stored


class Listing(msgspec.Struct):
    told: list[Told]  # those that rise and then those that fade, each by urgency
    rising: int  # stories that are emerging or growing, told or not
    fading: int


class Attention(msgspec.Struct):
    watched: Listing
    elsewhere: Listing  # those of `all` that no watch has


def read_attention(results: Results, language: Language) -> Attention:
    generation, hours = results.generation, Grid("1h", results.zone)
    newest, names = newest_time(generation), [one.name for one in generation.analysis.watches]
    found = stories_of(lasting_events(generation, [*names, ALL], newest))

    def told(stories: Sequence[Story]) -> Iterator[Told]:
        rows, latest = dict[str, EventRow](), hours.number(newest)
        for watch in {story.watches[0] for story in stories}:
            own = [story.event for story in stories if story.watches[0] == watch]
            rows |= {
                one.id: one for one in event_rows(results, Selection(watch), own, language, newest)
            }
        for watches, event in stories:
            counts = Counter(latest - hours.number(time) for time, _ in event.documents)
            yield Told(rows[event.id], watches, [counts[ago] for ago in reversed(range(_HOURS))])

    def listing(stories: list[Story]) -> Listing:
        stories.sort(key=lambda story: -story.event.voices * _URGENCY[story.event.state(newest)])
        fading = [story for story in stories if story.event.state(newest) == "fading"]
        rising = [story for story in stories if story.event.state(newest) != "fading"]
        # However large the fading ones are, half the places are for those that rise.
        ids = dict.fromkeys(story.event.id for story in (*rising[: MOST_TOLD // 2], *stories))
        chosen = list(ids)[:MOST_TOLD]
        shown = [story for story in (*rising, *fading) if story.event.id in chosen]
        return Listing(list(told(shown)), len(rising), len(fading))

    return Attention(
        listing([story for story in found if story.watches != [ALL]]),
        listing([story for story in found if story.watches == [ALL]]),
    )


def stories_of(events: Iterable[tuple[str, Event]]) -> list[Story]:
    """Two watches' events are one story if half the smaller's documents are in the larger too.

    A watch's event speaks for its story, so that of `all` is told only where no watch has one.
    """
    stories: list[Story] = []
    holders: defaultdict[Key, list[int]] = defaultdict(list)
    for watch, event in sorted(events, key=lambda one: (one[0] == ALL, -one[1].voices, one[0])):
        shared = Counter(place for key in event.documents for place in holders.get(key, ()))
        alike = (
            stories[place]
            for place, count in shared.most_common()
            if 2 * count >= min(len(event.documents), len(stories[place].event.documents))
            and stories[place].watches[0] != watch
        )
        if story := next(alike, None):
            if watch not in (ALL, *story.watches):
                story.watches.append(watch)
            continue
        for key in event.documents:
            holders[key].append(len(stories))
        stories.append(Story([watch], event))
    return stories
