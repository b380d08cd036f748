"""Finds the extrema of a smoothed series that stand out by more than noise explains."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from streams.core.arrays import Floats, Integers
from streams.emotion.series.contrast import BASELINE_BUCKETS, Contrast

SURROUNDINGS = 3  # an extremum beats every bucket this near
MEMORY = BASELINE_BUCKETS  # by then a lasting change has become the baseline
_FADED = 1 / 3  # of its prominence: a rise that has sunk below this is over
_TIE_BREAK = 1e-7

Direction = Literal["peak", "trough"]
SIGN: dict[Direction, int] = {"peak": 1, "trough": -1}


class Turn(NamedTuple):
    series: str  # "polarity", "volume" or an emotion
    kind: Direction
    value: float  # of the smoothed series, or of a day that stands out alone
    prominence: float  # its distance from the baseline
    significance: float = 1.0  # the change, over the least that would have made a turn


def find_turns(series: str, numbers: Integers, contrast: Contrast) -> Iterator[tuple[int, Turn]]:
    """Yields each turning point, with its position in `numbers`."""
    for kind, sign in SIGN.items():
        if not (standing := contrast.stands_out(sign)).any():
            continue
        height = sign * contrast.smooth
        # Where the shown figure rests at its floor or ceiling, the mean probability still moves.
        drawn = sign * contrast.shown.round(6) + _TIE_BREAK * height
        rise = height - sign * contrast.baseline
        extrema = np.flatnonzero(standing & _highest_nearby(numbers, drawn))
        for at in extrema.tolist():
            recent = extrema[(extrema < at) & (numbers[extrema] >= numbers[at] - MEMORY)]
            # A plateau has many little tops. Only one that climbs clear of the others is news.
            if not any(
                height[at] - height[top] < contrast.threshold[at]
                and np.nanmin(height[top:at]) >= height[top] - (1 - _FADED) * rise[top]
                for top in recent.tolist()
            ):
                yield at, Turn(series, kind, *contrast.figures(at))


def _highest_nearby(numbers: Integers, values: Floats) -> NDArray[np.bool_]:
    """Flags the values that beat all their neighbours. Of equals, the earliest wins."""
    highest = np.ones(len(numbers), bool)
    for step in range(1, SURROUNDINGS + 1):
        near = numbers[step:] - numbers[:-step] <= SURROUNDINGS
        highest[:-step] &= ~(near & (values[step:] > values[:-step]))
        highest[step:] &= ~(near & (values[:-step] >= values[step:]))
    return highest
