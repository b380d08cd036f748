"""The watches, with how many documents each holds and how far its history is filled in."""

from collections.abc import Iterator
from typing import Literal

from moodtide.project import ProjectFolder
from moodtide.queries.registry import Row
from moodtide.queries.results import NothingStoredError, Results
from moodtide.queries.types import Moment
from moodtide.runtime.drift import watches_for
from schemas.errors import InputError
from schemas.settings.watches import Kind, Watch
from streams.emotion.series.sql import count_documents
from streams.watches.selection import Selection

State = Literal["ready", "filling", "waiting"]  # waiting: written, but not applied yet


class WatchRow(Row, frozen=True, kw_only=True):
    name: str
    any: tuple[str, ...]
    all: tuple[str, ...]
    none: tuple[str, ...]
    sources: tuple[str, ...]
    kind: Kind | None
    whole_words: bool
    own_text: bool
    within: str | None
    state: State
    documents: int | None = None  # so far
    filled_from: Moment | None = None  # while it is filling


def list_watches(project: ProjectFolder) -> list[WatchRow]:
    try:
        with Results.open(project) as results:
            return watch_rows(project, results)
    except NothingStoredError:
        return watch_rows(project, None)


def watch_rows(project: ProjectFolder, results: Results | None) -> list[WatchRow]:
    if results:
        return list(_rows(project, results))
    return [_row(watch, "waiting") for watch in project.settings.analysis.watches]


def unknown_sources(project: ProjectFolder, watch: WatchRow) -> Iterator[str]:
    """A source may be one that is yet to be imported, so this is no error."""
    if watch.sources:
        with Results.open(project) as results:
            for source in watch.sources:
                try:
                    results.check(Selection(sources=(source,)))
                except InputError as error:
                    yield str(error)


def _rows(project: ProjectFolder, results: Results) -> Iterator[WatchRow]:
    generation, filling = results.generation, results.filling()
    counts = count_documents(generation.database)
    for watch in watches_for(project, generation).watches:
        if watch not in generation.analysis.watches:
            yield _row(watch, "waiting")
        else:
            state: State = "filling" if watch.name in filling else "ready"
            yield _row(watch, state, counts.get(watch.name, 0), filling.get(watch.name))


def _row(
    watch: Watch, state: State, documents: int | None = None, filled_from: Moment | None = None
) -> WatchRow:
    return WatchRow(
        name=watch.name,
        any=watch.any,
        all=watch.all,
        none=watch.none,
        sources=watch.sources,
        kind=watch.kind,
        whole_words=watch.whole_words,
        own_text=watch.own_text,
        within=watch.parent.name if watch.parent else None,
        state=state,
        documents=documents,
        filled_from=filled_from,
    )
