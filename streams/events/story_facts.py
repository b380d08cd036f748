"""A story's words, size, mood and timeline, worked out from its group of documents."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from streams.core.arrays import Integers, Places
from streams.core.grid import Grid, Key
from streams.core.labels import MOOD
from streams.emotion.series.estimator import estimate_means
from streams.events.grouping import Grouping
from streams.hotwords.ranking import without_pieces

_MOST_WORDS = 8
_MOST_HASHTAGS = 8
_SURE_FIT = 3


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
    def typical(self) -> Key:
        """The document that spread furthest, of those that hold most of the story's words."""
        documents = self.grouping.documents
        spread = self.window.moods[documents, MOOD.index("spread")]
        best = np.lexsort((self.window.times[documents], -spread, -self.grouping.fit))[0]
        return self.window.key(documents[best])

    def first(self, beginnings: Mapping[str, Key]) -> Key:
        """Finds the story's first document.

        One word in passing is not enough, and a hashtag may have begun before the window.
        """
        fit = self.grouping.fit
        sure = self.grouping.documents[self.grouping.tagged | (fit >= min(_SURE_FIT, fit.max()))]
        own = self.window.key(sure[self.window.times[sure].argmin()])
        return min([own, *(beginnings.get(tag, own) for tag in self.hashtags)])

    def summarize(
        self, beginnings: Mapping[str, Key], texts: Mapping[str, tuple[str, str]], grid: Grid
    ) -> Story:
        documents = self.grouping.documents
        _, scored, labelled, *sums = self.window.moods[documents].sum(axis=0).tolist()
        polarity, *shares = estimate_means(scored, labelled, sums).tolist()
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
            polarity=round(polarity, 6) if scored else None,
            shares=[round(share, 6) for share in shares if labelled],
            first=first,
            typical=typical,
            peak_at=grid.start(int(numbers[sizes.argmax()])),
            peak_documents=int(sizes.max()),
        )
