"""Decides what the brief may claim."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import sqrt
from typing import Literal, NamedTuple, get_args

from moodtide.queries.digest.moods import Mood
from moodtide.queries.digest.periods import HOUR, overlap
from moodtide.queries.digest.rows import Digest, Period, Telling
from streams.core.grid import Span
from streams.emotion.series.contrast import FEWEST_DOCUMENTS
from streams.watches.selection import EVERY_KIND

_SMALLEST_CHANGE = 0.1
_FEWEST_AT_A_PEAK = 5
_YARDSTICK = 3  # times the watch's posts

# Why two periods cannot be compared.
Obstacle = Literal["uncollected", "hole_before", "hole_now", "backlog", "sources"]


class Change(NamedTuple):
    direction: Literal["up", "down", "level", "few"] | Obstacle
    ratio: float | None = None  # now over before, where that is fair to state

    @property
    def is_known(self) -> bool:
        return self.direction not in get_args(Obstacle)

    @property
    def is_move(self) -> bool:
        return self.direction in ("up", "down")


class Peak(NamedTuple):
    span: Span
    documents: int


@dataclass(frozen=True)
class Brief:
    posts: Change
    voices: Change
    events: Sequence[Telling]
    under_way: bool  # whether the talk merely went on from just before the range
    opens_in_hole: bool  # whether earlier posts of the range may be missing
    peak: Peak | None
    elsewhere: Mood | None  # where the watch is a small enough part of it to be set beside it

    @classmethod
    def of(cls, facts: Digest) -> "Brief":
        now, before = facts.now, facts.before
        obstacle = obstacle_between(now, before, facts.doubts.backlog)
        first = facts.first.posted_at if facts.first else now.span[1]
        counts = facts.totals.get(EVERY_KIND, {})
        busiest = peak_of({start: int(row[0]) for start, row in counts.items()})
        return cls(
            posts=Change(obstacle) if obstacle else change(now.documents, before.documents),
            voices=Change(obstacle) if obstacle else change(now.voices, before.voices),
            events=[one for one in facts.events if one.is_main],
            under_way=bool(facts.previous_at and first - facts.previous_at <= HOUR),
            opens_in_hole=any(overlap(hole.span, (0, first + 1)) for hole in now.holes),
            peak=Peak(facts.frame.bucket(busiest[0]), busiest[1]) if busiest else None,
            elsewhere=facts.elsewhere if _is_yardstick(facts.elsewhere, now.people) else None,
        )


def obstacle_between(now: Period, before: Period, backlog: bool = False) -> Obstacle | None:
    if before.holes:
        unrecorded = sum(h.span[1] - h.span[0] for h in before.holes if h.cause != "gap")
        is_blank = not before.documents and unrecorded >= before.span[1] - before.span[0]
        return "uncollected" if is_blank else "hole_before"
    if now.holes:
        return "hole_now"
    if backlog:
        return "backlog"
    return "sources" if now.absent_sources or before.absent_sources else None


def change(now: int, before: int) -> Change:
    """A ratio needs a base: 2 posts that become 20 have risen, but not by a meaningful 900%."""
    if max(now, before) < FEWEST_DOCUMENTS:
        return Change("few")
    chance = 2 * sqrt(now + before)
    if abs(now - before) <= max(chance, _SMALLEST_CHANGE * before):
        return Change("level")
    ratio = now / before if before >= FEWEST_DOCUMENTS else None
    return Change("up" if now > before else "down", ratio)


def peak_of(counts: Mapping[int, int]) -> tuple[int, int] | None:
    """The busiest bucket and its documents. Of equals, the earliest."""
    start = min(counts, key=lambda start: (-counts[start], start), default=0)
    return (start, counts[start]) if counts.get(start, 0) >= _FEWEST_AT_A_PEAK else None


def _is_yardstick(whole: Mood | None, part: Mood) -> bool:
    return bool(whole and part.is_known and whole.scored >= _YARDSTICK * part.scored)
