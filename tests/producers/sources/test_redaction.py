"""What is left of a page, a request or a quotation once a document is erased."""

import json
from html import escape

import pytest
from msgspec.structs import replace

from producers.sources.erased import Erased, digests_of
from producers.sources.news.feeds import Hint, read_hint, write_hint
from producers.sources.parsing import parse
from producers.sources.redaction.contexts import redact_context
from producers.sources.redaction.pages import UNREAD, Redactor
from producers.sources.weibo.context import Context
from schemas.messages.codec import encode
from schemas.messages.documents import Document
from schemas.messages.pages import Dialect, FetchedPage, ImportedPage, decode_page
from schemas.settings.project import Settings
from tests.support.samples import (
    ARTICLE,
    ARTICLE_URL,
    BEIJING,
    BID,
    MID,
    MID_TIME,
    NOW,
    TIMELINE,
    at,
    cards,
    post,
    row,
)
from tests.support.weibo_samples import ANSWERS, COMMENT_ID, MOBILE, comment

SECRET = "张三丰得了糖尿病，zqxmark"
LONG = "".join(f"第{number}件事情要说清楚，" for number in range(20))
OTHER = "4381312410216999"


def erasing(*texts, ids=(), before=0):
    digests = {digest for text in texts for digest in digests_of("", text)}
    return Erased(frozenset(ids), before, sorted(digests))


def redacted(page, erased, readable=True):
    """As it comes back from the log. A second erasure finds nothing more to do."""
    redactor = Redactor(erased, Settings().analysis)
    left = decode_page(encode(redactor.redact(page, readable)[0]))
    assert redactor.redact(left, readable)[0] is left
    return left


def fetched(body, url=TIMELINE, layout="weibo", **fields):
    body = (body if isinstance(body, str) else json.dumps(body)).encode()
    return FetchedPage(source="s", layout=layout, url=url, fetched_at=NOW, body=body, **fields)


def imported(*rows, **fields):
    lines = [one if isinstance(one, bytes) else json.dumps(one).encode() for one in rows]
    fields = {"columns": {}, "lines": list(range(2, len(rows) + 2))} | fields
    return ImportedPage(source="s", file="f", run="1", body=b"\n".join(lines), **fields)


def documents(page):
    return parse(page, BEIJING).documents


@pytest.mark.parametrize(
    ("text", "quotation", "left"),
    [
        (SECRET, SECRET, ""),
        (SECRET, f"小禾：{SECRET}", ""),
        (SECRET, f"@小禾:{SECRET}", ""),
        (f"{SECRET}[泪] http://t.cn/A6x", f"{SECRET} 网页链接", ""),
        (f"{SECRET}\n第二行", f"转给大家\n{SECRET}\n第二行", "转给大家"),
        (f"{SECRET}//@阿青:原话", f"{SECRET}//@阿青:原话\n最初的话", "//@阿青:原话\n最初的话"),
        (LONG, LONG[:140], ""),
        (f"{LONG[:140]}...全文", LONG, ""),
        (LONG, f"{LONG[:40]}…", ""),
        ("想哭", "想哭", ""),
        ("想哭", "今天\n想哭\n明天", None),
        (SECRET, f"{SECRET}，是谣言", None),
        (LONG, f"{LONG[:40]}，然后是别的事", None),
    ],
)
def test_a_quotation_loses_an_erased_text_and_no_other(text, quotation, left):
    assert erasing(text).quotation(quotation) == (quotation if left is None else left)


def test_a_repost_keeps_its_own_words_and_the_rest_of_its_chain():
    erased = erasing(SECRET, "哈哈")
    assert erased.own_text(f"保重//@小禾:{SECRET}//@阿青:哈哈") == "保重//@阿青:哈哈"
    assert erased.own_text(f"{SECRET}//@阿青:原话") == f"{SECRET}//@阿青:原话"


@pytest.mark.parametrize("url", ANSWERS)
def test_each_of_weibos_layouts_gives_its_other_documents_as_before(url):
    page = fetched(ANSWERS[url], url)
    for one in documents(page):
        left = redacted(page, erasing(ids=[one.id]))
        assert documents(left) == [other for other in documents(page) if other.id != one.id]
        assert left.body == b""
    assert redacted(page, erasing(SECRET, ids=[OTHER])) == page


def test_a_post_leaves_its_reposts_and_comments_and_their_requests():
    erased = erasing(SECRET, ids=[MID])
    subject = Document(id=MID, posted_at=at(MID_TIME), text=SECRET, author="小禾")
    context = Context(post=subject).encoded
    comments = {"ok": 1, "data": {"data": [comment()]}}
    for page, id_ in (
        (fetched(cards(post(id=OTHER, retweeted_status=post(text=SECRET)))), OTHER),
        (fetched(cards(post(id=OTHER, page_info={"content": SECRET}))), OTHER),
        (fetched(comments, f"{MOBILE}/comments/hotflow?id={MID}", context=context), COMMENT_ID),
    ):
        left = redacted(page, erased)
        assert b"zqxmark" not in encode(left)
        assert documents(left) == [replace(one, quoted="") for one in documents(page)]
        assert [one.id for one in documents(left)] == [id_]
    assert "zqxmark" not in redact_context(context, "", erased)


def test_an_article_leaves_its_page_its_hint_and_the_pages_that_list_it():
    page = fetched(ARTICLE, ARTICLE_URL, "site_article")
    assert documents(redacted(page, erasing(ids=[ARTICLE_URL]))) == []
    assert documents(redacted(page, erasing(before=NOW))) == []
    left = redacted(page, erasing("地铁二号线下月开始试运行"))
    assert (left.body, documents(left)) == (b"", documents(page))
    hint = redact_context(write_hint(Hint("新闻", 5)), ARTICLE_URL, erasing(ids=[ARTICLE_URL]))
    assert read_hint(hint) == Hint("", 5)


@pytest.mark.parametrize("body", [{"new": {"layout": SECRET}}, f"<div><p>{SECRET}</p></div>"])
@pytest.mark.parametrize("readable", [True, False])
def test_a_page_that_cannot_be_read_stays_a_dead_letter(body, readable):
    left = redacted(fetched(body), erasing(SECRET), readable)
    assert b"zqxmark" not in encode(left)
    assert [one.reason for one in parse(left, BEIJING).rejections] == [UNREAD]


@pytest.mark.parametrize("dialect", [Dialect(), Dialect(html=True), Dialect(guarded=True)])
def test_the_other_rows_keep_their_ids_and_lines(dialect):
    own = escape("1<2") if dialect.html else "1<2"
    weibo_cn = f"转发理由:保重\n原始用户: 小禾\n转发内容: {SECRET}"
    page = imported(
        {"when": "2026-08-19 14:30", "data": {"text": SECRET}},
        {"when": "2026-08-19 14:31", "data": {"text": "难过", "original": SECRET}},
        {"when": "2026-08-19 14:32", "data": {"text": f"{own}//@小禾:{SECRET}"}, "likes": 3},
        {"when": "2026-08-19 14:33", "data": {"text": "半个\ud83d"}, "quoted": SECRET},
        *([] if dialect.html else [{"id": BID, "when": MID_TIME, "data": {"text": weibo_cn}}]),
        {"when": "某天", "data": {"text": SECRET}},
        f'{{"text": "{SECRET}"'.encode(),
        {"when": "某天", "data": {"text": "别的死信"}},
        columns={"posted_at": "when", "text": "data.text"},
        dialect=dialect,
    )
    first, *others = documents(page)
    erased = erasing(SECRET, ids=[first.id])
    left = redacted(page, erased)
    assert b"zqxmark" not in encode(left)
    assert documents(left) == list(map(erased.unquoted, others))
    assert parse(left, BEIJING).rejections == parse(page, BEIJING).rejections[-1:]


def test_a_page_of_other_rows_is_left_as_it_is():
    page = imported(row(), row(id="2"), b"not JSON", b"")
    assert redacted(page, erasing(SECRET, ids=[MID], before=at("2020-01-01"))) == page
