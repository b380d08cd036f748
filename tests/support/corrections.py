"""An invented model that is unsure in a known way, and its correction."""

import numpy as np

from streams.core.labels import EMOTIONS, SCALE
from streams.emotion.scoring.correction import PAIRS, UNCORRECTED, Correction
from streams.emotion.scoring.scorer import Score

# It gives a post's own emotion 0.5 and each other 0.1 on average, and this undoes that.
DOUBLING = Correction(
    weights=tuple(
        tuple(2.5 * (row in pair) - 0.25 * len(set(pair)) for pair in PAIRS)
        for row in range(len(EMOTIONS))
    ),
    variances=UNCORRECTED.variances,
)


def unsure_probabilities(chance, labels):
    """An angry post also looks rather sad."""
    sureness = 1 + 4 * np.eye(len(EMOTIONS))
    sureness[EMOTIONS.index("anger"), EMOTIONS.index("sadness")] = 3
    drawn = chance.gamma(0.4 * sureness[labels])
    return drawn / drawn.sum(axis=1, keepdims=True)


def scores_of(probabilities):
    shares = np.floor(probabilities * SCALE).astype(int)
    shares[:, -1] += SCALE - shares.sum(axis=1)
    return [Score(None, tuple(row), row[0] - sum(row[1:4])) for row in shares.tolist()]
