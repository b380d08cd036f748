"""A service's folder in `.moodtide/`, through which its keeper and its users meet.

They agree by file locks, which the kernel releases however their holder ends:

    users.lock    shared by every process that uses the service
    keeper.lock   held by the keeper
    server.lock   held by the server, so that a new one waits until the last is truly gone
    pause.lock    held to ask the keeper to freeze the server, and to lend out server.lock meanwhile
    door.lock     held to join, to leave or to test a lock, and by the keeper while it shuts down
"""

import fcntl
import json
import signal
import socket
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import BinaryIO

HOST = "127.0.0.1"
USERNAME = "moodtide"
NUDGE = signal.SIGURG  # has a keeper look at the locks at once. Unhandled, it does nothing.


@dataclass(frozen=True)
class Status:
    """What the keeper tells the users."""

    ports: list[int] = field(default_factory=list)  # the clients' port first
    password: str = field(default="", repr=False)
    pid: int | None = None  # the server's, once it answers
    error: str = ""  # why it could not be started

    def is_listening(self) -> bool:
        with socket.socket() as probe:
            probe.settimeout(1)
            return probe.connect_ex((HOST, self.ports[0])) == 0


@dataclass(frozen=True)
class Launch:
    """How the keeper runs a server."""

    command: Sequence[str]
    ended: Callable[[int | None], None] = lambda _: None  # is given its exit status


@dataclass(frozen=True)
class Home:
    folder: Path

    @property
    def log(self) -> Path:
        return self.folder / "server.log"

    def open_lock(self, name: str) -> BinaryIO:
        return (self.folder / f"{name}.lock").open("ab", buffering=0)

    def read_status(self) -> Status:
        try:
            return Status(**json.loads((self.folder / "status.json").read_bytes()))
        except (FileNotFoundError, ValueError, TypeError):
            return Status()

    def write_status(self, status: Status) -> None:
        write_private(self.folder / "status.json", json.dumps(asdict(status)))


def write_private(path: Path, text: str) -> None:
    """Replaces a file in one step, with one that only the user can read."""
    draft = path.with_name(f"{path.name}.new")
    draft.unlink(missing_ok=True)
    draft.touch(mode=0o600, exist_ok=False)
    draft.write_text(text, encoding="utf-8")
    draft.replace(path)


def try_lock(lock: BinaryIO | int) -> bool:
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def is_held(lock: BinaryIO) -> bool:
    """Whether another process holds it. Hold door.lock meanwhile: the test takes the lock."""
    if not try_lock(lock):
        return True
    fcntl.flock(lock, fcntl.LOCK_UN)
    return False


@contextmanager
def locked(lock: BinaryIO) -> Iterator[None]:
    fcntl.flock(lock, fcntl.LOCK_EX)
    try:
        yield
    finally:
        fcntl.flock(lock, fcntl.LOCK_UN)
