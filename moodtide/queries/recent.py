"""What has happened lately, in the detail that alerts decide on."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from moodtide.queries.catalog.trend import buckets_of
from moodtide.queries.registry import Answer, Row, query
from moodtide.queries.request import Request
from moodtide.queries.results import Results
from schemas.messages.health import CrawlHealth
from streams.core.grid import SECONDS
from streams.emotion.series.buckets import Bucket
from streams.emotion.series.estimator import Estimator, by_name
from streams.emotion.series.totals import SCORED
from streams.events.bursts.event import Event
from streams.events.bursts.reading import events_of, newest_time
from streams.events.episodes import EPISODE_REACH
from streams.events.onsets import Hours
from streams.events.telling.feeling import FEWEST_SCORED, whose_mood
from streams.watches.coverage import active_hours
from streams.watches.selection import Selection


class CollectionRow(Row, frozen=True, kw_only=True):
    health: CrawlHealth | None
    activity: Mapping[str, Sequence[int]]  # by source, the hours since 1970 that have documents


class RecentRequest(Request, frozen=True, kw_only=True):
    watches: Sequence[str]
    baseline_seconds: int  # before the range, that its hours are judged against
    events_since: int


class RecentEvent(NamedTuple):
    event: Event
    means: Mapping[str, float]  # its polarity and shares, where enough of it is scored
    newest: int  # of the project's documents, for its state


class RecentRow(Row, frozen=True, kw_only=True):
    watch: str
    hours: Hours  # they end where the project's data does
    series: Sequence[Bucket]  # with its turning points
    events: Sequence[RecentEvent]


@query(Request, CollectionRow)
def collection(results: Results, request: Request) -> Answer[CollectionRow]:
    """One row on how the sources have delivered."""
    activity = active_hours(results.generation.database, request.span)
    row = CollectionRow(health=results.crawl_health(), activity=activity)
    return Answer(CollectionRow, [row], watches=())


@query(RecentRequest, RecentRow)
def recent(results: Results, request: RecentRequest) -> Answer[RecentRow]:
    """A row for each watch, or none if nothing at all was collected in the range."""
    since, now = request.span

    def fine(watch: str) -> list[Bucket]:
        start = since - request.baseline_seconds
        return buckets_of(results, Request.like(request, watch=watch, start=start, every="5m"))

    collected = [bucket.start for bucket in fine(request.watch)]
    if not collected or (head := collected[-1] + SECONDS["5m"]) <= since:
        return Answer(RecentRow, watches=())

    newest = newest_time(results.generation)

    def row(watch: str) -> RecentRow:
        estimator = results.estimator(watch)
        events = events_of(results.generation, Selection(watch), (request.events_since, now + 1))
        return RecentRow(
            watch=watch,
            hours=Hours.until(head, fine(watch), collected, estimator),
            series=buckets_of(results, Request.like(request, watch=watch), EPISODE_REACH),
            events=[RecentEvent(one, _means(one, estimator), newest) for one in events],
        )

    return Answer(RecentRow, map(row, request.watches), watches=())


def _means(event: Event, estimator: Estimator) -> dict[str, float]:
    _, totals = whose_mood(event.totals, event.personal_totals)
    means = by_name(estimator.means(totals)) if totals[SCORED] >= FEWEST_SCORED else {}
    return {name: mean for name, mean in means.items() if mean is not None}
