"""Three KRaft nodes of Apache Kafka, each a broker and a controller."""

import os
import socket
from base64 import urlsafe_b64encode
from pathlib import Path

from benchmarks.faults.cluster.network import Network
from benchmarks.faults.plan import BROKERS
from benchmarks.faults.processes import Victim, until
from moodtide.runtime.local import jars
from moodtide.runtime.local.java import find_java
from moodtide.runtime.local.kafka import ENVIRONMENT
from moodtide.runtime.local.tether import Tethered

PORT = 9092
_JAVA_OPTIONS = (
    "-Xmx512m",
    "-XX:+UseSerialGC",
    "-XX:TieredStopAtLevel=1",
    "-XX:-UsePerfData",
    "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
    "-Dorg.slf4j.simpleLogger.showDateTime=true",
    "-Dorg.slf4j.simpleLogger.dateTimeFormat=HH:mm:ss",
)
# Replication keeps Kafka's defaults of one copy, so that Moodtide must ask for more by itself.
_PROPERTIES = """\
process.roles=broker,controller
node.id={number}
log.dirs=./data
listeners=PLAINTEXT://{address}:{port},CONTROLLER://{address}:9093
controller.listener.names=CONTROLLER
controller.quorum.voters={voters}
auto.create.topics.enable=false
log.cleaner.dedupe.buffer.size=4194304
group.initial.rebalance.delay.ms=0
# So that one broker coordinates every group.
offsets.topic.num.partitions=1
# So that a fault of a few seconds moves the leaders, and they move back after it.
broker.session.timeout.ms=3000
broker.heartbeat.interval.ms=750
replica.lag.time.max.ms=4000
leader.imbalance.check.interval.seconds=15
"""


class Broker(Victim):
    def __init__(self, folder: Path, name: str, network: Network) -> None:
        self.name = name
        self.number = BROKERS.index(name) + 1
        self.address = network.addresses[name]
        self.data = folder / "data"
        self._folder = folder
        self._launcher = network.launcher(name)
        self.data.mkdir(parents=True)
        # What `kafka-storage format` would write.
        (self.data / "meta.properties").write_text(
            f"version=1\nnode.id={self.number}\n"
            f"cluster.id={_uuid('faults')}\ndirectory.id={_uuid(name)}\n"
        )
        voters = ",".join(f"{n}@{network.addresses[b]}:9093" for n, b in enumerate(BROKERS, 1))
        (folder / "server.properties").write_text(
            _PROPERTIES.format(number=self.number, address=self.address, port=PORT, voters=voters)
        )

    def start(self) -> None:
        classes = os.pathsep.join(str(jar.path) for jar in jars.pinned())
        java = [find_java(), *_JAVA_OPTIONS, "-cp", classes]
        with (self._folder / "server.log").open("ab") as log:
            self._process = Tethered(
                [*self._launcher, *java, "kafka.Kafka", "server.properties"],
                cwd=self._folder,
                env=os.environ | ENVIRONMENT,
                stdout=log,
                stderr=log,
            )

    def wait_until_up(self) -> None:
        until(self._is_listening, f"{self.name} to start", pause=0.3)

    def check_alive(self) -> None:
        if (status := self.status) is not None:
            raise ChildProcessError(f"{self.name} ended with {status}. See {self._folder}.")

    def _is_listening(self) -> bool:
        self.check_alive()
        with socket.socket() as probe:
            probe.settimeout(1)
            return probe.connect_ex((self.address, PORT)) == 0


def _uuid(name: str) -> str:
    return urlsafe_b64encode(name.encode().ljust(16, b".")).decode().rstrip("=")
