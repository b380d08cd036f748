"""The roles and the servers, as things to kill, freeze and start again."""

import os
import resource
import signal
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

import psutil

from moodtide.project import ProjectFolder
from moodtide.runtime.local.home import Home, locked
from moodtide.runtime.local.services import service_pid
from moodtide.runtime.local.tether import Tethered

T = TypeVar("T")

PATIENCE_SECONDS = 180
STOP_SECONDS = 30
_SIGNS_OF_LIFE = ("Working on generation", "Ready for tasks", "has joined")


def until(
    condition: Callable[[], T | None],
    what: str,
    seconds: float = PATIENCE_SECONDS,
    pause: float = 0.1,
) -> T:
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds:.0f} s for {what}.")
        time.sleep(pause)
    return value


@contextmanager
def frozen(pid: int) -> Iterator[None]:
    os.kill(pid, signal.SIGSTOP)
    try:
        yield
    finally:
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGCONT)


class Victim:
    """A child process that a fault ends, and then starts again."""

    _process: Tethered | None = None

    @property
    def pid(self) -> int:
        assert self._process
        return self._process.pid

    @property
    def status(self) -> int | None:
        """Set if it has ended by itself."""
        process = self._process
        return process.poll() if process else None

    def kill(self) -> None:
        process, self._process = self._process, None
        if process:
            process.close()

    def stop(self) -> int | None:
        """Sends SIGTERM, and returns the exit status."""
        process, self._process = self._process, None
        assert process
        process.terminate()
        process.close(STOP_SECONDS)
        return process.poll()


class Role(Victim):
    """Nothing restarts it but the fault that ended it, so it must recover unaided."""

    def __init__(
        self,
        folder: Path,
        name: str,
        arguments: Sequence[str],
        module: str,
        launcher: Sequence[str] = (),
    ) -> None:
        self.name = name
        self.log = folder / f"{name}.log"
        self._command = [
            *launcher,
            sys.executable,
            "-P",
            "-m",
            module,
            "-C",
            str(folder),
            *arguments,
        ]
        self._log_start = 0

    @property
    def said(self) -> str:
        """Since its last start."""
        return self.log.read_bytes()[self._log_start :].decode(errors="replace")

    def start(self, *flags: str) -> None:
        # It must use the services and the code of the harness, whatever else is set or installed.
        environment = {k: v for k, v in os.environ.items() if not k.startswith("MOODTIDE_")}
        environment["PYTHONPATH"] = str(Path(__file__).parents[2])
        with self.log.open("ab") as log:
            self._log_start = log.tell()
            self._process = Tethered(
                [*self._command, *flags], stdout=log, stderr=log, env=environment
            )

    def wait_until_up(self) -> None:
        until(lambda: any(sign in self.said for sign in _SIGNS_OF_LIFE), f"{self.name} to start")

    def stop(self) -> int | None:
        if (status := super().stop()) != 0:
            raise ChildProcessError(f"{self.name} answered SIGTERM with status {status}.")
        return status


class Server:
    def __init__(self, project: ProjectFolder, name: str) -> None:
        self._project = project
        self._name = name
        self._home = Home(project.state_folder / name)

    @property
    def pid(self) -> int:
        return until(lambda: service_pid(self._project, self._name), f"{self._name} to start")

    @contextmanager
    def away(self, number: signal.Signals = signal.SIGKILL) -> Iterator[None]:
        """Ends the server. Its keeper is frozen meanwhile, or it would start another at once."""
        server = psutil.Process(self.pid)
        keeper = server.ppid()
        with self._home.open_lock("door") as door, locked(door):  # or it might freeze holding it
            os.kill(keeper, signal.SIGSTOP)
        try:
            server.send_signal(number)
            until(lambda: server.status() == psutil.STATUS_ZOMBIE, f"{self._name} to end")
            yield
        finally:
            os.kill(keeper, signal.SIGCONT)
        until(lambda: self.pid != server.pid, f"another {self._name}")

    def fill(self, seconds: float, quota_bytes: int) -> None:
        """No file of the server's may pass the quota. If it dies of that, the next gets it too."""
        ends_at = time.monotonic() + seconds
        try:
            while time.monotonic() < ends_at:
                self._limit_files(quota_bytes)
                time.sleep(0.2)
        finally:
            self._limit_files(resource.RLIM_INFINITY)
        time.sleep(2)  # one that is dying still answers
        until(lambda: self._home.read_status().is_listening(), f"{self._name} to come back")

    def _limit_files(self, size: int) -> None:
        with suppress(ProcessLookupError):
            resource.prlimit(self.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))
