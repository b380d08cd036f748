"""Several sets of documents as SQL, so that one pass counts them all."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from streams.core.grid import Span
from streams.store.spans import during
from streams.watches.selection import Selection


class Sets(NamedTuple):
    """They may overlap."""

    numbers: str  # an array, with those of the sets that hold a document
    source: str  # what follows FROM
    parameters: Mapping[str, object]

    @classmethod
    def of(cls, parts: Sequence[tuple[Selection, Span]]) -> "Sets":
        """They are numbered from 0."""
        each = []
        parameters: dict[str, object] = {}
        for number, (selection, span) in enumerate(parts):
            condition, own = selection.numbered(number)
            each.append(f"({during('posted_at', span)} AND {condition})")
            parameters |= own
        numbers = f"arrayFilter((_, held) -> held, range({len(each)}), [{', '.join(each)}])"
        return cls(numbers, f"merged WHERE present AND ({' OR '.join(each)})", parameters)

    @classmethod
    def by(cls, number: str, selection: Selection, span: Span) -> "Sets":
        """Parts a selection by the SQL for a number."""
        return cls(f"[{number}]", selection.merged_during(span), selection.parameters)
