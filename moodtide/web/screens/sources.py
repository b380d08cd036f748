"""The calls of the Sources screen."""

from contextlib import AbstractContextManager
from typing import Annotated

import msgspec

from moodtide.actions.sources.editing import (
    add_site,
    edit_site,
    is_movable,
    remove_source,
    set_paused,
)
from moodtide.actions.sources.findings import Preview
from moodtide.actions.sources.previewing import Previewer, site_to_try
from moodtide.queries.sources import Sources, file_problem, read_sources, recent_documents
from moodtide.web.workbench import Form, Workbench, changes, reads
from schemas.settings.sources.sites import Site

Seconds = Annotated[int, msgspec.Meta(le=366 * 86_400)]


class Named(Form, frozen=True, kw_only=True):
    name: str


class Trial(Form, frozen=True, kw_only=True):
    address: str
    name: str = ""  # of the source that is to move there


class NewSite(Named, frozen=True, kw_only=True):
    address: str
    other_hosts: tuple[str, ...] = ()
    poll_seconds: Seconds = 300


class SiteChanges(Named, frozen=True, kw_only=True):
    address: str | None = None
    other_hosts: tuple[str, ...] = ()
    poll_seconds: Seconds | None = None


class Pause(Named, frozen=True, kw_only=True):
    paused: bool


class SiteSettings(msgspec.Struct):
    name: str
    address: str
    is_movable: bool
    poll_seconds: float


class Written(msgspec.Struct):
    sites: list[SiteSettings]
    problem: str


@reads
def states(workbench: Workbench, _: Form) -> Sources:
    return read_sources(workbench.live)


@reads
def counts(workbench: Workbench, _: Form) -> list[tuple[str, int]]:
    return list(recent_documents(workbench.live).items())


@changes
def settings(workbench: Workbench, _: Form) -> Written:
    sites = (one for one in workbench.live.project.settings.sources if isinstance(one, Site))
    return Written(
        [SiteSettings(s.name, s.start_urls[0], is_movable(s), s.poll_seconds) for s in sites],
        file_problem(workbench.live),
    )


@changes
def preview(workbench: Workbench, form: Trial) -> Preview:
    now = workbench.project.settings
    site = site_to_try(now, form.address, form.name)
    return workbench.kept(_previewer).preview(now, site)


@changes
def add(workbench: Workbench, form: NewSite) -> dict[str, str]:
    project = workbench.project
    return {"name": add_site(project, form.name, form.address, form.other_hosts, form.poll_seconds)}


@changes
def edit(workbench: Workbench, form: SiteChanges) -> None:
    edit_site(workbench.project, form.name, form.address, form.other_hosts, form.poll_seconds)


@changes
def pause(workbench: Workbench, form: Pause) -> None:
    set_paused(workbench.project, form.name, form.paused)


@changes
def remove(workbench: Workbench, form: Named) -> None:
    remove_source(workbench.project, form.name)


def _previewer(_: Workbench) -> AbstractContextManager[Previewer]:
    return Previewer.open()
