"""What a set of documents adds up to. Totals are integers, and those of two sets simply add."""

from collections.abc import Sequence

import numpy as np

from streams.core.arrays import Integers
from streams.core.labels import EMOTIONS, SCALE
from streams.emotion.scoring.correction import PAIRS, Correction
from streams.emotion.scoring.scorer import SIGNS, Score

MEANS = ("polarity", *EMOTIONS)
# Makes MEANS of shares.
FROM_SHARES = np.vstack([[SIGNS[emotion] for emotion in EMOTIONS], np.eye(len(EMOTIONS))])
SKETCHES = ("authors", "long_wordings", "short_wordings")  # see `voices`
BINS = 32  # of each

# `labelled` documents have a score for each emotion too.
NAMED = (
    "documents",
    "scored",
    "labelled",
    *(f"{name}_{moment}" for name in MEANS for moment in ("sum", "squares")),
)
TOTALS = (
    *NAMED,
    *(f"{name}_corrected_{moment}" for moment in ("sum", "squares") for name in MEANS),
    *(f"{sketch}_{place}" for sketch in SKETCHES for place in range(BINS)),
)
DOCUMENTS, SCORED, LABELLED = range(3)
SUMS, SQUARES = slice(3, len(NAMED), 2), slice(4, len(NAMED), 2)  # in the order of MEANS
CORRECTED = slice(len(NAMED), len(NAMED) + len(MEANS))
CORRECTED_SQUARES = slice(CORRECTED.stop, CORRECTED.stop + len(MEANS))
VOICES = slice(CORRECTED_SQUARES.stop, len(TOTALS))

NO_DOCUMENTS: Integers = np.zeros(len(TOTALS), np.int64)

Totals = dict[int, Integers]  # by the start of a bucket


def fixed_weights(correction: Correction) -> Integers:
    """Returns a row of weights for each of MEANS, in the fixed point of `labels.SCALE`."""
    weights = FROM_SHARES @ np.rint(SCALE * np.array(correction.weights))
    return np.asarray(weights, np.int64)


def totals_of(scores: Sequence[Score | None], correction: Correction) -> Integers:
    """Returns what each document adds, if each is a voice of its own."""
    rows = np.zeros((len(scores), 2 + len(MEANS)), np.int64)
    for row, score in zip(rows, scores, strict=True):
        if score:
            row[:] = 1, bool(score.shares), score.polarity, *(score.shares or [0] * len(EMOTIONS))
    return totals_of_rows(rows, correction)


def totals_of_rows(rows: Integers, correction: Correction) -> Integers:
    """Each row says whether a document is scored and labelled, and then has its scores."""
    totals = np.zeros((len(rows), len(TOTALS)), np.int64)
    totals[:, DOCUMENTS], totals[:, [SCORED, LABELLED]] = 1, rows[:, :2]
    totals[:, SUMS] = scores = rows[:, 2:]
    products = scores[:, 1:][:, np.array(PAIRS)].prod(axis=2)
    corrected = np.floor(products @ fixed_weights(correction).T / SCALE**2 + 0.5)
    totals[:, CORRECTED] = np.where(totals[:, [LABELLED]], corrected, scores)
    totals[:, SQUARES], totals[:, CORRECTED_SQUARES] = scores**2, totals[:, CORRECTED] ** 2
    return totals
