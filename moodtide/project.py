"""A project folder and its settings."""

import os
from dataclasses import dataclass
from pathlib import Path

from schemas.errors import InputError
from schemas.settings.loading import ENV_PREFIX, load_settings
from schemas.settings.project import Settings


@dataclass(frozen=True)
class ProjectFolder:
    folder: Path
    settings: Settings

    @classmethod
    def open(cls, folder: Path | None = None) -> "ProjectFolder":
        folder = (folder or Path()).resolve()
        if not folder.is_dir():
            raise InputError(f"There is no folder {folder}. `moodtide -C DIR init` makes one.")
        return cls(folder, load_settings(folder, os.environ))

    @property
    def state_folder(self) -> Path:
        return self.folder / ".moodtide"

    @property
    def backlog_mark(self) -> Path:
        return self.state_folder / "pages-waiting"


def keep_to_local_services() -> None:
    """Drops the variables that could send this process, or its children, to the user's servers."""
    for variable in list(os.environ):
        if variable.startswith(ENV_PREFIX) and not variable.startswith(f"{ENV_PREFIX}LOCAL_"):
            del os.environ[variable]
