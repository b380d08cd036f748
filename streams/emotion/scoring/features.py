"""Texts as sets of hashed character 1-, 2- and 3-grams.

A model's weights mean nothing under other features: a change here is a new model file version.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

BUCKET_BITS = 19
BUCKETS = 1 << BUCKET_BITS
MAX_CHARACTERS = 10_000  # of one text; the rest is not read

# Small enough for the processor's cache. With two marks a text, a chunk also holds so few texts
# that a text's number and a bucket fit one 32-bit key, which sorts twice as fast as 64 bits.
_CHUNK_CHARACTERS = 2 << (32 - BUCKET_BITS)
_START, _END = "\x02", "\x03"
_MULTIPLIER = np.uint32(0x9E3779B1)


@dataclass(frozen=True)
class Bags:
    """The distinct buckets of several texts, one text after another. No text has none."""

    buckets: NDArray[np.uint32]
    sizes: NDArray[np.intp]

    @property
    def starts(self) -> NDArray[np.intp]:
        return np.cumsum(self.sizes) - self.sizes


def lowered(text: str) -> str:
    """Lowers the case and keeps every character in its place. `lower` would make two of İ."""
    return text.replace("İ", "i").lower()


def marked(text: str) -> str:
    """Returns the text as a model reads it, between marks for its start and end."""
    return _START + " ".join(lowered(text[:MAX_CHARACTERS]).split()) + _END


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def bags_of(texts: Iterable[str]) -> Iterator[Bags]:
    """Yields the features of `marked` texts in order, in chunks of bounded size."""
    chunk: list[str] = []
    characters = 0
    for text in texts:
        if chunk and characters + len(text) > _CHUNK_CHARACTERS:
            yield _bags(chunk)
            chunk, characters = [], 0
        chunk.append(text)
        characters += len(text)
    if chunk:
        yield _bags(chunk)


def gram_buckets(characters: NDArray[np.uint32]) -> Iterator[NDArray[np.uint32]]:
    """Yields, for n = 1, 2 and 3, the bucket of the n-gram that starts at each character."""
    hashes = np.zeros(len(characters), np.uint32)
    for last in range(3):
        hashes = (hashes[: len(characters) - last] ^ characters[last:]) * _MULTIPLIER
        hashes = (hashes ^ (hashes >> 15)) * _MULTIPLIER
        yield hashes >> np.uint32(32 - BUCKET_BITS)


def _bags(texts: list[str]) -> Bags:
    numbers = np.arange(len(texts), dtype=np.uint32) << BUCKET_BITS
    owners = np.repeat(numbers, [len(text) for text in texts])
    found = []
    for last, buckets in enumerate(gram_buckets(code_points("".join(texts)))):
        first_owners = owners[: len(buckets)]
        found.append((first_owners | buckets)[first_owners == owners[last:]])

    keys = np.sort(np.concatenate(found))
    keys = keys[np.append(True, keys[1:] != keys[:-1])]
    return Bags(keys & (BUCKETS - 1), np.diff(np.searchsorted(keys, numbers), append=len(keys)))
