"""Which routes hear of what."""

from collections.abc import Sequence
from dataclasses import replace

from moodtide.alerts.triggers import Trigger
from schemas.errors import SettingsError
from schemas.settings.alerts import Route
from schemas.settings.project import Settings
from schemas.settings.watches import ALL, Watch


def watches_of(route: Route, watches: Sequence[Watch]) -> Sequence[str]:
    return route.watches or usual_watches(watches)


def usual_watches(watches: Sequence[Watch]) -> Sequence[str]:
    """A facet's episodes are mostly its watch's too, and so are those of `all`."""
    return [one.name for one in watches if not one.parent] or [ALL]


def hears(route: Route, trigger: Trigger, stored: Sequence[Watch]) -> bool:
    if trigger.kind not in route.events:
        return False
    watches = watches_of(route, stored)
    if trigger.stoppage:
        limits = (sources_of(watch, stored) for watch in watches)
        source = trigger.stoppage.source
        return not source or any(limit is None or source in limit for limit in limits)
    # A threshold names its watch, so a route that names none hears of it.
    return trigger.watch in watches or (trigger.kind == "threshold" and not route.watches)


def as_heard(route: Route, trigger: Trigger) -> Trigger:
    """A route that follows no event from its beginning wants each of its turns."""
    if trigger.kind != "turn" or {"onset", "story"} & set(route.events):
        return trigger
    return replace(trigger, sides=())


def sources_of(name: str, watches: Sequence[Watch]) -> set[str] | None:
    """None for every source."""
    line = (one for watch in watches if watch.name == name for one in watch.line)
    limits = [set(one.sources) for one in line if one.sources]
    return set.intersection(*limits) if limits else None


def check_routes(settings: Settings) -> None:
    """A misspelt watch, or a threshold that no route takes, would be silent for ever."""
    known, routes = {ALL, *(watch.name for watch in settings.watches)}, settings.alerts.routes
    for index, route in enumerate(routes):
        for name in (name for name in route.watches if name not in known):
            raise SettingsError(f"alerts.routes[{index}].watches: no watch is named {name!r}")
    for index, threshold in enumerate(settings.alerts.thresholds):
        place, name = f"alerts.thresholds[{index}].watch", threshold.watch
        if name not in known:
            raise SettingsError(f"{place}: no watch is named {name!r}")
        if not any(route.takes_thresholds_of(name) for route in routes):
            raise SettingsError(f"{place}: no route takes the thresholds of {name!r}")
