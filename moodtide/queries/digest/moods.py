"""Names the mood of a set of posts, or says why it has none."""

from dataclasses import dataclass, field
from math import sqrt
from typing import Literal

from streams.core.labels import SCALE
from streams.emotion.series.buckets import MoodSums
from streams.emotion.series.contrast import FEWEST_DOCUMENTS

FEWEST_SPEAKERS = 10
# The live page names a polarity by the same two limits.
_SLIGHT, _STRONG = 0.1, 0.5
_NOTABLE = 0.1  # an emotion with a smaller share leads nothing
_MOSTLY = 0.6
_RIVAL = 2 / 3  # of the greatest share: an emotion this close is named beside it

Tone = Literal["very_negative", "negative", "even", "neutral", "positive", "very_positive"]
Lack = Literal["no_posts", "unscored", "too_few", "one_voice"]


@dataclass(frozen=True)
class Mood:
    name: Tone | Lack
    documents: int
    scored: int
    polarity: float | None = None
    margin: float = 0.0  # two standard errors
    shares: dict[str, float] = field(default_factory=dict)  # none from a polarity-only scorer

    @property
    def is_known(self) -> bool:
        return self.polarity is not None

    @property
    def feelings(self) -> list[str]:
        """The emotions other than neutral, the greatest first."""
        return sorted((e for e in self.shares if e != "neutral"), key=lambda e: -self.shares[e])

    @property
    def leading(self) -> list[str]:
        if not (ranked := self.feelings):
            return []
        least = max(_NOTABLE, _RIVAL * self.shares[ranked[0]])
        return [emotion for emotion in ranked[:2] if self.shares[emotion] >= least]


def mood_of(sums: MoodSums) -> Mood:
    documents, scored = sums.documents, sums.scored
    if lack := _lack(sums):
        return Mood(lack, documents, scored)
    shares = {name: mean for name, mean in sums.means.items() if mean is not None}
    polarity = shares.pop("polarity")
    spread = (scored * sums.polarity_squares - sums.polarity**2) / (scored - 1)
    margin = 2 * sqrt(spread) / scored / SCALE
    tone = _tone(polarity, margin, shares.get("neutral", 0))
    return Mood(tone, documents, scored, polarity, margin, shares)


def _lack(sums: MoodSums) -> Lack | None:
    if not sums.scored:
        return "unscored" if sums.documents else "no_posts"
    if sums.scored < FEWEST_DOCUMENTS:
        return "too_few"
    return "one_voice" if sums.speakers < FEWEST_SPEAKERS else None


def _tone(polarity: float, margin: float, neutral: float) -> Tone:
    if abs(polarity) < max(_SLIGHT, margin):
        return "neutral" if neutral >= _MOSTLY else "even"
    if abs(polarity) - margin >= _STRONG:
        return "very_positive" if polarity > 0 else "very_negative"
    return "positive" if polarity > 0 else "negative"
