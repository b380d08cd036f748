"""Works out a selection's events a day at a time, and remembers only what the next days need."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from streams.events.bursts.chains import chained
from streams.events.bursts.days import NO_DAY, Day, Past
from streams.events.bursts.forerunners import Found
from streams.events.bursts.parts import LINKED_DAYS, Part
from streams.events.bursts.rises import FEWEST_VOICES, Scene
from streams.events.bursts.summing import Teller, parts_of

# The past is the days before yesterday: four weeks, or a week or more that has enough voices.
PAST_DAYS = 28
FEWEST_PAST_DAYS = 7
_ENOUGH_VOICES = 30_000


def past_days(day: int, voices: Mapping[int, int]) -> range:
    """Returns the days of this day's past, the latest first, given each one's voices."""
    days, heard = range(day - 2, day - 2 - PAST_DAYS, -1), 0
    for count, earlier in enumerate(days, 1):
        heard += voices.get(earlier, 0)
        if count >= FEWEST_PAST_DAYS and heard >= _ENOUGH_VOICES:
            return days[:count]
    return days


@dataclass
class Detector:
    """Takes days by their numbers, ascending. One that it lacks counts as empty."""

    teller: Teller
    is_all: bool  # whether the selection is the whole stream
    pasts: dict[int, Past] = field(default_factory=dict)
    found: dict[int, Found] = field(default_factory=dict)
    _latest: dict[int, Day] = field(default_factory=dict)

    def note(self, number: int, day: Day) -> None:
        """Takes a day as the past of those that follow."""
        self.pasts = {n: past for n, past in self.pasts.items() if n >= number - PAST_DAYS}
        self.pasts[number], self._latest = day.past, {number: day}

    def past_of(self, number: int) -> range:
        return past_days(number, {n: past.stream for n, past in self.pasts.items()})

    def detect(self, number: int, day: Day) -> list[Part]:
        yesterday, earlier, parts = self._latest.get(number - 1, NO_DAY), self._before(number), []
        if len(day.times) and (_may_rise(yesterday, day) or any(one.may_linger for one in earlier)):
            pasts = [self.pasts[n] for n in self.past_of(number) if n in self.pasts]
            scene = Scene(yesterday, day, pasts, self.is_all)
            parts = parts_of(scene, number, earlier, self.teller)
        self.note(number, day)
        return self.rename(number, parts)

    def rename(self, number: int, parts: Sequence[Part]) -> list[Part]:
        """For a day whose own parts stand, while those that they follow may have changed."""
        self.found = {n: one for n, one in self.found.items() if n >= number - LINKED_DAYS}
        if not parts:
            return []
        named = chained(parts, number, [part for one in self._before(number) for part in one.parts])
        self.recall(number, named)
        return named

    def recall(self, number: int, parts: Sequence[Part]) -> None:
        """Takes a day's parts as they are."""
        self.found[number] = Found.of(number, parts)

    def _before(self, number: int) -> list[Found]:
        return [self.found[n] for n in range(number - LINKED_DAYS, number) if n in self.found]


def _may_rise(*days: Day) -> bool:
    return sum(int(day.past.voices.counts.max(initial=0)) for day in days) >= FEWEST_VOICES
