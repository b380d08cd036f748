"""The mathematics of a focused crawl: which group of links promises the most."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from math import sqrt

import msgspec

# A group's own pages outweigh what it inherits once it has had this many. Else one miss ends it.
PRIOR_PAGES = 3
# Each is credited with this much of a relevant page, so that it can outlive an unlucky start.
HOPE = 0.3
# The weights of what counts for a link, and against it.
INTEREST, ANCHOR, DEPTH, MISSES = 1, 1, 0.1, 0.5


class Group(msgspec.Struct):
    """Links that share a section, a pattern of address and anchor words."""

    features: frozenset[str]
    anchor_match: float = 0  # 1 if their words hold a watch's phrase
    fetched: int = 0
    relevant: int = 0
    misses: int = 0  # since the last relevant page

    def learn(self, relevant: bool) -> None:
        self.fetched += 1
        self.relevant += relevant
        self.misses = 0 if relevant else self.misses + 1


class Kinship:
    """The mean interest of the tried groups, each weighted by |A∩B| / √(|A|·|B|).

    The sum over groups is regrouped as a sum over features, so no pair of groups is compared.
    """

    def __init__(self, groups: Iterable[Group]) -> None:
        self._weight = defaultdict[str, float](float)
        self._interest = defaultdict[str, float](float)
        for group in groups:
            for feature in group.features if group.fetched else ():
                weight = 1 / sqrt(len(group.features))  # 1/√|A| is in both sums, and cancels
                self._weight[feature] += weight
                self._interest[feature] += weight * group.relevant / group.fetched

    def inherited(self, features: frozenset[str]) -> float:
        shared = sorted(feature for feature in features if feature in self._weight)
        weight = sum(self._weight[feature] for feature in shared)
        return sum(self._interest[feature] for feature in shared) / weight if weight else 0

    def interest(self, group: Group) -> float:
        prior = PRIOR_PAGES * self.inherited(group.features)
        return (group.relevant + prior + HOPE) / (group.fetched + PRIOR_PAGES)


def priorities(groups: Mapping[str, Group], depths: Mapping[str, int]) -> dict[str, float]:
    """For each group that has links waiting; `depths` has the depth of its shallowest."""
    kinship, waiting = Kinship(groups.values()), [groups[name] for name in depths]
    terms = zip(
        _scaled([kinship.interest(group) for group in waiting]),
        _scaled([group.anchor_match for group in waiting]),
        _scaled(list(depths.values())),
        _scaled([group.misses for group in waiting]),
        strict=True,
    )
    return {
        name: INTEREST * interest + ANCHOR * anchor - DEPTH * depth - MISSES * misses
        for name, (interest, anchor, depth, misses) in zip(depths, terms, strict=True)
    }


def _scaled(values: list[float]) -> list[float]:
    low, high = min(values, default=0), max(values, default=0)
    return [(value - low) / (high - low) if high > low else 0 for value in values]
