"""Indexes documents by subject: their hashtags, words and feelings, and the watch itself.

What is said of a document here depends on no other, so watches can share one index.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np
import xxhash
from numpy.typing import NDArray

from streams.core.arrays import Flags, Hashes, Integers, Places
from streams.core.grid import Span
from streams.core.labels import EMOTIONS, MOOD
from streams.events.telling.documents import Document
from streams.hotwords.glossary import Lexicon, glossary_of
from streams.text.batch import CutText, TextBatch
from streams.text.near_copies import wordings_of
from streams.text.runs import (
    changes_in,
    hash_words,
    kinds_of,
    numbers_in,
    sizes_of,
)

Small = NDArray[np.int8]

_VOICES_OF_A_HEADLINE = 3
_CHARACTERS_A_BATCH = 1_000_000  # which bounds memory
_FEELINGS = EMOTIONS[:-1]


class Sort(IntEnum):
    """Of subjects that burst together, the one that says the most is heard first."""

    HASHTAG = 0
    WORD = 1
    WATCH = 2
    FEELING = 3


class Posts(NamedTuple):
    """Documents of one day, by column, in the order of time and id."""

    documents: Sequence[Document]
    emotions: Sequence[str]
    sources: Sequence[Sequence[str]]
    moods: Integers  # as `labels.MOOD` names them
    unsearched: Callable[[], Iterable["Batch"]] = tuple  # the rest of a crowded day

    def only(self, places: Places) -> "Posts":
        some = places.tolist()
        return Posts(
            [self.documents[at] for at in some],
            [self.emotions[at] for at in some],
            [self.sources[at] for at in some],
            self.moods[places],
        )


class Batch(NamedTuple):
    """Documents that are read only if need be."""

    span: Span
    digest: int  # of all that would be read
    read: Callable[[], Posts]


class Subjects(NamedTuple):
    """In the order of their hashes."""

    hashes: Hashes
    sorts: Small
    names: NDArray[np.object_]

    @classmethod
    def joined(cls, several: Iterable["Subjects"]) -> "Subjects":
        """One after another, and so neither distinct nor in order."""
        return cls._make(map(np.concatenate, zip(*several, strict=True)))

    def only(self, places: Places) -> "Subjects":
        return Subjects._make(column[places] for column in self)


class Holdings(NamedTuple):
    """Each subject with each document that holds it, by subject and then by document."""

    subjects: Places
    documents: Places
    uses: Small  # up to 127


@dataclass(frozen=True)
class Index:
    posts: Posts
    times: Integers
    authors: Hashes  # a document without one has its own
    articles: Flags
    worded: Flags  # whether a document has enough of a wording to compare
    signatures: NDArray[np.uint32]  # of those that have
    subjects: Subjects
    holdings: Holdings

    @classmethod
    def of(cls, posts: Posts, lexicon: Lexicon) -> "Index":
        texts = [one.cut for one in posts.documents]
        words, worded, signatures = _words(texts, lexicon)
        tags = [(at, tag) for at, one in enumerate(texts) for tag in one.hashtags]
        felt = [one for one in enumerate(posts.emotions) if one[1] in _FEELINGS]
        named = (
            _named(Sort.HASHTAG, tags),
            _named(Sort.WATCH, [(at, "") for at in range(len(texts))]),
            _named(Sort.FEELING, felt),
        )
        return cls(
            posts,
            np.array([one.posted_at for one in posts.documents], np.int64),
            np.array([one.cut.author or _hash(one.id) for one in posts.documents], np.uint64),
            np.array([one.article for one in texts], bool),
            worded,
            signatures,
            *_joined([*words, *named]),
        )

    def only(self, places: Places) -> "Index":
        """The index of some of its documents, in a time that follows their number."""
        if len(places) == len(self.times):
            return self
        if not len(places):
            return NO_INDEX
        held = np.sort(self._by_document.of(places))
        subjects, documents, uses = Holdings._make(column[held] for column in self.holdings)
        starts, worded = changes_in(subjects), self.worded[places]
        return Index(
            self.posts.only(places),
            self.times[places],
            self.authors[places],
            self.articles[places],
            worded,
            self.signatures[self._signed[places[worded]]],
            self.subjects.only(subjects[starts]),
            Holdings(numbers_in(sizes_of(starts, len(held))), places.searchsorted(documents), uses),
        )

    @cached_property
    def _by_document(self) -> "ByDocument":
        return ByDocument(self.holdings.documents, len(self.times))

    @cached_property
    def _signed(self) -> Places:
        places: Places = self.worded.cumsum() - 1
        return places


class ByDocument:
    """Finds the places at which an array names some documents."""

    def __init__(self, documents: Places, count: int) -> None:
        self.sizes = np.bincount(documents, minlength=count)
        self._ends = self.sizes.cumsum()
        self._places = np.sort(documents << 32 | np.arange(len(documents))).astype(np.int32)

    def of(self, documents: Places) -> Places:
        """A document's after another's."""
        sizes = self.sizes[documents]
        at = (self._ends[documents] - sizes.cumsum()).repeat(sizes)
        places: Places = self._places[at + np.arange(len(at))].astype(np.intp)
        return places


def hashes_of(subjects: Sequence[tuple[int, str]]) -> Hashes:
    """Each is a `Sort` and a name."""
    hashes = np.array([_hash(f"{sort:d}{name}") for sort, name in subjects], np.uint64)
    if words := [at for at, (sort, _) in enumerate(subjects) if sort == Sort.WORD]:
        hashes[words] = hash_words([subjects[at][1] for at in words])
    return hashes


def _hash(text: str) -> int:
    return xxhash.xxh3_64_intdigest(text.encode())


_Part = tuple[Subjects, Holdings]


def _words(
    texts: Sequence[CutText], lexicon: Lexicon
) -> tuple[list[_Part], Flags, NDArray[np.uint32]]:
    """Words stay as the segmenter cut them.

    A piece of a new name is as rare as the name, and learning phrases would need the documents
    that come later.
    """
    sizes = np.array([len(one.title) + len(one.body) for one in texts], np.int64)
    firsts = changes_in(sizes.cumsum() // _CHARACTERS_A_BATCH).tolist()
    parts, worded, signatures = [], np.zeros(len(texts), bool), []
    for first, end in zip(firsts, [*firsts[1:], len(texts)], strict=False):
        batch = TextBatch.of(texts[first:end])
        kept = glossary_of(lexicon).look_up(batch).terms
        uses = batch.words.uses.only(kept)
        subjects, places = uses.kinds(), batch.parts_at(uses.at)
        starts = changes_in(subjects << 32 | places >> 1)
        counts = np.add.reduceat(np.where(places & 1, 1, _VOICES_OF_A_HEADLINE), starts)
        counts = counts.clip(max=127).astype(np.int8)
        names = np.array(batch.spellings(kept), object)
        words = Subjects(batch.words.hashes[kept], np.full(len(names), Sort.WORD, np.int8), names)
        parts.append((words, Holdings(subjects[starts], first + (places[starts] >> 1), counts)))
        documents, signature = wordings_of(batch)
        worded[first + documents] = True
        signatures.append(signature)
    return parts, worded, np.concatenate(signatures or [np.zeros((0, 0), np.uint32)])


def _named(sort: Sort, mentions: Sequence[tuple[int, str]]) -> _Part:
    numbers: dict[str, int] = {}
    subjects = np.array([numbers.setdefault(name, len(numbers)) for _, name in mentions], np.intp)
    documents = np.array([document for document, _ in mentions], np.intp)
    hashes = hashes_of([(sort, name) for name in numbers])
    return (
        Subjects(hashes, np.full(len(numbers), sort, np.int8), np.array(list(numbers), object)),
        Holdings(subjects, documents, np.ones(len(mentions), np.int8)),
    )


def _joined(parts: Sequence[_Part]) -> _Part:
    some, held = zip(*parts, strict=True)
    named = Subjects.joined(some)
    subjects, documents, uses = map(np.concatenate, zip(*held, strict=True))
    numbers, firsts = kinds_of(named.hashes)
    offsets = np.cumsum([0, *(len(one.hashes) for one in some[:-1])])
    subjects = numbers[subjects + offsets.repeat([len(one.subjects) for one in held])]
    order = subjects.argsort(kind="stable")
    return named.only(firsts), Holdings(subjects[order], documents[order], uses[order])


NO_INDEX = Index(
    Posts([], [], [], np.zeros((0, len(MOOD) + len(EMOTIONS)), np.int64)),
    np.zeros(0, np.int64),
    np.zeros(0, np.uint64),
    np.zeros(0, bool),
    np.zeros(0, bool),
    np.zeros((0, 0), np.uint32),
    *_named(Sort.WATCH, []),
)
