"""Group the turning points into episodes, and explain each.

Every episode that reaches into the range is given whole, oldest first, with the words and posts
behind it. A limit keeps the latest.
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from moodtide.queries.catalog.features import FeatureRow
from moodtide.queries.catalog.hot import WordRow
from moodtide.queries.catalog.posts import PostRow, post_row
from moodtide.queries.catalog.trend import buckets_of
from moodtide.queries.catalog.turns import Extremum, extrema, why_no_turns
from moodtide.queries.registry import Answer, Row, query
from moodtide.queries.request import Request
from moodtide.queries.results import Results
from moodtide.queries.types import Moment, Series
from streams.emotion.series.turns import Direction
from streams.events.bursts.event import Event
from streams.events.bursts.reading import events_of, turns_after
from streams.events.episodes import EPISODE_REACH, Episode, find_episodes
from streams.events.explanations import Explainer, PhaseSummary
from streams.watches.selection import Selection

_FEATURES_OF_A_TURN = 6
_EVENTS_TRIED = 3  # those with the most documents in an episode


class SubjectRow(Row, frozen=True, kw_only=True):
    """A story that accounts for a share of one turn."""

    series: Series
    kind: Direction
    share: float
    words: Sequence[str]
    hashtags: Sequence[str]
    post: PostRow | None


class EventName(Row, frozen=True, kw_only=True):
    id: str
    headline: str


class PhaseRow(Row, frozen=True, kw_only=True):
    start: Moment
    end: Moment
    documents: int
    words: list[WordRow]
    posts: list[PostRow]


class EpisodeRow(Row, frozen=True, kw_only=True):
    time: Moment
    start: Moment
    end: Moment
    confirmed: bool
    turns: list[Extremum]  # the leading one first
    events: list[EventName]  # that account for any of its turns
    background_days: int
    subjects: list[SubjectRow]
    features: list[FeatureRow]
    before: PhaseRow
    during: PhaseRow
    after: PhaseRow

    @property
    def phases(self) -> dict[str, PhaseRow]:
        return {"before": self.before, "during": self.during, "after": self.after}


class ExplanationRequest(Request, frozen=True, kw_only=True):
    episodes: Sequence[Episode]


@query(Request, EpisodeRow, most_served=20, usually_served=5)
def episodes(results: Results, request: Request) -> Answer[EpisodeRow]:
    rows = _explained(results, request, episodes_of(results, request))
    return Answer(EpisodeRow, rows, notes=partial(why_no_turns, results, request))


@query(ExplanationRequest, EpisodeRow)
def explanation(results: Results, request: ExplanationRequest) -> Answer[EpisodeRow]:
    """For a caller that chooses its own episodes, such as the strongest or one not yet stored."""
    return Answer(EpisodeRow, _explained(results, request, request.episodes))


def episodes_of(results: Results, request: Request) -> list[Episode]:
    """Finding them is quick, and explaining them is not."""
    return results.latest(request, _reaching_in, lambda episode: episode.time)


def _reaching_in(results: Results, request: Request) -> list[Episode]:
    start, end = request.span
    buckets = buckets_of(results, request, margin=EPISODE_REACH)
    near = find_episodes(buckets, results.grid(request), results.head())
    return [episode for episode in near if episode.start < end and start < episode.end]


def _explained(
    results: Results, request: Request, chosen: Sequence[Episode]
) -> Iterator[EpisodeRow]:
    explainer = Explainer(results.evidence, request.selection, results.grid(request))
    for episode in chosen:
        with ThreadPoolExecutor(1) as pool:  # this is nearly all the engine's work
            events = pool.submit(_events_behind, results, request.selection, episode)
            found = explainer.explain(episode)
        yield EpisodeRow(
            time=results.moment(episode.time),
            start=results.moment(episode.start),
            end=results.moment(episode.end),
            confirmed=episode.confirmed,
            turns=extrema(results, episode.turns),
            events=[EventName(id=one.id, headline=one.headline) for one in events.result()],
            background_days=found.background_days,
            subjects=[
                SubjectRow(
                    series=subject.move.turn.series,
                    kind=subject.move.turn.kind,
                    share=subject.share,
                    words=subject.words,
                    hashtags=subject.hashtags,
                    post=post_row(results, post) if post else None,
                )
                for subject, post in found.subjects
            ],
            features=[
                FeatureRow(**one._asdict()) for one in found.features.best(_FEATURES_OF_A_TURN)
            ],
            **{name: _phase_row(results, phase) for name, phase in found.phases.items()},
        )


def _events_behind(results: Results, selection: Selection, episode: Episode) -> list[Event]:
    """Only a whole watch's events are stored, and have ids that can be followed."""
    if selection != Selection(selection.watch):
        return []
    generation, start, end = results.generation, episode.start, episode.end
    moves = {(turn.series, turn.kind) for _, turn in episode.turns}
    near = sorted(
        events_of(generation, selection, (start, end)),
        key=lambda event: -sum(start <= time < end for time, _ in event.documents),
    )
    return [
        event
        for event in near[:_EVENTS_TRIED]
        if any(
            start <= time < end and (turn.series, turn.kind) in moves
            for time, turn in turns_after(generation, selection, event)
        )
    ]


def _phase_row(results: Results, phase: PhaseSummary) -> PhaseRow:
    return PhaseRow(
        start=results.moment(phase.span[0]),
        end=results.moment(phase.span[1]),
        documents=phase.documents,
        words=[WordRow(**hot._asdict()) for hot in phase.words],
        posts=[post_row(results, post) for post in phase.posts],
    )
