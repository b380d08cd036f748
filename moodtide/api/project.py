"""`moodtide.Project`"""

import weakref
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from os import PathLike
from pathlib import Path
from threading import Lock
from typing import Self, Unpack

from moodtide.api import queries
from moodtide.api.asking import Asked, Filters, one_of
from moodtide.export.contents import WHATS, Contents, What
from moodtide.export.writing import FORMATS, Format, choose_format, write_file
from moodtide.project import ProjectFolder
from moodtide.queries.emotion_results import Order
from moodtide.queries.rankings import NAMES, Names
from moodtide.queries.results import Results, Row


class Project:
    """The results of a project folder. A query gives the rows of its command's `--format jsonl`.

    A local ClickHouse starts with the first query, and stops on `close` or when Python exits.
    """

    def __init__(self, folder: str | PathLike[str] = ".") -> None:
        self._folder = ProjectFolder.open(Path(folder).expanduser())
        self._services = ExitStack()
        self._opened: Results | None = None
        self._lock = Lock()
        weakref.finalize(self, self._services.close)

    def __repr__(self) -> str:
        return f"Project({str(self._folder.folder)!r})"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Lets the services go. A later query starts them again."""
        with self._lock:
            self._opened = None
            self._services.close()

    def trend(self, **filters: Unpack[Filters]) -> list[Row]:
        """Volume, polarity and each emotion's share, for each bucket that has documents."""
        return queries.trend(self._ask(filters)).warned()

    def turns(self, **filters: Unpack[Filters]) -> list[Row]:
        """The turning points, oldest first."""
        return queries.turns(self._ask(filters)).warned()

    def episodes(self, **filters: Unpack[Filters]) -> list[Row]:
        """Turning points in groups, with the words and posts behind each: `turns --explain`."""
        return queries.episodes(self._ask(filters)).warned()

    def hot(
        self,
        *,
        rising: bool = False,
        hashtags: bool = False,
        only: Names | None = None,
        **filters: Unpack[Filters],
    ) -> list[Row]:
        """The top or rising words of a range: by default, 24 hours up to the newest document."""
        return queries.hot(self._ask(filters), rising, hashtags, only).warned()

    def stories(self, **filters: Unpack[Filters]) -> list[Row]:
        """The events of a range: by default, 24 hours up to the newest document."""
        return queries.stories(self._ask(filters)).warned()

    def word(
        self,
        word: str,
        *,
        show: queries.Part = "history",
        **filters: Unpack[Filters],
    ) -> list[Row]:
        """One word's count, rank and emotions over time, the words that come with it, or posts."""
        return queries.word(self._ask(filters), word, show).warned()

    def posts(
        self,
        *,
        order: Order = "newest",
        emotion: str | None = None,
        search: str | None = None,
        **filters: Unpack[Filters],
    ) -> list[Row]:
        """The newest or most salient documents, 20 unless told, with their cues."""
        return queries.posts(self._ask(filters), order, emotion, search).warned()

    def features(self, *, emotion: str | None = None, **filters: Unpack[Filters]) -> list[Row]:
        """The cues most typical of each emotion: `posts --features`."""
        return queries.features(self._ask(filters), emotion).warned()

    def documents(self, *, words: bool = False, **filters: Unpack[Filters]) -> Iterator[Row]:
        """Every document, oldest first, read a portion at a time: the rows of `export`."""
        asked = self._ask(filters)
        table = Contents("documents", words).table(asked.results, asked.question)
        return asked.answer(self._while_open(table.rows)).warned()

    def similar(
        self,
        *,
        series: str | Iterable[str] | None = None,
        within: str | None = None,
        **filters: Unpack[Filters],
    ) -> list[Row]:
        """The episodes most like a range, or like the latest. `within` is the watch to search."""
        return queries.similar(self._ask(filters), series, within).warned()

    def lead(
        self, against: str, *, series: str | Iterable[str] | None = None, **filters: Unpack[Filters]
    ) -> list[Row]:
        """At most one row, on which of two watches moves first: `similar --against`."""
        return queries.lead(self._ask(filters), against, series).warned()

    def gaps(self, **filters: Unpack[Filters]) -> list[Row]:
        """Where a source may have missed documents. `ends_at` is None while a gap lasts."""
        return queries.gaps(self._ask(filters)).warned()

    def export(
        self,
        path: str | PathLike[str],
        what: What = "documents",
        *,
        format: Format | None = None,  # noqa: A002
        words: bool = False,
        rising: bool = False,
        hashtags: bool = False,
        only: Names | None = None,
        **filters: Unpack[Filters],
    ) -> int:
        """Writes a data file, whole or not at all, and says how many rows it has."""
        output, what = Path(path).expanduser(), one_of("what", what, WHATS) or "documents"
        form = choose_format(output, one_of("format", format, FORMATS), what)
        contents = Contents(what, words, rising, hashtags, one_of("only", only, NAMES))
        asked = self._ask(filters)
        table = contents.table(asked.results, asked.question)
        write_file(table, output, form)
        return asked.answer(table.rows_read, table.span, table.warnings).warned()

    def _ask(self, filters: Filters) -> Asked:
        """Of the generation that is live now, since a notebook outlasts a replay."""
        with self._lock:
            if not self._opened:
                self._opened = self._services.enter_context(Results.open(self._folder))
            results = self._opened = self._opened.current()
        return Asked.of(results, filters)

    def _while_open(self, rows: Iterable[Row]) -> Iterator[Row]:
        """Holds on to this object, whose services would stop with it."""
        yield from rows
