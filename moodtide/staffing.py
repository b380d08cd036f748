"""How many workers a command starts for a job of its own."""

import os

import click

# From about this size, a second worker wins back its start.
LARGE_DOCUMENTS = 25_000
LARGE_FILE_BYTES = 8_000_000

workers_option = click.option(
    "--workers",
    type=click.IntRange(1, 64),
    metavar="N",
    help="Start this many, at about 300 MB each. Default: two for a large job, else one.",
)


def usual_workers(large: bool, quick_scorer: bool) -> int:
    """A third would take everything past 1.5 GB. A slow scorer takes gigabytes by itself."""
    return 2 if large and quick_scorer and (os.cpu_count() or 1) > 1 else 1
