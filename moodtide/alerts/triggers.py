"""A trigger is something worth an alert. Its marks identify it when it is seen again."""

import dataclasses
from collections.abc import Iterable, Iterator
from hashlib import sha256
from typing import Literal, NamedTuple

import msgspec
from msgspec.structs import replace

from moodtide.queries.recent import RecentEvent
from schemas.settings.alerts import EventKind, Threshold
from streams.core.grid import SECONDS, Span
from streams.emotion.series.turns import Turn
from streams.events.episodes import NEAR
from streams.events.onsets import HOUR

KEPT_SECONDS = 30 * SECONDS["1d"]  # longer than anything that the evaluator reads
GROWTH = 5  # times the voices that an event was told with
_KEPT_DOCUMENTS = 12
_EVENTS_LAG_SECONDS = 90  # they are refreshed once a minute while pages keep coming


class Size(NamedTuple):
    voices: int
    until: int  # the time of the last document that was counted


class Mark(msgspec.Struct, frozen=True, kw_only=True):
    """Late data shifts times and renames events, so two marks need only be near and alike."""

    topic: str
    watch: str = ""
    start: int
    end: int
    slack: int = NEAR * HOUR
    words: frozenset[str] = frozenset()
    documents: frozenset[str] = frozenset()  # its event's; a mark that is kept has a few of them
    size: Size | None = None  # that its event must outgrow, to be told again

    def matches(self, seen: "Mark") -> bool:
        if (self.topic, self.watch) != (seen.topic, seen.watch):
            return False
        is_near = self.start <= seen.end + self.slack and seen.start <= self.end + self.slack
        if self.topic == "story":
            return self._lives_on_in(seen) or (is_near and self._speaks_like(seen))
        return is_near and (not (self.documents and seen.documents) or self._lives_on_in(seen))

    def kept(self) -> "Mark":
        lots = sorted(self.documents, key=lambda id_: sha256(id_.encode()).digest())
        return replace(self, documents=frozenset(lots[:_KEPT_DOCUMENTS]))

    def _lives_on_in(self, seen: "Mark") -> bool:
        return 3 * len(self.documents & seen.documents) >= max(len(self.documents), 1)

    def _speaks_like(self, seen: "Mark") -> bool:
        half = min(len(self.words), len(seen.words)) / 2
        return len(self.words & seen.words) >= max(half, 2)


class Stoppage(NamedTuple):
    source: str  # empty for the whole crawl
    state: Literal["paused", "quiet", "stopped"]
    reason: str = ""
    advice: str = ""


class Figure(NamedTuple):
    span: Span
    turn: Turn
    band: tuple[float, float] | None = None  # of a share or a polarity, at 95%


@dataclasses.dataclass(frozen=True, kw_only=True)
class Trigger:
    kind: EventKind
    mark: Mark
    sides: tuple[Mark, ...] = ()  # the episode or the story that it is one side of
    figures: tuple[Figure, ...] = ()  # the leading one first
    threshold: Threshold | None = None
    event: RecentEvent | None = None  # that it is, or that accounts for it
    has_grown: bool = False  # whether the route was told of that event, when it was far smaller
    stoppage: Stoppage | None = None

    @property
    def watch(self) -> str:
        return self.mark.watch

    @property
    def span(self) -> Span:
        return self.mark.start, self.mark.end

    @property
    def id(self) -> str:
        """The same on every route. The outbox keeps it, whatever becomes of the event."""
        event = self.event.event if self.event else None
        told = f"{self.kind} {event.id} {self.has_grown and event.voices}" if event else ""
        key = self.mark.topic, self.watch, self.mark.start // HOUR, told
        if self.stoppage:
            key = *key[:2], self.mark.start, self.stoppage.state
        return sha256(msgspec.json.encode(key)).hexdigest()[:16]


def episode_mark(watch: str, span: Span, story: Mark | None = None) -> Mark:
    documents = story.documents if story else frozenset()
    return Mark(topic="episode", watch=watch, start=span[0], end=span[1], documents=documents)


def story_mark(watch: str, span: Span, words: Iterable[str]) -> Mark:
    """A story may rest for a day, and be back on the next."""
    start, end = span
    return Mark(
        topic="story", watch=watch, start=start, end=end, slack=48 * HOUR, words=frozenset(words)
    )


class Memory:
    """What one route has been told."""

    def __init__(self, marks: Iterable[Mark], now: int) -> None:
        self.marks = [mark for mark in marks if mark.end > now - KEPT_SECONDS]

    def admit(self, trigger: Trigger) -> Trigger | None:
        """Returns it if it is news. From then on it is not."""
        has_grown = self._outgrows(trigger)
        was_told = self.note(trigger.mark)
        # Whoever sets a threshold wants to hear of it, in the midst of an episode too. But it may
        # stay crossed for days, and must not pass for word of the events that come meanwhile.
        is_threshold = trigger.kind == "threshold"
        if was_told and is_threshold:
            return None
        sides = [self.note(mark) for mark in trigger.sides]
        if has_grown:
            return dataclasses.replace(trigger, has_grown=True)
        return None if was_told or (any(sides) and not is_threshold) else trigger

    def note(self, mark: Mark) -> bool:
        """Whether it was known. A known mark stretches, to follow what goes on or has shifted."""
        for place, known in enumerate(self.marks):
            if known.matches(mark):
                self.marks[place] = replace(
                    known,
                    start=min(known.start, mark.start),
                    end=max(known.end, mark.end),
                    documents=known.documents or mark.kept().documents,
                    size=known.size or mark.size,
                )
                return True
        self.marks.append(mark.kept())
        return False

    def _outgrows(self, trigger: Trigger) -> bool:
        """Late data that only adds to the hours already told is no growth."""
        known = {one: one.size for one in self.marks if one.size and one.matches(trigger.mark)}
        if not (known and trigger.event):
            return False
        event = trigger.event.event
        told = max(max(size.voices, event.voices_at(size.until)) for size in known.values())
        if event.voices < GROWTH * told:
            return False
        self.marks = [one for one in self.marks if one not in known]
        return True


class Lobby:
    """Holds back an onset that no event explains, since events are refreshed after the series."""

    def __init__(self) -> None:
        self._since: dict[str, int] = {}

    def ready(self, triggers: Iterable[Trigger], now: int) -> Iterator[Trigger]:
        """Takes all the triggers of one look."""
        waiting = {}
        for trigger in triggers:
            if trigger.kind == "onset" and not trigger.event:
                waiting[trigger.id] = since = self._since.get(trigger.id, now)
                if now - since < _EVENTS_LAG_SECONDS:
                    continue
            yield trigger
        self._since = waiting
