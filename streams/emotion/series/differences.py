"""Judges whether the feelings of several sets of documents differ by more than noise."""

from collections.abc import Sequence
from itertools import combinations
from statistics import NormalDist
from typing import Literal, NamedTuple

import numpy as np

from streams.core.arrays import Floats, Integers
from streams.emotion.series.contrast import FEWEST_DOCUMENTS
from streams.emotion.series.estimator import WIDEST, Estimator, spreads
from streams.emotion.series.totals import MEANS, SCORED

FALSE_ALARMS = 0.05  # the chance of any in a whole comparison, where no set differs
FEWEST_VOICES = 20
SMALLEST_DIFFERENCE = 0.03

# `likely` is more than chance, but no more than the model's error on two topics could make.
Verdict = Literal["noise", "likely", "clear"]


class Side(NamedTuple):
    totals: Integers
    voices: int
    estimator: Estimator

    @property
    def is_heard(self) -> bool:
        """Whether it has enough voices for its feeling to be told."""
        return self.voices >= FEWEST_VOICES and self.totals[SCORED] >= FEWEST_DOCUMENTS


class Difference(NamedTuple):
    series: str
    difference: float  # of the figures that are shown
    chance: float  # the most that sampling would make
    margin: float  # the most that sampling and the model would make
    verdict: Verdict


def differences(
    sides: Sequence[Side], overlaps: Floats, one_topic: bool
) -> dict[tuple[int, int], list[Difference]]:
    """Returns how far each side that is heard lies above each other, by their places.

    `overlaps` has a matrix for documents, and then one for each sort of voice. A cell is the sum,
    over the voices, of a voice's scored documents in one side times those in another.
    The sides of `one_topic` share the model's error on it, as a turn and its baseline do.
    """
    pairs = list(combinations((at for at, side in enumerate(sides) if side.is_heard), 2))
    found = {}
    for one, other in pairs:
        own = overlaps[:, [one, other]][:, :, [one, other]]
        found[one, other] = _between(sides[one], sides[other], own, one_topic, len(pairs))
        found[other, one] = [it._replace(difference=-it.difference) for it in found[one, other]]
    return found


def _between(
    one: Side, other: Side, overlaps: Floats, one_topic: bool, pairs: int
) -> list[Difference]:
    shown = one.estimator.means(one.totals) - other.estimator.means(other.totals)
    # A small set's shown figures are calmed, so those of a large one would differ by that alone.
    tested = one.estimator.linear(one.totals) - other.estimator.linear(other.totals)
    sampling = _sampling(one, other, overlaps)
    model = one.estimator.leaked(tested) if one_topic else _of_topics(one, other, overlaps[0])
    known = np.flatnonzero(np.isfinite(shown))
    errors = NormalDist().inv_cdf(1 - FALSE_ALARMS / 2 / (pairs * len(known)))  # Bonferroni
    chances, margins = errors * np.sqrt(sampling), errors * np.sqrt(sampling + model)
    sizes = np.where(shown * np.sign(tested) >= SMALLEST_DIFFERENCE, np.abs(tested), 0)

    def judged(at: int) -> Difference:
        difference, chance, margin = np.round([shown[at], chances[at], margins[at]], 6).tolist()
        verdict: Verdict = (
            "noise"
            if sizes[at] <= chances[at]
            else "clear"
            if sizes[at] > margins[at]
            else "likely"
        )
        return Difference(MEANS[at], difference, chance, margin, verdict)

    return list(map(judged, known.tolist()))


def _sampling(one: Side, other: Side, overlaps: Floats) -> Floats:
    """The variance of the difference. A voice with the same part of both sides cancels out."""
    sizes = overlaps[0].diagonal()
    parts = overlaps / np.outer(sizes, sizes)
    # A few documents that happen to lack a rare emotion must not look certain of it.
    spread = np.maximum(
        [spreads(one.totals), spreads(other.totals)], spreads(one.totals + other.totals)
    )
    imagined = parts.max(axis=0).diagonal()[:, None] * WIDEST
    weights = np.sqrt(spread + imagined) * [[1], [-1]]
    variances: Floats = np.einsum("im,vij,jm->vm", weights, parts, weights).max(axis=0).clip(0)
    return variances


def _of_topics(one: Side, other: Side, documents: Floats) -> Floats:
    """The variance of the model's errors. What both sides hold is a third topic, in each."""
    alike = one.estimator == other.estimator
    estimates = (
        (side.estimator.unadjusted if alike else side.estimator).estimate(side.totals)
        for side in (one, other)
    )
    first, second = (np.maximum(it.errors**2 - it.sampling_errors**2, 0) for it in estimates)
    # An audit's error is in all of its watch's figures, and in none of the other's.
    ours, theirs = alike * documents[0, 1] / documents.diagonal()
    variances: Floats = (
        (1 - ours) ** 2 * first
        + (1 - theirs) ** 2 * second
        + (ours - theirs) ** 2 * (first + second) / 2
    )
    return variances
