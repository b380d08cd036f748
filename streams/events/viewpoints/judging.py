"""Two small logistic models: whether a clause would do as a label, and whether another fits it.

Their weights were fitted to model-labelled clauses, and rounded. docs/viewpoints.md has the method.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

import numpy as np

from streams.core.arrays import Places, Reals
from streams.core.labels import EMOTIONS
from streams.emotion.scoring.scorer import SIGNS
from streams.events.viewpoints import wording
from streams.events.viewpoints.clauses import Clauses, runs_of
from streams.events.viewpoints.meanings import unit

_LEAST_CONTENT = 0.7  # the weight of a label's words
_SLIGHT_PAIR = 0.25
_ASKING_PAIRS = {pair for word in wording.ASKING_WORDS for pair in runs_of(word, 2)}
_SYNONYMS = (0.45, 0.95)  # Two words' cosine counts for nothing at the first, in full at the last.

# What adds to the log-odds that a clause fits a label. The first four run from 0 to 1.
_MEANING = 3.8
_PAIRS = 3.6
_PREDICATE = 1.2
_FEELING = 3.5
_GRADED = 0.7  # a label such as 太贵了 is put in more ways than most
_OUTSPOKEN = 0.2
_DENIAL = -0.7  # where only one of the two denies
_NARRATION = -4.0  # where the label demands and the clause only tells, as 退款到账了 does
_READABLE = 1.2  # times the label's readability
_NO_PREDICATE = -0.5
_BASE = -8.1


def readability(clauses: Clauses) -> Reals:
    """The chance that each reads as a viewpoint by itself. It is 0 for a repeat."""
    odds, seen = np.full(len(clauses.all), -np.inf), set()
    leanings = clauses.feelings @ [SIGNS[emotion] for emotion in EMOTIONS]
    for at, clause in enumerate(clauses.all):
        content = [word for word in map(clauses.words.__getitem__, clause.words) if not word.stop]
        if (
            clause.text not in seen
            and sum(word.weight for word in content) >= _LEAST_CONTENT
            and wording.stands_alone(clause.text)
        ):
            seen.add(clause.text)
            odds[at] = (
                (outspoken := wording.outspokenness(clause.text))
                - 2.0 * clause.titled * (outspoken <= 0)  # it only repeats the news
                + 0.3 * min(clause.stance, 3)
                + 1.2 * abs(leanings[at])
                + 0.4 * any(word.discounted for word in content)  # it names the subject
                - 0.5 * (not any(word.predicate for word in content))
                - 1.9
            )
    chances: Reals = 1 / (1 + np.exp(-odds))
    return chances


def fits_to(clauses: Clauses, labels: Places, readabilities: Reals) -> tuple[Reals, Reals]:
    """Returns the log-odds that each clause, by column, says what a label does, and the centres.

    A centre is a label's vector moved towards the clauses that fit it, which are other ways to
    say the same.
    """
    texts, vectors, roots = (
        [one.text for one in clauses.all],
        clauses.vectors,
        clauses.feelings**0.5,
    )
    denials = np.array(list(map(wording.denies, texts)))
    telling = ~np.array(list(map(wording.urges, texts)))
    fits = _FEELING * roots[labels] @ roots.T
    fits += _OUTSPOKEN * np.array(list(map(wording.outspokenness, texts)), np.float32) + _BASE
    fits += _READABLE * readabilities[:, None]
    bare = [not any(clauses.words[word].predicate for word in one.words) for one in clauses.all]
    fits[:, bare] += _NO_PREDICATE
    shared = zip(_shared_pairs(clauses, labels), _shared_predicates(clauses, labels), strict=True)
    for row, label, (pairs, predicates) in zip(fits, labels.tolist(), shared, strict=True):
        row += _PAIRS * pairs + _PREDICATE * predicates + _GRADED * wording.is_graded(texts[label])
        row[denials != denials[label]] += _DENIAL
        row[telling] += _NARRATION * wording.demands(texts[label])
    sure = fits + _MEANING * vectors[labels] @ vectors.T > 0
    centres = unit(vectors[labels] + unit(sure.astype(np.float32) @ vectors))
    return fits + _MEANING * centres @ vectors.T, centres


def _shared_pairs(clauses: Clauses, labels: Places) -> Iterator[Reals]:
    """For each label, the share of its pairs of characters that each clause has too."""
    holders = defaultdict(list)
    for at, clause in enumerate(clauses.all):
        for pair in runs_of(clause.text, 2):
            holders[pair].append(at)
    for label in map(clauses.all.__getitem__, labels.tolist()):
        slight = set("".join(word for word in label.words if clauses.words[word].discounted))
        shared, whole = np.zeros(len(clauses.all), np.float32), 0.0
        for pair in sorted(runs_of(label.text, 2) - _ASKING_PAIRS or runs_of(label.text, 2)):
            whole += (weight := 1 if slight.isdisjoint(pair) else _SLIGHT_PAIR)
            shared[holders[pair]] += weight
        yield shared / whole


def _shared_predicates(clauses: Clauses, labels: Places) -> Iterator[Reals]:
    """For each label, how much of what it asserts each clause has, in the same or other words."""
    rows = {word: row for row, word in enumerate(clauses.words)}
    directions = unit(np.array([word.vector for word in clauses.words.values()]))
    uses = np.array([rows[word] for clause in clauses.all for word in clause.words])
    starts = np.cumsum([0, *(len(clause.words) for clause in clauses.all[:-1])])

    @cache
    def held(word: str) -> Reals:
        likeness = np.interp(directions @ directions[rows[word]], _SYNONYMS, (0, 1))
        likeness[rows[word]] = 1
        return np.maximum.reduceat(likeness.astype(np.float32)[uses], starts)

    for label in labels.tolist():
        words = clauses.all[label].words
        words = [word for word in words if clauses.words[word].predicate] or words
        weights = np.array([clauses.words[word].weight ** 2 for word in words])
        yield weights @ np.array(list(map(held, words))) / weights.sum()
