"""Several sets of documents as SQL, so that one pass counts them all."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from schemas.settings.watches import ALL
from streams.core.grid import Span
from streams.store.spans import during, seconds_with
from streams.watches.documents import has_clues
from streams.watches.selection import Selection, renamed


class Sets(NamedTuple):
    """They may overlap."""

    numbers: str  # an array, with those of the sets that hold a document
    source: str  # what follows FROM
    parameters: Mapping[str, object]
    times: str  # a condition that all their documents meet
    is_narrowed: bool = False  # to some seconds of those times

    @classmethod
    def of(cls, parts: Sequence[tuple[Selection, Span]]) -> "Sets":
        """They are numbered from 0."""
        each, clues, times = [], [], []
        parameters: dict[str, object] = {}
        for number, (selection, span) in enumerate(parts):
            condition, own = selection.numbered(number)
            times.append(during("posted_at", span))
            each.append(f"({times[-1]} AND {condition})")
            clue = has_clues(selection) if selection.watch == ALL else selection.clue
            clues.append(renamed(clue, number))
            parameters |= own
        numbers = f"arrayFilter((_, held) -> held, range({len(each)}), [{', '.join(each)}])"
        whole = cls(numbers, f"merged WHERE present AND {_any(each)}", parameters, _any(times))
        return whole if "true" in clues else whole.with_clue(_any(clues))

    @classmethod
    def by(cls, number: str, selection: Selection, span: Span) -> "Sets":
        """Parts a selection by the SQL for a number."""
        return cls.of([(selection, span)])._replace(numbers=f"[{number}]")

    def with_clue(self, clue: str) -> "Sets":
        """Keeps the seconds in which some copy meets a condition. A second one would not pay."""
        if self.is_narrowed:
            return self
        seconds = seconds_with(self.times, clue)
        return self._replace(source=f"{self.source} AND {seconds}", is_narrowed=True)


def _any(conditions: Sequence[str]) -> str:
    return f"({' OR '.join(dict.fromkeys(conditions))})"
