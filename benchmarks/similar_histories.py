"""Histories of real labelled posts, with episodes planted in them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from zoneinfo import ZoneInfo

import numpy as np

from moodtide.training.labelled_files import read_labelled
from streams.core.arrays import Floats
from streams.core.grid import Grid
from streams.core.labels import EMOTIONS
from streams.emotion.scoring.loading import load_scorer
from streams.emotion.series.buckets import Bucket, build_series
from streams.emotion.series.estimator import Estimator
from streams.emotion.series.totals import totals_of

GRID = Grid("1h", ZoneInfo("Asia/Shanghai"))
FIRST_HOUR = GRID.number(1_767_196_800)  # a midnight

# The rise at evenly spaced moments of an episode, where 1 is its height.
SHAPES = {
    "hump": (0, 0, 0.5, 0.9, 1, 0.9, 0.5, 0, 0),
    "outburst": (0, 1, 0.75, 0.5, 0.35, 0.2, 0.1, 0.05, 0),
    "slow build": (0, 0.05, 0.1, 0.2, 0.35, 0.5, 0.75, 1, 0),
    "two waves": (0, 0.5, 1, 0.3, 0, 0.3, 1, 0.5, 0),
    "plateau": (0, 1, 1, 1, 1, 1, 1, 1, 0),
}
_USUAL_MIX = {"joy": 0.27, "anger": 0.15, "sadness": 0.12, "fear": 0.05, "surprise": 0.06}


@dataclass(frozen=True)
class Planted:
    emotion: str
    shape: str
    start: int
    length: int
    height: float  # in true share

    @property
    def end(self) -> int:
        return self.start + self.length

    @property
    def rise(self) -> Floats:
        knots = SHAPES[self.shape]
        moments = np.linspace(0, len(knots) - 1, self.length)
        return self.height * np.interp(moments, np.arange(len(knots)), knots)


class Posts:
    """What each post of a labelled file adds to a bucket's totals, under the built-in scorer."""

    def __init__(self, path: Path) -> None:
        texts, names = zip(*read_labelled(path, EMOTIONS).rows, strict=True)
        scorer = load_scorer("builtin", Path())
        self._estimator = Estimator(scorer.correction)
        labels = np.array([EMOTIONS.index(name) for name in names])
        totals = totals_of(scorer.score(texts), scorer.correction)
        self._addends = totals[labels.argsort(kind="stable")]
        self._counts = np.bincount(labels)

    def history(
        self, random: np.random.Generator, hours: int, volume: int, episodes: Sequence[Planted]
    ) -> list[Bucket]:
        """`volume` is an hour's posts on average. Nights have a fifth of them, and more feeling."""
        daylight = -np.cos(2 * np.pi * (np.arange(hours) - 4) / 24)
        mix = np.outer(1 - 0.15 * daylight, [_USUAL_MIX.get(emotion, 0) for emotion in EMOTIONS])
        mix[:, EMOTIONS.index("neutral")] = 1 - mix.sum(axis=1)
        for episode in episodes:
            during, column = mix[episode.start : episode.end], EMOTIONS.index(episode.emotion)
            risen = during[:, column] + episode.rise
            during *= ((1 - risen) / (1 - during[:, column]))[:, None]
            during[:, column] = risen
        counts = random.poisson(volume * (1 + 0.8 * daylight)[:, None] * mix)
        labels = np.repeat(np.tile(np.arange(len(EMOTIONS)), hours), counts.ravel())
        firsts = self._counts.cumsum() - self._counts
        drawn = self._addends[firsts[labels] + random.integers(self._counts[labels])]
        filled = np.flatnonzero(sizes := counts.sum(axis=1))
        totals = np.add.reduceat(drawn, (sizes.cumsum() - sizes)[filled])
        by_hour = dict(zip(FIRST_HOUR + filled, totals, strict=True))
        return build_series(by_hour, GRID, None, self._estimator)
