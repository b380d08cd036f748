import asyncio
import gzip
import json
from zoneinfo import ZoneInfo

import pytest
from aiohttp import ThreadedResolver

from producers.crawler.credentials import Keyring
from producers.crawler.fetcher import Response, open_fetcher
from producers.crawler.findings import examine
from schemas.errors import InputError
from schemas.messages.codec import encode
from schemas.messages.crawl import Outcome, Validators
from schemas.messages.pages import MAX_PAGE_BYTES
from schemas.settings.sources.base import Credential
from schemas.settings.sources.sites import SiteRule
from schemas.settings.watches import Watch
from tests.producers.scheduler.rig import BASE, task_for
from tests.support.loopback import serving


def fetched(reply, contact=""):
    async def ask(url):
        async with open_fetcher(contact, ThreadedResolver()) as fetcher:
            return await fetcher.fetch(task_for(url), "")

    with serving(lambda _: reply) as server:
        return asyncio.run(ask(server.url)), server.requests[0][2]


def examined(layout, status, body=b"", url=f"{BASE}/a/b", **headers):
    task = task_for(url, layout)
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    return examine(task, Response(status, named, body), 1_800_000_000, ZoneInfo("UTC"))


def test_it_names_itself_on_one_line():
    _, sent = fetched("", contact="张\r\nX-Other: 1")
    assert sent["User-Agent"].startswith("Moodtide/")
    assert sent["User-Agent"].endswith("(+%E5%BC%A0%0D%0AX-Other: 1)")


def test_a_page_may_fill_the_bound_but_not_pass_it_when_unpacked():
    assert len(fetched(bytes(MAX_PAGE_BYTES))[0].body) == MAX_PAGE_BYTES
    found, _ = fetched(
        (200, {"Content-Encoding": "gzip"}, gzip.compress(bytes(MAX_PAGE_BYTES + 1)))
    )
    assert (found.outcome, found.reason) == (Outcome.REJECTED, "it is larger than 8 MiB")


@pytest.mark.parametrize("headers", [{"Content-Length": 999}, {"Content-Encoding": "gzip"}])
def test_a_broken_answer_is_worth_another_try(headers):
    assert fetched((200, headers, "short"))[0].outcome == Outcome.FAILED


def test_only_listed_headers_are_kept_and_any_bytes_in_them_can_be_sent():
    response, _ = fetched((200, {"ETag": "\xff", "Set-Cookie": "a=b", "Retry-After": "1"}, "x"))
    _, page = examined("site_article", 200, response.body, **response.headers)
    assert page.headers == {"etag": "%FF"}
    assert encode(page)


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


@pytest.fixture
def cookies(tmp_path):
    return Keyring([Credential(name="c", host="News.example", file="cookie.txt")], tmp_path, {})


@pytest.mark.parametrize(
    "saved",
    [b"a=1; b=2", b"\xef\xbb\xbfa=1; b=2\r\n", b"Cookie: a=1; b=2\n", b"'cookie: a=1; b=2'\n"],
)
def test_a_cookie_file_as_people_save_it(cookies, tmp_path, saved):
    (tmp_path / "cookie.txt").write_bytes(saved)
    assert cookies.secret("c", "https://news.example/a") == "a=1; b=2"


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (None, "cannot read"),
        (b"\n", "holds no cookie"),
        (b"a=secret\nb=2", "one line"),
        ("a=secret…".encode(), "ASCII"),
        ("a=secret".encode("utf-16"), "UTF-8"),
    ],
)
def test_a_bad_cookie_file_is_named_and_not_quoted(cookies, tmp_path, saved, cause):
    if saved:
        (tmp_path / "cookie.txt").write_bytes(saved)
    with pytest.raises(InputError, match=cause) as caught:
        cookies.secret("c", "https://news.example/")
    assert "secret" not in str(caught.value)


@pytest.mark.parametrize("host", ["a.news.example", "news.example.test", "news.example@b.example"])
def test_a_cookie_is_for_one_host(cookies, host):
    assert cookies.secret("c", f"https://{host}/") == ""
