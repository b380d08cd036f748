"""`moodtide.Project`"""

import warnings
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from datetime import date, datetime
from inspect import Parameter, Signature
from os import PathLike
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any, Literal, Self, TypedDict, Unpack

import msgspec

from moodtide.actions.auditing import checking, correcting, drawing
from moodtide.actions.auditing.sheets import read_sheet
from moodtide.export.audit_sheet import Language, check_new_sheet, write_sheet
from moodtide.export.table import OPTIONS, What, table_of
from moodtide.export.writing import Format, choose_format, write_file
from moodtide.project import ProjectFolder
from moodtide.queries import catalog
from moodtide.queries.catalog.hot import Names
from moodtide.queries.catalog.word import Part
from moodtide.queries.documents import documents
from moodtide.queries.registry import Query, Row
from moodtide.queries.request import Option, converted, read_options
from moodtide.queries.results import Results
from moodtide.queries.sides.choosing import By
from schemas.settings.watches import ALL, Kind
from streams.core.grid import Grain
from streams.core.labels import EMOTIONS
from streams.watches.selection import Level

Rows = list[dict[str, Any]]
Several = str | Iterable[str] | None


class MoodtideWarning(UserWarning):
    """The answer may lack documents, or is not quite the one asked for."""


# Python would show each only once for a line of code. Any filter of the user's comes first.
warnings.simplefilter("always", MoodtideWarning, append=True)


class Filters(TypedDict, total=False):
    """The commands' options. `start` and `end` are --from and --to, so `end` is not included."""

    watch: str | None
    match: Several  # these three are the any, all and none of a watch that is not saved
    match_all: Several
    match_none: Several
    source: Several
    platform: Several
    region: Several
    kind: Kind | None
    level: Level | None
    event: str | None
    start: str | date | None  # a datetime is a date too, as is pandas' Timestamp
    end: str | date | None
    every: Grain | None
    limit: int | None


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

    def documents(
        self, *, words: bool = False, **filters: Unpack[Filters]
    ) -> Iterator[dict[str, Any]]:
        """Every document, oldest first, read a portion at a time: the rows of `export`."""
        results, values = self._read(documents.options, {"words": words, **filters})
        answer = documents(results, documents.request_type(**values))
        _warn(answer.warnings)
        return self._while_open(answer.rows)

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
        output, what = Path(path).expanduser(), converted("what", what or "documents", What)
        form = choose_format(output, format and converted("format", format, Format), what)
        given = {"words": words, "rising": rising, "hashtags": hashtags, "only": only, **filters}
        table = table_of(what, *self._read(OPTIONS, given))
        write_file(table, output, form)
        _warn(table.warnings)
        return table.rows_read

    def draw_audit(
        self,
        path: str | PathLike[str],
        *,
        size: int = drawing.SIZE,
        seed: int = 0,
        language: Language = "en",
        **filters: Unpack[Filters],
    ) -> int:
        """Writes a random sample to a new sheet to label, and says how many rows it has."""
        output, language = Path(path).expanduser(), converted("language", language, Language)
        check_new_sheet(output)
        results, values = self._read(drawing.OPTIONS, {"size": size, "seed": seed, **filters})
        _, rows = drawing.draw_sheet(results, drawing.DrawRequest(**values))
        write_sheet(rows, output, language)
        return len(rows)

    def audit(self, sheet: str | PathLike[str]) -> Rows:
        """How far polarity and each share are from what a labelled sheet says of them."""
        audit = self._audit(sheet)
        _warn(audit.doubts())
        return list(map(_as_dict, audit.rows()))

    def correct(self, sheet: str | PathLike[str]) -> dict[str, float]:
        """Corrects the sheet's watch. Returns what is added to each share: empty for nothing."""
        adjustment = correcting.correct(self._audit(sheet))
        return dict(zip(EMOTIONS, adjustment.offsets, strict=True)) if adjustment else {}

    def undo_correction(self, watch: str = ALL) -> bool:
        """Says whether the watch had one."""
        results, values = self._read(drawing.OPTIONS, {"watch": watch})
        return correcting.undo(results, values.get("watch", ALL))

    def _audit(self, sheet: str | PathLike[str]) -> checking.Audit:
        labelled = read_sheet(Path(sheet).expanduser())
        return checking.check(self._read((), {})[0], labelled)

    def _read(
        self, options: Sequence[Option], given: Mapping[str, object]
    ) -> tuple[Results, dict[str, Any]]:
        """Opens the generation that is live now, since a notebook outlasts a replay."""
        known = [option.name for option in options]
        if unknown := sorted(given.keys() - known):
            raise TypeError(f"There is no filter {unknown[0]!r}. There are: {', '.join(known)}.")
        with self._lock:
            if not self._opened:
                self._opened = self._services.enter_context(Results.open(self._folder))
            results = self._opened = self._opened.current()
        labelled = (replace(option, label=option.name) for option in options)
        return results, read_options(labelled, given, results.zone)

    def _while_open(self, rows: Iterable[Row]) -> Iterator[dict[str, Any]]:
        """Holds on to this object, whose services would stop with it."""
        yield from map(_as_dict, rows)

    if TYPE_CHECKING:  # Each query's method is made below, where a type checker cannot see it.

        def trend(self, **filters: Unpack[Filters]) -> Rows:
            """Volume, polarity and each emotion's share, for each bucket that has documents."""

        def mood(self, **filters: Unpack[Filters]) -> Rows:
            """Polarity and each emotion's share over the whole range, with their bands."""

        def today(
            self,
            *,
            watch: str | None = None,
            end: str | date | None = None,
            limit: int | None = None,
            language: Language = "zh",
        ) -> Rows:
            """Each watch's latest 24 hours against its usual level."""

        def regions(self, **filters: Unpack[Filters]) -> Rows:
            """Volume and feeling by province or country, the most voices first."""

        def compare(
            self,
            sides: Iterable[str | date],
            *,
            by: By = "watch",
            language: Language = "zh",
            **filters: Unpack[Filters],
        ) -> Rows:
            """A row for each of two to six sides, with how it differs from the others."""

        def turns(self, **filters: Unpack[Filters]) -> Rows:
            """The turning points, oldest first."""

        def episodes(self, **filters: Unpack[Filters]) -> Rows:
            """Turning points in groups, with the words and posts behind each."""

        def stories(self, *, ids: bool = True, **filters: Unpack[Filters]) -> Rows:
            """The events of a range: by default, 24 hours up to the newest document."""

        def events(
            self,
            *,
            language: Language = "zh",
            state: Several = None,
            order: Literal["time", "size"] = "time",
            per_state: bool = False,
            **filters: Unpack[Filters],
        ) -> Rows:
            """The events, each with a headline and a summary."""

        def event(self, id: str, *, language: Language = "zh", viewpoints: bool = True) -> Rows:  # noqa: A002
            """One row, with an event's timeline, posts and viewpoints."""

        def viewpoints(self, *, posts: int | None = None, **filters: Unpack[Filters]) -> Rows:
            """What people are saying, or the posts behind one viewpoint."""

        def gaps(self, **filters: Unpack[Filters]) -> Rows:
            """Where a source may have missed documents."""

        def hot(
            self,
            *,
            rising: bool = False,
            hashtags: bool = False,
            only: Names | None = None,
            **filters: Unpack[Filters],
        ) -> Rows:
            """The top or rising words: by default, of 24 hours up to the newest document."""

        def word(
            self,
            word: str,
            *,
            show: Part = "history",
            ranks: bool = True,
            **filters: Unpack[Filters],
        ) -> Rows:
            """One word's history, the words that come with it, or its posts."""

        def posts(
            self,
            *,
            order: Literal["newest", "salience"] = "newest",
            emotion: str | None = None,
            search: str | None = None,
            **filters: Unpack[Filters],
        ) -> Rows:
            """The newest or most salient documents, 20 unless told, with their cues."""

        def features(
            self,
            *,
            emotion: str | None = None,
            search: str | None = None,
            **filters: Unpack[Filters],
        ) -> Rows:
            """The cues most typical of each emotion."""

        def suggest(self, *, whole_words: bool = False, **filters: Unpack[Filters]) -> Rows:
            """Words to keep out of a watch, saved or not, and words to add to it."""

        def similar(
            self, *, series: Several = None, within: str | None = None, **filters: Unpack[Filters]
        ) -> Rows:
            """The episodes most like a range, or like the latest."""

        def lead(self, against: str, *, series: Several = None, **filters: Unpack[Filters]) -> Rows:
            """At most one row, on which of two watches moves first."""


def _method(query: Query[Any, Any]) -> Callable[..., Rows]:
    def method(self: Project, *arguments: object, **given: object) -> Rows:
        named = {name: given.pop(name) for name in required if name in given}
        given |= Signature(list(required.values())).bind(*arguments, **named).arguments
        results, values = self._read(query.options, given)
        answer = query(results, query.request_type(**values))
        rows = list(map(_as_dict, answer.rows))
        _warn(answer.warnings)
        return rows

    required = {
        one.name: Parameter(one.name, Parameter.POSITIONAL_OR_KEYWORD)
        for one in query.options
        if one.required
    }
    optional = [
        Parameter(one.name, Parameter.KEYWORD_ONLY, default=one.default)
        for one in query.options
        if not one.required
    ]
    method.__name__, method.__qualname__ = query.name, f"Project.{query.name}"
    method.__doc__ = "\n".join([query.help, "", *(f"{o.name}: {o.help}" for o in query.options)])
    receiver = Parameter("self", Parameter.POSITIONAL_ONLY)
    vars(method)["__signature__"] = Signature([receiver, *required.values(), *optional])
    return method


def _as_dict(row: Row) -> dict[str, Any]:
    plain: dict[str, Any] = msgspec.to_builtins(row, builtin_types=[datetime])
    return plain


def _warn(messages: Iterable[str]) -> None:
    """At the line that called the method that calls this."""
    for message in messages:
        warnings.warn(message, MoodtideWarning, stacklevel=3)


for _name in catalog.names():
    setattr(Project, _name, _method(catalog.find(_name)))
