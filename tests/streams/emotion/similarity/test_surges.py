"""Whose volume surged first."""

import numpy as np
import pytest

from streams.emotion.similarity.surges import surge_lead

HOURS = np.arange(96)


def surging(began, height=100):
    return 3 + height * (began <= HOURS) * np.exp(-np.abs(HOURS - began) / 6)


@pytest.mark.parametrize("lead", [-8, 2, 5])
def test_a_planted_lead_is_found_whatever_the_sizes(lead):
    chance = np.random.default_rng(0)
    one, other = chance.poisson(surging(40)), chance.poisson(10 * surging(40 + lead))
    assert surge_lead(one, other) == lead


def test_chance_a_daily_rhythm_and_surges_far_apart_make_none():
    chance = np.random.default_rng(0)
    slow = 3 + 30 * np.exp(-(((HOURS - 40) / 8) ** 2))
    assert sum(bool(surge_lead(*chance.poisson([slow, slow]))) for _ in range(200)) <= 2
    days = (100 + 90 * np.sin((HOURS - late) / 24 * 2 * np.pi) for late in (0, 3))
    assert surge_lead(*days) == surge_lead(surging(10), surging(70)) == 0
