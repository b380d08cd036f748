"""What `similar` and `lead` share: the buckets and the series in which watches are compared."""

from collections.abc import Mapping, Sequence
from typing import Annotated

from msgspec import Meta

from moodtide.queries.caveats import nothing_found
from moodtide.queries.request import Request
from moodtide.queries.results import Results
from moodtide.queries.types import Series
from schemas.errors import InputError
from streams.core.grid import Grid, Span
from streams.emotion.series.buckets import Bucket
from streams.emotion.series.refresh import series_of
from streams.emotion.similarity.normalized import (
    MOOD,
    SERIES,
    value_of,
)
from streams.watches.selection import Selection

LONGEST_RANGE = 10_000  # buckets


class ComparisonRequest(Request, frozen=True, kw_only=True):
    series: Annotated[
        tuple[Series, ...], Meta(description="What to compare, in place of the five emotions.")
    ] = ()


def why_nothing(results: Results, *selections: Selection) -> list[str]:
    each = list(dict.fromkeys(selections))
    empty = [one for one in each if not results.extent(one)]
    return [nothing_found(results, one) for one in empty or each]


def extents_of(results: Results, grid: Grid, *selections: Selection) -> list[range]:
    """The numbers of each one's buckets; nothing unless all have some."""
    for selection in selections:
        results.check(selection)
    spans = [span for selection in selections if (span := results.extent(selection))]
    numbers = [range(grid.number(start), grid.number(end - 1) + 1) for start, end in spans]
    return numbers if len(numbers) == len(selections) else []


def asked_buckets(request: Request, grid: Grid, stored: range, usual_length: int) -> range:
    """The stored buckets that the range reaches into."""
    end = min(grid.number(request.end - 1) + 1, stored.stop) if request.end else stored.stop
    start = grid.number(request.start) if request.start else end - usual_length
    return in_both(range(start, end), stored)


def check_length(numbers: range, grid: Grid, shortest: int) -> None:
    has = f"The documents of this range span {len(numbers):,} × {grid.grain}"
    if len(numbers) < shortest:
        raise InputError(
            f"{has}, and {shortest} buckets are the fewest to compare. "
            "Widen the range, or shorten --every."
        )
    if len(numbers) > LONGEST_RANGE:
        raise InputError(
            f"{has}, and {LONGEST_RANGE:,} buckets are the most to compare. "
            "Narrow the range, or lengthen --every."
        )


def chosen_series(
    series: Sequence[str], buckets: Mapping[Selection, list[Bucket]]
) -> tuple[str, ...]:
    """Unless told, the finest that all have: a scorer may know only polarity, or no Tibetan."""

    def lacking(name: str) -> list[str]:
        return [
            f"The watch {selection.watch!r}{' with these phrases' if selection.phrases else ''}"
            for selection, some in buckets.items()
            if some and all(value_of(bucket, name) is None for bucket in some)
        ]

    for name in series:
        if watches := lacking(name):
            cause = "no scored document" if watches[0] in lacking("polarity") else "polarity only"
            raise InputError(f"{watches[0]} has {cause} here, and so no {name}.")
    if series:
        return tuple(name for name in SERIES if name in series)
    return next(names for names in (MOOD, ("polarity",), ("volume",)) if not lacking(names[0]))


def series_in(results: Results, selection: Selection, grid: Grid, numbers: range) -> list[Bucket]:
    return series_of(results.generation, selection, grid.grain, span_of(grid, numbers))


def in_both(one: range, other: range) -> range:
    return range(max(one.start, other.start), min(one.stop, other.stop))


def span_of(grid: Grid, numbers: range) -> Span:
    return grid.start(numbers.start), grid.start(numbers.stop)
