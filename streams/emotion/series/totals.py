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
    totals[:, : VOICES.start] = moments_of(rows, correction).T
    return totals


def moments_of(rows: Integers, correction: Correction) -> Integers:
    """Returns those totals up to the sketches, with a column for each document."""
    moments = np.ones((VOICES.start, len(rows)), np.int64)
    moments[[SCORED, LABELLED]], moments[SUMS] = rows.T[:2], rows.T[2:]
    scores, (ones, others) = moments[SUMS], np.array(PAIRS).T + 1
    # Floats hold these whole numbers and their sums exactly, and multiply several times as fast.
    products = (scores[ones] * scores[others]).astype(np.float64)
    corrected = np.floor(fixed_weights(correction) @ products / SCALE**2 + 0.5)
    moments[CORRECTED] = np.where(moments[LABELLED], corrected, scores)
    moments[SQUARES], moments[CORRECTED_SQUARES] = scores**2, moments[CORRECTED] ** 2
    return moments
