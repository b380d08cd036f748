import numpy as np
import pytest

from benchmarks.audit import Watch, audits, invented_watch
from streams.emotion.audit.readings import drift_of, reading_of, widest_margin
from streams.emotion.series.totals import FROM_SHARES


@pytest.mark.parametrize("size", [15, 100, 400])
@pytest.mark.parametrize("misread", [0, 0.5])
def test_every_band_holds_the_truth_whatever_the_model(misread, size):
    outcome = audits(invented_watch(misread), size, 300)
    assert outcome.covered.mean() >= 0.94
    assert outcome.covered.min() >= 0.91
    assert outcome.margin < 100 * widest_margin(size, 20_000) or size < 100


def test_a_useless_model_costs_no_precision():
    labels, scores, shown = invented_watch(0)
    outcome = audits(Watch(labels, scores[::-1], shown), 400, 200)
    assert outcome.covered.min() >= 0.91
    assert outcome.margin < 100 * widest_margin(400, 20_000)


@pytest.mark.parametrize("size", [100, 400])
def test_a_right_model_is_left_alone(size):
    outcome = audits(invented_watch(0), size, 300)
    assert outcome.corrected <= 0.06
    assert outcome.error_after < outcome.error_before + 0.1 < outcome.error_of_the_sample


def test_correcting_mends_a_biased_model():
    outcome = audits(invented_watch(0.5), 400, 200)
    assert outcome.corrected > 0.99
    assert outcome.error_after < outcome.error_before / 3
    assert outcome.error_after < outcome.error_of_the_sample


def test_labelling_every_document_gives_the_count_itself():
    labels, scores, shown = invented_watch(0.5, documents=150)
    reading = reading_of(labels, scores, scores.mean(axis=0), 150)
    counted = FROM_SHARES @ np.bincount(labels, minlength=6) / 150
    assert reading.means == pytest.approx(counted)
    assert not reading.errors.any()
    assert shown[1:] + reading.adjustment(shown, 0).offsets == pytest.approx(counted[1:])
    assert reading.adjustment(counted, 0) is None


@pytest.mark.parametrize(("misread", "widest"), [((0.5,) * 5, 0.1), ((0, 0.2, 0.5, 0.8, 1), 0.25)])
def test_a_corrected_band_holds_each_day_and_is_wide_only_if_days_differ(misread, widest):
    days = [invented_watch(part, 4000, seed) for seed, part in enumerate(misread)]
    gaps = np.array([FROM_SHARES.T[day.labels].mean(axis=0) - day.shown for day in days])
    labels, scores, _ = map(np.concatenate, zip(*days, strict=True))
    chance, mean, held, margins = np.random.default_rng(0), scores.mean(axis=0), [], []
    for _ in range(200):
        drawn = np.sort(chance.choice(len(labels), 400, replace=False))
        reading = reading_of(labels[drawn], scores[drawn], mean, len(labels))
        drift = drift_of(labels[drawn], scores[drawn] @ FROM_SHARES.T)
        offsets, errors = map(np.array, reading.adjustment(FROM_SHARES @ mean, drift))
        held.append(np.abs(gaps - FROM_SHARES @ offsets) < 1.96 * errors)
        margins.append(1.96 * errors[1:])
    assert np.mean(held, axis=(0, 1)).min() >= 0.9
    assert np.mean(margins, axis=0).max() < widest


def test_one_label_rules_nothing_out():
    labels, scores, _ = invented_watch(0, documents=100)
    low, high = reading_of(labels[:1], scores[:1], scores.mean(axis=0), 100).band
    assert (low.tolist(), high.tolist()) == ([-1, *[0] * 6], [1] * 7)
