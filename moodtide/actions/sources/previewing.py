"""Shows what a site would give, by a small crawl of it that keeps nothing.

It is the real scheduler, fetcher and parsers, with one node and no Kafka.
"""

import asyncio
import logging
import sqlite3
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from threading import Event, Lock, Timer
from uuid import uuid4

import aiohttp
from msgspec.structs import replace

from moodtide.actions.sources.addresses import read_address
from moodtide.actions.sources.editing import movable_site
from moodtide.actions.sources.findings import Findings, Preview, Trouble
from producers.crawler.examiner import Fetched
from producers.crawler.fetcher import Fetcher, open_fetcher
from producers.crawler.findings import unreadable
from producers.crawler.glance import Glance, glancing
from producers.scheduler.crawl import Crawl
from producers.scheduler.frontier_file import open_frontier
from producers.sources.robots import Robots
from producers.sources.sandbox.faults import Fault
from producers.sources.sandbox.parent import Sandbox
from schemas.messages.crawl import Finding, Heartbeat, Report, Task
from schemas.retry import StoppedError
from schemas.settings.project import Settings
from schemas.settings.sources.sites import Site

MOST_SECONDS = 25
MOST_REQUESTS = 15
STEP_SECONDS = 0.05
# Why the scheduler pauses a source without having sent a request.
_PAUSES: dict[str, Trouble] = {"throttled": "refused", "forbidden by robots.txt": "forbidden"}


def site_to_try(settings: Settings, address: str, name: str = "") -> Site:
    """As it would be saved: a new one, or the source of this name at that address."""
    public_only = not settings.web.private_addresses
    starts = (read_address(address, public_only),)
    site = movable_site(settings, name) if name else Site(name="new", start_urls=starts)
    site = replace(site, public_only=public_only, private=not public_only)
    return replace(site, start_urls=starts, other_hosts=(), paused=False, budget=None)


class Previewer:
    """One preview at a time, on one frontier in memory, so that a host's pace spans them all."""

    def __init__(self, thread: ThreadPoolExecutor, frontier: sqlite3.Connection) -> None:
        self._thread, self._frontier = thread, frontier
        self._stop, self._lock = Event(), Lock()

    @classmethod
    @contextmanager
    def open(cls) -> Iterator["Previewer"]:
        with ThreadPoolExecutor(1, "preview") as thread:
            stack = ExitStack()  # SQLite keeps a connection to its thread
            frontier = thread.submit(lambda: stack.enter_context(open_frontier(Path(":memory:"))))
            previewer = cls(thread, frontier.result())
            try:
                yield previewer
            finally:
                previewer._stop.set()
                thread.submit(stack.close)

    def preview(self, settings: Settings, site: Site) -> Preview:
        """It ends the one before, which nobody waits for any more."""
        with self._lock:
            self._stop.set()
            self._stop = stop = Event()
            result = self._thread.submit(self._preview, settings, site, stop)
        return result.result()

    def _preview(self, settings: Settings, site: Site, stop: Event) -> Preview:
        # Not `asyncio.run`, which would wait for a lookup that hangs.
        with (
            _silent_scheduler(),
            closing(asyncio.new_event_loop()) as loop,
            closing(Sandbox(partial(glancing, settings.zone), stop)) as sandbox,
        ):
            timer = Timer(MOST_SECONDS, stop.set)
            timer.start()
            try:
                trial = _Trial(settings, site, self._frontier, sandbox)
                loop.run_until_complete(trial.run_until(stop))
            finally:
                timer.cancel()
        return trial.findings.preview()


class _Trial:
    def __init__(
        self,
        settings: Settings,
        site: Site,
        frontier: sqlite3.Connection,
        sandbox: Sandbox[Fetched, Glance],
    ) -> None:
        self._settings, self._site = settings, site
        self._frontier, self._sandbox = frontier, sandbox
        self._seen: dict[str, Glance] = {}  # so that a second pass asks nothing twice
        self._ends_at = time.time() + MOST_SECONDS
        self._robots = Robots()
        self.findings = Findings(site, settings.zone, self._robots)

    async def run_until(self, stop: Event) -> None:
        work = asyncio.create_task(self._run())
        while not (work.done() or stop.is_set()):
            await asyncio.wait([work], timeout=STEP_SECONDS)
        work.cancel()
        with suppress(asyncio.CancelledError, StoppedError):
            await work
            return
        self.findings.blame("slow")

    async def _run(self) -> None:
        """Begins again whenever the site proves to lie on further hosts, of which it has few."""
        contact, site = self._settings.crawl.contact, self._site
        async with open_fetcher(contact, aiohttp.ThreadedResolver()) as fetcher:
            await self._poll(site, fetcher)
            while hosts := self.findings.wanted_hosts:
                site = replace(site, other_hosts=(*site.other_hosts, *hosts))
                self.findings = Findings(site, self._settings.zone, self._robots)
                await self._poll(site, fetcher)

    async def _poll(self, site: Site, fetcher: Fetcher) -> None:
        # Under a new name, the frontier has read nothing of it.
        site, findings = replace(site, name=uuid4().hex, order="breadth"), self.findings
        crawl = Crawl(self._frontier, [site], 1, time.time(), once=True, robots=self._robots)
        while not (crawl.is_idle or findings.are_enough):
            now = time.time()
            beat = Heartbeat(node="preview", name="preview", concurrency=1, partition=0, clock=now)
            crawl.hear(beat, now)
            tasks = [task for _, task in crawl.step(now)]
            for task in tasks:
                if task.url not in self._seen:
                    if len(self._seen) >= MOST_REQUESTS:
                        return
                    self._seen[task.url] = await self._glance(fetcher, task)
                finding = findings.note(task, self._seen[task.url])
                crawl.hear(Report(node=task.node, lease=task.lease, finding=finding), time.time())
            if not (tasks or crawl.is_idle):
                if self._ends_at < crawl.due_at < float("inf"):  # the host asks for longer pauses
                    findings.blame("slow")
                    return
                await asyncio.sleep(STEP_SECONDS)
        for gap in crawl.health(time.time()).gaps:
            if gap.source == site.name and gap.reason in _PAUSES:
                findings.blame(_PAUSES[gap.reason])

    async def _glance(self, fetcher: Fetcher, task: Task) -> Glance:
        response = await fetcher.fetch(task, secret="")
        if isinstance(response, Finding):
            return Glance(response)
        answer = self._sandbox.call((task, response, now := time.time()))
        if isinstance(answer, Fault):
            return Glance(unreadable(task, response, now, answer.summary)[0])
        return answer


@contextmanager
def _silent_scheduler() -> Iterator[None]:
    """Its news of a source that does not exist would only puzzle whoever reads the log."""
    log = logging.getLogger("producers.scheduler")
    level = log.level
    log.setLevel(logging.ERROR)
    try:
        yield
    finally:
        log.setLevel(level)
