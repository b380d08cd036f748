"""Weighs an event's words: by how many of its voices use each, and how rare each is elsewhere."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, islice
from math import log
from typing import NamedTuple

from streams.events.telling.documents import Document
from streams.events.telling.wordings import Wordings
from streams.hotwords.ranking import without_pieces
from streams.text.tokens import TIBETAN
from streams.text.words import Segmenter

MOST_WORDS = 10
_FOR_A_TITLE = 3
_MOST_USES = 25
# jieba's dictionary counts the words of about a million texts as long as a post.
_TEXTS_OF_THE_DICTIONARY = 1_000_000
_RAREST = 100  # uses in it, which a word that it lacks is taken to have
_MOST_READ = 3000  # characters of a cut text


class Keyword(NamedTuple):
    word: str
    weight: float
    share: float  # of the voices


def keywords_of(
    documents: Sequence[Document], words: Sequence[Sequence[str]], voices: Sequence[int]
) -> list[Keyword]:
    """The weightiest first. They need no history, so that late data elsewhere changes none."""
    heard: Counter[str] = Counter()
    said: dict[int, set[str]] = defaultdict(set)
    for at, (document, own, voice) in enumerate(zip(documents, words, voices, strict=True)):
        if not document.cut.article:
            said[voice].update(own)
        elif voice == at:
            heard.update(_uses(document, own))
    heard.update(chain.from_iterable(said.values()))
    most = max(heard.values(), default=0)
    whole, several = max(most, len(set(voices))), min(2, most)
    found = (
        Keyword(word, round(share * log(1 + share / _usual_share(word)), 9), share)
        for word, count in heard.items()
        if count >= several and (share := count / whole)
    )
    return sorted(found, key=lambda one: (-one.weight, one.word))


def top_words(
    keywords: Sequence[Keyword], documents: Sequence[Document], headline: str, segmenter: Segmenter
) -> list[str]:
    bodies = dict.fromkeys(_flat(one.cut.body[:_MOST_READ]) for one in documents)
    written = "\n".join(f"{one.title} {one.text}" for one in documents)
    wordings = Wordings(headline.lower(), "\n".join(bodies), written, segmenter)
    words = filter(None, (wordings.readable(one.word) for one in keywords))
    return list(islice(without_pieces(words, str), MOST_WORDS))


def _uses(article: Document, words: Sequence[str]) -> dict[str, int]:
    """An event may have a single article, so each use is heard, and one in the title most."""
    title, body = (_counts(cut, words) for cut in (article.cut.title, article.cut.body))
    return {word: min(_FOR_A_TITLE * title[word] + body[word], _MOST_USES) for word in words}


def _counts(cut: str, words: Sequence[str]) -> dict[str, int]:
    """A phrase lies across the segmenter's cuts."""
    tokens, flat = Counter(cut.split()), _flat(cut)
    return {
        word: tokens[word] or (0 if TIBETAN.match(word) else flat.count(word)) for word in words
    }


def _flat(cut: str) -> str:
    return cut.replace("\t", "")


@lru_cache(maxsize=20_000)
def _usual_share(word: str) -> float:
    import rjieba  # its dictionary, whichever engine cuts

    uses = rjieba.suggest_freq(word) if rjieba.has_word(word) else 0
    return max(int(uses), _RAREST) / _TEXTS_OF_THE_DICTIONARY
