"""The rows of a comparison."""

from typing import Annotated, Literal

from moodtide.queries.moods import MoodRow
from moodtide.queries.registry import JSON_ONLY, Row
from moodtide.queries.types import Moment
from streams.emotion.series.differences import Verdict

Movement = Literal["surge", "volume", "feeling"]


class DifferenceRow(Row, frozen=True, kw_only=True):
    """This side's figure less the other's. Chance alone could make one of up to `chance`."""

    against: str
    series: str
    difference: float
    chance: float
    margin: float  # with the model's error too
    verdict: Verdict


class AheadRow(Row, frozen=True, kw_only=True):
    against: str
    series: Movement
    minutes: int


class SideRow(MoodRow, frozen=True):  # not `kw_only`, so that these keys come first
    side: str
    start: Moment
    end: Moment
    voices: int
    share: float  # of the sum of the voices of the sides that lie within no other
    shared: int  # the most scored documents that it has in common with one other side
    peak_at: Moment | None  # its fullest bucket
    words: list[str]
    summary: str
    differences: Annotated[list[DifferenceRow], JSON_ONLY]
    ahead_of: Annotated[list[AheadRow], JSON_ONLY]
