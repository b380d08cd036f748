"""Fits a small model to labelled texts, in numpy: from nothing, or on top of another."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from streams.core.arrays import Reals
from streams.emotion.scoring.correction import UNCORRECTED, Correction
from streams.emotion.scoring.model import WEIGHT_ONE, Model
from streams.emotion.scoring.shares import LOGIT_ONE, NEVER, fixed
from streams.emotion.scoring.small import SmallScorer
from streams.emotion.training.calibration import (
    bias_for,
    correction_for,
    factors_for,
    head_start_for,
)
from streams.emotion.training.examples import Dataset, Example, split
from streams.emotion.training.ngram_fitting import Linear, fit_ngrams

ONE_IN = 5  # is held out, since a user's rows are few
RARITY_POWER = 0.5
UNCHECKED_FACTOR = 0.5  # of what was learnt from too few rows to check it


@dataclass(frozen=True)
class Trained:
    model: Model
    calibrated: bool  # not where there were too few rows
    accuracies: tuple[float, float] | None = None  # on held-out rows, before and after adapting


def train(examples: Iterable[Example]) -> Trained:
    """The same examples, in any order, give the same model."""
    learnt, held_out = split(examples, ONE_IN)
    factor, correction = 1.0, UNCORRECTED
    if held_out:
        checks = Dataset.of(held_out)
        logits = fit_ngrams(Dataset.of(learnt)).logits(checks.texts)
        [factor] = factors_for([logits], checks)
        correction = correction_for(factor * logits, checks)
    dataset = Dataset.of(learnt + held_out)
    blank = replace(Model.blank(), head_start=fixed(head_start_for(dataset, RARITY_POWER)))
    model = mixed(blank, 0, fit_ngrams(dataset), factor)
    return Trained(replace(model, correction=correction), bool(held_out))


def adapt(base: Model, examples: Iterable[Example]) -> Trained:
    """Learns what `base` gets wrong. Held-out rows decide how far to trust each of the two.

    The rows' mix of emotions says how they were picked, and nothing of later posts. So the base is
    told that mix while it learns, and the new model does not keep it.
    """
    learnt, held_out = split(examples, ONE_IN)
    dataset = Dataset.of(learnt + held_out)
    given = SmallScorer(base).logits(dataset.texts) / LOGIT_ONE
    told = given + bias_for(given, dataset)
    factors, accuracies = [1, UNCHECKED_FACTOR], None
    # Too few rows to measure a correction also change the model little. Its errors stay unmeasured.
    correction = Correction(weights=base.correction.weights)
    if held_out:
        checks, present = Dataset.of(held_out), dataset.prior > NEVER
        added = fit_ngrams(Dataset.of(learnt), told[: len(learnt)]).logits(checks.texts)
        factors = factors_for(
            [part[:, present] for part in (told[len(learnt) :], added)],
            replace(checks, targets=checks.targets[:, present]),
            first_is_calibrated=True,
        )
        before, head_start = given[len(learnt) :], base.head_start / LOGIT_ONE
        after = factors[0] * before + factors[1] * added
        correction = correction_for(after, checks, base.correction)
        accuracies = _accuracy(before + head_start, checks), _accuracy(after + head_start, checks)
    model = mixed(base, factors[0], fit_ngrams(dataset, told), factors[1])
    return Trained(replace(model, correction=correction), bool(held_out), accuracies)


def mixed(model: Model, its_factor: float, linear: Linear, factor: float) -> Model:
    """The model whose logits are the sum of theirs, each times its factor."""
    weights = its_factor * model.weights + factor * WEIGHT_ONE * linear.weights
    head = np.rint(its_factor * model.convolution.head).astype(np.int32)
    return Model(
        weights=np.rint(weights).clip(-32767, 32767).astype(np.int16),
        bias=fixed(its_factor * model.bias / LOGIT_ONE + factor * linear.bias),
        head_start=model.head_start,
        convolution=replace(model.convolution, head=head),
    )


def _accuracy(logits: Reals, checks: Dataset) -> float:
    return float(np.mean(logits.argmax(axis=1) == checks.targets.argmax(axis=1)))
