"""The figures of a report's charts, and the times that their axes name."""

from collections.abc import Iterator, Mapping, Sequence
from math import log10

from moodtide.queries.claims.periods import Frame
from moodtide.queries.digest.rows import HashtagTimeline
from moodtide.report.blocks import Bars
from schemas.settings.watches import KINDS
from streams.core.arrays import Integers
from streams.core.grid import Grain, Grid, Span
from streams.emotion.series.contrast import FEWEST_DOCUMENTS
from streams.emotion.series.estimator import Estimator
from streams.emotion.series.totals import LABELLED, MEANS, NO_DOCUMENTS, SCORED, Totals

# Neutral lies on top, so that the feelings share a floor and can be compared.
STACKED = ("anger", "fear", "sadness", "surprise", "joy", "neutral")
_MOST_TICKS = 6
_MOST_SLOTS = 60
_POOLED = 0.75  # of the scored posts must lie in slots that have enough of them
_STEPS: dict[Grain, tuple[int, ...]] = {  # round numbers of buckets
    "5m": (1, 2, 3, 6, 12, 24, 36, 72, 144, 288, 576),
    "1h": (1, 2, 3, 4, 6, 12, 24, 48, 72, 168, 336),
    "1d": (1, 2, 3, 7, 14, 28, 56, 91, 182, 364),
}


def volume_bars(frame: Frame, totals: Mapping[str, Totals]) -> Bars:
    """People's posts, with the news on top of them."""
    counts = {
        kind: [int(totals[kind].get(start, NO_DOCUMENTS)[0]) for start in frame.starts]
        for kind in KINDS
    }
    top = _round_up(max(map(sum, zip(*counts.values(), strict=True))))
    series: dict[str, list[int]] = {kind: posts for kind, posts in counts.items() if any(posts)}
    return Bars(list(map(frame.bucket, frame.starts)), series, "posts", top)


def hashtag_bars(
    frame: Frame, timelines: Sequence[HashtagTimeline]
) -> Iterator[tuple[HashtagTimeline, Bars]]:
    """On one scale, and in the order of their middle posts, so that a relay shows as steps."""
    top = max(max(timeline.counts.values()) for timeline in timelines)
    slots = list(map(frame.bucket, frame.starts))
    for timeline in sorted(timelines, key=lambda one: one.middle):
        counts = [timeline.counts.get(start, 0) for start in frame.starts]
        yield timeline, Bars(slots, {"volume": counts}, "posts", top)


def mood_bars(frame: Frame, estimator: Estimator, totals: Totals) -> Bars | None:
    """Each emotion's share, or polarity where that is all there is. Thin slots stay empty."""
    if not (pooled := _pooled(frame, totals)):
        return None
    has_emotions = any(row is not None and row[LABELLED] for row in pooled.values())
    means = [None if row is None else estimator.means(row) for row in pooled.values()]
    series = {
        name: [None if row is None else float(row[MEANS.index(name)]) for row in means]
        for name in (STACKED if has_emotions else ["polarity"])
    }
    return Bars(list(pooled), series, "share" if has_emotions else "polarity")


def ticks(frame: Frame) -> list[int]:
    buckets, steps = len(frame.starts), _STEPS[frame.grid.grain]
    step = next((step for step in steps if buckets <= _MOST_TICKS * step), steps[-1])
    return [start for start, _ in _slots(frame, step) if start >= frame.span[0]]


def _pooled(frame: Frame, totals: Totals) -> dict[Span, Integers | None]:
    """In the narrowest slots that hold enough posts to have a mood."""
    scored, (first, last) = sum(row[SCORED] for row in totals.values()), frame.span
    rows = [(frame.bucket(time)[0], row) for time, row in totals.items()]
    for step in _STEPS[frame.grid.grain]:
        slots = [(max(start, first), min(end, last)) for start, end in _slots(frame, step)]
        if len(slots) == 1:
            break
        if len(slots) > _MOST_SLOTS:
            continue
        sums = {
            (start, end): sum((row for time, row in rows if start <= time < end), NO_DOCUMENTS)
            for start, end in slots
        }
        enough = {span: row for span, row in sums.items() if row[SCORED] >= FEWEST_DOCUMENTS}
        if len(enough) > 1 and sum(row[SCORED] for row in enough.values()) >= _POOLED * scored:
            return {span: enough.get(span) for span in slots}
    return {}


def _slots(frame: Frame, step: int) -> list[Span]:
    """Runs of `step` buckets, counted from the midnight that the range's first day began at."""
    grid, (start, end) = frame.grid, frame.span
    days = Grid("1d", grid.zone)
    origin, first = grid.number(days.start(days.number(start))), grid.number(start)
    numbers = range(first - (first - origin) % step, grid.number(end - 1) + 1, step)
    return [(grid.start(number), grid.start(number + step)) for number in numbers]


def _round_up(number: int) -> int:
    """To a round number whose half is whole."""
    unit = int(10 ** int(log10(max(number, 1))))
    tops = (unit * tenths // 10 for tenths in (10, 12, 16, 20, 30, 40, 50, 60, 80, 100))
    return next(top for top in tops if top >= number and top and top % 2 == 0)
