"""Explains episodes of any selection: their subjects, and the words and posts of each phase."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from schemas.formats.folding import fold
from streams.core.grid import Grid, Key, Span
from streams.emotion.evidence.posts import Evidence, Post
from streams.emotion.evidence.typical_cues import Features, features_of
from streams.emotion.series.stored_estimators import estimator_of
from streams.events.clues import clues_of, sight
from streams.events.episodes import Episode
from streams.events.grouping import Sightings
from streams.events.moves import Move
from streams.events.phases import (
    PHASES,
    Phase,
    Related,
    Thread,
    best_words,
    phase_spans,
    placed_in_time,
)
from streams.events.samples import Sample, Tie, sample
from streams.events.story_facts import Documents, Draft
from streams.events.subjects import Subject, moves_of, subjects_of
from streams.hotwords.counter import Counter
from streams.hotwords.counts import History
from streams.hotwords.ranking import HotWord
from streams.hotwords.tally import tally
from streams.hotwords.windows import background_days
from streams.text.language import HAN
from streams.watches.documents import posts_at
from streams.watches.selection import Selection

_MOST_FOR_SUBJECTS = 3000  # documents that are read
_MOST_TIED = 600
_MOST_EARLIER = 1500
_POSTS: dict[Phase, int] = {"before": 3, "during": 5, "after": 3}
_THINNEST_BACKGROUND = 5000  # voices of words, which some 200 posts have
_CHINESE = re.compile(f"[{HAN}]")


class PhaseSummary(NamedTuple):
    span: Span
    documents: int  # that are related
    words: list[HotWord]
    posts: list[Post]


@dataclass(frozen=True)
class Explanation:
    subjects: list[tuple[Subject, Post | None]]  # each with the post that tells it best
    phases: dict[Phase, PhaseSummary]
    features: Features
    background_days: int  # that its words were compared with


class Explainer:
    """Asked about episodes in order of time, it reads each day of their background once."""

    def __init__(self, evidence: Evidence, selection: Selection, grid: Grid) -> None:
        self._evidence, self._selection, self._grid = evidence, selection, grid
        self._database = evidence.generation.database
        # Only whole watches have their days stored, and a kind or a source may be most of them.
        self._of_watch = Counter(evidence.generation, selection.topic)
        self._of_all = Counter(evidence.generation, Selection())
        self._estimator = estimator_of(evidence.generation, selection.watch)
        self._segmenter = self._of_all.segmenter
        self._watched = {
            fold(phrase)
            for watch in evidence.generation.analysis.watches
            if watch.name == selection.watch
            for one in watch.line
            for phrase in one.any + one.all
        }.union(*(one.phrases for one in selection.phrases if one.wanted))

    def explain(self, episode: Episode, with_features: bool = True) -> Explanation:
        spans, moves = (
            phase_spans(episode, self._grid),
            moves_of(episode, self._grid, self._estimator),
        )
        if not moves:
            return Explanation(
                [], {p: PhaseSummary(spans[p], 0, [], []) for p in PHASES}, Features(), 0
            )
        days = self._earlier_days(spans["during"])
        background = days + (self._earlier_hours(episode.start) if _is_thin(days) else [])
        whole = sample(self._database, self._selection, spans["during"], _MOST_FOR_SUBJECTS)
        subjects = [
            one.named(whole.texts, lambda texts: best_words(texts, self._segmenter, background))
            for one in subjects_of(self._stories(whole, background), moves)
        ]
        samples, threads = self._related(spans, subjects, whole, moves[0])
        related = {
            phase: Related(phase, threads, some.texts, some.facts.moods, some.owners)
            for phase, some in samples.items()
        }
        words = placed_in_time({p: related[p].words(self._segmenter, background) for p in PHASES})
        for_features = self._evidence.allowance.an_episode if with_features else 0
        most = _POSTS | {"during": max(for_features, _POSTS["during"])}
        keys = {p: [_key(samples[p], at) for at in related[p].posts(most[p])] for p in PHASES}
        best = [subject.best_post(whole.texts) for subject in subjects]
        shown = {p: keys[p][: _POSTS[p]] for p in PHASES}
        found = self._read([*best, *chain(*shown.values())], keys["during"])

        def rows(some: Sequence[Key]) -> list[Post]:
            return [found[id_] for _, id_ in some if id_ in found]

        return Explanation(
            [(one, found.get(id_)) for one, (_, id_) in zip(subjects, best, strict=True)],
            {
                p: PhaseSummary(spans[p], samples[p].out_of, words[p], rows(shown[p]))
                for p in PHASES
            },
            features_of(rows(keys["during"])) if with_features else Features(),
            len(days),
        )

    def _earlier_days(self, span: Span) -> list[History]:
        """A watch that slept until its event has too little of a past to compare with."""
        days = background_days(span, self._grid.zone)
        own = self._of_watch.history(days)
        return self._of_all.history(days) if _is_thin(own) else own

    def _earlier_hours(self, start: int) -> list[History]:
        """Returns the day's earlier hours, which are all the past that a first day has."""
        days = self._of_all.days
        span = days.start(days.number(start)), start
        if not (texts := sample(self._database, Selection(), span, _MOST_EARLIER).texts):
            return []
        history = tally(texts, self._segmenter).counted(0).history
        return [history] if history.voices["word"].total else []

    def _stories(self, whole: Sample, background: Sequence[History]) -> list[Draft]:
        if not whole.texts:
            return []
        found = tally(whole.texts, self._segmenter)
        counted = found.counted(whole.facts.newest)
        clues = clues_of(counted, "hashtag", background) + clues_of(counted, "word", background)
        window = Documents(whole.facts.times, whole.facts.ids, found.groups, whole.facts.moods)
        return [Draft(one, window) for one in Sightings(clues, *sight(clues, found)).stories()]

    def _related(
        self,
        spans: dict[Phase, Span],
        subjects: Sequence[Subject],
        whole: Sample,
        leading: Move,
    ) -> tuple[dict[Phase, Sample], list[Thread]]:
        """Samples each phase's documents for the subjects.

        Where no story accounts for the leading turn, all documents of its mood stand in.
        """
        threads = [
            Thread(one.move, one.words, one.move == leading, one.hashtags) for one in subjects
        ]
        samples = dict.fromkeys(PHASES, Sample.none())
        if ties := list(map(self._tie, subjects)):
            for phase, span in spans.items():
                samples[phase] = sample(self._database, self._selection, span, _MOST_TIED, ties)
        if not any(thread.leads for thread in threads):
            carriers = leading.carriers(whole.facts.moods)
            samples["during"] = samples["during"].joined(whole, carriers, len(threads))
            threads.append(Thread(leading, None, leads=True))
        return samples, threads

    def _tie(self, subject: Subject) -> Tie:
        is_known = self._segmenter.is_known
        weights = subject.ties(is_known, self._watched)
        phrases = {
            w: weights[w] for w in weights if _CHINESE.search(w) and (len(w) > 2 or not is_known(w))
        }
        return Tie(subject.hashtags, {w: weights[w] for w in weights if w not in phrases}, phrases)

    def _read(self, shown: Sequence[Key], for_features: Sequence[Key]) -> dict[str, Post]:
        """Cues take time, and a neutral post adds no feature."""
        rows = posts_at(self._database, list(dict.fromkeys([*shown, *for_features])))
        ids = {id_ for _, id_ in shown}
        wanted = [row for row in rows if row["id"] in ids or row["emotion"] != "neutral"]
        return {row["id"]: row for row in self._evidence.with_cues(wanted)}


def _is_thin(background: Sequence[History]) -> bool:
    return sum(day.voices["word"].total for day in background) < _THINNEST_BACKGROUND


def _key(some: Sample, at: int) -> Key:
    return int(some.facts.times[at]), some.facts.ids[at]
