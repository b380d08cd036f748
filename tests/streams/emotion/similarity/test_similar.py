from dataclasses import replace
from functools import cache
from itertools import combinations

import numpy as np
import pytest

from benchmarks.similar import first_result, lead_found
from benchmarks.similar_histories import FIRST_HOUR, GRID, Posts
from streams.core.labels import SCALE
from streams.emotion.series.buckets import empty
from streams.emotion.series.estimator import Estimate
from streams.emotion.series.totals import SUMS, TOTALS
from streams.emotion.similarity.leads import find_lead
from streams.emotion.similarity.normalized import MOOD, normalize
from streams.emotion.similarity.similar import Target, find_similar
from streams.emotion.similarity.warping import warped_costs, warped_offsets

HOURS = 400
WAVES = (0, 1, 0.1, 0.6, 0)


def rise(start, length, height=0.3, knots=WAVES, at=None):
    at = np.linspace(0, 1, len(knots)) if at is None else at
    return height * np.interp((np.arange(HOURS) - start) / (length - 1), at, knots)


def course(documents=1000, series=MOOD, seed=None, **rises):
    """A seed adds the noise of sampling."""
    counts = np.broadcast_to(documents, HOURS).astype(int)
    random = np.random.default_rng(seed)
    table = np.zeros((HOURS, len(TOTALS)), int)
    table[:, :3] = counts[:, None]
    for name in MOOD:
        noise = 0 if seed is None else random.normal(size=HOURS) * np.sqrt(0.06 * counts)
        table[:, TOTALS.index(f"{name}_sum")] = SCALE * (
            counts * (0.1 + rises.get(name, 0)) + noise
        )
    return normalize(
        [bucket(hour, row) for hour, row in enumerate(table.tolist()) if row[0]],
        GRID,
        range(FIRST_HOUR, FIRST_HOUR + HOURS),
        series,
    )


def bucket(hour, totals):
    means = np.array(totals[SUMS]) / totals[0] / SCALE
    own = Estimate(means, 0 * means, 0 * means)
    return replace(empty(GRID.start(FIRST_HOUR + hour)), totals=np.array(totals), own=own)


def like(history, start=50, length=20, limit=20):
    return find_similar(Target(history, start, start + length), history, limit)


@pytest.mark.parametrize(("points", "length"), [(4, 2), (4, 7), (5, 5), (9, 6), (8, 14), (7, 4)])
def test_warping_finds_the_cheapest_of_all_paths(points, length):
    random = np.random.default_rng(points * length)
    target, weights = random.normal(size=(points, 2)), random.random(points)
    windows = random.normal(size=(2, length, 3)).astype(np.float32)
    tolls = random.random((length, 3)).astype(np.float32)

    @cache
    def cheapest(i, j, w):
        def cost(i, j):
            bent = 5 * ((i + 0.5) / points - (j + 0.5) / length) ** 2
            return weights[i] * (np.square(target[i] - windows[:, j, w]).sum() + tolls[j, w] + bent)

        if i < 0 or j < 0:
            return 0 if i == j == -1 else np.inf
        return min(
            cheapest(i - 1, j - 1, w) + cost(i, j),
            cheapest(i - 2, j - 1, w) + cost(i - 1, j) + cost(i, j),
            cheapest(i - 1, j - 2, w) + (cost(i, j - 1) + cost(i, j)) / 2,
        )

    expected = [cheapest(points - 1, length - 1, window) for window in range(3)]
    assert warped_costs(target, weights, windows, tolls, 5) == pytest.approx(expected, rel=1e-4)


def test_a_path_through_a_band_follows_a_changing_offset():
    path = [3, 3, 4, 5, 5, 5, 4, 4, 4, 3, 3]
    costs = 10.0 * (np.arange(7) != np.array(path)[:, None])
    costs[2, 3] = costs[3, 4] = 0  # a step that pairs one point with two passes both
    assert warped_offsets(costs, 1).tolist() == path


def test_a_stretched_copy_beats_another_shape_and_another_emotion():
    anger = rise(50, 20) + rise(150, 20, knots=WAVES[::-1]) + rise(300, 26)
    first, *others = like(course(anger=anger, joy=rise(220, 20)))
    assert (first.start, first.end) == pytest.approx((300, 326), abs=1)
    assert (first.distance, first.size) == pytest.approx((0, 1), abs=0.1)
    assert all(other.distance > 3 * first.distance for other in others)
    assert not [other for other in others if 210 < other.start < 235 and other.distance < 0.8]


def test_a_copy_at_an_uneven_pace_is_still_close():
    uneven = rise(300, 24, at=(0, 0.33, 0.6, 0.8, 1))
    first, *_ = like(course(anger=rise(50, 20) + uneven))
    assert (first.start, first.distance) == (pytest.approx(300, abs=3), pytest.approx(0, abs=0.1))


def test_size_counts_but_less_than_shape():
    anger = rise(50, 20) + rise(130, 20, 0.01) + rise(210, 20, 0.6) + rise(300, 20)
    same, double, *rest = like(course(anger=anger))
    assert (same.start, double.start, round(double.size)) == (300, 210, 2)
    assert all(other.distance > 0.5 for other in rest)


def test_a_range_that_is_all_crest_has_a_shape():
    step = (0, 0, 1, 1, 0, 0), (-1, -0.01, 0, 1, 1.01, 2)
    history = course(fear=rise(50, 8, 0.3, *step) + rise(300, 10, 0.3, *step), seed=1)
    assert not Target(history, 50, 58).is_flat
    assert like(history, length=8)[0].start == pytest.approx(300, abs=2)


@pytest.mark.parametrize("length", [4, 20, 33, 101])
def test_matches_overlap_nothing_and_come_closest_first(length):
    matches = like(course(100, seed=1, anger=rise(50, length) + rise(250, length)), 50, length)
    spans = [(50, 50 + length), *(match[:2] for match in matches)]
    assert all(a[1] <= b[0] or b[1] <= a[0] for a, b in combinations(spans, 2))
    assert [match.distance for match in matches] == sorted(match.distance for match in matches)
    assert matches[0].start == pytest.approx(250, abs=1 + length / 10)


def test_a_gap_is_no_zero_and_no_match():
    documents = np.full(HOURS, 1000)
    documents[150:170] = documents[[55, 56, 308]] = 0
    dip = {"height": -0.1, "knots": (0, 1, 1, 1, 0)}
    matches = like(course(documents, joy=rise(50, 20, **dip) + rise(300, 20, **dip)))
    assert (matches[0].start, matches[0].distance) == pytest.approx((300, 0), abs=0.05)
    assert not [match for match in matches if 140 < match.start < 165]
    assert Target(course(documents), 150, 170).is_sparse


def test_a_few_posts_at_night_are_no_episode():
    documents = np.full(HOURS, 1000)
    documents[200:220] = 1
    first, *rest = like(course(documents, anger=rise(50, 20) + rise(200, 20) + rise(300, 25, 0.2)))
    assert first.start == pytest.approx(300, abs=2)
    assert all(other.distance > 2 * first.distance for other in rest)


def test_a_flat_range_is_like_nothing_and_a_noisy_one_is_called_flat():
    assert like(course()) == []
    assert Target(course(), 50, 70).is_flat
    assert Target(course(100, seed=1), 50, 70).is_flat


def test_the_daily_rhythm_is_no_likeness():
    day = 1000 * 2 ** (1.5 * np.sin(2 * np.pi * np.arange(HOURS) / 24))
    surges = 2 ** (rise(50, 20, 1) + rise(302, 20, 1))  # at opposite times of day
    first, *rest = like(course(day * surges, ("volume",)))
    assert (first.start, first.distance) == pytest.approx((302, 0), abs=0.1)
    assert all(other.distance > 0.5 for other in rest)


def test_two_episodes_at_one_time_of_day_are_no_rhythm():
    four_days = 1000 * (np.arange(HOURS) < 95)
    history = course(four_days, anger=rise(14, 10) + rise(62, 10))
    assert history.values[MOOD.index("anger"), 36:50] == pytest.approx(0.1, abs=0.01)


def episodes(lead=0):
    return {"anger": rise(50 + lead, 20) + rise(290 + lead, 14), "joy": rise(170 + lead, 30)}


@pytest.mark.parametrize("lead", [-9, -1, 0, 3, 20])
def test_a_lead_is_recovered(lead):
    found = find_lead(course(seed=1, **episodes()), course(300, seed=2, **episodes(lead)))
    assert (found.buckets, found.clear) == (lead, True)


def test_a_lead_that_varies_has_a_range():
    first, second = (
        course(anger=rise(50 + a, 20) + rise(290 + b, 20)) for a, b in ((0, 0), (2, 5))
    )
    found = find_lead(first, second)
    assert (found.least, found.most) == (2, 5)


def test_a_shared_rhythm_or_noise_is_no_relation():
    rhythm = 0.05 * np.sin(2 * np.pi * np.arange(HOURS) / 24)
    for seed in range(5):
        first, second = (course(seed=2 * seed + n, joy=np.roll(rhythm, 3 * n)) for n in (0, 1))
        assert not find_lead(first, second).clear


def test_there_is_no_lead_without_movement_or_shared_time():
    early = 1000 * (np.arange(HOURS) < 200)
    assert find_lead(course(**episodes()), course()) is None
    assert find_lead(course(early, **episodes()), course(1000 - early, **episodes())) is None


@pytest.mark.long
def test_planted_episodes_and_leads_are_found_among_real_posts(data):
    posts = Posts(data / "emotion" / "smp2020_usual_eval.jsonl.gz")
    firsts = [first_result(posts, seed, 300, 0.3, look_alikes=False) for seed in range(20)]
    assert firsts.count("planted") >= 18
    for lead in (-5, 3):
        found = lead_found(posts, 0, 300, lead)
        assert (found.buckets, found.clear) == (pytest.approx(lead, abs=1), True)
    assert not lead_found(posts, 0, 300, None).clear
