"""The endpoints beyond the mobile site's cards, on answers built from their descriptions."""

import re
from urllib.parse import parse_qsl, urlsplit

import pytest
from msgspec.structs import replace

from producers.sources.parsed import Verdict
from producers.sources.weibo.context import Branch, Context
from producers.sources.weibo.endpoints import Endpoint, locate
from producers.sources.weibo.pages import is_weibo_url, request_headers
from tests.support.samples import BID, MID, MID_TIME, NOW, TIMELINE, at, cards, fetch, only, post
from tests.support.weibo_samples import (
    AJAX,
    ANSWERS,
    API,
    COMMENT_ID,
    HOT,
    MOBILE,
    NO_RESULT,
    REPLY_ID,
    WEB,
    comment,
    quoted_card,
    search_card,
    search_page,
)

HOME, SEARCH = f"{API}/statuses/home_timeline.json", f"{WEB}/weibo?q=x"
TIMELINE_AJAX = f"{AJAX}/statuses/mymblog?uid=1"
WANTS_ALL = Context(wanted=(Branch.COMMENTS, Branch.REPOSTS)).encoded


def query_of(request):
    return dict(parse_qsl(urlsplit(request.url).query))


def link(parsed, label):
    (found,) = (request for request in parsed.requests if request.label == label)
    return found


def test_every_endpoint_has_a_sample():
    assert {locate(url).endpoint for url in ANSWERS} == set(Endpoint)


@pytest.mark.parametrize("url", ANSWERS)
def test_an_endpoint_is_read_alike_under_any_base_url(url):
    base = "http://127.0.0.1:1/mirror"
    moved = re.sub("https://[^/]+", base, url)
    assert is_weibo_url(url)
    assert is_weibo_url(moved)
    there, here = (fetch(ANSWERS[url], place, context=WANTS_ALL) for place in (url, moved))
    assert (there.verdict, there.rejections) == (Verdict.FINE, [])
    assert there.documents or there.requests
    assert here.documents == there.documents
    assert [request.url for request in here.requests] == [
        re.sub("https://[^/]+", base, request.url) for request in there.requests
    ]


@pytest.mark.parametrize("url", ["https://news.example/weibo", "https://weibo/", "https://a.cn/2"])
def test_other_sites_are_not_taken_for_weibo(url):
    assert not is_weibo_url(url)


@pytest.mark.parametrize(
    ("part", "changes"),
    [
        ("hotflow", {"max_id": "77", "max_id_type": "1"}),
        ("hotFlowChild", {"max_id": "77", "max_id_type": "1"}),
        ("api/comments/show", {"page": "2"}),
        ("api/statuses/repostTimeline", {"page": "2"}),
        ("mymblog", {"since_id": "47kp2", "page": "2"}),
        ("buildComments", {"max_id": "77"}),
        ("ajax/statuses/repostTimeline", {"page": "2"}),
        ("realtime?", {"page": "2"}),
        ("home_timeline", {"max_id": "4381312410215999"}),
        ("biz.json", {"max_id": "4381312410215999"}),
    ],
)
def test_the_next_page(part, changes):
    (url,) = (url for url in ANSWERS if part in url)
    following = link(fetch(ANSWERS[url], url, context=WANTS_ALL), "")
    assert query_of(following) == dict(parse_qsl(urlsplit(url).query)) | changes
    assert following.context == WANTS_ALL


@pytest.mark.parametrize(
    ("url", "answer"),
    [
        (f"{MOBILE}/comments/hotflow?id=1", {"ok": 1, "data": {"data": [comment()], "max_id": 0}}),
        (f"{MOBILE}/comments/hotflow?id=1", {"ok": 0}),
        (f"{MOBILE}/api/comments/show?page=2", {"ok": 1, "data": {"data": [comment()], "max": 2}}),
        (f"{MOBILE}/api/statuses/repostTimeline", {"ok": 0, "msg": "还没有人转发过"}),
        (f"{AJAX}/statuses/buildComments?max_id=7", {"ok": 1, "data": [], "max_id": 7}),
        (f"{AJAX}/statuses/repostTimeline", {"ok": 1, "data": []}),
        (HOME, {"statuses": [post()], "next_cursor": 0}),
        (f"{SEARCH}&page=50", search_page(search_card(), pages=50, has_next=True)),
    ],
)
def test_the_last_page(url, answer):
    parsed = fetch(answer, url)
    assert (parsed.verdict, parsed.requests) == (Verdict.END_OF_LIST, [])


@pytest.mark.parametrize(
    ("url", "answer", "fields", "verdict"),
    [
        (TIMELINE_AJAX, {"ok": -100, "url": "https://weibo.com/login.php"}, {}, "login expired"),
        ("https://weibo.com/login.php?url=x", "<html>", {}, "login expired"),
        (TIMELINE_AJAX, "", {"status": 414}, "throttled"),
        (TIMELINE_AJAX, {"ok": 0, "message": "访问频次过高"}, {"status": 400}, "throttled"),
        (TIMELINE_AJAX, {"ok": 0, "message": "系统错误"}, {}, "layout not recognised"),
        (TIMELINE_AJAX, {"ok": 1, "data": {"posts": []}}, {}, "layout not recognised"),
        (HOME, {"error_code": 21327, "error": "expired"}, {"status": 403}, "login expired"),
        (HOME, {"error_code": "10023", "error": "rate limit"}, {"status": 400}, "throttled"),
        (HOME, {"error_code": 10008, "error": "param"}, {}, "layout not recognised"),
        (SEARCH, "<title>Sina Visitor System</title>", {}, "login expired"),
        (SEARCH, f"<script>$CONFIG['islogin'] = '0';</script>{NO_RESULT}", {}, "login expired"),
        (SEARCH, "<div class='feed'>新的样子</div>", {}, "layout not recognised"),
        (SEARCH, NO_RESULT + search_card(), {}, "end of list"),
        pytest.param(SEARCH, search_card() * 101, {}, "layout not recognised", id="101 posts"),
        (SEARCH, NO_RESULT, {"context": Context(control=True).encoded}, "throttled"),
        (SEARCH, search_card(), {"context": Context(control=True).encoded}, "fine"),
        (HOT, {"ok": 0, "msg": "这里还没有内容", "data": {"cards": []}}, {}, "throttled"),
        (f"{AJAX}/side/hotSearch", {"ok": 1, "data": {"realtime": []}}, {}, "throttled"),
        (f"{AJAX}/statuses/longtext?id={BID}", {"ok": 1, "data": {}}, {}, "end of list"),
        (
            f"{MOBILE}/statuses/extend",
            {"data": {"longTextContent": "谁的"}},
            {},
            "layout not recognised",
        ),
        ("https://weibo.com/sorry?pagenotfound", "<html>", {}, "layout not recognised"),
    ],
)
def test_an_answer_without_documents_gets_its_verdict(url, answer, fields, verdict):
    parsed = fetch(answer, url, **fields)
    assert (parsed.verdict, parsed.documents, parsed.requests) == (verdict, [], [])


@pytest.mark.parametrize(
    ("url", "fields", "asked"),
    [
        (
            f"{MOBILE}/statuses/show",
            {"text": "挺好的，可是 ...全文"},
            f"{MOBILE}/statuses/extend?id={MID}",
        ),
        (
            f"{AJAX}/statuses/show",
            {
                "text": '挺好的，可是 ...<span class="expand">展开</span>',
                "text_raw": "挺好的，可是 \u200b",
                "pic_num": 12,
            },
            f"{AJAX}/statuses/longtext?id={BID}",
        ),
    ],
)
def test_a_long_text_keeps_all_that_the_cut_post_had(url, fields, asked):
    original = post(id="4381312410216000", text="原话")
    listed = post(isLongText=True, retweeted_status=original, region_name="发布于 浙江", **fields)
    parsed = fetch(listed, url)
    cut, request = only(parsed), link(parsed, f"text {MID}")
    assert (cut.text, cut.whole, request.url) == ("挺好的，可是", False, asked)
    assert (cut.author, cut.quoted, cut.region) == ("小禾", "原话", "浙江")
    answer = {"ok": 1, "data": {"longTextContent": "挺好的，可是<br />坏了", "attitudes_count": 9}}
    whole = only(fetch(answer, request.url, context=request.context, fetched_at=NOW + 10))
    stated = {"text": "挺好的，可是\n坏了", "whole": True, "fetched_at": NOW + 10, "likes": 9}
    assert whole == replace(cut, **stated, comments=None, reposts=None)


def test_a_plain_text_is_not_read_as_html():
    text = "若 a<b 且 b>c &amp; 完"
    assert only(fetch({"statuses": [post(text=text)]}, HOME)).text == text
    assert only(fetch(post(text="x", text_raw=text), f"{AJAX}/statuses/show")).text == text


def test_the_open_platform_has_its_own_id_and_no_long_text():
    cut = post(
        mid="201110601896455629", isLongText=True, text="开头...全文： http://m.weibo.cn/1/2"
    )
    parsed = fetch({"statuses": [cut], "next_cursor": 0}, HOME)
    assert (only(parsed).id, only(parsed).text, only(parsed).whole) == (MID, "开头", False)
    assert parsed.requests == []


def test_responses_are_linked_only_when_wanted_and_quote_their_post():
    assert fetch(cards(post())).requests == []
    parsed = fetch(cards(post()), TIMELINE, context=WANTS_ALL)
    comments, reposts = link(parsed, f"comments {MID}"), link(parsed, f"reposts {MID}")
    answer = {"data": {"data": [post(id=REPLY_ID, text="转了")], "max": 1}}
    assert only(fetch(answer, reposts.url, context=reposts.context)).quoted == "今天天气不错"
    answer = {"ok": 1, "data": {"data": [comment(total_number=1, comments=False)], "max_id": 0}}
    replies = link(fetch(answer, comments.url, context=comments.context), f"replies {COMMENT_ID}")
    assert query_of(replies)["cid"] == COMMENT_ID
    reply = only(fetch({"data": [comment(id=REPLY_ID)]}, replies.url, context=replies.context))
    assert (reply.author, reply.region, reply.likes) == ("阿青", "浙江", 5)
    assert (reply.quoted, reply.url) == ("今天天气不错", f"{MOBILE}/detail/{MID}?cid={REPLY_ID}")


def test_a_comment_names_its_post_and_a_reply_its_comment_too():
    reply = comment(id=REPLY_ID, rootid=COMMENT_ID)
    answer = {"data": [comment(rootid=COMMENT_ID, comments=[reply])], "max_id": 0}
    parsed = fetch(answer, f"{AJAX}/statuses/buildComments?id={MID}")
    assert [(one.platform, one.parent_id, one.root_id) for one in parsed.documents] == [
        ("weibo", COMMENT_ID, MID),
        ("weibo", MID, MID),
    ]


def test_replies_that_are_all_shown_are_not_asked_for():
    answer = {"data": [comment(total_number=1, comments=[comment(id=REPLY_ID)])], "max_id": 0}
    parsed = fetch(answer, f"{AJAX}/statuses/buildComments?id={MID}")
    assert ([found.id for found in parsed.documents], parsed.requests) == (
        [REPLY_ID, COMMENT_ID],
        [],
    )


def test_the_hot_list_leads_to_searches_in_its_order_without_advertisements():
    ranked = [
        {"word": "七夕", "word_scheme": "#七夕#"},
        {"word": "买", "is_ad": 1},
        {"word": "台风"},
    ]
    answer = {"ok": 1, "data": {"realtime": ranked, "hotgov": {"word": "置顶"}}}
    parsed = fetch(answer, f"{AJAX}/side/hotSearch")
    assert [query_of(request)["q"] for request in parsed.requests] == ["#七夕#", "台风"]
    assert all(request.url.startswith(f"{WEB}/realtime?") for request in parsed.requests)


def test_the_new_search_layout():
    text = '看<em class="s-color-red">台风</em><img class="face" alt="[泪]">'
    text += ' <a><i class="wbicon">O</i>网页链接</a>'
    parsed = fetch(search_page(search_card(text=text, more=quoted_card()), pages=47), SEARCH)
    found = only(parsed)
    assert (found.id, found.posted_at, found.author) == (MID, at(MID_TIME), "小禾")
    assert (found.text, found.quoted, found.whole) == ("看台风[泪] 网页链接", "原话", True)
    assert (found.reposts, found.comments, found.likes, parsed.listed_pages) == (12_000, 0, 7, 47)


def test_a_search_saved_under_its_old_address():
    parsed = fetch(ANSWERS[SEARCH], f"{WEB}/weibo/%25E8%258C%25B6&xsort=hot&page=10")
    assert query_of(link(parsed, "")) == {"q": "茶", "xsort": "hot", "page": "11"}


def test_both_layouts_give_the_outer_posts_time_where_the_id_holds_none():
    new = search_card(mid="20110100", more=quoted_card())
    time = re.search(r'<div class="from">.*?</div>', new, re.DOTALL)[0]
    old = search_card(mid="20110100", more=quoted_card() + time.replace("div", "p")).replace(
        time, ""
    )
    assert {only(fetch(page, SEARCH)).posted_at for page in (new, old)} == {at("2010-03-01 09:05")}


def test_a_search_result_drops_weibos_notice_and_its_buttons():
    gone = quoted_card("抱歉，此微博已被作者删除。", name="")
    cut = '开头 <a action-type="fl_unfold">展开<i class="wbicon">c</i></a>'
    parsed = fetch(search_card(text=cut, more=gone), SEARCH)
    assert (only(parsed).text, only(parsed).whole, only(parsed).quoted) == ("开头", False, "")
    assert link(parsed, f"text {MID}").url == f"{AJAX}/statuses/longtext?id={BID}"


def test_headers_name_only_the_site_itself():
    json = {"Accept": "application/json"}
    assert request_headers(TIMELINE) == json | {"Referer": f"{MOBILE}/"}
    assert request_headers(TIMELINE_AJAX) == json | {"Referer": "https://weibo.com/"}
    assert (request_headers(HOME), request_headers(SEARCH)) == (json, {"Accept": "text/html"})
