"""Slides a range of one series over the whole of another, or the same, to find ranges like it."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from streams.core.arrays import Floats, Integers
from streams.emotion.similarity.normalized import NormalizedSeries, moving_mean
from streams.emotion.similarity.warping import warped_costs

MOST_POINTS = 32  # a longer target is pooled, so the work does not grow with its length
STRETCHES = 2 ** (np.arange(-4, 5) / 5)
LEAST_KNOWN = 0.5  # of a stretch's buckets
_LEAST_FOCUS = 0.1  # the weight of a series in which the target does not move
_LEAST_SIZE = 0.5
_MOST_NOISE = 0.5  # of the variance of a target that moves
# Free warping fits noise, so these are charged in proportion to the noise in the target.
_BENDING, _STRETCHING = 400, 0.5
_WINDOWS_AT_ONCE = 1024


class Match(NamedTuple):
    start: int
    end: int  # not included
    distance: float  # 0 is the same, and 1 no closer than a flat line
    size: float  # its spread, over the target's


@dataclass(frozen=True)
class Target:
    """The buckets of a series from `start` up to `end`."""

    series: NormalizedSeries
    start: int
    end: int

    def __len__(self) -> int:
        return self.end - self.start

    @property
    def is_sparse(self) -> bool:
        return bool(self.series.known[self.start : self.end].mean() < LEAST_KNOWN)

    @property
    def is_flat(self) -> bool:
        """Whether it moves little more than sampling noise would make it."""
        shape = _shape_of(self)
        return not shape or shape.noise > _MOST_NOISE

    @property
    def movement(self) -> Floats:
        """The variance of each series."""
        known = self.series.known[self.start : self.end]
        variances: Floats = np.square(self.centred) @ known / max(known.sum(), 1)
        return variances

    @property
    def centred(self) -> Floats:
        centre = _centres(self.series, len(self))[:, self.start, None]
        return self.series.values[:, self.start : self.end] - centre


class _Shape(NamedTuple):
    """A target in standard form."""

    points: Floats  # (point, series)
    weights: Floats  # of the points; they sum to 1
    scales: Floats  # what each series was multiplied by
    noise: float  # the share of its variance that sampling explains


def find_similar(target: Target, history: NormalizedSeries, limit: int) -> list[Match]:
    """Returns the closest matches first. They overlap neither each other nor the target.

    Both series cover the same buckets.
    """
    pool = -(-len(target) // MOST_POINTS)
    (at, skipped), points = divmod(target.start, pool), round(len(target) / pool)
    own, other = (one.part(skipped, len(one)).pooled(pool) for one in (target.series, history))
    if not (shape := _shape_of(Target(own, at, at + points))):
        return []
    lengths = [n for n in np.unique(np.round(points * STRETCHES).astype(int)) if n <= len(other)]
    found = [_slide(shape, other, length) for length in lengths]
    firsts, distances, sizes = (np.concatenate(part) for part in zip(*found, strict=True))
    starts = skipped + pool * firsts
    ends = starts + pool * np.repeat(lengths, [len(some) for some, _, _ in found])
    free = (distances < 1) & ((ends <= target.start) | (starts >= target.end))
    matches: list[Match] = []
    while len(matches) < limit and len(places := np.flatnonzero(free)):
        best = places[distances[places].argmin()]
        start, end = int(starts[best]), min(int(ends[best]), len(history))
        matches.append(Match(start, end, float(distances[best]), float(sizes[best])))
        free &= (ends <= start) | (starts >= end)
    return matches


def _centres(series: NormalizedSeries, length: int) -> Floats:
    """Returns the mean level of the range that starts at each bucket.

    It takes in what lies around, or a range that is all crest would be left with no shape.
    """
    return moving_mean(series.values, series.known, length // 2, length + length // 2)


def _shape_of(target: Target) -> _Shape | None:
    """Puts the target in standard form, or returns None where it does not move at all.

    The series share one spread, so that a quiet one stays quiet and anger is not like joy.
    """
    if (movement := target.movement).max() < 1e-12:
        return None
    part = target.series.part(target.start, target.end)
    weights = part.known / (part.noise + part.noise[part.known].mean())
    weights /= weights.sum()
    focus = _LEAST_FOCUS + (1 - _LEAST_FOCUS) * movement / movement.max()
    scales = np.sqrt(focus / (focus @ np.square(target.centred) @ weights))
    noise = min(float(part.noise @ weights * np.square(scales).mean()), 1)
    return _Shape(target.centred.T * scales, weights, scales, noise)


def _slide(
    shape: _Shape, history: NormalizedSeries, length: int
) -> tuple[Integers, Floats, Floats]:
    """Returns the start, distance and size of each window of this length that has few gaps."""
    values, known = (
        sliding_window_view(array.astype(np.float32), length, axis=-1).swapaxes(-1, -2)
        for array in (history.values * shape.scales[:, None], history.known)
    )
    centres = (_centres(history, length) * shape.scales[:, None]).astype(np.float32)
    counts = known.sum(axis=0)
    starts = np.flatnonzero(counts >= LEAST_KNOWN * length)
    distances, sizes = np.zeros((2, len(starts)))
    for first in range(0, len(starts), _WINDOWS_AT_ONCE):
        some = slice(first, first + _WINDOWS_AT_ONCE)
        at = starts[some]
        seen = np.ascontiguousarray(known[:, at])
        windows = np.ascontiguousarray(values[:, :, at]) - centres[:, None, at]
        sizes[some] = np.sqrt(np.einsum("spw,spw,pw->w", windows, windows, seen) / counts[at])
        # Scaled all the way to the target's spread, any ripple would pass for a wave.
        windows /= np.sqrt(np.maximum(sizes[some], _LEAST_SIZE)).astype(np.float32)
        # A gap could hold anything, so it costs what a flat line would on top of its bridge.
        distances[some] = warped_costs(
            shape.points, shape.weights, windows, 1 - seen, _BENDING * shape.noise
        )
    stretching = _STRETCHING * shape.noise * math.log(length / len(shape.points)) ** 2
    return starts, distances + stretching, sizes
