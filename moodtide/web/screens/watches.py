"""Watches: the list, the preview of one that is being typed, and saving and removing."""

from contextlib import AbstractContextManager
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from moodtide.actions import watching
from moodtide.actions.watch_history import HistoryFiller
from moodtide.queries import preview as previews
from moodtide.queries.request import typed_time
from moodtide.queries.results import Results
from moodtide.queries.types import Moment
from moodtide.queries.watches import WatchRow, watch_rows
from moodtide.web.workbench import Form, Workbench, changes, reads
from schemas.errors import InputError
from schemas.settings.fields import Name
from schemas.settings.watches import Kind, Watch
from streams.core.grid import Grain

Names = Annotated[tuple[Name, ...], Meta(max_length=1000)]


class Definition(Form, frozen=True):
    any: Names = ()
    all: Names = ()
    none: Names = ()
    sources: Names = ()
    kind: Kind | None = None
    within: Name | None = None
    whole_words: bool = False
    own_text: bool = False


class Named(Form, frozen=True):
    name: Name


class Adding(Named, frozen=True):
    watch: Definition


class Editing(Adding, frozen=True):
    was: Definition  # when the editor was opened


class Trying(Form, frozen=True):
    watch: Definition
    every: Grain
    span: tuple[Moment, Moment] | None = None  # None for all that is stored
    picked: Moment | None = None


class Listing(msgspec.Struct):
    watches: list[WatchRow]
    written: dict[str, Watch]  # as this project's file has them, with nothing inherited
    is_filling: bool  # this server is seeing to their history
    failure: str


@reads
def listing(workbench: Workbench, _: Form) -> Listing:
    project, filler = workbench.live.project, workbench.kept(_filler)
    # Asked first, so that a fill that ends meanwhile does not look like one that nobody tends.
    is_filling, failure = filler.is_busy, filler.failure
    written = {watch.name: watch for watch in project.settings.watches}
    return Listing(watch_rows(project, workbench.live.results()), written, is_filling, failure)


@reads
def preview(workbench: Workbench, form: Trying) -> previews.Preview:
    try:
        draft = Watch(name="draft", **_values(form.watch))
    except ValueError:
        raise InputError("Give at least one word that is not blank, a kind or a source.") from None
    results = workbench.results()
    start, end, picked = (
        typed_time("time", one, results.zone) for one in (*(form.span or (None, None)), form.picked)
    )
    span = (start, end) if start and end else None
    return previews.preview(results, draft, span, form.every, picked)


@changes
def add(workbench: Workbench, form: Adding) -> Named:
    results = workbench.live.results()
    name = watching.add_watch(workbench.project, form.name, _values(form.watch))
    return _applied(workbench, results, name)


@changes
def edit(workbench: Workbench, form: Editing) -> Named:
    """Only the keys that she changed are written, so the others stay as they were typed."""
    results, was = workbench.live.results(), _values(form.was)
    changed = {key: value for key, value in _values(form.watch).items() if value != was[key]}
    return _applied(workbench, results, watching.edit_watch(workbench.project, form.name, changed))


@changes
def remove(workbench: Workbench, form: Named) -> Named:
    results = workbench.live.results()
    return _applied(workbench, results, watching.remove_watch(workbench.project, form.name))


@changes
def apply(workbench: Workbench, form: Named) -> Named:
    """For a watch that was typed in the file."""
    return _applied(workbench, workbench.results(), form.name)


@changes
def resume(workbench: Workbench, _: Form) -> None:
    if workbench.results().filling():
        workbench.kept(_filler).wake()


def _applied(workbench: Workbench, results: Results | None, name: str) -> Named:
    """With nothing stored, the first import or crawl takes the watches from the file."""
    if results and watching.store_watches(results, name):
        workbench.kept(_filler).wake()
    return Named(name=name)


def _values(definition: Definition) -> dict[str, Any]:
    return msgspec.structs.asdict(definition)


def _filler(workbench: Workbench) -> AbstractContextManager[HistoryFiller]:
    return HistoryFiller.open(workbench.live.project)
