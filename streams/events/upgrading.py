"""Brings the results that an earlier release stored up to date, so that no replay is needed.

No row's version is later than its watch's latest, so whatever a worker writes meanwhile wins.
"""

from schemas.settings.watches import ALL
from streams.core.grid import SECONDS, Grid
from streams.emotion.scoring.correction import released_correction
from streams.emotion.scoring.stored import keep_correction
from streams.emotion.series.refresh import refresh_series
from streams.emotion.series.sql import latest_version, stale_days
from streams.events.bursts import sql as events
from streams.events.bursts.refresh import refresh_events
from streams.events.refresh import refresh_words_and_stories
from streams.store.generations import Generation

_ALWAYS = (0, 2**32 - 1)


def upgrade_results(generation: Generation) -> None:
    """A watch stays stale until its days are written, which come last. So it may be cut off."""
    database, days = generation.database, Grid("1d", generation.analysis.zone)
    keep_correction(generation.project, generation.model, released_correction(generation.model))
    for watch, stale in stale_days(database).items():
        spans = days.spans(map(days.number, stale))
        touched = [start for first, end in spans for start in range(first, end, SECONDS["5m"])]
        version = latest_version(database, "term_counts", watch)
        refresh_words_and_stories(generation, watch, touched, (), version)
        refresh_series(generation, watch, touched, (), latest_version(database, "buckets", watch))
    if events.is_owed(database):
        collected = events.collected_times(database, _ALWAYS)
        starts = {days.start(days.number(time)) for time in collected}
        for watch in (ALL, *(watch.name for watch in generation.analysis.watches)):
            owed = starts - events.stored_days(database, watch, [_ALWAYS])
            refresh_events(generation, watch, owed, version=-1)
        events.settle(database)
