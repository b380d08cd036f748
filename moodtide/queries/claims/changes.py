"""Decides whether one count may be called a rise or a fall from another."""

from math import sqrt
from typing import Literal, NamedTuple, get_args

from streams.emotion.series.contrast import FEWEST_DOCUMENTS

MAIN_SOURCE = 0.2  # of a period's documents. Both periods must have heard from such a source
_SMALLEST_CHANGE = 0.1

Direction = Literal["up", "down", "level", "few"]
# Why two periods cannot be compared.
Obstacle = Literal["uncollected", "hole_before", "hole_now", "backlog", "sources"]


class Change(NamedTuple):
    direction: Direction | Obstacle
    ratio: float | None = None  # now over before, where that is fair to state

    @property
    def is_known(self) -> bool:
        return self.direction not in get_args(Obstacle)

    @property
    def is_move(self) -> bool:
        return self.direction in ("up", "down")


def change(now: int, before: int) -> Change:
    """A ratio needs a base: 2 posts that become 20 have risen, but not by a meaningful 900%."""
    if max(now, before) < FEWEST_DOCUMENTS:
        return Change("few")
    chance = 2 * sqrt(now + before)
    if abs(now - before) <= max(chance, _SMALLEST_CHANGE * before):
        return Change("level")
    ratio = now / before if before >= FEWEST_DOCUMENTS else None
    return Change("up" if now > before else "down", ratio)
