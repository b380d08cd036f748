"""Short runs of `benchmarks.turns`, on real posts."""

import numpy as np
import pytest

from benchmarks import turns_trials as trials
from streams.core.grid import Grid
from streams.core.labels import EMOTIONS
from streams.emotion.scoring.correction import UNCORRECTED
from streams.emotion.series.estimator import Estimator
from streams.emotion.series.totals import totals_of


@pytest.fixture(scope="module")
def labelled(data, builtin):
    return trials.score_labelled(data / "emotion/smp2020_usual_eval.jsonl.gz", builtin)


@pytest.fixture(scope="module")
def august(data):
    return trials.read_dated(data / "posts/weibo_2026-08.jsonl.gz")


@pytest.mark.parametrize("emotion", EMOTIONS)
def test_a_rise_of_twenty_points_is_found_inside_its_span(labelled, emotion):
    assert trials.plant(np.random.default_rng(0), labelled, emotion, 20).found >= 0.95


@pytest.mark.parametrize("posts", [5, 100])
def test_shuffled_posts_turn_at_most_once_in_a_thousand_buckets(labelled, posts):
    turns = trials.shuffled_turns(
        np.random.default_rng(0), labelled.totals, labelled.estimator, posts, 5000
    )
    assert max(turns.values(), default=0) <= 5


@pytest.mark.parametrize("a_day", [30, 300, 3000, 300_000])
@pytest.mark.parametrize(("grain", "days"), [("5m", 5), ("1h", 30)])
def test_a_daily_rhythm_is_no_turn_of_volume(a_day, grain, days):
    hours = np.arange(24)
    for shape in (1 + 0.9 * np.sin(hours * np.pi / 12), 1.0 + 20 * (hours == 20)):
        assert trials.rhythm_turns(np.random.default_rng(0), shape, a_day, grain, days) == 0


def test_the_surges_over_phone_cases_are_found(august):
    posts = [post for post in august if "手机壳" in post.text]
    episodes = trials.episodes_of(posts, totals_of([None] * len(posts), UNCORRECTED), Estimator())
    days = Grid("1d", trials.ZONE)
    assert [days.number(e.time) - days.number(august[0].time) + 12 for e in episodes][:2] == [
        13,
        17,
    ]


def test_the_ragged_ends_of_a_real_collection_are_no_trough(august):
    episodes = trials.episodes_of(august, totals_of([None] * len(august), UNCORRECTED), Estimator())
    assert [
        turn for episode in episodes for _, turn in episode.turns if turn.kind == "trough"
    ] == []
