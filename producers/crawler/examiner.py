"""Examines responses in a sandbox, so that a node survives a page that crashes or hangs it."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Event
from zoneinfo import ZoneInfo

from producers.crawler.fetcher import Response
from producers.crawler.findings import examine, unreadable
from producers.sources.sandbox.deadline import Allow, seconds_for
from producers.sources.sandbox.faults import Fault
from producers.sources.sandbox.parent import Sandbox
from schemas.formats.addresses import without_tokens
from schemas.messages.crawl import Finding, Task
from schemas.messages.pages import FetchedPage

Fetched = tuple[Task, Response, float]  # with its time
Examined = tuple[Finding, FetchedPage | None]

log = logging.getLogger(__name__)


class Examiner:
    def __init__(self, zone: ZoneInfo) -> None:
        self._closing = Event()
        self._sandbox = Sandbox(partial(_make, zone), self._closing)
        self._thread = ThreadPoolExecutor(1)
        self._sandbox.open()  # or its start would count against the node's weight

    async def examine(self, task: Task, response: Response, now: float) -> Examined:
        loop, fetched = asyncio.get_running_loop(), (task, response, now)
        answer = await loop.run_in_executor(self._thread, self._sandbox.call, fetched)
        if not isinstance(answer, Fault):
            return answer
        url = without_tokens(task.url)
        log.warning("Cannot read %s: %s\n%s", url, answer.summary, answer.traceback)
        return unreadable(task, response, now, answer.summary)

    def close(self) -> None:
        self._closing.set()
        self._thread.shutdown(cancel_futures=True)
        self._sandbox.close()


def _make(zone: ZoneInfo) -> Callable[[Fetched, Allow], Examined]:
    def examine_in_time(fetched: Fetched, allow: Allow) -> Examined:
        allow(seconds_for(len(fetched[1].body)))
        return examine(*fetched, zone)

    return examine_in_time
