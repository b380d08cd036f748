"""SnowNLP as a scorer of polarity alone. It is the baseline, and an optional dependency."""

from collections.abc import Sequence
from importlib.metadata import version

import numpy as np
from numpy.typing import NDArray

from schemas.errors import InputError
from streams.core.labels import SCALE
from streams.emotion.scoring.correction import UNCORRECTED
from streams.emotion.scoring.features import MAX_CHARACTERS
from streams.emotion.scoring.scorer import Score


class SnowScorer:
    knows_emotions = False
    quick = False
    correction = UNCORRECTED

    def __init__(self) -> None:
        try:
            from snownlp.sentiment import classify
        except ImportError as error:
            raise InputError(
                "needs an extra: run `pip install '.[snownlp]'` in Moodtide's source folder"
            ) from error
        self.name = f"snownlp-{version('snownlp')}"
        self._chance_of_positive = classify

    def score(self, texts: Sequence[str]) -> list[Score]:
        chances = (self._chance_of_positive(text[:MAX_CHARACTERS]) for text in texts)
        return [Score(None, None, round((2 * chance - 1) * SCALE)) for chance in chances]

    def pushes(self, texts: Sequence[str], emotions: Sequence[str]) -> list[NDArray[np.float64]]:
        """It knows no emotion, so nothing moves one."""
        return [np.zeros(len(text)) for text in texts]
