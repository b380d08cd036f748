"""Searching s.weibo.com by date."""

from datetime import date
from urllib.parse import unquote

from schemas.settings.sources.weibo import WeiboSearch
from tests.producers.scheduler.pretend_weibo import PAGE, source
from tests.support.samples import at
from tests.support.weibo_samples import NO_RESULT

NOW, HOUR, DAY = at("2026-08-20 12:00"), 3600, 86_400
FIRST = at("2026-08-01")


def search(last=None, **settings):
    days = {"first_day": date(2026, 8, 1), "last_day": last and date(2026, 8, last)}
    return source(WeiboSearch, query="茶", via="desktop", **days | settings)


def scopes(asked):
    """Of the first pages, without the year and the month."""
    first = (unquote(url) for url in asked if "timescope" in url and "page=" not in url)
    return [url.split("custom:")[1].split("&")[0].replace("2026-08-", "") for url in first]


def test_a_range_that_fits_is_one_search_and_is_not_repeated(weibo):
    weibo.add(*range(FIRST, FIRST + 3 * DAY, 6 * HOUR))
    asked = weibo.poll(search(last=3), NOW)
    assert (scopes(asked), len(asked), weibo.missing) == (["01-00:04-00"], 3, set())
    assert (weibo.poll(search(last=3), NOW + HOUR), weibo.gaps) == ([], [])


def test_a_day_of_47_pages_is_split_into_hours(weibo):
    weibo.add(*(FIRST + number * DAY // (47 * PAGE) for number in range(47 * PAGE)))
    asked = scopes(weibo.poll(search(last=1), NOW))
    assert (asked[:3], asked[-1]) == (["01-00:02-00", "01-00:01-01", "01-01:01-02"], "01-23:02-00")
    assert (len(asked), weibo.missing, weibo.gaps) == (25, set(), [])


def test_an_hour_that_is_still_full_is_a_gap(weibo):
    busy = FIRST + DAY + 22 * HOUR
    weibo.add(*range(FIRST, FIRST + 2 * DAY, HOUR), *range(busy + 1, busy + 300))
    asked = scopes(weibo.poll(search(last=2), NOW))
    assert (asked[:3], len(asked)) == (["01-00:03-00", "01-00:02-00", "02-00:03-00"], 3 + 24)
    assert weibo.gaps == [(busy, busy + HOUR, "an hour has more posts than a search shows")]
    assert len(weibo.missing) == 300 - 50 * PAGE


def test_an_empty_range_is_asked_for_by_day_and_an_empty_day_twice(weibo):
    weibo.add(FIRST + 5)
    weibo.intercept = lambda url: "01-00:2026-08-03" in unquote(url) and NO_RESULT
    asked = weibo.poll(search(last=2), NOW)
    assert scopes(asked) == ["01-00:03-00", "01-00:02-00", "02-00:03-00", "02-00:03-00"]
    assert "q=微博" in unquote(asked[-2])
    assert (weibo.collected.keys(), weibo.gaps) == ({weibo.posts[0]["id"]}, [])


def test_throttling_cannot_pass_for_an_empty_day(weibo):
    weibo.add(*range(FIRST, FIRST + 12))
    weibo.intercept = lambda url: len(weibo.tasks) > 1 and NO_RESULT
    weibo.poll(search(last=1), NOW)
    assert (weibo.rig.source.state, weibo.gaps) == ("paused", [(NOW, 0, "blocked")])
    weibo.intercept = lambda url: None
    assert len(weibo.poll(search(last=1), NOW + HOUR)) == 3
    assert weibo.missing == set()


def test_a_backfill_goes_on_at_the_page_that_failed(weibo):
    weibo.add(*range(FIRST, FIRST + 12))
    weibo.intercept = lambda url: "page=2" in url and 500
    failed = weibo.poll(search(last=1), NOW)[-1]
    weibo.intercept = lambda url: None
    assert weibo.poll(search(last=1), NOW + HOUR)[0] == failed
    assert weibo.missing == set()


def test_restarts_lose_and_repeat_nothing(weibo):
    weibo.add(*range(FIRST, FIRST + DAY, 300))
    asked = []
    for _ in range(20):
        asked += weibo.poll(search(last=1), NOW + len(asked), limit=4)
    assert len(asked) == len(set(asked)) == 1 + 24 * 3
    assert weibo.missing == set()


def test_an_open_range_goes_on_with_the_newest_posts(weibo):
    weibo.add(*range(FIRST, NOW, 4 * HOUR))
    assert scopes(weibo.poll(search(max_pages=10), NOW))
    weibo.add(NOW + 5)
    (asked,) = weibo.poll(search(max_pages=10), NOW + HOUR)
    assert asked.startswith("/realtime?")
    assert (weibo.missing, weibo.gaps) == (set(), [])


def test_what_a_pause_missed_is_found_by_date(weibo):
    live = search(first_day=None, max_pages=3)
    weibo.add(*range(NOW - 10, NOW))
    weibo.poll(live, NOW)
    weibo.add(*range(NOW, NOW + 5 * HOUR, 300))
    weibo.poll(live, NOW + 5 * HOUR)
    assert (weibo.missing, weibo.gaps) == (set(), [])


def test_an_hour_that_the_newest_posts_fill_is_not_asked_for_again(weibo):
    live = search(first_day=None, max_pages=2)
    weibo.add(NOW + 1)
    weibo.poll(live, NOW + 10)
    weibo.add(*range(NOW + 100, NOW + 130))
    assert len(weibo.poll(live, NOW + 200)) == 2
    assert weibo.gaps == [(NOW + 1, NOW + 120, "an hour has more posts than a search shows")]


def test_a_range_that_ends_later_is_followed_until_then(weibo):
    ending = search(first_day=date(2026, 8, 20), last=20)
    weibo.add(NOW - 5)
    weibo.poll(ending, NOW)
    weibo.add(NOW + 11 * HOUR)
    after = weibo.add(NOW + 13 * HOUR)
    assert scopes(weibo.poll(ending, NOW + DAY)) == ["20-11:21-00"]
    assert (weibo.missing, weibo.poll(ending, NOW + 2 * DAY)) == ({after}, [])


def test_the_comments_of_a_backfills_posts(weibo):
    weibo.add(*range(FIRST + 10, FIRST + 22), to=weibo.add(FIRST))
    weibo.poll(search(last=1, comments=True), NOW)
    assert (len(weibo.collected), weibo.gaps) == (13, [])
