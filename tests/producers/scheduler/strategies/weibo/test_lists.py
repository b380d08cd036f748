"""Searches, timelines and the hot list, poll after poll."""

from datetime import date
from itertools import count

import pytest

from producers.scheduler.progress import MAX_STRIKES
from schemas.settings.sources.weibo import (
    WeiboHome,
    WeiboHot,
    WeiboPosts,
    WeiboSearch,
    WeiboTimeline,
)
from tests.producers.scheduler.pretend_weibo import NOTHING, source
from tests.producers.scheduler.rig import Rig
from tests.support.samples import at, cards
from tests.support.weibo_samples import NO_RESULT

NOW, HOUR = at("2026-08-20 12:00"), 3600
T, DAY = NOW - 1000, date(2026, 8, 19)
SEARCH, TIMELINE = source(WeiboSearch, query="茶"), source(WeiboTimeline, uid=1)
TOKEN = {"via": "api", "credential": "token", "permitted": False}
LISTS = {
    "mobile search": SEARCH,
    "desktop search": source(WeiboSearch, query="茶", via="desktop"),
    "mobile timeline": TIMELINE,
    "desktop timeline": source(WeiboTimeline, uid=1, via="desktop"),
    "api timeline": source(WeiboTimeline, uid=1, **TOKEN),
    "api home": source(WeiboHome, **TOKEN),
}


def new_documents(weibo):
    query = "SELECT progress ->> 'new_documents' FROM sources"
    return weibo.database.execute(query).fetchone()[0]


@pytest.mark.parametrize("name", LISTS)
def test_a_later_poll_stops_at_known_posts(weibo, name):
    weibo.add(*range(T, T + 40))
    assert len(weibo.poll(LISTS[name], NOW)) == 8 + 3 * (name == "mobile search")
    assert {task.sends_token for task in weibo.tasks} == {name.startswith("api")}
    assert (len(weibo.poll(LISTS[name], NOW + HOUR)), new_documents(weibo)) == (1, 0)
    weibo.add(*range(T + 40, T + 51))
    assert (len(weibo.poll(LISTS[name], NOW + 2 * HOUR)), new_documents(weibo)) == (3, 11)
    assert (weibo.missing, weibo.gaps, weibo.rig.source.advice) == (set(), [], "")


@pytest.mark.parametrize(
    ("kind", "settings", "url"),
    [
        (
            WeiboSearch,
            {"query": "#茶#", "via": "desktop"},
            "https://s.weibo.com/realtime?q=%23%E8%8C%B6%23&",
        ),
        (WeiboTimeline, {"uid": 1}, "https://m.weibo.cn/api/container/getIndex?"),
        (WeiboTimeline, {"uid": 1, **TOKEN}, "https://c.api.weibo.com/2/statuses/user_timeline/"),
        (WeiboHot, {"via": "desktop"}, "https://weibo.com/ajax/side/hotSearch"),
    ],
)
def test_without_a_base_url_each_endpoint_has_its_host(database, kind, settings, url):
    chosen = source(kind, base_url="", **settings)
    (task,) = Rig(database, chosen).step()  # which is never sent
    assert task.url.startswith(url)
    assert url.split("/")[2] in chosen.needed_hosts


def test_pinned_posts_do_not_end_a_poll(weibo):
    weibo.add(*range(T, T + 20))
    weibo.poll(TIMELINE, NOW)
    weibo.pinned = [weibo.posts[-1] | {"isTop": 1}, weibo.posts[-2]]
    weibo.add(*range(T + 20, T + 32))
    weibo.poll(TIMELINE, NOW + HOUR)
    assert (weibo.missing, weibo.gaps) == (set(), [])


def test_an_old_post_that_was_liked_does_not_end_a_poll(weibo):
    weibo.add(*range(T, T + 20))
    weibo.poll(TIMELINE, NOW)
    weibo.add(*range(T + 20, T + 32))
    weibo.posts.insert(4, weibo.posts.pop())
    weibo.poll(TIMELINE, NOW + HOUR)
    assert weibo.missing == set()


def test_a_post_from_the_future_hides_nothing(weibo):
    weibo.add(T, NOW + 10**8)
    weibo.poll(SEARCH, NOW)
    weibo.add(*range(NOW + 100, NOW + 120))
    weibo.poll(SEARCH, NOW + HOUR)
    assert weibo.missing == set()


@pytest.mark.parametrize("answer", [500, NOTHING], ids=["failing", "empty"])
@pytest.mark.parametrize("page", ["", "page=2"])
def test_a_page_that_fails_or_is_empty_too_soon_is_a_gap_until_it_is_read(weibo, answer, page):
    weibo.add(*range(T, T + 10))
    weibo.poll(SEARCH, NOW)
    weibo.add(*range(T + 10, T + 30))
    weibo.intercept = lambda url: page in url and answer
    weibo.poll(SEARCH, NOW + HOUR)
    assert weibo.gaps == [(NOW, 0, "pages could not be fetched")]
    assert weibo.rig.source.advice
    weibo.intercept = lambda url: None
    weibo.poll(SEARCH, NOW + 2 * HOUR)
    assert (weibo.missing, weibo.rig.source.advice) == (set(), "")
    assert weibo.gaps[0][1] >= NOW + 2 * HOUR


def test_a_list_that_keeps_ending_too_soon_is_given_up_as_a_gap(weibo):
    weibo.add(*range(T, T + 20))
    weibo.poll(SEARCH, NOW)
    weibo.add(*range(T + 20, T + 50))
    weibo.intercept = lambda url: "page=2" in url and NOTHING
    asked = [len(weibo.poll(SEARCH, NOW + hour * HOUR)) for hour in range(1, MAX_STRIKES + 2)]
    assert asked == [2, 2, 2, 1]
    assert weibo.gaps[0] == (T + 19, T + 45, "the list was cut short")


def test_a_search_whose_pages_do_not_advance_is_left_with_a_gap(weibo):
    weibo.add(T)
    weibo.poll(SEARCH, NOW)
    weibo.add(*range(T + 1, T + 20))
    weibo.intercept = lambda url: cards(*weibo.posts[:5])
    assert len(weibo.poll(SEARCH, NOW + HOUR)) == 2
    assert weibo.gaps == [(T, T + 15, "the list was cut short")]


def test_a_list_that_stays_empty_keeps_its_gap_open(weibo):
    weibo.add(T)
    weibo.poll(SEARCH, NOW)
    weibo.posts.clear()
    for hour in range(1, 6):
        weibo.poll(SEARCH, NOW + hour * HOUR)
    assert [end for _, end, _ in weibo.gaps] == [0]


def test_a_search_that_never_found_anything_says_so(weibo):
    weibo.poll(SEARCH, NOW)
    weibo.poll(SEARCH, NOW + HOUR)
    assert "check the cookie" in weibo.rig.source.advice
    assert (weibo.rig.source.state, weibo.gaps, weibo.collected) == ("waiting", [], {})


def throttle(weibo, after, requests=10**6):
    """Weibo's silent way: every page is empty."""
    asked = count()
    weibo.intercept = lambda url: (
        0 <= next(asked) - after < requests
        and (NO_RESULT if "/weibo?" in url or "/realtime?" in url else NOTHING)
    )


@pytest.mark.parametrize("after", [0, 2])
@pytest.mark.parametrize("name", [name for name in LISTS if not name.startswith("api")])
def test_throttling_of_a_first_poll_is_a_gap_until_the_list_is_read(weibo, name, after):
    weibo.add(*range(T, T + 30))
    throttle(weibo, after)
    weibo.poll(LISTS[name], NOW)
    assert [end for _, end, _ in weibo.gaps] == [0]
    assert "cookie" in weibo.rig.source.advice
    weibo.intercept = lambda url: None
    weibo.poll(LISTS[name], NOW + HOUR)
    assert (weibo.missing, len(weibo.collected)) == (set(), 30)
    assert all(end for _, end, _ in weibo.gaps)


@pytest.mark.parametrize("after", [0, 2])
@pytest.mark.parametrize("name", ["mobile search", "desktop search"])
def test_one_empty_page_does_not_end_a_first_poll(weibo, name, after):
    weibo.add(*range(T, T + 30))
    throttle(weibo, after, requests=1)
    weibo.poll(LISTS[name], NOW)
    assert (weibo.missing, len(weibo.collected), weibo.gaps) == (set(), 30, [])


def test_a_first_poll_that_is_always_throttled_is_given_up_as_a_gap(weibo):
    weibo.add(*range(T, T + 30))
    for hour in range(MAX_STRIKES):
        throttle(weibo, after=2)
        weibo.poll(SEARCH, NOW + hour * HOUR)
    assert weibo.gaps[0] == (T + 20, T + 20, "the list was cut short")


def test_throttling_of_a_new_hot_topic_is_a_gap(weibo):
    weibo.topics = ["茶"]
    weibo.add(*range(T, T + 10))
    throttle(weibo, after=1)
    weibo.poll(source(WeiboHot), NOW)
    assert [end for _, end, _ in weibo.gaps] == [0]


def test_throttling_late_in_a_list_of_comments_is_made_up_for(weibo):
    named = source(WeiboPosts, posts=[mid := weibo.add(T)])
    weibo.add(*range(T + 1, T + 21), to=mid)
    throttle(weibo, after=4)
    weibo.poll(named, NOW)
    assert weibo.missing
    weibo.intercept = lambda url: None
    weibo.poll(named, NOW + HOUR)
    assert weibo.missing == set()


def test_a_capped_search_is_a_gap(weibo):
    capped = source(WeiboSearch, query="茶", max_pages=2)
    weibo.add(*range(T, T + 20))
    weibo.poll(capped, NOW)
    assert weibo.gaps == [(T + 10, T + 10, "older posts lie beyond max_pages")]
    weibo.add(*range(T + 20, T + 50))
    assert len(weibo.poll(capped, NOW + HOUR)) == 2
    assert weibo.gaps[1] == (T + 19, T + 40, "the list was cut short")
    assert "max_pages" in weibo.rig.source.advice


def test_a_captcha_keeps_the_cursor_and_the_pause_is_made_up_for(weibo):
    weibo.add(*range(T, T + 20))
    captcha = {"ok": -100, "url": "https://m.weibo.cn/captcha?scene=limit"}
    weibo.intercept = lambda url: "since_id" in url and captcha
    refused = weibo.poll(TIMELINE, NOW)[-1]
    assert (weibo.rig.source.state, weibo.gaps) == ("paused", [(NOW, 0, "captcha")])
    weibo.add(*range(NOW + 10, NOW + 40))
    weibo.intercept = lambda url: None
    assert weibo.poll(TIMELINE, NOW + HOUR)[0] == refused
    assert weibo.missing == set()


def test_the_frontier_keeps_the_names_that_earlier_versions_stored(weibo):
    weibo.add(*range(T, T + 20))
    weibo.poll(TIMELINE, NOW, limit=2)
    query = "SELECT progress ->> 'stretch', memory ->> '$.lists.readings' FROM sources"
    factor, scans = weibo.database.execute(query).fetchone()
    assert (factor, '"pages":2' in scans) == (1, True)


def test_first_day_bounds_the_first_poll(weibo):
    day = at("2026-08-19")
    weibo.add(*range(day - 50, day + 10))
    assert len(weibo.poll(source(WeiboTimeline, uid=1, first_day=DAY), NOW)) == 3
    assert weibo.gaps == []


def test_an_account_younger_than_first_day_has_no_gap(weibo):
    weibo.add(*range(T, T + 7))
    weibo.poll(source(WeiboTimeline, uid=1, first_day=DAY), NOW)
    assert (weibo.missing, weibo.gaps) == (set(), [])


@pytest.mark.parametrize("name", ["mobile timeline", "desktop timeline"])
def test_a_long_text_is_fetched_once(weibo, name):
    mid = weibo.add(T, text="开头 ...全文", isLongText=True, region_name="发布于 浙江")
    assert [len(weibo.poll(LISTS[name], NOW + hour * HOUR)) for hour in range(2)] == [2, 1]
    found = weibo.collected[mid]
    assert (found.text, found.author, found.region) == (f"{mid}的全文", "小禾", "浙江")


@pytest.mark.parametrize("answer", [400, {"ok": 0}, "<html>"])
def test_a_long_text_that_fails_stays_cut_and_holds_nothing_up(weibo, answer):
    mid = weibo.add(T, text="开头 ...全文", isLongText=True)
    weibo.intercept = lambda url: "extend" in url and answer
    assert [len(weibo.poll(TIMELINE, NOW + hour * HOUR)) for hour in range(4)] == [2, 2, 2, 1]
    assert (weibo.collected[mid].text, weibo.collected[mid].whole) == ("开头", False)
    assert weibo.rig.source.state == "waiting"
    assert all(end for _, end, _ in weibo.gaps)


def test_long_texts_can_be_left(weibo):
    weibo.add(T, text="开头 ...全文", isLongText=True)
    assert len(weibo.poll(source(WeiboTimeline, uid=1, long_texts=False), NOW)) == 1


@pytest.mark.parametrize("via", ["mobile", "desktop"])
def test_the_top_topics_are_searched_and_each_keeps_its_place(weibo, via):
    hot = source(WeiboHot, top=2, via=via)
    weibo.topics = ["七夕", "台风", "地铁"]
    for topic in weibo.topics:
        weibo.add(*range(T, T + 10), text=topic)
    weibo.poll(hot, NOW)
    assert {found.text for found in weibo.collected.values()} == {"七夕", "台风"}
    weibo.topics = ["台风", "七夕"]
    assert (len(weibo.poll(hot, NOW + HOUR)), weibo.gaps) == (3, [])
    for topic in weibo.topics:
        weibo.add(*range(NOW + 100, NOW + 120), text=topic)
    assert len(weibo.poll(hot, NOW + 2 * HOUR)) == 1 + 2 * hot.max_pages
    assert weibo.gaps == [(T + 9, NOW + 105, "the list was cut short")]
