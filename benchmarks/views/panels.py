"""Times the queries of Grafana's panels."""

import time
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import product
from typing import Any

from benchmarks.grafana.plugin import queries
from benchmarks.views.requests import start_of
from moodtide.queries.results import Results
from streams.store.migrations import define_dashboard_views


def time_panels(
    results: Results, watches: Sequence[dict[str, Any]], presets: Sequence[str], word: str
) -> Iterator[tuple[str, str, float]]:
    """Each one's name, range and seconds. `watches` are from /project."""
    project = results.catalogue.database
    define_dashboard_views(project)
    for query, watch, preset in product(queries().values(), watches, presets):
        first, last = (datetime.fromisoformat(watch[end]) for end in ("first", "last"))
        span = int(start_of(preset, first, last).timestamp()), int(last.timestamp())
        sql = query.expanded(span, watch=watch["name"], word=word)
        started = time.perf_counter()
        project.rows(sql)
        yield query.name, preset, time.perf_counter() - started
