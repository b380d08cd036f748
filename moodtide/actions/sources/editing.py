"""Writes a source into the settings file. `run` follows the file, so that is all it takes."""

from collections.abc import Sequence
from functools import partial

from moodtide.actions.settings_file import editing, rewrite
from moodtide.actions.sources.addresses import MOST_OTHER_HOSTS, read_address
from moodtide.project import ProjectFolder
from schemas.errors import InputError
from schemas.formats.addresses import host
from schemas.settings.editing import Values, with_entry
from schemas.settings.loading import watch_name
from schemas.settings.project import Settings
from schemas.settings.sources import Source
from schemas.settings.sources.fed import FedSource
from schemas.settings.sources.sites import Site

SHORTEST_POLL_SECONDS = 60  # the file may ask for less
LONGEST_NAME = 100


def add_site(
    project: ProjectFolder, name: str, address: str, other_hosts: Sequence[str], poll_seconds: int
) -> str:
    """Returns its name as it is written."""
    name = watch_name(name).strip()
    if not (0 < len(name) <= LONGEST_NAME and name.isprintable()):
        raise InputError(f"Give the source a name of up to {LONGEST_NAME} characters, on one line.")
    with editing(project) as now:
        if name in (watch_name(source.name) for source in now.settings.sources):
            raise InputError(f"There is a source named “{name}” already. Choose another name.")
        reach = _reach(now.settings, address, other_hosts)
        _write(now, name, {"type": "site", **reach, **_pace(poll_seconds)})
    return name


def edit_site(
    project: ProjectFolder,
    name: str,
    address: str | None,
    other_hosts: Sequence[str],
    poll_seconds: int | None,
) -> None:
    """What is None stays, as does every key that the page does not know."""
    with editing(project) as now:
        if not isinstance(source_named(now.settings, name), Site):
            raise InputError("Only a feed or a site can be edited in the page.")
        values = {} if poll_seconds is None else _pace(poll_seconds)
        if address is not None:
            movable_site(now.settings, name)
            values |= _reach(now.settings, address, other_hosts)
        _write(now, name, values)


def set_paused(project: ProjectFolder, name: str, paused: bool) -> None:
    with editing(project) as now:
        _write(now, source_named(now.settings, name).name, {"paused": paused or None})


def remove_source(project: ProjectFolder, name: str) -> None:
    """Its documents stay."""
    with editing(project) as now:
        _write(now, source_named(now.settings, name).name, None)


def source_named(settings: Settings, name: str) -> Source | FedSource:
    for source in settings.sources:
        if source.name == name:
            return source
    raise InputError(f"There is no source named “{name[:LONGEST_NAME]}” any more.")


def is_movable(source: Source | FedSource) -> bool:
    """Whether it has one plain address. A login or a form must never follow to a new one."""
    if not isinstance(source, Site):
        return False
    is_tied = source.credential or source.rule_file or source.form or source.last_page is not None
    return len(source.start_urls) == 1 and not is_tied


def movable_site(settings: Settings, name: str) -> Site:
    source = source_named(settings, name)
    if not (isinstance(source, Site) and is_movable(source)):
        raise InputError("The address of this source can be changed only in moodtide.toml.")
    return source


def _reach(settings: Settings, address: str, other_hosts: Sequence[str]) -> dict[str, object]:
    if len(other_hosts) > MOST_OTHER_HOSTS:
        raise InputError(f"A source may read from {MOST_OTHER_HOSTS} other hosts.")
    public_only = not settings.web.private_addresses
    return {
        "start_urls": [read_address(address, public_only)],
        "other_hosts": [host(read_address(f"http://{one}", public_only)) for one in other_hosts],
        "public_only": public_only or None,
        "private": not public_only or None,  # without it, an intranet's name would be refused
    }


def _pace(poll_seconds: int) -> dict[str, object]:
    if poll_seconds < SHORTEST_POLL_SECONDS:
        raise InputError("A source that is set up in the page is read once a minute at most.")
    return {"poll_seconds": poll_seconds}


def _write(project: ProjectFolder, name: str, values: Values | None) -> None:
    rewrite(project, partial(with_entry, path="sources", name=name, values=values))
