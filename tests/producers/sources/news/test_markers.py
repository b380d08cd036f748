import pytest

from producers.sources.parsed import Verdict
from schemas.settings.sources.sites import SiteRule
from tests.support.samples import ARTICLE, ARTICLE_URL, PARAGRAPHS, at, fetch, only

LIST = """<a href="/about.html">关于</a><ul class="news">
<li><a class="t" href="/n/one.html?id=1&amp;copy=2"><b>新馆</b>开放</a></li>
<li><a class="t" href="/n/two.html">地铁试运行</a></li></ul><a href="?page=2">下一页</a>"""
LINKS = ["https://news.example/n/one.html?copy=2&id=1", "https://news.example/n/two.html"]


def read(html, layout="site_article", **rule):
    return fetch(html, ARTICLE_URL, layout, rule=SiteRule(**rule))


def test_every_field_by_markers():
    document = only(
        read(
            ARTICLE,
            title_start="<title>",
            title_end="新馆",
            date_start='content="',
            date_end='"',
            author_start="来源：",
            author_end="</div>",
            body_start="</p>",
            body_end="</div>",
        )
    )
    assert (document.title, document.author) == ("图书馆", "青禾日报")
    assert (document.posted_at, document.text) == (
        at("2026-08-19 09:30"),
        "\n".join(PARAGRAPHS[1:]),
    )


@pytest.mark.parametrize(
    "start",
    [
        '<div class="text">',
        "  <DIV  class='text'>\r\n",
        "&lt;div class=&quot;text&quot;&gt;",
        '</span></div><div class="text">\r\n\t<p>',
        '<div class="te',
    ],
)
def test_a_marker_as_people_copy_it(start):
    assert only(read(ARTICLE, body_start=start, body_end="</div>")).text == "\n".join(PARAGRAPHS)


def test_a_date_is_the_first_stretch_that_holds_one():
    document = only(
        read(f"<i>本报讯</i><i>2020-01-02</i>{ARTICLE}", date_start="<i>", date_end="</i>")
    )
    assert document.posted_at == at("2020-01-02")


def test_every_field_that_fails_is_named():
    markers = {"title": ("<h2>", "</h2>"), "date": ("<h1>", "</h1>"), "body": ("<p>", "<hr>")}
    rule = {
        f"{k}_{side}": v[at] for k, v in markers.items() for at, side in enumerate(("start", "end"))
    }
    parsed = read(ARTICLE, **rule)
    assert parsed.verdict == Verdict.UNRECOGNISED
    assert parsed.detail.split("; ") == [
        "title: the start marker '<h2>' is not on this page",
        "date: '图书馆新馆开放' holds no readable date",
        "body: the end marker '<hr>' does not follow the start marker",
    ]


@pytest.mark.parametrize(
    ("start", "end"),
    [
        ('class="t" href="', '"'),
        ("<li>", "</li>"),
        ('<ul class="news">', "</ul>"),
        ("/n/", ".html"),
    ],
)
def test_link_markers_around_an_address_an_item_or_the_list(start, end):
    requests = read(LIST, "site_list", link_start=start, link_end=end).requests
    assert [(link.url, link.label) for link in requests] == [
        (LINKS[0], "新馆开放"),
        (LINKS[1], "地铁试运行"),
    ]
    assert {link.layout for link in requests} == {"site_article"}


def test_patterns_narrow_the_marked_links_and_add_lists():
    rule = {
        "link_start": 'href="',
        "link_end": '"',
        "article_pattern": "two",
        "list_pattern": "page=",
    }
    assert [(link.url, link.layout) for link in read(LIST, "site_list", **rule).requests] == [
        (LINKS[1], "site_article"),
        (f"{ARTICLE_URL}?page=2", "site_list"),
    ]


def test_link_markers_read_json():
    body = r'[{"url":"\/n\/two.html"}, {"url":"https://other.example/1.html"}]'
    requests = read(body, "site_list", link_start='"url":"', link_end='"').requests
    assert [link.url for link in requests] == [LINKS[1], "https://other.example/1.html"]
