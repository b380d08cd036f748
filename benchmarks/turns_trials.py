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
from streams.core.labels import EMOTIONS, SCALE
from streams.emotion.scoring.scorer import Score, Scorer
from streams.emotion.series.buckets import TOTALS, build_series, roll_up
from streams.enrich.analyzer import Analyzer
from streams.events.episodes import Episode, find_episodes

ZONE = ZoneInfo("Asia/Shanghai")
HOURS = Grid("1h", ZONE)
RISE = 0.2
POSTS_A_BUCKET = 100
_FIRST = 480_000  # the number of a bucket; any will do
_BEFORE, _AFTER = 96, 24  # the calm buckets of a trial
_LONG_AFTER = 4_000_000_000


@dataclass(frozen=True)
class Labelled:
    totals: Integers  # a row of TOTALS for each post
    labels: Integers  # places in EMOTIONS


@dataclass(frozen=True)
class Planted:
    """Shares of the trials, except for `points`."""

    found: float  # the emotion has a peak inside the rise
    once: float  # just one episode falls in the rise, and the emotion leads it
    points: float  # how far the series rose


@dataclass(frozen=True)
class Post:
    time: int
    text: str
    title: str = ""
    quoted: str = ""
    article: bool = False


def totals_of(scores: Sequence[Score | None]) -> Integers:
    """What each document adds to its bucket."""
    totals = np.zeros((len(scores), len(TOTALS)), np.int64)
    totals[:, 0] = 1
    for row, score in zip(totals, scores, strict=True):
        if score and score.shares:
            row[1:3] = 1
            row[3::2] = score.polarity, *score.shares
    totals[:, 4::2] = totals[:, 3::2] ** 2
    return totals


def score_labelled(path: Path, scorer: Scorer) -> Labelled:
    texts, labels = zip(*read_labelled(path, EMOTIONS).rows, strict=True)
    return Labelled(totals_of(scorer.score(texts)), np.array(list(map(EMOTIONS.index, labels))))


def read_dated(path: Path) -> list[Post]:
    return [
        Post(int(datetime.fromisoformat(row["posted_at"]).timestamp()), row["text"])
        for row in read_posts(path)
    ]


def score_dated(posts: Sequence[Post], scorer: Scorer) -> Integers:
    analyzer = Analyzer(scorer)
    batches = (posts[first : first + 2000] for first in range(0, len(posts), 2000))
    return totals_of([one.score for batch in batches for one in analyzer.read(batch)])


def episodes_of(posts: Sequence[Post], totals: Integers) -> list[Episode]:
    by_time: dict[int, Integers] = {}
    for post, row in zip(posts, totals, strict=True):
        by_time[post.time] = row + by_time.get(post.time, 0)
    return find_episodes(build_series(roll_up(by_time, HOURS), HOURS, None), HOURS, _LONG_AFTER)


def plant(
    chance: Generator, posts: Labelled, emotion: str, trials: int, length: int = 6
) -> Planted:
    """For `length` buckets, the share of posts that people labelled `emotion` is 20 points up."""
    ours = posts.labels == EMOTIONS.index(emotion)
    share = ours.mean()
    weights = np.where(ours, (share + RISE) / share, (1 - share - RISE) / (1 - share)) / len(ours)
    rise = range(_FIRST + _BEFORE, _FIRST + _BEFORE + length)
    start, end = HOURS.start(rise.start), HOURS.start(rise.stop)
    found, once = [], []
    for _ in range(trials):
        picks = chance.integers(len(ours), size=(_BEFORE + length + _AFTER, POSTS_A_BUCKET))
        picks[_BEFORE:-_AFTER] = chance.choice(len(ours), (length, POSTS_A_BUCKET), p=weights)
        totals = dict(enumerate(posts.totals[picks].sum(axis=1), _FIRST))
        shown = range(rise.start - _AFTER, rise.stop + _AFTER)
        episodes = find_episodes(build_series(totals, HOURS, None, shown), HOURS, _LONG_AFTER)
        turns = [at for episode in episodes for at in episode.turns]
        found.append(
            any(start <= time < end and turn[:2] == (emotion, "peak") for time, turn in turns)
        )
        leads = [
            episode.turns[0][1][:2]
            for episode in episodes
            if start < episode.end and episode.time < end
        ]
        once.append(leads == [(emotion, "peak")])
    scores = posts.totals[:, TOTALS.index(f"{emotion}_sum")] / SCALE
    return Planted(fmean(found), fmean(once), 100 * float(weights @ scores - scores.mean()))


def shuffled_turns(chance: Generator, totals: Integers, posts: int, buckets: int) -> Counter[str]:
    """Turning points by series, with the posts dealt at random, so many to a bucket on average."""
    counts = chance.poisson(posts, buckets).tolist()
    rows = (totals[chance.integers(len(totals), size=count)].sum(axis=0) for count in counts)
    return _turns_by_series(rows, HOURS)


def rhythm_turns(chance: Generator, shape: Floats, a_day: int, grain: Grain, days: int) -> int:
    """Turns of volume, when every day has this `shape` by the hour, and Poisson noise."""
    grid = Grid(grain, ZONE)
    hours = np.arange(0, days * 24, SECONDS[grain] / SECONDS["1h"])
    rates = np.interp(hours, np.arange(24), shape, period=24)
    rows = np.zeros((len(hours), len(TOTALS)), np.int64)
    rows[:, 0] = chance.poisson(rates / rates.sum() * a_day * days)
    return _turns_by_series(rows, grid)["volume"]


def _turns_by_series(rows: Iterable[Integers], grid: Grid) -> Counter[str]:
    buckets = build_series(dict(enumerate(rows, _FIRST)), grid, None)
    return Counter(turn.series for bucket in buckets for turn in bucket.turns)
