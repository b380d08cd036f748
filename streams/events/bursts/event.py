"""An event, and where it stands in its life."""

from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass
from typing import Literal, NamedTuple

from streams.core.arrays import Integers
from streams.core.grid import SECONDS, Grid, Key, Span

State = Literal["emerging", "growing", "fading", "over"]

# The view `events` has these too.
EMERGING_SECONDS = SECONDS["1h"]
COMPARED_SECONDS = 3 * SECONDS["1h"]
OVER_SECONDS = 12 * SECONDS["1h"]


class Development(NamedTuple):
    """A later burst of new words inside an event."""

    began_at: int
    detected_at: int
    headline: str
    words: list[str]  # hashtags, without their marks, and words as the segmenter cut them
    documents: list[Key]  # those that showed it


@dataclass(frozen=True)
class Event:
    id: str
    began_at: int  # the time of its first document
    detected_at: int  # the documents posted up to this second show it
    headline: str
    words: list[str]
    copies: int  # the documents that are its most copied text
    copied_id: str
    documents: list[Key]  # oldest first
    heard_at: list[int]  # when each voice first spoke, ascending; a voice counts once a day
    totals: Integers  # as `series.totals.TOTALS` names them
    personal_totals: Integers
    developments: list[Development]

    @property
    def last_at(self) -> int:
        return self.documents[-1][0]

    @property
    def span(self) -> Span:
        return self.began_at, self.last_at + 1

    @property
    def voices(self) -> int:
        return len(self.heard_at)

    def reaches(self, span: Span) -> bool:
        return any(span[0] <= time < span[1] for time, _ in self.documents)

    def voices_at(self, time: int) -> int:
        """Its size when the documents up to this second had been posted."""
        return bisect_right(self.heard_at, time)

    def peak(self, grid: Grid) -> tuple[int, int]:
        """Returns the start of the first of its fullest buckets, and the documents in that."""
        ((number, size),) = Counter(grid.number(time) for time, _ in self.documents).most_common(1)
        return grid.start(number), size

    def state(self, newest: int) -> State:
        """`newest` is the time of the newest stored document, so old data does not age."""
        if newest - self.detected_at < EMERGING_SECONDS:
            return "emerging"
        if newest - self.last_at >= OVER_SECONDS:
            return "over"
        now, earlier, earliest = (self.voices_at(newest - n * COMPARED_SECONDS) for n in range(3))
        return "growing" if now - earlier > earlier - earliest else "fading"
