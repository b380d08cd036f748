"""Weighs an event's words: by how many of its voices use each, and how rare each is elsewhere."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from streams.core.arrays import Floats, Integers, Places
from streams.events.telling.documents import Document
from streams.events.telling.wordings import Wordings
from streams.hotwords.ranking import without_pieces
from streams.text.runs import changes_in
from streams.text.tokens import TIBETAN
from streams.text.words import Segmenter

MOST_WORDS = 10
_FOR_A_TITLE = 3
_MOST_USES = 25
# jieba's dictionary counts the words of about a million texts as long as a post.
_TEXTS_OF_THE_DICTIONARY = 1_000_000
_RAREST = 100  # uses in it, which a word that it lacks is taken to have
_WORD = 0xFFFFFFFF  # the bits of a word's number, below those of a voice or an event
_MOST_READ = 3000  # characters of a cut text


class Keyword(NamedTuple):
    word: str
    weight: float
    share: float  # of the voices


class Held(NamedTuple):
    """The words of some documents: each one's number with each document that holds it."""

    spellings: Sequence[str]
    words: Places
    documents: Places


@dataclass(frozen=True)
class Keywords:
    """The weightiest first. Few are ever looked at, so they are kept by column."""

    words: Sequence[str]
    weights: Floats
    shares: Floats

    def __iter__(self) -> Iterator[Keyword]:
        return map(Keyword, self.words, map(float, self.weights), map(float, self.shares))


def keywords_of(
    documents: Sequence[Document], held: Held, voices: Places, edges: Sequence[int]
) -> list[Keywords]:
    """Of the events whose documents lie between the edges. `voices` has each one's first document.

    They need no history, so that late data elsewhere changes none.
    """
    count = len(edges) - 1
    event_of = np.arange(count).repeat(np.diff(edges))
    heard = _heard(documents, held, voices)
    pairs, counts = np.unique(event_of[heard >> 32] << 32 | heard & _WORD, return_counts=True)
    events, most = pairs >> 32, np.zeros(count, np.int64)
    np.maximum.at(most, events, counts)
    kept = counts >= np.minimum(most, 2)[events]
    events, whole = events[kept], np.bincount(event_of[np.unique(voices)], minlength=count)
    shares = counts[kept] / np.maximum(most, whole)[events]

    distinct, words = np.unique(pairs[kept] & _WORD, return_inverse=True)
    spellings = np.array([held.spellings[at] for at in distinct.tolist()], object)
    usual = np.array([_usual_share(word) for word in spellings])
    weights = (shares * np.log(1 + shares / usual[words])).round(9)
    order = np.lexsort((spellings.argsort().argsort()[words], -weights, events))
    columns = spellings[words[order]].tolist(), weights[order], shares[order]
    return [
        Keywords(columns[0][start:end], columns[1][start:end], columns[2][start:end])
        for start, end in pairwise(events.searchsorted(np.arange(count + 1)).tolist())
    ]


def _heard(documents: Sequence[Document], held: Held, voices: Places) -> Integers:
    """Packs each voice with each of its words, as often as it counts for that word."""
    articles = np.array([one.cut.article for one in documents], bool)[held.documents]
    said = np.sort(voices[held.documents[~articles]] << 32 | held.words[~articles])
    heard = [said[changes_in(said)]]
    firsts = articles & (voices[held.documents] == held.documents)
    written = np.sort(held.documents[firsts] << 32 | held.words[firsts])
    for some in np.split(written, changes_in(written >> 32))[1:]:
        words = [held.spellings[at] for at in (some & _WORD).tolist()]
        heard.append(some.repeat(_uses(documents[some[0] >> 32], words)))
    return np.concatenate(heard)


def top_words(
    keywords: Iterable[str], documents: Sequence[Document], headline: str, segmenter: Segmenter
) -> list[str]:
    bodies = dict.fromkeys(_flat(one.cut.body[:_MOST_READ]) for one in documents)
    written = "\n".join(f"{one.title} {one.text}" for one in documents)
    wordings = Wordings(headline.lower(), "\n".join(bodies), written, segmenter)
    words = filter(None, map(wordings.readable, keywords))
    return list(islice(without_pieces(words, str), MOST_WORDS))


def _uses(article: Document, words: Sequence[str]) -> list[int]:
    """An event may have a single article, so each use is heard, and one in the title most."""
    title, body = (_counts(cut, words) for cut in (article.cut.title, article.cut.body))
    return [min(_FOR_A_TITLE * title[word] + body[word], _MOST_USES) for word in words]


def _counts(cut: str, words: Sequence[str]) -> dict[str, int]:
    """A phrase lies across the segmenter's cuts."""
    tokens, flat = Counter(cut.split()), _flat(cut)
    return {
        word: tokens[word] or (0 if TIBETAN.match(word) else flat.count(word)) for word in words
    }


def _flat(cut: str) -> str:
    return cut.replace("\t", "")


@lru_cache(maxsize=50_000)
def _usual_share(word: str) -> float:
    import rjieba  # its dictionary, whichever engine cuts

    uses = rjieba.suggest_freq(word) if rjieba.has_word(word) else 0
    return max(int(uses), _RAREST) / _TEXTS_OF_THE_DICTIONARY
