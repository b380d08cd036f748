"""The questions that can be asked of a project's results, answered as plain rows."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import Any, TypeVar

from moodtide.project import ProjectFolder
from moodtide.runtime.local.services import connected, service_pid
from schemas.errors import InputError
from schemas.messages.health import Gap
from schemas.settings.watches import ALL
from streams.core.grid import Grain, Grid, Span
from streams.core.labels import EMOTIONS
from streams.emotion.evidence.posts import Evidence
from streams.emotion.series.buckets import MEANS, Bucket, error_of, mean_of
from streams.emotion.series.refresh import series_of
from streams.emotion.series.sql import extent
from streams.events.episodes import EPISODE_REACH, Episode, find_episodes
from streams.store.dead_letters import count_dead_letters
from streams.store.generations import Catalogue, Generation
from streams.store.health import gaps_during
from streams.watches.documents import end_of, extent_of, has_source, newest_posts, source_names
from streams.watches.selection import Selection

Row = dict[str, Any]
T = TypeVar("T")

RANKING_LIMIT = 20
TREND_COLUMNS = (
    *("time", "documents", "scored", "polarity", "polarity_smooth", *EMOTIONS),
    *(f"{emotion}_smooth" for emotion in EMOTIONS),
    *(f"{name}_{figure}" for figure in ("error", "smooth_error") for name in MEANS),
)
_END_OF_TIME = 4_200_000_000  # later than any document, and within ClickHouse's DateTime
_FIRST_REACH = 256  # buckets, in which the latest rows are looked for


class NothingStoredError(InputError):
    def __init__(self, project: ProjectFolder) -> None:
        super().__init__(
            f"Nothing is stored for {project.folder} yet. `moodtide import FILE` or `moodtide run` "
            "brings documents in, and -C DIR picks another project."
        )


@dataclass(frozen=True)
class Question:
    selection: Selection
    start: int | None = None
    end: int | None = None  # not included
    every: Grain | None = None
    limit: int | None = None

    @property
    def grain(self) -> Grain:
        return self.every or "1h"


@dataclass(frozen=True)
class Results:
    """Reads one generation throughout, so that a replay's switch cannot mix two in one answer."""

    project: ProjectFolder
    catalogue: Catalogue
    generation: Generation

    @classmethod
    @contextmanager
    def open(cls, project: ProjectFolder) -> Iterator["Results"]:
        if not (project.settings.clickhouse.url or project.state_folder.exists()):
            raise NothingStoredError(project)
        with connected(project, clickhouse=True) as settings:
            if not (results := cls.of(project, Catalogue(settings.clickhouse))):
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
        return cls(project, catalogue, generation)

    def current(self) -> "Results":
        """Of the generation that is live now, for a reader that outlasts a replay."""
        pointer = self.catalogue.pointer()
        if pointer and pointer.live == self.generation.number:
            return self
        return replace(self, generation=self.catalogue.live())

    @cached_property
    def evidence(self) -> Evidence:
        """Kept, since it loads the generation's model."""
        return Evidence(self.catalogue.database, self.generation, self.project.folder)

    def trend(self, question: Question) -> list[Row]:
        """A row for each bucket that has documents, oldest first. A limit keeps the latest."""
        buckets = self.latest(question, self.buckets, lambda bucket: bucket.start)
        return list(map(self.trend_row, buckets))

    def trend_row(self, bucket: Bucket) -> Row:
        row: Row = {
            "time": self.moment(bucket.start),
            "documents": bucket.totals[0],
            "scored": bucket.totals[1],
        }
        for name, smooth, error in zip(MEANS, bucket.smooth, bucket.smooth_errors, strict=True):
            row[name] = _rounded(mean_of(bucket, name))
            row[f"{name}_error"] = _rounded(error_of(bucket, name))
            row[f"{name}_smooth"] = _rounded(smooth)
            row[f"{name}_smooth_error"] = _rounded(error)
        return {column: row[column] for column in TREND_COLUMNS}

    def episodes(self, question: Question) -> list[Episode]:
        """Those that reach into the range, whole and oldest first. A limit keeps the latest."""
        grid, head = self.grid(question), self.head()

        def find(asked: Question) -> list[Episode]:
            start, end = self.span(asked)
            near = find_episodes(self.buckets(asked, margin=EPISODE_REACH), grid, head)
            return [episode for episode in near if episode.start < end and start < episode.end]

        return self.latest(question, find, lambda episode: episode.time)

    def latest(
        self, question: Question, find: Callable[[Question], list[T]], time_of: Callable[[T], float]
    ) -> list[T]:
        """The last `limit` of what `find` gives, for which it is asked about the end first."""
        if not (limit := question.limit):
            return find(question)
        grid, reach = self.grid(question), max(_FIRST_REACH, 2 * limit)
        first, end = extent(self.generation.database, question.selection.watch) or (0, 0)
        last = grid.number(min(end, question.end or end))
        while last - reach > grid.number(max(first, question.start or 0)):
            start = grid.start(last - reach)
            found = find(replace(question, start=start))[-limit:]
            if len(found) == limit and time_of(found[0]) >= start:
                return found
            reach *= 8
        return find(question)[-limit:]

    def posts(self, question: Question) -> list[Row]:
        """Newest first."""
        self.check(question.selection)
        span, limit = self.given_span(question), question.limit or RANKING_LIMIT
        rows = newest_posts(self.generation.database, question.selection, span, limit)
        return list(map(self.dated, rows))

    def buckets(self, question: Question, margin: int = 0) -> list[Bucket]:
        """Every bucket that the range reaches into, whole, and so many more to each side."""
        self.check(question.selection)
        grid = self.grid(question)
        start, end = self.span(question)
        start = start and max(0, grid.start(grid.number(start) - margin))
        end = grid.start(grid.number(end - 1) + margin + 1)
        return series_of(self.generation, question.selection, question.grain, (start, end))

    def gaps(self, question: Question) -> list[Gap]:
        """Where a source that the question draws on may have missed documents."""
        gaps = gaps_during(self.catalogue.database, self.span(question))
        return [gap for gap in gaps if self._draws_on(question, gap.source)]

    def dead_letters(self, question: Question) -> int:
        """Those that may hide documents of the range: none is posted after its page arrives."""
        counts = count_dead_letters(self.generation.database, since=question.start or 0)
        return sum(count.letters for count in counts if self._draws_on(question, count.source))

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

    def grid(self, question: Question) -> Grid:
        return Grid(question.grain, self.generation.recipe.zone)

    def dated(self, post: Row) -> Row:
        return post | {"posted_at": self.moment(post["posted_at"]) if post["posted_at"] else None}

    def moment(self, time: int) -> datetime:
        return datetime.fromtimestamp(time, self.generation.recipe.zone)

    def span(self, question: Question) -> Span:
        return question.start or 0, question.end or _END_OF_TIME

    def given_span(self, question: Question) -> Span | None:
        """None where no range is given, so that undated articles count too."""
        return self.span(question) if question.start or question.end else None

    def check(self, selection: Selection) -> None:
        stored = [ALL, *(watch.name for watch in self.generation.recipe.watches)]
        if selection.watch not in stored:
            if any(watch.name == selection.watch for watch in self.project.settings.watches):
                raise InputError(
                    f"The watch {selection.watch!r} was added after the stored results were made. "
                    "Run `moodtide replay` to apply it to them."
                )
            raise InputError(f"There is no watch {selection.watch!r}. There are: {_list(stored)}.")
        database = self.generation.database
        configured = {source.name for source in self.project.settings.sources}
        for source in selection.sources:
            if source not in configured and not has_source(database, source):
                names = sorted({*configured, *source_names(database)})
                raise InputError(f"There is no source {source!r}. There are: {_list(names)}.")

    def _draws_on(self, question: Question, source: str) -> bool:
        watch = {w.name: w for w in self.generation.recipe.watches}.get(question.selection.watch)
        limits = [question.selection.sources, watch.sources if watch else ()]
        return all(source in sources for sources in limits if sources)


def _list(names: list[str]) -> str:
    return ", ".join(map(repr, names[:30])) + (", …" if len(names) > 30 else "") or "none"


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 6)
