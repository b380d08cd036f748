from urllib.parse import parse_qs, urlsplit

import pytest

from producers.sources.markup import MAX_TAGS
from producers.sources.parsed import Verdict
from producers.sources.weibo.endpoints import Routes
from schemas.formats.mids import bid_of, read_mid
from schemas.messages.crawl import Request
from schemas.messages.documents import Document
from tests.support.samples import (
    BID,
    MID,
    MID_TIME,
    NOW,
    SEARCH,
    TIMELINE,
    at,
    cards,
    fetch,
    only,
    post,
)


def test_a_post_is_known_and_timed_by_its_mid():
    assert only(fetch(cards(post()))) == Document(
        id=MID,
        platform="weibo",
        posted_at=at(MID_TIME),
        timed_by_id=True,
        fetched_at=NOW,
        author="小禾",
        text="今天天气不错",
        url=f"https://m.weibo.cn/detail/{MID}",
        likes=3,
        comments=2,
        reposts=1,
    )


@pytest.mark.parametrize(("bid", "mid"), [(BID, int(MID)), ("N4xlMvjhI", 4910815147462302)])
def test_a_bid_is_the_same_number(bid, mid):
    assert (read_mid(bid), bid_of(mid)) == (mid, bid)


def test_a_post_older_than_timed_mids_has_its_stated_time():
    old = only(fetch(cards(post(id="20110100", created_at="Mon Mar 01 09:05:07 +0800 2010"))))
    assert (old.posted_at, old.timed_by_id) == (at("2010-03-01 09:05:07"), False)


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ('出成绩<span class="url-icon"><img alt=[泪] src="//x/y.png" /></span>', "出成绩[泪]"),
        ('<a href="/s"><span class="surl-text">#开学#</span></a>了\u200b', "#开学#了"),
        ("一<br />二&nbsp;&quot;三&quot; &lt;b&gt;", '一\n二 "三" <b>'),
        ("半个\ud83d", "半个\ufffd"),
        (" \u200b", ""),
    ],
    ids=["emoticon", "hashtag", "entities", "halved emoji", "blank"],
)
def test_markup_becomes_text(markup, text):
    assert only(fetch(cards(post(text=markup)))).text == text


@pytest.mark.parametrize(
    ("fields", "text", "whole"),
    [
        ({"text": "挺好的，可是 ...全文", "isLongText": True}, "挺好的，可是", False),
        ({"text": '挺好的...<a href="/status/1">全文</a>'}, "挺好的", False),
        ({"text": "请看...全文"}, "请看...全文", True),
        ({"text": "十张图", "isLongText": True, "pic_num": 10}, "十张图", True),
        ({"isLongText": True, "longText": {"longTextContent": "都在这里"}}, "都在这里", True),
    ],
)
def test_a_cut_text_is_marked(fields, text, whole):
    document = only(fetch(cards(post(**fields))))
    assert (document.text, document.whole) == (text, whole)


@pytest.mark.parametrize(
    ("stated", "count"), [("245.7万", 2_457_000), ("100万+", 10**6), ("388", 388), ("?", None)]
)
def test_counts(stated, count):
    assert only(fetch(cards(post(reposts_count=stated)))).reposts == count


@pytest.mark.parametrize(
    ("original", "quoted"),
    [
        (post(id="4381312410216000", text="原话"), "原话"),
        ({"id": "", "user": None, "text": "抱歉，此微博已被作者删除。"}, ""),
    ],
)
def test_a_repost_is_one_document(original, quoted):
    document = only(fetch(cards(post(text="说得好", retweeted_status=original))))
    assert (document.id, document.text, document.quoted) == (MID, "说得好", quoted)


def test_posts_are_found_in_groups_and_advertisements_are_left_out():
    group = [{"card_type": 10, "user": {}}, {"card_type": "9", "mblog": post()}]
    answer = cards(post(id="4381312410216000", promotion={"type": "ad"}))
    answer["data"]["cards"].append({"card_type": 11, "card_group": group})
    assert only(fetch(answer)).id == MID


def test_bad_posts_leave_the_rest():
    parsed = fetch(cards(post(id="", bid=""), post(text="<div>" * MAX_TAGS), post()))
    assert [document.id for document in parsed.documents] == [MID]
    assert [(bad.item, bad.reason) for bad in parsed.rejections] == [
        ("post 1", "no id"),
        ("post 2", "too many tags"),
    ]


@pytest.mark.parametrize(
    ("url", "answer", "following"),
    [
        (TIMELINE, cards(post(), since_id=77), f"{TIMELINE}&since_id=77"),
        (TIMELINE, cards(post(isTop=1), post(mblogtype=2), since_id=7), f"{TIMELINE}&since_id=7"),
        (TIMELINE, cards(post(), page=2), f"{TIMELINE}&page=2"),
        (TIMELINE, cards(post()), None),
        (f"{TIMELINE}&since_id=77", cards(post(), since_id=77), None),
        (SEARCH, cards(post()), f"{SEARCH}&page=2"),
        (f"{SEARCH}&page=2", cards(), None),
    ],
)
def test_paging(url, answer, following):
    parsed = fetch(answer, url)
    assert parsed.requests == ([Request(following, "weibo")] if following else [])
    assert parsed.verdict == (Verdict.FINE if following else Verdict.END_OF_LIST)


@pytest.mark.parametrize("query", ["#七夕#", "AT&T", "C++ 100%25", "a&type=3"])
def test_a_query_stays_one_value_on_every_page(query):
    first = Routes("", "mobile").search(query)
    (second,) = fetch(cards(post()), first.url).requests
    for request in (first, second):
        (container,) = parse_qs(urlsplit(request.url).query)["containerid"]
        assert parse_qs(container) == {"100103type": ["61"], "q": [query]}


def test_a_timeline_starts_at_its_container():
    assert Routes("", "mobile").timeline(1).url == TIMELINE


@pytest.mark.parametrize(
    ("body", "fields", "verdict"),
    [
        ({"ok": -100, "url": "https://m.weibo.cn/api/geetest?a=1"}, {}, Verdict.CAPTCHA),
        ({"ok": -100, "url": "https://passport.weibo.com/sso/signin"}, {}, Verdict.LOGIN_EXPIRED),
        ("<html>", {"url": "https://passport.weibo.com/visitor/visitor"}, Verdict.LOGIN_EXPIRED),
        ("<title>Sina Visitor System</title>", {}, Verdict.LOGIN_EXPIRED),
        ("", {"status": 432}, Verdict.LOGIN_EXPIRED),
        ("", {"status": 418}, Verdict.THROTTLED),
        ({"ok": 0, "msg": "请求过于频繁"}, {}, Verdict.THROTTLED),
        ({"ok": 0, "msg": "这里还没有内容", "data": {"cards": []}}, {}, Verdict.END_OF_LIST),
        ({"ok": 1, "data": {"userInfo": {}}}, {}, Verdict.UNRECOGNISED),
        ('{"ok": 1, "data": {"car', {}, Verdict.UNRECOGNISED),
    ],
)
def test_failures_get_their_verdict(body, fields, verdict):
    parsed = fetch(body, **fields)
    assert (parsed.verdict, parsed.documents, parsed.requests) == (verdict, [], [])


def test_a_list_whose_posts_cannot_be_read_is_a_new_layout():
    parsed = fetch(cards(post(text=None), post(text=None), since_id=7))
    assert (parsed.verdict, parsed.requests) == (Verdict.UNRECOGNISED, [])


@pytest.mark.parametrize(
    ("fields", "region"),
    [
        ({"region_name": "发布于 中国香港"}, "中国香港"),
        ({"status_province": "浙江", "status_city": "杭州"}, "浙江"),
        ({"source": "来自星星的iPhone"}, ""),
    ],
)
def test_a_region_is_bare_and_never_the_client(fields, region):
    assert only(fetch(cards(post(**fields)))).region == region
