"""Real posts for the benchmarks, and the command line that they measure."""

import gzip
import subprocess
import sys
import time
from collections.abc import Iterable
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import msgspec

from producers.sources.weibo.ids import time_of

Row = dict[str, Any]

_MID_TICKS_A_SECOND = 1 << 22


def read_posts(path: Path) -> list[Row]:
    """Gzipped JSON Lines, with a Weibo `id`, an ISO 8601 `posted_at`, `author` and `text`."""
    return msgspec.json.Decoder(Row).decode_lines(gzip.decompress(path.read_bytes()))


def write_posts(path: Path, rows: Iterable[Row]) -> Path:
    with path.open("wb") as file:
        file.writelines(msgspec.json.encode(row) + b"\n" for row in rows)
    return path


def posted_at(row: Row) -> datetime:
    return datetime.fromisoformat(row["posted_at"])


def moved(row: Row, by: timedelta) -> Row:
    """Another post with the same text, at another time."""
    return row | {
        "id": str(int(row["id"]) + int(by.total_seconds()) * _MID_TICKS_A_SECOND),
        "posted_at": (posted_at(row) + by).isoformat(),
    }


def reposted(row: Row, at: datetime, number: int) -> Row:
    """As `moved`, where `number` tells apart those of one second."""
    seconds = int(at.timestamp()) - (time_of(int(row["id"])) or 0)
    second = int(row["id"]) // _MID_TICKS_A_SECOND + seconds
    mid = second * _MID_TICKS_A_SECOND + number % _MID_TICKS_A_SECOND
    return row | {"id": str(mid), "posted_at": at.isoformat()}


def moodtide(folder: Path, *arguments: str | Path) -> list[str]:
    folder.mkdir(exist_ok=True)
    return [sys.executable, "-m", "moodtide", "-C", str(folder), *map(str, arguments)]


def timed(command: list[str], typed: str = "") -> float:
    """Seconds from its start to its exit."""
    started = time.perf_counter()
    subprocess.run(command, input=typed.encode(), check=True, capture_output=True)
    return time.perf_counter() - started
