import pytest
from msgspec.structs import replace

from producers.sources.markup import MAX_TAGS
from producers.sources.parsed import Verdict
from producers.sources.parsing import layout_of, parse
from schemas.messages.documents import Document
from schemas.messages.pages import FetchedPage
from schemas.settings.sources.sites import SiteRule
from tests.support.samples import ARTICLE, ARTICLE_URL, BEIJING, NOW, PARAGRAPHS, at, fetch, only

RULE = SiteRule(title="h1", date=".byline", author=".by", body=".text")
LIST = """<a href="/a/100001.html?utm_source=x#top">图书馆新馆开放</a>
<a href="../a/100001.html">同一篇</a> <a href="//www.news.example/a/100002.html">另一篇</a>
<a href="https://other.example/a/100003.html">别的网站</a> <a href="/files/100004.pdf">附件</a>
<a href="https://other.example/city/?page=2">别处</a>
<a href="javascript:go()">脚本</a> <a href="/about">关于</a> <a href="?page=2">下一页</a>"""


def article(html=ARTICLE, rule=None, url=ARTICLE_URL, **fields):
    return fetch(html, url, "site_article", rule=rule, **fields)


def links(rule=None):
    parsed = fetch(LIST, "https://news.example/city/", "site_list", rule=rule)
    assert parsed.documents == []
    return [(request.url, request.layout) for request in parsed.requests]


def test_an_article_by_rule():
    assert only(article(rule=RULE)) == Document(
        id=ARTICLE_URL,
        platform="news",
        posted_at=at("2026-08-19 09:30"),
        fetched_at=NOW,
        article=True,
        author="青禾日报",
        title="图书馆新馆开放",
        text="\n".join(PARAGRAPHS),
        url=ARTICLE_URL,
    )


def test_an_article_that_need_not_be_dated_is_otherwise_the_same():
    page = FetchedPage(
        source="s", layout="site_article", url=ARTICLE_URL, fetched_at=NOW, body=ARTICLE.encode()
    )
    dated = only(parse(page, BEIJING))
    assert dated.posted_at is not None
    assert only(parse(page, BEIJING, dated=False)) == replace(dated, posted_at=None)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gb18030"])
def test_an_article_with_no_rule(encoding):
    document = only(article(ARTICLE.encode(encoding)))
    assert (document.title, document.posted_at) == ("图书馆新馆开放", at("2026-08-19 09:30"))
    assert "\n".join(PARAGRAPHS) in document.text
    assert "地铁" not in document.text


def test_an_undated_article_is_kept_undated():
    html = f"<html><body><article><p>{''.join(PARAGRAPHS)}</p></article><p>© 2020</p></body></html>"
    assert only(article(html)).posted_at is None


def test_a_mended_rule_overrides_the_one_that_the_page_carries():
    page = FetchedPage(
        source="s",
        layout="site_article",
        url=ARTICLE_URL,
        fetched_at=NOW,
        body=ARTICLE.encode(),
        rule=replace(RULE, body=".gone"),
    )
    assert only(parse(page, BEIJING, RULE)).text == "\n".join(PARAGRAPHS)


@pytest.mark.parametrize(
    ("change", "detail"),
    [
        ({"body": ".gone"}, "body: the selector '.gone' finds no text"),
        ({"title": "h1[["}, "title: 'h1[[' is not a valid CSS selector"),
        ({"date": "h1"}, "date: '图书馆新馆开放' holds no readable date"),
    ],
)
def test_a_failing_rule_names_its_field(change, detail):
    parsed = article(rule=replace(RULE, **change))
    assert parsed.verdict == Verdict.UNRECOGNISED
    assert parsed.detail.startswith(detail)


@pytest.mark.parametrize(
    ("declared", "own"),
    [
        ("/a/100009.html", "https://news.example/a/100009.html"),
        ("/", ARTICLE_URL),
        ("https://other.example/a/100009.html", ARTICLE_URL),
    ],
)
def test_a_declared_address_counts_only_for_an_article_of_the_same_site(declared, own):
    html = ARTICLE.replace("<head>", f'<head><link rel="canonical" href="{declared}">')
    assert only(article(html, RULE, f"{ARTICLE_URL}?spm=1#top")).id == own


def test_links_with_no_rule():
    assert links() == [
        (ARTICLE_URL, "site_article"),
        ("https://www.news.example/a/100002.html", "site_article"),
        ("https://other.example/a/100003.html", "site_article"),
        ("https://news.example/city/?page=2", "site_list"),
    ]


def test_links_by_rule():
    assert links(SiteRule(article_pattern="100001", list_pattern="about")) == [
        (ARTICLE_URL, "site_article"),
        ("https://news.example/about", "site_list"),
    ]


@pytest.mark.parametrize(
    ("body", "status", "verdict", "detail"),
    [
        (ARTICLE, 429, Verdict.THROTTLED, "HTTP 429"),
        (ARTICLE, 404, Verdict.UNRECOGNISED, "HTTP 404"),
        ("", 200, Verdict.UNRECOGNISED, "the page is empty"),
        ("<div>" * (MAX_TAGS + 1), 200, Verdict.UNRECOGNISED, "too many tags: the limit is 50,000"),
    ],
    ids=["throttled", "missing", "empty", "deep"],
)
@pytest.mark.parametrize("layout", ["site_list", "site_article"])
def test_failures(layout, body, status, verdict, detail):
    parsed = fetch(body, ARTICLE_URL, layout, status=status)
    assert (parsed.verdict, parsed.detail, parsed.documents) == (verdict, detail, [])


@pytest.mark.parametrize(
    ("url", "rule", "layout"),
    [
        ("http://127.0.0.1:8000/api/container/getIndex?containerid=1", {}, "weibo"),
        ("https://news.example/city/", {}, "site_list"),
        ("https://news.example/city/index_2.html", {}, "site_list"),
        ("https://news.example/library-opens/", {}, "site_article"),
        ("https://news.example/latest", {"list_pattern": "latest"}, "site_list"),
        ("https://news.example/city/", {"article_pattern": "city"}, "site_article"),
    ],
)
def test_an_address_picks_the_layout(url, rule, layout):
    assert layout_of(url, SiteRule(**rule)) == layout
