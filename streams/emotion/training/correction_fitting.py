"""Fits a model's correction on labelled posts that it never saw.

It is a ridge regression over sets of those posts: from a set's mean products of probabilities to
its labelled shares. The sets are each corpus as it is, the same in other mixes of the emotions, and
each small topic. The ridge pulls each post's corrected scores towards its probabilities, or
towards what the correction of an adapted model's base makes of them.

A large topic is a corpus of its own, and the small ones together are one more. The corpora count
alike, since how the model reads one says little of how it reads the next.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from streams.core.arrays import Flags, Floats, Places, Reals
from streams.core.labels import EMOTIONS
from streams.emotion.scoring.correction import PAIRS, UNCORRECTED, Correction, Matrix
from streams.emotion.series.estimator import onto_simplex
from streams.emotion.series.totals import FROM_SHARES

CORPUS_POSTS = 500
_FOLDS = 5
_FEWEST_TO_REFIT = 50  # posts of each emotion. Fewer beat no correction, but spoil a good one
_RIDGES = np.geomspace(0.01, 100, 17)
_MIXES = 200  # of each corpus
# What each kind of set counts for. The first two are of one corpus.
_OF_MIXES, _OF_THE_WHOLE, _OF_TOPICS = 1, 0.1, 0.03
_SET_POSTS = 500  # a ridge is chosen for sets of this size
_TRUSTED_POSTS = 10  # of one label in one topic or corpus: so many count half as much as any number
# Imagined topics, on which each figure is off by these standard errors among posts of one label.
_PRIOR_TOPICS = 2
_PRIOR_ERRORS = np.vstack([np.full(len(EMOTIONS), 0.25), 0.1 + 0.1 * np.eye(len(EMOTIONS))])
# A topic's errors among its labels partly cancel. This much of their mean variance is left.
_LEFT_IN_A_MIX = 0.25
_ONE_HOT = np.eye(len(EMOTIONS))


@dataclass(frozen=True)
class _Posts:
    products: Floats
    labels: Places
    topics: Places
    corpora: Places  # 0 for the small topics

    def only(self, chosen: Flags) -> "_Posts":
        return _Posts(*(column[chosen] for column in vars(self).values()))

    def by_label(self, values: Floats, groups: Places) -> tuple[Floats, Floats]:
        """Returns the posts by group and label, and their mean values by group, value and label."""
        names, groups = np.unique(groups, return_inverse=True)
        added = np.zeros((len(names) * len(EMOTIONS), 1 + values.shape[1]))
        cells = groups * len(EMOTIONS) + self.labels
        np.add.at(added, cells, np.column_stack([np.ones(len(values)), values]))
        counts, sums = np.split(added.reshape(len(names), len(EMOTIONS), -1).swapaxes(1, 2), [1], 1)
        return counts, sums / counts.clip(1)

    def sets(self, values: Floats) -> tuple[Floats, Floats, Floats]:
        """Returns each set's mean values, its labelled shares, and what it counts for."""
        mixes = np.random.default_rng(0).dirichlet(np.ones(len(EMOTIONS)), _MIXES)
        found = []
        for [counts], means in zip(*self.by_label(values, self.corpora), strict=True):
            found.append((means, mixes * _trust(counts), np.full(_MIXES, _OF_MIXES / _MIXES)))
            found.append((means, counts[None], np.array([_OF_THE_WHOLE])))
        if (small := self.corpora == 0).any():
            topics, means = self.only(small).by_label(values[small], self.topics[small])
            worth = np.array([_OF_TOPICS / len(topics)])
            found += [(of_one, counts, worth) for of_one, counts in zip(means, topics, strict=True)]
        shares = [counts / counts.sum(axis=1, keepdims=True) for _, counts, _ in found]
        sets = [some @ means.T for some, (means, _, _) in zip(shares, found, strict=True)]
        return np.vstack(sets), np.vstack(shares), np.concatenate([worth for *_, worth in found])

    def weights(self, start: Correction) -> Floats:
        """Returns the weights for each of the ridges, which pull towards those of `start`."""
        products, shares, worth = self.sets(self.products)
        weighed = products.T * worth
        # A little of the identity holds the products that no post has.
        size = self.products.T @ self.products / len(self.labels) + 1e-4 * np.eye(len(PAIRS))
        unchanged = np.array(start.weights).T
        missed = weighed @ (shares - products @ unchanged)
        changes = [np.linalg.solve(weighed @ products + ridge * size, missed) for ridge in _RIDGES]
        weights: Floats = (unchanged + np.array(changes)).swapaxes(1, 2)
        return weights


def fit_correction(
    probabilities: Reals,
    labels: NDArray[np.integer],
    topics: Sequence[str],
    start: Correction = UNCORRECTED,
) -> Correction:
    """Takes a row of probabilities, an index into EMOTIONS and a topic's name for each post.

    Where an emotion has too few posts, the weights stay those of `start`, and the errors are those
    of an unmeasured model.
    """
    fewest = _FOLDS if start.weights == UNCORRECTED.weights else _FEWEST_TO_REFIT
    if np.bincount(labels, minlength=len(EMOTIONS)).min() < fewest:
        return Correction(weights=start.weights)
    _, places, sizes = np.unique(topics, return_inverse=True, return_counts=True)
    corpora = np.where(sizes[places] >= CORPUS_POSTS, places + 1, 0)
    chances = np.asarray(probabilities, float)
    products = (chances / chances.sum(axis=1, keepdims=True))[:, np.array(PAIRS)].prod(axis=2)
    posts = _Posts(products, np.asarray(labels, np.intp), places, corpora)

    corrected = np.empty((len(_RIDGES), *chances.shape))
    for apart in _folds(posts):
        corrected[:, apart] = products[apart] @ posts.only(~apart).weights(start).swapaxes(1, 2)
    best = int(np.argmin([_squared_error(posts, scores) for scores in corrected]))

    errors = (corrected[best] - _ONE_HOT[posts.labels]) @ FROM_SHARES.T
    between_topics, of_the_fit = _variances(posts, errors)
    # A change that an emotion shows of itself is no false turn, and polarity has no other to show.
    crossing = np.vstack([np.zeros(len(EMOTIONS)), 1 - _ONE_HOT])
    return Correction(
        weights=_matrix(posts.weights(start)[best], 4),
        variances=_matrix(_LEFT_IN_A_MIX * between_topics + of_the_fit, 6),
        leaks=_matrix(crossing * (between_topics + of_the_fit), 6),
    )


def _folds(posts: _Posts) -> list[Flags]:
    """Keeps whole small topics apart. A corpus, which holds many topics, is dealt out by posts."""
    small = np.unique(posts.topics[posts.corpora == 0])
    whole = (posts.corpora == 0) & (len(small) >= _FOLDS)
    folds = np.where(whole, small.searchsorted(posts.topics), np.arange(len(whole))) % _FOLDS
    return [folds == fold for fold in np.unique(folds)]


def _squared_error(posts: _Posts, corrected: Floats) -> float:
    means, shares, worth = posts.sets(corrected)
    bias = np.average(((onto_simplex(means) - shares) ** 2).mean(axis=1), weights=worth)
    return float(bias + ((corrected - _ONE_HOT[posts.labels]) ** 2).mean() / _SET_POSTS)


def _variances(posts: _Posts, errors: Floats) -> tuple[Floats, Floats]:
    """Returns, by figure and label, the variance of a topic's mean error, and that of the fit."""
    every = np.zeros_like(posts.topics)
    ([posts_of_a_label], [squares]) = posts.by_label(errors**2, every)
    counts, means = posts.by_label(errors, posts.topics)
    _, topic_squares = posts.by_label(errors**2, posts.topics)
    # The mean product of two different posts' errors leaves the noise of single posts out.
    shared = (counts * means**2 - topic_squares) / (counts - 1).clip(1)
    trust = _trust((counts - 1).clip(0))
    seen = (trust * shared).sum(axis=0).clip(0)
    between = (seen + _PRIOR_TOPICS * _PRIOR_ERRORS**2) / (trust.sum(axis=0) + _PRIOR_TOPICS)
    return between, squares / posts_of_a_label.clip(1)


def _trust(counts: Floats) -> Floats:
    return counts / (counts + _TRUSTED_POSTS)


def _matrix(values: Floats, places: int) -> Matrix:
    return tuple(map(tuple, values.round(places).tolist()))
