"""The shapes of the HTML report's charts, in a box of WIDTH by HEIGHT that the page stretches."""

from collections.abc import Iterator
from dataclasses import dataclass

from moodtide.queries.claims.periods import Frame
from moodtide.report.blocks import Bars
from moodtide.report.charts import ticks
from streams.core.grid import Span

WIDTH, HEIGHT = 1000, 100
_FILLED = 0.86  # of a bar's place
_LAST_TICK = 92  # percent: a label beyond it would be cut off


@dataclass(frozen=True)
class Shapes:
    frame: Frame

    def percent(self, time: float) -> float:
        """Of the way through the range."""
        start, end = self.frame.span
        return round(100 * min(1, max(0, (time - start) / (end - start))), 2)

    def middle(self, time: int) -> float:
        """Of its bucket."""
        return self.percent(sum(self.frame.grid.span(self.frame.grid.number(time))) / 2)

    def ticks(self) -> list[int]:
        return [time for time in ticks(self.frame) if self.percent(time) < _LAST_TICK]

    def paths(self, bars: Bars) -> Iterator[tuple[str, str]]:
        """Each series with its path."""
        scale = bars.top - bars.bottom
        floors = [-bars.bottom / scale] * len(bars.slots)
        for name, values in bars.series.items():
            path = ""
            for at, (slot, value) in enumerate(zip(bars.slots, values, strict=True)):
                if value:
                    path += self._bar(slot, *sorted((floors[at], floors[at] + value / scale)))
                    floors[at] += value / scale
            yield name, path

    def _bar(self, span: Span, low: float, high: float) -> str:
        left, right = (self.percent(edge) * WIDTH / 100 for edge in span)
        width = (right - left) * _FILLED
        x, y, height = (left + right - width) / 2, (1 - high) * HEIGHT, (high - low) * HEIGHT
        return f"M{x:.1f} {y:.1f}h{width:.2f}v{height:.1f}h-{width:.2f}z"
