"""Labelled texts, and how they are split for validation and dealt into batches."""

import math
import re
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from schemas.errors import InputError
from streams.core.labels import EMOTIONS
from streams.emotion.scoring.shares import NEVER
from streams.text.cleaning import own_words

HOLD_OUT_ONE_IN = 10
FEWEST_HELD_OUT = 50  # fewer rows say nothing about calibration
_BATCHES_SORTED_TOGETHER = 50


@dataclass(frozen=True, order=True)
class Example:
    text: str  # has been through `simplify`
    emotion: str
    weight: float = 1.0
    source: str = ""  # its file or its topic, which has a mix of emotions of its own


@dataclass(frozen=True)
class Dataset:
    """Texts with the probabilities that a model should give them: a person's, or a teacher's."""

    texts: list[str]
    targets: NDArray[np.floating]  # a row for each text, a column for each emotion
    weights: NDArray[np.floating]
    sources: list[str]

    @classmethod
    def of(cls, examples: Sequence[Example]) -> "Dataset":
        """The heaviest example weighs 1."""
        labels = [EMOTIONS.index(example.emotion) for example in examples]
        weights = np.array([example.weight for example in examples], float)
        return cls(
            [example.text for example in examples],
            np.eye(len(EMOTIONS))[labels],
            weights / weights.max(),
            [example.source for example in examples],
        )

    def __add__(self, other: "Dataset") -> "Dataset":
        return Dataset(
            self.texts + other.texts,
            np.vstack([self.targets, other.targets]),
            np.concatenate([self.weights, other.weights]),
            self.sources + other.sources,
        )

    def first(self, rows: int) -> "Dataset":
        return Dataset(*(column[:rows] for column in vars(self).values()))

    @property
    def prior(self) -> NDArray[np.floating]:
        prior: NDArray[np.floating] = self.weights @ self.targets / self.weights.sum()
        return prior.clip(NEVER)


def wording(text: str) -> str:
    """What copies of a simplified text share, whatever their hashtags, case and punctuation."""
    said = own_words(text) or text
    return re.sub(r"[\W_]", "", said.casefold()) or "".join(said.split())


def split(
    examples: Iterable[Example], one_in: int = HOLD_OUT_ONE_IN
) -> tuple[list[Example], list[Example]]:
    """Returns the examples to learn from and those held out, which are none if too few.

    Both are sorted, so the order of the rows never matters. Copies of a text stay together.
    """
    ordered = sorted(examples)
    if len({example.emotion for example in ordered}) < 2:
        raise InputError("Training needs rows of at least two emotions.")
    sides: tuple[list[Example], list[Example]] = [], []
    for example in ordered:
        sides[zlib.crc32(wording(example.text).encode()) % one_in == 0].append(example)
    return sides if sides[0] and len(sides[1]) >= FEWEST_HELD_OUT else (ordered, [])


def batches_by_length(
    lengths: NDArray[np.intp], size: int, random: np.random.RandomState
) -> list[NDArray[np.intp]]:
    """Every row once, in a random order of batches whose rows are about as long as each other."""
    shuffled = random.permutation(len(lengths))
    pools = np.array_split(shuffled, math.ceil(len(lengths) / size / _BATCHES_SORTED_TOGETHER))
    batches = [
        rows
        for pool in pools
        for rows in np.array_split(
            pool[np.argsort(lengths[pool], kind="stable")], math.ceil(len(pool) / size)
        )
    ]
    return [batches[place] for place in random.permutation(len(batches))]
