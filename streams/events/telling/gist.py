"""What is stored of an event's content: its headline, its words and its most copied text."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

import numpy as np

from streams.events.telling.copying import copying_of
from streams.events.telling.documents import Document, drawn, in_order
from streams.events.telling.headlines import headline_of
from streams.events.telling.keywords import keywords_of, top_words
from streams.hotwords.tally import Mentions, tally
from streams.text.batch import TextBatch
from streams.text.near_copies import copy_groups
from streams.text.words import Segmenter

_MOST_READ = 300  # of an event's documents, for its headline and words
_A_BATCH = 10_000  # documents, which bounds memory


class Gist(NamedTuple):
    headline: str
    words: list[str]
    copies: int  # of the text that people posted most often
    copied_id: str  # its first post


def gist_of(documents: Sequence[Document], segmenter: Segmenter) -> Gist:
    """The same documents give the same gist, in any order."""
    return gists_of([documents], segmenter)[0]


def gists_of(events: Sequence[Sequence[Document]], segmenter: Segmenter) -> list[Gist]:
    """Phrases are looked for in all of them at once, which is three times as quick."""
    draws = [drawn(documents, _MOST_READ) for documents in events]
    ends = list(accumulate(map(len, draws)))
    batches = groupby(range(len(events)), lambda at: ends[at] // _A_BATCH)
    counted = (
        one for _, places in batches for one in _counted([draws[at] for at in places], segmenter)
    )
    return [
        _gist(documents, read, *count, segmenter)
        for documents, read, count in zip(events, draws, counted, strict=True)
    ]


def _counted(
    draws: Sequence[Sequence[Document]], segmenter: Segmenter
) -> Iterator[tuple[list[list[str]], list[int]]]:
    """Yields each draw's documents' words, and their groups of copies."""
    texts = [one.cut for draw in draws for one in draw]
    words, groups = [], []
    if texts:
        found = tally(texts, segmenter, with_grams=False)
        words, groups = _by_document(found.mentions["word"]), found.groups.tolist()
    for start, end in pairwise(accumulate(map(len, draws), initial=0)):
        yield words[start:end], groups[start:end]


def _by_document(mentions: Mentions) -> list[list[str]]:
    order = mentions.documents.argsort(kind="stable")
    words = np.array(mentions.counts.terms, object)[mentions.terms[order]].tolist()
    edges = mentions.documents[order].searchsorted(np.arange(mentions.counts.documents + 1))
    return [words[start:end] for start, end in pairwise(edges.tolist())]


def _gist(
    documents: Sequence[Document],
    read: Sequence[Document],
    words: Sequence[Sequence[str]],
    groups: Sequence[int],
    segmenter: Segmenter,
) -> Gist:
    voices = _voices(read, groups)
    keywords = keywords_of(read, words, voices)
    headline = headline_of(read, voices, keywords)
    documents = in_order(documents)
    if len(read) < len(documents):
        groups = copy_groups(TextBatch.of([one.cut for one in documents])).tolist()
    top = top_words(keywords, read, headline, segmenter)
    return Gist(headline, top, *copying_of(documents, groups, headline))


def _voices(documents: Sequence[Document], groups: Sequence[int]) -> list[int]:
    """Numbers each document by the first post of whoever wrote its wording first.

    A newsroom writes every article, so articles are told apart by their wording alone.
    """
    authors: dict[int, int] = {}
    wordings: dict[int, int] = {}
    voices = []
    for at, (one, group) in enumerate(zip(documents, groups, strict=True)):
        is_known = one.cut.author and not one.cut.article
        own = authors.setdefault(one.cut.author, at) if is_known else at
        voices.append(wordings.setdefault(group, own))
    return voices
