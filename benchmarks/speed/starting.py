"""Short commands, from start to exit."""

from pathlib import Path
from statistics import median

from benchmarks.posts import moodtide, timed, write_posts

REPEATS = 9
IMPORTS = 5
_POST = {"id": "1", "posted_at": "2026-08-19 12:00", "author": "a", "text": "今天天气真好"}


def measure_starting(scratch: Path) -> None:
    for command, typed in ("--help", ""), ("analyze", "今天天气真好\n"):
        seconds = median(timed(moodtide(scratch, command), typed) for _ in range(REPEATS))
        print(f"moodtide {command}: {seconds:.2f} s")
    post = write_posts(scratch / "one.jsonl", [_POST])
    imports = [timed(moodtide(scratch / f"new-{n}", "import", post)) for n in range(IMPORTS)]
    each = ", ".join(f"{seconds:.1f}" for seconds in imports)
    print(f"one post into a new project: {median(imports):.1f} s ({each})")
    seconds = timed(moodtide(scratch / "new-0", "import", post))
    print(f"into one that exists: {seconds:.1f} s")
    seconds = median(timed(moodtide(scratch / "new-0", "trend")) for _ in range(IMPORTS))
    print(f"moodtide trend, which starts ClickHouse: {seconds:.1f} s")
    print(f"the demo: {timed(moodtide(scratch / 'demo', 'demo', '--no-live')):.1f} s")
