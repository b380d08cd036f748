"""What is searched of a crowded day."""

import numpy as np

from streams.events.bursts.crowds import ALLOWANCE, Ration, may_crowd

RUSH = np.arange(1000, 8200).repeat(10)
NONE = np.zeros(len(RUSH), np.uint64)


def test_a_long_rush_is_sampled_to_its_end_and_a_later_post_changes_no_choice():
    searched = Ration.of(RUSH, NONE, NONE).searched
    assert searched.sum() < ALLOWANCE + 7200
    assert set(RUSH[searched]) == set(RUSH)
    so_far = Ration.of(RUSH[:30_000], NONE[:30_000], NONE[:30_000]).searched
    assert (so_far == searched[:30_000]).all()


def test_one_author_s_flood_crowds_out_nobody_else():
    authors = np.where(np.arange(len(RUSH)) % 20 == 19, 0, 7).astype(np.uint64)
    searched = Ration.of(RUSH, authors, NONE).searched
    assert searched[authors == 0].all()
    assert not searched.all()


def test_a_watch_keeps_its_share_of_the_stream_while_it_is_sampled():
    ration = Ration.of(RUSH, NONE, NONE)
    others, own = ration.thinned(RUSH.repeat(3)), RUSH[ration.searched]
    for since in (0, 5000):
        assert 2.9 < (others > since).sum() / (own > since).sum() < 3.2


def test_a_day_whose_hours_promise_no_crowd_is_searched_whole_even_as_one_flood():
    chance, promised = np.random.default_rng(1), []
    for _ in range(20):
        hourly = chance.integers(0, chance.integers(1000, 2600), 24)
        # At worst, two hours' documents come within two seconds.
        hours = np.arange(24)
        times = (3600 * hours + 3599 * (1 - hours % 2)).repeat(hourly)
        one = np.ones(len(times), np.uint64)
        promised.append(not may_crowd(hourly.tolist()))
        assert not promised[-1] or Ration.of(times, one, one).searched.all()
    assert 3 < sum(promised) < 17
