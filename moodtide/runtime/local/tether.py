"""Child processes that cannot outlive their parent, on Linux and macOS alike."""

import os
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

# `read` returns when the parent's end of the pipe closes, as it does however the parent ends.
# The kernel hangs up on an orphaned group with a frozen member, which the watcher must survive.
_WATCHER = ("/bin/sh", "-c", "trap '' HUP; read _; kill -s KILL 0")


class Tethered:
    """A process in a group of its own, beside a shell that kills the group when we are gone.

    Being outside the terminal's group, it does not see Ctrl-C: the parent chooses when it stops.
    """

    def __init__(self, command: Sequence[str], **options: Any) -> None:
        self._watcher = subprocess.Popen(
            _WATCHER,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            process_group=0,
        )
        try:
            self._process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, process_group=self._watcher.pid, **options
            )
        except BaseException:
            self._watcher.communicate()
            raise

    @property
    def pid(self) -> int:
        return self._process.pid

    def poll(self) -> int | None:
        return self._process.poll()

    def freeze(self) -> None:
        """Returns when all its threads stand still, or it has ended."""
        self._process.send_signal(signal.SIGSTOP)
        if self._process.returncode is None:
            _, status = os.waitpid(self.pid, os.WUNTRACED)
            if not os.WIFSTOPPED(status):
                self._process.returncode = os.waitstatus_to_exitcode(status)

    def thaw(self) -> None:
        self._process.send_signal(signal.SIGCONT)

    def terminate(self) -> None:
        """Asks it to stop, waking it if it is frozen."""
        self._process.terminate()
        self.thaw()

    def close(self, grace_seconds: float = 0) -> None:
        """Gives it that long to end, then kills it with whatever it has started."""
        try:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(grace_seconds)
        finally:
            self._process.kill()
            if self._watcher.returncode is None:
                self._watcher.communicate()
            self._process.wait()


def describe_exit(status: int) -> str:
    if status < 0:
        return f"was killed by signal {-status}"
    return f"ended with status {status}"
