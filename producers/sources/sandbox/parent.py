"""Calls a function in a child process, which a crash or a hang ends in place of the caller."""

import os
import subprocess
import sys
from collections.abc import Callable, Container
from multiprocessing import Pipe
from threading import Event
from typing import Any, Generic, TypeVar

from producers.sources.sandbox.deadline import Allow
from producers.sources.sandbox.faults import Fault, died
from schemas.retry import StoppedError

A = TypeVar("A")
T = TypeVar("T")

TRIES = 2
DOUBTFUL_TRIES = 5  # for a process that was killed, since that may be no fault of the argument's
_POLL_SECONDS = 0.2


class Sandbox(Generic[A, T]):
    """`make` runs in the child and returns the function. It, arguments and results are pickled.

    It serves one thread at a time, and raises `StoppedError` once `stop` is set.
    """

    def __init__(self, make: Callable[[], Callable[[A, Allow], T]], stop: Event) -> None:
        self._make, self._stop = make, stop
        self._child: _Child | None = None

    def call(self, argument: A, known: Container[Fault] = ()) -> T | Fault:
        """Returns a fault only if it comes again in a fresh process, as the `known` ones have."""
        tries = 0
        while True:
            answer: T | Fault = self.open().ask(argument)
            if not isinstance(answer, Fault):
                return answer
            is_known = not answer.doubtful and answer in known
            if answer.fatal or not is_known:
                self.close()
            tries += 1
            if is_known or tries >= (DOUBTFUL_TRIES if answer.doubtful else TRIES):
                return answer

    def open(self) -> "_Child":
        """Starts the child, unless it is up. A start that fails is never blamed on an argument."""
        tries = 0
        while not self._child:
            self._child = _Child(self._stop)
            if fault := self._child.ask(self._make):
                self.close()
                tries += 1
                if not fault.doubtful or tries >= DOUBTFUL_TRIES:
                    raise RuntimeError(f"the sandbox does not start: {fault.summary}")
        return self._child

    def close(self) -> None:
        """The next call starts another child."""
        if self._child:
            self._child.close()
            self._child = None


class _Child:
    def __init__(self, stop: Event) -> None:
        self._stop = stop
        self._calls, calls = Pipe()
        self._dumps, dumps = os.pipe()
        try:
            descriptors = calls.fileno(), dumps
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", f"{__package__}.child", *map(str, descriptors)],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=descriptors,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            )
        finally:
            calls.close()
            os.close(dumps)

    def ask(self, question: object) -> Any:
        try:
            self._calls.send(question)
            while not self._calls.poll(_POLL_SECONDS):
                if self._stop.is_set():
                    raise StoppedError
            return self._calls.recv()
        except (EOFError, OSError):
            with open(self._dumps, errors="replace", closefd=False) as stream:
                dump = stream.read()
            return died(self._process.wait(), dump)

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        self._calls.close()
        os.close(self._dumps)
