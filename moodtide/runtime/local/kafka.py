"""Sets up one KRaft node of Apache Kafka in the current folder."""

import os
import signal
from pathlib import Path

from moodtide.runtime.local import jars
from moodtide.runtime.local.class_archive import ClassArchive
from moodtide.runtime.local.edits import Edits
from moodtide.runtime.local.home import HOST, USERNAME, Launch, Status, write_private
from moodtide.runtime.local.java import find_java, shares_classes
from schemas.errors import ServiceError

# Java reads file names by the locale, and under LANG=C cannot find a folder named in Chinese.
ENVIRONMENT = {"LC_ALL": "C.UTF-8"}

_JAVA_OPTIONS = (
    "-Xms64m",
    "-Xmx384m",
    "-XX:+UseSerialGC",
    "-XX:TieredStopAtLevel=1",
    "-XX:+ExitOnOutOfMemoryError",
    "-XX:-UsePerfData",
    "-Djava.awt.headless=true",
    "-Djava.net.preferIPv4Stack=true",
    "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
    "-Dorg.slf4j.simpleLogger.showDateTime=true",
    "-Dorg.slf4j.simpleLogger.dateTimeFormat=yyyy-MM-dd HH:mm:ss",
)

# What `kafka-storage format` would write, without the start of a second Java. The ids are the
# same in every project, so a lost or torn file can be made again beside the data.
_IDENTITY = """\
version=1
node.id=1
cluster.id=bW9vZHRpZGUta2Fma2EtMQ
directory.id=bW9vZHRpZGUtZGF0YS0wMQ
"""

_PROPERTIES = """\
# Moodtide writes this file at every start.
process.roles=broker,controller
node.id=1
log.dirs=./data

listeners=CLIENT://{host}:{port},CONTROLLER://{host}:{controller_port}
advertised.listeners=CLIENT://{host}:{port}
controller.quorum.voters=1@{host}:{controller_port}
controller.listener.names=CONTROLLER
inter.broker.listener.name=CLIENT
listener.security.protocol.map=CLIENT:SASL_PLAINTEXT,CONTROLLER:SASL_PLAINTEXT
sasl.enabled.mechanisms=PLAIN
sasl.mechanism.inter.broker.protocol=PLAIN
sasl.mechanism.controller.protocol=PLAIN
listener.name.client.plain.sasl.jaas.config={login}
listener.name.controller.plain.sasl.jaas.config={login}

auto.create.topics.enable=false
offsets.topic.replication.factor=1
offsets.topic.num.partitions=1
# A hundred years: a project may lie idle, and must then go on where it stopped.
offsets.retention.minutes=52560000
# There is no replica, so an acknowledged message must be on disk.
log.flush.interval.messages=1
group.initial.rebalance.delay.ms=0
# By default the first look for expired messages comes later than a short command ends.
log.initial.task.delay.ms=1000
log.retention.check.interval.ms=60000

num.network.threads=1
num.io.threads=2
background.threads=2
group.coordinator.threads=1
# Nothing reads Kafka's own metrics.
metric.reporters=
metrics.jmx.exclude=.*
# The default would take a third of the heap.
log.cleaner.dedupe.buffer.size=4194304
# A start after kill -9 waits this out.
broker.session.timeout.ms=3000
broker.heartbeat.interval.ms=1000
# Or an idle controller writes an empty record to disk twice a second.
metadata.max.idle.interval.ms=0
"""


def prepare(status: Status) -> Launch:
    """Writes the broker's files, makes the edits that `erase` has left, and returns its command."""
    java = find_java()
    try:
        os.fsencode(Path.cwd()).decode()
    except UnicodeDecodeError:
        raise ServiceError("Java cannot open a path that is not UTF-8. Rename the folder") from None
    login = (
        "org.apache.kafka.common.security.plain.PlainLoginModule required "
        f'username="{USERNAME}" password="{status.password}" user_{USERNAME}="{status.password}";'
    )
    port, controller_port = status.ports
    write_private(
        Path("server.properties"),
        _PROPERTIES.format(host=HOST, port=port, controller_port=controller_port, login=login),
    )
    Path("data").mkdir(exist_ok=True)
    write_private(Path("data/meta.properties"), _IDENTITY)
    Edits(Path()).apply()
    paths = [jar.path for jar in jars.pinned()]
    archive = ClassArchive.of(java, paths)
    options = [*_JAVA_OPTIONS, *(archive.options() if shares_classes(java) else ())]
    classes = os.pathsep.join(map(str, paths))
    return Launch(
        [java, *options, "-cp", classes, "kafka.Kafka", "server.properties"],
        ended=lambda code: archive.settle(is_whole=code == 128 + signal.SIGTERM),
    )
