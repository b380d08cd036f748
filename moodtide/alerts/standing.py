"""Picks, of a watch's events, the few that are worth interrupting someone for."""

from collections.abc import Iterator, Sequence

import numpy as np

from moodtide.queries.recent import RecentEvent
from streams.core.grid import SECONDS
from streams.events.bursts.event import Event

# An event's pace is its voices in this long. It leaves an hour for a crawl or an import to be late.
PACE_SECONDS = 2 * SECONDS["1h"]
RIVALRY_SECONDS = SECONDS["1d"]
_TROUBLED = -0.25  # a polarity


def leading(events: Sequence[RecentEvent], now: int, places: int) -> Iterator[RecentEvent]:
    """Those that are under way, and as fast as the last day's fastest. The fastest comes first.

    A rank bounds the alerts however busy the watch is, and unlike a quota it never shuts out the
    largest. Troubled events have a ranking of their own, or fans would always outrun them.
    """
    best = [_best_pace(one.event, now - RIVALRY_SECONDS) for one in events]
    for one in sorted(events, key=lambda one: -_pace(one.event, now)):
        if not (pace := _pace(one.event, now)):
            return
        ahead = sum(
            theirs > pace and other is not one and _is_troubled(other) >= _is_troubled(one)
            for other, theirs in zip(events, best, strict=True)
        )
        if ahead < places and is_under_way(one.event, now):
            yield one


def is_under_way(event: Event, now: int, since: int = 0) -> bool:
    """Whether it has half of the best pace that it has had since then."""
    return 2 * _pace(event, now) >= _best_pace(event, since)


def _pace(event: Event, now: int) -> int:
    """By the clock, since an event at the end of an old file stays `emerging` for ever."""
    return event.voices_at(now) - event.voices_at(now - PACE_SECONDS)


def _best_pace(event: Event, since: int) -> int:
    times = np.array(event.heard_at, np.int64)
    paces = np.arange(1, len(times) + 1) - times.searchsorted(times - PACE_SECONDS, "right")
    return int(paces[times > since].max(initial=0))


def _is_troubled(one: RecentEvent) -> bool:
    return one.means.get("polarity", 0) <= _TROUBLED
