"""What turns a model's raw logits into honest probabilities and a label."""

from collections.abc import Sequence

import numpy as np

from streams.core.arrays import Reals
from streams.emotion.scoring.shares import NEVER, log_softmax
from streams.emotion.training.examples import Dataset

_FACTORS = np.geomspace(1 / 16, 4, 97)
_ROUNDS = 12
_RAREST = 0.005  # a few held-out rows may lack an emotion by chance


def factors_for(parts: Sequence[Reals], held_out: Dataset) -> list[float]:
    """What to multiply each part's logits by, so that their sum makes the labels likeliest."""
    factors = [1 / len(parts)] * len(parts)
    for _ in range(_ROUNDS if len(parts) > 1 else 1):
        for place, part in enumerate(parts):
            rest = np.tensordot(factors, parts, 1) - factors[place] * part
            likelihoods = [
                (log_softmax(rest + factor * part) * held_out.targets).sum(axis=1)
                @ held_out.weights
                for factor in _FACTORS
            ]
            factors[place] = float(_FACTORS[np.argmax(likelihoods)])
    return factors


def bias_for(logits: Reals, held_out: Dataset) -> Reals:
    """What to add to the logits, so that each emotion's mean share is its labelled one."""
    bias, weights = np.zeros(logits.shape[1]), held_out.weights / held_out.weights.sum()
    for _ in range(_ROUNDS):
        shares = weights @ np.exp(log_softmax(logits + bias))
        bias += np.log(held_out.prior.clip(_RAREST) / shares.clip(_RAREST))
    return bias


def head_start_for(dataset: Dataset, power: float = 0.25) -> Reals:
    """Added to the logits only to choose the label, so that a rare emotion is not always lost.

    The label is then the greatest of probability / prior ** power.
    """
    prior = dataset.prior
    return np.where(prior > NEVER, -power * np.log(prior), 0)
