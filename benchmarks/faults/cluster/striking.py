"""Carries out one fault on the cluster. It finds a leader when it strikes, since leaders move."""

import logging
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from random import Random

from benchmarks.faults.cluster.brokers import Broker
from benchmarks.faults.cluster.leaders import OFFSETS_TOPIC, controller, leader
from benchmarks.faults.cluster.network import Network
from benchmarks.faults.plan import ALL_BROKERS, BROKERS, Fault
from benchmarks.faults.processes import frozen, until
from benchmarks.faults.stage import Stage
from schemas.messages.topics import notice_partition
from schemas.settings.watches import ALL

log = logging.getLogger(__name__)


class Striker:
    def __init__(self, stage: Stage, network: Network, brokers: Sequence[Broker]) -> None:
        self.handovers = 0  # faults during which another broker took the target's place
        self._stage = stage
        self._network = network
        self._brokers = brokers

    def strike(self, fault: Fault, random: Random) -> None:
        for broker in self._brokers:
            broker.check_alive()
        if fault.target in self._stage.roles:
            with self._cut(fault.kind, [fault.target]):
                time.sleep(fault.seconds)
        elif fault.target == ALL_BROKERS:
            with self._cut(fault.kind, BROKERS):
                time.sleep(fault.seconds)
        else:
            holder = partial(self._holder, fault.target, random.random())
            struck = until(holder, f"a {fault.target}", pause=0.5)
            with self._disturbed(fault.kind, struck):
                time.sleep(fault.seconds)
                heir = holder()
            if heir and heir is not struck:
                self.handovers += 1
                log.info("The %s went from %s to %s", fault.target, struck.name, heir.name)

    def _holder(self, target: str, lot: float) -> Broker | None:
        if target == "controller":
            return controller(self._brokers)
        pipeline = self._stage.pipeline
        topics, agents = (
            pipeline.topics,
            self._stage.generation.subscriptions(pipeline.settings.kafka),
        )
        topic, partition = {
            "coordinator": (OFFSETS_TOPIC, 0),
            "pages leader": (topics.pages.name, int(lot * topics.pages.partitions)),
            "reports leader": (topics.reports.name, 0),
            "notices leader": (agents.emotion.topic.name, notice_partition(ALL)),
        }[target]
        return leader(self._brokers, topic, partition)

    def _disturbed(self, kind: str, broker: Broker) -> AbstractContextManager[None]:
        if kind == "freeze":
            return frozen(broker.pid)
        if kind in ("kill", "restart"):
            return _ended(kind, broker)
        return self._cut(kind, [broker.name])

    def _cut(self, kind: str, hosts: Sequence[str]) -> AbstractContextManager[None]:
        everyone = set(self._network.addresses)
        others = {
            "isolate": everyone,
            "cut from brokers": set(BROKERS),
            "cut from clients": everyone.difference(BROKERS),
        }
        return self._network.cut(hosts, others[kind])


@contextmanager
def _ended(kind: str, broker: Broker) -> Iterator[None]:
    (broker.kill if kind == "kill" else broker.stop)()
    yield
    broker.start()
    broker.wait_until_up()
