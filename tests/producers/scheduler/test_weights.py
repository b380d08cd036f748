import heapq
from collections import Counter

import pytest

from producers.scheduler.roster import MAX_LEAD, Roster
from producers.scheduler.weights import (
    MAX_PENDING,
    WINDOW_SECONDS,
    ThroughputMeter,
    WeightedRoundRobin,
    partition_shares,
    shares,
    threshold,
)
from schemas.messages.crawl import Heartbeat, Outcome


def test_a_weight_counts_only_the_time_with_work():
    meter = ThroughputMeter(0)
    for start in (0, 50, 100):
        meter.give(start)
        meter.complete(start + 2)
    assert meter.weight(200) == 30


def test_a_quick_error_never_raises_a_weight():
    meter = ThroughputMeter(0)
    meter.give(0)
    meter.complete(2)
    meter.give(2)
    meter.fail(2.001)
    assert meter.weight(3) < 30


def test_a_weight_is_forgotten_with_its_window():
    meter = ThroughputMeter(0)
    meter.give(0)
    meter.complete(1)
    assert meter.weight(WINDOW_SECONDS + 20) is None


def test_a_new_node_is_average_and_a_failing_one_keeps_a_floor():
    found = shares({"fast": 200, "failing": 0, "new": None})
    assert found == pytest.approx({"fast": 200 / 310, "failing": 10 / 310, "new": 100 / 310})


def test_a_threshold_follows_speed_up_to_a_limit():
    assert threshold(60, 2) < threshold(6000, 2) < threshold(1e9, 2, paced=True) == MAX_PENDING


def test_two_nodes_may_split_a_partition():
    layout = partition_shares({"slow": 0.25, "fast": 0.75}, 2)
    assert layout == {"slow": {0: 0.5}, "fast": {0: 0.5, 1: 1}}


def test_a_rotation_is_exact_over_one_round():
    rotation, weights = WeightedRoundRobin(), {"a": 1, "b": 2, "c": 4}
    assert Counter(rotation.pick(weights) for _ in range(7)) == weights


def simulate(seconds_a_task, tasks, broken=()):
    """Nodes that do one task at a time. Returns the tasks by node, and by node and partition."""
    roster, now = Roster(6), 0.0
    free_at = dict.fromkeys(seconds_a_task, 0.0)
    ends, by_node, by_partition = [], Counter(), Counter()
    while by_node.total() < tasks:
        for name in seconds_a_task:
            roster.hear(Heartbeat(node=name, name=name, concurrency=1, partition=0, clock=0), now)
        while node := roster.choose(now, paced=False):
            node.meter.give(now)
            by_node[node.id] += 1
            by_partition[node.id, roster.next_partition(node, now)] += 1
            free_at[node.id] = max(now, free_at[node.id]) + seconds_a_task[node.id]
            heapq.heappush(ends, (free_at[node.id], node.id))
        now, name = heapq.heappop(ends)
        roster.nodes[name].count(Outcome.FAILED if name in broken else Outcome.FETCHED, now)
    return by_node, by_partition


def test_tasks_and_partitions_follow_speed():
    by_node, by_partition = simulate({"a": 0.4, "b": 0.2, "c": 0.1}, 1400)
    assert by_node == pytest.approx({"a": 200, "b": 400, "c": 800}, rel=0.03)
    own = {"a": [0], "b": [0, 1, 2], "c": [2, 3, 4, 5]}
    for node, partitions in own.items():
        assert sum(by_partition[node, number] for number in partitions) > 0.95 * by_node[node]


def test_partitions_fill_evenly_even_where_the_weights_are_wrong():
    roster = Roster(6)
    for name in "ab":
        roster.hear(Heartbeat(node=name, name=name, concurrency=1, partition=0, clock=0), 0)
    fills = Counter(roster.next_partition(roster.nodes[name], 0) for name in "aaab" * 150)
    assert max(fills.values()) - min(fills[number] for number in range(6)) <= MAX_LEAD


def test_a_node_that_fails_at_once_gets_only_its_floor():
    by_node, _ = simulate({"sound": 0.1, "broken": 0.001}, 2000, broken={"broken"})
    assert 0.02 < by_node["broken"] / 2000 < 0.1
