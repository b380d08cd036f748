"""Ends a process whose work hangs, and spares one that is only frozen or short of CPU.

Python cannot interrupt a thread, and a regular expression that runs away holds up every other
thread too. So the kernel's timers end the process, once `faulthandler` has said where it was.
"""

import faulthandler
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

Allow = Callable[[float], None]  # announces a step of work, and the seconds that it may take

BASE_SECONDS = 30.0
SECONDS_A_MIB = 10
HANG_SIGNALS = (signal.SIGPROF, signal.SIGALRM)
_TICK_SECONDS = 0.5
_IDLE_SHARE = 0.005  # of a core
_CLOCK_FACTOR = 20  # the clock is the last resort, since a freeze runs it down too


def seconds_for(size: int) -> float:
    """What a step may take over that many bytes of pages."""
    return BASE_SECONDS + SECONDS_A_MIB * size / 2**20


def no_limit(_seconds: float) -> None:
    """Allows a step any time."""


def cancel_timers() -> None:
    """They would outlive an `exec`."""
    _set_timers(0)


class Deadline:
    """A step hangs if it computes for the time allowed, or sleeps for that long.

    A process has one set of timers, and so one `Deadline`. Tracebacks go to the file `descriptor`.
    """

    def __init__(self, descriptor: int) -> None:
        cancel_timers()
        faulthandler.enable(descriptor)
        for number in HANG_SIGNALS:
            faulthandler.register(number, descriptor, chain=True)
        self._step: _Step | None = None
        threading.Thread(target=self._watch_for_sleep, daemon=True).start()

    @contextmanager
    def watching(self) -> Iterator[Allow]:
        """Watches the calling thread."""
        try:
            yield partial(self._allow, _cpu_clock())
        finally:
            self._step = None
            cancel_timers()

    def _allow(self, cpu_clock: Callable[[], float], seconds: float) -> None:
        self._step = _Step(cpu_clock, seconds)
        _set_timers(seconds)

    def _watch_for_sleep(self) -> None:
        while True:
            time.sleep(_TICK_SECONDS)
            if (step := self._step) and step.has_overslept():
                os.kill(os.getpid(), signal.SIGPROF)


class _Step:
    def __init__(self, cpu_clock: Callable[[], float], seconds: float) -> None:
        self._cpu_clock, self._used = cpu_clock, cpu_clock()
        self._ticks_left = seconds / _TICK_SECONDS

    def has_overslept(self) -> bool:
        """Counts in ticks, so that a freeze of any length is one."""
        before, self._used = self._used, self._cpu_clock()
        self._ticks_left -= self._used - before < _IDLE_SHARE * _TICK_SECONDS
        return self._ticks_left < 0


def _cpu_clock() -> Callable[[], float]:
    """Returns the calling thread's clock, or on macOS, which has none to lend, the process's."""
    if not hasattr(time, "pthread_getcpuclockid"):
        return time.process_time
    return partial(time.clock_gettime, time.pthread_getcpuclockid(threading.get_ident()))


def _set_timers(seconds: float) -> None:
    signal.setitimer(signal.ITIMER_PROF, seconds)
    signal.setitimer(signal.ITIMER_REAL, _CLOCK_FACTOR * seconds)
