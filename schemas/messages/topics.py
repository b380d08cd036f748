"""The catalogue of Kafka topics and consumer groups."""

import zlib
from collections.abc import Container, Iterator
from dataclasses import dataclass

from schemas.messages.pages import MAX_MESSAGE_BYTES
from schemas.settings.project import KafkaSettings

HOUR_MS = 3_600_000
FOR_EVER = -1
# A watch's row versions are offsets in its partition, so this count never changes.
NOTICE_PARTITIONS = 4
COUNTING_PARTITIONS = 8  # which take the days in turn
# For a moment, to make each partition of a topic start a new file.
ROLLING = {"segment.ms": "1000"}
INBOX_FILE_MS = 5000
# What a worker can be told to do, each with the names of its agents in `Subscriptions.agents`.
ROLES = {
    "enrich": ("enrich",),
    "series": ("emotion",),
    "words": ("counting", "hotwords"),
    "events": ("events",),
}


@dataclass(frozen=True)
class Topic:
    name: str
    partitions: int
    retention_ms: int
    own_config: tuple[tuple[str, str], ...] = ()

    @property
    def retention(self) -> dict[str, str]:
        # Kafka deletes whole files, so a message outlives its retention by up to a file's time.
        file_ms = max(HOUR_MS // 12, self.retention_ms // 20)
        return {
            "retention.ms": str(self.retention_ms),
            "segment.ms": str(7 * 24 * HOUR_MS if self.retention_ms == FOR_EVER else file_ms),
            # Retention must follow arrival, not whatever a producer's clock says.
            "message.timestamp.type": "LogAppendTime",
        }

    @property
    def config(self) -> dict[str, str]:
        return {
            **self.retention,
            "max.message.bytes": str(MAX_MESSAGE_BYTES),
            **dict(self.own_config),
        }


@dataclass(frozen=True)
class Subscription:
    """One agent's topic and consumer group."""

    topic: Topic
    group: str


class Topics:
    """The topics that outlive generations."""

    def __init__(self, kafka: KafkaSettings) -> None:
        prefix = kafka.prefix
        # crawler nodes and the importer -> enrich agent
        self.pages = Topic(f"{prefix}.pages", kafka.partitions, _retention_ms(kafka))
        # scheduler -> crawler nodes
        self.tasks = Topic(f"{prefix}.tasks", kafka.partitions, HOUR_MS)
        # crawler nodes -> scheduler
        self.reports = Topic(f"{prefix}.reports", 1, 7 * 24 * HOUR_MS)
        # scheduler -> health agent
        self.health = Topic(f"{prefix}.health", 1, 7 * 24 * HOUR_MS)
        # enrich agent -> whoever cares to listen
        self.dead_letters = Topic(f"{prefix}.dead-letters", 1, FOR_EVER)

    def __iter__(self) -> Iterator[Topic]:
        return iter((self.pages, self.tasks, self.reports, self.health, self.dead_letters))


class Subscriptions:
    """What the agents of one generation read."""

    def __init__(self, kafka: KafkaSettings, generation: str) -> None:
        topics = Topics(kafka)
        prefix = f"{kafka.prefix}.{generation}"

        def notices(agent: str, partitions: int = NOTICE_PARTITIONS) -> Subscription:
            topic = Topic(f"{prefix}.{agent}-notices", partitions, FOR_EVER)
            return Subscription(topic, f"{prefix}.{agent}")

        self.enrich = Subscription(topics.pages, f"{prefix}.enrich")
        self.emotion = notices("emotion")
        self.counting = notices("counting", COUNTING_PARTITIONS)
        self.hotwords = notices("hotwords")
        self.events = notices("events")
        self.health = Subscription(topics.health, f"{kafka.prefix}.health")

    @property
    def windows(self) -> dict[str, Subscription]:
        """Those of the agents that read notices, by name."""
        return {
            "emotion": self.emotion,
            "counting": self.counting,
            "hotwords": self.hotwords,
            "events": self.events,
        }

    @property
    def agents(self) -> dict[str, Subscription]:
        """Those that belong to this generation alone, by name."""
        return {"enrich": self.enrich, **self.windows}

    def role_of(self, subscription: Subscription) -> str:
        """The health agent goes with the enrich agent."""
        for role, names in ROLES.items():
            if subscription in (self.agents[name] for name in names):
                return role
        return "enrich"

    def unstaffed(self, groups: Container[str]) -> list[str]:
        """The roles that lack a worker, if these are the consumer groups that have members."""
        return [
            role
            for role, names in ROLES.items()
            if any(self.agents[name].group not in groups for name in names)
        ]


def inbox_topic(kafka: KafkaSettings) -> Topic:
    """Other programs -> feeder, which deletes what it has read. Only an inbox source makes it."""
    short_files = ("segment.ms", str(INBOX_FILE_MS)), ("file.delete.delay.ms", "0")
    return Topic(f"{kafka.prefix}.inbox", 1, FOR_EVER, short_files)


def notice_partition(watch: str) -> int:
    """Picks a watch's partition here, because our two Kafka clients hash keys differently."""
    return zlib.crc32(watch.encode()) % NOTICE_PARTITIONS


def _retention_ms(kafka: KafkaSettings) -> int:
    days = kafka.retention_days
    return FOR_EVER if days is None else round(days * 24 * HOUR_MS)
