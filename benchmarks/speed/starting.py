"""Short commands, from start to exit."""

import subprocess
import time
from pathlib import Path
from statistics import median

from benchmarks.posts import moodtide

REPEATS = 9


def measure_starting(scratch: Path) -> None:
    for command, typed in ("--help", ""), ("analyze", "今天天气真好\n"):
        seconds = median(_timed(moodtide(scratch, command), typed) for _ in range(REPEATS))
        print(f"moodtide {command}: {seconds:.2f} s")
    print(f"the demo: {_timed(moodtide(scratch / 'demo', 'demo', '--no-live')):.1f} s")


def _timed(command: list[str], typed: str = "") -> float:
    started = time.perf_counter()
    subprocess.run(command, input=typed.encode(), check=True, capture_output=True)
    return time.perf_counter() - started
