"""Reads what a consumer group has itself committed, even where the log now starts later."""

from confluent_kafka import KafkaException, TopicPartition

from producers.kafka.admin import TIMEOUT_SECONDS, KafkaAdmin, Offsets
from producers.kafka.clients import run_callbacks
from schemas.messages.topics import Subscription


def own_commits(admin: KafkaAdmin, subscription: Subscription) -> Offsets:
    """Leaves out the partitions that have none."""
    topic = subscription.topic
    partitions = [TopicPartition(topic.name, n) for n in range(admin.partition_count(topic))]
    with admin._explained():
        onlooker = admin._onlooker(subscription.group)
        run_callbacks(onlooker)
        found = onlooker.committed(partitions, TIMEOUT_SECONDS)
        for error in (one.error for one in found if one.error):
            raise KafkaException(error)
        return {one.partition: one.offset for one in found if one.offset >= 0}
