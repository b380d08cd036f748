"""Shares estimate what readers would count, and their bands and turns are honest."""

import numpy as np
import pytest

from benchmarks import turns_trials as trials
from streams.core.labels import EMOTIONS
from streams.emotion.scoring.correction import UNCORRECTED, released_correction
from streams.emotion.scoring.scorer import Score
from streams.emotion.series.estimator import Adjustment, Estimator, known
from streams.emotion.series.totals import FROM_SHARES, NO_DOCUMENTS, totals_of
from streams.emotion.training.correction_fitting import fit_correction
from tests.support.corrections import DOUBLING, scores_of, unsure_probabilities

ANGRY = Score("anger", (1000, 5000, 1000, 1000, 1000, 1000), -6000)


def fitted(posts, topics=1, seed=0):
    chance = np.random.default_rng(seed)
    labels = chance.integers(len(EMOTIONS), size=posts)
    names = [str(n % topics) for n in range(posts)]
    return fit_correction(unsure_probabilities(chance, labels), labels, names)


def labelled(correction, posts=6000):
    chance = np.random.default_rng(1)
    labels = np.arange(posts) % len(EMOTIONS)
    totals = totals_of(scores_of(unsure_probabilities(chance, labels)), correction)
    return trials.Labelled(totals, labels, Estimator(correction))


def mean_error(correction):
    posts, chance = labelled(correction), np.random.default_rng(2)
    mixes = chance.dirichlet(np.ones(len(EMOTIONS)), 50)
    picks = [chance.choice(6000, 1000, p=mix[posts.labels] / 1000) for mix in mixes]
    shown = posts.estimator.means(posts.totals[np.array(picks)].sum(axis=1))
    assert shown[:, 1:].min() >= 0
    assert shown[:, 1:].sum(axis=1) == pytest.approx(1)
    assert shown == pytest.approx(shown[:, 1:] @ FROM_SHARES.T)
    return np.abs(shown[:, 1:] - mixes).mean()


def test_a_correction_finds_the_mix_and_needs_only_a_few_hundred_posts_of_one_topic():
    few = fitted(300)
    assert mean_error(fitted(3000, 30)) < 0.02
    assert mean_error(few) < 0.035
    assert mean_error(UNCORRECTED) > 0.06
    errors = np.sqrt(np.mean(few.variances, axis=1))[1:]
    assert errors.min() > 0.03, "one topic says little of the next"
    assert errors.max() < 0.15


@pytest.mark.parametrize("posts", [0, 3, 29, 30, 60])
def test_a_handful_of_posts_gives_a_sane_correction(posts):
    chance, labels = np.random.default_rng(0), np.arange(posts) % len(EMOTIONS)
    correction = fit_correction(unsure_probabilities(chance, labels), labels, ["one"] * posts)
    assert np.isfinite([correction.variances, correction.leaks]).all()
    assert mean_error(correction) < 0.12


def test_a_rise_in_anger_shows_at_its_size_and_is_no_turn_of_sadness():
    plain, corrected = (
        trials.plant(np.random.default_rng(0), labelled(correction), "anger", 10)
        for correction in (UNCORRECTED, fitted(3000, 30))
    )
    assert plain.points < 10
    assert 17 < corrected.points < 23
    assert (corrected.found, corrected.crossed) == (1, 0)


def test_few_documents_stay_near_their_probabilities():
    (one,) = totals_of([ANGRY], DOUBLING)
    anger = Estimator(DOUBLING).means(np.outer([1, 10, 10_000], one))[:, 2]
    assert anger == pytest.approx([0.55, 0.75, 1], abs=0.01)
    low, high = Estimator(DOUBLING).estimate(one).band
    assert (low[2], high[2]) == (0, 1)


def test_polarity_alone_is_neither_corrected_nor_adjusted_and_nothing_is_made_of_nothing():
    estimator = Estimator(DOUBLING, Adjustment((0.1, -0.1, 0, 0, 0, 0), (0.01,) * 7))
    totals = totals_of([Score(None, None, 10_000), Score(None, None, 0), None], DOUBLING)
    estimate = estimator.estimate(totals.sum(axis=0))
    assert known(estimate.means) == [0.5, *[None] * 6]
    assert [error is None for error in known(estimate.errors)] == [False, *[True] * 6]
    assert np.isnan(estimator.estimate(NO_DOCUMENTS)).all()


def test_the_released_model_has_a_correction_and_a_users_has_none():
    assert released_correction("small-51a1dfa0c42d") != UNCORRECTED
    assert released_correction("small-000000000000") == UNCORRECTED
