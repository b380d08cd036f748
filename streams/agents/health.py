"""Keeps the scheduler's snapshots in ClickHouse, which the scheduler itself never reaches."""

import logging
from collections.abc import Sequence
from functools import partial
from threading import Event

from schemas.errors import BadPageError
from schemas.messages.health import decode_health
from schemas.messages.topics import Subscription
from schemas.settings.project import KafkaSettings
from streams.agents.base import Agent, Committed
from streams.agents.faust_adapter import Record
from streams.store.clickhouse import Database
from streams.store.health import write_health

log = logging.getLogger(__name__)


class HealthAgent(Agent):
    batch_size = 100
    batch_seconds = 1

    def __init__(
        self,
        kafka: KafkaSettings,
        subscription: Subscription,
        project: Database,
        committed: Committed,
        stop: Event,
    ) -> None:
        super().__init__(kafka, subscription, committed, stop)
        self._project = project

    async def handle(self, records: Sequence[Record], /) -> None:
        snapshots = []
        for message in (record.message for record in records):
            try:
                snapshots.append(decode_health(message.value))
            except BadPageError as error:
                log.warning("Skipped offset %d of %s: %s", message.offset, message.topic, error)
        await self.in_thread(partial(write_health, self._project, snapshots))
        await self.acknowledge(records)
