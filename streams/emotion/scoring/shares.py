"""Turns logits into scores. It works in integers, so every machine gives the same result."""

import numpy as np
from numpy.typing import NDArray

from streams.core.arrays import Reals
from streams.core.labels import EMOTIONS, SCALE
from streams.emotion.scoring.scorer import SIGNS, Score

LOGIT_ONE = 1024  # the fixed point of logits

_SIGNS = np.array([SIGNS[emotion] for emotion in EMOTIONS])
# exp(-gap) for each gap below the greatest logit. Past the table's end a share rounds to nothing.
_ODDS = np.rint(2**24 * np.exp(-np.arange(12 * LOGIT_ONE) / LOGIT_ONE)).astype(np.int64)
NEVER = 1e-30  # stands for a probability of 0, which has no logarithm


def fixed(logits: NDArray[np.floating]) -> NDArray[np.int32]:
    whole: NDArray[np.int32] = np.rint(logits * LOGIT_ONE).astype(np.int32)
    return whole


def scores_of(logits: NDArray[np.integer], head_start: NDArray[np.integer]) -> list[Score]:
    """A row for each text. `head_start` is added to the logits only to choose the label."""
    labels = (logits + head_start).argmax(axis=1)
    shares = _shares(logits)
    return [
        Score(EMOTIONS[label], tuple(row), polarity)
        for label, row, polarity in zip(
            labels.tolist(), shares.tolist(), (shares @ _SIGNS).tolist(), strict=True
        )
    ]


def _shares(logits: NDArray[np.integer]) -> NDArray[np.int64]:
    """The softmax of each row, rounded by largest remainder so that it sums to SCALE."""
    odds = _ODDS.take(logits.max(axis=1, keepdims=True) - logits, mode="clip")
    floors, remainders = np.divmod(odds * SCALE, odds.sum(axis=1, keepdims=True))
    places = np.argsort(-remainders, axis=1, kind="stable").argsort(axis=1)
    shares: NDArray[np.int64] = floors + (places < SCALE - floors.sum(axis=1, keepdims=True))
    return shares


def log_softmax(logits: Reals) -> Reals:
    logs: Reals = logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)
    return logs
