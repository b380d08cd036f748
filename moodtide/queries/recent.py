"""What has happened lately, in the detail that alerts decide on."""

from collections.abc import Mapping, Sequence

from moodtide.queries.catalog.trend import buckets_of
from moodtide.queries.registry import Answer, Row, query
from moodtide.queries.request import Request
from moodtide.queries.results import Results
from schemas.messages.health import CrawlHealth
from streams.core.grid import SECONDS
from streams.emotion.series.buckets import Bucket
from streams.events.episodes import EPISODE_REACH
from streams.events.onsets import Hours
from streams.events.sql import read_stories
from streams.events.story_facts import Story
from streams.watches.coverage import active_hours


class CollectionRow(Row, frozen=True, kw_only=True):
    health: CrawlHealth | None
    activity: Mapping[str, Sequence[int]]  # by source, the hours since 1970 that have documents


class RecentRequest(Request, frozen=True, kw_only=True):
    watches: Sequence[str]
    baseline_seconds: int  # before the range, that its hours are judged against


class RecentRow(Row, frozen=True, kw_only=True):
    watch: str
    hours: Hours  # they end where the project's data does
    series: Sequence[Bucket]  # with its turning points
    stories: Sequence[Story]  # of its last day


@query(Request, CollectionRow)
def collection(results: Results, request: Request) -> Answer[CollectionRow]:
    """One row on how the sources have delivered."""
    activity = active_hours(results.generation.database, request.span)
    row = CollectionRow(health=results.crawl_health(), activity=activity)
    return Answer(CollectionRow, [row], watches=())


@query(RecentRequest, RecentRow)
def recent(results: Results, request: RecentRequest) -> Answer[RecentRow]:
    """A row for each watch, or none if nothing at all was collected in the range."""
    since, _ = request.span

    def fine(watch: str) -> list[Bucket]:
        start = since - request.baseline_seconds
        return buckets_of(results, Request.like(request, watch=watch, start=start, every="5m"))

    collected = [bucket.start for bucket in fine(request.watch)]
    if not collected or (head := collected[-1] + SECONDS["5m"]) <= since:
        return Answer(RecentRow, watches=())
    rows = (
        RecentRow(
            watch=watch,
            hours=Hours.until(head, fine(watch), collected),
            series=buckets_of(results, Request.like(request, watch=watch), EPISODE_REACH),
            stories=read_stories(results.generation.database, watch)[1],
        )
        for watch in request.watches
    )
    return Answer(RecentRow, rows, watches=())
