"""Put two to six watches, phrases, platforms, regions or periods side by side.

SIDES are watches, unless `by` says otherwise. A period is a day, or a range such as
2026-08-12..2026-08-19, whose end is not included. The filters narrow every side, and `every` is the
step in which one side may be found to move first.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from moodtide.queries.catalog.mood import mood_fields
from moodtide.queries.caveats import nothing_found
from moodtide.queries.corrections import correction_notices
from moodtide.queries.registry import Answer, query
from moodtide.queries.results import Results
from moodtide.queries.sides.choosing import Chosen, CompareRequest, chosen_sides
from moodtide.queries.sides.leads import leads_among
from moodtide.queries.sides.rows import AheadRow, DifferenceRow, SideRow
from moodtide.queries.sides.sentences import Telling
from moodtide.queries.sides.words import words_apart
from moodtide.terminal import clock
from moodtide.wording import Wording
from streams.core.arrays import Floats
from streams.core.grid import SECONDS, Grid, Span
from streams.emotion.series.buckets import Bucket
from streams.emotion.series.counting import Members, count_sets
from streams.emotion.series.differences import Side, differences
from streams.emotion.series.refresh import unsmoothed_series_by_set
from streams.emotion.series.speakers import count_overlaps, count_voices
from streams.emotion.series.totals import NO_DOCUMENTS
from streams.emotion.similarity.normalized import FEWEST_DAYS_OF_RHYTHM
from streams.watches.regions import by_number
from streams.watches.sets import Sets

_LEAST_COVERED = 0.75  # of a side's range, from its first document to its last


@dataclass
class Comparison(Answer[SideRow]):
    series: Sequence[Sequence[Bucket]] = ()  # of each row


@query(CompareRequest, SideRow, without=("event", "limit"))
def compare(results: Results, request: CompareRequest) -> Comparison:
    sides, generation = chosen_sides(results, request), results.generation
    watches = list(dict.fromkeys(side.selection.watch for side in sides))

    def notes(rows: Sequence[SideRow]) -> Iterator[str]:
        if not rows:
            yield from dict.fromkeys(nothing_found(results, side.selection) for side in sides)
        for watch in watches if rows else ():
            yield from correction_notices(results, watch)

    grid, sets = results.grid(request), Sets.of([(side.selection, side.span) for side in sides])
    estimator = results.estimator(watches[0])
    fine, members = count_sets(generation.database, estimator.correction, sets, SECONDS["5m"])
    series = unsmoothed_series_by_set(fine, estimator, len(sides), grid)
    answer = Comparison(SideRow, watches=watches, notes=notes, series=series)
    if not any(series):
        return answer
    if request.by != "period":
        sides = [side._replace(span=_closed(request, series, grid)) for side in sides]
    answer.span = min(side.span[0] for side in sides), max(side.span[1] for side in sides)
    rows = _rows(results, request, sides, sets, series, members)
    is_translated = (request.by, request.language) == ("region", "en")
    names = {one.name: one.english for one in by_number().values() if is_translated}
    say = Wording(request.language, answer.span, grid)
    telling = Telling(say, rows, request.by == "period", names)
    answer.rows = [replace(row, summary=telling.paragraph(row)) for row in rows]
    answer.warnings += _doubts(results, request, sides, series)
    is_short = answer.span[1] - answer.span[0] < FEWEST_DAYS_OF_RHYTHM * SECONDS["1d"]
    if is_short and any(one.series != "surge" for row in rows for one in row.ahead_of):
        answer.warnings.append(
            f"The range is under {FEWEST_DAYS_OF_RHYTHM} days, so a side may move first only "
            "because its people are up earlier each day."
        )
    return answer


def _closed(request: CompareRequest, series: Sequence[Sequence[Bucket]], grid: Grid) -> Span:
    """An open end becomes that of the day of the first or last document. Days are counted ahead."""
    days = Grid("1d", grid.zone)
    first = min(some[0].start for some in series if some)
    last = max(some[-1].start for some in series if some)
    start, end = days.start(days.number(first)), days.start(days.number(last) + 1)
    return request.start or start, request.end or end


def _rows(
    results: Results,
    request: CompareRequest,
    sides: Sequence[Chosen],
    sets: Sets,
    series: Sequence[Sequence[Bucket]],
    members: Members,
) -> list[SideRow]:
    """Without their summaries."""
    generation, grid, of_periods = results.generation, results.grid(request), request.by == "period"
    overlaps, heard = count_overlaps(members, len(sides)), count_voices(members)
    voices = [heard.get(at, 0) for at in range(len(sides))]
    words = words_apart(generation, request, sides, sets, np.array(voices))
    counted = [
        Side(
            sum((bucket.totals for bucket in series[at]), NO_DOCUMENTS),
            voices[at],
            results.estimator(side.selection.watch),
        )
        for at, side in enumerate(sides)
    ]
    found = differences(counted, overlaps, one_topic=of_periods)
    whole = sum(voices[at] for at in _outermost(overlaps[0]))
    leads = [] if of_periods else list(leads_among(series, grid))

    def row(at: int) -> SideRow:
        own, peak = counted[at], max(series[at], key=lambda one: one.documents, default=None)
        return SideRow(
            side=sides[at].name,
            start=results.moment(sides[at].span[0]),
            end=results.moment(sides[at].span[1]),
            voices=own.voices,
            share=round(own.voices / max(whole, 1), 6),
            shared=int(np.delete(overlaps[0, at], at).max()),
            peak_at=results.moment(peak.start) if peak else None,
            words=words[at],
            summary="",
            differences=[
                DifferenceRow(against=other.name, **one._asdict())
                for place, other in enumerate(sides)
                for one in found.get((at, place), ())
            ],
            ahead_of=[
                AheadRow(
                    against=sides[follower].name,
                    series=movement,
                    minutes=buckets * SECONDS[grid.grain] // 60,
                )
                for leader, follower, movement, buckets in leads
                if leader == at
            ],
            **mood_fields(own.totals, own.estimator, own.is_heard),
        )

    return list(map(row, range(len(sides))))


def _outermost(documents: Floats) -> list[int]:
    """The sides that lie within no other, or `all` would have only a part of all the voices."""
    sizes, kept = documents.diagonal(), list[int]()
    for at in np.argsort(-sizes, kind="stable").tolist():
        if not (sizes[at] and sizes[at] in documents[at, kept]):
            kept.append(at)
    return kept


def _doubts(
    results: Results,
    request: CompareRequest,
    sides: Sequence[Chosen],
    series: Sequence[Sequence[Bucket]],
) -> Iterator[str]:
    """An import records no gaps, and a side that was collected for less time would seem quiet."""
    if request.by not in ("platform", "period"):
        return
    grid = results.grid(request)
    held = [
        (side, some[0].start, grid.start(grid.number(some[-1].start) + 1))
        for side, some in zip(sides, series, strict=True)
        if some
    ]
    for side, some in zip(sides, series, strict=True):
        if not some:
            yield f"The {request.by} {side.name!r} has no document. It may not have been collected."
    widest = max(end for *_, end in held) - min(start for _, start, _ in held)
    for side, start, end in held:
        whole = side.span[1] - side.span[0] if request.by == "period" else widest
        if end - start < _LEAST_COVERED * whole:
            first, last = (clock(results.moment(time)) for time in (start, end))
            yield (
                f"The {request.by} {side.name!r} has documents only from {first} to {last}. "
                "If it was not collected for the rest, its share of the voices is too low."
            )
