"""Pages that Kafka deletes unread leave a gap, and those that were read leave none."""

import pytest
from confluent_kafka import Consumer, TopicPartition
from confluent_kafka.admin import AdminClient

from moodtide.project import ProjectFolder
from moodtide.runtime.lag import resuming_at
from moodtide.runtime.pipeline import Pipeline
from moodtide.runtime.retention import REASON, note_lost_pages
from producers.kafka.clients import client_config
from producers.kafka.publisher import publish
from schemas.messages.notices import Notice
from schemas.settings.loading import load_settings
from streams.store.lost_pages import count_lost_pages
from tests.support.commands import write_rows


class Log:
    """The first partition of a project's log."""

    def __init__(self, moodtide, pipeline):
        self.moodtide, self.pipeline, self.topic = moodtide, pipeline, pipeline.topics.pages
        self.generation = pipeline.ready()

    def add(self, pages):
        publish(self.moodtide.kafka, [(self.topic, 0, Notice(watch="", buckets=[]))] * pages)

    def commit(self, offset):
        group = self.generation.subscriptions(self.moodtide.kafka).enrich.group
        consumer = Consumer(client_config(self.moodtide.kafka) | {"group.id": group})
        consumer.commit(offsets=[TopicPartition(self.topic.name, 0, offset)], asynchronous=False)
        consumer.close()

    def expire(self, before, partition=0):
        admin = AdminClient(client_config(self.moodtide.kafka))
        places = [TopicPartition(self.topic.name, partition, before)]
        for deletion in admin.delete_records(places).values():
            deletion.result()

    def lost(self):
        line = self.pipeline
        line.retry(lambda: note_lost_pages(line.settings, line.admin, line.catalogue))
        return count_lost_pages(line.catalogue.database)


@pytest.fixture
def log(new_cluster):
    moodtide = new_cluster("[kafka]\nretention_days = 1")
    project = ProjectFolder(moodtide.folder, load_settings(moodtide.folder, moodtide.env))
    with Pipeline.open(project) as pipeline:
        yield Log(moodtide, pipeline)


def test_only_unread_pages_are_lost_and_each_once(log):
    log.add(10)
    log.commit(4)
    log.expire(4)
    assert log.lost() == 0
    log.expire(7)
    # A worker asks this before it commits past the hole.
    enrich = log.generation.subscriptions(log.moodtide.kafka).enrich
    assert resuming_at(log.pipeline, enrich)[0] == 7
    log.commit(8)
    assert [log.lost(), log.lost()] == [3, 3]
    log.expire(10)
    (status,) = log.moodtide.rows("status")
    assert any("5 pages that Kafka's retention deleted" in one for one in status["warnings"])
    assert {gap["reason"] for gap in log.moodtide.rows("gaps")} == {REASON}
    for query in "trend", "hot", "posts":
        said = log.moodtide.inline(query, "--from", "2020-01-01", "--to", "2020-01-02").stderr
        assert "5 pages that Kafka's retention deleted" in said


def test_what_an_earlier_generation_read_is_not_lost_to_a_later_one(log):
    log.add(5)
    log.commit(5)
    log.expire(5)
    catalogue = log.pipeline.catalogue
    catalogue.switch(catalogue.pointer(), log.pipeline.make_ready(log.pipeline.new_generation()))
    assert log.lost() == 0
    catalogue.drop(log.generation)
    assert log.lost() == 0
    log.add(2)
    log.expire(7)
    assert log.lost() == 2


@pytest.mark.long
def test_pages_with_stored_documents_are_not_lost_once_kafka_forgets_the_commits(log, tmp_path):
    rows = write_rows(tmp_path / "rows.jsonl", [{"text": "留下", "posted_at": "2025-03-01 12:00"}])
    log.moodtide("import", rows, "--workers", "1")
    enrich = log.generation.subscriptions(log.moodtide.kafka).enrich
    admin = AdminClient(client_config(log.moodtide.kafka))
    admin.delete_consumer_groups([enrich.group])[enrich.group].result()
    log.pipeline.catalogue.database.run("TRUNCATE TABLE read_marks")
    for partition, end in log.pipeline.log_ends().items():
        log.expire(end, partition)
    assert log.lost() == 0
