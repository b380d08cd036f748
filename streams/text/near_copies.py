"""Groups documents that are copies of one text, by MinHash over runs of three signs.

A sign is a Chinese character, or a word of another script.
"""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from streams.core.arrays import Codes, Places
from streams.text.batch import TextBatch
from streams.text.runs import FACTORS, changes_in, kinds_of

_SHINGLE = 3
_HASHES = 32  # in bands of two
_LEAST_AGREEMENT = 0.55
_FEW = 1000  # documents
_SHORTEST_BODY = 8  # signs. With fewer, the title is part of the wording
_SIGNS_A_BLOCK = 1 << 16  # so that all its hashes are worked out in the processor's cache
# The NUL that ends a text counts, so that a text of one sign has a shingle too.
_IS_SIGN = np.array([code == 0 or chr(code).isalnum() for code in range(0x3400)] + [True])


def copy_groups(batch: TextBatch) -> Places:
    """Returns the first of each document's group. Hashtags and punctuation tell none apart."""
    documents, signatures = wordings_of(batch)
    groups = np.arange(len(batch.documents))
    groups[documents] = documents[_components(len(documents), *_alike(signatures))]
    return groups


def wordings_of(batch: TextBatch) -> tuple[Places, NDArray[np.uint32]]:
    """Returns the documents that have enough of a wording to compare, and the signature of each."""
    return _signatures(*_signs(batch))


def originals(signatures: NDArray[np.uint32]) -> Places:
    """Follows each wording back to the earliest like it, so that a later one changes no answer."""
    roots = np.arange(len(signatures))
    np.minimum.at(roots, *_alike(signatures))
    while (roots[roots] != roots).any():
        roots = roots[roots]
    return roots


def _signs(batch: TextBatch) -> tuple[Codes, Places]:
    """Returns the signs of each document's wording, and how many each has."""
    words, signs = batch.words, batch.codes.copy()
    spelt = ~batch.han[words.uses.firsts]
    uses = words.uses.only(spelt)
    signs[uses.at] = (words.hashes[spelt] >> np.uint64(32)).repeat(uses.counts)
    others = np.flatnonzero(batch.begins & ~batch.han)
    codes, is_sign = batch.codes[others], batch.han.copy()
    is_sign[others] = _IS_SIGN.take(codes, mode="clip") & (codes < 0xD800)
    places = np.flatnonzero(is_sign)
    sizes = np.diff(places.searchsorted(batch.ends, "right"), prepend=0)
    wanted = np.ones(len(sizes), bool)
    wanted[::2] = sizes[1::2] <= _SHORTEST_BODY
    return signs[places][wanted.repeat(sizes)], (sizes * wanted).reshape(-1, 2).sum(axis=1)


def _signatures(signs: Codes, sizes: Places) -> tuple[Places, NDArray[np.uint32]]:
    """Returns the documents that have a shingle, and the signature of each."""
    documents = np.flatnonzero(sizes >= _SHINGLE)
    ends = sizes.cumsum()[documents]
    starts = ends - sizes[documents]
    signatures = np.empty((len(documents), _HASHES), np.uint32)
    edges = [*changes_in(starts // _SIGNS_A_BLOCK).tolist(), len(documents)]
    for first, end in pairwise(edges):
        shingles = _shingles(signs[starts[first] : ends[end - 1]])
        # Every other run is of the shingles that lie across two documents.
        runs = np.column_stack([starts[first:end], ends[first:end] + 1 - _SHINGLE])
        cuts = runs.ravel()[:-1] - starts[first]
        for column, factor in enumerate(FACTORS[:_HASHES].astype(np.uint32)):
            signatures[first:end, column] = np.minimum.reduceat(shingles * factor, cuts)[::2]
    return documents, signatures


def _shingles(signs: Codes) -> NDArray[np.uint32]:
    count = len(signs) + 1 - _SHINGLE
    hashes = np.zeros(count, np.uint64)
    for place in range(_SHINGLE):
        hashes += signs[place : place + count] * FACTORS[place]
    return (hashes >> np.uint64(32)).astype(np.uint32)


def _alike(signatures: NDArray[np.uint32]) -> tuple[Places, Places]:
    """Finds similar pairs. Each signature is compared with the first that shares a band."""
    ones, others, bands = [], [], signatures.view(np.uint64).T
    # The bands of a few documents are sorted together, which saves most of the calls.
    for some in np.array_split(bands, len(bands) if len(signatures) > _FEW else 1):
        kinds, firsts = kinds_of((some * FACTORS[: len(some), None]).ravel())
        later = np.flatnonzero(firsts[kinds] != np.arange(len(kinds)))
        first, later = firsts[kinds[later]] % len(signatures), later % len(signatures)
        alike = (signatures[later] == signatures[first]).mean(axis=1) >= _LEAST_AGREEMENT
        ones.append(later[alike])
        others.append(first[alike])
    return np.concatenate(ones), np.concatenate(others)


def _components(count: int, one: Places, other: Places) -> Places:
    roots = np.arange(count)
    while (roots[one] != roots[other]).any():
        ends = roots[one], roots[other]
        np.minimum.at(roots, np.maximum(*ends), np.minimum(*ends))
        while (roots[roots] != roots).any():
            roots = roots[roots]
    return roots
