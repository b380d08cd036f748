"""The latest 24 hours and the like periods before them, and which of those were collected whole.

A day here is 24 hours that end at the same hour as the latest. They are numbered from the oldest.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from statistics import median
from typing import NamedTuple

from moodtide.queries.claims.changes import MAIN_SOURCE, Change, Obstacle, change
from moodtide.queries.claims.holes import Collected, Hole, holes_in
from moodtide.queries.claims.periods import DAY, HOUR
from schemas.messages.health import Gap
from streams.core.grid import Span

USUAL_DAYS = 7
TODAY = USUAL_DAYS  # the number of the latest day
FEWEST_DAYS = 3
_ORDINARY_SWING = 3 * 1.4826  # median deviations: three standard ones, if the days were normal


class Usual(NamedTuple):
    days: list[int]  # that may stand for the usual. None where there are too few
    obstacle: Obstacle | None  # to any claim of a rise or fall


class Collection:
    """What the sources gave, whatever the watch."""

    def __init__(
        self,
        end: int,
        extent: Span,
        hours: Mapping[str, Sequence[int]],
        gaps: Sequence[Gap],
        backlog: bool,
    ) -> None:
        """`hours` are, by source, those since 1970 in which it has a document."""
        self._spans = [(start, start + DAY) for start in range(week_before(end)[0], end, DAY)]
        self._extent, self._hours, self._backlog = extent, hours, backlog
        # A source that was paused all week is missing from every day alike.
        self._gaps = [
            gap
            for gap in gaps
            if gap.source in hours
            or gap.starts_at > self._spans[0][0]
            or (gap.ends_at or end) < end
        ]
        self._holes = cache(self._find_holes)
        first = self._spans[0][0] // HOUR
        self._heard = {name: {(one - first) // 24 for one in own} for name, own in hours.items()}

    @property
    def unsteady_sources(self) -> list[str]:
        """Those that gave nothing on a day on which another gave something."""
        busy = set[int]().union(*self._heard.values())
        return sorted(name for name, days in self._heard.items() if days != busy)

    def usual(
        self,
        sources: tuple[str, ...],
        counts: Sequence[int],
        unsteady: Mapping[str, Mapping[int, int]],
    ) -> Usual:
        """Of a watch that draws on these sources, or with none on all.

        `counts` are its documents of each day, and `unsteady` those from each unsteady source.
        """
        holes = self._holes(sources)

        def lacks(day: int, other: int) -> bool:
            return any(
                own.get(other, 0) >= MAIN_SOURCE * counts[other] > 0
                and day not in self._heard[name]
                for name, own in unsteady.items()
            )

        begun = [day for day in range(TODAY) if all(h.cause != "earlier" for h in holes[day])]
        whole = [day for day in begun if not holes[day]]
        alike = [day for day in whole if not (lacks(day, TODAY) or lacks(TODAY, day))]
        if len(begun) < FEWEST_DAYS:
            return Usual([], "uncollected")
        if len(whole) < FEWEST_DAYS:
            return Usual([], "hole_before")
        if holes[TODAY]:
            return Usual(whole, "hole_now")
        if len(alike) < FEWEST_DAYS:
            return Usual([], "sources")
        return Usual(alike, "backlog" if self._backlog else None)

    def _find_holes(self, sources: tuple[str, ...]) -> list[list[Hole]]:
        hours = set[int]().union(*(self._hours.get(name, ()) for name in sources or self._hours))
        gaps = [gap for gap in self._gaps if not sources or gap.source in sources]
        return [
            holes_in(span, Collected(self._extent, sorted(hours), gaps)) for span in self._spans
        ]


def week_before(end: int) -> Span:
    """The span of all the days."""
    return end - (USUAL_DAYS + 1) * DAY, end


def level_of(counts: Sequence[int]) -> int:
    """The median, so that last week's storm does not make today look calm."""
    return round(median(counts))


def against_usual(now: int, counts: Sequence[int]) -> Change:
    """What a report would call a change, unless the usual days differ as much among themselves."""
    level = level_of(counts)
    swing = _ORDINARY_SWING * median(abs(count - level) for count in counts)
    found = change(now, level)
    return Change("level") if found.is_move and abs(now - level) <= swing else found
