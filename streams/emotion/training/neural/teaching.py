"""Makes a new small model from labelled texts, and from others that an encoder labels for it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from streams.core.labels import EMOTIONS
from streams.emotion.scoring.classifier import Classifier
from streams.emotion.scoring.encoder import Tracker
from streams.emotion.scoring.shares import LOGIT_ONE, fixed, log_softmax
from streams.emotion.scoring.small import SmallScorer
from streams.emotion.training.calibration import (
    bias_for,
    correction_for,
    factors_for,
    head_start_for,
)
from streams.emotion.training.examples import Dataset, Example, split, wording
from streams.emotion.training.fitting import Trained, mixed
from streams.emotion.training.neural.network import fit_networks
from streams.emotion.training.neural.vectors import Source, vectors_for
from streams.emotion.training.ngram_fitting import fit_ngrams

Pool = tuple[Sequence[str], int]  # unlabelled texts, and how many of them to have labelled
NOTHING_TAUGHT = Dataset([], np.empty((0, len(EMOTIONS))), np.empty(0), [])

# N-grams take on more of a light file's habits than the network does, so they trust it less.
_NGRAM_TRUST = 2  # the power of the rows' weights


def teach(
    examples: Iterable[Example],
    taught: Dataset,
    checks: Sequence[Example],
    sources: Sequence[Source],
    track: Tracker,
) -> Trained:
    """`checks` only calibrate. So do, at first, the rows that fine-tuning holds out too."""
    learnt, held_out = split(examples)
    heaviest = max(example.weight for example in learnt + held_out)
    # The lighter rows come from sets with another mix, or other labellers.
    checks = [*(example for example in held_out if example.weight == heaviest), *checks]
    dataset = taught + Dataset.of(learnt + held_out)
    seen = len(dataset.texts) - len(held_out)
    vectors = vectors_for(dataset.texts, sources, track)
    trial, final = (each.rounded() for each in fit_networks(dataset, seen, vectors, track))

    # Trained apart, the two halves make different mistakes.
    for_ngrams = replace(dataset, weights=dataset.weights**_NGRAM_TRUST)
    if not checks:
        model = mixed(final, 0.5, fit_ngrams(for_ngrams), 0.5)
        return Trained(replace(model, head_start=fixed(head_start_for(dataset))), False)
    checked, linear = Dataset.of(checks), fit_ngrams(for_ngrams.first(seen))
    parts = [SmallScorer(trial).logits(checked.texts) / LOGIT_ONE, linear.logits(checked.texts)]
    factors = factors_for(parts, checked)
    logits = np.tensordot(factors, parts, 1)
    bias = bias_for(logits, checked)
    model = mixed(final, factors[0], fit_ngrams(for_ngrams), factors[1])
    model = replace(
        model,
        bias=model.bias + fixed(bias),
        head_start=fixed(head_start_for(checked)),
        correction=correction_for(logits + bias, checked),
    )
    return Trained(model, True)


def labelled_by(
    teacher: Classifier, examples: Sequence[Example], pools: Sequence[Pool], track: Tracker
) -> Dataset:
    """Picks the texts that the labelled ones leave in most doubt, above all of rare emotions."""
    labelled, seen = Dataset.of(split(examples)[0]), {wording(each.text) for each in examples}
    linear, rarity = fit_ngrams(labelled), labelled.prior.clip(0.01) ** -0.5
    texts: list[str] = []
    for pool, count in pools:
        by_wording = {wording(text): text for text in sorted(pool)}
        if fresh := [text for words, text in by_wording.items() if words not in seen]:
            chances = np.exp(log_softmax(linear.logits(fresh)))
            doubts = chances * (1 - chances) @ rarity
            texts += [fresh[place] for place in np.argsort(-doubts, kind="stable")[:count]]
        seen = seen | by_wording.keys()
    if not texts:
        return NOTHING_TAUGHT
    chances = teacher.chances(teacher.encoder.rough_logits(texts, track))
    return Dataset(texts, chances, np.ones(len(texts)), [""] * len(texts))
