"""Finds the words that set some documents apart from the stream."""

from typing import NamedTuple

import numpy as np

from streams.core.arrays import Floats, Integers, Places
from streams.events.bursts.days import Sort
from streams.events.bursts.likeness import Profile
from streams.events.bursts.rises import Scene
from streams.text.runs import changes_in

PROFILED_DOCUMENTS = 40
KINDRED = 0.2  # the affinity at which documents tell one story, if their profiles hint at it
_PROFILED_WORDS = 20
_LEAST_SHARE = 0.3  # of the documents' voices


class Words(NamedTuple):
    """The heaviest first."""

    subjects: Places
    weights: Floats
    profile: Profile


def words_of(scene: Scene, documents: Places, voices: Integers, opened: int) -> Words:
    """Those that many of the documents have."""
    subjects, weights = _weighed(scene, documents, voices, opened, _LEAST_SHARE)
    best = np.argsort(-weights, kind="stable")[:_PROFILED_WORDS]
    subjects, weights = subjects[best], weights[best]
    return Words(subjects, weights, list(zip(scene.names[subjects], weights.tolist(), strict=True)))


def affinity(scene: Scene, some: Places, others: Places, opened: int) -> float:
    """The cosine of all the unusual words of two sets of documents, however few have each."""
    (words, weights), (other_words, other_weights) = (
        _weighed(scene, documents, np.ones(len(documents), np.int64), opened, 0)
        for documents in (some[-PROFILED_DOCUMENTS:], others[-2 * PROFILED_DOCUMENTS :])
    )
    _, at, other_at = np.intersect1d(words, other_words, assume_unique=True, return_indices=True)
    # By their roots, so that many words in common count for more than one frequent one.
    shared = np.sqrt(weights[at] * other_weights[other_at]).sum()
    return float(shared / np.sqrt(max(weights.sum() * other_weights.sum(), 1e-9)))


def _weighed(
    scene: Scene, documents: Places, voices: Integers, opened: int, least_share: float
) -> tuple[Places, Floats]:
    """Weighs words by their share of the voices, and by how unusual that was at `opened`."""
    held = scene.mentions_in(documents)
    held = held[scene.sorts[scene.subjects[held]] == Sort.WORD]
    held.sort()
    subjects = scene.subjects[held]
    worth = np.minimum(scene.weights[held], voices[documents.searchsorted(scene.documents[held])])
    starts = changes_in(subjects)
    shares = np.add.reduceat(worth, starts) / max(voices.sum(), 1)
    common = shares >= least_share
    subjects, shares = subjects[starts[common]], shares[common]
    rates = scene.rarities_at(subjects, opened, int(scene.times[documents].max(initial=opened)))
    weights = (shares * np.log(shares / rates)).round(3)
    return subjects[weights > 0], weights[weights > 0]
