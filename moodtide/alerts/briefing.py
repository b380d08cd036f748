"""Looks up a route's daily brief, and puts it into the outbox when it is due."""

from collections.abc import Sequence
from datetime import date, datetime
from hashlib import sha256

import msgspec
from yarl import URL

from moodtide.alerts.coverage import PATIENCE_SECONDS
from moodtide.alerts.daily import MOST_EVENTS, Day, brief_of
from moodtide.alerts.evidence import coverage_of
from moodtide.alerts.message import Alert, Payload, safe_link
from moodtide.alerts.outbox import Outbox
from moodtide.alerts.routing import sources_of, usual_watches
from moodtide.alerts.timetable import owed
from moodtide.alerts.triggers import Stoppage
from moodtide.alerts.vendors import TEXT_BYTES, WECOM_BYTES
from moodtide.queries.catalog.events import EventRow, EventsRequest, events
from moodtide.queries.catalog.today import TodayRequest, today
from moodtide.queries.levels.rows import LevelRow
from moodtide.queries.request import Request
from moodtide.queries.results import Results
from schemas.pulse import PULSE
from schemas.settings.alerts import Language, Route, RouteType
from schemas.settings.project import Settings
from streams.events.onsets import HOUR
from streams.watches.selection import Selection

_SEARCHED_WATCHES = 20  # for events, of those that stand out most
_SEARCHED_EVENTS = 30  # of each


class Audience(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """All of a route that its brief depends on, so that one not yet saved has a preview."""

    type: RouteType
    watches: tuple[str, ...]
    language: Language

    @classmethod
    def of(cls, route: Route) -> "Audience":
        return cls(route.type, route.watches, route.language)

    @property
    def most_bytes(self) -> int:
        return WECOM_BYTES if self.type in ("wecom", "apprise") else TEXT_BYTES


def queue_briefs(
    results: Results, settings: Settings, outbox: Outbox, now: int, awake_since: int
) -> None:
    for route in settings.alerts.routes:
        if not route.brief_at:
            outbox.end_briefs(route.name)
            continue
        since, days = outbox.briefed(route.name, now)
        slot = owed(route.brief_at, settings.zone, now, days)
        if not slot or slot.at < since - PATIENCE_SECONDS:
            continue
        is_catching_up = bool(settings.sources) and now - awake_since < PATIENCE_SECONDS
        if not (is_catching_up and slot.at < awake_since):
            PULSE.beat()
            id_ = sha256(f"{route.name} {slot.day}".encode()).hexdigest()[:16]
            brief = daily_brief(results, settings, Audience.of(route), id_, slot.day, now)
            outbox.record_brief(route.name, slot.day, brief, now)


def daily_brief(
    results: Results, settings: Settings, audience: Audience, id_: str, day: date, now: int
) -> Alert:
    """Of the 24 hours that the Today screen shows, which end with the newest document."""
    watches, language = results.generation.analysis.watches, audience.language
    wanted = audience.watches or usual_watches(watches)
    found = today(results, TodayRequest(language=language)).rows
    levels = [level for level in found if level.watch in wanted]
    start, end = (levels[0].start, levels[0].end) if levels else (results.moment(now),) * 2
    window = Request(start=int(start.timestamp()), end=max(int(end.timestamp()), now))
    _, newest = results.extent(Selection()) or (0, now)

    limits = [sources_of(watch, watches) for watch in wanted]
    sources = None if None in limits else set[str]().union(*filter(None, limits))
    coverage = coverage_of(results, settings, now, awake_since=0)
    live = {one for one in (*coverage.crawled, *coverage.fed) if sources is None or one in sources}
    stoppages = [
        one.stoppage
        for one in coverage.stoppages(settings.alerts.quiet_hours)
        if one.stoppage and one.stoppage.source in {"", *live}
    ]
    if live.intersection(coverage.crawled) and not coverage.health:
        stoppages.append(Stoppage("", "stopped"))
    gaps = tuple(sorted({gap.source for gap in coverage.gaps(sources, window.span)}))

    page = settings.alerts.page_url
    page = page and safe_link(str(URL(page).update_query(screen="today", lang=language)))
    told = Day(
        date=day,
        facts=Payload(id=id_, kind="brief", start=start, end=end, gaps=gaps, page=page),
        stale_since=(
            results.moment(newest) if now - newest > settings.alerts.quiet_hours * HOUR else None
        ),
        events=_leading_events(results, levels[:_SEARCHED_WATCHES]),
        levels=levels,
        sources=len(live),
        stoppages=stoppages,
        is_incomplete=bool(results.backlog_notice() or results.dead_letters(window)),
    )
    return brief_of(told, language, audience.most_bytes)


def is_news(event: EventRow, since: datetime) -> bool:
    """One that only lingers was in an earlier brief."""
    return event.state == "growing" or max(event.detected_at, event.peak_at) >= since


def _leading_events(results: Results, levels: Sequence[LevelRow]) -> list[EventRow]:
    """Each watch's largest comes first."""
    rankings = []
    for level in levels:
        request = EventsRequest(
            watch=level.watch,
            start=int(level.start.timestamp()),
            end=int(level.end.timestamp()),
            order="size",
            limit=_SEARCHED_EVENTS,
        )
        rows = events(results, request).rows
        rankings.append([one for one in rows if is_news(one, level.start)])
    others = sorted((one for own in rankings for one in own[1:]), key=lambda one: -one.voices)
    by_headline: dict[str, EventRow] = {}
    for event in [*(own[0] for own in rankings if own), *others]:
        by_headline.setdefault(event.headline or event.id, event)
    return list(by_headline.values())[:MOST_EVENTS]
