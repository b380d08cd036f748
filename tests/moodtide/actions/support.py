"""What the tests of replays and withdrawals do to a cluster's log."""

from confluent_kafka import TopicPartition
from confluent_kafka.admin import AdminClient

from producers.kafka.admin import KafkaAdmin
from producers.kafka.clients import client_config
from producers.kafka.publisher import publish
from schemas.messages.topics import Topics

PHONE = '[[watches]]\nname = "phone"\nany = ["手机"]\n'


def send(moodtide, *pages):
    topic = Topics(moodtide.kafka).pages
    publish(moodtide.kafka, [(topic, number % 6, page) for number, page in enumerate(pages)])


def expire_log(moodtide):
    """Moves the log's start to its end, as retention does."""
    topic = Topics(moodtide.kafka).pages
    ends = KafkaAdmin(moodtide.kafka).ends(topic)
    admin = AdminClient(client_config(moodtide.kafka))
    partitions = [TopicPartition(topic.name, *end) for end in ends.items()]
    for deletion in admin.delete_records(partitions).values():
        deletion.result()
