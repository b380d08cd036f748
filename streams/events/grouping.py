"""Groups a window's rising words and hashtags, and the documents that hold them, into events.

Hashtags, and then words, each gather the documents that nothing has gathered yet. Clusters that
speak alike are merged. A word or hashtag then belongs to the story that has most of its documents.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from streams.core.arrays import Flags, Places
from streams.events.clues import Clue

_LEAST_LIFT = 3  # for a word to gather documents,
_LEAST_COMPANY = 0.4  # and the share of them that one other clue must be in
_LEAST_LIKENESS = 0.45  # the cosine at which two clusters merge
_GREATEST_WEIGHT = 4  # of a word in that cosine; it is the logarithm of its lift
_HASHTAG_WEIGHT = 0.7  # keeps apart those that share one word and little else
# A story owns a clue if it has this share of the clue's documents,
_OWNED = 0.6
# or more than any other story and this share, while the clue is in half of its own.
_OWNED_IF_TYPICAL = 0.3
_LEAST_SCORE = 6  # chance alone gives one of a thousand words about this much
_KEY_WORDS = 5


class Grouping(NamedTuple):
    score: float  # that of the best clue that it owns
    clues: list[Clue]  # those that it owns or that half its documents hold, the weightiest first
    documents: Places
    fit: Places  # for each of those, how many of the first few words it holds,
    tagged: Flags  # and whether it carries one of the hashtags
    clue_documents: list[int]  # for each clue, how many of those hold it


@dataclass(frozen=True)
class Sightings:
    """Each clue with each document that holds it."""

    clues: Sequence[Clue]  # the hashtags and then the words, each with the best first
    which: Places
    documents: Places

    def stories(self) -> Iterator[Grouping]:
        """Yields the stories, the best first."""
        if not len(self.which) or (gathered := self._gather()).max() < 0:
            return
        owners = self._adopt(self._merge(gathered))
        held = self._held(owners)
        owned, typical = self._owned(owners, held), _typical(owners, held)
        scores = (owned * [clue.score for clue in self.clues]).max(axis=1)
        for story in np.argsort(-scores, kind="stable")[
            : np.count_nonzero(scores >= _LEAST_SCORE)
        ].tolist():
            own = np.flatnonzero(owned[story] | (typical[story] & (held[story] > 1)))
            own = own[np.argsort(-held[story, own] * self._weights[own], kind="stable")]
            documents, tags = np.flatnonzero(owners == story), self._is_hashtag[own]
            yield Grouping(
                float(scores[story]),
                [self.clues[at] for at in own.tolist()],
                documents,
                self._holding(own[~tags][:_KEY_WORDS])[documents],
                self._holding(own[tags])[documents] > 0,
                held[story, own].tolist(),
            )

    def _holding(self, clues: Places) -> Places:
        """Counts how many of these clues each document holds."""
        holders = [self.documents[:0], *(self._holders[at] for at in clues.tolist())]
        return np.bincount(np.concatenate(holders), minlength=self.documents.max() + 1)

    def _gather(self) -> Places:
        """Returns the number of each document's cluster, or -1."""
        owners, clusters = np.full(self.documents.max() + 1, -1), 0
        for at, (clue, holders) in enumerate(zip(self.clues, self._holders, strict=True)):
            free = holders[owners[holders] < 0]
            if 2 * len(free) > len(holders) and (
                clue.unit == "hashtag"
                or (clue.lift >= _LEAST_LIFT and self._has_company(at, free, len(owners)))
            ):
                owners[free], clusters = clusters, clusters + 1
        return owners

    def _has_company(self, clue: int, documents: Places, out_of: int) -> bool:
        chosen = np.zeros(out_of, bool)
        chosen[documents] = True
        others = self.which[chosen[self.documents]]
        return bool(
            np.bincount(others[others != clue]).max(initial=0) >= _LEAST_COMPANY * len(documents)
        )

    def _merge(self, owners: Places) -> Places:
        """Joins the two whose words are most alike, again and again."""
        profiles = (
            self._held(owners) * self._weights * np.where(self._is_hashtag, _HASHTAG_WEIGHT, 1)
        )
        merged = np.arange(len(profiles))
        likeness = _cosines(profiles, profiles)
        np.fill_diagonal(likeness, 0)
        while likeness.max() >= _LEAST_LIKENESS:
            kept, gone = sorted(divmod(int(likeness.argmax()), len(profiles)))
            merged[merged == gone] = kept
            profiles[kept] += profiles[gone]
            profiles[gone] = likeness[gone] = likeness[:, gone] = 0
            likeness[kept] = likeness[:, kept] = _cosines(profiles[[kept]], profiles)[0]
            likeness[kept, kept] = 0
        return np.append(merged, -1)[owners]

    def _adopt(self, owners: Places) -> Places:
        """A document that is in no story joins the owner of the best clue that it holds."""
        owned, owners = self._owned(owners, self._held(owners)), owners.copy()
        for story, at in sorted(np.argwhere(owned), key=lambda pair: -self.clues[pair[1]].score):
            if self.clues[at].lift >= _LEAST_LIFT:
                holders = self._holders[at]
                owners[holders[owners[holders] < 0]] = story
        return owners

    def _held(self, owners: Places) -> Places:
        """Counts, for each story and clue, the story's documents that hold the clue."""
        stories = owners[self.documents]
        shape = owners.max() + 1, len(self.clues)
        pairs = (stories * shape[1] + self.which)[stories >= 0]
        return np.bincount(pairs, minlength=shape[0] * shape[1]).reshape(shape)

    def _owned(self, owners: Places, held: Places) -> Flags:
        least = np.where(_typical(owners, held), _OWNED_IF_TYPICAL, _OWNED) * self._sizes.clip(1)
        owned: Flags = (held >= least) & (np.arange(len(held))[:, None] == held.argmax(axis=0))
        return owned

    @cached_property
    def _sizes(self) -> Places:
        return np.bincount(self.which, minlength=len(self.clues))

    @cached_property
    def _holders(self) -> list[Places]:
        order = self.which.argsort(kind="stable")
        return np.split(self.documents[order], self._sizes.cumsum()[:-1])

    @cached_property
    def _is_hashtag(self) -> Flags:
        return np.array([clue.unit == "hashtag" for clue in self.clues], bool)

    @cached_property
    def _weights(self) -> NDArray[np.float64]:
        lifts = np.array([clue.lift for clue in self.clues], np.float64)
        return np.log(lifts).clip(max=_GREATEST_WEIGHT).round(6)


def _typical(owners: Places, held: Places) -> Flags:
    return 2 * held >= np.bincount(owners[owners >= 0]).clip(1)[:, None]


def _cosines(some: NDArray[np.float64], others: NDArray[np.float64]) -> NDArray[np.float64]:
    """Rounded, since the order of a sum differs between processors."""
    lengths = np.sqrt(np.outer(*(np.einsum("ij,ij->i", rows, rows) for rows in (some, others))))
    cosines: NDArray[np.float64] = some @ others.T / lengths.clip(min=1e-9)
    return cosines.round(6)
