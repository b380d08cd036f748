"""The row of a watch against its usual level."""

from typing import Annotated, Literal

from moodtide.queries.claims.changes import Direction, Obstacle
from moodtide.queries.claims.moods import Lack, Tone
from moodtide.queries.moods import MoodRow
from moodtide.queries.registry import JSON_ONLY
from moodtide.queries.types import Emotion, Moment
from schemas.settings.watches import Kind

Volume = Literal[Direction, Obstacle, "filling"]


class LevelRow(MoodRow, frozen=True):  # not `kw_only`, so that these keys come first
    """`documents` are of every kind. `scored` and all feeling are of the kind `mood_kind`."""

    watch: str
    start: Moment
    end: Moment
    stands_out: bool
    summary: str
    volume: Volume  # against the usual, or why nothing is claimed
    usual_documents: int | None
    usual_days: int
    ratio: float | None  # of a rise or fall, where the usual level is high enough for one
    mood_kind: Kind
    tone: Literal[Tone, Lack]
    emotion: Emotion | None  # an unusual one, or else the leading one other than neutral
    unusual: list[Emotion]  # clearly above their usual share
    usual_polarity: float | None
    usual_joy: float | None
    usual_anger: float | None
    usual_sadness: float | None
    usual_fear: float | None
    usual_surprise: float | None
    usual_neutral: float | None
    hours: Annotated[list[int], JSON_ONLY]  # the documents of each, for eight days up to `end`
