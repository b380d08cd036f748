"""List where polarity, an emotion or volume stood out from the buckets before it.

Buckets are hours unless told. A turning point is provisional until enough later ones exist.
A limit keeps the latest.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from moodtide.queries.catalog.trend import buckets_of, trend
from moodtide.queries.caveats import NONE_SCORED, nothing_found
from moodtide.queries.registry import Answer, Row, query
from moodtide.queries.request import Request
from moodtide.queries.results import Results
from moodtide.queries.types import Moment, Series
from moodtide.terminal import counted
from streams.emotion.series.contrast import FEWEST_DOCUMENTS
from streams.emotion.series.turns import Direction, Turn
from streams.events.episodes import EPISODE_REACH, find_episodes


class Extremum(Row, frozen=True, kw_only=True):
    time: Moment
    series: Series
    kind: Direction
    value: float
    prominence: float


class TurnRow(Extremum, frozen=True, kw_only=True):
    confirmed: bool
    episode: Moment  # the `time` of its episode


@query(Request, TurnRow, most_served=10_000)
def turns(results: Results, request: Request) -> Answer[TurnRow]:
    rows = results.in_order(request, _turns, lambda row: row.time.timestamp())
    return Answer(TurnRow, rows, notes=partial(why_no_turns, results, request))


def _turns(results: Results, request: Request) -> list[TurnRow]:
    grid, head = results.grid(request), results.head()
    buckets = buckets_of(results, request, margin=EPISODE_REACH)
    episodes = {time: e.time for e in find_episodes(buckets, grid, head) for time, _ in e.turns}
    start, end = request.span
    return [
        TurnRow(
            time=results.moment(bucket.start),
            series=turn.series,
            kind=turn.kind,
            value=turn.value,
            prominence=turn.prominence,
            confirmed=head > bucket.settles_at,
            episode=results.moment(episodes[bucket.start]),
        )
        for bucket in buckets
        for turn in bucket.turns
        if grid.number(start) <= grid.number(bucket.start) and bucket.start < end
    ]


def why_no_turns(results: Results, request: Request, rows: Sequence[Row]) -> Iterator[str]:
    if rows:
        return
    if not (buckets := list(trend.function(results, Request.like(request, limit=None)).buckets)):
        yield nothing_found(results, request.selection)
        return
    documents = sum(bucket.documents for bucket in buckets)
    sentences = [f"No turning point by {request.grain} among {counted(documents, 'document')}."]
    if not any(bucket.scored for bucket in buckets):
        sentences.append(f"{NONE_SCORED} Only volume can turn.")
    if documents < FEWEST_DOCUMENTS * len(buckets):
        sentences.append(
            f"A turn needs {FEWEST_DOCUMENTS} documents around it and as many before it, "
            "so a watch's first burst is none."
        )
        if request.grain != "1d":
            sentences.append("A longer --every may show more.")
    yield " ".join(sentences)


def extrema(results: Results, turns: Iterable[tuple[int, Turn]]) -> list[Extremum]:
    return [
        Extremum(
            time=results.moment(time),
            series=turn.series,
            kind=turn.kind,
            value=turn.value,
            prominence=turn.prominence,
        )
        for time, turn in turns
    ]
