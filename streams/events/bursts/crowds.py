"""Bounds what is searched for bursts on a crowded day, and finds the events of all the rest."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from streams.core.arrays import Flags, Floats, Hashes, Integers, Places
from streams.core.grid import SECONDS
from streams.events.bursts.days import Day
from streams.events.bursts.index import Index, Sort
from streams.events.bursts.rises import Scene
from streams.hotwords.glossary import Lexicon
from streams.text.runs import changes_in, sizes_of

ALLOWANCE = 5000  # documents that may be searched at once
_A_SECOND, _OF_FLOODS_A_SECOND = 1, 0.25  # by which it fills again
_FLOOD, _FLOOD_SECONDS = 100, 900  # documents of one author or hashtag
_MINUTE = 60
_NEAR_SECONDS = 1800


class Ration(NamedTuple):
    """Of a day's documents, in the order of time."""

    times: Integers
    flooding: Flags
    searched: Flags

    @classmethod
    def of(cls, times: Integers, authors: Hashes, hashtags: Hashes) -> "Ration":
        """0 is no author or hashtag. No document's lot depends on a later second.

        Floods have an allowance of their own, so that they crowd out nothing else.
        """
        flooding = _floods(times, authors) | _floods(times, hashtags)
        searched = np.empty(len(times), bool)
        for some, rate in ((flooding, _OF_FLOODS_A_SECOND), (~flooding, _A_SECOND)):
            searched[some] = _allowed(times[some], rate)
        return cls(times, flooding, searched)

    def thinned(self, others: Integers) -> Integers:
        """Thins the rest of the stream as the watch was thinned, which keeps the watch's share."""
        searched, posted = (
            times.searchsorted(others, "right") - times.searchsorted(others - _MINUTE, "right")
            for times in (self.times[self.searched & ~self.flooding], self.times[~self.flooding])
        )
        kept = np.floor(((searched + 1) / (posted + 1)).cumsum())
        return others.compress(np.diff(kept, prepend=0) > 0)


def may_crowd(hourly: Sequence[int]) -> bool:
    """False if a day with so many documents in its hours is searched whole, whatever they are."""
    refill = _OF_FLOODS_A_SECOND * SECONDS["1h"]
    return min(sum(hourly), 2 * refill + sum(max(n - refill, 0) for n in hourly)) > ALLOWANCE


def shared_out(scene: Scene, owners: Places, lexicon: Lexicon) -> Iterator[tuple[Day, Places]]:
    """Yields each batch of the documents that were not searched, with each one's owner or -1.

    `owners` are of the scene's documents. Another goes where its most telling subject went.
    """
    for posts in scene.today.index.posts.unsearched():
        batch = Day.of(Index.of(posts, lexicon), scene.today.stream)
        around = batch.times[0] - _NEAR_SECONDS, batch.times[-1] + _NEAR_SECONDS
        first, end = scene.times.searchsorted(around).clip(min=scene.first_of_today)
        hosts, sureness = _hosts(scene, owners, np.arange(first, end))
        hashes = batch.index.subjects.hashes
        at = scene.hashes.searchsorted(hashes).clip(max=len(scene.hashes) - 1)
        subjects, documents, _ = batch.index.holdings
        sure = (sureness[at] * (scene.hashes[at] == hashes))[subjects]
        order = np.lexsort((-sure, documents))
        best = order[changes_in(documents[order])]  # each document holds the watch at least
        yield batch, np.where(sure[best] > 0, hosts[at[subjects[best]]], -1)


def _hosts(scene: Scene, owners: Places, documents: Places) -> tuple[Places, Floats]:
    """For each subject, the owner of most of these documents that hold it, and how sure that is."""
    held = scene.mentions_in(documents)
    pairs, counts = np.unique(
        scene.subjects[held] << 32 | owners[scene.documents[held]] + 1, return_counts=True
    )
    subjects, whose = pairs >> 32, (pairs & 0xFFFFFFFF) - 1
    shares = counts / (np.bincount(subjects, counts)[subjects] + 1)
    most = shares > 0.5
    hosts, sureness = np.full(len(scene.hashes), -1), np.zeros(len(scene.hashes))
    hosts[subjects[most]], sureness[subjects[most]] = whose[most], shares[most]
    return hosts, sureness + ((scene.sorts == Sort.HASHTAG) & (hosts >= 0))


def _floods(times: Integers, names: Hashes) -> Flags:
    periods = times // _FLOOD_SECONDS
    order = np.lexsort((periods, names))
    starts = np.union1d(changes_in(names[order]), changes_in(periods[order]))
    earlier = np.empty(len(order), np.intp)
    earlier[order] = np.arange(len(order)) - starts.repeat(sizes_of(starts, len(order)))
    flooding: Flags = (earlier >= _FLOOD) & (names != 0)
    return flooding


def _allowed(times: Integers, rate: float) -> Flags:
    """A token bucket, so that a long rush is sampled evenly to its end."""
    starts = changes_in(times)
    sizes = sizes_of(starts, len(times))
    quotas, left, last = [], float(ALLOWANCE), 0
    for time, size in zip(times[starts].tolist(), sizes.tolist(), strict=True):
        left, last = min(ALLOWANCE, left + rate * (time - last)), time
        quotas.append(min(size, int(left)))
        left -= quotas[-1]
    allowed: Flags = np.arange(len(times)) < (starts + quotas).repeat(sizes)
    return allowed
