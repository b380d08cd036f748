"""Decides which events a watch has had lately. It is shown them again at every look."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from moodtide.alerts.triggers import Figure, Mark, Trigger, episode_mark, story_mark
from schemas.settings.alerts import AlertSettings, Threshold
from streams.core.grid import SECONDS, Grid, Span
from streams.emotion.series.buckets import Bucket
from streams.emotion.series.turns import SIGN, Direction, Turn
from streams.events.episodes import NEAR, find_episodes
from streams.events.onsets import BASELINE_HOURS, HOUR, Hours, find_surges
from streams.events.story_facts import Story

_DAY = SECONDS["1d"]
# A surge is followed this far into the past, to be known again after a long break in looking.
_TRACED_SECONDS = _DAY
LOOKING_BACK_SECONDS = BASELINE_HOURS * HOUR + _TRACED_SECONDS
# The latest hours are still filling, and a source that has just stopped does not show yet.
_CALM_WAITS_SECONDS = 2 * HOUR
_STORY_PLACES = 3


@dataclass(frozen=True, kw_only=True)
class Scene:
    """All that is known of a watch at one moment."""

    watch: str
    now: int
    hours: Hours  # they end where the project's data does
    grid: Grid
    series: Sequence[Bucket]  # on that grid, with its turning points
    stories: Sequence[Story]
    watched: Collection[str]  # its own phrases, which are in every story
    is_whole: Callable[[Span], bool]  # whether collection was


def decide(scene: Scene, settings: AlertSettings) -> Iterator[Trigger]:
    """Of those that belong to one episode, the one that says most comes first."""
    since = scene.now - settings.recent_hours * HOUR
    for threshold in settings.thresholds:
        if threshold.watch == scene.watch:
            yield from _crossings(scene, threshold, since)
    yield from _onsets(scene, since)
    yield from _turns(scene, since)
    yield from _stories(scene, settings.story_voices, since)


def _onsets(scene: Scene, since: int) -> Iterator[Trigger]:
    figures = (Figure(*surge) for surge in find_surges(scene.hours))
    for span, run in _runs(one for one in figures if one.span[1] > since - _TRACED_SECONDS):
        if span[1] > since:
            strongest: dict[str, Figure] = {}
            for figure in sorted(run, key=lambda one: -one.turn.significance):
                strongest.setdefault(figure.turn.series, figure)
            # As in an episode, a feeling says more than volume.
            ranked = sorted(strongest.values(), key=lambda one: one.turn.series == "volume")
            yield Trigger(kind="onset", mark=episode_mark(scene.watch, span), figures=tuple(ranked))


def _turns(scene: Scene, since: int) -> Iterator[Trigger]:
    """Confirming takes half a day, so what must be recent is the confirmation."""
    pairs = zip(
        find_episodes(scene.series, scene.grid, since),
        find_episodes(scene.series, scene.grid, scene.hours.end),
        strict=True,
    )
    for then, episode in pairs:
        if then.confirmed or not episode.confirmed:
            continue
        span = episode.start, episode.end
        figures = [Figure((time, time + HOUR), turn) for time, turn in episode.turns]
        if not scene.is_whole(span):
            figures = [one for one in figures if not _is_calming(*one.turn[:2])]
        if figures:
            yield Trigger(kind="turn", mark=episode_mark(scene.watch, span), figures=tuple(figures))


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
    topic = f"threshold {series} {kind} {level:g} {threshold.hours}"
    for (start, end), run in _runs(figures):
        if end > since:
            yield Trigger(
                kind="threshold",
                mark=Mark(topic=topic, watch=scene.watch, start=start, end=end),
                episode=None if is_calming else episode_mark(scene.watch, (end - HOUR, end)),
                figures=(run[-1],),
                threshold=threshold,
            )


def _stories(scene: Scene, fewest_voices: int, since: int) -> Iterator[Trigger]:
    hours = scene.hours
    if not len(hours.numbers) or hours.numbers[0] > -48:
        return  # with no earlier day to compare with, every lasting topic is a story
    volumes = {bucket.start: bucket.totals[0] for bucket in scene.series}
    for story in scene.stories[:_STORY_PLACES]:
        start, end = story.first.posted_at, story.peak_at + HOUR
        if story.voices < fewest_voices or end <= since or start < since - _DAY:
            continue
        words = set(story.words).difference(scene.watched)
        hashtags = {tag.hashtag for tag in story.hashtags}.difference(scene.watched)
        # A story that is most of the watch is the watch's episode, seen from another side.
        fills_it = 2 * story.peak_documents >= volumes.get(story.peak_at, 0)
        yield Trigger(
            kind="story",
            mark=story_mark(scene.watch, (start, end), words or set(story.words), hashtags),
            episode=episode_mark(scene.watch, (story.peak_at, end)) if fills_it else None,
            story=story,
        )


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
