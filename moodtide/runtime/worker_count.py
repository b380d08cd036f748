"""How many workers a command starts for a job of its own."""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:  # it brings numpy, which a dry run does without
    from streams.emotion.scoring.scorer import Scorer

# From about this size, a second worker wins back its start.
LARGE_DOCUMENTS = 25_000
LARGE_FILE_BYTES = 8_000_000

workers_option = click.option(
    "--workers",
    type=click.IntRange(1, 64),
    metavar="N",
    help="Start this many workers, at about 300 MB each. Those past kafka.partitions get no page.",
)


def usual_workers(large: bool, scorer: Callable[[], "Scorer"]) -> int:
    """A third would take everything past 1.5 GB. A slow scorer takes gigabytes by itself."""
    return 2 if large and (os.cpu_count() or 1) > 1 and scorer().quick else 1
