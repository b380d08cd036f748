"""Keeps a command from running twice in one project folder."""

from collections.abc import Iterator
from contextlib import contextmanager

from moodtide.project import ProjectFolder
from moodtide.runtime.local.home import try_lock
from schemas.errors import InputError, ServiceError


@contextmanager
def alone(project: ProjectFolder, command: str) -> Iterator[None]:
    """The kernel releases the lock however its holder ends, so none is ever stale."""
    try:
        project.state_folder.mkdir(mode=0o700, exist_ok=True)
        lock = (project.state_folder / f"{command}.lock").open("ab")
    except OSError as error:
        raise ServiceError(f"Cannot keep files in {project.state_folder}: {error}") from error
    with lock:
        if not try_lock(lock):
            raise InputError(
                f"`moodtide {command}` is already running in {project.folder}. "
                "Stop that one first; other commands work beside it."
            )
        yield
