"""Decides what the brief may claim."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from moodtide.queries.claims.changes import Change, Obstacle, change
from moodtide.queries.claims.moods import Mood
from moodtide.queries.claims.periods import HOUR, overlap
from moodtide.queries.digest.rows import Digest, Period, Telling
from streams.core.grid import Span
from streams.watches.selection import EVERY_KIND

_FEWEST_AT_A_PEAK = 5
_YARDSTICK = 3  # times the watch's posts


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


def peak_of(counts: Mapping[int, int]) -> tuple[int, int] | None:
    """The busiest bucket and its documents. Of equals, the earliest."""
    start = min(counts, key=lambda start: (-counts[start], start), default=0)
    return (start, counts[start]) if counts.get(start, 0) >= _FEWEST_AT_A_PEAK else None


def _is_yardstick(whole: Mood | None, part: Mood) -> bool:
    return bool(whole and part.is_known and whole.scored >= _YARDSTICK * part.scored)
