"""What every scorer gives."""

from collections.abc import Sequence
from typing import Protocol

import msgspec
import numpy as np
from numpy.typing import NDArray

from streams.core.labels import EMOTIONS
from streams.emotion.scoring.correction import Correction

# How each emotion counts towards polarity.
SIGNS = {"joy": 1, "anger": -1, "sadness": -1, "fear": -1, "surprise": 0, "neutral": 0}
LABEL_SIGNS = SIGNS | {"positive": 1, "negative": -1}


class Score(msgspec.Struct, frozen=True, gc=False):
    """A text's scores, in the fixed point of `labels.SCALE`.

    A polarity-only scorer gives no emotion or shares.
    """

    emotion: str | None
    shares: tuple[int, ...] | None  # in the order of `labels.EMOTIONS`; they sum to SCALE
    polarity: int  # joy - anger - sadness - fear


class Scorer(Protocol):
    name: str  # identifies the exact model, and is stored with every row
    knows_emotions: bool  # or else only polarity
    quick: bool  # microseconds a text, and not tens of milliseconds
    correction: Correction  # turns its mean probabilities into shares

    def score(self, texts: Sequence[str]) -> list[Score]:
        """`texts` have been through `simplify`. No score depends on the rest of the batch."""

    def pushes(self, texts: Sequence[str], emotions: Sequence[str]) -> list[NDArray[np.float64]]:
        """Returns how far each character of each text moved the score towards that emotion.

        In log-odds against the other emotions. A text has no run of white space.
        """


def towards(emotion: str) -> NDArray[np.float64]:
    """Weighs logits into that emotion's lead over the mean of the others."""
    return np.where(np.array(EMOTIONS) == emotion, 1, -1 / (len(EMOTIONS) - 1))
