"""What `moodtide run` takes while it has nothing to do."""

import subprocess
import time
from pathlib import Path

from benchmarks.posts import moodtide
from benchmarks.speed.meter import Meter, shares
from benchmarks.speed.whole_import import timed_import

SETTLING_SECONDS = 60  # Java is still compiling
SECONDS = 60
# It is not permitted, so nothing is fetched, but it makes `run` start the crawler's roles.
_SOURCE = """
[[sources]]
type = "weibo_search"
name = "idle"
query = "咖啡"
base_url = "http://127.0.0.1"

[web]
port = 0
"""


def measure_idle(posts: Path, scratch: Path) -> None:
    timed_import(folder := scratch / "idle", posts)
    (folder / "moodtide.toml").write_text(_SOURCE, encoding="utf-8")
    with subprocess.Popen(moodtide(folder, "run"), stderr=subprocess.DEVNULL) as run:
        try:
            time.sleep(SETTLING_SECONDS)
            with Meter() as meter:
                time.sleep(SECONDS)
            if run.poll() is not None:
                raise subprocess.CalledProcessError(run.returncode, run.args)
            cpu = meter.cpu()
        finally:
            run.terminate()
    print(f"{sum(cpu.values()) / SECONDS:.1%} of a core: {shares(cpu, SECONDS)}")
    print(meter.memory())
