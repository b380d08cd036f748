"""The questions about likeness: which episodes resemble a range, and which of two watches leads."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from moodtide.queries.results import RANKING_LIMIT, Question, Results, Row
from schemas.errors import InputError
from streams.core.grid import Grain, Grid, Span
from streams.emotion.series.buckets import Bucket
from streams.emotion.series.refresh import series_of
from streams.emotion.similarity.leads import FEWEST_SHARED, find_lead, longest_lead
from streams.emotion.similarity.normalized import (
    MOOD,
    SERIES,
    NormalizedSeries,
    course_of,
    in_own_unit,
    value_of,
)
from streams.emotion.similarity.similar import Match, Target, find_similar
from streams.events.episodes import Episode
from streams.hotwords.sql.hashtags import commonest_hashtags
from streams.watches.selection import Selection

MATCH_COLUMNS = ("watch", "start", "end", "distance", "stretch", "size", "documents", "hashtags")
LEAD_COLUMNS = (
    *("watch", "against", "start", "end", "series", "related", "leader"),
    *("lead", "lead_least", "lead_most", "correlation", "reach"),
)
CLOSE = 0.35  # a distance up to this is a likeness that the eye would grant

# In buckets:
SHORTEST_RANGE = 4
LONGEST_RANGE = 10_000
LONGEST_HISTORY = 100_000
_USUAL_RANGE = 24
_AROUND_AN_EPISODE: dict[Grain, int] = {"5m": 4, "1h": 4, "1d": 0}

_HASHTAGS_COUNTED, _HASHTAGS_GIVEN = 30, 3


@dataclass(frozen=True)
class Likenesses:
    target: Row  # with the keys of a match
    matches: list[Row]  # the closest first
    series: tuple[str, ...]  # those compared
    main_series: str  # the one in which the target moves most; each row's `shape` is of it
    watch: str  # whose history was searched
    searched: Span
    is_episode: bool  # whether the target is the latest episode, for want of a range
    is_flat: bool  # whether it moves little more than sampling noise would make it
    best_is_flat: bool  # the same of the closest match, whose documents may be far fewer


def similar(
    results: Results, question: Question, series: Sequence[str] = (), watch: str | None = None
) -> Likenesses | None:
    """Searches the history of `watch`, or of the question's. None where either has no document."""
    grid = results.grid(question)
    own = question.selection
    other = replace(own, watch=own.watch if watch is None else watch)
    if not (extents := _extents(results, grid, own, other)):
        return None
    stored = range(min(one.start for one in extents), max(one.stop for one in extents))
    episodes = (
        [] if question.start or question.end else results.episodes(replace(question, limit=1))
    )
    if episodes:
        asked = _around(episodes[0], grid, extents[0])
        if not series and all(turn.series == "volume" for _, turn in episodes[0].turns):
            series = ("volume",)
    else:
        asked = _asked(question, grid, extents[0], _USUAL_RANGE)
    if not asked:
        return None
    _check_length(asked, grid, SHORTEST_RANGE)

    end = min(stored.stop, asked.start + LONGEST_HISTORY)
    numbers = range(max(stored.start, end - LONGEST_HISTORY), end)
    buckets = {one: _buckets(results, one, grid, numbers) for one in dict.fromkeys([own, other])}
    chosen = _chosen(series, buckets)
    courses = {one: course_of(some, grid, numbers, chosen) for one, some in buckets.items()}
    target = Target(courses[own], asked.start - numbers.start, asked.stop - numbers.start)
    if target.is_sparse:
        first, last = (f"{results.moment(time):%Y-%m-%d %H:%M}" for time in _span(grid, asked))
        raise InputError(
            f"Most buckets from {first} to {last} have no "
            f"{'' if chosen == ('volume',) else 'scored '}document, so there is no shape to look "
            "for. Choose another range, or a longer --every."
        )
    main = int(target.movement.argmax())

    def rows(selection: Selection, matches: Sequence[Match]) -> list[Row]:
        spans = [_span(grid, numbers[match.start : match.end]) for match in matches]
        hashtags = _hashtags(results, selection, spans)
        return [
            {
                "watch": selection.watch,
                "start": results.moment(span[0]),
                "end": results.moment(span[1]),
                "distance": round(match.distance, 3),
                "stretch": round((match.end - match.start) / len(target), 2),
                "size": round(match.size, 2),
                "documents": _documents(buckets[selection], span),
                "hashtags": hashtags[span],
                "shape": _shape(courses[selection].part(match.start, match.end), main, chosen),
            }
            for match, span in zip(matches, spans, strict=True)
        ]

    itself = Match(target.start, target.end, 0.0, 1.0)
    found = find_similar(target, courses[other], question.limit or RANKING_LIMIT)
    described = (
        rows(own, [itself, *found]) if own == other else rows(own, [itself]) + rows(other, found)
    )
    return Likenesses(
        target=described[0],
        matches=described[1:],
        series=chosen,
        main_series=chosen[main],
        watch=other.watch,
        searched=_span(grid, numbers),
        is_episode=bool(episodes),
        is_flat=target.is_flat,
        best_is_flat=any(Target(courses[other], one.start, one.end).is_flat for one in found[:1]),
    )


def lead(
    results: Results, question: Question, against: str, series: Sequence[str] = ()
) -> Row | None:
    """Leads are in buckets by which the question's watch is ahead; null if no relation is clear.

    An open range is the time that both watches cover. None where the range has none of it.
    """
    grid = results.grid(question)
    pair = question.selection, replace(question.selection, watch=against)
    if pair[0] == pair[1]:
        raise InputError(f"The watch {against!r} cannot lead itself. Name another with --watch.")
    extents = _extents(results, grid, *pair)
    if not (extents and (numbers := _asked(question, grid, _common(*extents), LONGEST_RANGE))):
        return None
    _check_length(numbers, grid, FEWEST_SHARED)
    buckets = {one: _buckets(results, one, grid, numbers) for one in pair}
    chosen = _chosen(series, buckets)
    found = find_lead(*(course_of(some, grid, numbers, chosen) for some in buckets.values()))
    clear = found if found and found.clear else None
    start, end = map(results.moment, _span(grid, numbers))
    return {
        "watch": pair[0].watch,
        "against": against,
        "start": start,
        "end": end,
        "series": list(chosen),
        "related": bool(clear),
        "leader": pair[clear.buckets < 0].watch if clear and clear.buckets else None,
        "lead": clear and clear.buckets,
        "lead_least": clear and clear.least,
        "lead_most": clear and clear.most,
        "correlation": found and round(found.correlation, 3),
        "reach": longest_lead(len(numbers)),
    }


def _extents(results: Results, grid: Grid, *selections: Selection) -> list[range]:
    """The numbers of each one's buckets; nothing unless all have some."""
    for selection in selections:
        results.check(selection)
    spans = [span for selection in selections if (span := results.extent(selection))]
    numbers = [range(grid.number(start), grid.number(end - 1) + 1) for start, end in spans]
    return numbers if len(numbers) == len(selections) else []


def _asked(question: Question, grid: Grid, stored: range, usual_length: int) -> range:
    """The stored buckets that the range reaches into."""
    end = min(grid.number(question.end - 1) + 1, stored.stop) if question.end else stored.stop
    start = grid.number(question.start) if question.start else end - usual_length
    return _common(range(start, end), stored)


def _around(episode: Episode, grid: Grid, stored: range) -> range:
    """An episode of a day or two is widened to what can be compared, by its onset if it can be."""
    margin = _AROUND_AN_EPISODE[grid.grain]
    end = min(grid.number(episode.end) + margin, stored.stop)
    start = max(min(grid.number(episode.start) - margin, end - SHORTEST_RANGE), stored.start)
    return _common(range(start, max(end, start + SHORTEST_RANGE)), stored)


def _check_length(numbers: range, grid: Grid, shortest: int) -> None:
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


def _chosen(series: Sequence[str], buckets: Mapping[Selection, list[Bucket]]) -> tuple[str, ...]:
    """Unless told, the finest that all have: a scorer may know only polarity, or no Tibetan."""
    if unknown := sorted(set(series) - set(SERIES)):
        raise InputError(f"There is no series {unknown[0]!r}. There are: {', '.join(SERIES)}.")

    def lacking(name: str) -> list[str]:
        return [
            selection.watch
            for selection, some in buckets.items()
            if some and all(value_of(bucket, name) is None for bucket in some)
        ]

    for name in series:
        if watches := lacking(name):
            cause = "no scored document" if watches[0] in lacking("polarity") else "polarity only"
            raise InputError(f"The watch {watches[0]!r} has {cause} here, and so no {name}.")
    if series:
        return tuple(name for name in SERIES if name in series)
    return next(names for names in (MOOD, ("polarity",), ("volume",)) if not lacking(names[0]))


def _buckets(results: Results, selection: Selection, grid: Grid, numbers: range) -> list[Bucket]:
    return series_of(results.generation, selection, grid.grain, _span(grid, numbers))


def _documents(buckets: Sequence[Bucket], span: Span) -> int:
    first, end = (bisect_left(buckets, time, key=lambda bucket: bucket.start) for time in span)
    return sum(bucket.totals[0] for bucket in buckets[first:end])


def _shape(course: NormalizedSeries, row: int, series: Sequence[str]) -> list[float | None]:
    values = in_own_unit(course.values[row], series[row]).round(4).tolist()
    return [value if known else None for value, known in zip(values, course.known, strict=True)]


def _hashtags(results: Results, selection: Selection, spans: list[Span]) -> dict[Span, list[str]]:
    """One that all the spans have tells none apart, so each is weighed by its share here."""
    database = results.generation.database
    counted = commonest_hashtags(database, selection, spans, _HASHTAGS_COUNTED)
    totals: Counter[str] = Counter()
    for counts in counted.values():
        totals.update(counts)
    return {
        span: sorted(counts, key=lambda tag: -(counts[tag] ** 3) / totals[tag] ** 2)[
            :_HASHTAGS_GIVEN
        ]
        for span, counts in counted.items()
    }


def _common(one: range, other: range) -> range:
    return range(max(one.start, other.start), min(one.stop, other.stop))


def _span(grid: Grid, numbers: range) -> Span:
    return grid.start(numbers.start), grid.start(numbers.stop)
