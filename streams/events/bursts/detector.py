"""Works out a selection's events a shift at a time, and remembers only what the next ones need."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from streams.events.bursts.chains import chained
from streams.events.bursts.days import Day, Past
from streams.events.bursts.forerunners import NOTHING_FOUND, Found
from streams.events.bursts.parts import LINKED_DAYS, Part
from streams.events.bursts.rises import FEWEST_VOICES, Before, Scene
from streams.events.bursts.shifts import Shift, in_sight
from streams.events.bursts.summing import Teller, parts_of

# The past is the days before yesterday: four weeks, or a week or more that has enough voices.
PAST_DAYS = 28
FEWEST_PAST_DAYS = 7
_ENOUGH_VOICES = 30_000
_ENOUGH_BURSTS = 12_000  # in the days that a part may follow, which bounds memory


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
    pasts: dict[int, dict[int, Past]] = field(default_factory=dict)  # by day, and a shift's start
    found: dict[int, Found] = field(default_factory=dict)
    _seen: dict[int, Day] = field(default_factory=dict)  # by a shift's start

    def note(self, number: int, shifts: Sequence[Shift]) -> None:
        """Takes a day's shifts, or its first ones, as the past of those that follow."""
        self._turn_to(number)
        self._seen = {one.start: one.read() for one in in_sight(shifts)}
        known = self.pasts.get(number, {}) | {at: day.past for at, day in self._seen.items()}
        self.pasts[number] = {one.start: known.get(one.start) or one.read().past for one in shifts}

    def past_of(self, number: int) -> range:
        voices = {n: sum(one.stream for one in some.values()) for n, some in self.pasts.items()}
        return past_days(number, voices)

    def linked_to(self, number: int) -> range:
        """The days whose parts this day's may follow."""
        first, bursts = number, 0
        while first > number - LINKED_DAYS and bursts < _ENOUGH_BURSTS:
            first -= 1
            bursts += self.found.get(first, NOTHING_FOUND).bursts
        return range(first, number)

    def detect(
        self, number: int, shifts: Sequence[Shift], done: int = 0
    ) -> Iterator[tuple[int, Past, list[Part]]]:
        """Yields each shift's start, voices and parts. Those `done` were noted and recalled."""
        self._turn_to(number)
        if not done:
            self.pasts[number] = {}
        for count, (start, _, read) in enumerate(shifts[done:], done + 1):
            parts = self._parts_in(number, day := read(), shifts[0].start)
            seen, self.pasts[number][start] = self._seen | {start: day}, day.past
            self._seen = {one.start: seen[one.start] for one in in_sight(shifts[:count])}
            del seen
            yield start, day.past, self.rename(number, parts)

    def rename(self, number: int, parts: Sequence[Part]) -> list[Part]:
        """For a shift whose own parts stand, while those that they follow may have changed."""
        first = self.linked_to(number).start
        self.found = {n: one for n, one in self.found.items() if n >= first}
        if not parts:
            return []
        earlier = [part for one in self._before(number) for part in one.parts]
        begun = {part.id for part in self.found.get(number, NOTHING_FOUND).parts if part.subjects}
        named = chained(parts, number, earlier, begun)
        self.recall(number, named)
        return named

    def recall(self, number: int, parts: Sequence[Part]) -> None:
        """Takes the parts of a day's next shift as they are."""
        self.found[number] = self.found.get(number, NOTHING_FOUND).with_shift(number, parts)

    def _parts_in(self, number: int, shift: Day, midnight: int) -> list[Part]:
        yesterday = self.pasts.get(number - 1, {})
        recent = yesterday | self.pasts[number]
        seen = [day for start, day in self._seen.items() if start in recent]
        earlier, today = self._before(number), self.found.get(number, NOTHING_FOUND)
        may_go_on = today.parts or any(one.may_linger for one in earlier)
        if not (len(shift.times) and (may_go_on or _may_rise(*seen, shift))):
            return []
        before = Before(
            seen,
            [past for start, past in sorted(recent.items()) if start not in self._seen],
            [past for n in self.past_of(number) for past in self._summed(n)],
            midnight,
            sum(past.own for past in yesterday.values()),
        )
        return parts_of(Scene(before, shift, self.is_all), number, earlier, today, self.teller)

    def _summed(self, number: int) -> list[Past]:
        """A day's voices as one, if it has any."""
        if len(shifts := self.pasts.get(number, {})) > 1:
            self.pasts[number] = shifts = {min(shifts): Past.sum(list(shifts.values()))}
        return list(shifts.values())

    def _turn_to(self, number: int) -> None:
        first = self.past_of(number)[-1]
        self.pasts = {n: shifts for n, shifts in self.pasts.items() if n >= first}

    def _before(self, number: int) -> list[Found]:
        return [self.found[n] for n in self.linked_to(number) if n in self.found]


def _may_rise(*days: Day) -> bool:
    return sum(int(day.past.voices.counts.max(initial=0)) for day in days) >= FEWEST_VOICES
