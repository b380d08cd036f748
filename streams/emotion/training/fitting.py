"""Fits a small model to labelled texts, in numpy: from nothing, or on top of another."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from streams.core.arrays import Reals
from streams.emotion.scoring.model import WEIGHT_ONE, Model
from streams.emotion.scoring.shares import LOGIT_ONE, NEVER, fixed
from streams.emotion.scoring.small import SmallScorer
from streams.emotion.training.calibration import factors_for, head_start_for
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
    factor = 1.0
    if held_out:
        checks = Dataset.of(held_out)
        [factor] = factors_for([fit_ngrams(Dataset.of(learnt)).logits(checks.texts)], checks)
    dataset = Dataset.of(learnt + held_out)
    blank = replace(Model.blank(), head_start=fixed(head_start_for(dataset, RARITY_POWER)))
    return Trained(mixed(blank, 0, fit_ngrams(dataset), factor), bool(held_out))


def adapt(base: Model, examples: Iterable[Example]) -> Trained:
    """Learns what `base` gets wrong. Held-out rows decide how far to trust each of the two."""
    learnt, held_out = split(examples, ONE_IN)
    dataset = Dataset.of(learnt + held_out)
    given = SmallScorer(base).logits(dataset.texts) / LOGIT_ONE
    head_start = head_start_for(dataset, RARITY_POWER)
    factors, accuracies = [1, UNCHECKED_FACTOR], None
    if held_out:
        checks, present = Dataset.of(held_out), dataset.prior > NEVER
        trial = fit_ngrams(Dataset.of(learnt), given[: len(learnt)])
        parts = given[len(learnt) :], trial.logits(checks.texts)
        among_present = replace(checks, targets=checks.targets[:, present])
        factors = factors_for([part[:, present] for part in parts], among_present)
        accuracies = (
            _accuracy(parts[0] + base.head_start / LOGIT_ONE, checks),
            _accuracy(np.tensordot(factors, parts, 1) + head_start, checks),
        )
    model = mixed(base, factors[0], fit_ngrams(dataset, given), factors[1])
    return Trained(replace(model, head_start=fixed(head_start)), bool(held_out), accuracies)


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
