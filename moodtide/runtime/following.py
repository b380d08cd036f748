"""Keeps the roles that `run` starts in step with the settings file."""

import logging
import os
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

import msgspec

from moodtide.project import FollowedProject, ProjectFolder
from moodtide.runtime.local.home import is_held, locked, write_private
from moodtide.runtime.local.supervisor import Child, Supervisor
from producers.feeding.writers import open_for_writing
from producers.sources.values import storable
from schemas.errors import ServiceError
from schemas.settings.loading import FILE_NAME
from schemas.settings.project import Settings
from schemas.settings.sources.sites import Site

RETRY_SECONDS = 300  # for a role that refused to start: the cause may lie outside the file

_LOCK, _REPORT = "following.lock", "following.json"
# With no source left, these run once more: a gap that they have opened would never end.
_RECORDING_GAPS = ("scheduler", "feeder")

log = logging.getLogger(__name__)


class Duty(NamedTuple):
    arguments: list[str]
    settings: object  # those that the role reads at its start


class Following(msgspec.Struct, frozen=True):
    """What `run` tells the page."""

    problem: str = ""  # why the file is not followed
    unstarted: list[str] = []  # the roles that a setting keeps from starting


def duties(settings: Settings, concurrencies: Sequence[int] = ()) -> dict[str, Duty]:
    """The roles that these settings call for, by name. `concurrencies` overrides the nodes'."""
    found, crawl, credentials = {}, settings.crawl, settings.credentials
    sites = [source for source in settings.crawled if isinstance(source, Site)]
    if settings.crawled:
        focus = settings.watches if any(site.order == "focused" for site in sites) else ()
        found["scheduler"] = Duty(["scheduler"], (settings.crawled, credentials, focus))
    if any(not source.paused for source in settings.crawled):
        saved = {site.name: site.save_folder for site in sites if site.save_folder}
        for number, concurrency in enumerate(concurrencies or [crawl.concurrency] * crawl.nodes, 1):
            name = f"node-{number}"
            arguments = ["crawler", "--name", name, "--concurrency", str(concurrency), "--quiet"]
            found[name] = Duty(arguments, (crawl.contact, credentials, saved, settings.timezone))
    if settings.fed:
        found["feeder"] = Duty(["feeder"], (settings.fed, settings.timezone))
    if settings.alerts.routes:
        sources = {(type(source), source.name, source.paused) for source in settings.sources}
        found["alert"] = Duty(["alert"], (settings.alerts, sources, settings.timezone))
    return found


class Follower:
    """Each role stores its work before it acknowledges it, so a restart loses nothing."""

    def __init__(self, project: ProjectFolder, supervisor: Supervisor) -> None:
        self.concurrencies: Sequence[int] = ()
        self.is_quiet = False
        self._file, self._supervisor = FollowedProject(project), supervisor
        self._seen = self._read = project.version
        self._running: dict[str, tuple[Duty, Child]] = {}
        self._refused: dict[Child, float] = {}  # each with the time to try it again
        self._is_saving = self._is_edited = False
        self._told = Following()

    def start(self, wanted: Mapping[str, Duty]) -> None:
        """Starts or restarts these. All stop first, so no old node gets a new scheduler's task."""
        changed = {
            name: duty
            for name, duty in wanted.items()
            if name not in self._running or self._running[name][0] != duty
        }
        self._stop(changed)
        for name, duty in changed.items():
            once = "--until-idle" in duty.arguments
            arguments = duty.arguments + ["--quiet"] * (self.is_quiet and name == "scheduler")
            self._running[name] = duty, self._supervisor.start(name, arguments, once=once)

    @contextmanager
    def following(self, has_open_gaps: bool) -> Iterator[None]:
        """Starts what the settings call for. Call `look` every second or so meanwhile."""
        project = self._file.project
        self._report(self._told)
        with (project.state_folder / _LOCK).open("ab") as lock, locked(lock):
            self._adopt(project.settings, _RECORDING_GAPS if has_open_gaps else ())
            yield

    def look(self) -> None:
        """An editor may write the file in pieces, so a change must stand for a look.

        Raises `ServiceError` if a role has failed, and no edit of the file would help.
        """
        project = self._file.project
        before, self._seen = self._seen, project.version_now()
        if self._read != self._seen == before:
            self._is_saving = os.path.realpath(project.settings_file) in open_for_writing()
            if not self._is_saving:
                self._read, project = before, self._file.current()
                if not self._file.problem:
                    self._follow(project)
        if self._read == self._seen:
            self._check_children()
        self._tell()

    def _follow(self, project: ProjectFolder) -> None:
        before, self._is_edited = dict(self._running), True
        self._adopt(project.settings)
        after = self._running
        if changed := [name for name in before | after if before.get(name) != after.get(name)]:
            log.info("Following a change of %s: %s.", FILE_NAME, ", ".join(changed))
        for child in self._supervisor.children:
            if child.has_refused:
                child.revive()
        self._refused.clear()

    def _adopt(self, settings: Settings, retired: Sequence[str] = ()) -> None:
        last_runs = {
            name: Duty([name, "--until-idle", "--quiet"], None)
            for name in _RECORDING_GAPS
            if name in self._running or name in retired
        }
        wanted = last_runs | duties(settings, self.concurrencies)
        self._stop(self._running.keys() - wanted.keys())
        self.start(wanted)

    def _stop(self, names: Iterable[str]) -> None:
        known = [name for name in names if name in self._running]
        self._supervisor.stop([self._running.pop(name)[1] for name in known])

    def _check_children(self) -> None:
        """An edit must not end the run, but a setting that was wrong from its start does.

        Without a worker nothing is of use, unless it only met a file that is being mended.
        """
        spared = {child for _, child in self._running.values() if self._is_edited}
        for child in self._supervisor.children:
            if not child.failure:
                continue
            if child in self._refused:
                if time.monotonic() >= self._refused[child]:
                    del self._refused[child]
                    child.revive()
                continue
            if not (child.has_refused and (child in spared or self._file.problem)):
                raise ServiceError(child.failure)
            self._refused[child] = time.monotonic() + RETRY_SECONDS
            log.warning(
                "%s It is tried again later, or when %s is saved.", child.failure, FILE_NAME
            )

    def _tell(self) -> None:
        saving = f"A program is still writing {FILE_NAME}." if self._is_saving else ""
        now = Following(
            storable(saving or self._file.problem), sorted(c.name for c in self._refused)
        )
        if now.problem and now.problem != self._told.problem:
            log.warning("Everything goes on as it was. %s", now.problem)
        if now != self._told:
            self._report(now)

    def _report(self, now: Following) -> None:
        self._told, path = now, self._file.project.state_folder / _REPORT
        with suppress(OSError):  # a full disk must not end the run
            write_private(path, msgspec.json.encode(now).decode())


def read_following(project: ProjectFolder) -> Following | None:
    """None unless a `run` follows this folder's file."""
    try:
        with (project.state_folder / _LOCK).open("rb") as lock:
            report = (project.state_folder / _REPORT).read_bytes() if is_held(lock) else None
    except OSError:
        return None
    return msgspec.json.decode(report, type=Following) if report else None
