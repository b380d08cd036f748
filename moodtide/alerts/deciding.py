"""Decides what is worth an alert in a watch. It is shown the same again at every look."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from moodtide.alerts.standing import PACE_SECONDS, is_under_way, leading
from moodtide.alerts.triggers import Figure, Mark, Size, Trigger, episode_mark, story_mark
from moodtide.queries.recent import RecentEvent
from schemas.settings.alerts import AlertSettings, EventKind, Threshold
from streams.core.grid import SECONDS, Grid, Span
from streams.emotion.series.buckets import Bucket
from streams.emotion.series.totals import DOCUMENTS
from streams.emotion.series.turns import SIGN, Direction, Turn
from streams.events.bursts.rises import FEWEST_VOICES
from streams.events.episodes import NEAR, find_episodes
from streams.events.onsets import BASELINE_HOURS, HOUR, Hours, find_surges

_DAY = SECONDS["1d"]
# A surge is followed this far into the past, to be known again after a long break in looking.
_TRACED_SECONDS = _DAY
LOOKING_BACK_SECONDS = BASELINE_HOURS * HOUR + _TRACED_SECONDS
# The latest hours are still filling, and a source that has just stopped does not show yet.
_CALM_WAITS_SECONDS = 2 * HOUR
_LEAST_PART = 1 / 3  # of a move, for an event to be what it is about
_LEAST_TO_OUTGROW = 20  # voices, or an event that is told as it begins would nag


@dataclass(frozen=True, kw_only=True)
class Scene:
    """All that is known of a watch at one moment."""

    settings: AlertSettings
    watch: str
    now: int
    hours: Hours  # they end where the project's data does
    grid: Grid
    series: Sequence[Bucket]  # on that grid, with its turning points
    events: Sequence[RecentEvent]
    watched: Collection[str]  # its own phrases, which are in every story
    is_whole: Callable[[Span], bool]  # whether collection was
    history_until: int = 0  # what is earlier came from a file, a replay, a fill or an upgrade


def decide(scene: Scene) -> Iterator[Trigger]:
    """Of those that are sides of one happening, the one that says most comes first."""
    # A crawl that catches up brings news. Of history, only the very end can be.
    history = min(scene.history_until, scene.now - PACE_SECONDS)
    since = max(scene.now - scene.settings.recent_hours * HOUR, history)
    for threshold in scene.settings.thresholds:
        if threshold.watch == scene.watch:
            yield from _crossings(scene, threshold, since)
    yield from _onsets(scene, since)
    yield from _events(scene, since)
    yield from _turns(scene, since)


def _events(scene: Scene, since: int) -> Iterator[Trigger]:
    """One that lifts the whole watch is its onset. Any other is a story."""
    for one in leading(scene.events, scene.now, scene.settings.top_events):
        if one.event.last_at <= since:
            continue
        story, surge = _story(scene, one), _surge_of(scene, one)
        sides = (episode_mark(scene.watch, surge.span, story),) if surge else ()
        if surge and one.event.voices >= FEWEST_VOICES:
            yield Trigger(kind="onset", mark=story, sides=sides, figures=(surge,), event=one)
        if one.event.voices >= scene.settings.story_voices:
            yield Trigger(kind="story", mark=story, sides=sides, event=one)


def _surge_of(scene: Scene, one: RecentEvent) -> Figure | None:
    """The last hour, if the event is half of it and the watch has doubled."""
    hours = scene.hours
    span = hours.span(-1, -1)
    volume = int(hours.during(span)[DOCUMENTS])
    earlier = hours.totals[hours.end + (hours.numbers + 1) * HOUR <= one.event.began_at, DOCUMENTS]
    if not (volume and len(earlier)) or 2 * _documents_of(one, span) < volume:
        return None
    usual = float(earlier.mean())
    turn = Turn("volume", "peak", volume, volume - usual)
    return Figure(span, turn) if volume >= 2 * usual else None


def _onsets(scene: Scene, since: int) -> Iterator[Trigger]:
    """These find the rises that are too slight, or too diffuse, to be an event."""
    surges = (one for one in find_surges(scene.hours) if one.span[1] > since - _TRACED_SECONDS)
    for span, run in _runs(Figure(*surge) for surge in surges):
        strongest: dict[str, Figure] = {}
        for figure in sorted(run, key=lambda one: -one.turn.significance):
            if figure.span[1] > since:
                strongest.setdefault(figure.turn.series, figure)
        # As in an episode, a feeling says more than volume.
        if ranked := sorted(strongest.values(), key=lambda one: one.turn.series == "volume"):
            onset = _episode(scene, "onset", span, [_banded(scene, one) for one in ranked])
            if not onset.event or is_under_way(onset.event.event, scene.now, scene.now - _DAY):
                yield onset


def _turns(scene: Scene, since: int) -> Iterator[Trigger]:
    """Confirming takes half a day, so what must be recent is the confirmation."""
    pairs = zip(
        find_episodes(scene.series, scene.grid, since),
        find_episodes(scene.series, scene.grid, scene.hours.end),
        strict=True,
    )
    smooth = {bucket.start: bucket.smooth for bucket in scene.series}
    for then, episode in pairs:
        if then.confirmed or not episode.confirmed:
            continue
        span = episode.start, episode.end
        figures = [
            Figure((time, time + HOUR), turn, smooth[time].band_of(turn.series))
            for time, turn in episode.turns
        ]
        if not scene.is_whole(span):
            figures = [one for one in figures if not _is_calming(*one.turn[:2])]
        if figures:
            yield _episode(scene, "turn", span, figures)


def _crossings(scene: Scene, threshold: Threshold, since: int) -> Iterator[Trigger]:
    hours, series, level = scene.hours, threshold.series, threshold.level
    kind: Direction = "peak" if threshold.below is None else "trough"
    values = hours.trailing(series, threshold.hours)
    figures = []
    for at in np.flatnonzero(SIGN[kind] * (values - level) > 0).tolist():
        last, value = int(hours.numbers[at]), float(values[at])
        span = hours.span(last + 1 - threshold.hours, last)
        figures.append(Figure(span, Turn(series, kind, value, abs(value - level))))
    if is_calming := _is_calming(series, kind):
        settled = hours.end - _CALM_WAITS_SECONDS
        figures = [one for one in figures if one.span[1] <= settled and scene.is_whole(one.span)]
        since -= _CALM_WAITS_SECONDS
    topic = f"threshold {series} {kind} {level:g} {threshold.hours}"
    for (start, end), run in _runs(figures):
        if end > since:
            latest = [_banded(scene, run[-1])]
            episode = _episode(scene, "threshold", (end - HOUR, end), latest)
            yield Trigger(
                kind="threshold",
                mark=Mark(topic=topic, watch=scene.watch, start=start, end=end),
                sides=() if is_calming else (episode.mark, *episode.sides),
                figures=episode.figures,
                threshold=threshold,
                event=episode.event,
            )


def _episode(scene: Scene, kind: EventKind, span: Span, figures: Sequence[Figure]) -> Trigger:
    """With the event that it is about, if any one is."""
    parts = [_part_of(scene, one, figures[0]) for one in scene.events]
    event = scene.events[int(np.argmax(parts))] if max(parts, default=0) >= _LEAST_PART else None
    story = _story(scene, event) if event else None
    return Trigger(
        kind=kind,
        mark=episode_mark(scene.watch, span, story),
        sides=(story,) if story else (),
        figures=tuple(figures),
        event=event,
    )


def _part_of(scene: Scene, one: RecentEvent, figure: Figure) -> float:
    """Of the documents behind a figure: all in its hours, or those of its feeling."""
    series, kind, value = figure.turn[:3]
    documents = _documents_of(one, figure.span)
    if not documents or _is_calming(series, kind):
        return 0
    part = documents / max(documents, int(scene.hours.during(figure.span)[DOCUMENTS]))
    is_share = series not in ("volume", "polarity")
    return part * one.means.get(series, value) / value if is_share and value else part


def _documents_of(one: RecentEvent, span: Span) -> int:
    first, end = (bisect_left(one.event.documents, (edge, "")) for edge in span)
    return end - first


def _story(scene: Scene, one: RecentEvent) -> Mark:
    event, least = one.event, max(scene.settings.story_voices, _LEAST_TO_OUTGROW)
    return replace(
        story_mark(scene.watch, event.span, set(event.words).difference(scene.watched)),
        documents=frozenset(id_ for _, id_ in event.documents),
        size=Size(max(event.voices, least), event.last_at),
    )


def _banded(scene: Scene, figure: Figure) -> Figure:
    estimate = scene.hours.estimator.estimate(scene.hours.during(figure.span))
    return figure._replace(band=estimate.band_of(figure.turn.series))


def _is_calming(series: str, kind: Direction) -> bool:
    """A stopped source lowers volume, and leaves the mood to the others: the news, often."""
    return (kind == "peak") == (series in ("polarity", "neutral"))


def _runs(figures: Iterable[Figure]) -> list[tuple[Span, list[Figure]]]:
    runs: list[tuple[Span, list[Figure]]] = []
    for figure in sorted(figures, key=lambda one: one.span):
        start, end = figure.span
        if runs and start <= runs[-1][0][1] + NEAR * HOUR:
            (first, last), run = runs.pop()
            runs.append(((first, max(last, end)), [*run, figure]))
        else:
            runs.append((figure.span, [figure]))
    return runs
