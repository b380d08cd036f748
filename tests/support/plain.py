"""The series worked out again from the stored documents, in plain loops that share no code."""

import math
from collections import defaultdict
from datetime import datetime
from statistics import fmean, median, pvariance

import pytest

EMOTIONS = ["joy", "anger", "sadness", "fear", "surprise", "neutral"]
SECONDS = {"5m": 300, "1h": 3600, "1d": 86_400}
CYCLE = {"5m": 288, "1h": 24, "1d": 7}
_OFFSET = 8 * 3600  # Asia/Shanghai


def by_bucket(posts, every):
    buckets = defaultdict(list)
    for post in posts:
        seconds = int(datetime.fromisoformat(post["posted_at"]).timestamp())
        buckets[(seconds + _OFFSET) // SECONDS[every]].append(post)
    return dict(buckets)


def values(buckets, name, first, last):
    posts = (post for number in range(first, last + 1) for post in buckets.get(number, ()))
    return [post[name] for post in posts if post[name] is not None]


def mean(numbers):
    return fmean(numbers) if numbers else None


def error(numbers):
    if len(numbers) < 2:
        return None
    middle = fmean(numbers)
    return math.sqrt(fmean((number - middle) ** 2 for number in numbers) / (len(numbers) - 1))


def half_widths(buckets):
    """The typical gap between the raw polarity's extrema in the 48 buckets before each."""
    raw = {}
    for number in buckets:
        if fixed := [
            round(value * 10_000) for value in values(buckets, "polarity", number, number)
        ]:
            raw[number] = sum(fixed) / len(fixed)
    widths = {}
    for number in buckets:
        judged = [n for n in range(number - 48, number) if {n - 1, n, n + 1} <= raw.keys()]
        extrema = sum((raw[n] - raw[n - 1]) * (raw[n + 1] - raw[n]) < 0 for n in judged)
        widths[number] = 2 if len(judged) < 12 else min(4, math.ceil(len(judged) / max(extrema, 1)))
    return widths


def assert_trend_agrees(trend, posts, every):
    buckets = by_bucket(posts, every)
    widths = half_widths(buckets)
    assert [int(datetime.fromisoformat(row["time"]).timestamp()) for row in trend] == [
        number * SECONDS[every] - _OFFSET for number in sorted(buckets)
    ]
    for row, number in zip(trend, sorted(buckets), strict=True):
        reach = widths[number]
        expected = {"documents": len(buckets[number])}
        for name in ["polarity", *EMOTIONS]:
            for key, side in ((name, 0), (f"{name}_smooth", reach)):
                some = values(buckets, name, number - side, number + side)
                expected |= {key: mean(some), f"{key}_error": error(some)}
        assert {key: row[key] for key in expected} == pytest.approx(expected, abs=2e-6), row["time"]


def what_is_usual(buckets, name, number, reach, baseline, cycle):
    """The level that the clock predicts, and the level of the long run."""
    rises = []
    for then in (number - cycle, number - 2 * cycle, number - 3 * cycle):
        near = values(buckets, name, then - reach, then + reach)
        before = values(buckets, name, then - reach - 48, then - reach - 1)
        if min(len(near), len(before)) >= 10:
            rises.append(fmean(near) - fmean(before))
    firsts = range(number - reach - 96, number - reach, 12)
    parts = [fmean(part) for n in firsts if (part := values(buckets, name, n, n + 11))]
    return [baseline + median(rises or [0]), median(parts)]


def turns_of(posts, every, name):
    """The turning points of polarity or an emotion, as (time, kind)."""
    buckets = by_bucket(posts, every)
    widths = half_widths(buckets)
    near = {n: values(buckets, name, n - widths[n], n + widths[n]) for n in sorted(buckets)}
    found = []
    for kind, sign in (("peak", 1), ("trough", -1)):
        height = {n: round(sign * fmean(some), 12) for n, some in near.items() if some}
        rises = {}
        for number, reach in ((n, widths[n]) for n in height):
            if (
                max((n for n in range(number - 3, number + 4) if n in height), key=height.get)
                != number
            ):
                continue
            before = values(buckets, name, number - reach - 48, number - reach - 1)
            if min(len(near[number]), len(before)) < 20:
                continue
            steady = pvariance(before)
            noise = max(pvariance(near[number]), steady) / len(near[number]) + steady / len(before)
            least = max(0.15 * math.sqrt(steady), 0.015)
            threshold = max(3.75 * math.sqrt(noise), least)
            rise = height[number] - sign * fmean(before)
            usual = what_is_usual(buckets, name, number, reach, fmean(before), CYCLE[every])
            margins = max(threshold / 2, least), 0.85 * threshold
            if rise < threshold or any(
                height[number] - sign * level < margin
                for level, margin in zip(usual, margins, strict=True)
            ):
                continue
            lasting = [
                top
                for top in rises
                if top >= number - 48
                and all(
                    height[top] - height[n] <= rises[top] * 2 / 3
                    for n in range(top, number)
                    if n in height
                )
            ]
            if all(height[number] - height[top] >= threshold for top in lasting):
                found.append((number * SECONDS[every] - _OFFSET, kind))
            rises[number] = rise
    return sorted(found)


def assert_turns_agree(turns, posts, every):
    for name in ["polarity", *EMOTIONS]:
        stored = [
            (int(datetime.fromisoformat(row["time"]).timestamp()), row["kind"])
            for row in turns
            if row["series"] == name
        ]
        assert stored == turns_of(posts, every, name), name
