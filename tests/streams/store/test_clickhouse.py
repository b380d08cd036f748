"""Conditions and answers of queries, on the real engine."""

from random import Random

import pytest

from streams.store.clickhouse import ClickHouse, read_arrays
from streams.store.spans import SPANS_A_QUERY, during_any


@pytest.mark.parametrize("longest_gap", [0, 10, 5000])
def test_the_conditions_pick_each_time_of_the_spans_once(shared_clickhouse, longest_gap):
    chance, spans, end = Random(longest_gap), [], 0
    for _ in range(SPANS_A_QUERY + 50):
        start = end + chance.choice([0, chance.randint(0, longest_gap)])
        spans.append((start, end := start + chance.randint(1, 5)))
    database = ClickHouse(shared_clickhouse).database("system")
    times = f"(SELECT toDateTime(number, 'UTC') AS at FROM numbers({end + 5}))"
    picked = [
        at
        for condition in during_any("at", spans)
        for (at,) in database.rows(f"SELECT at FROM {times} WHERE {condition} ORDER BY at")
    ]
    assert picked == [at for span in spans for at in range(*span) if at]  # 0 is undated


def test_a_parameter_that_a_condition_left_out_is_harmless(shared_clickhouse):
    assert ClickHouse(shared_clickhouse).database("system").value("SELECT 7 % 4", watch="all") == 3


@pytest.mark.parametrize("length", [0, 1, 127, 128, 20_000])
def test_arrays_of_any_length_are_read_whole(shared_clickhouse, length):
    sql = f"SELECT CAST(range({length}), 'Array(UInt32)'), '咖啡', [number] FROM numbers(2)"
    rows = read_arrays(ClickHouse(shared_clickhouse).database("system"), sql, ("<u4", "u1", "<u8"))
    assert [(a.tolist(), b.tobytes().decode(), c.tolist()) for a, b, c in rows] == [
        (list(range(length)), "咖啡", [number]) for number in range(2)
    ]
