"""Shares out the documents of a crowded day that were not searched.

Each goes where its most telling subject went at about that time. New documents seldom change
that for earlier hours, so a batch is read again only if it has changed, or its neighbours have.
"""

from collections.abc import Hashable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import xxhash
from numpy.typing import NDArray

from streams.core.arrays import Flags, Floats, Hashes, Integers, Places
from streams.core.labels import MOOD
from streams.events.bursts.days import wordings_in
from streams.events.bursts.index import Index, Sort
from streams.events.bursts.rises import Scene
from streams.hotwords.glossary import Lexicon
from streams.text.runs import changes_in

_NEAR_SECONDS = 1800
_REMEMBERED_BATCHES = 400  # of about 100 KB each


class Share(NamedTuple):
    """Documents by column, with what a part keeps of each."""

    hosts: Places
    times: Integers
    ids: NDArray[np.bytes_]
    authors: Hashes
    originals: Flags  # whether it is the first of its wording that its host has in its batch
    personal: Flags
    scores: NDArray[np.int16]  # as `totals_of_rows` takes them

    def only(self, places: Places) -> "Share":
        return Share._make(column[places] for column in self)


class _Guide(NamedTuple):
    """The subjects that mostly went to one host, each with how sure that is."""

    hashes: Hashes
    hosts: Places
    sureness: Floats


def shared_out(scene: Scene, owners: Places, lexicon: Lexicon) -> Iterator[tuple[int, Share]]:
    """`owners` are of the scene's documents, or -1. Yields each with its share, oldest first."""
    if shares := list(_shares(scene, owners, lexicon)):
        whole = Share._make(map(np.concatenate, zip(*shares, strict=True)))
        order = whole.hosts.argsort(kind="stable")
        for places in np.split(order, changes_in(whole.hosts[order]))[1:]:
            if (host := whole.hosts.item(places[0])) >= 0:
                yield host, whole.only(places)


def _shares(scene: Scene, owners: Places, lexicon: Lexicon) -> Iterator[Share]:
    for (start, end), digest, read in scene.shift.index.posts.unsearched():
        around = scene.times.searchsorted([start - _NEAR_SECONDS, end - 1 + _NEAR_SECONDS])
        guide = _guide(scene, owners, np.arange(*around.clip(min=scene.first_of_shift)))
        if not len(guide.hashes):
            continue
        # By their ranks, since a new strand changes the numbers of others.
        hosts, ranks = np.unique(guide.hosts, return_inverse=True)
        guide = guide._replace(hosts=ranks)
        known = _remembered(lexicon, digest, xxhash.xxh3_128_digest(b"".join(map(bytes, guide))))
        if not known:
            known.append(_share(Index.of(read(), lexicon), guide))
        yield known[0]._replace(hosts=hosts[known[0].hosts])


@lru_cache(maxsize=_REMEMBERED_BATCHES)
def _remembered(*_: Hashable) -> list[Share]:
    """A place for the share that these stand for."""
    return []


def _guide(scene: Scene, owners: Places, documents: Places) -> _Guide:
    held = scene.mentions_in(documents)
    pairs, counts = np.unique(
        scene.subjects[held] << 32 | owners[scene.documents[held]] + 1, return_counts=True
    )
    subjects, whose = pairs >> 32, (pairs & 0xFFFFFFFF) - 1
    shares = counts / (np.bincount(subjects, counts)[subjects] + 1)
    most = shares > 0.5
    subjects, whose = subjects[most], whose[most]
    is_tag = (scene.sorts[subjects] == Sort.HASHTAG) & (whose >= 0)
    return _Guide(scene.hashes[subjects], whose, shares[most] + is_tag)


def _share(batch: Index, guide: _Guide) -> Share:
    hashes = batch.subjects.hashes
    at = guide.hashes.searchsorted(hashes).clip(max=len(guide.hashes) - 1)
    subjects, documents, _ = batch.holdings
    guided = (guide.hashes[at] == hashes)[subjects]
    at, documents = at[subjects[guided]], documents[guided]
    order = np.lexsort((-guide.sureness[at], documents))
    best = order[changes_in(documents[order])]
    hosts, places = guide.hosts[at[best]], documents[best]
    originals = np.zeros(len(places), bool)
    originals[np.unique(hosts << 32 | wordings_in(batch)[places], return_index=True)[1]] = True
    posts = batch.posts.only(places)
    return Share(
        hosts,
        batch.times[places],
        np.array([one.id.encode() for one in posts.documents], np.bytes_),
        batch.authors[places],
        originals,
        np.array([not one.news for one in posts.documents], bool),
        posts.moods[:, MOOD.index("scored") :].astype(np.int16),
    )
