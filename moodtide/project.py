"""A project folder and its settings."""

import os
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from schemas.errors import InputError
from schemas.settings.loading import ENV_PREFIX, FILE_NAME, load_settings
from schemas.settings.project import Settings

STATE = ".moodtide"
BACKLOG_MARK = "pages-waiting"
RESTORING = ".moodtide-restoring"  # where `restore` unpacks


@dataclass(frozen=True)
class ProjectFolder:
    folder: Path
    settings: Settings

    @classmethod
    def open(cls, folder: Path | None = None) -> "ProjectFolder":
        folder = (folder or Path()).resolve()
        if not folder.is_dir():
            raise InputError(f"There is no folder {folder}. `moodtide -C DIR init` makes one.")
        if (folder / RESTORING).exists() and not (folder / STATE).exists():
            raise InputError(
                f"`moodtide restore` has not finished in {folder}. If it was cut off, run it again."
            )
        return cls(folder, load_settings(folder, os.environ))

    def read_again(self) -> "ProjectFolder":
        """With what the settings file says now, if there is one."""
        return self.open(self.folder) if self.settings_file.exists() else self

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

    @property
    def backlog_mark(self) -> Path:
        return self.state_folder / BACKLOG_MARK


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
