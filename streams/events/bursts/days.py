"""Indexes a day's documents by subject: their hashtags, words and feelings, and the watch itself.

Whatever is said of a document here depends only on those before it.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np
import xxhash
from numpy.typing import NDArray

from streams.core.arrays import Hashes, Integers, Places
from streams.core.grid import SECONDS
from streams.core.labels import EMOTIONS, MOOD
from streams.events.telling.documents import Document
from streams.hotwords.counts import Frequencies
from streams.hotwords.glossary import Lexicon, glossary_of
from streams.text.batch import CutText, TextBatch
from streams.text.near_copies import originals, wordings_of
from streams.text.runs import changes_in, hash_words, kinds_of, sizes_of

MOST_VOICES_OF_AN_ARTICLE = 25
_VOICES_OF_A_HEADLINE = 3
_DOCUMENTS_OF_A_FULL_DAY = 500  # in a thinner stream, one article may be all there is of an event
_CHARACTERS_A_BATCH = 1_000_000  # which bounds memory
_FEELINGS = EMOTIONS[:-1]


class Sort(IntEnum):
    """Of subjects that burst together, the one that says the most is heard first."""

    HASHTAG = 0
    WORD = 1
    WATCH = 2
    FEELING = 3


class Posts(NamedTuple):
    """A selection's documents of one day, by column, in the order of time and id."""

    documents: Sequence[Document]
    emotions: Sequence[str]
    sources: Sequence[Sequence[str]]
    moods: Integers  # as `labels.MOOD` names them
    unsearched: Callable[[], Iterable["Posts"]] = tuple  # reads the rest of a crowded day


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


class Past(NamedTuple):
    """What later days need of a day."""

    voices: Frequencies  # of each subject
    stream: int  # voices
    busiest: int  # the watch's voices in its fullest hour
    newest: int
    sources: Mapping[str, int]


class Mentions(NamedTuple):
    """Each subject with each document that holds it, by subject and then by document."""

    subjects: Places
    documents: Places
    weights: Integers  # the voices that the document is worth
    heard: Integers  # what is left of them after its author and its copies, in the same hour


@dataclass(frozen=True)
class Day:
    posts: Posts
    stream: Stream
    times: Integers
    authors: Hashes  # a document without one has its own
    wordings: Places  # the original of each document
    hashes: Hashes  # of the subjects, ascending
    sorts: NDArray[np.int8]
    names: NDArray[np.object_]
    mentions: Mentions

    @classmethod
    def of(cls, posts: Posts, stream: Stream, lexicon: Lexicon) -> "Day":
        times = np.array([one.posted_at for one in posts.documents], np.int64)
        texts = [one.cut for one in posts.documents]
        parts, wordings = _words(texts, lexicon)
        tags = [(at, tag) for at, one in enumerate(texts) for tag in one.hashtags]
        parts += [
            _named(Sort.HASHTAG, tags),
            _named(Sort.WATCH, [(at, "") for at in range(len(texts))]),
            _named(Sort.FEELING, [one for one in enumerate(posts.emotions) if one[1] in _FEELINGS]),
        ]
        hashes, sorts, names, subjects, documents, uses = _joined(parts)
        authors = np.array([one.cut.author or _hash(one.id) for one in posts.documents], np.uint64)
        articles = np.array([one.article for one in texts], bool)
        worth = np.where(articles, stream.article_worth, 1)
        weights = heard = np.minimum(uses, worth[documents])
        hours = (times // SECONDS["1h"]).astype(np.uint64)
        for speakers in (wordings.astype(np.uint64) << np.uint64(32), authors):
            heard = _once_each(subjects, documents, heard, speakers + hours)
        mentions = Mentions(subjects, documents, weights, heard)
        return cls(posts, stream, times, authors, wordings, hashes, sorts, names, mentions)

    @classmethod
    def empty(cls, lexicon: Lexicon) -> "Day":
        moods = np.zeros((0, len(MOOD) + len(EMOTIONS)), np.int64)
        return cls.of(Posts([], [], [], moods), Stream(np.zeros(0, np.int64), {}, 0, 0), lexicon)

    @cached_property
    def heard_at(self) -> Integers:
        """When each of the watch's voices was heard."""
        subjects, documents, _, heard = self.mentions
        times: Integers = self.times[documents[(self.sorts[subjects] == Sort.WATCH) & (heard > 0)]]
        return times

    @cached_property
    def past(self) -> Past:
        voices = np.bincount(self.mentions.subjects, self.mentions.heard, len(self.hashes))
        hours = np.unique(self.heard_at // SECONDS["1h"], return_counts=True)[1]
        return Past(
            Frequencies(self.hashes, voices.astype(np.uint32)),
            len(self.heard_at) + len(self.stream.others),
            int(hours.max(initial=0)),
            self.stream.newest,
            self.stream.sources,
        )


def hash_of(sort: Sort, name: str) -> int:
    return int(hash_words([name])[0]) if sort == Sort.WORD else _hash(f"{sort:d}{name}")


def _hash(text: str) -> int:
    return xxhash.xxh3_64_intdigest(text.encode())


class _Part(NamedTuple):
    """Some subjects, and then their mentions."""

    hashes: Hashes
    sorts: NDArray[np.int8]
    names: NDArray[np.object_]
    subjects: Places
    documents: Places
    uses: Integers


def _words(texts: Sequence[CutText], lexicon: Lexicon) -> tuple[list[_Part], Places]:
    """Also returns the original of each document.

    Words stay as the segmenter cut them. A piece of a new name is as rare as the name, and
    learning phrases would need the documents that come later.
    """
    sizes = np.array([len(one.title) + len(one.body) for one in texts], np.int64)
    firsts = changes_in(sizes.cumsum() // _CHARACTERS_A_BATCH).tolist()
    parts, worded, signatures = [], [], []
    for first, end in zip(firsts, [*firsts[1:], len(texts)], strict=False):
        batch = TextBatch.of(texts[first:end])
        kept = glossary_of(lexicon).look_up(batch).terms
        uses = batch.words.uses.only(kept)
        subjects, places = uses.kinds(), batch.parts_at(uses.at)
        starts = changes_in(subjects << 32 | places >> 1)
        counts = np.add.reduceat(np.where(places & 1, 1, _VOICES_OF_A_HEADLINE), starts)
        names = np.array(batch.spellings(kept), object)
        words = batch.words.hashes[kept], np.full(len(names), Sort.WORD, np.int8), names
        parts.append(_Part(*words, subjects[starts], first + (places[starts] >> 1), counts))
        documents, signature = wordings_of(batch)
        worded.append(first + documents)
        signatures.append(signature)
    wordings = np.arange(len(texts))
    if parts:
        documents = np.concatenate(worded)
        wordings[documents] = documents[originals(np.concatenate(signatures))]
    return parts, wordings


def _named(sort: Sort, mentions: Sequence[tuple[int, str]]) -> _Part:
    numbers: dict[str, int] = {}
    subjects = np.array([numbers.setdefault(name, len(numbers)) for _, name in mentions], np.intp)
    return _Part(
        np.array([hash_of(sort, name) for name in numbers], np.uint64),
        np.full(len(numbers), sort, np.int8),
        np.array(list(numbers), object),
        subjects,
        np.array([document for document, _ in mentions], np.intp),
        np.ones(len(mentions), np.int64),
    )


def _joined(parts: Sequence[_Part]) -> _Part:
    hashes, sorts, names, subjects, documents, uses = map(np.concatenate, zip(*parts, strict=True))
    numbers, firsts = kinds_of(hashes)
    offsets = np.cumsum([0, *(len(part.hashes) for part in parts[:-1])])
    subjects = numbers[subjects + offsets.repeat([len(part.subjects) for part in parts])]
    order = subjects.argsort(kind="stable")
    named = hashes[firsts], sorts[firsts], names[firsts]
    return _Part(*named, subjects[order], documents[order], uses[order])


def _once_each(subjects: Places, documents: Places, weights: Integers, by: Hashes) -> Integers:
    """Each mention keeps what it adds to the heaviest earlier one of its subject and speaker."""
    speakers = kinds_of(by)[0]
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
