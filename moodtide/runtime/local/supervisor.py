"""Runs roles as child processes, and starts them again when they die."""

import logging
import os
import signal
import sys
import time
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from threading import Event, Lock, Thread
from typing import Self

from moodtide.runtime.local.tether import Tethered, describe_exit
from schemas.errors import ServiceError

# -P: a project folder may hold a `schemas` or `streams` of its own.
LAUNCHER = (sys.executable, "-P", "-m", "moodtide.cli.supervised")
# There is one port for probes, which is the parent's.
_NO_PROBES = {"MOODTIDE_MONITORING_PORT": "null"}
POLL_SECONDS = 0.2
GRACE_SECONDS = 10
FIRST_PAUSE_SECONDS = 0.2
SHORT_LIFE_SECONDS = 10
MAX_SHORT_LIVES = 5
BUG_LIFE_FACTOR = 60  # a worker may take minutes to make sure that it has a bug and no bad page
INCOMPLETE_STATUS = 3  # a role that runs once did all that it could, but a source is paused
_USER_ERRORS = (1, 2)  # click's statuses for a `MoodtideError` and for wrong usage
# Somebody else ended it, or it ended itself to be started afresh: neither says that it is broken.
_BLAMELESS = (0, -signal.SIGKILL, -signal.SIGTERM)

log = logging.getLogger(__name__)


class Child:
    """One role, through all its restarts."""

    def __init__(self, name: str, command: Sequence[str], once: bool) -> None:
        self.name = name
        self.finished = False  # it was to run once, and has
        self.incomplete = False  # it finished with `INCOMPLETE_STATUS`
        self.failure = ""  # why it was given up
        self.deaths = 0  # however it died, and however long it had lived
        self.last_status = 0
        self._command = command
        self._once = once
        self._lock = Lock()
        self._short_lives = 0
        self._restart_at: float | None = None
        self._stopping: Tethered | None = None
        self._process: Tethered | None = None
        self._spawn()

    @property
    def pid(self) -> int | None:
        """None while it waits to be restarted, and once it has ended for good."""
        process = self._process
        return process.pid if process else None

    @property
    def has_refused(self) -> bool:
        """Whether it was given up over a setting or an argument."""
        return bool(self.failure) and self.last_status in _USER_ERRORS

    def revive(self) -> None:
        """Starts one that was given up."""
        with self._lock:
            self.failure, self._short_lives, self._restart_at = "", 0, 0

    def stop(self) -> None:
        """Ends it for good, and returns when it is gone."""
        self._ask_to_stop()
        self._finish_by(time.monotonic() + GRACE_SECONDS)

    def _ask_to_stop(self) -> None:
        with self._lock:
            self._restart_at = None
            if self._process:
                self._stopping, self._process = self._process, None
                self._stopping.terminate()

    def _finish_by(self, deadline: float) -> None:
        if self._stopping:
            self._stopping.close(max(0, deadline - time.monotonic()))

    def _spawn(self) -> None:
        self._process = Tethered(self._command, env=os.environ | _NO_PROBES)
        self._started_at = time.monotonic()
        self._restart_at = None

    def _monitor(self, now: float) -> None:
        with self._lock:
            if self._process and (status := self._process.poll()) is not None:
                self._process.close()
                self._process = None
                self._handle_exit(status, now)
            elif self._restart_at is not None and now >= self._restart_at:
                try:
                    self._spawn()
                except OSError as error:
                    self._restart_at = None
                    self.failure = f"{self.name} could not be started again: {error}"

    def _handle_exit(self, status: int, now: float) -> None:
        self.last_status = status
        self.deaths += status != 0
        factor = BUG_LIFE_FACTOR if status == os.EX_SOFTWARE or self._once else 1
        if now - self._started_at >= SHORT_LIFE_SECONDS * factor:
            self._short_lives = 0
        elif status not in _BLAMELESS:
            self._short_lives += 1
        if status in (0, INCOMPLETE_STATUS) and self._once:
            self.incomplete = status == INCOMPLETE_STATUS
            self.finished = True
        elif status in _USER_ERRORS:
            self.failure = f"{self.name} stopped with the error above."
        elif self._short_lives >= MAX_SHORT_LIVES:
            self.failure = (
                f"{self.name} crashed {MAX_SHORT_LIVES} times in a row, soon after each start. "
                f"The last time it {describe_exit(status)}."
            )
        else:
            log.warning("%s %s. Starting it again.", self.name, describe_exit(status))
            self._restart_at = now + FIRST_PAUSE_SECONDS * 2 ** max(0, self._short_lives - 1)


class Supervisor:
    """Open it inside `connected`, so that the roles stop before the services do."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder.resolve()
        self.children: list[Child] = []
        self._closing = Event()
        self._monitor_thread = Thread(target=self._monitor, daemon=True)

    def __enter__(self) -> Self:
        self._monitor_thread.start()
        return self

    def start(self, name: str, args: Sequence[str], *, once: bool = False) -> Child:
        """Runs `moodtide -C FOLDER *args`. With `once`, success is its end."""
        child = Child(name, [*LAUNCHER, "-C", str(self._folder), *args], once)
        self.children.append(child)
        return child

    def stop(self, children: Sequence[Child]) -> None:
        """Ends these side by side, and forgets them."""
        deadline = time.monotonic() + GRACE_SECONDS
        for child in children:
            child._ask_to_stop()
        for child in children:
            child._finish_by(deadline)
        self.children = [child for child in self.children if child not in children]

    def check(self) -> None:
        """Raises `ServiceError` if a child has failed in a way that no restart cures."""
        for child in self.children:
            if child.failure:
                raise ServiceError(child.failure)

    def __exit__(self, *_: object) -> None:
        deadline = time.monotonic() + GRACE_SECONDS
        with ExitStack() as kills:
            for child in self.children:
                child._ask_to_stop()
                kills.callback(child._finish_by, 0)  # a second Ctrl-C ends the grace for all
            self._closing.set()
            for child in self.children:
                child._finish_by(deadline)
        self._monitor_thread.join()

    def _monitor(self) -> None:
        while not self._closing.wait(POLL_SECONDS):
            for child in self.children:
                child._monitor(time.monotonic())
