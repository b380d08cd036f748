"""How far the agents are behind their topics."""

import time
from contextlib import suppress
from threading import Event

from prometheus_client import Gauge

from moodtide.runtime.pipeline import Pipeline
from moodtide.runtime.retention import note_lost_pages
from producers.kafka.admin import Offsets
from schemas.errors import ServiceError
from schemas.messages.topics import Subscription
from streams.store.generations import Generation
from streams.store.health import write_lag

LAG = Gauge("moodtide_lag_messages", "Messages that no worker has finished yet.", ["agent"])
REPORT_SECONDS = 15


def resuming_at(pipeline: Pipeline, subscription: Subscription) -> Offsets:
    """Where the group would resume. Whatever pages it thereby skips are first recorded as lost."""
    offsets = pipeline.admin.committed(subscription)
    if subscription.topic.name == pipeline.topics.pages.name:
        note_lost_pages(pipeline.settings, pipeline.admin, pipeline.catalogue)
    return offsets


def report_lag(pipeline: Pipeline, generation: Generation, ending: Event) -> None:
    """Reports to Prometheus and the dashboards on a timer, so no scrape waits for Kafka."""
    agents, admin = generation.subscriptions(pipeline.settings.kafka).agents, pipeline.admin
    while not ending.is_set():
        try:
            messages = {name: admin.lag(one).messages for name, one in agents.items()}
        except ServiceError:
            messages = {}
            LAG.clear()  # it is unknown, which an old figure would hide
        for agent, lag in messages.items():
            LAG.labels(agent).set(lag)
        with suppress(ServiceError):
            write_lag(pipeline.catalogue.database, int(time.time()), messages)
            note_lost_pages(pipeline.settings, admin, pipeline.catalogue)
        ending.wait(REPORT_SECONDS)
