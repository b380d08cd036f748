"""How well scores agree with labels."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from streams.core.labels import EMOTIONS, SCALE
from streams.emotion.scoring.correction import UNCORRECTED, Correction
from streams.emotion.scoring.scorer import LABEL_SIGNS, Score
from streams.emotion.series.estimator import Estimator
from streams.emotion.series.totals import totals_of

POLARITIES = ("positive", "negative")
CALIBRATION_BINS = 10


@dataclass(frozen=True)
class Figures:
    """The figures of one label. A ratio with nothing to divide by is 0."""

    rows: int
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class Confusion:
    labels: tuple[str, ...]
    counts: Counter[tuple[str, str]]  # by the file's label and the scorer's

    @property
    def rows(self) -> int:
        return self.counts.total()

    @property
    def accuracy(self) -> float:
        return sum(self.counts[label, label] for label in self.labels) / self.rows

    @property
    def macro_f1(self) -> float:
        """Over the labels that the file uses: a perfect scorer gets 1 on any file."""
        return fmean(figures.f1 for figures in map(self.figures, self.labels) if figures.rows)

    def figures(self, label: str) -> Figures:
        right = self.counts[label, label]
        rows = sum(self.counts[label, other] for other in self.labels)
        found = sum(self.counts[other, label] for other in self.labels)
        return Figures(
            rows,
            precision=right / max(found, 1),
            recall=right / max(rows, 1),
            f1=2 * right / max(rows + found, 1),
        )


@dataclass(frozen=True)
class Calibration:
    error: float  # the mean gap between the top probability and how often it is right
    true_shares: tuple[float, ...]  # in the order of EMOTIONS
    mean_shares: tuple[float, ...]  # what a series would show for these texts


@dataclass(frozen=True)
class Evaluation:
    """A part is None where no row has both a label and a score of that kind."""

    emotion: Confusion | None
    calibration: Calibration | None
    polarity: Confusion | None


def evaluate(
    labels: Sequence[str], scores: Sequence[Score], correction: Correction = UNCORRECTED
) -> Evaluation:
    """`labels` are emotions or polarities. Surprise and neutral have no polarity to get right."""
    rows = list(zip(labels, scores, strict=True))
    emotions = [(label, score) for label, score in rows if label in EMOTIONS]
    return Evaluation(
        emotion=_confusion(
            EMOTIONS, ((label, score.emotion) for label, score in emotions if score.emotion)
        ),
        calibration=_calibration(
            [(label, score) for label, score in emotions if score.shares], correction
        ),
        polarity=_confusion(
            POLARITIES,
            (
                (_polarity(LABEL_SIGNS[label]), _polarity(score.polarity))
                for label, score in rows
                if LABEL_SIGNS[label]
            ),
        ),
    )


def _polarity(value: int) -> str:
    return "positive" if value > 0 else "negative"


def _confusion(labels: tuple[str, ...], pairs: Iterable[tuple[str, str]]) -> Confusion | None:
    counts = Counter(pairs)
    return Confusion(labels, counts) if counts else None


def _calibration(rows: Sequence[tuple[str, Score]], correction: Correction) -> Calibration | None:
    if not rows:
        return None
    truth = np.array([EMOTIONS.index(label) for label, _ in rows])
    shares = np.array([score.shares for _, score in rows])
    totals = totals_of([score for _, score in rows], correction).sum(axis=0)
    top = shares.max(axis=1)
    bins = np.minimum(top * CALIBRATION_BINS // SCALE, CALIBRATION_BINS - 1)
    gaps = np.bincount(bins, top / SCALE - (shares.argmax(axis=1) == truth))
    return Calibration(
        error=float(np.abs(gaps).sum() / len(rows)),
        true_shares=tuple((np.bincount(truth, minlength=len(EMOTIONS)) / len(rows)).tolist()),
        mean_shares=tuple(Estimator(correction).means(totals)[1:].tolist()),
    )
