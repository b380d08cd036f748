"""Trains the small model's convolution, starting from what encoders know of each word."""

from copy import deepcopy
from dataclasses import dataclass, replace

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.functional import cross_entropy, dropout, pad

from streams.core.labels import EMOTIONS
from streams.emotion.scoring.convolution import (
    CHANNELS,
    CLAUSE_CHANNELS,
    CLAUSE_STEPS,
    DIMENSIONS,
    STRIDE,
    WIDTH,
    WORD_DIMENSIONS,
    Convolution,
    Trained,
)
from streams.emotion.scoring.encoder import Tracker, half_precision
from streams.emotion.scoring.features import marked
from streams.emotion.scoring.model import Model
from streams.emotion.scoring.shares import fixed
from streams.emotion.scoring.vocabulary import NO_WORD, PADDING, REACH, UNKNOWN
from streams.emotion.training.examples import Dataset, batches_by_length
from streams.emotion.training.neural.vectors import WORD_SPREAD, Vectors

# A pass takes each row with the chance of its weight to this power. So the network first learns
# from every file, and ends on those that are trusted most.
PASSES = (0, 0, 1, 1, 1, 3)
FEWEST_STEPS = 100  # a small set is gone through several times in a pass
BATCH = 128
RATE = 3e-3
DECAY = 0.1
DROPOUT = 0.3
HIDDEN_CHARACTERS = 0.18  # the share that each step does not see
SHOWN_WHOLE = 20  # characters: in so short a text, a hidden negation would falsify the label
_DIMENSIONS = DIMENSIONS // 2  # the other half would double the time, and gains nothing
_CHARACTER_SPREAD, _WORD_LEVEL = 0.3, 0.6 / WORD_SPREAD
_MOST_OF_A_MIX = 1.5  # in logits, so that a file of one emotion still teaches it

Rows = NDArray[np.intp]


class Network(torch.nn.Module):
    def __init__(self, vectors: Vectors) -> None:
        super().__init__()
        self.vocabulary, self.word_vectors = vectors.vocabulary, vectors.words
        first = vectors.characters[:, :_DIMENSIONS]
        self.embed = torch.nn.Embedding.from_pretrained(
            _CHARACTER_SPREAD * first / first[first.any(dim=1)].std(), False, PADDING
        )
        self.patterns = torch.nn.Linear(WIDTH * _DIMENSIONS + WORD_DIMENSIONS, CHANNELS)
        self.clauses = torch.nn.Linear(CLAUSE_STEPS * CHANNELS, CLAUSE_CHANNELS)
        self.head = torch.nn.Linear(CHANNELS + CLAUSE_CHANNELS, len(EMOTIONS))

    def forward(self, texts: list[str]) -> torch.Tensor:
        """Takes `marked` texts."""
        places = -(-max(map(len, texts)) // STRIDE) * STRIDE
        rows = self.vocabulary.characters_in(texts)[:, :places]
        characters = torch.from_numpy(rows)
        words = torch.from_numpy(self.vocabulary.words_in(rows).astype(np.int64))
        real = characters != PADDING
        chances = HIDDEN_CHARACTERS * (1 - SHOWN_WHOLE / real.sum(dim=1, keepdim=True))
        hidden = real & (torch.rand(real.shape) < chances * self.training)
        read = [
            *_around(self.embed(characters.masked_fill(hidden, UNKNOWN)), WIDTH),
            self.word_vectors[words.masked_fill(hidden, NO_WORD)] * _WORD_LEVEL,
        ]
        matches = self.patterns(torch.cat(read, dim=2)) * real[..., None]
        patterns = matches.unflatten(1, (-1, STRIDE)).max(dim=2).values.relu()
        steps = _around(dropout(patterns, DROPOUT / 2, self.training), CLAUSE_STEPS)
        clauses = self.clauses(torch.cat(steps, dim=2)).relu() * real[:, ::STRIDE, None]
        best = torch.cat([patterns, clauses], dim=2).max(dim=1).values
        logits: torch.Tensor = self.head(dropout(best, DROPOUT, self.training))
        return logits.float()

    def rounded(self) -> Model:
        """Returns a model with no n-gram weights."""
        learnt = {name: values.numpy() for name, values in self.state_dict().items()}
        filters, word_filters = np.split(learnt["patterns.weight"].T, [WIDTH * _DIMENSIONS])
        unused = (0, DIMENSIONS - _DIMENSIONS)
        trained = Trained(
            embeddings=np.pad(learnt["embed.weight"], [(0, 0), unused]),
            filters=np.pad(filters.reshape(WIDTH, -1, CHANNELS), [(0, 0), unused, (0, 0)]),
            offsets=learnt["patterns.bias"],
            word_vectors=self.word_vectors.numpy(),
            word_filters=word_filters * _WORD_LEVEL,
            clause_filters=learnt["clauses.weight"].reshape(CLAUSE_CHANNELS, -1, CHANNELS).T,
            clause_offsets=learnt["clauses.bias"],
            head=learnt["head.weight"].T,
        )
        convolution = Convolution.rounded(self.vocabulary, trained)
        return replace(Model.blank(), bias=fixed(learnt["head.bias"]), convolution=convolution)


def _around(steps: torch.Tensor, width: int) -> list[torch.Tensor]:
    padded = pad(steps, (0, 0, width // 2, width // 2))
    return [padded[:, start : start + steps.shape[1]] for start in range(width)]


def fit_networks(
    dataset: Dataset, learnt: int, vectors: Vectors, track: Tracker
) -> tuple[Network, Network]:
    """Returns a network that saw only the first `learnt` rows, and one that saw them all.

    The two part for the last pass alone, so the first says how well the second does.
    """
    torch.manual_seed(0)
    torch.set_flush_denormal(True)  # or the moments of rare characters slow every step
    texts = [marked(text)[:REACH] for text in dataset.texts]
    lengths, random = np.array([len(text) for text in texts]), np.random.RandomState(0)
    targets, mixes = (torch.tensor(each).float() for each in (dataset.targets, _mixes(dataset)))

    def batches(rows: int, power: float) -> list[Rows]:
        taken = np.flatnonzero(random.random_sample(rows) < dataset.weights[:rows] ** power)
        taken = np.tile(taken, max(FEWEST_STEPS * BATCH // len(PASSES) // len(taken), 1))
        return [taken[some] for some in batches_by_length(lengths[taken], BATCH, random)]

    def learn(learner: _Learner, steps: list[Rows], first: float, last: float) -> None:
        network, optimiser = learner.network, learner.optimiser
        for step, rows in enumerate(track(steps, "Teaching")):
            optimiser.param_groups[0]["lr"] = first + (last - first) * step / len(steps)
            with half_precision("cpu"):
                logits = network([texts[row] for row in rows])
            cross_entropy(logits + mixes[rows], targets[rows]).backward()
            optimiser.step()
            optimiser.zero_grad()

    network = Network(vectors)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=DECAY, fused=True)
    trial, closing_rate = _Learner(network, optimiser), RATE / len(PASSES)
    opening = [rows for power in PASSES[:-1] for rows in batches(learnt, power)]
    learn(trial, opening, RATE, closing_rate)
    final = deepcopy(trial)
    learn(trial, batches(learnt, PASSES[-1]), closing_rate, 0)
    learn(final, batches(len(texts), PASSES[-1]), closing_rate, 0)
    return trial.network.eval(), final.network.eval()


@dataclass(frozen=True)
class _Learner:
    network: Network
    optimiser: torch.optim.Optimizer


def _mixes(dataset: Dataset) -> NDArray[np.floating]:
    """Returns, for each row, the logits that its source's mix of emotions accounts for.

    Given these, the network need not learn that a subject is a sad or a happy one. Such knowledge
    would hide a change of feeling within that subject.
    """
    _, sources = np.unique(dataset.sources, return_inverse=True)
    counts = np.eye(sources.max() + 1)[sources].T @ dataset.targets
    mixes = counts / counts.sum(axis=1, keepdims=True)
    ratios = (mixes + 0.01) / (dataset.prior + 0.01)
    logits: NDArray[np.floating] = np.log(ratios).clip(-_MOST_OF_A_MIX, _MOST_OF_A_MIX)[sources]
    return logits
