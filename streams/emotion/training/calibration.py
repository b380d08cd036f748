"""What turns a model's raw logits into honest probabilities, a label and shares."""

from collections.abc import Sequence

import numpy as np

from streams.core.arrays import Reals
from streams.emotion.scoring.correction import UNCORRECTED, Correction
from streams.emotion.scoring.shares import NEVER, log_softmax
from streams.emotion.training.correction_fitting import fit_correction
from streams.emotion.training.examples import Dataset

_FACTORS = np.geomspace(1 / 16, 4, 97)
# The log of a prior: a factor is within about 5% of 1, unless the rows clearly show otherwise.
_NEAR_ONE = -np.minimum((np.log(_FACTORS) / 0.05) ** 2 / 2, 8)
_ROUNDS = 12
_RAREST = 0.005  # a few held-out rows may lack an emotion by chance


def factors_for(
    parts: Sequence[Reals], held_out: Dataset, *, first_is_calibrated: bool = False
) -> list[float]:
    """What to multiply each part's logits by, so that their sum makes the labels likeliest.

    A few rows' chance does not rescale a part that is calibrated already.
    """
    factors = [1 / len(parts)] * len(parts)
    for _ in range(_ROUNDS if len(parts) > 1 else 1):
        for place, part in enumerate(parts):
            rest = np.tensordot(factors, parts, 1) - factors[place] * part
            likelihoods = [
                (log_softmax(rest + factor * part) * held_out.targets).sum(axis=1)
                @ held_out.weights
                for factor in _FACTORS
            ]
            prior = _NEAR_ONE if first_is_calibrated and place == 0 else 0
            factors[place] = float(_FACTORS[np.argmax(np.add(likelihoods, prior))])
    return factors


def bias_for(logits: Reals, held_out: Dataset) -> Reals:
    """What to add to the logits, so that each emotion's mean share is its labelled one."""
    bias, weights = np.zeros(logits.shape[1]), held_out.weights / held_out.weights.sum()
    for _ in range(_ROUNDS):
        shares = weights @ np.exp(log_softmax(logits + bias))
        bias += np.log(held_out.prior.clip(_RAREST) / shares.clip(_RAREST))
    return bias


def correction_for(logits: Reals, held_out: Dataset, start: Correction = UNCORRECTED) -> Correction:
    """What turns the probabilities of a set of posts into the shares of their labels."""
    labels = held_out.targets.argmax(axis=1)
    return fit_correction(np.exp(log_softmax(logits)), labels, held_out.sources, start)


def head_start_for(dataset: Dataset, power: float = 0.25) -> Reals:
    """Added to the logits only to choose the label, so that a rare emotion is not always lost.

    The label is then the greatest of probability / prior ** power.
    """
    prior = dataset.prior
    return np.where(prior > NEVER, -power * np.log(prior), 0)
