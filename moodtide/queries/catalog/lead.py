"""Say which of two watches moves first, in at most one row.

An open range is all the time that both watches cover. Phrases to match narrow only the first.
"""

from dataclasses import replace
from itertools import permutations
from typing import Annotated

from msgspec import Meta

from moodtide.queries.comparison import (
    LONGEST_RANGE,
    ComparisonRequest,
    asked_buckets,
    check_length,
    chosen_series,
    extents_of,
    in_both,
    series_in,
    span_of,
    why_nothing,
)
from moodtide.queries.registry import Answer, Row, query
from moodtide.queries.results import Results
from moodtide.queries.types import Moment
from schemas.errors import InputError
from schemas.settings.watches import ALL
from streams.emotion.similarity.leads import FEWEST_SHARED, find_lead, longest_lead
from streams.emotion.similarity.normalized import (
    normalize,
)


class LeadRequest(ComparisonRequest, frozen=True, kw_only=True):
    against: Annotated[str, Meta(description="The watch to compare with.")]


class LeadRow(Row, frozen=True, kw_only=True):
    """A lead is the buckets by which `watch` is ahead. It is null if no relation is clear."""

    watch: str
    against: str
    start: Moment
    end: Moment
    series: list[str]
    related: bool
    leader: str | None
    lead: int | None
    lead_least: int | None
    lead_most: int | None
    correlation: float | None
    reach: int


@query(LeadRequest, LeadRow, without=("event",))
def lead(results: Results, request: LeadRequest) -> Answer[LeadRow]:
    against, series = request.against, request.series
    answer = Answer(LeadRow, watches=[request.watch, against])
    grid = results.grid(request)
    pair = request.selection, replace(request.selection, watch=against, phrases=())
    if pair[0] == pair[1]:
        raise InputError(
            f"The watch {against!r} cannot lead itself. Give another --watch, or --match."
        )
    extents = extents_of(results, grid, *pair)
    if not (
        extents and (numbers := asked_buckets(request, grid, in_both(*extents), LONGEST_RANGE))
    ):
        answer.notes = lambda _: why_nothing(results, *pair)
        return answer
    check_length(numbers, grid, FEWEST_SHARED)
    buckets = {one: series_in(results, one, grid, numbers) for one in pair}
    chosen = chosen_series(series, buckets)
    found = find_lead(*(normalize(some, grid, numbers, chosen) for some in buckets.values()))
    clear = found if found and found.clear else None
    answer.span = span_of(grid, numbers)
    start, end = map(results.moment, answer.span)
    names = request.subject, against
    row = LeadRow(
        watch=names[0],
        against=against,
        start=start,
        end=end,
        series=list(chosen),
        related=bool(clear),
        leader=names[clear.buckets < 0] if clear and clear.buckets else None,
        lead=clear.buckets if clear else None,
        lead_least=clear.least if clear else None,
        lead_most=clear.most if clear else None,
        correlation=round(found.correlation, 3) if found else None,
        reach=longest_lead(len(numbers)),
    )
    answer.rows = [row]
    if clear and (nested := _nested(results, request)):
        inner, outer = nested
        answer.warnings.append(
            f"{inner!r} lies within {outer!r}, and that alone makes them move together."
        )
    return answer


def _nested(results: Results, request: LeadRequest) -> tuple[str, str] | None:
    """The inner watch and the outer, if one holds all of the other's documents."""
    watches = results.generation.analysis.watches
    around = {watch.name: {ALL, *(outer.name for outer in watch.line)} for watch in watches}
    if request.selection.phrases:
        around[request.subject] = {ALL, request.watch, *around.get(request.watch, ())}
    pairs = permutations([request.subject, request.against], 2)
    return next(((inner, outer) for inner, outer in pairs if outer in around.get(inner, ())), None)
