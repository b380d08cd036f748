"""Picks the stories that account for an episode's turning points."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from math import log

import numpy as np

from streams.core.arrays import Places
from streams.core.grid import Grid, Key
from streams.core.labels import EMOTIONS, MOOD
from streams.emotion.series.estimator import Estimator
from streams.emotion.series.turns import Turn
from streams.events.episodes import Episode
from streams.events.moves import Move
from streams.events.story_facts import Draft, best_of
from streams.hotwords.ranking import HotWord, without_pieces
from streams.text.batch import CutText

MOST_SUBJECTS = 3
_AROUND = 3  # buckets to each side of a turning point
_LEAST_SHARE = 0.15  # of a move,
_LEAST_OF_THE_BEST = 1 / 3  # and of the greatest story's share
# Its share of the move, over its share of the documents. Size alone makes no story the cause.
_LEAST_DENSITY = 0.8
_FEWEST_WORDS, _MOST_WORDS = 3, 6
_MOST_HASHTAGS = 8
_MOST_HASHTAGS_OF_A_POST = 6
_FULL_LIFT = 20  # a word that has risen less says less about its document
_NAMING_LIFT = 200  # at which an everyday word is as good as a name
_FOR_A_REPORT = 3  # as much as three more of its words

BestWords = Callable[[Sequence[CutText]], Iterable[HotWord]]


@dataclass(frozen=True)
class Subject:
    story: Draft
    move: Move
    share: float  # of that move
    spoken: Sequence[str] = ()  # the best words of its documents, where it owns too few

    @property
    def words(self) -> list[str]:
        words = (clue.text for clue in self.story.grouping.clues if clue.unit == "word")
        return list(islice(without_pieces(dict.fromkeys([*words, *self.spoken]), str), _MOST_WORDS))

    def named(self, texts: Sequence[CutText], best_words: BestWords) -> "Subject":
        """A story that a hashtag holds together may own no word, as all are its neighbours' too."""
        if len(self.words) >= _FEWEST_WORDS:
            return self
        own = [texts[at] for at in self.story.grouping.documents.tolist()]
        return replace(self, spoken=[hot.word for hot in islice(best_words(own), _MOST_WORDS)])

    @property
    def hashtags(self) -> list[str]:
        return list(self.story.hashtags)[:_MOST_HASHTAGS]

    def ties(self, is_known: Callable[[str], bool], watched: Collection[str]) -> dict[str, float]:
        """A document is tied to it by a hashtag, or by words whose weights here add up to 1.

        That takes half its words, as they weigh in its own documents, or else its name. The words
        that are `watched` for are in every document, and count only if nothing else does.
        """
        grouping = self.story.grouping
        shares, lifts = {}, {}
        for clue, holding in zip(grouping.clues, grouping.clue_documents, strict=True):
            if clue.unit == "word" and clue.lift > 1:
                shares[clue.text], lifts[clue.text] = holding / len(grouping.documents), clue.lift
        words = [word for word in self.words if word in lifts]
        if (own := [word for word in words if word not in watched]) or self.hashtags:
            words = own
        weights = {word: shares[word] * min(1, log(lifts[word], _FULL_LIFT)) for word in words}
        half = sum(weights.values()) / 2

        def is_name(word: str) -> bool:
            everyday = len(word) == 2 and is_known(word)
            return shares[word] >= 0.5 and lifts[word] >= (_NAMING_LIFT if everyday else _FULL_LIFT)

        return {word: 1 if is_name(word) else round(weights[word] / half, 6) for word in words}

    def best_post(self, texts: Sequence[CutText]) -> Key:
        """The document of the move's mood that best says what happened.

        A story may run on for weeks, and what came after the turn cannot have caused it.
        """
        grouping, window = self.story.grouping, self.story.window
        documents, words, showing = grouping.documents, self.words, self._showing
        merit = grouping.fit + np.array(
            [_merit(texts[at], words) for at in documents.tolist()], int
        )
        spread = window.moods[documents, MOOD.index("spread")]
        focused = np.array([not is_digest(texts[at]) for at in documents.tolist()])
        timely = window.times[documents] < self.move.span[1]
        merits = spread, merit, grouping.tagged, showing, self.story.sure & focused, timely
        return window.key(documents[best_of(*merits, showing > 0)])

    @property
    def _showing(self) -> Places:
        """Grades its documents by the move's mood. A rise in volume has the story's own."""
        story, turn = self.story, self.move.turn
        if turn.series == "volume":
            return story.showing(story.feeling)
        if turn.series in EMOTIONS and turn.kind == "peak":
            return story.showing(turn.series)
        return self.move.carriers(story.window.moods[story.grouping.documents]).astype(np.intp)


def is_digest(text: CutText) -> bool:
    """Whether it lists many topics, so that its words and its mood are of other things."""
    return len(text.hashtags) > _MOST_HASHTAGS_OF_A_POST


def moves_of(episode: Episode, grid: Grid, estimator: Estimator) -> list[Move]:
    """Returns the leading turn, and every rise of an emotion or of volume.

    The others follow from those.

    A fall in volume is left out: what is missing has no words.
    """
    return [
        Move(turn, grid.spans([grid.number(time)], _AROUND, _AROUND)[0], estimator)
        for place, (time, turn) in enumerate(episode.turns)
        if (_is_rise(turn) or not place) and (turn.series, turn.kind) != ("volume", "trough")
    ]


def subjects_of(stories: Sequence[Draft], moves: Sequence[Move]) -> list[Subject]:
    """Returns each move's greatest story, and then the lesser ones.

    A story is the subject of one move.
    """
    ranked = [
        (place, subject)
        for move in moves
        for place, subject in enumerate(_accounting_for(move, stories))
    ]
    subjects: dict[int, Subject] = {}
    for _, subject in sorted(ranked, key=lambda pair: pair[0]):
        subjects.setdefault(id(subject.story), subject)
    return list(subjects.values())[:MOST_SUBJECTS]


def _merit(text: CutText, words: Sequence[str]) -> int:
    """Anyone can add a hashtag, so the words count again where the text itself has them."""
    headline = text.title.partition("\n")[0]
    said = f"{headline}\n{text.body}".replace("\t", "")
    held = sum(word in said for word in words)
    return held + (_FOR_A_REPORT if headline and held else 0)


def _is_rise(turn: Turn) -> bool:
    return turn.kind == "peak" and turn.series not in ("polarity", "neutral")


def _accounting_for(move: Move, stories: Sequence[Draft]) -> Iterator[Subject]:
    if not stories:
        return
    window = stories[0].window
    parts = move.parts(window.times, window.moods)
    counted = parts != 0
    found = []
    for story in stories:
        documents = story.grouping.documents
        share = round(float(parts[documents].sum()), 6)
        if share >= _LEAST_DENSITY * counted[documents].sum() / max(counted.sum(), 1):
            found.append(Subject(story, move, min(share, 1)))
    least = max(_LEAST_SHARE, _LEAST_OF_THE_BEST * max((one.share for one in found), default=0))
    yield from sorted((one for one in found if one.share >= least), key=lambda one: -one.share)
