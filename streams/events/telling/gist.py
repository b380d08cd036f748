"""What is stored of an event's content: its headline, its words and its most copied text."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

import numpy as np

from streams.events.telling.copying import copying_of
from streams.events.telling.documents import Document, drawn, in_order
from streams.events.telling.headlines import headline_of
from streams.events.telling.keywords import Held, Keywords, keywords_of, top_words
from streams.hotwords.tally import tally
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
    return [
        gist
        for some in (list(places) for _, places in batches)
        for gist in _gists([events[at] for at in some], [draws[at] for at in some], segmenter)
    ]


def _gists(
    events: Sequence[Sequence[Document]], draws: Sequence[Sequence[Document]], segmenter: Segmenter
) -> Iterator[Gist]:
    if not (together := [one for draw in draws for one in draw]):
        yield from (Gist("", [], 0, "") for _ in events)
        return
    found = tally([one.cut for one in together], segmenter, with_grams=False)
    mentions, all_groups = found.mentions["word"], found.groups.tolist()
    held = Held(mentions.counts.terms.tolist(), mentions.terms, mentions.documents)
    edges = list(accumulate(map(len, draws), initial=0))
    groups = [all_groups[start:end] for start, end in pairwise(edges)]
    voices = list(map(_voices, draws, groups))
    firsts = np.array(
        [start + at for start, some in zip(edges, voices, strict=False) for at in some]
    )
    keywords = keywords_of(together, held, firsts, edges)
    yield from map(partial(_gist, segmenter), events, draws, keywords, voices, groups)


def _gist(
    segmenter: Segmenter,
    documents: Sequence[Document],
    read: Sequence[Document],
    keywords: Keywords,
    voices: Sequence[int],
    groups: Sequence[int],
) -> Gist:
    headline = headline_of(read, voices, keywords)
    top = top_words(keywords.words, read, headline, segmenter)
    if len(read) < len(documents):
        read = in_order(documents)
        groups = copy_groups(TextBatch.of([one.cut for one in read])).tolist()
    return Gist(headline, top, *copying_of(read, groups, headline))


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
