"""Runs an action in a child process, and hears what it would have told a terminal.

A server stays quick meanwhile, and the action may take over the signals, as a replay does.
"""

import os
import subprocess
import sys
from collections.abc import Callable
from multiprocessing.connection import Connection, Pipe
from threading import Event, Lock, Thread
from typing import Generic, TypeVar

from moodtide.runtime.local.tether import Tethered, describe_exit
from moodtide.terminal import Heard, Listener, listening
from schemas.errors import MoodtideError, ServiceError

T = TypeVar("T")

NEWS_SECONDS = 0.25
_EXIT_SECONDS = 5


class Errand(Generic[T]):
    """The action and its result are pickled. The child cannot outlive this process."""

    def __init__(self, action: Callable[[], T]) -> None:
        self.heard = Heard()  # kept up by `wait`. Between two steps, it has the earlier.
        self.is_stopped = False
        self._closing = Lock()
        self._pipe, theirs = Pipe()
        with theirs:
            self._process = Tethered(
                [sys.executable, "-P", "-m", __name__, str(theirs.fileno())],
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            )
        self._pipe.send(action)

    def wait(self) -> T:
        """Returns the action's result, or raises its `MoodtideError`."""
        try:
            with self._pipe:
                while isinstance(news := self._pipe.recv(), Heard):
                    self.heard = Heard(news.lines, news.steps or self.heard.steps)
        except (EOFError, OSError):
            self._close(_EXIT_SECONDS)
            ending = describe_exit(self._process.poll() or 0)
            raise ServiceError(
                f"The process that did the work {ending}. The server's log may say why."
            ) from None
        self._close(_EXIT_SECONDS)
        if isinstance(news, MoodtideError):
            raise news
        result: T = news
        return result

    def stop(self, grace_seconds: float = 0) -> None:
        """From any thread. Returns when the child is gone."""
        self.is_stopped = True
        self._process.terminate()
        self._close(grace_seconds)

    def _close(self, grace_seconds: float) -> None:
        with self._closing:
            self._process.close(grace_seconds)


def _run(parent: Connection) -> None:
    action, done = parent.recv(), Event()
    with listening() as listener:
        telling = Thread(target=_tell, args=(parent, listener, done), daemon=True)
        telling.start()
        try:
            outcome = action()
        except MoodtideError as error:
            outcome = error
    done.set()
    telling.join()
    parent.send(listener.heard())
    parent.send(outcome)


def _tell(parent: Connection, listener: Listener, done: Event) -> None:
    told = Heard()
    while not done.wait(NEWS_SECONDS):
        if (heard := listener.heard()) != told:
            parent.send(told := heard)


if __name__ == "__main__":
    _run(Connection(int(sys.argv[1])))
