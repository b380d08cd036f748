"""Finds the documents that a watch would hold if it were saved.

The engine does it, by the conditions of an unsaved watch. Only `whole_words` takes a segmenter.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from schemas.matcher import Condition, Folded, WordTest
from schemas.settings.watches import ALL, Watch
from streams.core.grid import Key, Span
from streams.store.clickhouse import Database, in_parameters
from streams.store.spans import FINE_BUCKET
from streams.watches.documents import within
from streams.watches.search import unsaved_watch
from streams.watches.selection import Selection

MOST_JUDGED = 20_000  # documents, for whole words

_TEXTS = "tupleElement(folded, 'text'), tupleElement(folded, 'prose')"


class Held(NamedTuple):
    buckets: dict[int, float]  # documents, by the start of their 5 minutes
    examples: list[Key]  # in random order
    is_exact: bool = True


def rule_of(draft: Watch) -> list[Condition]:
    lists = unsaved_watch(draft.any, draft.all, draft.none)
    return [replace(one, whole_words=draft.whole_words) for one in lists]


def selection_of(draft: Watch, rule: Sequence[Condition]) -> Selection:
    """The documents that meet these conditions, and the draft's other limits."""
    parent = draft.parent.name if draft.parent else str(draft.within or ALL)
    limits = Selection(parent, draft.kind, draft.sources)
    if draft.own_text:
        return replace(limits, search=tuple(rule))
    return replace(limits, phrases=tuple(rule))


def held_by(database: Database, draft: Watch, span: Span | None, is_whole: WordTest) -> Held:
    """With no span, undated articles count too, at the time 0."""
    rule = rule_of(draft)
    if not (draft.whole_words and rule):
        return _selected(database, selection_of(draft, rule), span)
    # An unwanted phrase may be a mere piece of a word, so it keeps nobody out yet.
    candidates = selection_of(draft, [one for one in rule if one.wanted])
    rows = database.rows(
        f"SELECT posted_at, id, root_id, {_TEXTS} FROM merged "
        f"WHERE present AND {candidates.at(within(span))} "
        f"ORDER BY cityHash64(id), id LIMIT {MOST_JUDGED:d}",
        **candidates.parameters,
    )
    roots = set() if draft.own_text else {row[2] for row in rows if row[2]}
    met = {
        id_
        for id_, folded in _posts(database, roots)
        if all(one.holds(folded, is_whole) for one in rule)
    }
    keys = [
        (time, id_)
        for time, id_, root, *texts in rows
        if all((one.wanted and root in met) or one.holds(Folded(*texts), is_whole) for one in rule)
    ]
    weight = 1.0
    if len(rows) == MOST_JUDGED:
        weight = sum(_selected(database, candidates, span).buckets.values()) / MOST_JUDGED
    counts = Counter(time // 300 * 300 for time, _ in keys)
    return Held({start: weight * count for start, count in counts.items()}, keys, weight == 1)


def _selected(database: Database, selection: Selection, span: Span | None) -> Held:
    """One pass gives the counts, and an example of each bucket."""
    rows = database.rows(
        f"SELECT {FINE_BUCKET} AS start, count(), "
        "min((cityHash64(id), toUInt32(posted_at), id)) AS example "
        f"FROM merged WHERE present AND {selection.at(within(span))} "
        "GROUP BY start ORDER BY example",
        **selection.parameters,
    )
    return Held({row[0]: row[1] for row in rows}, [(time, id_) for *_, (_, time, id_) in rows])


def _posts(database: Database, ids: set[str]) -> Iterator[tuple[str, Folded]]:
    for some in in_parameters(ids):
        sql = f"SELECT id, {_TEXTS} FROM commented WHERE id IN {{ids:Array(String)}}"
        yield from ((id_, Folded(*texts)) for id_, *texts in database.rows(sql, ids=some))
