"""A crawler node: fetches the tasks addressed to it, publishes their pages, and reports."""

import asyncio
import logging
import os
import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count
from pathlib import Path
from threading import Event
from uuid import uuid4

import aiohttp
from confluent_kafka import Consumer
from prometheus_client import Counter

from producers.crawler.credentials import Keyring
from producers.crawler.dispatch import Dispatch
from producers.crawler.examiner import Examiner
from producers.crawler.fetcher import Fetcher, open_fetcher
from producers.crawler.saved_pages import SavedPages
from producers.crawler.screen import Screen
from producers.kafka.admin import KafkaAdmin
from producers.kafka.clients import new_reader, read
from producers.kafka.outbox import Outbox
from schemas.errors import BadPageError, InputError
from schemas.messages.crawl import (
    HEARTBEAT_SECONDS,
    Farewell,
    Finding,
    Heartbeat,
    Outcome,
    Report,
    Task,
    decode_task,
)
from schemas.messages.pages import FetchedPage
from schemas.messages.topics import Topics
from schemas.pulse import PULSE
from schemas.retry import retry_until_available
from schemas.settings.project import Settings

POLL_SECONDS = 0.5  # a message ends the wait, so this delays only a stop
DRAIN_SECONDS = 2  # for the requests in flight, once told to stop

REQUESTS = Counter("moodtide_requests", "Tasks, by their outcome.", ["source", "outcome"])
BUSY = Counter("moodtide_request_seconds", "Time spent on tasks.", ["source"])

log = logging.getLogger(__name__)


def run_node(settings: Settings, folder: Path, name: str, concurrency: int, stop: Event) -> None:
    topics, admin = Topics(settings.kafka), KafkaAdmin(settings.kafka)
    retry_until_available(lambda: admin.create_missing(topics), stop)
    # Nothing earlier can be for us, as nobody knows of us yet. Nodes may share a partition.
    ends = retry_until_available(lambda: admin.ends(topics.tasks), stop)
    partition = random.choice(list(ends))
    with (
        closing(new_reader(settings.kafka, topics.tasks, partition, ends[partition])) as reader,
        Outbox(settings.kafka, buffered_pages=2 * concurrency + 2) as outbox,
        ThreadPoolExecutor(2) as kafka_threads,  # of their own, so that no parsing delays them
        closing(Examiner(settings.zone)) as examiner,
        closing(Screen(settings, admin, stop)) as screen,
    ):
        node = _Node(settings, folder, outbox, kafka_threads, examiner, screen, stop)
        log.info("Ready for tasks, %d at a time.", concurrency)
        try:
            asyncio.run(node.run(reader, name, concurrency, partition))
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None
        finally:
            outbox.send(topics.reports, Farewell(node=node.id))


class _Node:
    def __init__(
        self,
        settings: Settings,
        folder: Path,
        outbox: Outbox,
        kafka_threads: ThreadPoolExecutor,
        examiner: Examiner,
        screen: Screen,
        stop: Event,
    ) -> None:
        self.id = uuid4().hex
        self._settings = settings
        self._topics = Topics(settings.kafka)
        self._keyring = Keyring(settings.credentials, folder, os.environ)
        self._saved = SavedPages(settings.crawled, folder)
        self._outbox = outbox
        self._kafka_threads = kafka_threads
        self._examiner = examiner
        self._screen = screen
        self._stop = stop
        self._queue: asyncio.PriorityQueue[tuple[bool, int, Task]] = asyncio.PriorityQueue()
        self._holding: set[int] = set()
        self._dispatch = Dispatch(outbox, self._topics, self._forget)

    async def run(self, reader: Consumer, name: str, concurrency: int, partition: int) -> None:
        async with (
            open_fetcher(self._settings.crawl.contact, aiohttp.ThreadedResolver()) as fetcher,
            asyncio.TaskGroup() as jobs,
        ):
            running = [
                jobs.create_task(self._deliver()),
                jobs.create_task(self._dispatch.run()),
                jobs.create_task(self._beat(name, concurrency, partition)),
                *(jobs.create_task(self._work(fetcher)) for _ in range(concurrency)),
            ]
            await self._listen(reader)
            running.append(jobs.create_task(self._queue.join()))
            await asyncio.wait(running[-1:], timeout=DRAIN_SECONDS)
            for job in running:
                job.cancel()

    async def _listen(self, reader: Consumer) -> None:
        loop, arrivals = asyncio.get_running_loop(), count()
        while not self._stop.is_set():
            PULSE.beat()
            for message in await loop.run_in_executor(
                self._kafka_threads, read, reader, POLL_SECONDS
            ):
                try:
                    task = decode_task(message.value())
                except BadPageError as error:
                    log.warning("Skipped a task: %s", error)
                    continue
                if task.node == self.id:
                    self._holding.add(task.lease)
                    self._queue.put_nowait((not task.paced, next(arrivals), task))

    async def _deliver(self) -> None:
        loop = asyncio.get_running_loop()
        while True:
            await loop.run_in_executor(self._kafka_threads, self._outbox.poll, POLL_SECONDS)

    async def _beat(self, name: str, concurrency: int, partition: int) -> None:
        while True:
            heartbeat = Heartbeat(
                node=self.id,
                name=name,
                concurrency=concurrency,
                partition=partition,
                clock=time.monotonic(),
                holding=frozenset(self._holding),
                renewals=self._keyring.renewals(),
            )
            await asyncio.wrap_future(self._outbox.send(self._topics.reports, heartbeat))
            await asyncio.sleep(HEARTBEAT_SECONDS)

    async def _work(self, fetcher: Fetcher) -> None:
        while True:
            if self._queue.empty():  # more tasks may hang on the reports
                self._dispatch.hurry()
            *_, task = await self._queue.get()
            started_at = time.monotonic()
            finding, page = await self._attempt(fetcher, task)
            BUSY.labels(task.source).inc(time.monotonic() - started_at)
            REQUESTS.labels(task.source, finding.outcome).inc()
            finding, page = await self._screen.passed(finding, page)
            if page and not page.remains:
                self._saved.save(page)
            report = Report(node=self.id, lease=task.lease, finding=finding)
            await self._dispatch.add(task, report, page)

    def _forget(self, lease: int) -> None:
        """Drops a lease. Its report precedes the next heartbeat, as they share a partition."""
        self._holding.discard(lease)
        self._queue.task_done()

    async def _attempt(self, fetcher: Fetcher, task: Task) -> tuple[Finding, FetchedPage | None]:
        if self._stop.is_set() or time.monotonic() > task.start_by:
            return Finding(Outcome.RETURNED), None
        try:
            secret = self._keyring.secret(task.credential, task.url)
        except InputError as error:
            return Finding(Outcome.LOGIN_EXPIRED, str(error)), None
        response = await fetcher.fetch(task, secret)
        if isinstance(response, Finding):
            return response, None
        return await self._examiner.examine(task, response, time.time())
