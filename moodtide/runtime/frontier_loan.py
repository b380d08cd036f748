"""The scheduler locks everybody out of the frontier, so it steps aside when `erase` asks."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from threading import Event, Thread
from typing import BinaryIO

from moodtide.project import ProjectFolder
from moodtide.runtime.local.home import is_held, locked
from producers.scheduler.frontier_file import open_frontier
from schemas.errors import InputError
from schemas.pulse import PULSE

POLL_SECONDS = 0.2
HANDOVER_SECONDS = 30


class FrontierKeptError(InputError):
    pass


@contextmanager
def borrowed_frontier(project: ProjectFolder) -> Iterator[sqlite3.Connection | None]:
    """Yields None if this folder has no frontier."""
    if not _path(project).exists():
        yield None
        return
    give_up_at = time.monotonic() + HANDOVER_SECONDS
    with _open_request(project) as request, locked(request), ExitStack() as stack:
        while True:
            try:
                database = stack.enter_context(open_frontier(_path(project)))
                break
            except InputError as error:
                if getattr(error.__cause__, "sqlite_errorcode", 0) != sqlite3.SQLITE_BUSY:
                    raise
                if time.monotonic() > give_up_at:
                    message = f"A scheduler does not let go of {_path(project)}."
                    raise FrontierKeptError(message) from error
        yield database


@contextmanager
def held_frontier(
    project: ProjectFolder, stop: Event
) -> Iterator[tuple[sqlite3.Connection, Event]]:
    """For the scheduler. The event is set when it is to leave: on `stop`, or for a loan."""
    leave = Event()
    with _open_request(project) as request:
        while is_held(request) and not stop.wait(POLL_SECONDS):
            PULSE.beat()

        def watch() -> None:
            while not leave.wait(POLL_SECONDS):
                if stop.is_set() or is_held(request):
                    leave.set()

        watcher = Thread(target=watch, daemon=True)
        watcher.start()
        try:
            with open_frontier(_path(project)) as database:
                yield database, leave
        finally:
            leave.set()
            watcher.join()


def _path(project: ProjectFolder) -> Path:
    return project.state_folder / "frontier.sqlite"


def _open_request(project: ProjectFolder) -> BinaryIO:
    try:
        project.state_folder.mkdir(mode=0o700, exist_ok=True)
        return (project.state_folder / "frontier-wanted.lock").open("ab")
    except OSError as error:
        raise InputError(f"Cannot open {_path(project)}: {error}") from error
