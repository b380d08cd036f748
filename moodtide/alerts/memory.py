"""What one route has been told, so that it hears of an episode once."""

from collections.abc import Iterable

from msgspec.structs import replace

from moodtide.alerts.events import Event, Mark
from streams.core.grid import SECONDS

KEPT_SECONDS = 30 * SECONDS["1d"]  # longer than anything that the lookout reads


class Memory:
    def __init__(self, marks: Iterable[Mark], now: int) -> None:
        self.marks = [mark for mark in marks if mark.end > now - KEPT_SECONDS]

    def admit(self, event: Event) -> bool:
        """Whether it is news. From then on it is not."""
        if self.note(event.mark):
            return False
        was_told = bool(event.episode and self.note(event.episode))
        # Whoever sets a threshold wants to hear of it, in the midst of an episode too.
        return event.kind == "threshold" or not was_told

    def note(self, mark: Mark) -> bool:
        """Whether it was known. A known mark stretches, to follow what goes on or has shifted."""
        for place, known in enumerate(self.marks):
            if known.matches(mark):
                start, end = min(known.start, mark.start), max(known.end, mark.end)
                self.marks[place] = replace(known, start=start, end=end)
                return True
        self.marks.append(mark)
        return False
