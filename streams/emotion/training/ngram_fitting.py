"""Fits the n-gram weights: softmax regression by AdaGrad, with steps scaled by naive Bayes.

A bucket learns as fast as its naive Bayes log-count ratio is large. As in NB-SVM, that favours the
n-grams that tell an emotion from the others, and keeps those common to all of them small.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from streams.core.arrays import Reals
from streams.core.labels import EMOTIONS
from streams.emotion.scoring.features import BUCKETS, Bags, bags_of, marked
from streams.emotion.scoring.shares import NEVER, log_softmax
from streams.emotion.training.examples import Dataset

EPOCHS = 2
FEWEST_STEPS = 200  # a small set gets more epochs
FEWEST_STEPS_TO_ADAPT = 12  # more would only learn the given logits' mistakes by heart
BATCH = 256
RATE = 0.7
BIAS_RATE = 0.2
ADAGRAD_START = 0.3
COUNT_SMOOTHING = 0.25


@dataclass(frozen=True)
class Linear:
    weights: Reals  # a row for each bucket, a column for each emotion
    bias: Reals

    def logits(self, texts: Sequence[str]) -> Reals:
        return np.vstack([self.logits_of(bags) for bags in bags_of(map(marked, texts))])

    def logits_of(self, bags: Bags) -> Reals:
        sums = np.add.reduceat(self.weights.take(bags.buckets, axis=0), bags.starts)
        logits: Reals = sums / np.sqrt(bags.sizes)[:, None] + self.bias
        return logits


def fit_ngrams(dataset: Dataset, given: Reals | None = None) -> Linear:
    """Fits the weights. With logits `given` for the texts, it learns what to add to them."""
    chunks = bags_of(map(marked, dataset.texts))
    buckets = [bag for bags in chunks for bag in np.split(bags.buckets, bags.starts[1:])]
    rates = RATE * np.abs(_log_count_ratios(buckets, dataset))
    squares = np.full_like(rates, ADAGRAD_START)
    prior, steps = dataset.prior, FEWEST_STEPS if given is None else FEWEST_STEPS_TO_ADAPT
    if given is None:
        bias, given = np.log(prior), np.zeros_like(dataset.targets)
    else:
        # Having no rows of an emotion is no reason to unlearn it.
        bias, given = np.zeros_like(prior), np.where(prior > NEVER, given, -np.inf)
    linear = Linear(np.zeros_like(rates), bias)

    random = np.random.RandomState(0)  # numpy never changes this generator's stream
    batches = math.ceil(len(buckets) / BATCH)
    for _ in range(max(EPOCHS, steps // batches)):
        for rows in np.array_split(random.permutation(len(buckets)), batches):
            each = [buckets[row] for row in rows]
            bags = Bags(np.concatenate(each), np.array([len(bag) for bag in each]))
            chances = np.exp(log_softmax(linear.logits_of(bags) + given[rows]))
            errors = (chances - dataset.targets[rows]) * dataset.weights[rows, None]

            touched, places = np.unique(bags.buckets, return_inverse=True)
            spread = np.repeat(errors.T / np.sqrt(bags.sizes), bags.sizes, axis=1)
            gradient = np.column_stack([np.bincount(places, column) for column in spread])
            squares[touched] = seen = squares.take(touched, axis=0) + gradient**2
            linear.weights[touched] -= rates.take(touched, axis=0) * gradient / np.sqrt(seen)
            bias -= BIAS_RATE * errors.mean(axis=0)
    return linear


def _log_count_ratios(buckets: Sequence[NDArray[np.uint32]], dataset: Dataset) -> Reals:
    """How much likelier each bucket is in each emotion than in the other five."""
    every, sizes = np.concatenate(buckets), [len(bag) for bag in buckets]
    counts = np.empty((BUCKETS, len(EMOTIONS)), np.float32)
    for place, amounts in enumerate(dataset.targets.T * dataset.weights):
        counts[:, place] = np.bincount(every, np.repeat(amounts, sizes), BUCKETS)
    inside = counts + COUNT_SMOOTHING
    outside = counts.sum(axis=1, keepdims=True) - counts + COUNT_SMOOTHING
    totals = outside.sum(axis=0, dtype=float) / inside.sum(axis=0, dtype=float)
    ratios: Reals = np.log(inside / outside * totals)
    return ratios
