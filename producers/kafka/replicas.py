"""Judges whether topics that already exist would survive the loss of a broker."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

USUAL_REPLICAS = 3
MIN_IN_SYNC = "min.insync.replicas"


class Replication(NamedTuple):
    replicas: int  # of the partition with the fewest
    in_sync: int  # that must have a message before it is acknowledged


def majority(replicas: int) -> int:
    """By Kafka's default, a leader that has lost its followers acknowledges messages alone.

    Of two replicas, a majority would stop every write while either is away.
    """
    return replicas // 2 + 1 if replicas > 2 else 1


def shortfalls(topics: Mapping[str, Replication], wanted: int) -> Iterator[str]:
    if few := [
        f"{name} has {one.replicas}" for name, one in topics.items() if one.replicas < wanted
    ]:
        yield (
            f"Topics have fewer than {wanted} replicas, so a lost broker can lose data: "
            f"{', '.join(few)}. List {wanted} brokers for each of their partitions with Kafka's "
            "`kafka-reassign-partitions.sh --execute`, and then run `moodtide migrate`. If fewer "
            "are meant, set kafka.replication."
        )
    if lax := [name for name, one in topics.items() if one.in_sync < majority(one.replicas)]:
        yield (
            f"A minority of replicas can acknowledge a message in {', '.join(lax)}, so a lost "
            f"broker can lose data. `moodtide migrate` raises their {MIN_IN_SYNC}, if Moodtide's "
            "Kafka user has the right AlterConfigs."
        )
