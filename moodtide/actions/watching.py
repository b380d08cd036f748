"""Adds, edits and removes watches: in the settings file first, and then in the stored results."""

from functools import partial

from moodtide.actions.settings_file import editing, rewrite
from moodtide.project import ProjectFolder
from moodtide.queries.results import NothingStoredError, Results
from moodtide.runtime.drift import watch_file
from moodtide.runtime.local.supervisor import Supervisor
from moodtide.runtime.pipeline import Pipeline
from moodtide.runtime.waiting import Waiter
from moodtide.terminal import progress_bars
from schemas.errors import InputError
from schemas.settings.editing import Values, with_entry
from schemas.settings.loading import FILE_NAME, watch_name
from schemas.settings.project import Settings
from schemas.settings.sources.sites import Site
from schemas.settings.watches import Watch
from streams.store.watch_lists import WatchList
from streams.watches.filling import unfilled


def add_watch(project: ProjectFolder, name: str, values: Values) -> str:
    """Like the other two, it returns the name as it is stored."""
    name = watch_name(name)
    with editing(project) as project:
        if name in _names(project.settings):
            raise InputError(
                f"There is a watch {name!r} already. `moodtide watch edit` changes it."
            )
        _write(project, name, values)
    return name


def edit_watch(project: ProjectFolder, name: str, values: Values) -> str:
    """The keys that are given replace the watch's, and the others stay."""
    name = watch_name(name)
    with editing(project) as project:
        if name not in _names(project.settings):
            raise _unknown(project, name)
        _write(project, name, values)
    return name


def remove_watch(project: ProjectFolder, name: str) -> str:
    name = watch_name(name)
    with editing(project) as project:
        if name in _names(project.settings):
            _check_unused(project.settings, name)
            _write(project, name, None)
        elif name not in _stored_names(project):
            raise _unknown(project, name)
    return name


def apply_watches(project: ProjectFolder, name: str | None = None, wait: bool = True) -> bool:
    """Stores the file's watches, and returns when their history is filled in.

    It overrules other settings files on the watch with this `name`, or else on all of its own.
    False if the project has stored nothing yet, so that there is nothing to do.
    """
    if not (project.settings.clickhouse.url or (project.state_folder / "clickhouse").exists()):
        return False
    project = project.read_again()
    with Pipeline.open(project) as pipeline, Supervisor(project.folder) as supervisor:
        generation = pipeline.ready()
        owner = watch_file(project).owner
        changes = partial(_overruling, project, name)
        generation = pipeline.retry(partial(generation.change_watches, changes, owner))
        pipeline.warn_of_drift(generation)
        if wait:
            with progress_bars() as progress:
                waiter = Waiter(pipeline, supervisor, not project.settings.kafka.servers)
                waiter.wait_for_watches(progress)
    return True


def store_watches(results: Results, name: str) -> bool:
    """Stores a change as `apply_watches` does, but at once, since it needs no Kafka.

    It says whether any history is left to fill in.
    """
    changes = partial(_overruling, results.project, name)
    owner = watch_file(results.project).owner
    return bool(unfilled(results.generation.change_watches(changes, owner)))


def _overruling(
    project: ProjectFolder, name: str | None, stored: WatchList
) -> dict[str, Watch | None]:
    file = watch_file(project.read_again())
    if name is None:
        return file.changes(stored, insist=True)
    # A facet carries the watches that it lies within.
    own = {watch.name for watch in file.watches if name in (one.name for one in watch.line)}
    changes = file.changes(stored, insist=True)
    if not own and any(watch.name == name for watch in stored.watches):
        return {name: None}
    return {one: watch for one, watch in changes.items() if one in own}


def _write(project: ProjectFolder, name: str, values: Values | None) -> None:
    # Every flag of a watch is off unless it is written.
    written = values and {key: value or None for key, value in values.items()}
    rewrite(project, lambda text: with_entry(text, "watches", name, written))


def _check_unused(settings: Settings, name: str) -> None:
    sites = (one for one in settings.sources if isinstance(one, Site))
    users = [
        *(f"the facet {one.name!r}" for one in settings.watches if one.within == name),
        *(f"the alert route {one.name!r}" for one in settings.alerts.routes if name in one.watches),
        *("an alert threshold" for one in settings.alerts.thresholds if one.watch == name),
        *(f"the source {one.name!r}" for one in sites if _is_needed_by(one, name, settings)),
    ]
    if users:
        raise InputError(f"The watch {name!r} is used by {users[0]}. Change or remove that first.")


def _is_needed_by(site: Site, name: str, settings: Settings) -> bool:
    """A focused crawl that names no watch looks for all, of which there must be one."""
    return name in site.focus or (site.order == "focused" and _names(settings) == [name])


def _names(settings: Settings) -> list[str]:
    return [watch.name for watch in settings.watches]


def _stored_names(project: ProjectFolder) -> list[str]:
    try:
        with Results.open(project) as results:
            return [watch.name for watch in results.generation.analysis.watches]
    except NothingStoredError:
        return []


def _unknown(project: ProjectFolder, name: str) -> InputError:
    names = ", ".join(map(repr, _names(project.settings)[:30])) or "none"
    return InputError(f"{FILE_NAME} has no watch {name!r}. It has: {names}.")
