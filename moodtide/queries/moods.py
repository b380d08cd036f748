"""The keys of a mood, which `mood`, `regions` and `compare` share."""

from moodtide.queries.registry import Row


class MoodRow(Row, frozen=True, kw_only=True):
    documents: int
    scored: int
    polarity: float | None
    polarity_error: float | None
    polarity_sampling_error: float | None
    polarity_low: float | None
    polarity_high: float | None
    joy: float | None
    joy_error: float | None
    joy_low: float | None
    joy_high: float | None
    anger: float | None
    anger_error: float | None
    anger_low: float | None
    anger_high: float | None
    sadness: float | None
    sadness_error: float | None
    sadness_low: float | None
    sadness_high: float | None
    fear: float | None
    fear_error: float | None
    fear_low: float | None
    fear_high: float | None
    surprise: float | None
    surprise_error: float | None
    surprise_low: float | None
    surprise_high: float | None
    neutral: float | None
    neutral_error: float | None
    neutral_low: float | None
    neutral_high: float | None
