"""The shapes of a report's charts, in a box of WIDTH by HEIGHT that the page stretches."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import log10
from typing import NamedTuple

from moodtide.queries.claims.periods import Frame
from moodtide.queries.digest.rows import HashtagTimeline
from schemas.settings.watches import KINDS
from streams.core.arrays import Integers
from streams.core.grid import Grain, Grid, Span
from streams.emotion.series.contrast import FEWEST_DOCUMENTS
from streams.emotion.series.estimator import Estimator
from streams.emotion.series.totals import LABELLED, MEANS, NO_DOCUMENTS, SCORED, Totals

WIDTH, HEIGHT = 1000, 100
# Neutral lies on top, so that the feelings share a floor and can be compared.
STACKED = ("anger", "fear", "sadness", "surprise", "joy", "neutral")
_FILLED = 0.86  # of a bar's place
_MOST_TICKS = 6
_MOST_SLOTS = 60
_POOLED = 0.75  # of the scored posts must lie in slots that have enough of them
_STEPS: dict[Grain, tuple[int, ...]] = {  # round numbers of buckets
    "5m": (1, 2, 3, 6, 12, 24, 36, 72, 144, 288, 576),
    "1h": (1, 2, 3, 4, 6, 12, 24, 48, 72, 168, 336),
    "1d": (1, 2, 3, 7, 14, 28, 56, 91, 182, 364),
}


class Layer(NamedTuple):
    series: str
    path: str


@dataclass(frozen=True)
class Charts:
    frame: Frame
    estimator: Estimator

    def percent(self, time: float) -> float:
        """Of the way through the range."""
        start, end = self.frame.span
        return round(100 * min(1, max(0, (time - start) / (end - start))), 2)

    def middle(self, time: int) -> float:
        """Of its bucket."""
        return self.percent(sum(self.frame.grid.span(self.frame.grid.number(time))) / 2)

    def ticks(self) -> list[int]:
        buckets, steps = len(self.frame.starts), _STEPS[self.frame.grid.grain]
        step = next((step for step in steps if buckets <= _MOST_TICKS * step), steps[-1])
        firsts = (slot[0] for slot in self._slots(step, cut=False))
        return [time for time in firsts if time >= self.frame.span[0] and self.percent(time) < 92]

    def volume(self, totals: Mapping[str, Totals]) -> tuple[int, list[Layer]]:
        """The documents at the top of the box, and people's bars with those of news on them."""
        counts = {
            start: [int(totals[kind].get(start, NO_DOCUMENTS)[0]) for kind in KINDS]
            for start in self.frame.starts
        }
        top = _round_up(max(map(sum, counts.values())))
        columns = {self.frame.bucket(t): [n / top for n in ns] for t, ns in counts.items()}
        return top, self._stacked(KINDS, columns)

    def timelines(
        self, timelines: Sequence[HashtagTimeline]
    ) -> Iterator[tuple[HashtagTimeline, str]]:
        """On one scale, and in the order of their middle posts, so that a relay shows as steps."""
        top = max(max(timeline.counts.values()) for timeline in timelines)
        for timeline in sorted(timelines, key=lambda one: one.middle):
            bars = (self._bar(self.frame.bucket(t), 0, n / top) for t, n in timeline.counts.items())
            yield timeline, "".join(bars)

    def mood(self, totals: Totals) -> list[Layer]:
        """Each emotion's share, or polarity where that is all there is. Thin slots stay empty."""
        slots = self._pooled(totals)
        estimates = {span: self.estimator.means(row) for span, row in slots.items()}
        if any(row[LABELLED] for row in slots.values()):
            places = [MEANS.index(emotion) for emotion in STACKED]
            return self._stacked(
                STACKED, {span: row[places].tolist() for span, row in estimates.items()}
            )
        means = {span: row[MEANS.index("polarity")] for span, row in estimates.items()}
        bars = (self._bar(span, *sorted((0.5, 0.5 + mean / 2))) for span, mean in means.items())
        return [Layer("polarity", "".join(bars))] if means else []

    def _pooled(self, totals: Totals) -> dict[Span, Integers]:
        """In the narrowest slots that hold enough posts to have a mood."""
        scored = sum(row[SCORED] for row in totals.values())
        for step in _STEPS[self.frame.grid.grain]:
            if len(slots := self._slots(step)) == 1:
                break
            if len(slots) > _MOST_SLOTS:
                continue
            sums = {
                (start, end): sum(
                    (
                        row
                        for time, row in totals.items()
                        if start <= self.frame.bucket(time)[0] < end
                    ),
                    NO_DOCUMENTS,
                )
                for start, end in slots
            }
            enough = {span: row for span, row in sums.items() if row[SCORED] >= FEWEST_DOCUMENTS}
            if len(enough) > 1 and sum(row[SCORED] for row in enough.values()) >= _POOLED * scored:
                return enough
        return {}

    def _slots(self, step: int, *, cut: bool = True) -> list[Span]:
        """Runs of `step` buckets, counted from the midnight that the range's first day began at."""
        grid, (start, end) = self.frame.grid, self.frame.span
        days = Grid("1d", grid.zone)
        origin, first = grid.number(days.start(days.number(start))), grid.number(start)
        numbers = range(first - (first - origin) % step, grid.number(end - 1) + 1, step)
        spans = [(grid.start(number), grid.start(number + step)) for number in numbers]
        return [(max(a, start), min(b, end)) for a, b in spans] if cut else spans

    def _stacked(
        self, names: Iterable[str], columns: Mapping[Span, Sequence[float]]
    ) -> list[Layer]:
        return [
            Layer(name, path)
            for at, name in enumerate(names)
            if (
                path := "".join(
                    self._bar(span, sum(parts[:at]), sum(parts[: at + 1]))
                    for span, parts in columns.items()
                    if parts[at]
                )
            )
        ]

    def _bar(self, span: Span, low: float, high: float) -> str:
        left, right = (self.percent(edge) * WIDTH / 100 for edge in span)
        width = (right - left) * _FILLED
        x, y, height = (left + right - width) / 2, (1 - high) * HEIGHT, (high - low) * HEIGHT
        return f"M{x:.1f} {y:.1f}h{width:.2f}v{height:.1f}h-{width:.2f}z"


def _round_up(number: int) -> int:
    """To a round number whose half is whole."""
    unit = int(10 ** int(log10(max(number, 1))))
    tops = (unit * tenths // 10 for tenths in (10, 12, 16, 20, 30, 40, 50, 60, 80, 100))
    return next(top for top in tops if top >= number and top and top % 2 == 0)
