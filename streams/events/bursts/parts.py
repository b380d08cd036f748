"""What one shift has of an event, as it is stored. An ordinary day is one shift."""

from datetime import date
from typing import NamedTuple

from streams.core.grid import Key
from streams.events.bursts.likeness import Profile
from streams.events.telling.gist import Gist

LINKED_DAYS = 7  # that a part may follow another by


class Subject(NamedTuple):
    """A burst, as it is stored."""

    detected_at: int
    sort: int
    name: str
    headline: str
    shown_by: list[Key]
    profile: Profile
    usual: Profile


class Part(NamedTuple):
    """A strand, as it is stored."""

    event: str
    origin: int  # the number of the day on which its chain of parts began
    id: str  # the same in all the shifts of a day. An event has that of its first part
    follows: str  # the id of an earlier day's part, if any
    subjects: list[Subject]  # none where it only goes on, or lingers
    documents: list[Key]
    heard_at: list[int]
    gist: Gist
    totals: list[int]  # `series.totals.TOTALS` up to the sketches
    personal_totals: list[int]

    @property
    def day(self) -> int:
        return date.fromisoformat(self.id.partition("-")[0]).toordinal()
