"""Scores with the small model. It sums integers only, so no score depends on its batch."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from streams.emotion.scoring.features import Bags, bags_of, code_points, gram_buckets, marked
from streams.emotion.scoring.model import WEIGHT_ONE, Model
from streams.emotion.scoring.scorer import Score, towards
from streams.emotion.scoring.shares import LOGIT_ONE, scores_of

_BATCH = 2500  # texts, which bounds memory


class SmallScorer:
    knows_emotions = True
    quick = True

    def __init__(self, model: Model) -> None:
        self.name = model.name
        self.model = model
        self.correction = model.correction
        self._rows = np.pad(model.weights, [(0, 0), (0, 2)])  # numpy copies 16 bytes quickest

    def score(self, texts: Sequence[str]) -> list[Score]:
        distinct = list(dict.fromkeys(texts))  # reposts and campaigns repeat their words
        scores = scores_of(self.logits(distinct), self.model.head_start)
        return list(map(dict(zip(distinct, scores, strict=True)).__getitem__, texts))

    def logits(self, texts: Sequence[str]) -> NDArray[np.int64]:
        logits = np.empty((len(texts), len(self.model.bias)), np.int64)
        for start in range(0, len(texts), _BATCH):
            batch = [marked(text) for text in texts[start : start + _BATCH]]
            grams = np.vstack([self._gram_logits(bags) for bags in bags_of(batch)])
            logits[start : start + _BATCH] = grams + self.model.convolution.logits(batch)
        return logits + self.model.bias

    def pushes(self, texts: Sequence[str], emotions: Sequence[str]) -> list[NDArray[np.float64]]:
        found = []
        for text, emotion in zip(texts, emotions, strict=True):
            read, direction = marked(text), towards(emotion)
            pushes = self._gram_pushes(read, direction)
            pushes += self.model.convolution.pushes(read, direction)
            found.append(np.pad(pushes[1:-1], (0, len(text) + 2 - len(read))))
        return found

    def _gram_logits(self, bags: Bags) -> NDArray[np.int64]:
        # A text has at most 30,000 n-grams, so its sums fit 32 bits.
        weights = self._rows.take(bags.buckets, axis=0).T[:-2].astype(np.int32, order="C")
        sums = np.add.reduceat(weights, bags.starts, axis=1, dtype=np.int32).T.astype(np.int64)
        # IEEE 754 fixes every bit of a square root and of a quotient.
        scaled = sums * (LOGIT_ONE // WEIGHT_ONE) / np.sqrt(bags.sizes)[:, None]
        logits: NDArray[np.int64] = np.rint(scaled).astype(np.int64)
        return logits

    def _gram_pushes(self, text: str, direction: NDArray[np.float64]) -> NDArray[np.float64]:
        """An n-gram counts once, so its weight is shared among its uses and their characters."""
        by_size = list(gram_buckets(code_points(text)))
        buckets, uses = np.unique(np.concatenate(by_size), return_counts=True)
        parts = self.model.weights[buckets] @ direction / uses / np.sqrt(len(buckets))
        pushes = np.zeros(len(text))
        for size, grams in enumerate(by_size, 1):
            each = parts[np.searchsorted(buckets, grams)] / size
            for place in range(size):
                pushes[place : place + len(grams)] += each
        return pushes / WEIGHT_ONE
