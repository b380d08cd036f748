"""A project folder and its settings."""

import os
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path
from threading import Lock

from schemas.errors import InputError, SettingsError
from schemas.settings.loading import ENV_PREFIX, FILE_NAME, load_settings
from schemas.settings.project import Settings

STATE = ".moodtide"
BACKLOG_MARK = "pages-waiting"
RESTORING = ".moodtide-restoring"  # where `restore` unpacks

Version = tuple[int, ...]  # of a file. It changes with each save


@dataclass(frozen=True)
class ProjectFolder:
    folder: Path
    settings: Settings
    # Of the file that the settings were read from. None if they were made in another way.
    version: Version | None = field(default=None, compare=False)

    @classmethod
    def open(cls, folder: Path | None = None) -> "ProjectFolder":
        folder = (folder or Path()).resolve()
        if not folder.is_dir():
            raise InputError(f"There is no folder {folder}. `moodtide -C DIR init` makes one.")
        if (folder / RESTORING).exists() and not (folder / STATE).exists():
            raise InputError(
                f"`moodtide restore` has not finished in {folder}. If it was cut off, run it again."
            )
        version = _version_of(folder / FILE_NAME)  # first, so that a save meanwhile is not missed
        return cls(folder, load_settings(folder, os.environ), version)

    def read_again(self) -> "ProjectFolder":
        """With what the settings file says now, if there is one."""
        return self.open(self.folder) if self.settings_file.exists() else self

    def version_now(self) -> Version:
        return _version_of(self.settings_file)

    @property
    def settings_file(self) -> Path:
        return self.folder / FILE_NAME

    @property
    def is_written(self) -> bool:
        """A settings file that is missing or empty may be one that is being saved."""
        try:
            return self.settings_file.stat().st_size > 0
        except OSError:
            return False

    @property
    def state_folder(self) -> Path:
        return self.folder / STATE

    def make_state_folder(self) -> None:
        try:
            self.state_folder.mkdir(mode=0o700, exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot write {self.state_folder}: {error.strerror}.") from error

    @property
    def audits_folder(self) -> Path:
        """It has the labels that were given in the page."""
        return self.state_folder / "audits"

    @property
    def backlog_mark(self) -> Path:
        return self.state_folder / BACKLOG_MARK


class FollowedProject:
    """A project as its file last described it, for what outlasts edits. Threads may share it."""

    def __init__(self, project: ProjectFolder) -> None:
        self.project = project
        self.problem = ""  # why that is not what the file says now
        self._tried, self._lock = project.version, Lock()

    def current(self) -> ProjectFolder:
        """Reads the file only if it has changed."""
        with self._lock:
            if self._tried not in (None, version := self.project.version_now()):
                self._tried = version
                try:
                    self.project, self.problem = self._read(), ""
                except (InputError, SettingsError) as error:
                    self.problem = str(error)
            return self.project

    def _read(self) -> ProjectFolder:
        if not self.project.is_written:
            raise SettingsError(f"{FILE_NAME} is empty or missing.")
        now = self.project.read_again()
        if _services(now.settings) != _services(self.project.settings):
            raise SettingsError(f"{FILE_NAME} names other services now, which takes a restart.")
        return now


def _services(settings: Settings) -> tuple[str, ...]:
    kafka, clickhouse = settings.kafka, settings.clickhouse
    return kafka.servers, kafka.prefix, clickhouse.url, clickhouse.database


def _version_of(path: Path) -> Version:
    try:
        status = path.stat()
    except OSError:
        return ()
    return status.st_ino, status.st_mtime_ns, status.st_size


def create_project(folder: Path) -> Path:
    """Writes the commented settings file, and returns its path."""
    path = folder / FILE_NAME
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            file.write(files("moodtide").joinpath("templates", FILE_NAME).read_bytes())
    except FileExistsError as error:
        raise InputError(f"{error.filename} exists, and is left as it is.") from error
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
    return path


def keep_to_local_services() -> None:
    """Drops the variables that could send this process, or its children, to the user's servers."""
    for variable in list(os.environ):
        if variable.startswith(ENV_PREFIX) and not variable.startswith(f"{ENV_PREFIX}LOCAL_"):
            del os.environ[variable]
