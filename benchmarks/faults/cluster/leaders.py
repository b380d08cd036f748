"""Asks the brokers who leads what, and how many copies they keep."""

import json
from collections.abc import Sequence
from contextlib import suppress

from confluent_kafka import KafkaException
from confluent_kafka.admin import (  # type: ignore[attr-defined]
    AdminClient,
    ConfigResource,
    ResourceType,
)

from benchmarks.faults.cluster.brokers import PORT, Broker
from producers.kafka.clients import client_config
from schemas.settings.project import KafkaSettings

OFFSETS_TOPIC = "__consumer_offsets"
ASK_SECONDS = 2
CHECK_SECONDS = 30


def controller(brokers: Sequence[Broker]) -> Broker | None:
    """Read from their files, since Kafka names a random broker to a client who asks."""
    states = []
    for broker in brokers:
        with suppress(FileNotFoundError):
            state = json.loads((broker.data / "__cluster_metadata-0/quorum-state").read_bytes())
            states.append((state["leaderEpoch"], state["leaderId"]))
    return _numbered(brokers, max(states)[1]) if states else None


def leader(brokers: Sequence[Broker], topic: str, partition: int) -> Broker | None:
    """As the controller has it, since a broker that was cut off may not have heard."""
    if not (asked := controller(brokers)):
        return None
    try:
        found = _client(asked).list_topics(topic, timeout=ASK_SECONDS).topics[topic].partitions
    except KafkaException:
        return None
    return _numbered(brokers, found[partition].leader) if partition in found else None


def unsafe_topics(broker: Broker, prefix: str) -> list[str]:
    """A line for each topic that could lose an acknowledged message with one broker's disk."""
    client, lines = _client(broker), []
    for name, topic in sorted(client.list_topics(timeout=CHECK_SECONDS).topics.items()):
        if name.startswith(prefix):
            (config,) = client.describe_configs([ConfigResource(ResourceType.TOPIC, name)]).values()
            in_sync = int(config.result(CHECK_SECONDS)["min.insync.replicas"].value)
            replicas = min(len(partition.replicas) for partition in topic.partitions.values())
            if not replicas > in_sync > 1:
                lines.append(f"{name}: replicas={replicas}, min.insync.replicas={in_sync}")
    return lines


def _client(broker: Broker) -> AdminClient:
    return AdminClient(client_config(KafkaSettings(servers=f"{broker.address}:{PORT}")))


def _numbered(brokers: Sequence[Broker], number: int) -> Broker | None:
    return next((broker for broker in brokers if broker.number == number), None)
