"""The detector on real posts and articles."""

from datetime import datetime

import pytest

from benchmarks.events import HOUR, ZONE, analyzed, delays, events_in, known_news, shuffled
from benchmarks.posts import read_posts

pytestmark = pytest.mark.long


def test_the_known_events_of_the_news_are_found(data):
    events = events_in(analyzed(read_posts(data / "news/xinwen_lianbo.jsonl.gz")))
    found = known_news(events, data / "news/xinwen_lianbo_events.tsv")
    assert len(found) == 14
    assert [day for day, event in found.items() if not event] == []


def test_li_wenliang_s_death_is_an_event_of_that_night_and_shuffled_times_make_none(data):
    posts = analyzed(read_posts(data / "posts/weibo_2020_outbreak.jsonl.gz"))
    night = datetime(2020, 2, 6, 22, tzinfo=ZONE).timestamp()
    (event,) = (event for event in events_in(posts) if "李文亮" in event.headline)
    assert night < event.detected_at < night + 2 * HOUR
    assert events_in(shuffled(posts, 0)) == []


def test_hot_topics_are_events_within_an_hour_and_one_shared_word_joins_none(data):
    rows = read_posts(data / "posts/weibo_2026-08.jsonl.gz")
    rows = [row for row in rows if row["posted_at"] < "2026-08-17"]
    events = events_in(analyzed(rows))
    (disbanded,) = (event for event in events if "vg" in event.words[:3])  # a team, and not a firm
    assert "解散" in disbanded.headline
    assert "追觅" not in disbanded.words
    fast = [one for one in delays(rows, events) if one.is_fast]
    assert sum(one.seconds is not None and one.seconds <= HOUR for one in fast) > 0.8 * len(fast)
