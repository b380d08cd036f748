"""Looks at the results, and puts what is news to a route into the outbox."""

import logging
from collections.abc import Iterator, Sequence
from functools import partial

from moodtide.alerts.briefing import queue_briefs
from moodtide.alerts.coverage import PATIENCE_SECONDS, Coverage
from moodtide.alerts.deciding import LOOKING_BACK_SECONDS, Scene, decide
from moodtide.alerts.evidence import coverage_of, payload_of
from moodtide.alerts.message import Alert
from moodtide.alerts.outbox import Outbox
from moodtide.alerts.routing import as_heard, hears, sources_of, watches_of
from moodtide.alerts.standing import RIVALRY_SECONDS
from moodtide.alerts.triggers import Lobby, Memory, Trigger, story_mark
from moodtide.alerts.wording import worded
from moodtide.queries.recent import RecentRequest, recent
from moodtide.queries.results import Results
from schemas.formats.folding import fold
from schemas.pulse import PULSE
from schemas.settings.alerts import Language
from schemas.settings.project import Settings
from schemas.settings.watches import ALL
from streams.events.onsets import HOUR

log = logging.getLogger(__name__)


class Evaluator:
    def __init__(self, settings: Settings, outbox: Outbox) -> None:
        self._settings, self._routes, self._outbox = settings, settings.alerts.routes, outbox
        self._unstored: set[str] = set()
        self._lobby = Lobby()
        self._awake_since = self._looked_at = 0

    def look(self, results: Results, now: int) -> None:
        """If it fails part of the way, the next look finds the same triggers."""
        if now - self._looked_at > PATIENCE_SECONDS:
            self._awake_since = now
        self._looked_at = now
        coverage = coverage_of(results, self._settings, now, self._awake_since)
        memories = {one.name: Memory(self._outbox.marks(one.name), now) for one in self._routes}
        watches = results.generation.analysis.watches
        for trigger in self._lobby.ready(self._triggers(results, coverage), now):
            PULSE.beat()
            routes = [route for route in self._routes if hears(route, trigger, watches)]
            alerts: dict[str, Alert] = {}
            for route in routes:
                memory = memories[route.name]
                if news := memory.admit(as_heard(route, trigger)):
                    alerts[route.name] = alert = self._alert(
                        results, coverage, news, route.language
                    )
                    if news.figures and not news.event:  # its words may yet become an event
                        memory.note(story_mark(news.watch, news.span, alert.facts.words))
            self._outbox.record({r.name: memories[r.name].marks for r in routes}, alerts, now)
        queue_briefs(results, self._settings, self._outbox, now, self._awake_since)

    def _alert(
        self, results: Results, coverage: Coverage, trigger: Trigger, language: Language
    ) -> Alert:
        sources = sources_of(trigger.watch, results.generation.analysis.watches)
        gaps = sorted({gap.source for gap in coverage.gaps(sources, trigger.span)})
        facts = payload_of(results, trigger, language, gaps, self._settings.alerts.page_url)
        return worded(trigger, facts, language)

    def _triggers(self, results: Results, coverage: Coverage) -> Iterator[Trigger]:
        settings, now = self._settings.alerts, coverage.now
        stoppages, paused = coverage.stoppages(settings.quiet_hours), self._settings.paused
        yield from (one for one in stoppages if one.stoppage and one.stoppage.source not in paused)
        request = RecentRequest(
            start=now - settings.recent_hours * HOUR,
            end=now,
            watches=self._stored_watches(results),
            baseline_seconds=LOOKING_BACK_SECONDS,
            events_since=now - settings.recent_hours * HOUR - RIVALRY_SECONDS,
        )
        analysis = results.generation.analysis
        first_seen = self._first_seen(results, request.watches, now)
        for row in recent(results, request).rows:
            name = row.watch
            line = [one for watch in analysis.watches if watch.name == name for one in watch.line]
            sources = sources_of(name, analysis.watches)
            scene = Scene(
                settings=settings,
                watch=name,
                now=now,
                hours=row.hours,
                grid=results.grid(request),
                series=row.series,
                events=row.events,
                watched={fold(phrase) for one in line for phrase in one.any + one.all},
                is_whole=partial(coverage.is_whole, sources),
                history_until=max(first_seen[name], coverage.imported_until(sources)),
            )
            yield from decide(scene)

    def _first_seen(self, results: Results, names: Sequence[str], now: int) -> dict[str, int]:
        """What a changed watch has filled in is history, as what a replay has made is."""
        whole = results.generation.database.name
        entries = results.generation.watch_list.entries
        late = {entry.name: f"{whole} {entry.number}" for entry in entries if entry.late}
        keys = {name: late.get(name, whole) for name in names}
        seen = self._outbox.first_seen([whole, *keys.values()], now)
        return {name: seen[key] for name, key in keys.items()}

    def _stored_watches(self, results: Results) -> list[str]:
        """One that is filling in has no true past to be judged against yet."""
        watches = results.generation.analysis.watches
        named = [watch for route in self._routes for watch in watches_of(route, watches)]
        wanted = dict.fromkeys([*named, *(one.watch for one in self._settings.alerts.thresholds)])
        stored = {ALL, *(watch.name for watch in watches)}
        for name in wanted.keys() - stored - self._unstored:
            log.warning("The watch %r cannot alert: it is removed, or not applied yet.", name)
        self._unstored = wanted.keys() - stored
        filling = results.filling()
        return [name for name in wanted if name in stored and name not in filling]
