"""Names the mood of a set of posts, or says why it has none."""

from dataclasses import dataclass, field
from typing import Literal

from streams.core.arrays import Integers
from streams.emotion.series.contrast import FEWEST_DOCUMENTS
from streams.emotion.series.estimator import BAND, Estimator, by_name
from streams.emotion.series.totals import DOCUMENTS, MEANS, SCORED

FEWEST_SPEAKERS = 10
# The page names a polarity by the same two limits.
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
    margin: float = 0.0  # of its 95% band, to each side
    shares: dict[str, float] = field(default_factory=dict)  # none from a polarity-only scorer
    bands: dict[str, tuple[float, float]] = field(default_factory=dict)  # of those, at 95%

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


def mood_of(totals: Integers, speakers: int, estimator: Estimator) -> Mood:
    documents, scored = int(totals[DOCUMENTS]), int(totals[SCORED])
    if lack := _lack(documents, scored, speakers):
        return Mood(lack, documents, scored)
    estimate = estimator.estimate(totals)
    shares = {name: mean for name, mean in by_name(estimate.means).items() if mean is not None}
    polarity, margin = shares.pop("polarity"), BAND * float(estimate.errors[0])
    edges = zip(MEANS, *(edge.tolist() for edge in estimate.band), strict=True)
    bands = {name: (low, high) for name, low, high in edges if name in shares}
    tone = _tone(polarity, BAND * float(estimate.sampling_errors[0]), shares.get("neutral", 0))
    return Mood(tone, documents, scored, polarity, margin, shares, bands)


def _lack(documents: int, scored: int, speakers: int) -> Lack | None:
    if not scored:
        return "unscored" if documents else "no_posts"
    if scored < FEWEST_DOCUMENTS:
        return "too_few"
    return "one_voice" if speakers < FEWEST_SPEAKERS else None


def _tone(polarity: float, margin: float, neutral: float) -> Tone:
    """`margin` is of sampling alone. With the model's error, most moods would be called even."""
    if abs(polarity) < max(_SLIGHT, margin):
        return "neutral" if neutral >= _MOSTLY else "even"
    if abs(polarity) - margin >= _STRONG:
        return "very_positive" if polarity > 0 else "very_negative"
    return "positive" if polarity > 0 else "negative"
