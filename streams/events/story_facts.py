"""A story's words, size, mood and timeline, worked out from its group of documents."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from streams.core.arrays import Flags, Integers, Places
from streams.core.grid import Grid, Key
from streams.core.labels import EMOTIONS, MOOD, SCALE
from streams.emotion.series.estimator import Estimator, known
from streams.emotion.series.totals import totals_of_rows
from streams.events.grouping import Grouping
from streams.hotwords.ranking import without_pieces

_MOST_WORDS = 8
_MOST_HASHTAGS = 8
_SURE_FIT = 3
_LEAST_FELT = 0.25  # of its labelled documents: news and plain talk often outnumber a feeling


class Post(NamedTuple):
    id: str
    posted_at: int
    text: str
    url: str


class Hashtag(NamedTuple):
    hashtag: str
    began_at: int
    documents: int  # of the story's


class Story(NamedTuple):
    score: float
    words: list[str]
    hashtags: list[Hashtag]  # the most used first
    documents: int
    voices: int  # its documents, with copies counted once
    polarity: float | None
    shares: list[float]  # of each emotion; empty if no document has any
    first: Post
    typical: Post
    peak_at: int
    peak_documents: int

    def times(self, one_in: int) -> "Story":
        """Scales up the counts of a story that was found in a sample."""
        return self._replace(
            hashtags=[tag._replace(documents=one_in * tag.documents) for tag in self.hashtags],
            documents=one_in * self.documents,
            voices=one_in * self.voices,
            peak_documents=one_in * self.peak_documents,
        )

    def adjusted(self, estimator: Estimator) -> "Story":
        """A story is found and stored without its watch's adjustment, and shown with it."""
        if not self.shares:
            return self
        means = estimator.adjusted_means(np.array([self.polarity, *self.shares])).round(6)
        return self._replace(polarity=float(means[0]), shares=means[1:].tolist())


@dataclass(frozen=True)
class Documents:
    """The documents of a window, by column."""

    times: Integers
    ids: NDArray[np.object_]
    groups: Places  # of copies
    moods: Integers

    def key(self, document: int) -> Key:
        return int(self.times[document]), self.ids[document]


@dataclass(frozen=True)
class Draft:
    """A story, before the posts and the beginnings that it names are looked up."""

    grouping: Grouping
    window: Documents

    @property
    def ids(self) -> list[str]:
        return list(self.window.ids[self.grouping.documents])

    @property
    def hashtags(self) -> dict[str, int]:
        clues = zip(self.grouping.clues, self.grouping.clue_documents, strict=True)
        tags = [(clue.text, documents) for clue, documents in clues if clue.unit == "hashtag"]
        return dict(sorted(tags, key=lambda tag: -tag[1])[:_MOST_HASHTAGS])

    @property
    def feeling(self) -> str | None:
        """The emotion other than neutral that leads most of its documents, if enough of them."""
        shares = self._shares[self._shares.any(axis=1)]
        *led, _ = np.bincount(shares.argmax(axis=1), minlength=len(EMOTIONS)).tolist()
        is_felt = max(led) >= max(_LEAST_FELT * len(shares), 1)
        return EMOTIONS[int(np.argmax(led))] if is_felt else None

    def showing(self, emotion: str | None) -> Places:
        """Grades its documents: 1 where the emotion leads, 2 where it is likelier than not."""
        if emotion is None:
            return np.zeros(len(self._shares), np.intp)
        own = self._shares[:, EMOTIONS.index(emotion)]
        leads = (own > 0) & (self._shares.argmax(axis=1) == EMOTIONS.index(emotion))
        grades: Places = leads.astype(np.intp) + (2 * own > SCALE)
        return grades

    @property
    def sure(self) -> Flags:
        """Whether each document is surely about it. One word in passing is not enough."""
        fit = self.grouping.fit
        sure: Flags = self.grouping.tagged | (fit >= min(_SURE_FIT, fit.max()))
        return sure

    @property
    def typical(self) -> Key:
        """A document about it that shows its feeling, holds most of its words, and spread far."""
        documents, showing = self.grouping.documents, self.showing(self.feeling)
        spread = self.window.moods[documents, MOOD.index("spread")]
        merits = -self.window.times[documents], spread, self.grouping.fit, showing, self.sure
        return self.window.key(documents[best_of(*merits, showing > 0)])

    def first(self, beginnings: Mapping[str, Key]) -> Key:
        """Finds the story's first document. A hashtag may have begun before the window."""
        sure = self.grouping.documents[self.sure]
        own = self.window.key(sure[self.window.times[sure].argmin()])
        return min([own, *(beginnings.get(tag, own) for tag in self.hashtags)])

    def summarize(
        self,
        beginnings: Mapping[str, Key],
        texts: Mapping[str, tuple[str, str]],
        grid: Grid,
        estimator: Estimator,
    ) -> Story:
        documents = self.grouping.documents
        rows = self.window.moods[documents, MOOD.index("scored") :]
        totals = totals_of_rows(rows, estimator.correction).sum(axis=0)
        polarity, *shares = known(estimator.unadjusted.means(totals).round(6))
        words = (clue.text for clue in self.grouping.clues if clue.unit == "word")
        buckets = [grid.number(time) for time in self.window.times[documents].tolist()]
        numbers, sizes = np.unique(buckets, return_counts=True)
        first, typical = (
            Post(id_, time, *texts.get(id_, ("", "")))
            for time, id_ in (self.first(beginnings), self.typical)
        )
        return Story(
            score=self.grouping.score,
            words=list(without_pieces(words, str))[:_MOST_WORDS],
            hashtags=[
                Hashtag(tag, beginnings[tag][0], count)
                for tag, count in self.hashtags.items()
                if tag in beginnings
            ],
            documents=len(documents),
            voices=len(np.unique(self.window.groups[documents])),
            polarity=polarity,
            shares=[share for share in shares if share is not None],
            first=first,
            typical=typical,
            peak_at=grid.start(int(numbers[sizes.argmax()])),
            peak_documents=int(sizes.max()),
        )

    @cached_property
    def _shares(self) -> Integers:
        return self.window.moods[self.grouping.documents, len(MOOD) :]


def best_of(*merits: NDArray[np.generic]) -> int:
    """Returns the place with the greatest merits. The last counts most, and the first tie wins."""
    return int(np.lexsort([-merit.astype(np.int64) for merit in merits])[0])
