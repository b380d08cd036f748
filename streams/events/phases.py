"""Picks the words and posts for the time before, during and after an episode."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, islice, takewhile, zip_longest
from typing import Literal, TypeVar, get_args

import numpy as np

from streams.core.arrays import Flags, Integers, Places
from streams.core.grid import Grain, Grid, Span
from streams.emotion.evidence.salience import one_a_voice
from streams.events.episodes import Episode
from streams.events.moves import Move
from streams.events.subjects import is_digest
from streams.hotwords.counts import History
from streams.hotwords.glossary import Lexicon
from streams.hotwords.ranking import HotWord, rising, top_words
from streams.hotwords.tally import tally
from streams.text.batch import CutText, TextBatch
from streams.text.near_copies import copy_groups

Phase = Literal["before", "during", "after"]
PHASES: tuple[Phase, ...] = get_args(Phase)
WORDS_A_PHASE = 8
_REACH: dict[Grain, int] = {"5m": 24, "1h": 24, "1d": 7}  # buckets before and after
_LEAST_SCORE = 3  # of a rising word
_LEAST_SHARE = 0.02  # of the documents, that hold it,
_FEWEST_DOCUMENTS = 3  # and their number, unless there are only a few
_FEWEST_CARRIERS = 10
_OPENING = 75  # characters, which are about what a reader is shown
_NAMING_WORDS = 2  # of a subject's, in a post's own words. A hashtag counts as one
_IN_PASSING = 0.4  # what a post's weight is multiplied by for each that it lacks

Entry = TypeVar("Entry")


def phase_spans(episode: Episode, grid: Grid) -> dict[Phase, Span]:
    first, last = grid.number(episode.start), grid.number(episode.end)
    return {
        "before": (grid.start(first - _REACH[grid.grain]), episode.start),
        "during": (episode.start, episode.end),
        "after": (episode.end, grid.start(last + _REACH[grid.grain])),
    }


@dataclass(frozen=True)
class Thread:
    """A move, and the words of the subject that accounts for it, if one does."""

    move: Move
    words: Sequence[str] | None
    leads: bool  # whether that is the move of the leading turn
    hashtags: Sequence[str] = ()

    def aboutness(self, text: CutText) -> float:
        """Anyone can add a hashtag, and one word may be there by chance."""
        if is_digest(text):
            return _IN_PASSING ** (_NAMING_WORDS + 1)
        body, words = text.body.replace("\t", "")[:_OPENING], self.words or ()
        held = sum(word in body for word in words) + any(t in text.hashtags for t in self.hashtags)
        return _IN_PASSING ** max(min(_NAMING_WORDS, len(words)) - held, 0)


@dataclass(frozen=True)
class Related:
    """The documents of one phase that belong to an episode's threads."""

    phase: Phase
    threads: Sequence[Thread]
    texts: Sequence[CutText]
    moods: Integers
    owners: Places  # the thread of each

    def words(self, lexicon: Lexicon, background: Sequence[History]) -> Iterator[HotWord]:
        """Yields the best words first. Those of a thread with no subject take every other place."""
        loose = np.array([thread.words is None for thread in self.threads])[self.owners]
        chosen = (list(compress(self.texts, self._relevant & some)) for some in (loose, ~loose))
        return _in_turn(best_words(texts, lexicon, background) for texts in chosen)

    def posts(self, most: int) -> list[int]:
        """Returns places in `texts`: each thread's best in turn, and one for each voice."""
        if not self.texts:
            return []
        numbers = sorted(range(len(self.threads)), key=lambda at: not self.threads[at].leads)
        ranked = _in_turn(map(self._ranked, numbers))
        groups = copy_groups(TextBatch.of(self.texts))
        return list(islice(one_a_voice(ranked, self.texts, groups), most))

    @cached_property
    def _carriers(self) -> Flags:
        each = np.array([thread.move.carriers(self.moods) for thread in self.threads])
        carriers: Flags = each[self.owners, np.arange(len(self.owners))]
        return carriers

    @cached_property
    def _relevant(self) -> Flags:
        """What led to a turn or followed it, such as a report or an apology, may be of any mood.

        A rare emotion can rise with hardly a document that it leads. Then the others tell it too.
        """
        carried = np.bincount(self.owners[self._carriers], minlength=len(self.threads))
        relevant: Flags = self._carriers | (carried < _FEWEST_CARRIERS)[self.owners]
        return relevant | (self.phase != "during")

    def _ranked(self, number: int) -> list[int]:
        """During the episode, a post of another mood is shown only if the thread has no carrier."""
        thread, own = self.threads[number], np.flatnonzero(self.owners == number)
        if self.phase == "during" and self._carriers[own].any():
            own = own[self._carriers[own]]
        aboutness = [thread.aboutness(self.texts[at]) for at in own.tolist()]
        weights = thread.move.weights(self.moods[own]) * aboutness
        ranked: list[int] = own[np.lexsort((-weights, ~self._carriers[own]))].tolist()
        return ranked


def best_words(
    texts: Sequence[CutText], lexicon: Lexicon, background: Sequence[History]
) -> Iterable[HotWord]:
    """Ranks the rising words, or the weightiest where there is no background."""
    if not (texts := [text for text in texts if not is_digest(text)]):
        return ()
    counted = tally(texts, lexicon).counted(0)
    ranked: Iterable[HotWord] = top_words(counted)
    if background:
        ranked = rising(counted, "word", background)
        ranked = takewhile(lambda hot: hot.score >= _LEAST_SCORE, ranked)
    fewest = max(_LEAST_SHARE * len(texts), min(_FEWEST_DOCUMENTS, len(texts) / 4))
    return (hot for hot in ranked if hot.df >= fewest)


def placed_in_time(rankings: Mapping[Phase, Iterator[HotWord]]) -> dict[Phase, list[HotWord]]:
    """Gives each word to one phase, so that before and after add to what the turn tells."""
    placed: dict[Phase, list[HotWord]] = {phase: [] for phase in PHASES}
    taken: list[str] = []
    for phase in ("during", "before", "after"):
        new = (hot for hot in rankings[phase] if not any(_overlap(hot.word, w) for w in taken))
        for hot in islice(new, WORDS_A_PHASE):
            placed[phase].append(hot)
            taken.append(hot.word)
    return placed


def _in_turn(rankings: Iterable[Iterable[Entry]]) -> Iterator[Entry]:
    return (entry for row in zip_longest(*rankings) for entry in row if entry is not None)


def _overlap(one: str, other: str) -> bool:
    return one == other or (not (one + other).isascii() and (one in other or other in one))
