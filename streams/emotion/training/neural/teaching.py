"""Teaches a small model from labelled texts, and from others that an encoder labels for it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from streams.core.arrays import Reals
from streams.core.labels import EMOTIONS
from streams.emotion.scoring.classifier import Classifier
from streams.emotion.scoring.encoder import Tracker
from streams.emotion.scoring.model import Model
from streams.emotion.scoring.shares import LOGIT_ONE, fixed, log_softmax
from streams.emotion.scoring.small import SmallScorer
from streams.emotion.training.calibration import bias_for, factors_for, head_start_for
from streams.emotion.training.examples import Dataset, Example, split, wording
from streams.emotion.training.fitting import Trained, mixed
from streams.emotion.training.neural.network import fit_convolution
from streams.emotion.training.ngram_fitting import Linear, fit_ngrams

Pool = tuple[Sequence[str], int]  # unlabelled texts, and how many of them to have labelled


def teach(
    teacher: Classifier, examples: Iterable[Example], pools: Iterable[Pool], track: Tracker
) -> Trained:
    """It holds out the rows that fine-tuning does, so they are new to the teacher too."""
    learnt, held_out = split(examples)
    labelled = Dataset.of(learnt)
    texts = _most_instructive(labelled, pools, {wording(each.text) for each in learnt + held_out})
    chances = teacher.chances(teacher.encoder.rough_logits(texts, track))
    taught = Dataset(texts, chances, np.ones(len(texts)))

    def halves(dataset: Dataset) -> tuple[Model, Linear]:
        """Trained apart, the two make different mistakes."""
        return fit_convolution(dataset, teacher.encoder, track), fit_ngrams(dataset)

    factors = [0.5, 0.5]
    bias: Reals = np.zeros(len(EMOTIONS))
    if held_out:
        factors, bias = _calibration(*halves(labelled + taught), held_out)
    convolution, linear = halves(Dataset.of(learnt + held_out) + taught)
    model = mixed(convolution, factors[0], linear, factors[1])
    model = replace(
        model, bias=model.bias + fixed(bias), head_start=fixed(head_start_for(labelled))
    )
    return Trained(model, bool(held_out))


def _calibration(
    convolution: Model, linear: Linear, held_out: Sequence[Example]
) -> tuple[list[float], Reals]:
    """Calibrates on the heaviest rows alone: the others come from sets with another mix."""
    heaviest = max(example.weight for example in held_out)
    checks = Dataset.of([example for example in held_out if example.weight == heaviest])
    parts = [SmallScorer(convolution).logits(checks.texts) / LOGIT_ONE, linear.logits(checks.texts)]
    factors = factors_for(parts, checks)
    return factors, bias_for(np.tensordot(factors, parts, 1), checks)


def _most_instructive(labelled: Dataset, pools: Iterable[Pool], seen: set[str]) -> list[str]:
    """Picks the texts that the labelled ones leave in most doubt, above all of rare emotions."""
    linear, rarity = fit_ngrams(labelled), labelled.prior.clip(0.01) ** -0.5
    chosen: list[str] = []
    for pool, count in pools:
        by_wording = {wording(text): text for text in sorted(pool)}
        if fresh := [text for words, text in by_wording.items() if words not in seen]:
            chances = np.exp(log_softmax(linear.logits(fresh)))
            doubts = chances * (1 - chances) @ rarity
            chosen += [fresh[place] for place in np.argsort(-doubts, kind="stable")[:count]]
        seen = seen | by_wording.keys()
    return chosen
