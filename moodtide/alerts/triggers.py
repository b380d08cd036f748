"""A trigger is an event worth an alert. Its marks identify it when it is seen again."""

from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256
from typing import Literal, NamedTuple

import msgspec
from msgspec.structs import replace

from schemas.settings.alerts import EventKind, Threshold
from streams.core.grid import SECONDS, Span
from streams.emotion.series.turns import Turn
from streams.events.episodes import NEAR
from streams.events.onsets import HOUR
from streams.events.story_facts import Story

KEPT_SECONDS = 30 * SECONDS["1d"]  # longer than anything that the evaluator reads


class Mark(msgspec.Struct, frozen=True, kw_only=True):
    """Late data shifts times and redraws stories, so two marks need only be near and alike."""

    topic: str
    watch: str = ""
    start: int
    end: int
    slack: int = NEAR * HOUR
    words: frozenset[str] = frozenset()
    hashtags: frozenset[str] = frozenset()

    def matches(self, other: "Mark") -> bool:
        is_near = self.start <= other.end + self.slack and other.start <= self.end + self.slack
        return (self.topic, self.watch) == (other.topic, other.watch) and (
            is_near and (self.topic != "story" or self._speaks_like(other))
        )

    def _speaks_like(self, other: "Mark") -> bool:
        half = min(len(self.words), len(other.words)) / 2
        return bool(self.hashtags & other.hashtags) or len(self.words & other.words) >= max(half, 1)


class Stoppage(NamedTuple):
    source: str  # empty for the whole crawl
    state: Literal["paused", "quiet", "stopped"]
    reason: str = ""
    advice: str = ""


class Figure(NamedTuple):
    span: Span
    turn: Turn


@dataclass(frozen=True, kw_only=True)
class Trigger:
    kind: EventKind
    mark: Mark
    episode: Mark | None = None  # where it is one side of an episode, and has a mark of its own
    figures: tuple[Figure, ...] = ()  # the leading one first
    threshold: Threshold | None = None
    story: Story | None = None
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
        first_post = self.story.first.id if self.story else ""
        key = self.mark.topic, self.watch, self.mark.start // HOUR, first_post
        if self.stoppage:
            key = *key[:2], self.mark.start, self.stoppage.state
        return sha256(msgspec.json.encode(key)).hexdigest()[:16]


def episode_mark(watch: str, span: Span) -> Mark:
    return Mark(topic="episode", watch=watch, start=span[0], end=span[1])


def story_mark(watch: str, span: Span, words: set[str], hashtags: set[str]) -> Mark:
    """A story is listed for a day, and may be back on the next."""
    return Mark(
        topic="story",
        watch=watch,
        start=span[0],
        end=span[1],
        slack=48 * HOUR,
        words=frozenset(words),
        hashtags=frozenset(hashtags),
    )


class Memory:
    def __init__(self, marks: Iterable[Mark], now: int) -> None:
        self.marks = [mark for mark in marks if mark.end > now - KEPT_SECONDS]

    def admit(self, trigger: Trigger) -> bool:
        """Whether it is news. From then on it is not."""
        if self.note(trigger.mark):
            return False
        was_told = bool(trigger.episode and self.note(trigger.episode))
        # Whoever sets a threshold wants to hear of it, in the midst of an episode too.
        return trigger.kind == "threshold" or not was_told

    def note(self, mark: Mark) -> bool:
        """Whether it was known. A known mark stretches, to follow what goes on or has shifted."""
        for place, known in enumerate(self.marks):
            if known.matches(mark):
                start, end = min(known.start, mark.start), max(known.end, mark.end)
                self.marks[place] = replace(known, start=start, end=end)
                return True
        self.marks.append(mark)
        return False
