"""Comments, replies and reposts."""

import pytest

from producers.scheduler.strategies.weibo.lists import REVISIT_SECONDS
from schemas.settings.sources.weibo import WeiboPosts, WeiboSearch
from tests.producers.scheduler.pretend_weibo import source
from tests.support.samples import at

NOW, HOUR = at("2026-08-20 12:00"), 3600
T = NOW - 1000


@pytest.mark.parametrize("via", ["mobile", "desktop"])
def test_a_named_post_is_read_whole_and_then_only_for_what_is_new(weibo, via):
    mid = weibo.add(T, text="新茶上市")
    comment = weibo.add(*range(T + 1, T + 23), to=mid)
    weibo.add(*range(T + 30, T + 37), to=comment)
    weibo.add(*range(T + 1, T + 19), to=mid, kind="reposts")
    named = source(WeiboPosts, posts=(f"https://m.weibo.cn/detail/{mid}",), via=via)
    weibo.poll(named, NOW)
    assert (len(weibo.collected), weibo.missing) == (1 + 22 + 7 + 18, set())
    assert {found.quoted for found in weibo.collected.values()} == {"", "新茶上市"}
    assert len(weibo.poll(named, NOW + HOUR)) == 1
    weibo.add(NOW + 50, to=comment)
    weibo.add(NOW + 60, to=mid, kind="reposts")
    assert len(weibo.poll(named, NOW + 2 * HOUR)) == 5
    assert (weibo.missing, weibo.gaps) == (set(), [])


def test_the_open_platform_gives_a_named_posts_responses(weibo):
    mid = weibo.add(T)
    for kind in ("comments", "reposts"):
        weibo.add(*range(T + 1, T + 13), to=mid, kind=kind)
    named = source(WeiboPosts, posts=(int(mid),), via="api", credential="token", permitted=False)
    assert [len(weibo.poll(named, NOW + hour * HOUR)) for hour in range(2)] == [6, 2]
    assert (weibo.missing, weibo.gaps) == ({mid}, [])


def test_a_search_takes_only_the_responses_that_it_is_told_to(weibo):
    quiet, busy = weibo.add(T), weibo.add(T + 1)
    ignored = {weibo.add(T + 2, to=quiet), weibo.add(T + 2, to=busy, kind="reposts")}
    weibo.add(T + 2, T + 3, to=busy)
    weibo.poll(source(WeiboSearch, query="茶", comments=True, threshold=2), NOW)
    assert weibo.missing == ignored


def test_a_post_that_was_found_before_it_had_comments_is_looked_at_again(weibo):
    search = source(WeiboSearch, query="茶", comments=True)
    mid = weibo.add(T)
    weibo.add(*range(T + 1, T + 30))
    weibo.poll(search, NOW)
    weibo.add(*range(NOW + 10, NOW + 20), to=mid)
    assert len(weibo.poll(search, NOW + HOUR)) == 1
    weibo.poll(search, NOW + REVISIT_SECONDS + 60)
    assert (weibo.missing, weibo.gaps) == (set(), [])


@pytest.mark.parametrize("answer", [{"ok": 0}, 400, "<html>"])
def test_comments_that_are_withheld_are_tried_again_and_then_a_gap(weibo, answer):
    search = source(WeiboSearch, query="茶", comments=True)
    weibo.add(*range(T + 1, T + 13), to=weibo.add(T))
    weibo.intercept = lambda url: "hotflow" in url and answer
    tries = []
    for hour in range(4):
        tries.append(sum("hotflow" in url for url in weibo.poll(search, NOW + hour * HOUR)))
        weibo.add(
            *range(NOW + hour * HOUR + 10, NOW + hour * HOUR + 20)
        )  # the post drops from view
        assert weibo.gaps
    assert tries == [1, 1, 1, 0]
    assert [
        start for start, _, reason in weibo.gaps if reason == "a post's comments were cut short"
    ] == [T]


def test_comments_beyond_max_pages_are_a_gap(weibo):
    mid = weibo.add(T)
    weibo.add(*range(T + 1, T + 13), to=mid)
    weibo.poll(source(WeiboPosts, posts=(mid,), max_pages=2), NOW)
    assert (len(weibo.missing), weibo.gaps) == (2, [(T, NOW, "a post's comments were cut short")])


def test_an_empty_page_of_comments_with_a_cursor_is_not_the_end(weibo):
    mid = weibo.add(T)
    weibo.add(T + 1, to=mid)
    blank = {"ok": 1, "data": [], "max_id": 7}
    weibo.intercept = lambda url: "buildComments" in url and "max_id" not in url and blank
    weibo.poll(source(WeiboPosts, posts=(mid,), via="desktop"), NOW)
    assert (weibo.missing, weibo.gaps) == (set(), [])


def test_a_named_post_that_is_gone_is_named_and_the_rest_go_on(weibo):
    mid = weibo.add(T)
    weibo.poll(source(WeiboPosts, posts=("Hy7j30UgU", mid)), NOW)
    assert "4381312410216312. If it is gone" in weibo.rig.source.advice
    assert weibo.missing == set()
