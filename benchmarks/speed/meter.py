"""The CPU time and the memory of every process that the benchmark has started. Linux only."""

import re
from collections import Counter
from contextlib import suppress
from pathlib import Path
from threading import Event, Lock, Thread
from typing import Self

import psutil

LOOK_SECONDS = 0.5
_ROLES = {
    "kafka.Kafka": "Kafka",
    "moodtide.runtime.local.front": "ClickHouse",
    **{name: name for name in ("worker", "import", "scheduler", "crawler", "run")},
}


class Meter:
    """Counts from when it is entered. A process that ends loses up to its last half second."""

    def __init__(self) -> None:
        self.worker_peak_bytes = 0  # of any one, as the kernel recorded it
        self.peak_bytes = 0  # of all together, with shared pages counted in each
        self._seconds: dict[int, tuple[str, float]] = {}
        self._before: dict[int, float] = {}
        self._lock, self._done = Lock(), Event()
        self._thread = Thread(target=self._keep_looking)

    def __enter__(self) -> Self:
        self._look()
        self._before = {pid: seconds for pid, (_, seconds) in self._seconds.items()}
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        self._thread.join()
        self._look()

    def cpu(self) -> dict[str, float]:
        """Seconds by role, the busiest first."""
        self._look()
        totals: dict[str, float] = {}
        for pid, (role, seconds) in self._seconds.copy().items():
            totals[role] = totals.get(role, 0) + seconds - self._before.get(pid, 0)
        return dict(Counter(totals).most_common())

    def memory(self) -> str:
        worker, together = self.worker_peak_bytes / 1e6, self.peak_bytes / 1e6
        return f"peak memory: the worker {worker:.0f} MB, everything {together:,.0f} MB"

    def _keep_looking(self) -> None:
        while not self._done.wait(LOOK_SECONDS):
            self._look()

    def _look(self) -> None:
        with self._lock:
            together = 0
            for process in psutil.Process().children(recursive=True):
                with suppress(psutil.Error, OSError, StopIteration):
                    role, times = _role(process.cmdline()), process.cpu_times()
                    self._seconds[process.pid] = role, times.user + times.system
                    together += process.memory_info().rss
                    if role == "worker":
                        self.worker_peak_bytes = max(self.worker_peak_bytes, _peak(process.pid))
            self.peak_bytes = max(self.peak_bytes, together)


def shares(cpu: dict[str, float], seconds: float) -> str:
    """Of one core."""
    return ", ".join(f"{role} {used / seconds:.1%}" for role, used in cpu.items() if used)


def _role(command: list[str]) -> str:
    if not command:
        raise ProcessLookupError  # it has ended
    return next((role for word, role in _ROLES.items() if word in command), "others")


def _peak(pid: int) -> int:
    status = Path(f"/proc/{pid}/status").read_text()
    return 1024 * int(next(re.finditer(r"VmHWM:\s*(\d+)", status))[1])
