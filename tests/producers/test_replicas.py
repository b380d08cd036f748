from msgspec.structs import replace

from producers.kafka.admin import KafkaAdmin
from producers.kafka.replicas import Replication, shortfalls
from schemas.messages.topics import Topic
from tests.support.commands import eventually


def test_a_topic_with_too_few_replicas_is_named_with_the_remedy(kafka):
    topics = [Topic(f"{kafka.prefix}.pages", 1, -1), Topic(f"{kafka.prefix}.absent", 1, -1)]
    KafkaAdmin(kafka).create_missing(topics[:1])
    assert KafkaAdmin(replace(kafka, replication=None)).replica_warnings(topics) == []
    (warning,) = KafkaAdmin(replace(kafka, replication=3)).replica_warnings(topics)
    assert f"{kafka.prefix}.pages has 1. " in warning
    assert "kafka-reassign-partitions.sh" in warning


def test_a_topic_that_has_gained_replicas_is_made_to_wait_for_most_of_them(kafka, monkeypatch):
    admin, topics = KafkaAdmin(kafka), [Topic(f"{kafka.prefix}.pages", 1, -1)]
    admin.create_missing(topics)
    monkeypatch.setattr("producers.kafka.admin._fewest_replicas", lambda _: 3)  # one broker here
    (warning,) = admin.replica_warnings(topics)
    assert "min.insync.replicas" in warning
    admin.require_majority(topics)
    eventually(lambda: not admin.replica_warnings(topics))
    assert admin.settings_of(topics[0])["min.insync.replicas"] == "2"


def test_two_replicas_need_not_both_be_in_sync():
    assert list(shortfalls({"a": Replication(2, 1), "b": Replication(5, 3)}, wanted=2)) == []
