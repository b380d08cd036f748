"""Compares the documents and turning points of two generations."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from streams.core.grid import Grain
from streams.store.clickhouse import Database
from streams.store.expired_documents import any_page
from streams.store.spans import FINE_BUCKET

DOCUMENTS_A_QUERY = 500_000  # bounds the engine's memory

_COMPARED = ("posted_at", "copy", "emotion", "scores", "words", "kind", "watches")
# Not by precedence, which `erase` raises where it takes a quotation out.
_DERIVED = (
    "cityHash64(title, text, quoted, url, author) AS copy, "
    "cityHash64(polarity, shares) AS scores, cityHash64(title_cut, body_cut) AS words"
)


@dataclass
class DocumentChanges:
    # gained, lost, retimed, rewritten, rescored, resegmented, rekinded, and unsettled
    counts: Counter[str] = field(default_factory=Counter)
    labels: Counter[tuple[str, str]] = field(default_factory=Counter)  # from, to
    joined: Counter[str] = field(default_factory=Counter)  # by watch
    left: Counter[str] = field(default_factory=Counter)
    unsettled_times: set[int] = field(default_factory=set)


class TurnKey(NamedTuple):
    watch: str
    grain: Grain
    time: int
    series: str
    kind: str


def compare_documents(
    old: Database, new: Database, fence: Mapping[int, int] | None
) -> DocumentChanges:
    """A document with a copy on a page from `fence` on is unsettled: one side may lack it yet."""
    late = "false" if fence is None else any_page("last_pages", ">=", fence)
    parts = 1 + new.value("SELECT count() FROM copies") // DOCUMENTS_A_QUERY
    changes = DocumentChanges()
    for part in range(parts):
        sides = " UNION ALL ".join(
            f"WITH {_DERIVED} "
            f"SELECT '{side}' AS side, id, present, {late} AS late, {', '.join(_COMPARED)} "
            f"FROM {database.name}.merged WHERE cityHash64(id) % {parts:d} = {part:d}"
            for side, database in (("old", old), ("new", new))
        )
        pairs = ", ".join(
            f"anyIf({column}, present AND side = '{side}') AS {side}_{column}"
            for column in _COMPARED
            for side in ("old", "new")
        )
        rows = new.rows(
            f"""
            WITH in_old AND in_new AS in_both
            SELECT
                multiIf(
                    unsettled, ['unsettled'],
                    in_new > in_old, ['gained'],
                    in_old > in_new, ['lost'],
                    arrayFilter((name, differs) -> differs,
                        ['retimed', 'rewritten', 'rescored', 'resegmented', 'rekinded'],
                        [old_posted_at != new_posted_at, old_copy != new_copy,
                            old_scores != new_scores, old_words != new_words, old_kind != new_kind])
                ) AS what,
                if(in_both AND NOT unsettled, (old_emotion, new_emotion), ('', '')) AS labels,
                arrayFilter(w -> NOT unsettled AND NOT has(old_watches, w), new_watches) AS joined,
                arrayFilter(w -> NOT unsettled AND NOT has(new_watches, w), old_watches) AS gone,
                count(),
                groupUniqArrayArrayIf(times, unsettled)
            FROM (
                SELECT max(late) AS unsettled, {pairs},
                    groupArray({FINE_BUCKET}) AS times,
                    max(present AND side = 'old') AS in_old, max(present AND side = 'new') AS in_new
                FROM ({sides}) GROUP BY id
            )
            GROUP BY what, labels, joined, gone
            """
        )
        for what, (was, now), joined, left, documents, times in rows:
            changes.counts.update(dict.fromkeys(what, documents))
            changes.joined.update(dict.fromkeys(joined, documents))
            changes.left.update(dict.fromkeys(left, documents))
            if was != now:
                changes.labels[was, now] += documents
            changes.unsettled_times.update(filter(None, times))
    return changes


def all_turns(database: Database) -> set[TurnKey]:
    sql = f"SELECT {', '.join(TurnKey._fields)} FROM turns WHERE document_kind = 'all'"
    return set(map(TurnKey._make, database.rows(sql)))
