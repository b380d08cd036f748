"""What is a turning point, and what is only noise."""

from zoneinfo import ZoneInfo

import numpy as np
import pytest

from streams.core.grid import Grid
from streams.core.labels import SCALE
from streams.emotion.series.buckets import REACH_FORWARD, adjusted, build_series, reach_back
from streams.emotion.series.estimator import Adjustment, Estimator
from streams.emotion.series.totals import CORRECTED, CORRECTED_SQUARES, NAMED, SQUARES, SUMS, TOTALS
from streams.events.episodes import find_episodes

HOURS = Grid("1h", ZoneInfo("Asia/Shanghai"))
PLAIN = Estimator()
FIRST = 480_000
USUAL = [0.3, 0.2, 0.1, 0.03, 0.05, 0.32]
ANGRY = [0.2, 0.45, 0.1, 0.03, 0.05, 0.17]
FURIOUS = [0.05, 0.8, 0.05, 0.03, 0.02, 0.05]
NEWSY = [0.2, 0.15, 0.07, 0.03, 0.05, 0.5]


def totals(chance, documents, mix=USUAL):
    """Of documents that are each sure of one emotion, which is the noisiest case."""
    counts = chance.multinomial(documents, mix).tolist()
    joy, negative = counts[0], sum(counts[1:4])
    moments = [(joy - negative, joy + negative), *((count, count) for count in counts)]
    sums = (value for total, squares in moments for value in (total * SCALE, squares * SCALE**2))
    row = np.pad([documents] * 3 + list(sums), (0, len(TOTALS) - len(NAMED)))
    row[CORRECTED], row[CORRECTED_SQUARES] = row[SUMS], row[SQUARES]
    return row


def steady(seed, hours, documents=lambda hour: 100, mix=lambda hour: USUAL):
    chance = np.random.default_rng(seed)
    return chance, {
        FIRST + hour: totals(chance, documents(hour), mix(hour)) for hour in range(hours)
    }


def turns_in(series):
    return [
        (HOURS.number(bucket.start) - FIRST, turn.series, turn.kind)
        for bucket in build_series(series, HOURS, None, PLAIN)
        for turn in bucket.turns
    ]


def hours_of(series, name, kind="peak"):
    return [hour for hour, *what in turns_in(series) if what == [name, kind]]


def episodes_in(series, head=10**6):
    return find_episodes(build_series(series, HOURS, None, PLAIN), HOURS, at(head))


def at(hour):
    return HOURS.start(FIRST + hour)


@pytest.mark.parametrize("seed", range(20))
def test_a_planted_rise_is_found_where_it_was_planted(seed):
    chance, series = steady(seed, 120)
    series |= {FIRST + hour: totals(chance, 100, ANGRY) for hour in range(80, 84)}
    peaks = [hour for hour, *what in turns_in(series) if what == ["anger", "peak"]]
    assert len(peaks) == 1
    assert 79 <= peaks[0] <= 84


def test_noise_and_the_daily_rhythm_give_under_one_turn_in_a_thousand_buckets():
    _, series = steady(1, 20_000, lambda hour: round(100 + 90 * np.sin(hour * np.pi / 12)))
    assert len(turns_in(series)) < 20


def test_three_angry_posts_at_night_are_no_turn():
    chance, series = steady(2, 60)
    series[FIRST + 70] = totals(chance, 3, [0, 1, 0, 0, 0, 0])
    assert turns_in(series) == []


def test_a_burst_of_volume_is_a_turn():
    _, series = steady(3, 120, lambda hour: 900 if hour in (90, 91) else 100)
    assert [(name, kind) for _, name, kind in turns_in(series)] == [("volume", "peak")]


def daily_turns(series, estimator=PLAIN):
    days = Grid("1d", HOURS.zone)
    return {
        (days.number(bucket.start) - FIRST, turn.series, turn.kind): turn.value
        for bucket in adjusted(build_series(series, days, None, PLAIN), estimator)
        for turn in bucket.turns
    }


@pytest.mark.parametrize("seed", range(5))
def test_a_one_day_event_is_a_turn_of_that_day_at_its_full_height(seed):
    chance, series = steady(seed, 60, lambda day: 200)
    series[FIRST + 50] = totals(chance, 200, ANGRY)
    own = series[FIRST + 50][SUMS][2] / (200 * SCALE)
    assert daily_turns(series)[50, "anger", "peak"] == pytest.approx(own, abs=1e-6)
    audited = Estimator(adjustment=Adjustment((-0.02, 0.02, 0, 0, 0, 0), (0.01,) * 7))
    assert daily_turns(series, audited)[50, "anger", "peak"] == pytest.approx(own + 0.02, abs=1e-6)


def test_crowded_days_do_not_hide_a_mood_that_only_their_average_shows():
    risen = [0.25, 0.3, 0.1, 0.03, 0.05, 0.27]
    chance, series = steady(5, 60, lambda day: 40)
    series |= {FIRST + day: totals(chance, 160, risen) for day in range(48, 55)}
    assert {("anger", "peak"), ("volume", "peak")} <= {key[1:] for key in daily_turns(series)}


def test_one_crowded_day_of_a_quiet_watch_is_a_turn_of_that_day():
    _, series = steady(3, 60, lambda day: 60 if day == 50 else 4 + day % 3)
    assert daily_turns(series) == {(50, "volume", "peak"): 60}


def test_the_first_hours_of_a_day_are_no_one_day_event():
    chance, series = steady(4, 60, lambda day: 3000)
    series[FIRST + 60] = totals(chance, 300, ANGRY)
    assert daily_turns(series) == {}


def test_news_by_day_is_no_turn_but_a_day_with_far_more_of_it_is():
    def mix(hour):
        if hour in range(153, 159):
            return [0.05, 0.05, 0.02, 0.03, 0.05, 0.8]
        return NEWSY if 9 <= hour % 24 < 15 else USUAL

    _, series = steady(6, 240, lambda hour: 500, mix)
    assert [hour // 24 for hour in hours_of(series, "neutral") if hour >= 24] == [6]
    assert [episode.start for episode in episodes_in(series) if episode.time > at(36)] == [at(153)]


def test_the_calm_after_a_crowded_incident_is_no_turn():
    chance, series = steady(7, 200)
    series |= {FIRST + hour: totals(chance, 3000, FURIOUS) for hour in range(100, 106)}
    assert [(episode.start, episode.end) for episode in episodes_in(series)] == [(at(100), at(106))]


def test_a_rise_that_climbs_further_or_comes_back_turns_again():
    stages = {5: ANGRY, 6: FURIOUS, 9: FURIOUS}
    _, series = steady(8, 220, lambda _: 300, lambda hour: stages.get(hour // 20, USUAL))
    assert [hour // 20 for hour in hours_of(series, "anger")] == [5, 6, 9]


@pytest.mark.parametrize(
    "missing", [range(100, 103), range(100, 130), range(100, 165), range(100, 200)]
)
def test_a_gap_or_the_end_of_the_data_is_no_turn_of_volume(missing):
    edges = missing.start - 1, missing.stop
    _, series = steady(9, 200, lambda hour: 0 if hour in missing else 50 if hour in edges else 1000)
    assert turns_in(series) == []


def test_a_real_lull_is_a_trough_of_volume():
    _, series = steady(9, 200, lambda hour: 300 if 100 <= hour < 105 else 1000)
    assert hours_of(series, "volume", "trough") == [102]


def test_the_empty_buckets_of_a_sparse_watch_are_zeros_in_its_baseline():
    _, series = steady(10, 120, lambda hour: 10 if 100 <= hour < 105 else 3 * (hour % 12 == 0))
    ((_, turn),) = episodes_in(series)[0].turns
    assert turn.series == "volume"
    assert turn.value - turn.prominence < 0.7


def test_one_surge_does_not_hide_the_next():
    _, series = steady(11, 200, lambda hour: 900 if hour // 6 in (16, 23) else 100)
    assert [hour // 6 for hour in hours_of(series, "volume")] == [16, 23]


@pytest.mark.parametrize("grain", ["1h", "1d"])
@pytest.mark.parametrize("seed", range(3))
def test_a_bucket_depends_only_on_its_stated_neighbourhood(grain, seed):
    grid, first = Grid(grain, HOURS.zone), 739_000
    chance = np.random.default_rng(seed)
    stages = [
        (chance.choice([0.1, 2, 60, 60, 900]), [USUAL, USUAL, ANGRY, NEWSY][chance.integers(4)])
        for _ in range(70)
    ]
    series = {
        first + n: totals(chance, chance.poisson(stages[n // 9][0]), stages[n // 9][1])
        for n in range(630)
    }
    whole = build_series(series, grid, None, PLAIN)
    turning = [bucket for bucket in whole if bucket.turns]
    assert len(turning) > 10
    for bucket in turning + whole[::15]:
        number = grid.number(bucket.start)
        near = range(number - reach_back(grid), number + REACH_FORWARD + 1)
        part = {n: series[n] for n in near if n in series}
        assert build_series(part, grid, None, PLAIN, [number]) == [bucket]


def test_a_fixed_length_is_obeyed_and_an_empty_bucket_is_a_gap():
    chance = np.random.default_rng(5)
    joyful, angry = [1, 0, 0, 0, 0, 0], [0, 1, 0, 0, 0, 0]
    series = {FIRST: totals(chance, 3, joyful), FIRST + 1: totals(chance, 1, angry)}
    series[FIRST + 3] = totals(chance, 1, angry)
    assert [one.smooth.means[0] for one in build_series(series, HOURS, 3, PLAIN)] == [0.5, 0.5, -1]


@pytest.mark.parametrize(
    ("sketch", "turns"), [("authors", 0), ("long_wordings", 0), ("short_wordings", 1)]
)
def test_one_voice_makes_no_turn_unless_it_is_a_crowds_few_words(sketch, turns):
    chance, series = steady(13, 120)
    flood = totals(chance, 100, [0, 0, 1, 0, 0, 0])
    flood[TOTALS.index(f"{sketch}_7")] = 100
    series |= {FIRST + hour: series[FIRST + hour] + flood for hour in range(80, 86)}
    assert len(hours_of(series, "sadness")) == turns


def test_a_voice_that_was_always_there_hides_no_turn():
    _, series = steady(14, 120, mix=lambda hour: ANGRY if 80 <= hour < 86 else USUAL)
    for row in series.values():
        row[TOTALS.index("authors_7")] = 100
    assert len(hours_of(series, "anger")) == 1
