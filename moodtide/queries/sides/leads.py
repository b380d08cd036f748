"""Finds which sides of a comparison moved before which."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from moodtide.queries.comparison import LONGEST_RANGE
from moodtide.queries.sides.rows import Movement
from streams.core.grid import Grid
from streams.emotion.series.buckets import Bucket
from streams.emotion.series.totals import LABELLED
from streams.emotion.similarity.leads import find_lead
from streams.emotion.similarity.normalized import MOOD, NormalizedSeries, normalize
from streams.emotion.similarity.surges import surge_lead

_LEAST_GAIN = 3  # or noise would shift series that move together, in one of so many pairs
_FEWEST_IN_A_BUCKET = 5  # documents, on average. Thinner series correlate by chance


class Ahead(NamedTuple):
    leader: int  # a side's place
    follower: int
    movement: Movement
    buckets: int


def leads_among(sides: Sequence[Sequence[Bucket]], grid: Grid) -> Iterator[Ahead]:
    held = {at: some for at, some in enumerate(sides) if some}
    by_number = {
        at: {grid.number(one.start): one.documents for one in some} for at, some in held.items()
    }
    first, last = min(map(min, by_number.values())), max(map(max, by_number.values()))
    numbers = range(first, last + 1)[-LONGEST_RANGE:]
    has_emotions = any(bucket.totals[LABELLED] for some in sides for bucket in some)
    counts = {at: np.array([own.get(n, 0.0) for n in numbers]) for at, own in by_number.items()}
    full = {
        at: some for at, some in held.items() if counts[at].sum() >= _FEWEST_IN_A_BUCKET * len(some)
    }
    volume, feeling = (
        {at: normalize(some, grid, numbers, names) for at, some in full.items()}
        for names in (("volume",), MOOD if has_emotions else ("polarity",))
    )
    for one, other in combinations(held, 2):
        found: dict[Movement, int] = {"surge": surge_lead(counts[one], counts[other])}
        if one in full and other in full:
            found["volume"] = _sure_lead(volume[one], volume[other])
            found["feeling"] = _sure_lead(feeling[one], feeling[other])
        for movement, buckets in found.items():
            if buckets:
                leader, follower = (one, other) if buckets > 0 else (other, one)
                yield Ahead(leader, follower, movement, abs(buckets))


def _sure_lead(one: NormalizedSeries, other: NormalizedSeries) -> int:
    lead = find_lead(one, other)
    return lead.buckets if lead and lead.clear and lead.gain >= _LEAST_GAIN else 0
