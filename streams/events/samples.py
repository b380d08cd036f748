"""Reads a bounded number of a span's documents: of all, or of those tied to some subjects."""

from collections.abc import Mapping, Sequence
from itertools import chain
from math import ceil
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from streams.core.arrays import Flags, Places
from streams.core.grid import Span
from streams.hotwords.sql.batches import MOOD_SQL, Facts, facts_of
from streams.store.clickhouse import Database
from streams.text.batch import CutText
from streams.watches.selection import Selection

# About 200 Chinese characters. A text names its subject early, and a digest goes on to others.
_OPENING = "leftUTF8(body_cut, 320)"
# Each word between tabs, and then the text again with no cut in it.
_SEARCHED = f"""concat(
    '\\t', replaceAll(concat(title_cut, '\\n', {_OPENING}) AS cut, '\\n', '\\t'), '\\t\\n',
    replaceAll(cut, '\\t', '')
)"""


class Tie(NamedTuple):
    """A document needs one hashtag, or words and phrases whose weights add up to 1."""

    hashtags: Sequence[str]
    words: Mapping[str, float]  # that the segmenter must have cut out whole
    phrases: Mapping[str, float]  # that may lie across its cuts


class Sample(NamedTuple):
    facts: Facts
    texts: list[CutText]
    owners: Places  # for each, the first of the ties that holds it
    out_of: int

    @classmethod
    def none(cls) -> "Sample":
        return cls(facts_of([]), [], np.zeros(0, np.intp), 0)

    def joined(self, other: "Sample", wanted: Flags, owner: int) -> "Sample":
        """Adds the wanted documents of another sample of the same span, without repeats."""
        known = set(self.facts.ids)
        more = [at for at in np.flatnonzero(wanted).tolist() if other.facts.ids[at] not in known]
        columns = zip(self.facts, other.facts, strict=True)
        return Sample(
            Facts._make(np.concatenate([own, others[more]]) for own, others in columns),
            self.texts + [other.texts[at] for at in more],
            np.concatenate([self.owners, np.full(len(more), owner)]),
            self.out_of + round(len(more) * other.out_of / max(len(other.texts), 1)),
        )


def sample(
    database: Database, selection: Selection, span: Span, most: int, ties: Sequence[Tie] = ()
) -> Sample:
    """Reads at most `most` documents, in the order of time and id.

    Of too many it is a draw by their ids, in which a document's chance grows with its spread.
    """
    owner, parameters = _owner(ties)
    parameters |= selection.parameters
    source = selection.merged_during(span)
    rows = database.rows(
        f"SELECT posted_at, id, {MOOD_SQL}, title_cut, {_OPENING}, "
        f"hashtags, author, article, {owner} AS owner FROM {source} AND owner > 0 "
        "ORDER BY cityHash64(id) / (1 + toInt64(likes.3) + comments.3 + reposts.3), id "
        f"LIMIT {most:d}",
        **parameters,
    )
    rows = sorted(rows, key=itemgetter(0, 1))
    out_of = len(rows)
    if out_of == most:
        out_of = database.value(f"SELECT count() FROM {source} AND {owner} > 0", **parameters)
    owners = np.array([row[-1] - 1 for row in rows], np.intp)
    return Sample(facts_of(rows), [CutText._make(row[3:-1]) for row in rows], owners, out_of)


def _owner(ties: Sequence[Tie]) -> tuple[str, dict[str, object]]:
    """Returns SQL for the number of a document's tie, from 1, or 0. Hashtags outrank words."""
    weights = [
        {f"\t{word}\t": w for word, w in tie.words.items()} | {**tie.phrases} for tie in ties
    ]
    sought = list(dict.fromkeys(chain(["\0"], *weights)))  # the list may not be empty
    found = (
        f"arrayMap(at -> at > 0, multiSearchAllPositions({_SEARCHED}, {{sought:Array(String)}}))"
    )
    parameters: dict[str, object] = {"sought": sought}
    by_hashtag, by_words = [], []
    for n, (tie, own) in enumerate(zip(ties, weights, strict=True), 1):
        parameters[f"tags{n}"] = list(tie.hashtags)
        parameters[f"weights{n}"] = [ceil(1000 * own.get(one, 0)) for one in sought]
        by_hashtag.append(f"hasAny(hashtags, {{tags{n}:Array(String)}}), {n}")
        by_words.append(f"arrayDotProduct({found}, {{weights{n}:Array(UInt32)}}) >= 1000, {n}")
    return f"multiIf({', '.join(by_hashtag + by_words)}, 0)" if ties else "1", parameters
