"""Names an event's feeling, and sets it beside the usual mood without making a claim of noise."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import hypot, isnan
from typing import NamedTuple

import numpy as np

from schemas.settings.watches import Kind
from streams.core.arrays import Integers
from streams.core.labels import EMOTIONS
from streams.emotion.series.estimator import BAND, Estimate, plain_means
from streams.emotion.series.totals import MEANS, SCORED

FEWEST_SCORED = 8  # for anything to be said of a mood
NOTABLE = 0.1  # an emotion with a smaller share is not named
_NEXT_TO_NOTHING = 0.02
_FEELINGS = EMOTIONS[:-1]


class Share(NamedTuple):
    mean: float
    error: float  # of sampling and of the model
    sampling_error: float

    @property
    def band(self) -> tuple[float, float]:
        return max(self.mean - BAND * self.error, 0), min(self.mean + BAND * self.error, 1)


Mood = Mapping[str, Share]  # by emotion. It is empty from a scorer that knows none


def mood_of(estimate: Estimate) -> Mood:
    shares = zip(MEANS, *(figures.tolist() for figures in estimate), strict=True)
    return {name: Share(*rest) for name, *rest in shares if name in EMOTIONS and not isnan(rest[0])}


def whose_mood(totals: Integers, personal: Integers) -> tuple[Kind, Integers]:
    """News hides the public's mood, so it is heard only where people hardly spoke."""
    news = totals - personal
    if personal[SCORED] >= min(FEWEST_SCORED, news[SCORED]):
        return "personal", personal
    return "news", news


def readings_of(documents: int, voices: int, copies: int) -> float:
    """How many independent readings they amount to. A much copied text sways a share alone."""
    copied = copies / documents
    return 1 / (copied**2 + (1 - copied) ** 2 / max(voices, 1))


def leading_emotion(mood: Mood, totals: Integers) -> str | None:
    """Never neutral. Where every share is next to nothing, the mean scores decide."""
    if not mood:
        return None
    if any(mood[name].mean >= _NEXT_TO_NOTHING for name in _FEELINGS):
        return max(_FEELINGS, key=lambda name: mood[name].mean)
    return _FEELINGS[int(np.argmax(plain_means(totals)[1:-1]))]


@dataclass(frozen=True)
class Feeling:
    mood: Mood
    usual: Mood  # empty if it is not known

    @property
    def strongest(self) -> list[str]:
        """The leading emotion, and the next where chance may have decided between them."""
        first, second = sorted(_FEELINGS, key=lambda name: -self.mood[name].mean)[:2]
        one, other = self.mood[first], self.mood[second]
        is_close = one.mean - other.mean < BAND * hypot(one.sampling_error, other.sampling_error)
        named = [first, second] if is_close else [first]
        return [name for name in named if self.mood[name].mean >= NOTABLE]

    @property
    def unusual(self) -> list[str]:
        """The emotions that are surely above their usual share, the furthest first."""
        return self._surely(1)

    @property
    def lacking(self) -> list[str]:
        return self._surely(-1)

    def _surely(self, sign: int) -> list[str]:
        """An event is another topic than the usual ones, so the model errs on both sides."""
        changes = {
            name: change
            for name in (_FEELINGS if self.usual else ())
            if (change := sign * (self.mood[name].mean - self.usual[name].mean))
            >= max(NOTABLE, BAND * hypot(self.mood[name].error, self.usual[name].error))
        }
        return sorted(changes, key=lambda name: -changes[name])
