"""The process that keeps one server running for as long as anybody uses it.

It runs in the service's folder and names files relative to it, because Kafka misreads a comma in
a path, and chDB a question mark. Its output and the server's go to the log.
"""

import fcntl
import logging
import os
import secrets
import select
import signal
import socket
import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from threading import Event

from moodtide.runtime.local import kafka
from moodtide.runtime.local.home import HOST, NUDGE, Home, Launch, Status, is_held, locked, try_lock
from moodtide.runtime.local.tether import Tethered, describe_exit
from schemas.errors import ServiceError

START_SECONDS = 600  # recovering a long log after a power cut is slow
STOP_SECONDS = 15
STARTING_POLL_SECONDS = 0.02
RUNNING_POLL_SECONDS = 0.5  # a signal ends the wait, as when the server dies or a user leaves

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Server:
    port_count: int
    prepare: Callable[[Status], Launch]  # writes its files
    environment: Mapping[str, str]


_FRONT = (sys.executable, "-P", "-m", "moodtide.runtime.local.front")
SERVERS = {
    "kafka": Server(2, kafka.prepare, kafka.ENVIRONMENT),
    "clickhouse": Server(1, lambda _: Launch(_FRONT), {"TZ": "UTC"}),
}


class Keeper:
    def __init__(self, server: Server, stop: Event, bell: int) -> None:
        self._server = server
        self._stop = stop
        self._home = Home(Path())
        self._door = self._home.open_lock("door")
        self._users = self._home.open_lock("users")
        self._server_lock = self._home.open_lock("server")
        self._pause = self._home.open_lock("pause")
        self._reservations: list[socket.socket] = []
        self._bell = bell

    def run(self) -> None:
        fcntl.flock(self._server_lock, fcntl.LOCK_EX)
        # Where a killed keeper left users behind, its address is still here, and still theirs.
        earlier = self._home.read_status()
        status = replace(earlier, pid=None, error="")
        try:
            status = Status(
                [self._reserve(port) for port in earlier.ports or [0] * self._server.port_count],
                earlier.password or secrets.token_hex(24),
            )
            while self._is_wanted():
                self._serve(status)
        except (ServiceError, OSError) as error:
            log.error("%s", error)
            self._home.write_status(replace(status, error=str(error)))

    def _reserve(self, port: int) -> int:
        reservation = socket.socket()
        reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        reservation.bind((HOST, port))
        port = int(reservation.getsockname()[1])
        # Linux lets the server listen on a port that we keep bound, and gives it to nobody else
        # while the server is down. Other systems would refuse the server too.
        if sys.platform == "linux":
            self._reservations.append(reservation)
        else:
            reservation.close()
        return port

    def _serve(self, status: Status) -> None:
        """Runs the server until it dies or is no longer wanted."""
        self._home.write_status(status)
        launch = self._server.prepare(status)
        process = Tethered(
            launch.command,
            env={**os.environ, **self._server.environment},
            pass_fds=[self._server_lock.fileno()],
        )
        answered = False
        try:
            deadline = time.monotonic() + START_SECONDS
            while self._is_wanted() and process.poll() is None:
                if is_held(self._pause):
                    self._stand_still(process)
                    deadline = time.monotonic() + START_SECONDS
                if not answered and (answered := status.is_listening()):
                    self._home.write_status(replace(status, pid=process.pid))
                if not answered and time.monotonic() > deadline:
                    raise ServiceError(f"it did not answer within {START_SECONDS} seconds")
                self._rest(RUNNING_POLL_SECONDS if answered else STARTING_POLL_SECONDS)
            if (code := process.poll()) is not None:
                if not answered and code != -signal.SIGKILL:
                    raise ServiceError(f"it {describe_exit(code)}: {self._last_log_line()}")
                log.warning("The server %s. Starting it again.", describe_exit(code))
        finally:
            process.terminate()
            process.close(STOP_SECONDS if answered else 0)
            launch.ended(process.poll())

    def _rest(self, seconds: float) -> None:
        if select.select([self._bell], [], [], seconds)[0]:
            os.read(self._bell, 1024)

    def _stand_still(self, process: Tethered) -> None:
        """Lends the server's files out until pause.lock is free, as it is when its holder dies."""
        process.freeze()
        fcntl.flock(self._server_lock, fcntl.LOCK_UN)
        with locked(self._pause):
            fcntl.flock(self._server_lock, fcntl.LOCK_EX)
        process.thaw()

    def _is_wanted(self) -> bool:
        """Keeps door.lock once the answer is no, so that a new user waits until we end."""
        if try_lock(self._door):
            if not self._stop.is_set() and is_held(self._users):
                fcntl.flock(self._door, fcntl.LOCK_UN)
                return True
            return False
        return True

    def _last_log_line(self) -> str:
        """The log's last line outside a stack trace: Java and Python both put the cause there."""
        lines = self._home.log.read_text(encoding="utf-8", errors="replace").splitlines()
        return next((line for line in reversed(lines) if line[:1].strip()), "it gave no reason")


def main(name: str) -> None:
    logging.basicConfig(format="%(asctime)s keeper: %(message)s")
    stop = Event()
    signal.signal(signal.SIGTERM, lambda *_: stop.set())
    for number in signal.SIGCHLD, NUDGE:
        signal.signal(number, lambda *_: None)
    bell, rope = os.pipe()
    os.set_blocking(rope, False)
    signal.set_wakeup_fd(rope, warn_on_full_buffer=False)
    keeper = Keeper(SERVERS[name], stop, bell)
    keeper.run()
    # The locks must last as long as the process, and an orderly exit would close them first.
    os._exit(0)


if __name__ == "__main__":
    main(sys.argv[1])
