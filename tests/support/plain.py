"""The series worked out again from the stored documents, in plain loops that share no code."""

import math
from collections import defaultdict
from datetime import datetime
from itertools import combinations_with_replacement
from statistics import fmean, median, pvariance

import pytest

from streams.emotion.scoring.loading import builtin_scorer

EMOTIONS = ["joy", "anger", "sadness", "fear", "surprise", "neutral"]
NAMES = ["polarity", *EMOTIONS]
SECONDS = {"5m": 300, "1h": 3600, "1d": 86_400}
CYCLE = {"5m": 288, "1h": 24, "1d": 7}
_OFFSET = 8 * 3600  # Asia/Shanghai


def by_bucket(posts, every):
    buckets = defaultdict(list)
    for post in posts:
        seconds = int(datetime.fromisoformat(post["posted_at"]).timestamp())
        buckets[(seconds + _OFFSET) // SECONDS[every]].append(post | corrected(post))
    return dict(buckets)


def with_polarity(shares):
    return dict(zip(NAMES, [shares[0] - sum(shares[1:4]), *shares], strict=True))


def dot(one, other):
    return sum(a * b for a, b in zip(one, other, strict=True))


def corrected(post):
    """Its corrected scores, with a star after each name."""
    if post["joy"] is None:
        return {f"{name}*": None for name in NAMES}
    products = [post[a] * post[b] for a, b in combinations_with_replacement(EMOTIONS, 2)]
    scores = [dot(row, products) for row in builtin_scorer().correction.weights]
    return {f"{name}*": score for name, score in with_polarity(scores).items()}


def values(buckets, name, first, last):
    posts = (post for number in range(first, last + 1) for post in buckets.get(number, ()))
    return [post[name] for post in posts if post[name] is not None]


def shown(buckets, first, last):
    """Polarity and the shares. The same is taken off each share until they add up to one."""
    if not (count := len(values(buckets, "joy", first, last))):
        return dict.fromkeys(NAMES)
    shares = [
        fmean([fmean(values(buckets, key, first, last)) for key in (e, f"{e}*")], [10, count])
        for e in EMOTIONS
    ]
    for _ in EMOTIONS:
        excess = (sum(s for s in shares if s > 0) - 1) / sum(s > 0 for s in shares)
        shares = [max(share - excess, 0) if share > 0 else 0 for share in shares]
    return with_polarity(shares)


def least_error(name, scores, figures):
    """The standard error where every post is a voice of its own."""
    widest = 1 if name == "polarity" else 0.25
    variances = builtin_scorer().correction.variances[NAMES.index(name)]
    model = dot(variances, [figures[emotion] for emotion in EMOTIONS])
    spread = fmean(score**2 for score in scores) - fmean(scores) ** 2
    return math.sqrt((spread + widest / len(scores)) / len(scores) + model)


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
    widened = []
    for row, number in zip(trend, sorted(buckets), strict=True):
        assert row["documents"] == len(buckets[number])
        for end, side in (("", 0), ("_smooth", widths[number])):
            figures = shown(buckets, number - side, number + side)
            found = {name: row[name + end] for name in NAMES}
            assert found == pytest.approx(figures, abs=2e-4), row["time"]
            for name in NAMES:
                scores = values(buckets, f"{name}*", number - side, number + side)
                assert (row[f"{name}{end}_error"] is None) == (not scores)
                if scores:
                    widened.append(row[f"{name}{end}_error"] - least_error(name, scores, figures))
    assert min(widened) > -2e-4
    assert every != "5m" or median(widened) < 2e-4, "only repeated voices widen a band"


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


def is_upheld(buckets, name, sign, spans):
    """Whether the corrected scores moved that way beyond doubt, and the shown figure with them."""
    near, before = (values(buckets, f"{name}*", *span) for span in spans)
    steady = pvariance(before)
    doubt = max(pvariance(near), steady) / len(near) + steady / len(before)
    leaks = builtin_scorer().correction.leaks[NAMES.index(name)]
    for leak, emotion in zip(leaks, EMOTIONS, strict=True):
        now, then = (fmean(values(buckets, f"{emotion}*", *span)) for span in spans)
        doubt += leak * (now - then) ** 2
    now, then = (shown(buckets, *span)[name] for span in spans)
    moved = sign * (fmean(near) - fmean(before))
    return moved >= 1.96 * math.sqrt(doubt) and sign * (now - then) >= 0.015


def standing_out(buckets, name, sign, number, reach, every, times=1):
    """The rise and its threshold, if the buckets within `reach` of this one clear that."""
    spans = (number - reach, number + reach), (number - reach - 48, number - reach - 1)
    near, before = (values(buckets, name, *span) for span in spans)
    if min(len(near), len(before)) < 20 or not is_upheld(buckets, name, sign, spans):
        return None
    steady, height = pvariance(before), sign * fmean(near)
    noise = max(pvariance(near), steady) / len(near) + steady / len(before)
    least = max(0.15 * math.sqrt(steady), 0.015)
    threshold = max(3.85 * math.sqrt(noise), least)
    rise = height - sign * fmean(before)
    usual = what_is_usual(buckets, name, number, reach, fmean(before), CYCLE[every])
    margins = max(threshold / 2, least), 0.85 * threshold
    is_usual = any(height - sign * at < margin for at, margin in zip(usual, margins, strict=True))
    return None if is_usual or rise < times * threshold else (rise, threshold)


def is_lone_day(buckets, name, number):
    usual = median(len(buckets.get(number - ago, ())) for ago in range(1, 8))
    return len(buckets[number]) >= usual / 2 and any(
        standing_out(buckets, name, sign, number, 0, "1d", 1.15) for sign in (1, -1)
    )


def turns_of(buckets, widths, smooth, every, name):
    """The turning points of polarity or an emotion, as (time, kind)."""
    lone = [n for n in buckets if every == "1d" and is_lone_day(buckets, name, n)]
    widths = widths | dict.fromkeys(lone, 0)
    smooth = smooth | {n: shown(buckets, n, n) for n in lone}
    near = {n: values(buckets, name, n - widths[n], n + widths[n]) for n in sorted(buckets)}
    found = []
    for kind, sign in (("peak", 1), ("trough", -1)):
        height = {n: round(sign * fmean(some), 12) for n, some in near.items() if some}
        drawn = {n: (sign * round(smooth[n][name], 6), height[n]) for n in height}
        rises = {}
        for number in height:
            around = (n for n in range(number - 3, number + 4) if n in height)
            if max(around, key=drawn.get) != number:
                continue
            if not (cleared := standing_out(buckets, name, sign, number, widths[number], every)):
                continue
            rise, threshold = cleared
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
    buckets = by_bucket(posts, every)
    widths = half_widths(buckets)
    smooth = {n: shown(buckets, n - widths[n], n + widths[n]) for n in buckets}
    for name in ["polarity", *EMOTIONS]:
        stored = [
            (int(datetime.fromisoformat(row["time"]).timestamp()), row["kind"])
            for row in turns
            if row["series"] == name
        ]
        assert stored == turns_of(buckets, widths, smooth, every, name), name
