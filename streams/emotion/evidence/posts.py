"""The salient posts of any selection and span, their cues, and its salient features."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

from schemas.formats.folding import simplify
from streams.core.grid import Key, Span
from streams.core.labels import EMOTIONS, SCALE
from streams.emotion.evidence.cues import cues_of, leaning_of
from streams.emotion.evidence.salience import one_a_voice
from streams.emotion.evidence.typical_cues import Features, features_of
from streams.emotion.scoring.scorer import Scorer
from streams.emotion.scoring.stored import stored_scorer
from streams.store.clickhouse import Database
from streams.store.documents import rows_at
from streams.store.generations import Generation
from streams.text.batch import CutText, TextBatch
from streams.text.cleaning import scored_words
from streams.text.near_copies import copy_groups
from streams.text.words import segmenter_for
from streams.watches.documents import Order, posts_at, selected_keys, within
from streams.watches.selection import Selection

Post = dict[str, Any]  # as `POST_COLUMNS` names them

MOST_SALIENT = 10_000  # posts in one list
_MOST_CANDIDATES = 2 * MOST_SALIENT  # among which copies and repeats are passed over
_FEWEST_CANDIDATES = 200
_COMPARED_CHARACTERS = 1000  # of a cut text, to tell whether it is a copy
_MOST_SALIENT_FIRST = Order((f"-toInt64(round(ifNull(salience, 0) * {SCALE:d}))", "posted_at"))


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
        candidates = max(2 * limit, _FEWEST_CANDIDATES)
        while True:
            keys, texts = _most_salient(database, selection, span, candidates)
            if not keys:
                return []
            distinct = one_a_voice(range(len(keys)), texts, copy_groups(TextBatch.of(texts)))
            best = [keys[at] for at in islice(distinct, limit)]
            if len(best) == limit or len(keys) < candidates or candidates >= _MOST_CANDIDATES:
                return posts_at(database, best)
            candidates = min(10 * candidates, _MOST_CANDIDATES)

    def features(self, selection: Selection, span: Span | None) -> Features:
        """Counts the cues of each emotion's most salient posts."""
        most = self.allowance.an_emotion
        if selection.emotion or self.scorer.knows_emotions:
            emotions = [selection.emotion] if selection.emotion else EMOTIONS[:-1]
            lists = [self.salient(replace(selection, emotion=e), span, most) for e in emotions]
        else:
            lists = [self.salient(selection, span, self.allowance.listed)]
        return features_of(row for rows in lists for row in self.with_cues(rows))


def _leaning(row: Post) -> str:
    return leaning_of(row["emotion"], row["polarity"])


def _most_salient(
    database: Database, selection: Selection, span: Span | None, limit: int
) -> tuple[list[Key], list[CutText]]:
    """Returns the most salient documents, with the start of their words.

    Ties go to the earliest.
    """
    where = f"{within(span)} AND salience IS NOT NULL"
    keys = selected_keys(database, selection, where, _MOST_SALIENT_FIRST, limit)
    starts = (f"leftUTF8({cut}, {_COMPARED_CHARACTERS:d})" for cut in ("title_cut", "body_cut"))
    found = rows_at(database, "merged", f"{', '.join(starts)}, author, article", keys)
    keys = [key for key in keys if key[1] in found]
    rows = (found[id_] for _, id_ in keys)
    return keys, [CutText(title, body, (), *about) for title, body, *about in rows]
