"""Which roles the workers take that a command starts. A crew has a tuple of roles for each."""

import os
from collections.abc import Callable
from itertools import cycle, islice

from schemas.messages.topics import ROLES
from streams.emotion.scoring.scorer import Scorer

Crew = list[tuple[str, ...]]

# From about this size, a second worker saves more time than it takes to start.
LARGE_DOCUMENTS = 25_000
LARGE_FILE_BYTES = 8_000_000


def usual_workers(large: bool, scorer: Callable[[], Scorer]) -> int:
    """How many workers enrich for a command that starts its own.

    Each takes about 300 MB, and a slow scorer takes gigabytes by itself.
    """
    return 2 if large and _has_cores() and scorer().quick else 1


def crew_for_backlog(workers: int) -> Crew:
    """So many enrich. The series, the words and the events that follow are each in another.

    The events have one to themselves, since beside enriching they would take it past 500 MB.
    """
    if workers == 1:
        return [tuple(ROLES)]
    return [*islice(cycle([("enrich", "series"), ("enrich", "words")]), workers), ("events",)]


def crew_for_stream() -> Crew:
    """A page on its way to the chart shares no interpreter with a count of words."""
    return [("enrich", "series"), ("words", "events")] if _has_cores() else [tuple(ROLES)]


def _has_cores() -> bool:
    return (os.cpu_count() or 1) > 1
