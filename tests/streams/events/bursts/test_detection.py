"""The detector on invented streams, with no store."""

import random
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.events import Post, events_in, poisson
from streams.enrich.analyzer import Analyzer
from streams.events.bursts.chains import LONGEST_DAYS
from streams.events.bursts.event import Event
from streams.events.telling.documents import Document
from streams.text.batch import CutText
from tests.support.invented import DAY, HOUR, START
from tests.support.texts import NoScorer, chatter

NOON = START + 4 * DAY + 12 * HOUR
SEGMENTER = Analyzer(NoScorer()).segmenter


def posts(times, says="", tag="", author=None, source="feed", emotion="neutral", watches=()):
    """Each has its own author and wording, beside what it `says`."""
    made = []
    for number, time in enumerate(times):
        id_ = f"{time}-{number}-{says}-{tag}-{source}-{emotion}-{watches}"
        chance = random.Random(id_)
        text = f"{says}，{chatter(chance)}"
        title, tags = (f"\n{SEGMENTER.cut(tag)}", [tag]) if tag else ("", [])
        cut = CutText(title, SEGMENTER.cut(text), tags, author or chance.getrandbits(60), False)
        made.append(Post(Document(id_, time, "", text, cut, 0, False), emotion, watches, source))
    return made


def every(seconds, start, count):
    return range(start, start + seconds * count, seconds)


def keys(some):
    return sorted(post.document.key for post in some)


CALM = posts(every(480, START, 6 * 180))


def test_a_name_that_nobody_wrote_before_is_an_event_at_its_sixth_voice():
    burst = posts(every(120, NOON + 1, 30), "邹市明")
    (event,) = events_in(CALM + burst)
    assert event.documents == keys(burst)
    assert (event.began_at, event.detected_at) == (NOON + 1, NOON + 1 + 5 * 120)
    assert (event.voices, event.voices_at(event.detected_at)) == (30, 6)


def test_a_watch_with_no_past_has_an_event_whatever_its_posts_say():
    burst = posts(every(120, NOON + 1, 30), watches=["new"])
    (event,) = events_in(CALM + burst, "new")
    assert event.documents == keys(burst)


@pytest.mark.parametrize("tags", [("", ""), ("青禾仓库起火", "青禾电池爆炸")])
def test_a_second_story_that_lifts_a_watch_after_a_lull_is_an_event_of_its_own(tags):
    usual = posts(every(3000, START + 7, 170), "青禾", watches=["brand"])
    fire, battery = (
        posts(every(90, start, 40), says, tag, watches=["brand"])
        for start, says, tag in zip(
            (NOON - 4 * HOUR, NOON + 4 * HOUR),
            ("青禾仓库起火，浓烟滚滚", "青禾电池爆炸，必须召回"),
            tags,
            strict=True,
        )
    )
    first, second = events_in(CALM + usual + fire + battery, "brand")
    assert set(keys(fire)) <= set(first.documents)
    assert set(keys(battery)) <= set(second.documents)
    assert NOON - 5 * HOUR < first.began_at <= NOON - 4 * HOUR


def test_a_watch_that_is_the_whole_stream_is_judged_by_the_clock():
    usual = [post._replace(watches=["only"]) for post in CALM]
    assert events_in(usual, "only") == []
    (event,) = events_in(usual + posts(every(30, NOON + 1, 240), watches=["only"]), "only")
    assert NOON < event.detected_at < NOON + HOUR


def test_a_file_of_one_topic_is_one_event_when_it_takes_off():
    early = posts(every(1800, NOON - 8 * HOUR, 16), "毒奶粉")
    rush = posts(every(60, NOON, 120), "毒奶粉")
    sequel = posts(every(120, NOON + 20 * HOUR, 30), "毒奶粉", "厂家道歉")
    (event,) = events_in(early + rush + sequel)
    assert NOON < event.detected_at < NOON + HOUR
    assert set(keys(rush + sequel)) <= set(event.documents)


@pytest.mark.parametrize("hour", [0, 2, 4])
def test_the_first_morning_of_a_steady_search_is_no_event(hour):
    found = poisson(posts(every(1, START, 3000), "南柯手机"), 1000, 2, hour)
    assert events_in(one for one in found if one.document.posted_at > START + hour * HOUR) == []


def test_a_subject_that_fills_a_thin_stream_is_an_event():
    burst = posts(every(100, NOON, 30), tag="充电宝爆炸", watches=["new"])
    for watch in ("all", "new"):
        (event,) = events_in(posts(every(9000, NOON - 2 * DAY, 17)) + burst, watch)
        assert event.documents == keys(burst)
        assert event.detected_at < NOON + HOUR / 2


def test_a_rise_of_one_feeling_is_an_event():
    angry = posts(every(120, NOON + 1, 30), emotion="anger")
    (event,) = events_in(CALM + posts(every(7200, START, 70), emotion="anger") + angry)
    assert NOON < event.detected_at < NOON + HOUR / 2
    assert set(keys(angry)) <= set(event.documents)


@pytest.mark.parametrize("seconds", [5, 170, 600])
def test_one_author_makes_no_event(seconds):
    spam = posts(every(seconds, START + 2 * DAY, 500), "限时抢购", "低价清仓", author=7)
    assert events_in(CALM + spam) == []


def test_a_wave_of_copies_makes_no_event():
    wave = posts(every(60, NOON, 500), "限时抢购", "低价清仓")
    body = wave[0].document.cut.body
    copies = [
        post._replace(document=post.document._replace(cut=post.document.cut._replace(body=body)))
        for post in wave
    ]
    assert events_in(CALM + copies) == []
    assert len(events_in(CALM + wave)) == 1


def test_a_hashtag_that_is_added_to_posts_on_any_subject_makes_no_event():
    def tagged(post, number):
        cut = post.document.cut._replace(hashtags=["扶持计划", f"话题{number}"])
        return post._replace(document=post.document._replace(cut=cut))

    riders = map(tagged, posts(every(120, NOON + 1, 60)), range(60))
    assert events_in([*CALM, *riders]) == []


def test_the_start_of_collection_and_a_backfill_that_lifts_everything_are_no_events():
    assert events_in(posts(every(60, NOON, 600), "南柯手机", "新品发布")) == []
    assert events_in(CALM + posts(every(40, NOON, 1000))) == []


def test_a_new_source_is_no_event_but_can_have_one():
    search = posts(every(300, NOON, 400), "南柯手机", source="search")
    assert events_in(CALM + search) == []
    burst = posts(every(120, NOON + 9 * HOUR, 20), tag="电池起火", source="search")
    (event,) = events_in(CALM + search + burst)
    assert event.documents == keys(burst)


@pytest.mark.parametrize("seconds", [HOUR, DAY])
def test_a_file_for_each_hour_or_day_is_one_source(seconds):
    burst = posts(every(120, NOON - 12 * HOUR + 1, 30), tag="电池起火")
    filed = [
        post._replace(source=f"微博_{(post.document.posted_at - START) // seconds}")
        for post in CALM + burst
    ]
    (event,), (of_one_source,) = events_in(filed), events_in(CALM + burst)
    assert (event.detected_at, event.documents) == (of_one_source.detected_at, keys(burst))


def test_a_numbered_source_that_runs_beside_the_others_is_new():
    first = [post._replace(source="search 1") for post in CALM]
    assert events_in(first + posts(every(300, NOON, 400), "南柯手机", source="search 2")) == []


FIRE = posts(every(240, NOON + 10 * HOUR + 1, 60), "消防员赶到仓库", "港口仓库起火")
CAUSE = posts(every(240, NOON + 13 * HOUR + 2, 15), "消防员赶到仓库", "港口仓库起火系纵火")
DIVORCE = posts(every(300, NOON + 10 * HOUR + 3, 20), "演员发文", "演员宣布离婚")


def test_bursts_of_one_story_are_one_event_across_midnight_and_others_stay_apart():
    fire, divorce = events_in(CALM + FIRE + CAUSE + DIVORCE)
    assert (fire.documents, divorce.documents) == (keys(FIRE + CAUSE), keys(DIVORCE))
    (development,) = fire.developments
    assert development.headline == "港口仓库起火系纵火"
    assert development.began_at == CAUSE[0].document.posted_at
    assert divorce.developments == []


def test_at_any_moment_the_posts_so_far_give_just_the_events_detected_by_then():
    everything = CALM + FIRE + CAUSE + DIVORCE
    final = [(event.id, event.detected_at) for event in events_in(everything)]
    for now in (*(time + off for _, time in final for off in (-1, 0)), NOON + 14 * HOUR):
        so_far = events_in(post for post in everything if post.document.posted_at <= now)
        expected = [one for one in final if one[1] <= now]
        assert [(event.id, event.detected_at) for event in so_far] == expected


def test_an_event_that_never_ends_is_cut_so_that_its_id_has_a_bounded_past():
    calm = posts(every(3600, START, 40 * 24))
    growing = [
        post
        for day in range(18)
        for post in posts(every(60, START + (20 + day) * DAY + HOUR, 12), tag="港口仓库起火")
    ]
    events = events_in(calm + growing)
    assert LONGEST_DAYS * DAY >= events[0].last_at - events[0].began_at >= 7 * DAY


def test_an_event_lives_by_the_newest_document():
    heard = [*range(0, 600, 100), *range(HOUR, 2 * HOUR, 60), 5 * HOUR]
    none = np.zeros(0, np.int64)
    event = Event("", 0, 500, "", [], 0, "", [(at, "") for at in heard], heard, none, none, [])
    states = [event.state(newest) for newest in (600, 2 * HOUR, 6 * HOUR, 17 * HOUR)]
    assert states == ["emerging", "growing", "fading", "over"]
    assert replace(event, detected_at=17 * HOUR).state(17 * HOUR) == "emerging"
