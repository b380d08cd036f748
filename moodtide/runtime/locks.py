"""Keeps a command from running twice in one project folder."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from moodtide.project import ProjectFolder
from moodtide.runtime.local.home import try_lock
from moodtide.terminal import say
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
        with in_turn(project.state_folder):  # `is_running` holds the lock for an instant
            is_first = try_lock(lock)
        if not is_first:
            raise InputError(
                f"`moodtide {command}` is already running in {project.folder}. "
                "Stop that one first; other commands work beside it."
            )
        yield


def is_running(project: ProjectFolder, command: str) -> bool:
    path = project.state_folder / f"{command}.lock"
    with suppress(OSError), in_turn(project.state_folder), path.open("rb") as lock:
        return not try_lock(lock)
    return False


@contextmanager
def in_turn(folder: Path) -> Iterator[None]:
    """Waits for whoever holds the folder. It leaves no file behind."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        with suppress(OSError):  # some disks have no locks
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def wait_for_end_of(project: ProjectFolder, command: str) -> None:
    path = project.state_folder / f"{command}.lock"
    mode = "r+b" if os.access(path, os.W_OK) else "rb"  # a role's folder may be read-only
    with suppress(FileNotFoundError), path.open(mode) as lock:
        if not try_lock(lock.fileno()):
            say(f"Waiting for `moodtide {command}` to finish.")
            fcntl.flock(lock, fcntl.LOCK_EX)
