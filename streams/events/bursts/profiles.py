"""Finds the words that set some documents apart from the stream."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from streams.core.arrays import Floats, Places
from streams.events.bursts.index import Small
from streams.events.bursts.likeness import Profile, Vector, vector_of
from streams.events.bursts.rises import Scene
from streams.text.runs import changes_in, sizes_of

PROFILED_DOCUMENTS = 40
KINDRED = 0.2  # the affinity at which documents tell one story, if their profiles hint at it
_PROFILED_WORDS = 20
_LEAST_SHARE = 0.3  # of the documents' voices


class Words(NamedTuple):
    """The heaviest first."""

    subjects: Places
    weights: Floats
    profile: Profile
    vector: Vector


def words_of(scene: Scene, documents: Places, voices: Small, opened: int) -> Words:
    """Those that many of the documents have."""
    held = scene.words_in(documents)
    starts = changes_in(words := scene.subjects[held])
    worth = np.minimum(scene.weights[held], voices[documents.searchsorted(scene.documents[held])])
    shares = np.add.reduceat(worth, starts, dtype=np.int64) / max(voices.sum(), 1)
    common = shares >= _LEAST_SHARE
    subjects, weights = _weighed(scene, documents, words[starts[common]], shares[common], opened)
    best = np.argsort(-weights, kind="stable")[:_PROFILED_WORDS]
    subjects, weights = subjects[best], weights[best]
    profile = list(zip(scene.names[subjects].tolist(), weights.tolist(), strict=True))
    return Words(subjects, weights, profile, vector_of(profile))


@dataclass(frozen=True)
class Talk:
    """All the unusual words of some documents, however few have each."""

    scene: Scene
    documents: Places
    opened: int

    def others_among(self, documents: Places) -> Places:
        """Those that are not its own. Both ascend."""
        at = self.documents.searchsorted(documents)
        return documents.compress(self.documents.take(at, mode="clip") != documents)

    def affinity(self, others: Places) -> float:
        """The cosine between its words and those of other documents."""
        words, weights = self._words
        other_words, other_weights = self._words_in(others[-2 * PROFILED_DOCUMENTS :])
        if not len(other_words):
            return 0
        at = other_words.searchsorted(words)
        both = other_words.take(at, mode="clip") == words
        # By their roots, so that many words in common count for more than one frequent one.
        shared = np.sqrt(weights[both] * other_weights[at[both]]).sum()
        return float(shared / math.sqrt(max(weights.sum() * other_weights.sum(), 1e-9)))

    @cached_property
    def _words(self) -> tuple[Places, Floats]:
        return self._words_in(self.documents[-PROFILED_DOCUMENTS:])

    def _words_in(self, documents: Places) -> tuple[Places, Floats]:
        words = self.scene.subjects[self.scene.words_in(documents)]
        starts = changes_in(words)
        shares = sizes_of(starts, len(words)) / len(documents)
        return _weighed(self.scene, documents, words[starts], shares, self.opened)


def _weighed(
    scene: Scene, documents: Places, words: Places, shares: Floats, opened: int
) -> tuple[Places, Floats]:
    """Weighs words by their share of the voices, and by how unusual that was at `opened`."""
    time = max(scene.times.item(documents[-1]), opened) if len(documents) else opened
    weights = (shares * np.log(shares / scene.rarities_at(words, opened, time))).round(3)
    unusual = weights > 0
    return words[unusual], weights[unusual]
