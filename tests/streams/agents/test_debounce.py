"""When a window agent recomputes."""

import pytest

from streams.agents.debounce import MOST_BYTES, MOST_NOTICES, Debounce, Pace

PACE = Pace(quiet_seconds=1, longest_seconds=5, backlog_seconds=15)


def gathered(*times, took=0):
    debounce = Debounce(PACE, took)
    for time in times:
        debounce.add(10, time)
    return debounce


@pytest.mark.parametrize(
    ("debounce", "more_coming", "backlog", "due_at"),
    [
        (gathered(100, 102), False, False, 103),  # quiet
        (gathered(100, 102, took=None), False, False, 102.101),  # the first refresh
        (gathered(100, 102, took=None), True, True, 115),
        (gathered(100, 102), True, False, 105),  # a batch is being enriched
        (gathered(100, 104.5), False, False, 105),  # notices keep coming
        (gathered(100, 102), True, True, 115),
        (gathered(100, 102, took=4), True, True, 140),
        (gathered(100, 102, took=300), True, True, 250),
        (gathered(100, 102, took=4), True, False, 105),  # the backlog has gone
    ],
)
def test_a_refresh_is_due(debounce, more_coming, backlog, due_at):
    assert not debounce.is_due(due_at - 0.01, more_coming, backlog)
    assert debounce.is_due(due_at, more_coming, backlog)


def test_nothing_is_due_without_a_notice():
    assert not gathered().is_due(10**6, more_coming=False, backlog=False)


@pytest.mark.parametrize(("notices", "size"), [(MOST_NOTICES, 1), (2, MOST_BYTES // 2)])
def test_what_waits_is_bounded(notices, size):
    debounce = gathered()
    for _ in range(notices):
        assert not debounce.is_full
        debounce.add(size, 0)
    assert debounce.is_full
