"""How turning points are grouped into episodes."""

from dataclasses import replace

import pytest

from streams.emotion.series.buckets import empty
from streams.emotion.series.turns import Turn
from streams.events.episodes import EPISODE_REACH, LONGEST_CHAIN, find_episodes
from tests.streams.emotion.series.test_turns import (
    ANGRY,
    FIRST,
    FURIOUS,
    HOURS,
    USUAL,
    at,
    episodes_in,
    steady,
)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("length", [6, 24, 200])
def test_a_plateau_or_a_step_is_one_episode_and_the_calm_after_it_is_none(seed, length):
    _, series = steady(
        seed, 260, lambda _: 300, lambda h: ANGRY if 0 <= h - 100 < length else USUAL
    )
    (episode,) = episodes_in(series)
    assert [turn.series for _, turn in episode.turns if turn.kind == "peak"] == ["anger"]
    assert episode.turns[0][1].series == "anger"
    assert episode.start == at(100)


def test_an_episode_is_provisional_until_later_data_cannot_change_it():
    _, series = steady(12, 140, mix=lambda hour: FURIOUS if 100 <= hour < 106 else USUAL)
    (final,) = episodes_in(series)
    states = []
    for head in range(104, 125):
        (episode,) = episodes_in({n: row for n, row in series.items() if n < FIRST + head}, head)
        assert episode == final or not episode.confirmed
        states.append(episode.confirmed)
    assert states == sorted(states)
    assert states[0] != states[-1]


@pytest.mark.parametrize("seed", range(5))
def test_endless_turns_make_bounded_episodes_that_do_not_depend_on_what_was_read(seed):
    chance, series = steady(seed, 700)
    kinds = [("anger", "peak", 0.2), ("joy", "trough", 0.3), ("polarity", "trough", 0.0)]
    buckets = [
        replace(
            empty(at(hour)),
            totals=series[FIRST + hour],
            turns=[Turn(*kinds[chance.integers(3)], 0.02, chance.random())]
            * int(chance.random() < (0.9 if hour // 100 % 2 else 0.25)),
        )
        for hour in range(700)
    ]
    whole = find_episodes(buckets, HOURS, 0)
    assert sum(len(e.turns) for e in whole) == sum(len(bucket.turns) for bucket in buckets)
    assert max(episode.end - episode.start for episode in whole) <= 3 * LONGEST_CHAIN * 3600
    for hour in range(EPISODE_REACH, 500, 37):
        part = find_episodes(buckets[hour - EPISODE_REACH : hour + EPISODE_REACH + 1], HOURS, 0)
        here = [[e for e in some if e.start <= at(hour) < e.end] for some in (whole, part)]
        assert here[0] == here[1]
