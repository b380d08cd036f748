"""The clauses that some voices say in their own words, and what each of their words weighs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from streams.core.arrays import Places, Reals
from streams.core.labels import SCALE
from streams.emotion.scoring.loading import builtin_scorer
from streams.events.viewpoints import wording
from streams.events.viewpoints.meanings import builtin_meanings, unit
from streams.text.words import Segmenter

_CLAUSES_A_VOICE = 8
_MOST_CLAUSES = 4000
_RUN = 4  # characters, by which a clause is compared with the news
_SHORTEST_ECHO = 6
_ECHOED = 0.6  # of its runs
_LEAST_STANCE = -1.5
_STANCE_OF_ASKING = 1.5
# A word is the subject's own if this share of the titles have it, or of the voices as a noun.
_OWN_SHARE = 0.27
_OWN_DISCOUNT = 0.75
_STOP_WEIGHT = 0.35


class Clause(NamedTuple):
    text: str
    voice: int
    words: list[str]  # each once
    stance: float  # above 0 where it is worded as a remark, below where as news
    titled: float  # the share of its pairs of characters that the titles have


class Word(NamedTuple):
    vector: Reals  # shortened if it is discounted
    weight: float
    stop: bool
    predicate: bool
    discounted: bool


class Clauses(NamedTuple):
    all: list[Clause]  # by voice
    words: dict[str, Word]
    voices: Places
    vectors: Reals
    feelings: Reals  # the chance of each emotion


def clauses_in(
    posts: Sequence[str], titles: Sequence[str], news: Sequence[str], segmenter: Segmenter
) -> Clauses | None:
    """`posts` are one for each voice. `titles` and `news` tell what the subject is."""
    told = set(chain.from_iterable(runs_of(text, _RUN) for text in {*titles, *news}))
    titled = runs_of("\n".join(set(titles)), 2)
    most = min(_CLAUSES_A_VOICE, _MOST_CLAUSES // max(len(posts), 1))
    clauses = [
        clause
        for voice, post in enumerate(posts)
        for clause in sorted(
            _own(post, voice, told, titled, segmenter), key=_keenness, reverse=True
        )[:most]
        if _keenness(clause) >= _LEAST_STANCE
    ]
    if not clauses:
        return None
    words = _weighed(clauses, titles, len(posts), segmenter)
    each = np.array([words[word].vector for clause in clauses for word in clause.words])
    sums = np.add.reduceat(each, np.cumsum([0, *(len(one.words) for one in clauses[:-1])]))
    # Whatever scores the project's posts, the built-in model is quick enough for clauses.
    scores = builtin_scorer().score([clause.text for clause in clauses])
    return Clauses(
        clauses,
        words,
        voices=np.array([clause.voice for clause in clauses]),
        vectors=unit(sums - sums.mean(axis=0) / 2),
        feelings=np.array([score.shares for score in scores], np.float32) / SCALE,
    )


def runs_of(text: str, length: int) -> set[str]:
    lower = text.lower()
    return {lower[start : start + length] for start in range(len(lower) + 1 - length)}


def _own(
    post: str, voice: int, told: set[str], titled: set[str], segmenter: Segmenter
) -> Iterator[Clause]:
    meanings = builtin_meanings()
    for text in dict.fromkeys(wording.clauses_of(post)):
        runs = runs_of(text, _RUN)
        if len(text) < _SHORTEST_ECHO or len(runs & told) < _ECHOED * len(runs):
            words = _words(text, segmenter)
            if rows := meanings.known(words):
                stance, pairs = meanings.stances[rows].sum() / len(rows) ** 0.5, runs_of(text, 2)
                yield Clause(text, voice, words, float(stance), len(pairs & titled) / len(pairs))


def _keenness(clause: Clause) -> float:
    return clause.stance + _STANCE_OF_ASKING * wording.asks(clause.text)


def _words(text: str, segmenter: Segmenter) -> list[str]:
    return list(dict.fromkeys(builtin_meanings().pieces(segmenter.cut(text).split("\t"))))


def _weighed(
    clauses: Sequence[Clause], titles: Sequence[str], voices: int, segmenter: Segmenter
) -> dict[str, Word]:
    """Discounts the subject's own words and those of asking, which would make one group of all."""
    meanings, titled, words = builtin_meanings(), Counter[str](), {}
    for title, uses in Counter(titles).items():
        titled.update(dict.fromkeys(_words(title, segmenter), uses))
    pairs = dict.fromkeys((word, clause.voice) for clause in clauses for word in clause.words)
    for word, users in Counter(word for word, _ in pairs).items():
        stop, row = segmenter.is_stop_word(word), meanings.rows.get(word)
        predicate = not stop and _is_predicate(word)
        share = max(titled[word] / len(titles), 0 if stop or predicate else (users - 3) / voices)
        share = 1 if word in wording.ASKING_WORDS else share
        kept = 1 - _OWN_DISCOUNT * min(1, share / _OWN_SHARE)
        vector = meanings.vectors[0] * 0 if row is None else meanings.vectors[row]
        weight = min(1, float(vector @ vector) ** 0.5 or 1) * (_STOP_WEIGHT if stop else 1)
        words[word] = Word(vector * kept, weight * kept, stop, predicate, share > _OWN_SHARE / 2)
    return words


@lru_cache(maxsize=30_000)
def _is_predicate(word: str) -> bool:
    """Whether it is a verb, an adjective or an idiom."""
    import rjieba

    pieces = rjieba.tag(word)
    return (len(pieces) == 1 and pieces[0][1][0] in "vailz") or wording.grades(word)
