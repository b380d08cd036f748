"""What a project holds, and stamps that change when it does. The page polls this."""

import msgspec

from moodtide.queries.results import Live, Results
from moodtide.queries.types import Moment
from moodtide.runtime.locks import is_running
from schemas.settings.project import AnalysisSettings
from schemas.settings.watches import ALL
from streams.emotion.series.sql import count_documents
from streams.store.erasures import erased_so_far
from streams.store.overview import extents, imported_sources, stamps


class WatchOverview(msgspec.Struct):
    name: str
    within: str | None
    documents: int
    first: Moment | None
    last: Moment | None


class Overview(msgspec.Struct, frozen=True):
    timezone: str
    generation: int | None  # None while nothing is stored
    stamp: str  # changes with the results, the crawl's health and the settings
    results_stamp: str
    watches: list[WatchOverview]
    sources: list[str]


def read_overview(live: Live, known: Overview | None) -> Overview:
    """Counts nothing again until the results have changed since `known` was read."""
    folder = live.project
    settings = folder.settings
    configured = {source.name for source in settings.sources}
    if not (results := live.results()):
        return Overview(
            settings.timezone, None, "", "", _empty(settings.analysis), sorted(configured)
        )
    generation, project = results.generation, results.catalogue.database
    stored, health = stamps(project, generation.database)
    results_stamp = f"{generation.number}-{generation.watch_list.revision}-{stored:x}"
    stamp = f"{results_stamp}-{health:x}-{abs(hash(folder.version or ())):x}"
    if known and known.stamp == stamp:
        return known
    sources = sorted(configured.union(imported_sources(project, generation.withdrawn)))
    if known and known.results_stamp == results_stamp:
        return msgspec.structs.replace(known, stamp=stamp, sources=sources)
    timezone = generation.analysis.timezone
    return Overview(timezone, generation.number, stamp, results_stamp, _counted(results), sources)


def stamp_of(results: Results) -> tuple[int, ...]:
    """It changes with the results and with the crawl's health, so an answer can be kept by it."""
    generation = results.generation
    stored, health = stamps(results.catalogue.database, generation.database)
    return generation.number, generation.watch_list.revision, stored, health


def erasure_stamp(live: Live) -> tuple[int, ...]:
    """It changes when an erasure begins, and again when one in this folder ends."""
    return *erased_so_far(live.catalogue.database), is_running(live.project, "erase")


def _counted(results: Results) -> list[WatchOverview]:
    database = results.generation.database
    counts, spans = count_documents(database), extents(database)
    watches = _empty(results.generation.analysis)
    for watch in watches:
        watch.documents = counts.get(watch.name, 0)
        if span := spans.get(watch.name):
            watch.first, watch.last = map(results.moment, span)
    return watches


def _empty(settings: AnalysisSettings) -> list[WatchOverview]:
    parents = {
        watch.name: watch.parent.name if watch.parent else None for watch in settings.watches
    }
    return [
        WatchOverview(name, within, 0, None, None)
        for name, within in ({ALL: None} | parents).items()
    ]
