"""Brings the results that an earlier release stored up to date, so that no replay is needed.

No row's version is later than its watch's latest, so whatever a worker writes meanwhile wins.
"""

from schemas.settings.watches import ALL
from streams.core.grid import Grid
from streams.emotion.scoring.correction import released_correction
from streams.emotion.scoring.stored import keep_correction
from streams.emotion.series.refresh import refresh_series
from streams.emotion.series.sql import latest_version, stale_days
from streams.events.bursts import sql as events
from streams.events.bursts.refresh import refresh_events
from streams.events.refresh import refresh_words_and_stories
from streams.store.generations import Generation
from streams.store.spans import during_any
from streams.watches.changes import Change, together, touched_where
from streams.watches.upgrading import upgrade_documents

_ALWAYS = (0, 2**32 - 1)


def upgrade_results(generation: Generation) -> None:
    """A watch stays stale until its days are written, which come last. So it may be cut off."""
    database, days = generation.database, Grid("1d", generation.analysis.zone)
    upgrade_documents(generation)
    keep_correction(generation.project, generation.model, released_correction(generation.model))
    for watch, stale in stale_days(database).items():
        spans = days.spans(map(days.number, stale))
        found = (touched_where(database, some) for some in during_any("posted_at", spans))
        held = together(found).get(watch, set())
        for table, refresh in (
            ("term_counts", refresh_words_and_stories),
            ("buckets", refresh_series),
        ):
            refresh(generation, [Change(watch, held, latest_version(database, table, watch))])
    if events.is_owed(database):
        collected = events.collected_times(database, _ALWAYS)
        starts = {days.start(days.number(time)) for time in collected}
        owed = [
            Change(watch, starts - events.stored_days(database, watch, [_ALWAYS]), version=-1)
            for watch in (ALL, *(watch.name for watch in generation.analysis.watches))
        ]
        refresh_events(generation, owed)
        events.settle(database)
