"""Works out a selection's events a day at a time, and remembers only what the next days need."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from streams.events.bursts.chains import chained
from streams.events.bursts.days import Day, Past
from streams.events.bursts.parts import LINKED_DAYS, Part, Teller, parts_of
from streams.events.bursts.rises import Scene

# The past is the days before yesterday: four weeks, or a week or more that has enough voices.
PAST_DAYS = 28
_FEWEST_PAST_DAYS = 7
_ENOUGH_VOICES = 30_000


def past_days(day: int, voices: Mapping[int, int]) -> range:
    """Returns the days of this day's past, the latest first, given each one's voices."""
    days, heard = range(day - 2, day - 2 - PAST_DAYS, -1), 0
    for count, earlier in enumerate(days, 1):
        heard += voices.get(earlier, 0)
        if count >= _FEWEST_PAST_DAYS and heard >= _ENOUGH_VOICES:
            return days[:count]
    return days


@dataclass
class Detector:
    """Takes days by their numbers, ascending. One that it lacks counts as empty."""

    teller: Teller
    is_all: bool  # whether the selection is the whole stream
    pasts: dict[int, Past] = field(default_factory=dict)
    parts: dict[int, list[Part]] = field(default_factory=dict)
    _latest: dict[int, Day] = field(default_factory=dict)

    def note(self, number: int, day: Day) -> None:
        """Takes a day as the past of those that follow."""
        self.pasts = {n: past for n, past in self.pasts.items() if n >= number - PAST_DAYS}
        self.pasts[number], self._latest = day.past, {number: day}

    def detect(self, number: int, day: Day) -> list[Part]:
        parts = []
        if len(day.times):
            before = past_days(number, {n: past.stream for n, past in self.pasts.items()})
            pasts = [self.pasts[n] for n in before if n in self.pasts]
            yesterday = self._latest.get(number - 1) or Day.empty(self.teller.segmenter)
            scene = Scene(yesterday, day, pasts, self.is_all)
            parts = parts_of(scene, number, self._before(number), self.teller)
        self.note(number, day)
        return self.rename(number, parts)

    def rename(self, number: int, parts: Sequence[Part]) -> list[Part]:
        """For a day whose own parts stand, while those that they follow may have changed."""
        self.parts = {n: some for n, some in self.parts.items() if n >= number - LINKED_DAYS}
        self.parts[number] = chained(parts, number, self._before(number))
        return self.parts[number]

    def _before(self, number: int) -> list[Part]:
        return [part for n in range(number - LINKED_DAYS, number) for part in self.parts.get(n, ())]
