"""Counts the voices of a watch's day, or of one shift of a crowded day.

Whatever is said of a document here depends only on those before it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from streams.core.arrays import Hashes, Integers, Places
from streams.core.grid import SECONDS, Span
from streams.events.bursts.index import NO_INDEX, Index, Small, Sort, hashes_of
from streams.hotwords.counts import Frequencies
from streams.text.near_copies import originals
from streams.text.runs import changes_in, kinds_of, sizes_of

WATCH = hashes_of([(Sort.WATCH, "")])
MOST_VOICES_OF_AN_ARTICLE = 25
_DOCUMENTS_OF_A_FULL_DAY = 500  # in a thinner stream, one article may be all there is of an event


class Stream(NamedTuple):
    """What was collected on a day, whatever the watch."""

    others: Integers  # ascending: when each voice outside the watch was heard
    sources: Mapping[str, int]  # the time of each one's first document
    documents_before: int  # on the day before
    newest: int  # the time of its last document

    @property
    def article_worth(self) -> int:
        """The most voices that one article may count as."""
        most = _DOCUMENTS_OF_A_FULL_DAY // max(self.documents_before, 1)
        return min(max(most, 1), MOST_VOICES_OF_AN_ARTICLE)

    def during(self, span: Span) -> "Stream":
        """As a shift knows it, which is without anything later."""
        return self._replace(
            others=self.others[slice(*self.others.searchsorted(span))],
            sources={name: first for name, first in self.sources.items() if first < span[1]},
            newest=min(self.newest, span[1] - 1),
        )


class Past(NamedTuple):
    """What later days need of a day."""

    voices: Frequencies  # of each subject
    stream: int  # voices
    busiest: int  # the watch's voices in its fullest hour
    newest: int
    sources: Mapping[str, int]

    @classmethod
    def sum(cls, shifts: Sequence["Past"]) -> "Past":
        """Of one day."""
        last = max(shifts, key=lambda one: one.newest)
        return last._replace(
            voices=Frequencies.sum([one.voices for one in shifts]),
            stream=sum(one.stream for one in shifts),
            busiest=max(one.busiest for one in shifts),
        )

    @property
    def own(self) -> int:
        """The watch's voices."""
        return int(self.voices.of(WATCH)[0])


@dataclass(frozen=True)
class Day:
    index: Index
    stream: Stream
    wordings: Places  # the original of each document
    weights: Small  # for each of the index's holdings, the voices that the document is worth
    heard: Small  # what is left of them after its author and its copies, in the same hour

    @classmethod
    def of(cls, index: Index, stream: Stream) -> "Day":
        subjects, documents, uses = index.holdings
        wordings = wordings_in(index)
        worth = np.where(index.articles, stream.article_worth, 1).astype(np.int8)
        weights = heard = np.minimum(uses, worth[documents])
        if len(index.times) > 1:
            hours = (index.times // SECONDS["1h"]).astype(np.uint64)
            for speakers in (wordings.astype(np.uint64) << np.uint64(32), index.authors):
                heard = _once_each(subjects, documents, heard, speakers + hours)
        return cls(index, stream, wordings, weights, heard)

    @property
    def times(self) -> Integers:
        return self.index.times

    @cached_property
    def heard_at(self) -> Integers:
        """When each of the watch's voices was heard."""
        subjects, documents, _ = self.index.holdings
        is_watch = self.index.subjects.sorts == Sort.WATCH
        times: Integers = self.times[documents[is_watch[subjects] & (self.heard > 0)]]
        return times

    @cached_property
    def past(self) -> Past:
        hashes, hours = self.index.subjects.hashes, self.heard_at // SECONDS["1h"]
        voices = np.bincount(self.index.holdings.subjects, self.heard, len(hashes))
        return Past(
            Frequencies(hashes, voices.astype(np.uint32)),
            len(self.heard_at) + len(self.stream.others),
            int(sizes_of(changes_in(hours), len(hours)).max(initial=0)),
            self.stream.newest,
            self.stream.sources,
        )


def wordings_in(index: Index) -> Places:
    """The original of each document."""
    wordings = np.arange(len(index.times))
    if len(worded := np.flatnonzero(index.worded)) > 1:
        wordings[worded] = worded[originals(index.signatures)]
    return wordings


def _once_each(subjects: Places, documents: Places, weights: Small, by: Hashes) -> Small:
    """Each mention keeps what it adds to the heaviest earlier one of its subject and speaker."""
    speakers, firsts = kinds_of(by)
    if len(firsts) == len(by):
        return weights
    again = np.flatnonzero((np.bincount(speakers) > 1)[speakers][documents])
    pairs = subjects[again] * len(by) + speakers[documents[again]]
    order = pairs.argsort(kind="stable")
    again, starts = again[order], changes_in(pairs[order])
    floors = (np.arange(len(starts)) * MOST_VOICES_OF_AN_ARTICLE).repeat(
        sizes_of(starts, len(again))
    )
    heaviest = np.maximum.accumulate(floors + weights[again])
    heard = weights.copy()
    heard[again] = np.diff(heaviest, prepend=0)
    heard[again[starts]] = weights[again[starts]]
    return heard


NO_DAY = Day.of(NO_INDEX, Stream(np.zeros(0, np.int64), {}, 0, 0))
