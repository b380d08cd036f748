"""The salient posts of any selection and span, their cues, and its salient features."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from schemas.formats.folding import simplify
from streams.core.grid import Span
from streams.core.labels import EMOTIONS
from streams.emotion.evidence.cues import cues_of, leaning_of
from streams.emotion.evidence.ranking import drawn_hours, most_salient
from streams.emotion.evidence.typical_cues import Features, features_of
from streams.emotion.scoring.scorer import Scorer
from streams.emotion.scoring.stored import stored_scorer
from streams.store.clickhouse import Database
from streams.store.documents import rows_at
from streams.store.generations import Generation
from streams.text.cleaning import scored_words
from streams.text.words import segmenter_for
from streams.watches.coverage import hourly_counts, in_hours
from streams.watches.documents import posts_at, within
from streams.watches.selection import Selection

Post = dict[str, Any]  # as `POST_COLUMNS` names them

_CUED = ("title", "text", "emotion", "polarity")  # all that `with_cues` reads


@dataclass(frozen=True)
class Allowance:
    """How many texts one question may have the model read."""

    listed: int
    an_emotion: int  # for a range's features
    an_episode: int  # for a turn's features


QUICK = Allowance(listed=10_000, an_emotion=200, an_episode=60)
SLOW = Allowance(listed=100, an_emotion=20, an_episode=12)


@dataclass(frozen=True)
class Evidence:
    """Cues are never stored: the generation's own model reads the texts again."""

    project: Database
    generation: Generation
    folder: Path  # the project's, where an encoder is looked for

    @cached_property
    def scorer(self) -> Scorer:
        return stored_scorer(self.project, self.generation, self.folder)

    @property
    def allowance(self) -> Allowance:
        return QUICK if self.scorer.quick else SLOW

    def with_cues(self, rows: Sequence[Post]) -> list[Post]:
        """An unscored post has none. Past the allowance they are not looked for, and are None."""
        scored = [at for at, row in enumerate(rows) if row["polarity"] is not None]
        cues: dict[int, list[str] | None] = dict.fromkeys(scored)
        if scored:
            read = [rows[at] for at in scored[: self.allowance.listed]]
            said = [scored_words(simplify(row["title"]), simplify(row["text"])) for row in read]
            segmenter = segmenter_for(self.generation.analysis.vocabulary)
            found = cues_of(self.scorer, segmenter, said, list(map(_leaning, read)))
            cues.update(zip(scored, found, strict=False))
        return [row | {"cues": cues.get(at, [])} for at, row in enumerate(rows)]

    def salient(self, selection: Selection, span: Span | None, limit: int) -> list[Post]:
        """Returns the most salient posts first, and one of each author and group of copies."""
        database = self.generation.database
        return posts_at(database, most_salient(database, selection, within(span), limit))

    def features(self, selection: Selection, span: Span | None) -> Features:
        """Counts the cues of each emotion's most salient posts."""
        database = self.generation.database
        hours = hourly_counts(database, selection, span)
        drawn = drawn_hours(hours)
        is_sample = len(drawn) < len(hours)
        where = f"{within(span)} AND {in_hours(drawn)}" if is_sample else within(span)
        if selection.emotion or self.scorer.knows_emotions:
            emotions = [selection.emotion] if selection.emotion else EMOTIONS[:-1]
            keys = most_salient(database, selection, where, self.allowance.an_emotion, emotions)
        else:
            keys = most_salient(database, selection, where, self.allowance.listed)
        found = rows_at(database, "documents", ", ".join(_CUED), keys)
        rows = [dict(zip(_CUED, found[id_], strict=True)) for _, id_ in keys if id_ in found]
        features = features_of(self.with_cues(rows))
        features.sampled = sum(map(hours.__getitem__, drawn)) if is_sample else None
        return features


def _leaning(row: Post) -> str:
    return leaning_of(row["emotion"], row["polarity"])
