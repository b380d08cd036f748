"""Waits for the pages that crawler nodes had already screened when the erasure lists grew."""

import time
from contextlib import suppress
from functools import partial

from moodtide.runtime.pipeline import Pipeline
from producers.crawler.fetcher import FETCH_SECONDS
from producers.kafka.scanning import scan
from producers.scheduler.roster import FRESH_SECONDS
from schemas.errors import BadPageError
from schemas.messages.crawl import Farewell, Heartbeat, decode_node_message

POLL_SECONDS = 0.5
LEASE_SECONDS = 2 * FETCH_SECONDS


class Nodes:
    """Make it once the ledger has the lists. A node holds a lease until Kafka has its page."""

    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline, self._topic = pipeline, pipeline.topics.reports
        self._read = pipeline.retry(partial(pipeline.admin.ends, self._topic))
        self._began_at = time.monotonic()
        self._held: dict[str, frozenset[int]] = {}  # since each node's first heartbeat after that
        self._names: dict[str, str] = {}

    def wait(self) -> list[str]:
        """Returns what is still pending."""
        while any(self._read.values()):  # or nothing has ever crawled
            waited = time.monotonic() - self._began_at
            self._listen()
            late = sorted(self._names[node] for node, leases in self._held.items() if leases)
            if late and waited > LEASE_SECONDS:
                return [
                    f"These crawler nodes may yet log the text: {', '.join(late)}. "
                    "Erase again when they have delivered their pages, or stopped."
                ]
            if not late and waited > FRESH_SECONDS:
                break
            time.sleep(POLL_SECONDS)
        return []

    def _listen(self) -> None:
        pipeline = self._pipeline
        ends = pipeline.retry(partial(pipeline.admin.ends, self._topic))
        for logged in scan(pipeline.settings.kafka, pipeline.admin, self._topic, self._read, ends):
            with suppress(BadPageError):
                match decode_node_message(logged.value):
                    case Heartbeat(node=node, name=name, holding=holding):
                        self._held[node] = self._held.get(node, holding) & holding
                        self._names[node] = name
                    case Farewell(node=node):
                        self._held[node] = frozenset()
        self._read = ends
