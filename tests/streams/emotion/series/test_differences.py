"""Whether two sets of documents differ by more than noise."""

import numpy as np
import pytest

from benchmarks.differences import overlaps_of
from streams.core.labels import SCALE
from streams.emotion.scoring.correction import UNCORRECTED
from streams.emotion.series.differences import Side, differences
from streams.emotion.series.estimator import Adjustment, Estimator
from streams.emotion.series.totals import FROM_SHARES, totals_of_rows

JOY, ANGER, NEUTRAL = 0, 1, 5
_SCORES = np.column_stack([np.ones((6, 2)), SCALE * FROM_SHARES.T]).astype(np.int64)
ADDED = totals_of_rows(_SCORES, UNCORRECTED)  # by one sure document of each emotion


def judged(labels, held, voices=None, one_topic=False, estimators=None):
    held = np.array(held)
    sides = [
        Side(ADDED[labels[some]].sum(axis=0), int(some.sum()), estimator)
        for some, estimator in zip(held, estimators or [Estimator()] * len(held), strict=True)
    ]
    return differences(sides, overlaps_of(held, *[voices] * (voices is not None)), one_topic)


def of_anger(angry, other_angry, size=1000, **options):
    places = np.arange(2 * size)
    is_angry = places % size < size * np.where(places < size, angry, other_angry)
    found = judged(np.where(is_angry, ANGER, NEUTRAL), [places < size, places >= size], **options)
    return next(one for one in found[0, 1] if one.series == "anger")


@pytest.mark.parametrize(
    ("angry", "one_topic", "verdict"),
    [(0.22, False, "noise"), (0.35, False, "likely"), (0.35, True, "clear"), (0.7, False, "clear")],
)
def test_the_models_error_counts_between_topics_and_not_within_one(angry, one_topic, verdict):
    found = of_anger(angry, 0.2, one_topic=one_topic)
    assert (found.verdict, found.difference) == (verdict, pytest.approx(angry - 0.2))


def test_one_voice_that_repeats_itself_makes_no_difference():
    voices = np.arange(2000).clip(150)
    assert of_anger(0.35, 0.2, voices=voices, one_topic=True).verdict == "noise"


def test_audits_of_both_watches_replace_the_models_error():
    audited = [Estimator(adjustment=Adjustment((0,) * 6, (error,) * 7)) for error in (0.01, 0.02)]
    assert of_anger(0.35, 0.2, estimators=audited).verdict == "clear"


def test_what_both_sides_hold_adds_no_doubt():
    places = np.arange(2000)
    labels = np.where((places < 100) | (places % 5 == 0), ANGER, JOY)
    anger = judged(labels, [places >= 0, places >= 100])[0, 1][2]
    assert (anger.series, anger.difference, anger.verdict) == (
        "anger",
        pytest.approx(0.04),
        "clear",
    )


@pytest.mark.parametrize("sides", [2, 6])
def test_random_parts_rarely_differ_however_many_they_are(sides):
    chance, false = np.random.default_rng(0), 0
    for _ in range(60):
        held = chance.integers(sides, size=600) == np.arange(sides)[:, None]
        found = judged(chance.integers(6, size=600), held, one_topic=True)
        false += any(one.verdict != "noise" for some in found.values() for one in some)
    assert false <= 5


def test_a_side_with_too_few_voices_is_not_judged():
    places = np.arange(105)
    found = judged(places % 6, [places < 50, places >= 100, places >= 50])
    assert set(found) == {(0, 2), (2, 0)}
