from zoneinfo import ZoneInfo

from schemas.messages.notices import Notice
from schemas.messages.topics import NOTICE_PARTITIONS, Subscriptions, notice_partition
from schemas.settings.project import KafkaSettings
from streams.agents.notices import changes_in, notices_of, notices_of_counted
from streams.watches.changes import Change
from tests.support.invented import DAY, START

BEIJING = ZoneInfo("Asia/Shanghai")


def test_notices_add_up_to_each_bucket_once():
    notices = [Notice(watch="all", buckets=[300, 600]), Notice(watch="all", buckets=[600, 900])]
    assert changes_in(notice_partition("all"), 7, notices) == [Change("all", {300, 600, 900}, 7)]


def test_only_the_events_of_an_untouched_watch_hear_of_a_page():
    agents = Subscriptions(KafkaSettings(), "g1")
    sent = list(notices_of({"all": {300, 600}, "tea": {600}}, agents, BEIJING))
    counted = [one for topic, _, one in sent if topic == agents.counting.topic]
    sent += notices_of_counted(counted, agents)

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


def test_the_counting_of_one_watch_has_an_owner_for_each_day():
    agents, days = Subscriptions(KafkaSettings(), "g1"), range(START, START + 3 * DAY, DAY)
    touched = {"all": {day + time for day in days for time in (0, DAY - 300)}}
    owned = {
        partition: notice.buckets
        for topic, partition, notice in notices_of(touched, agents, BEIJING)
        if topic == agents.counting.topic
    }
    assert sorted(owned.values()) == [[day, day + DAY - 300] for day in days]
