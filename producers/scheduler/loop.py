"""The scheduler's loop: reads what the nodes say, commits the frontier, and sends tasks."""

import logging
import sqlite3
import time
from concurrent.futures import Future
from contextlib import closing
from threading import Event

from msgspec.structs import replace
from prometheus_client import Gauge

from producers.kafka.admin import KafkaAdmin
from producers.kafka.clients import new_reader, read
from producers.kafka.outbox import Outbox
from producers.scheduler.crawl import Crawl
from producers.scheduler.frontier_file import resume, store_offset
from schemas.errors import BadPageError
from schemas.messages.crawl import Heartbeat, decode_node_message
from schemas.messages.health import CrawlHealth
from schemas.messages.topics import Topic, Topics
from schemas.pulse import PULSE
from schemas.retry import retry_until_available
from schemas.settings.project import Settings

# Of a wait between steps. Any message ends it; a retry may come late by the longest.
SHORTEST_SECONDS, LONGEST_SECONDS = 0.05, 0.5
HEALTH_SECONDS = 2  # between snapshots while something changes
STEADY_HEALTH_SECONDS = 30  # and while nothing does, as a sign of life
NO_NODE_SECONDS = 20

NODES = Gauge("moodtide_nodes", "Crawler nodes that the scheduler hears.")
PAUSED = Gauge("moodtide_source_paused", "1 while the source is paused.", ["source"])
QUEUED = Gauge("moodtide_source_queued_requests", "Requests not yet done.", ["source"])
LAST_PAGE = Gauge(
    "moodtide_source_last_page_timestamp_seconds", "When the source last gave a page.", ["source"]
)

log = logging.getLogger(__name__)


def run_scheduler(
    settings: Settings, database: sqlite3.Connection, stop: Event, until_idle: bool = False
) -> CrawlHealth:
    """Runs until it is stopped or idle, and returns the last snapshot."""
    topics, admin = Topics(settings.kafka), KafkaAdmin(settings.kafka)
    retry_until_available(lambda: admin.create_missing(topics), stop)
    partitions = retry_until_available(lambda: admin.partition_count(topics.pages), stop)
    end = retry_until_available(lambda: admin.ends(topics.reports), stop)[0]
    log_id = retry_until_available(lambda: admin.identity(topics.pages), stop)
    with database:
        start = resume(database, log_id, topics.reports.name, end)
        now = time.time()
        crawl = Crawl(database, settings.crawled, partitions, now, until_idle, settings.watches)
    _warn_of_unused_credentials(settings, crawl)
    with (
        closing(new_reader(settings.kafka, topics.reports, 0, start)) as reports,
        Outbox(settings.kafka) as outbox,
    ):
        publisher = _HealthPublisher(crawl, outbox, topics.health)
        while not stop.is_set() and not (until_idle and crawl.is_idle):
            wait = min(max(crawl.due_at - time.time(), SHORTEST_SECONDS), LONGEST_SECONDS)
            messages = read(reports, wait)
            now = time.time()
            # One transaction holds the reports, their offset and the leases that follow from them.
            with database:
                for message in messages:
                    offset = message.offset() or 0
                    _hear(crawl, message.value(), now, is_old=offset < end)
                if messages:
                    store_offset(database, topics.reports.name, offset + 1)
                assigned = crawl.step(now)
            for node, task in assigned:
                outbox.send(topics.tasks, task, node.heartbeat.partition)
            publisher.update(now)
            outbox.poll()
            PULSE.beat()
        last = crawl.health(time.time())
        outbox.send(topics.health, last)
        return last


def _hear(crawl: Crawl, raw: bytes | None, now: float, is_old: bool) -> None:
    try:
        message = decode_node_message(raw)
    except BadPageError as error:
        log.warning("Skipped a node's message: %s", error)
        return
    if not (is_old and isinstance(message, Heartbeat)):  # it says nothing of who is alive now
        crawl.hear(message, now)


def _warn_of_unused_credentials(settings: Settings, crawl: Crawl) -> None:
    credentials = {credential.name: credential for credential in settings.credentials}
    for source in settings.crawled:
        credential = credentials.get(source.credential)
        if credential and not any(credential.is_for(r.url) for r in crawl.starts(source.name)):
            log.warning(
                "%s is sent no cookie or token, because the credential %s is only for %s.",
                source.name,
                credential.name,
                ", ".join(credential.hosts),
            )


def _measure(health: CrawlHealth) -> None:
    NODES.set(len(health.nodes))
    for source in health.sources:
        PAUSED.labels(source.name).set(source.state == "paused")
        QUEUED.labels(source.name).set(source.queued)
        if source.last_page_at:
            LAST_PAGE.labels(source.name).set(source.last_page_at)


class _HealthPublisher:
    """Publishes snapshots. While Kafka is away, they do not pile up."""

    def __init__(self, crawl: Crawl, outbox: Outbox, topic: Topic) -> None:
        self._crawl = crawl
        self._outbox = outbox
        self._topic = topic
        self._looked_at = 0.0
        self._warn_at: float | None = time.time() + NO_NODE_SECONDS
        self._last: CrawlHealth | None = None
        self._delivery: Future[None] | None = None

    def update(self, now: float) -> None:
        if abs(now - self._looked_at) < HEALTH_SECONDS:
            return
        self._looked_at = now
        health, last = self._crawl.health(now), self._last
        _measure(health)
        self._warn_if_no_node(health)
        if self._delivery and not self._delivery.done():
            return
        if not last or replace(last, at=now) != health or now - last.at >= STEADY_HEALTH_SECONDS:
            self._last, self._delivery = health, self._outbox.send(self._topic, health)

    def _warn_if_no_node(self, health: CrawlHealth) -> None:
        if health.nodes or not any(source.state == "crawling" for source in health.sources):
            self._warn_at = health.at + NO_NODE_SECONDS
        elif self._warn_at and health.at > self._warn_at:
            log.warning("No crawler node is heard. `moodtide crawler` starts one.")
            self._warn_at = None
