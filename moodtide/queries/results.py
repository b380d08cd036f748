"""The stored results of a project, opened for reading, and the lookups that all queries share."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from itertools import pairwise
from typing import TypeVar
from zoneinfo import ZoneInfo

from clickhouse_connect.driver.exceptions import DatabaseError
from msgspec import structs

from moodtide.project import FollowedProject, ProjectFolder
from moodtide.queries.request import Request
from moodtide.runtime.local.services import connected, service_pid
from schemas.errors import InputError, SettingsError
from schemas.messages.health import CrawlHealth, Gap
from schemas.settings.watches import ALL
from streams.core.grid import Grid, Span
from streams.emotion.evidence.posts import Evidence
from streams.emotion.series.estimator import Estimator
from streams.emotion.series.sql import extent
from streams.emotion.series.stored_estimators import estimator_of
from streams.events.bursts.event import Event
from streams.events.bursts.reading import event_by_id
from streams.events.upgrading import upgrade_results
from streams.store.dead_letters import count_dead_letters
from streams.store.generations import Catalogue, Generation
from streams.store.health import gaps_during, read_health
from streams.text.words import Segmenter, segmenter_for
from streams.watches.documents import (
    end_of,
    extent_of,
    has_platform,
    has_source,
    platform_names,
    source_names,
)
from streams.watches.filling import NOT_BEGUN, unfilled
from streams.watches.selection import Selection

T = TypeVar("T")
RequestT = TypeVar("RequestT", bound=Request)
Finder = Callable[["Results", Request], list[T]]

BUCKETS_A_READ = 10_000
_FIRST_REACH = 256  # buckets, in which the latest rows are looked for


class NothingStoredError(InputError):
    def __init__(self, project: ProjectFolder) -> None:
        super().__init__(
            f"Nothing is stored for {project.folder} yet. `moodtide import FILE` or `moodtide run` "
            "brings documents in, and -C DIR picks another project."
        )


@dataclass(frozen=True)
class Results:
    """Reads one generation throughout, so that a replay's switch cannot mix two in one answer."""

    project: ProjectFolder
    catalogue: Catalogue
    generation: Generation

    @classmethod
    @contextmanager
    def open(cls, project: ProjectFolder) -> Iterator["Results"]:
        with Live.open_stored(project) as live:
            if not (results := live.results()):
                raise NothingStoredError(project)
            yield results

    @classmethod
    def of(cls, project: ProjectFolder, catalogue: Catalogue) -> "Results | None":
        """Those of the live generation, if there is one yet."""
        if not (catalogue.exists() and catalogue.pointer()):
            return None
        catalogue.migrate()
        generation = catalogue.live()
        catalogue.migrate(generation)
        catalogue.point_views()
        upgrade_results(generation)
        return cls(project, catalogue, generation)

    def current(self) -> "Results":
        """Of the live generation and its watches now, for a reader that outlasts a change."""
        pointer = self.catalogue.pointer()
        if pointer and pointer.live == self.generation.number:
            generation = self.generation.current()
            return self if generation is self.generation else replace(self, generation=generation)
        return replace(self, generation=self.catalogue.live())

    @cached_property
    def evidence(self) -> Evidence:
        """Kept, since it loads the generation's model."""
        return Evidence(self.catalogue.database, self.generation, self.project.folder)

    @property
    def segmenter(self) -> Segmenter:
        return segmenter_for(self.generation.analysis.vocabulary)

    @property
    def zone(self) -> ZoneInfo:
        return self.generation.analysis.zone

    def estimator(self, watch: str) -> Estimator:
        return estimator_of(self.generation, watch)

    def in_order(
        self, request: Request, find: Finder[T], time_of: Callable[[T], float]
    ) -> Iterator[T]:
        """As `latest`, a part of the range at a time: years of buckets would not fit in memory."""
        if request.limit:
            yield from self.latest(request, find, time_of)
            return
        grid, (start, end) = self.grid(request), request.span
        stored = extent(self.generation.database, request.watch) or (0, 0)
        first, last = grid.number(max(start, stored[0])), grid.number(min(end, stored[1]) - 1)
        cuts = map(grid.start, range(first + BUCKETS_A_READ, last + 1, BUCKETS_A_READ))
        for since, until in pairwise([request.start, *cuts, request.end]):
            yield from find(self, structs.replace(request, start=since, end=until))

    def latest(self, request: Request, find: Finder[T], time_of: Callable[[T], float]) -> list[T]:
        """The last `limit` of what `find` gives, for which it is asked about the end first."""
        if not (limit := request.limit):
            return find(self, request)
        grid, reach = self.grid(request), max(_FIRST_REACH, 2 * limit)
        first, end = extent(self.generation.database, request.watch) or (0, 0)
        last = grid.number(min(end, request.end or end))
        while last - reach > grid.number(max(first, request.start or 0)):
            start = grid.start(last - reach)
            found = find(self, structs.replace(request, start=start))[-limit:]
            if len(found) == limit and time_of(found[0]) >= start:
                return found
            reach *= 8
        return find(self, request)[-limit:]

    def filling(self) -> dict[str, datetime | None]:
        """The watches that still lack history, each with the time back to which it has any."""
        return {
            entry.name: None if reached == NOT_BEGUN else self.moment(reached)
            for entry, reached in unfilled(self.generation).items()
            if entry.watch
        }

    def crawl_health(self) -> CrawlHealth | None:
        return read_health(self.catalogue.database)

    def gaps(self, request: Request) -> list[Gap]:
        """Where a source that the request draws on may have missed documents."""
        gaps = gaps_during(self.catalogue.database, request.span)
        return [gap for gap in gaps if self._draws_on(request, gap.source)]

    def dead_letters(self, request: Request) -> int:
        """Those that may hide documents of the range: none is posted after its page arrives."""
        counts = count_dead_letters(self.generation.database, since=request.start or 0)
        return sum(count.letters for count in counts if self._draws_on(request, count.source))

    def backlog_notice(self) -> str:
        if self.project.backlog_mark.exists() and not service_pid(self.project, "kafka"):
            return (
                "The last run or import was stopped with work in hand, so the results may lack "
                "documents. `moodtide run --until-idle` brings them up to date."
            )
        return ""

    def extent(self, selection: Selection) -> Span | None:
        if selection == Selection(selection.watch):
            return extent(self.generation.database, selection.watch)
        return extent_of(self.generation.database, selection)

    def end_of(self, selection: Selection) -> int | None:
        """That of its `extent`, which for a filter reads far less than its start does."""
        if selection == Selection(selection.watch):
            stored = self.extent(selection)
            return stored[1] if stored else None
        return end_of(self.generation.database, selection)

    def head(self) -> int:
        """The time that the project's data has reached."""
        _, head = extent(self.generation.database) or (0, 0)
        return head

    def grid(self, request: Request) -> Grid:
        return Grid(request.grain, self.zone)

    def moment(self, time: int) -> datetime:
        return datetime.fromtimestamp(time, self.zone)

    def moment_if_any(self, time: int | None) -> datetime | None:
        """The store keeps 0 for a time that is not known."""
        return self.moment(time) if time else None

    def check(self, selection: Selection) -> None:
        stored = [ALL, *(watch.name for watch in self.generation.analysis.watches)]
        if selection.watch not in stored:
            if selection.watch in self._written_watches():
                raise InputError(
                    f"The watch {selection.watch!r} is in the settings, but is not applied yet. "
                    "Run `moodtide watch apply` to fill in its history."
                )
            raise InputError(f"There is no watch {selection.watch!r}. There are: {_list(stored)}.")
        database = self.generation.database
        configured = {source.name for source in self.project.settings.sources}
        for source in selection.sources:
            if source not in configured and not has_source(database, source):
                names = sorted({*configured, *source_names(database)})
                raise InputError(f"There is no source {source!r}. There are: {_list(names)}.")
        for platform in selection.platforms:
            if not has_platform(database, platform) and platform not in (
                names := platform_names(database)
            ):
                raise InputError(
                    f"There is no platform {platform[:50]!r}. There are: {_list(names)}."
                )

    def event(self, id_: str) -> tuple[str, Event]:
        """Returns a stored event, after its watch. An id from a CSV file may end in a tab."""
        if not (found := event_by_id(self.generation, id_.strip())):
            raise InputError(
                f"There is no event {id_[:50]!r}. `moodtide events` lists the ids. Late documents "
                "can move an event's beginning or join it to another, and so change its id."
            )
        return found

    def within_event(self, request: RequestT) -> RequestT:
        """An event brings its watch, and whichever ends of the range were left open."""
        if not request.event:
            return request
        watch, event = self.event(request.event)
        if request.watch not in (watch, ALL):
            raise InputError(f"The event {event.id} is of the watch {watch!r}.")
        start, end = event.span
        start = request.start or min(start, (request.end or end) - 1)
        end = request.end or max(end, start + 1)
        return structs.replace(request, watch=watch, event=event.id, start=start, end=end)

    def _written_watches(self) -> list[str]:
        """Those of the settings file as it is now, since a server outlasts its edits."""
        try:
            return [watch.name for watch in self.project.read_again().settings.watches]
        except SettingsError:
            return []

    def _draws_on(self, request: Request, source: str) -> bool:
        watch = {w.name: w for w in self.generation.analysis.watches}.get(request.watch)
        limits = [request.source, watch.sources if watch else ()]
        return all(source in sources for sources in limits if sources)


class Live:
    """The results that are live now, for a role that starts before the first and outlasts replays.

    Threads may share it: at worst, two of them look the same thing up.
    """

    def __init__(self, project: ProjectFolder, catalogue: Catalogue) -> None:
        self.file, self.catalogue = FollowedProject(project), catalogue
        self._results: Results | None = None

    @property
    def project(self) -> ProjectFolder:
        """With what the settings file says now, or what it last said if it does not load."""
        return self.file.current()

    @classmethod
    @contextmanager
    def open(cls, project: ProjectFolder) -> Iterator["Live"]:
        with connected(project, clickhouse=True) as settings:
            yield cls(project, Catalogue(settings.clickhouse))

    @classmethod
    def open_stored(cls, project: ProjectFolder) -> AbstractContextManager["Live"]:
        """Starts no service, and so makes no file, in a folder where nothing can be stored yet."""
        if not (project.settings.clickhouse.url or project.state_folder.exists()):
            raise NothingStoredError(project)
        return cls.open(project)

    def results(self) -> Results | None:
        """None while nothing is stored."""
        found, project = None, self.project
        if known := self._results:
            with suppress(DatabaseError):  # its database was dropped, and may be made again
                found = known.current()
        if found and found.project is not project:
            found = replace(found, project=project)
        self._results = found = found or Results.of(project, self.catalogue)
        return found


def _list(names: list[str]) -> str:
    return ", ".join(map(repr, names[:30])) + (", …" if len(names) > 30 else "") or "none"
