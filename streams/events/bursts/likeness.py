"""Says how alike two bursts are, by the words that set their documents apart."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Generic, TypeVar

Profile = list[tuple[str, float]]  # words and their weights
Vector = list[tuple[Sequence[str], float]]  # each word's pairs of characters, and their weight
Owner = TypeVar("Owner")

SAME = 0.22  # two bursts this alike are one event
AKIN = 0.12  # and this alike, if they also share most of their documents
_HINT, _MOST_HINTED = 0.05, 2
_CHANCE = 0.6  # unrelated events often share one word, such as a city, and seldom two


class Likeness(Generic[Owner]):
    """Compares pairs of characters, since a name is cut one way here and another way there."""

    def __init__(self) -> None:
        self._owners: list[Owner] = []
        self._index: dict[str, list[tuple[int, float]]] = defaultdict(list)

    def add(self, owner: Owner, vector: Vector) -> None:
        number = len(self._owners)
        for pairs, weight in vector:
            for pair in pairs:
                self._index[pair].append((number, weight))
        self._owners.append(owner)

    def to(self, vector: Vector) -> dict[Owner, float]:
        """Returns each owner's closest profile's cosine, less most of what one word gives it."""
        by_word: dict[int, list[float]] = defaultdict(list)
        for pairs, weight in vector:
            products: dict[int, float] = {}
            for pair in pairs:
                for number, other in self._index.get(pair, ()):
                    products[number] = products.get(number, 0) + weight * other
            for number, product in products.items():
                by_word[number].append(product)
        best: dict[Owner, float] = {}
        for number in sorted(by_word):
            owner, parts = self._owners[number], by_word[number]
            likeness = sum(parts) - _CHANCE * max(parts)
            if likeness > best.get(owner, -1):
                best[owner] = likeness
        return best


def hinted(alike: Mapping[Owner, float]) -> list[Owner]:
    """The few owners that are alike enough to be worth a closer look."""
    hints = (owner for owner, likeness in alike.items() if likeness >= _HINT)
    return sorted(hints, key=lambda owner: -alike[owner])[:_MOST_HINTED]


def vector_of(profile: Profile) -> Vector:
    """A vector of length 1: each word's pairs that no heavier word has, and their weight."""
    seen: set[str] = set()
    words, squares = [], 0.0
    for word, weight in profile:
        pairs = _pairs(word)
        if not seen.isdisjoint(pairs):
            pairs = tuple(pair for pair in pairs if pair not in seen)
        seen.update(pairs)
        words.append((pairs, weight))
        squares += len(pairs) * weight * weight
    length = math.sqrt(squares)
    return [(pairs, weight / length) for pairs, weight in words]


@lru_cache(maxsize=1 << 15)
def _pairs(word: str) -> tuple[str, ...]:
    if word[0] < "\u3400":  # a word of another script stays whole
        return (word,)
    return tuple(dict.fromkeys(word[at : at + 2] for at in range(len(word) - 1)))
