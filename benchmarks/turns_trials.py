"""Seeded trials of the rule for turning points, on real posts and the product's own series."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from statistics import fmean
from zoneinfo import ZoneInfo

import numpy as np
from numpy.random import Generator

from benchmarks.posts import read_posts
from moodtide.training.labelled_files import read_labelled
from streams.core.arrays import Floats, Integers
from streams.core.grid import SECONDS, Grain, Grid
from streams.core.labels import EMOTIONS
from streams.emotion.scoring.scorer import Scorer
from streams.emotion.series.buckets import build_series, roll_up
from streams.emotion.series.estimator import Estimator
from streams.emotion.series.totals import MEANS, TOTALS, totals_of
from streams.enrich.analyzer import Analyzer
from streams.events.episodes import Episode, find_episodes

ZONE = ZoneInfo("Asia/Shanghai")
HOURS = Grid("1h", ZONE)
DAYS = Grid("1d", ZONE)
RISE = 0.2
POSTS_A_BUCKET: dict[Grain, int] = {"1h": 100, "1d": 300}
_FIRST = 480_000  # the number of a bucket; any will do
_BEFORE, _AFTER = 96, 24  # the calm buckets of a trial
_LONG_AFTER = 4_000_000_000


@dataclass(frozen=True)
class Labelled:
    totals: Integers  # a row of TOTALS for each post
    labels: Integers  # places in EMOTIONS
    estimator: Estimator


@dataclass(frozen=True)
class Planted:
    """Shares of the trials, except for `points`."""

    found: float  # the emotion has a peak inside the rise
    once: float  # just one episode falls in the rise, and the emotion leads it
    crossed: float  # another emotion has a peak inside the rise
    points: float  # how far the series rose


@dataclass(frozen=True)
class Post:
    time: int
    text: str
    title: str = ""
    quoted: str = ""
    article: bool = False


def score_labelled(path: Path, scorer: Scorer) -> Labelled:
    texts, labels = zip(*read_labelled(path, EMOTIONS).rows, strict=True)
    places = np.array(list(map(EMOTIONS.index, labels)))
    return Labelled(
        totals_of(scorer.score(texts), scorer.correction), places, Estimator(scorer.correction)
    )


def read_dated(path: Path) -> list[Post]:
    return [
        Post(int(datetime.fromisoformat(row["posted_at"]).timestamp()), row["text"])
        for row in read_posts(path)
    ]


def score_dated(posts: Sequence[Post], scorer: Scorer) -> Integers:
    analyzer = Analyzer(scorer)
    batches = (posts[first : first + 2000] for first in range(0, len(posts), 2000))
    scores = [one.score for batch in batches for one in analyzer.read(batch)]
    return totals_of(scores, scorer.correction)


def episodes_of(posts: Sequence[Post], totals: Integers, estimator: Estimator) -> list[Episode]:
    by_time: dict[int, Integers] = {}
    for post, row in zip(posts, totals, strict=True):
        by_time[post.time] = row + by_time.get(post.time, 0)
    buckets = build_series(roll_up(by_time, HOURS), HOURS, None, estimator)
    return find_episodes(buckets, HOURS, _LONG_AFTER)


def plant(
    chance: Generator,
    posts: Labelled,
    emotion: str,
    trials: int,
    length: int = 6,
    grid: Grid = HOURS,
) -> Planted:
    """For `length` buckets, the share of posts that people labelled `emotion` is 20 points up."""
    ours = posts.labels == EMOTIONS.index(emotion)
    share = ours.mean()
    weights = np.where(ours, (share + RISE) / share, (1 - share - RISE) / (1 - share)) / len(ours)
    rise = range(_FIRST + _BEFORE, _FIRST + _BEFORE + length)
    start, end = grid.start(rise.start), grid.start(rise.stop)
    size = POSTS_A_BUCKET[grid.grain]
    found, once, crossed, points = [], [], [], []
    for _ in range(trials):
        picks = chance.integers(len(ours), size=(_BEFORE + length + _AFTER, size))
        picks[_BEFORE:-_AFTER] = chance.choice(len(ours), (length, size), p=weights)
        totals = dict(enumerate(posts.totals[picks].sum(axis=1), _FIRST))
        shown = range(rise.start - _AFTER, rise.stop + _AFTER)
        buckets = build_series(totals, grid, None, posts.estimator, shown)
        episodes = find_episodes(buckets, grid, _LONG_AFTER)
        peaks = {
            turn.series
            for episode in episodes
            for time, turn in episode.turns
            if start <= time < end and turn.kind == "peak" and turn.series in EMOTIONS
        }
        found.append(emotion in peaks)
        crossed.append(bool(peaks - {emotion}))
        sums = [sum(totals[n] for n in some) for some in (range(_FIRST, rise.start), rise)]
        calm, risen = posts.estimator.means(np.array(sums))[:, MEANS.index(emotion)]
        points.append(100 * (risen - calm))
        leads = [
            episode.turns[0][1][:2]
            for episode in episodes
            if start < episode.end and episode.time < end
        ]
        once.append(leads == [(emotion, "peak")])
    return Planted(*map(fmean, (found, once, crossed, points)))


def shuffled_turns(
    chance: Generator,
    totals: Integers,
    estimator: Estimator,
    posts: int,
    buckets: int,
    grid: Grid = HOURS,
) -> Counter[str]:
    """Turning points by series, with the posts dealt at random, so many to a bucket on average."""
    counts = chance.poisson(posts, buckets).tolist()
    rows = (totals[chance.integers(len(totals), size=count)].sum(axis=0) for count in counts)
    return _turns_by_series(rows, grid, estimator)


def rhythm_turns(chance: Generator, shape: Floats, a_day: int, grain: Grain, days: int) -> int:
    """Turns of volume, when every day has this `shape` by the hour, and Poisson noise."""
    grid = Grid(grain, ZONE)
    hours = np.arange(0, days * 24, SECONDS[grain] / SECONDS["1h"])
    rates = np.interp(hours, np.arange(24), shape, period=24)
    rows = np.zeros((len(hours), len(TOTALS)), np.int64)
    rows[:, 0] = chance.poisson(rates / rates.sum() * a_day * days)
    return _turns_by_series(rows, grid, Estimator())["volume"]


def uneven_turns(chance: Generator, a_day: int, spread: float, days: int) -> int:
    """Daily turns of volume, when the logarithm of a day's rate has this standard deviation."""
    rows = np.zeros((days, len(TOTALS)), np.int64)
    rows[:, 0] = chance.poisson(a_day * chance.lognormal(0, spread, days))
    return _turns_by_series(rows, DAYS, Estimator())["volume"]


def _turns_by_series(rows: Iterable[Integers], grid: Grid, estimator: Estimator) -> Counter[str]:
    buckets = build_series(dict(enumerate(rows, _FIRST)), grid, None, estimator)
    return Counter(turn.series for bucket in buckets for turn in bucket.turns)
