"""Short commands, from start to exit."""

from pathlib import Path
from statistics import median

from benchmarks.posts import moodtide, timed

REPEATS = 9


def measure_starting(scratch: Path) -> None:
    for command, typed in ("--help", ""), ("analyze", "今天天气真好\n"):
        seconds = median(timed(moodtide(scratch, command), typed) for _ in range(REPEATS))
        print(f"moodtide {command}: {seconds:.2f} s")
    print(f"the demo: {timed(moodtide(scratch / 'demo', 'demo', '--no-live')):.1f} s")
