"""One process's use of one local service."""

import fcntl
import logging
import subprocess
import sys
import time
from contextlib import ExitStack
from dataclasses import replace
from threading import Event, Thread
from typing import Self

from moodtide.runtime.local.home import NUDGE, Home, Status, is_held, locked
from schemas.errors import ServiceError

TITLES = {"kafka": "Kafka", "clickhouse": "ClickHouse"}
POLL_SECONDS = 0.02
WATCH_SECONDS = 1
RETRY_SECONDS = 15

log = logging.getLogger(__name__)


class Lease:
    """The service runs while any lease is open. Entering starts it without waiting for it."""

    def __init__(self, name: str, home: Home) -> None:
        self._name = name
        self._home = home
        self._keeper: subprocess.Popen[bytes] | None = None  # if it is our child
        self._leaving = Event()
        self._watch = Thread(target=self._replace_killed_keepers, daemon=True)

    def __enter__(self) -> Self:
        with ExitStack() as files:
            self._door, self._users, self._keeper_lock = (
                files.enter_context(self._home.open_lock(name))
                for name in ("door", "users", "keeper")
            )
            with locked(self._door):
                if not is_held(self._users) and not is_held(self._keeper_lock):
                    self._forget_last_run()
                fcntl.flock(self._users, fcntl.LOCK_SH)
                if not is_held(self._keeper_lock):
                    self._start_keeper()
            self._files = files.pop_all()
        return self

    def wait(self) -> Status:
        """Returns when the server answers."""
        while True:
            with locked(self._door):
                kept = is_held(self._keeper_lock)
                status = self._home.read_status()
                if not kept and (status.error or self._keeper_crashed()):
                    raise ServiceError(self._explain(status))
                if not kept:
                    self._start_keeper()
            # The keeper may not yet have seen that its server is dead.
            if kept and status.pid and status.is_listening():
                break
            time.sleep(POLL_SECONDS)
        self._watch.start()
        return status

    def release(self) -> None:
        """Lets the service go, without waiting for it."""
        self._leaving.set()
        if self._watch.is_alive():
            self._watch.join()
        with locked(self._door):
            fcntl.flock(self._users, fcntl.LOCK_UN)
        if self._keeper:
            self._keeper.send_signal(NUDGE)

    def __exit__(self, *_: object) -> None:
        """The last user returns only when the server is gone."""
        with self._files:
            self.release()
            while True:
                with locked(self._door):
                    if is_held(self._users):
                        return
                    if not is_held(self._keeper_lock):
                        break
                time.sleep(POLL_SECONDS)
            if self._keeper:
                self._keeper.wait()

    def _forget_last_run(self) -> None:
        """Its ports may be another project's by now."""
        self._home.write_status(Status())
        if self._home.log.exists():
            self._home.log.replace(self._home.log.with_suffix(".previous.log"))

    def _start_keeper(self) -> None:
        self._home.write_status(replace(self._home.read_status(), pid=None, error=""))
        # The lock is taken here and inherited, so there is no moment for a second keeper.
        with self._home.open_lock("keeper") as lock, self._home.log.open("ab") as output:
            fcntl.flock(lock, fcntl.LOCK_EX)
            self._keeper = subprocess.Popen(
                [sys.executable, "-P", "-m", "moodtide.runtime.local.keeper", self._name],
                cwd=self._home.folder,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                pass_fds=[lock.fileno()],
                start_new_session=True,
            )
        # It may end long after this lease, and must not linger as a zombie.
        Thread(target=self._keeper.wait, daemon=True).start()

    def _keeper_crashed(self) -> bool:
        return self._keeper is not None and self._keeper.wait() > 0

    def _replace_killed_keepers(self) -> None:
        pause = WATCH_SECONDS
        while not self._leaving.wait(pause):
            with locked(self._door):
                pause = WATCH_SECONDS
                if is_held(self._keeper_lock):
                    continue
                try:
                    if (status := self._home.read_status()).error or self._keeper_crashed():
                        log.warning("%s", self._explain(status))
                        pause = RETRY_SECONDS
                    self._start_keeper()
                except OSError as error:
                    log.warning("%s", self._explain(Status(error=str(error))))
                    pause = RETRY_SECONDS

    def _explain(self, status: Status) -> str:
        reason = status.error.rstrip(".") or "its keeper crashed"
        return f"The local {TITLES[self._name]} did not start: {reason}. See {self._home.log}"
