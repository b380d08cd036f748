from schemas.messages.notices import Notice
from schemas.messages.topics import NOTICE_PARTITIONS, Subscriptions, notice_partition
from schemas.settings.project import KafkaSettings
from streams.agents.notices import changes_in, notices_of
from streams.watches.changes import Change


def test_notices_add_up_to_each_bucket_once():
    notices = [Notice(watch="all", buckets=[300, 600]), Notice(watch="all", buckets=[600, 900])]
    assert changes_in(notice_partition("all"), 7, notices) == [Change("all", {300, 600, 900}, 7)]


def test_only_the_events_of_an_untouched_watch_hear_of_a_page():
    agents = Subscriptions(KafkaSettings(), "g1")
    sent = list(notices_of({"all": {300, 600}, "tea": {600}}, agents))

    def heard(agent, measured=()):
        return {
            change.watch: change.buckets
            for partition in range(NOTICE_PARTITIONS)
            for notices in [[one for *place, one in sent if place == [agent.topic, partition]]]
            for change in changes_in(partition, 0, notices, measured)
        }

    assert heard(agents.emotion) == heard(agents.hotwords) == {"all": {300, 600}, "tea": {600}}
    assert heard(agents.events, ["tea", "rice"]) == {
        watch: {300, 600} for watch in ("all", "tea", "rice")
    }
