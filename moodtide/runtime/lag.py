"""How far the agents are behind their topics."""

import time
from contextlib import suppress
from threading import Event

from prometheus_client import Gauge

from moodtide.runtime.pipeline import Pipeline
from moodtide.runtime.retention import note_lost_pages
from producers.kafka.admin import Offsets
from schemas.errors import ServiceError
from schemas.messages.topics import ROLES, Subscription
from streams.store.generations import Generation
from streams.store.health import write_lag

LAG = Gauge("moodtide_lag_messages", "Messages that no worker has finished yet.", ["agent"])
UNSTAFFED = Gauge("moodtide_unstaffed", "1 while the role has no worker.", ["role"])
FIRST_REPORT_SECONDS = 5  # by when the agents that started with this one have joined their groups
REPORT_SECONDS = 15


def resuming_at(pipeline: Pipeline, subscription: Subscription) -> Offsets:
    """Where the group would resume. Whatever pages it thereby skips are first recorded as lost."""
    offsets = pipeline.admin.committed(subscription)
    if subscription.topic.name == pipeline.topics.pages.name:
        note_lost_pages(pipeline.settings, pipeline.admin, pipeline.catalogue)
    return offsets


def report_lag(pipeline: Pipeline, generation: Generation, ending: Event) -> None:
    """Reports to Prometheus and the dashboards on a timer, so no scrape waits for Kafka."""
    groups, admin = generation.subscriptions(pipeline.settings.kafka), pipeline.admin
    pause = FIRST_REPORT_SECONDS
    while not ending.wait(pause):
        pause = REPORT_SECONDS
        try:
            messages = {name: admin.lag(one).messages for name, one in groups.agents.items()}
            unstaffed = groups.unstaffed(admin.groups_with_members())
        except ServiceError:
            LAG.clear()  # they are unknown, which old figures would hide
            UNSTAFFED.clear()
            continue
        for agent, lag in messages.items():
            LAG.labels(agent).set(lag)
        for role in ROLES:
            UNSTAFFED.labels(role).set(role in unstaffed)
        idle = [agent for role in unstaffed for agent in ROLES[role]]
        with suppress(ServiceError):
            write_lag(pipeline.catalogue.database, int(time.time()), messages, idle)
            note_lost_pages(pipeline.settings, admin, pipeline.catalogue)
