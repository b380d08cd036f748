"""The filters that the queries share, and the warnings that come with an answer."""

import warnings
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any, Generic, TypedDict, TypeVar

from moodtide.cli.commands.asking import MOST_ROWS
from moodtide.queries.caveats import gap_warnings
from moodtide.queries.results import Question, Results
from moodtide.queries.typed_times import Time, typed_range
from schemas.errors import InputError
from schemas.settings.watches import ALL, KINDS, Kind
from streams.core.grid import GRAINS, Grain, Span
from streams.watches.selection import Selection

T = TypeVar("T")


class MoodtideWarning(UserWarning):
    """The answer may lack documents, or is not quite the one asked for."""


# Python would show each only once for a line of code. Any filter of the user's comes first.
warnings.simplefilter("always", MoodtideWarning, append=True)


class Filters(TypedDict, total=False):
    """The commands' options. `start` and `end` are --from and --to, so `end` is not included."""

    watch: str | None
    source: str | Iterable[str] | None
    kind: Kind | None
    start: Time | None
    end: Time | None
    every: Grain | None
    limit: int | None


@dataclass(frozen=True)
class Answer(Generic[T]):
    rows: T
    warnings: list[str]

    def warned(self) -> T:
        """The rows, after warning the caller of the method that calls this."""
        for message in self.warnings:
            warnings.warn(message, MoodtideWarning, stacklevel=3)
        return self.rows


@dataclass(frozen=True)
class Asked:
    results: Results
    question: Question

    @classmethod
    def of(
        cls, results: Results, filters: Filters, ends: tuple[str, str] = ("start", "end")
    ) -> "Asked":
        """`ends` are what the person calls the two ends of the range."""
        known = Filters.__annotations__
        if unknown := sorted(filters.keys() - known.keys()):
            raise TypeError(f"There is no filter {unknown[0]!r}. There are: {', '.join(known)}.")
        watch, limit = filters.get("watch"), filters.get("limit")
        if limit is not None and not (isinstance(limit, Integral) and 1 <= limit <= MOST_ROWS):
            raise InputError(f"limit: {limit!r} is not a whole number from 1 to {MOST_ROWS:,}.")
        selection = Selection(
            ALL if watch is None else watch,
            one_of("kind", filters.get("kind"), KINDS),
            several(filters.get("source")),
        )
        results.check(selection)
        zone = results.generation.recipe.zone
        span = typed_range(ends, filters.get("start"), filters.get("end"), zone)
        every = one_of("every", filters.get("every"), GRAINS)
        return cls(results, Question(selection, *span, every, limit and int(limit)))

    def narrowed(self, **selection: Any) -> "Asked":
        """With these fields of its `Selection` set."""
        narrower = replace(self.question.selection, **selection)
        return replace(self, question=replace(self.question, selection=narrower))

    def answer(
        self,
        rows: T,
        span: Span | None = None,
        notes: Iterable[str] = (),
        other_watch: str | None = None,
    ) -> Answer[T]:
        question = self.question
        found = [self.results.backlog_notice(), *notes, *gap_warnings(self.results, question, span)]
        if other_watch is not None:
            other = replace(question, selection=replace(question.selection, watch=other_watch))
            found += gap_warnings(self.results, other, span)
        return Answer(rows, list(filter(None, dict.fromkeys(found))))


def one_of(name: str, value: Any, choices: Collection[T]) -> T | None:
    """In any letter case, as on the command line."""
    for choice in choices:
        if str(value).lower() == choice:
            return choice
    if value is not None:
        raise InputError(f"{name}: {value!r} is not one of {', '.join(map(repr, choices))}.")
    return None


def several(names: str | Iterable[str] | None) -> tuple[str, ...]:
    if names is None:
        return ()
    return (names,) if isinstance(names, str) else tuple(map(str, names))
