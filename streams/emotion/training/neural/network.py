"""Trains the small model's convolution, starting from what an encoder knows of each character."""

from collections import Counter
from dataclasses import replace

import numpy as np
import torch
from numpy.typing import NDArray

from streams.core.labels import EMOTIONS
from streams.emotion.scoring.convolution import (
    ALPHABET,
    CHANNELS,
    DIMENSIONS,
    PADDING,
    REACH,
    UNKNOWN,
    WIDTH,
    Convolution,
    index_of,
    rows_of,
)
from streams.emotion.scoring.encoder import Encoder, Tracker, half_precision
from streams.emotion.scoring.features import marked
from streams.emotion.scoring.model import Model
from streams.emotion.scoring.shares import fixed
from streams.emotion.training.examples import Dataset, batches_by_length

EPOCHS = 6
BATCH = 128
RATE = 3e-3
DECAY = 0.1
DROPOUT = 0.3
FIRST_SPREAD = 0.3  # of the embeddings
HIDDEN_CHARACTERS = 0.1  # the share that each step does not see


class _Network(torch.nn.Module):
    def __init__(self, embeddings: torch.Tensor) -> None:
        super().__init__()
        self.embed = torch.nn.Embedding.from_pretrained(embeddings, False, PADDING)
        self.filters = torch.nn.Conv1d(DIMENSIONS, CHANNELS, WIDTH, padding=WIDTH // 2)
        self.head = torch.nn.Linear(CHANNELS, len(EMOTIONS))

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        padding = rows == PADDING
        hidden = ~padding & (torch.rand(rows.shape) < HIDDEN_CHARACTERS)
        matches = self.filters(self.embed(rows.masked_fill(hidden, UNKNOWN)).transpose(1, 2))
        best = matches.masked_fill(padding[:, None], 0).max(dim=2).values.relu()
        logits: torch.Tensor = self.head(torch.nn.functional.dropout(best, DROPOUT))
        return logits


def fit_convolution(dataset: Dataset, encoder: Encoder, track: Tracker) -> Model:
    """A model with no n-gram weights."""
    torch.manual_seed(0)
    texts = [marked(text)[:REACH] for text in dataset.texts]
    alphabet = _alphabet(texts)
    network = _Network(_first_embeddings(alphabet, encoder))
    rows = torch.from_numpy(rows_of(texts, index_of(alphabet)))
    targets, weights = (torch.tensor(each).float() for each in (dataset.targets, dataset.weights))

    lengths, random = np.array([len(text) for text in texts]), np.random.RandomState(0)
    steps = [each for _ in range(EPOCHS) for each in batches_by_length(lengths, BATCH, random)]
    optimiser = torch.optim.AdamW(network.parameters(), RATE, weight_decay=DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, len(steps))
    for batch in track(steps, "Teaching"):
        with half_precision("cpu"):
            logits = network(rows[batch, : lengths[batch].max()])
        losses = torch.nn.functional.cross_entropy(logits.float(), targets[batch], reduction="none")
        (losses * weights[batch]).mean().backward()
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()

    learnt = {name: values.numpy() for name, values in network.state_dict().items()}
    convolution = Convolution.rounded(
        alphabet,
        learnt["embed.weight"],
        learnt["filters.weight"].T,
        learnt["filters.bias"],
        learnt["head.weight"].T,
    )
    return replace(Model.blank(), bias=fixed(learnt["head.bias"]), convolution=convolution)


def _alphabet(texts: list[str]) -> NDArray[np.uint32]:
    """Returns the commonest characters, after the rows for padding and for all others."""
    common = Counter("".join(texts)).most_common(ALPHABET - 2)
    alphabet = np.zeros(ALPHABET, np.uint32)
    alphabet[2 : 2 + len(common)] = [ord(character) for character, _ in common]
    return alphabet


def _first_embeddings(alphabet: NDArray[np.uint32], encoder: Encoder) -> torch.Tensor:
    """The encoder's own, along the directions in which they differ most."""
    tokens = encoder.tokenizer([chr(each) for each in alphabet if each], add_special_tokens=False)
    unknown = encoder.tokenizer.unk_token_id or 0
    table = encoder.model.get_input_embeddings().weight.detach().cpu()
    known = torch.stack([table[ids or [unknown]].mean(dim=0) for ids in tokens["input_ids"]])
    known -= known.mean(dim=0)
    directions = torch.linalg.svd(known, full_matrices=False).Vh[:DIMENSIONS]
    reduced = known @ directions.T
    embeddings = torch.zeros(ALPHABET, DIMENSIONS)
    embeddings[np.flatnonzero(alphabet), : len(directions)] = FIRST_SPREAD * reduced / reduced.std()
    return embeddings
