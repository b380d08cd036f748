"""The results that are live now, for a server that starts before the first and outlasts replays."""

from contextlib import suppress

from clickhouse_connect.driver.exceptions import DatabaseError

from moodtide.project import ProjectFolder
from moodtide.queries.results import Results, Row
from schemas.errors import MoodtideError
from schemas.settings.project import AnalysisSettings
from schemas.settings.watches import ALL
from streams.emotion.series.sql import count_documents
from streams.store import overview
from streams.store.generations import Catalogue
from streams.text.words import segmenter_for
from streams.watches.search import patterns_of

NOTHING_STORED = "Nothing is stored yet. `moodtide import` or `moodtide run` brings documents in."


class Live:
    """Threads may share it: at worst, two of them look the same thing up."""

    def __init__(self, project: ProjectFolder, catalogue: Catalogue) -> None:
        self.project, self.catalogue = project, catalogue
        self._results: Results | None = None
        self._contents: tuple[str, Row] = "", {}

    def results(self) -> Results | None:
        found = None
        if known := self._results:
            with suppress(DatabaseError):  # its database was dropped, and may be made again
                found = known.current()
        self._results = found = found or Results.of(self.project, self.catalogue)
        return found

    def warm_up(self) -> None:
        """Loads what the first visitor would wait for. If that fails, their request says why."""
        with suppress(MoodtideError):
            if results := self.results():
                segmenter_for(results.generation.recipe.vocabulary)
                results.evidence.scorer.score(["好"])
                patterns_of("好")

    def overview(self) -> Row:
        """The page polls this, so nothing is counted again until the results have changed."""
        if not (results := self.results()):
            settings = self.project.settings
            return {
                "timezone": settings.timezone,
                "generation": None,
                "stamp": "",
                "results_stamp": "",
                "watches": _watches(settings.recipe),
                "sources": sorted(source.name for source in settings.sources),
            }
        generation = results.generation
        stored, health = overview.stamps(self.catalogue.database, generation.database)
        stamp = f"{generation.number}-{stored:x}"
        known, contents = self._contents
        if known != stamp:
            contents = _contents(results)
            self._contents = stamp, contents
        return {
            "timezone": generation.recipe.timezone,
            "generation": generation.number,
            "stamp": f"{stamp}-{health:x}",
            "results_stamp": stamp,
            **contents,
        }


def _contents(results: Results) -> Row:
    generation = results.generation
    counts, extents = count_documents(generation.database), overview.extents(generation.database)
    watches = _watches(generation.recipe)
    for watch in watches:
        watch["documents"] = counts.get(watch["name"], 0)
        if span := extents.get(watch["name"]):
            watch["first"], watch["last"] = map(results.moment, span)
    configured = {source.name for source in results.project.settings.sources}
    imported = overview.imported_sources(results.catalogue.database, generation.withdrawn)
    return {"watches": watches, "sources": sorted(configured.union(imported))}


def _watches(recipe: AnalysisSettings) -> list[Row]:
    parents = {ALL: None} | {w.name: w.parent and w.parent.name for w in recipe.watches}
    return [
        {"name": name, "within": within, "documents": 0, "first": None, "last": None}
        for name, within in parents.items()
    ]
