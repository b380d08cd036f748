"""Find the episodes most like a range: by default, like the watch's latest episode.

A distance of 0 is the same course, and 1 is no closer than a flat line.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Annotated

from msgspec import Meta

from moodtide.queries.catalog.episodes import episodes_of
from moodtide.queries.comparison import (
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
from moodtide.queries.registry import JSON_ONLY, Answer, Row, query
from moodtide.queries.request import RANKING_LIMIT, Request
from moodtide.queries.results import Results
from moodtide.queries.types import Moment
from schemas.errors import InputError
from streams.core.grid import Grain, Grid, Span
from streams.emotion.series.buckets import Bucket
from streams.emotion.similarity.normalized import (
    NormalizedSeries,
    in_own_unit,
    normalize,
)
from streams.emotion.similarity.similar import Match, Target, find_similar
from streams.events.episodes import Episode
from streams.hotwords.sql.hashtags import commonest_hashtags
from streams.watches.selection import Selection

CLOSE = 0.35  # a distance up to this is a likeness that the eye would grant

# In buckets:
SHORTEST_RANGE = 4
LONGEST_HISTORY = 100_000
_USUAL_RANGE = 24
_AROUND_AN_EPISODE: dict[Grain, int] = {"5m": 4, "1h": 4, "1d": 0}

_HASHTAGS_COUNTED, _HASHTAGS_GIVEN = 30, 3
_ENOUGH_FOR_HASHTAGS = 3000  # documents of a match


class SimilarRequest(ComparisonRequest, frozen=True, kw_only=True):
    within: Annotated[
        str | None, Meta(description="Search this watch's history instead, whatever is matched.")
    ] = None


class MatchRow(Row, frozen=True, kw_only=True):
    watch: str
    start: Moment
    end: Moment
    distance: float
    stretch: float
    size: float
    documents: int
    hashtags: list[str]
    shape: Annotated[list[float | None], JSON_ONLY]


@dataclass(frozen=True)
class Comparison:
    target: MatchRow
    matches: list[MatchRow]  # the closest first
    series: tuple[str, ...]  # those compared
    main_series: str  # the one in which the target moves most; each row's `shape` is of it
    watch: str  # whose history was searched
    span: Span
    is_episode: bool  # whether the target is the latest episode, for want of a range
    is_flat: bool  # whether it moves little more than sampling noise would make it
    best_is_flat: bool  # the same of the closest match, whose documents may be far fewer


@dataclass
class Likenesses(Answer[MatchRow]):
    search: Comparison | None = None


@query(SimilarRequest, MatchRow, most_served=100, without=("event",))
def similar(results: Results, request: SimilarRequest) -> Likenesses:
    own = request.selection
    other = own if request.within is None else replace(own, watch=request.within, phrases=())
    answer = Likenesses(MatchRow, watches=[own.watch, other.watch])
    if not (found := _search(results, request, other)):
        answer.notes = lambda _: why_nothing(results, own, other)
        return answer
    answer.search, answer.rows, answer.span, answer.notes = found, found.matches, found.span, _notes
    if found.is_flat:
        answer.warnings.append(
            "The target moves little more than sampling noise, so a likeness may be chance."
        )
    elif found.best_is_flat and found.matches[0].distance <= CLOSE:
        answer.warnings.append(
            "The closest match moves little more than its own sampling noise, and may be chance."
        )
    return answer


def _notes(rows: Sequence[MatchRow]) -> Iterator[str]:
    if not rows:
        yield "Nothing outside the target is more like it than a flat line is."
    elif rows[0].distance > CLOSE:
        yield f"None is close, which takes a distance of {CLOSE} or less."


def _search(results: Results, request: SimilarRequest, other: Selection) -> Comparison | None:
    """None where either watch has no document."""
    grid = results.grid(request)
    own, series = request.selection, request.series
    if not (extents := extents_of(results, grid, own, other)):
        return None
    stored = range(min(one.start for one in extents), max(one.stop for one in extents))
    episodes = (
        [] if request.start or request.end else episodes_of(results, Request.like(request, limit=1))
    )
    if episodes:
        asked = _around(episodes[0], grid, extents[0])
        if not series and all(turn.series == "volume" for _, turn in episodes[0].turns):
            series = ("volume",)
    else:
        asked = asked_buckets(request, grid, extents[0], _USUAL_RANGE)
    if not asked:
        return None
    check_length(asked, grid, SHORTEST_RANGE)

    end = min(stored.stop, asked.start + LONGEST_HISTORY)
    numbers = range(max(stored.start, end - LONGEST_HISTORY), end)
    buckets = {one: series_in(results, one, grid, numbers) for one in dict.fromkeys([own, other])}
    chosen = chosen_series(series, buckets)
    courses = {one: normalize(some, grid, numbers, chosen) for one, some in buckets.items()}
    target = Target(courses[own], asked.start - numbers.start, asked.stop - numbers.start)
    if target.is_sparse:
        first, last = (f"{results.moment(time):%Y-%m-%d %H:%M}" for time in span_of(grid, asked))
        raise InputError(
            f"Most buckets from {first} to {last} have no "
            f"{'' if chosen == ('volume',) else 'scored '}document, so there is no shape to look "
            "for. Choose another range, or a longer --every."
        )
    main = int(target.movement.argmax())
    names = {other: other.watch, own: request.subject}

    def rows(selection: Selection, matches: Sequence[Match]) -> list[MatchRow]:
        spans = [span_of(grid, numbers[match.start : match.end]) for match in matches]
        within = {span: _within(buckets[selection], span) for span in spans}
        hashtags = _hashtags(results, selection, {s: _busiest(within[s], grid) for s in spans})
        return [
            MatchRow(
                watch=names[selection],
                start=results.moment(span[0]),
                end=results.moment(span[1]),
                distance=round(match.distance, 3),
                stretch=round((match.end - match.start) / len(target), 2),
                size=round(match.size, 2),
                documents=sum(bucket.documents for bucket in within[span]),
                hashtags=hashtags[span],
                shape=_shape(courses[selection].part(match.start, match.end), main, chosen),
            )
            for match, span in zip(matches, spans, strict=True)
        ]

    itself = Match(target.start, target.end, 0.0, 1.0)
    found = find_similar(target, courses[other], request.limit or RANKING_LIMIT)
    described = (
        rows(own, [itself, *found]) if own == other else rows(own, [itself]) + rows(other, found)
    )
    return Comparison(
        target=described[0],
        matches=described[1:],
        series=chosen,
        main_series=chosen[main],
        watch=names[other],
        span=span_of(grid, numbers),
        is_episode=bool(episodes),
        is_flat=target.is_flat,
        best_is_flat=any(Target(courses[other], one.start, one.end).is_flat for one in found[:1]),
    )


def _around(episode: Episode, grid: Grid, stored: range) -> range:
    """An episode of a day or two is widened to what can be compared, by its onset if it can be."""
    margin = _AROUND_AN_EPISODE[grid.grain]
    end = min(grid.number(episode.end) + margin, stored.stop)
    start = max(min(grid.number(episode.start) - margin, end - SHORTEST_RANGE), stored.start)
    return in_both(range(start, max(end, start + SHORTEST_RANGE)), stored)


def _within(buckets: Sequence[Bucket], span: Span) -> Sequence[Bucket]:
    first, end = (bisect_left(buckets, time, key=lambda bucket: bucket.start) for time in span)
    return buckets[first:end]


def _busiest(buckets: Sequence[Bucket], grid: Grid) -> list[Span]:
    """As few of the fullest as have enough documents: long matches may cover all of the history."""
    numbers, documents = [], 0
    for bucket in sorted(buckets, key=lambda bucket: -bucket.documents):
        numbers.append(grid.number(bucket.start))
        if (documents := documents + bucket.documents) >= _ENOUGH_FOR_HASHTAGS:
            break
    return grid.spans(numbers)


def _shape(course: NormalizedSeries, row: int, series: Sequence[str]) -> list[float | None]:
    values = in_own_unit(course.values[row], series[row]).round(4).tolist()
    return [value if known else None for value, known in zip(values, course.known, strict=True)]


def _hashtags(
    results: Results, selection: Selection, parts: Mapping[Span, Sequence[Span]]
) -> dict[Span, list[str]]:
    """One that all the spans have tells none apart, so each is weighed by its share here."""
    database = results.generation.database
    found = commonest_hashtags(database, selection, [*chain(*parts.values())], _HASHTAGS_COUNTED)
    counted = {
        span: sum((Counter(found[part]) for part in own), Counter[str]())
        for span, own in parts.items()
    }
    totals = sum(counted.values(), Counter[str]())
    return {
        span: sorted(counts, key=lambda tag: -(counts[tag] ** 3) / totals[tag] ** 2)[
            :_HASHTAGS_GIVEN
        ]
        for span, counts in counted.items()
    }
