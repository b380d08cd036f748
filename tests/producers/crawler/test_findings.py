import json
from zoneinfo import ZoneInfo

import pytest

from producers.crawler.fetcher import Response
from producers.crawler.findings import examine
from schemas.messages.crawl import Outcome, Validators
from schemas.settings.sources.sites import SiteRule
from schemas.settings.watches import Watch
from tests.producers.scheduler.rig import BASE, task_for


def examined(layout, status, body=b"", url=f"{BASE}/a/b", **headers):
    task = task_for(url, layout)
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    return examine(task, Response(status, named, body), 1_800_000_000, ZoneInfo("UTC"))


@pytest.mark.parametrize(
    ("layout", "status", "outcome"),
    [
        ("site_article", 401, Outcome.LOGIN_EXPIRED),
        ("site_article", 403, Outcome.BLOCKED),
        ("site_article", 404, Outcome.MISSING),
        ("site_article", 429, Outcome.THROTTLED),
        ("site_article", 503, Outcome.FAILED),
        ("site_list", 302, Outcome.REJECTED),
        ("weibo", 418, Outcome.BLOCKED),
        ("weibo", 432, Outcome.LOGIN_EXPIRED),
        ("weibo", 502, Outcome.FAILED),
        ("robots", 403, Outcome.FETCHED),
        ("robots", 404, Outcome.FETCHED),
        ("robots", 429, Outcome.THROTTLED),
        ("robots", 500, Outcome.FAILED),
    ],
)
def test_a_status_has_its_outcome_and_leaves_no_page(layout, status, outcome):
    finding, page = examined(layout, status)
    assert (finding.outcome, page) == (outcome, None)


@pytest.mark.parametrize(
    ("header", "seconds"),
    [
        ("120", 120),
        ("Fri, 15 Jan 2027 08:01:00 GMT", 60),
        ("-5", 0),
        ("soon", 0),
        ("9" * 400, 86_400),
    ],
)
def test_retry_after(header, seconds):
    assert examined("site_list", 429, retry_after=header)[0].retry_after == seconds


@pytest.mark.parametrize(("status", "body"), [(302, ""), (403, ""), (200, "<p>访问过于频繁</p>")])
def test_retry_after_counts_with_any_refusal_or_redirect(status, body):
    finding, _ = examined("site_list", status, body.encode(), location="/b", retry_after="7200")
    assert finding.retry_after == 7200


@pytest.mark.parametrize(
    ("location", "outcome", "target"),
    [
        ("c?z=1&access_token=secret&a=2#top", Outcome.MOVED, f"{BASE}/a/c?z=1&a=2"),
        ("https://passport.weibo.com/visitor/visitor", Outcome.LOGIN_EXPIRED, ""),
        ("/api/geetest", Outcome.CAPTCHA, ""),
        ("mailto:someone", Outcome.REJECTED, ""),
        ("http://[broken", Outcome.REJECTED, ""),
    ],
)
def test_a_redirect_is_judged_without_being_followed(location, outcome, target):
    finding, _ = examined("weibo", 302, location=location)
    assert (finding.outcome, finding.location) == (outcome, target)


def test_a_captcha_is_not_taken_for_an_expired_login():
    body = json.dumps({"ok": -100, "url": f"{BASE}/captcha?scene=limit"}).encode()
    assert examined("weibo", 200, body)[0].outcome == Outcome.CAPTCHA


def test_an_unknown_weibo_layout_is_kept_for_a_mended_parser():
    finding, page = examined("weibo", 200, b'{"new": 1}')
    assert (finding.outcome, page.body) == (Outcome.UNRECOGNISED, b'{"new": 1}')


def test_not_modified_is_believed_only_in_answer_to_a_condition():
    asked = task_for(BASE, "site_list", validators=Validators(etag='"7"'))
    finding, page = examine(asked, Response(304, {}, b""), 0, ZoneInfo("UTC"))
    assert (finding.outcome, page) == (Outcome.UNCHANGED, None)
    assert examined("site_list", 304)[0].outcome == Outcome.REJECTED


@pytest.mark.parametrize(("word", "relevant"), [("咖啡", True), ("茶", False)])
def test_a_focused_task_is_told_whether_its_article_matches(word, relevant):
    rule, focus = SiteRule(title="h1", body="p"), (Watch(name="w", any=(word,)),)
    response = Response(200, {}, "<h1>新店</h1><p>這家咖啡館開業了</p>".encode())
    finding, _ = examine(task_for(BASE, rule=rule, focus=focus), response, 0, ZoneInfo("UTC"))
    assert [found.relevant for found in finding.sightings] == [relevant]


def test_robots_txt_may_start_with_a_byte_order_mark():
    assert examined("robots", 200, b"\xef\xbb\xbfUser-agent: *")[0].robots == "User-agent: *"
