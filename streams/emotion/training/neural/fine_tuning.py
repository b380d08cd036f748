"""Fine-tunes a pretrained encoder on labelled texts."""

from collections.abc import Iterable
from itertools import takewhile
from pathlib import Path

import msgspec
import numpy as np
import torch
from numpy.typing import NDArray
from transformers import get_linear_schedule_with_warmup

from schemas.errors import InputError
from streams.core.labels import EMOTIONS
from streams.emotion.scoring.correction import UNCORRECTED
from streams.emotion.scoring.encoder import Encoder, Tracker, half_precision
from streams.emotion.training.calibration import correction_for, factors_for, head_start_for
from streams.emotion.training.examples import Dataset, Example, batches_by_length, split

BATCH = 32
RATE = 6e-5
WARM_UP = 0.06


def untuned(source: str | Path, frozen_layers: int) -> Encoder:
    """Loads an encoder with a fresh output layer, unless it has one of the right size."""
    torch.manual_seed(0)
    encoder = Encoder.load(
        source,
        id2label=dict(enumerate(EMOTIONS)),
        label2id={emotion: place for place, emotion in enumerate(EMOTIONS)},
        problem_type="single_label_classification",
        ignore_mismatched_sizes=True,
    )
    if frozen_layers:
        _freeze(encoder.model, frozen_layers)
    return encoder


def _freeze(model: torch.nn.Module, count: int) -> None:
    """The embeddings and the lowest layers, which gradients then need not reach."""
    stacks = (part for part in model.modules() if isinstance(part, torch.nn.ModuleList))
    layers = next(stacks, torch.nn.ModuleList())
    if count >= len(layers):
        raise InputError(f"has {len(layers)} layers, so freezing {count} leaves none to tune")
    first_tuned = next(layers[count].parameters())
    for parameter in takewhile(lambda each: each is not first_tuned, model.parameters()):
        parameter.requires_grad_(False)


def fine_tune(encoder: Encoder, examples: Iterable[Example], epochs: int, track: Tracker) -> bool:
    """Changes the encoder. Returns whether there were enough rows to calibrate it."""
    learnt, held_out = split(examples)
    _fit(encoder, Dataset.of(learnt), epochs, track)
    factor, correction = 1.0, UNCORRECTED
    if held_out:
        checks = Dataset.of(held_out)
        logits = encoder.rough_logits(checks.texts, track)
        [factor] = factors_for([logits], checks)
        correction = correction_for(factor * logits, checks)
    encoder.model.config.moodtide = {
        "temperature": 1 / factor,
        "head_start": head_start_for(Dataset.of(learnt)).tolist(),
        "correction": msgspec.to_builtins(correction),
    }
    return bool(held_out)


def _fit(encoder: Encoder, dataset: Dataset, epochs: int, track: Tracker) -> None:
    model = encoder.model
    tokens = encoder.tokens(dataset.texts)
    targets, weights = (
        torch.tensor(each).float().to(model.device) for each in (dataset.targets, dataset.weights)
    )
    lengths = np.array([len(each) for each in tokens])
    random = np.random.RandomState(0)
    steps: list[NDArray[np.intp]] = [
        rows for _ in range(epochs) for rows in batches_by_length(lengths, BATCH, random)
    ]

    model.train(epochs > 1)  # one pass cannot overfit, so it is spared the cost of dropout
    learning = [parameter for parameter in model.parameters() if parameter.requires_grad]
    optimiser = torch.optim.AdamW(learning, RATE, fused=True)
    schedule = get_linear_schedule_with_warmup(optimiser, int(WARM_UP * len(steps)), len(steps))
    for rows in track(steps, "Fine-tuning"):
        with half_precision(model.device.type):
            logits = encoder.forward([tokens[row] for row in rows])
        losses = torch.nn.functional.cross_entropy(logits, targets[rows], reduction="none")
        (losses * weights[rows]).mean().backward()
        torch.nn.utils.clip_grad_norm_(learning, 1)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
    model.eval()
