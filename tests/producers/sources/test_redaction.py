"""What is left of a page, a request or a quotation once a document is erased."""

import json
from html import escape

import pytest
from msgspec.structs import replace

from producers.sources.erased import Erased, digests_matching, digests_of
from producers.sources.news.hints import Hint, read_hint, write_hint
from producers.sources.parsing import parse
from producers.sources.redaction.contexts import redact_context
from producers.sources.redaction.pages import UNREAD, Redactor
from producers.sources.weibo.context import Context
from producers.sources.weibo.listing import QUOTED_CHARACTERS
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
WARNING = LONG[:100]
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
        (f"{SECRET}\n第二行", f"{SECRET}\n第二行", ""),
        (f"{SECRET}//@阿青:原话", f"{SECRET}//@阿青:原话\n最初的话", "//@阿青:原话\n最初的话"),
        (LONG * 9, (LONG * 9)[:QUOTED_CHARACTERS], ""),
        (f"{WARNING}东城区蓝色", f"{WARNING}西城区红色，地铁停运", None),
        ("晚安", "今天加班到十点\n晚安", None),
        (SECRET, f"{SECRET}\n这是谣言", None),
        ("#图书馆新馆今天开放#", "#图书馆新馆今天开放#\n人太多了", None),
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


def test_a_comment_loses_either_of_the_two_posts_that_it_quotes():
    hashtag = "#市图书馆新馆今天正式开放#"
    erased, url = erasing(f"{SECRET}\n第二行", "晚安", hashtag), "https://m.example/1?cid=2"
    assert erased.quoted_by(url, f"转给大家\n{SECRET}\n第二行") == "转给大家"
    assert erased.quoted_by(url, f"{SECRET}\n第二行\n最初的话") == "最初的话"
    for other in "今天加班到十点\n晚安", f"{hashtag}\n人太多了":
        assert erased.quoted_by(url, other) == other


def test_the_words_after_a_link_and_other_peoples_short_links_stay():
    erased = erasing(LONG, "哈哈哈哈哈哈哈哈")
    later = "\n记者随后采访了馆长。\n馆长表示将增开入口。"
    assert erased.own_text(f"网友发帖称//@小王：{LONG}{later}") == f"网友发帖称{later}"
    chain = "笑死//@乙:哈哈哈哈哈哈哈哈[doge]//@丙:看这个"
    assert erased.own_text(chain) == erased.quotation(chain) == chain


def test_a_quotation_of_a_surviving_text_stays_however_it_is_cut():
    other = f"{LONG}别的结尾"
    digests = {*digests_of("", LONG), *digests_of("", f"{LONG[:140]}...全文")}
    erased = Erased(digests=sorted(digests - set(digests_matching("", other))))
    for quotation in other, f"{other[:60]}…":
        assert erased.quotation(quotation) == quotation
    assert erased.quotation(LONG) == ""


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


def test_an_article_leaves_its_page_and_its_hint():
    page = fetched(ARTICLE, ARTICLE_URL, "site_article")
    assert documents(redacted(page, erasing(ids=[ARTICLE_URL]))) == []
    assert documents(redacted(page, erasing(before=NOW))) == []
    hint = redact_context(write_hint(Hint("新闻", 5)), ARTICLE_URL, erasing(ids=[ARTICLE_URL]))
    assert read_hint(hint) == Hint("", 5)


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030"])
def test_another_article_loses_only_the_headline_and_teaser_in_its_sidebar(encoding):
    def page(headline, teaser):
        aside = f'<aside><a title="{headline}">{headline}</a><p>{teaser}</p></aside></body>'
        markup = ARTICLE.replace("</body>", aside).replace(
            "<head>", f"<head><meta charset={encoding}>"
        )
        return replace(fetched("", ARTICLE_URL, "site_article"), body=markup.encode(encoding))

    erased = erasing(SECRET, LONG)
    assert redacted(page(SECRET, LONG[:50]), erased) == page("", "")
    # A text in several pieces cannot be cut out with certainty.
    left = redacted(page(SECRET, f"{LONG[:170]}</p><p>{LONG[170:]}"), erased)
    assert (left.body, documents(left)) == (b"", documents(page("", "")))


def test_an_article_whose_own_words_include_the_text_keeps_its_page():
    page = fetched(
        ARTICLE.replace("<script>", f"<p>{SECRET}</p><script>"), ARTICLE_URL, "site_article"
    )
    assert SECRET in documents(page)[0].text
    assert redacted(page, erasing(SECRET)) == page


def test_a_feed_that_words_an_erased_article_differently_is_emptied():
    item = f"<title>张三丰患病</title><link>{ARTICLE_URL}</link><description>zqxmark</description>"
    page = fetched(f"<rss><item>{item}</item></rss>", f"{ARTICLE_URL}/feed", "site_list")
    assert redacted(page, erasing(SECRET, ids=[OTHER])) == page
    assert b"zqxmark" not in encode(redacted(page, erasing(SECRET, ids=[ARTICLE_URL])))


@pytest.mark.parametrize("readable", [True, False])
@pytest.mark.parametrize(
    ("url", "layout", "id_"),
    [
        (ARTICLE_URL, "site_article", ARTICLE_URL),
        (f"{MOBILE}/statuses/show?id={MID}", "weibo", MID),
    ],
)
def test_a_page_that_cannot_be_read_is_emptied_only_if_it_is_erased(url, layout, id_, readable):
    page = fetched(f'<script>sidebar = ["{SECRET}"]</script>', url, layout)
    assert redacted(page, erasing(SECRET, ids=[OTHER]), readable) == page
    assert Redactor(erasing(SECRET), Settings().analysis).is_pending(page, readable)
    left = redacted(page, erasing(SECRET, ids=[id_]), readable)
    assert b"zqxmark" not in encode(left)
    assert not Redactor(erasing(SECRET), Settings().analysis).is_pending(left, readable)
    assert readable or [one.reason for one in parse(left, BEIJING).rejections] == [UNREAD]


@pytest.mark.parametrize("dialect", [Dialect(), Dialect(html=True)])
def test_a_page_that_crashed_keeps_its_reposts_and_loses_its_early_rows(dialect):
    page = imported(
        {"posted_at": "2025-03-01 12:00", "text": f"我的看法//@小禾:{SECRET}", "quoted": SECRET},
        {"posted_at": "2020-03-01 12:00", "text": "旧帖子"},
        {"posted_at": "某天", "text": "死信的看法", "quoted": SECRET},
        dialect=dialect,
    )
    left = redacted(page, erasing(SECRET, before=at("2023-01-01")), readable=False)
    assert documents(left) == [replace(documents(page)[0], text="我的看法", quoted="")]
    assert b"zqxmark" not in left.body
    assert "死信的看法" in left.body.decode()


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
    items = [[one.item for one in parse(each, BEIJING).rejections] for each in (page, left)]
    assert items[1] == items[0][1:]


@pytest.mark.parametrize(
    "cell", [{"quoted": {"text": SECRET}}, {"comments": [SECRET]}, {"author": [{"bio": SECRET}]}]
)
def test_a_list_or_an_object_in_a_column_that_is_read_loses_the_text(cell):
    page = imported(row() | cell)
    left = redacted(page, erasing(SECRET, ids=[OTHER]))
    assert b"zqxmark" not in encode(left)
    assert documents(left) == documents(page)


def test_a_page_of_other_rows_is_left_as_it_is():
    page = imported(row(), row(id="2"), b"not JSON", b"")
    assert redacted(page, erasing(SECRET, ids=[MID], before=at("2020-01-01"))) == page
