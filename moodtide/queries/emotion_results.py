"""The questions about why: salient posts with their cues, salient features, explained episodes."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Literal

from moodtide.queries.results import RANKING_LIMIT, Question, Results, Row
from schemas.errors import InputError
from streams.core.labels import EMOTIONS
from streams.emotion.evidence.posts import MOST_SALIENT, Evidence
from streams.emotion.evidence.typical_cues import FEATURES_AN_EMOTION, Feature
from streams.emotion.series.turns import Turn
from streams.events.episodes import EPISODE_REACH, Episode, find_episodes
from streams.events.explanations import Explainer, PhaseSummary
from streams.events.subjects import Subject
from streams.watches.documents import POST_COLUMNS

Order = Literal["newest", "salience"]
ORDERS: tuple[Order, ...] = ("newest", "salience")
CUED_POST_COLUMNS = (*POST_COLUMNS, "cues")
FEATURE_COLUMNS = Feature._fields
EPISODE_TURN_COLUMNS = ("time", "series", "kind", "value", "prominence", "confirmed", "episode")
NONE_SCORED = "No document here is scored, since none has words of its own in Chinese."
_FEATURES_OF_A_TURN = 6


def posts(results: Results, question: Question, order: Order = "newest") -> list[Row]:
    """With their cues. `question.selection.emotion` keeps those of one emotion."""
    evidence = _evidence(results, question)
    if order == "newest":
        return evidence.with_cues(results.posts(question))
    limit = question.limit or RANKING_LIMIT
    if limit > MOST_SALIENT:
        raise InputError(
            f"A list by salience has at most {MOST_SALIENT:,} posts. For more, list the newest "
            "and sort them by their `salience`."
        )
    rows = evidence.salient(question.selection, results.given_span(question), limit)
    return [results.dated(row) for row in evidence.with_cues(rows)]


def features(results: Results, question: Question) -> list[Row]:
    """The cues most typical of each emotion but neutral. The limit is for each."""
    if question.selection.emotion == "neutral":
        raise InputError("Neutral is the lack of an emotion, and has no salient features.")
    found = _evidence(results, question).features(question.selection, results.given_span(question))
    return [one._asdict() for one in found.best(question.limit or FEATURES_AN_EMOTION)]


def turns(results: Results, question: Question) -> list[Row]:
    """Oldest first, each with the `time` of its episode. A limit keeps the latest."""
    return results.latest(question, partial(_turns, results), lambda row: row["time"].timestamp())


def _turns(results: Results, question: Question) -> list[Row]:
    grid, head = results.grid(question), results.head()
    buckets = results.buckets(question, margin=EPISODE_REACH)
    episodes = {time: e.time for e in find_episodes(buckets, grid, head) for time, _ in e.turns}
    start, end = results.span(question)
    return [
        _turn_row(results, bucket.start, turn)
        | {"confirmed": head > bucket.settles_at, "episode": results.moment(episodes[bucket.start])}
        for bucket in buckets
        for turn in bucket.turns
        if grid.number(start) <= grid.number(bucket.start) and bucket.start < end
    ]


def explained(results: Results, question: Question) -> Iterator[Row]:
    """A row for each episode that reaches into the range, oldest first, each made when asked for.

    A limit keeps the latest.
    """
    return explain(results, question, results.episodes(question))


def explain(results: Results, question: Question, episodes: Iterable[Episode]) -> Iterator[Row]:
    """For episodes that `Results.episodes` gave for this question."""
    explainer = Explainer(_evidence(results, question), question.selection, results.grid(question))
    for episode in episodes:
        found = explainer.explain(episode)
        yield {
            "time": results.moment(episode.time),
            "start": results.moment(episode.start),
            "end": results.moment(episode.end),
            "confirmed": episode.confirmed,
            "turns": [_turn_row(results, time, turn) for time, turn in episode.turns],
            "background_days": found.background_days,
            "subjects": [_subject_row(results, *pair) for pair in found.subjects],
            "features": [one._asdict() for one in found.features.best(_FEATURES_OF_A_TURN)],
            **{phase: _phase_row(results, told) for phase, told in found.phases.items()},
        }


def _turn_row(results: Results, time: int, turn: Turn) -> Row:
    return {
        "time": results.moment(time),
        **{key: getattr(turn, key) for key in ("series", "kind", "value", "prominence")},
    }


def _subject_row(results: Results, subject: Subject, post: Row | None) -> Row:
    return {
        "series": subject.move.turn.series,
        "kind": subject.move.turn.kind,
        "share": subject.share,
        "words": subject.words,
        "hashtags": subject.hashtags,
        "post": post and results.dated(post),
    }


def _phase_row(results: Results, told: PhaseSummary) -> Row:
    return {
        "start": results.moment(told.span[0]),
        "end": results.moment(told.span[1]),
        "documents": told.documents,
        "words": [hot._asdict() for hot in told.words],
        "posts": [results.dated(post) for post in told.posts],
    }


def _evidence(results: Results, question: Question) -> Evidence:
    results.check(question.selection)
    evidence = results.evidence
    if emotion := question.selection.emotion:
        if emotion not in EMOTIONS:
            raise InputError(f"There is no emotion {emotion!r}. There are: {', '.join(EMOTIONS)}.")
        if not evidence.scorer.knows_emotions:
            raise InputError(f"These results have polarity only, from {evidence.scorer.name}.")
    return evidence
