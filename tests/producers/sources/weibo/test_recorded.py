"""Every recorded response. What is expected is read from it by other means than the parsers'."""

import html
import json
import re
from datetime import datetime

import pytest

from producers.sources.parsed import Verdict
from tests.support.samples import BEIJING, SEARCH, TIMELINE, fetch, only
from tests.support.weibo_samples import AJAX, MOBILE, WEB

FINE, END = Verdict.FINE, Verdict.END_OF_LIST
CARDS = f"{MOBILE}/api/container/getIndex?containerid="
COMMENTS = f"{AJAX}/statuses/buildComments?id=5045260761957739"
POST, AJAX_TIMELINE = f"{AJAX}/statuses/show?id=1", f"{AJAX}/statuses/mymblog?uid=1"

# The URL, the verdict, the number of documents, and what the next page's URL ends with.
JSON_ANSWERS = {
    "ajax_comments/chilfish_2026_empty_with_max_id": (COMMENTS, FINE, 0, "max_id=82083038794"),
    "ajax_comments/zhouyi_2024": (COMMENTS, FINE, 20, "max_id=140250923420450"),
    "ajax_mymblog/chilfish_2026_end_of_list": (AJAX_TIMELINE, END, 0, None),
    "ajax_mymblog/handoly_2022": (AJAX_TIMELINE, END, 22, None),
    "ajax_show/zhouyi_2024": (POST, FINE, 1, None),
    "errors/m_captcha_geetest": (TIMELINE, Verdict.CAPTCHA, 0, None),
    "errors/m_captcha_limit": (TIMELINE, Verdict.CAPTCHA, 0, None),
    "errors/m_no_content_bison": (TIMELINE, END, 0, None),
    "errors/m_no_content_chilfish": (TIMELINE, END, 0, None),
    "m_comments_show/weiboapi_2019": (f"{MOBILE}/api/comments/show?id=1", FINE, 12, "page=2"),
    "m_hot_feed/oneeight_2018": (f"{CARDS}102803", FINE, 10, "page=2"),
    "m_hotflow/weiboapi_2019": (
        f"{MOBILE}/comments/hotflow?id=1",
        FINE,
        21,
        "max_id=314345666829623&max_id_type=0",
    ),
    "m_profile/bison_profile": (f"{CARDS}1005051", FINE, 0, "=1076036279793937"),
    "m_profile/weiboapi_2019": (f"{CARDS}1005051", FINE, 0, "=1076031669879400"),
    "m_search/ccjun_2019_type60_no_envelope": (SEARCH, FINE, 10, "page=2"),
    "m_show/weiboapi_2019_repost": (f"{MOBILE}/statuses/show?id=1", FINE, 1, None),
    "m_timeline/atorber_2022_230413": (TIMELINE, FINE, 10, "since_id=4806110650831915"),
    "m_timeline/bison_2021_ak_poll0": (TIMELINE, FINE, 10, "since_id=4646131823281332"),
    "m_timeline/bison_2021_ak_poll1": (TIMELINE, FINE, 11, "since_id=4646131823281332"),
    "m_timeline/bison_2021_ys": (TIMELINE, FINE, 11, "page=2"),
    "m_timeline/weiboapi_2019_short_dates": (TIMELINE, FINE, 10, "page=2"),
}
LONG_TEXTS = {
    "m_extend/bison_4645748019299849": "4645748019299849",
    "m_extend/bison_4649031014551911": "4649031014551911",
    "m_extend/weiboapi_2019_emoji": "4383404751066167",  # its own number was not recorded
}
ONE_A_LINE = {
    "ajax_show/zhouyi_2024_many": (POST, 213, lambda post: post),
    "ajax_comments/zhouyi_2024_items": (COMMENTS, 150, lambda item: {"ok": 1, "data": [item]}),
}
# The verdict, the posts, and the pages that are listed.
SEARCH_PAGES = {
    "s_search_html/eliza_2020-02_last_page": (END, 7, 45),
    "s_search_html/eliza_2020-02_no_result_bare": (END, 0, 0),
    "s_search_html/eliza_2020-02_no_result_with_5_recommended": (END, 0, 0),
    "s_search_html/eliza_2020-02_page1": (FINE, 19, 45),
    "s_search_html/eliza_2020-02_page10": (FINE, 19, 45),
    "s_search_html/sniper_2019-06": (FINE, 20, 43),
}


def stated_items(value):
    """Whatever has an id, a text and a time, at any depth, unless it is only referred to."""
    if isinstance(value, list):
        return [item for part in value for item in stated_items(part)]
    if not isinstance(value, dict):
        return []
    if {"id", "text", "created_at"} <= value.keys():
        return [value, *stated_items(value.get("comments"))]
    return stated_items(list(value.values()))


def squeezed(text):
    return re.sub(r"[\s\u200b]", "", text)


def bare(markup):
    markup = re.sub(r"""<img\s[^>]*?alt=["']?(\[[^\]]+\])[^>]*>""", r"\1", markup)
    return squeezed(html.unescape(re.sub("<[^>]+>", "", markup)))


def words(item):
    long = item.get("longText", {})
    if plain := long.get("content") or item.get("text_raw"):
        return squeezed(plain)
    return bare(long.get("longTextContent") or item["text"]).removesuffix("...全文")


def assert_agrees(documents, answer):
    stated = {str(item["id"]): item for item in stated_items(answer)}
    assert {document.id for document in documents} == stated.keys()
    for document in documents:
        item = stated[document.id]
        original = item.get("retweeted_status", {})
        place = item.get("region_name") or (item.get("source", "") if "rootid" in item else "")
        assert squeezed(document.text) == words(item)
        assert squeezed(document.quoted) == (words(original) if original.get("user") else "")
        assert document.whole != item["text"].endswith(">全文</a>")
        assert document.author == item["user"]["screen_name"]
        assert document.region == re.sub("^(发布于|来自) ?", "", place)
        likes = (item.get(key) for key in ("attitudes_count", "like_counts", "like_count"))
        assert document.likes == next((count for count in likes if count is not None), None)
        for count, key in (
            (document.comments, "comments_count"),
            (document.reposts, "reposts_count"),
        ):
            assert key not in item or count == (10**6 if item[key] == "100万+" else item[key])
        if "+0800" in item["created_at"]:
            posted = datetime.strptime(item["created_at"], "%a %b %d %H:%M:%S %z %Y")
            assert abs(document.posted_at - posted.timestamp()) <= 2
        elif re.fullmatch(r"\d\d-\d\d", item["created_at"]):
            posted = datetime.fromtimestamp(document.posted_at, BEIJING)
            assert f"{posted:%m-%d}" == item["created_at"]


def test_no_recorded_response_is_left_out(data):
    folders = ("m_*", "ajax_*", "errors", "s_search_html")
    found = (path for folder in folders for path in (data / "weibo").glob(f"{folder}/*"))
    known = {*JSON_ANSWERS, *LONG_TEXTS, *ONE_A_LINE, *SEARCH_PAGES}
    assert {f"{path.parent.name}/{path.stem}" for path in found} == known


@pytest.mark.parametrize("name", JSON_ANSWERS)
def test_answers(data, name):
    url, verdict, count, following = JSON_ANSWERS[name]
    body = (data / f"weibo/{name}.json").read_bytes()
    parsed = fetch(body, url)
    assert (parsed.verdict, len(parsed.documents), parsed.rejections) == (verdict, count, [])
    pages = [request.url for request in parsed.requests if not request.label]
    assert [page.endswith(following) for page in pages] == ([True] if following else [])
    assert_agrees(parsed.documents, json.loads(body))
    asked = {request.label for request in parsed.requests}
    for item in stated_items(json.loads(body)):
        has_more_replies = item.get("total_number", 0) > len(item.get("comments") or ())
        assert (f"replies {item['id']}" in asked) == has_more_replies
        assert (f"text {item['id']}" in asked) == item["text"].endswith(">全文</a>")


@pytest.mark.parametrize("name", ONE_A_LINE)
def test_single_posts_and_comments(data, name):
    url, count, envelope = ONE_A_LINE[name]
    lines = (data / f"weibo/{name}.jsonl").read_bytes().splitlines()
    assert len(lines) == count
    for answer in map(envelope, map(json.loads, lines)):
        assert_agrees(fetch(answer, url).documents, answer)


@pytest.mark.parametrize("name", LONG_TEXTS)
def test_long_texts(data, name):
    body, mid = (data / f"weibo/{name}.json").read_bytes(), LONG_TEXTS[name]
    stated = json.loads(body)["data"]
    found = only(fetch(body, f"{MOBILE}/statuses/extend?id={mid}"))
    assert (found.id, found.whole, found.likes) == (mid, True, stated["attitudes_count"])
    assert squeezed(found.text) == bare(stated["longTextContent"])
    assert found.text.count("\n") == stated["longTextContent"].count("<br />")


def test_a_recorded_long_text_completes_its_recorded_post(data):
    listed = fetch((data / "weibo/m_timeline/bison_2021_ak_poll0.json").read_bytes())
    cut, request = listed.documents[0], listed.requests[1]
    body = (data / f"weibo/m_extend/bison_{cut.id}.json").read_bytes()
    whole = only(fetch(body, request.url, context=request.context))
    assert (whole.author, whole.posted_at, whole.url) == (cut.author, cut.posted_at, cut.url)
    assert whole.author
    assert whole.text.startswith(cut.text)
    assert len(whole.text) > len(cut.text)


def paragraph(card):
    """The last one, which is the whole text where there are two."""
    markup = re.findall(r'node-type="feed_list_content(?:_full)?"[^>]*>(.*?)</p>', card, re.DOTALL)
    return bare(re.sub(r'<i\s+class="wbicon">.*?</i>|收起全文', "", markup[-1])) if markup else ""


@pytest.mark.parametrize("name", SEARCH_PAGES)
def test_search_pages(data, name):
    page = (data / f"weibo/{name}.html").read_text("utf-8")
    parsed = fetch(page, f"{WEB}/weibo?q=x")
    assert (parsed.verdict, len(parsed.documents), parsed.listed_pages) == SEARCH_PAGES[name]
    assert (parsed.rejections, len(parsed.requests)) == ([], parsed.verdict == FINE)
    # The pages mark their parts with comments, which the parser does not look at.
    cards = (
        re.findall(r' mid="(\d+)"(.*?)<!--/card-wrap-->', page, re.DOTALL)
        if parsed.documents
        else []
    )
    for document, (mid, card) in zip(parsed.documents, cards, strict=True):
        original = "".join(re.findall("<!--转发微博-->.*<!--/转发微博-->", card, re.DOTALL))
        own = card.replace(original, "")
        assert (document.id, document.author) == (mid, re.search('nick-name="(.*?)"', own)[1])
        assert (squeezed(document.text), document.whole) == (paragraph(own), True)
        assert squeezed(document.quoted) == (paragraph(original) if "nick-name" in original else "")
        counts = re.search(r"转发 ?(\d*)</a>.*评论 ?(\d*)</a>.*<em>(\d*)</em>", own, re.DOTALL)
        assert [document.reposts, document.comments, document.likes] == [
            int(count or 0) for count in counts.groups()
        ]
        time = re.search(r'class="from".*?>\s*([^<>\s][^<>]*?)\s*</a>', own, re.DOTALL)[1]
        clock = re.search(r"\d\d:\d\d", time)
        times = (datetime.fromtimestamp(document.posted_at + lag, BEIJING) for lag in (-2, 2))
        assert "前" in time or clock[0] in [f"{posted:%H:%M}" for posted in times]
