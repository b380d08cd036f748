"""Where the page keeps uploaded files. A backup leaves them out, and an erasure removes them."""

import shutil
from pathlib import Path

from moodtide.project import ProjectFolder
from schemas.errors import InputError


def uploads_folder(project: ProjectFolder) -> Path:
    return project.state_folder / "uploads"


def erase_uploads(project: ProjectFolder) -> None:
    """Any of them, or of their rejected rows, may hold what is being erased."""
    folder = uploads_folder(project)
    try:
        if folder.exists():
            shutil.rmtree(folder)
    except OSError as error:
        raise InputError(
            f"Cannot remove {folder}: {error.strerror}. Mend this, and erase again."
        ) from error
