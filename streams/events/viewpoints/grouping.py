"""Chooses the few labels that the most voices agree with, and gives each voice to one or none."""

from math import ceil
from typing import NamedTuple

import numpy as np

from streams.core.arrays import Places, Reals
from streams.core.labels import EMOTIONS
from streams.events.viewpoints.clauses import Clauses
from streams.events.viewpoints.judging import fits_to, readability
from streams.events.viewpoints.wording import asks

USUAL_VIEWPOINTS = range(3, 8)
FEWEST_VOICES = 3  # or one fewer, where that is needed for three viewpoints

_LEAST_SHARE = 0.01
_MOST_LABELS = 500  # that are tried
_LEAST_READABILITY = 0.3
_MOST_ASKING = 3  # viewpoints that are chosen first
_LEAST_READABILITY_OF_ASKING = 0.4
_READABLE = 0.7
_NEAR_FIT = -0.5
_LENIENCE = 0.3  # that a clause gains by fitting another wording of a label


class Group(NamedTuple):
    label: int  # a place among the clauses
    members: Places  # one clause for each voice, the best fit first
    fits: Reals  # theirs, in log-odds


def groups_of(clauses: Clauses) -> list[Group]:
    """The largest comes first."""
    chances = readability(clauses)
    labels = np.argsort(-chances, kind="stable")[:_MOST_LABELS]
    labels = labels[chances[labels] >= _LEAST_READABILITY]
    if not len(labels):
        return []
    fits, centres = fits_to(clauses, labels, chances[labels])
    starts = np.flatnonzero(np.diff(clauses.voices, prepend=-1))
    by_voice = np.maximum.reduceat(fits, starts, axis=1)
    # A voice backs a label by how sure its fit is. The label's own author does not count.
    backing = np.tanh((by_voice - _NEAR_FIT).clip(min=0) / 2)
    backing[np.arange(len(labels)), starts.searchsorted(labels, "right") - 1] = 0
    asking = np.array([asks(clauses.all[label].text) for label in labels])
    asking &= chances[labels] >= _LEAST_READABILITY_OF_ASKING
    # A demand is plain however short it is, so its backers count for more than its wording.
    backing *= (
        np.where(asking, chances[labels].clip(min=_READABLE), chances[labels])[:, None] ** 1.5
    )
    # Fear has many words and few objects, so two frightened labels mostly say one thing.
    fears = clauses.feelings[labels, EMOTIONS.index("fear")]

    fewest = max(FEWEST_VOICES, ceil(_LEAST_SHARE * len(starts)))
    chosen: dict[int, Reals] = {}
    untried, free = np.ones(len(labels), bool), np.ones(len(starts), bool)
    while len(chosen) < USUAL_VIEWPOINTS[-1]:
        sizes = (by_voice[:, free] > 0).sum(axis=1) * untried
        # What people ask for comes first, since a larger group would take its voices.
        tiers = [
            (sizes >= fewest) & asking & (len(chosen) < _MOST_ASKING),
            sizes >= fewest,
            (sizes >= _fewest_of_the_first(fewest)) & (len(chosen) < USUAL_VIEWPOINTS[0]),
        ]
        if (among := next((tier for tier in tiers if tier.any()), None)) is None:
            break
        best = int(np.where(among, backing @ free, -1).argmax())
        untried[best], backers = False, fits[best] > 0
        near = 2 * centres @ centres[best] + fears * fears[best]
        likeness = {at: fits[at, backers].mean() + near[at] - _NEAR_FIT for at in chosen}
        if likeness and likeness[same := max(likeness, key=likeness.__getitem__)] > 0:
            lenient = np.minimum(fits[best], fits[same] + _LENIENCE + 2 * fears[same] * fears[best])
            row = chosen[same] = np.maximum(chosen[same], lenient)
        else:
            row = chosen[best] = fits[best]
        free &= np.maximum.reduceat(row, starts) <= 0
    return _shared_out({int(labels[at]): row for at, row in chosen.items()}, clauses.voices, fewest)


def _fewest_of_the_first(fewest: int) -> int:
    return fewest - (fewest == FEWEST_VOICES)


def _shared_out(chosen: dict[int, Reals], voices: Places, fewest: int) -> list[Group]:
    """A voice goes where it fits best. A group that is left too small gives its voices back."""
    while chosen:
        fits = np.array(list(chosen.values()))
        best, where = fits.max(axis=0), fits.argmax(axis=0)
        order = np.argsort(-best, kind="stable")
        spoken = order[np.sort(np.unique(voices[order], return_index=True)[1])]
        spoken = spoken[best[spoken] > 0]
        each = (spoken[where[spoken] == n] for n in range(len(chosen)))
        groups = [Group(label, own, best[own]) for label, own in zip(chosen, each, strict=True)]
        groups.sort(key=lambda group: -len(group.members))
        needed = fewest if len(groups) > USUAL_VIEWPOINTS[0] else _fewest_of_the_first(fewest)
        if len(groups[-1].members) >= needed:
            return groups
        del chosen[groups[-1].label]
    return []
