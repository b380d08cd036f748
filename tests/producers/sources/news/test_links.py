import pytest

from producers.sources.markup import read_html
from producers.sources.news.links import continues, find_links
from producers.sources.urls import canonical_url, is_endless, section_of
from schemas.messages.crawl import Request
from schemas.settings.sources.sites import SiteRule

SITE = "https://news.example"
MENU = """<a href="/">首页</a><a href="/city/">本市</a><a href="/city/parks">公园</a>
<a href="/sport.html">Local sport</a><a href="/bo/">གསར་འགྱུར་སྤྱི།</a><a href="/login?to=1">登录</a>
<a href="/about-us/">关于我们</a><a href="/opens/"><img src="1.png"></a>
<a href="/opens/">图书馆新馆今天开放</a><a href="/opens/#comments">12</a>"""


def links(path, **rule):
    found = find_links(read_html(MENU), SITE + path, SiteRule(**rule))
    return [(link.url.removeprefix(SITE), link.layout, link.label) for link in found]


@pytest.mark.parametrize("home", ["/", "/cn/index.html"])
def test_a_home_page_leads_to_its_sections(home):
    assert links(home) == [
        ("/city/", "site_list", "本市"),
        ("/city/parks", "site_list", "公园"),
        ("/sport.html", "site_list", "Local sport"),
        ("/bo/", "site_list", "གསར་འགྱུར་སྤྱི།"),
        ("/opens/", "site_article", "图书馆新馆今天开放"),
    ]


def test_a_section_leads_only_to_its_own():
    assert [path for path, _, _ in links("/city/")] == ["/city/parks", "/opens/"]


def test_an_index_file_with_a_headline_is_an_article():
    html = '<a href="/x/index.html">本市图书馆新馆今天正式开放</a><a href="/y/index.html">书评</a>'
    found = find_links(read_html(html), f"{SITE}/", SiteRule())
    assert [link.layout for link in found] == ["site_article", "site_list"]


def test_a_list_pattern_ends_the_guessing():
    assert [path for path, _, _ in links("/", list_pattern="/bo/")] == ["/bo/", "/opens/"]


@pytest.mark.parametrize(
    ("path", "label", "expected"),
    [
        ("/list_2.html", "下一页", True),
        ("/list_2.html", "[2]", True),
        ("/list_2.html", "", True),
        ("/list_2.html", "体育", False),
        ("/sport/", "更多", False),
        ("/list_1.html?page=2", "ཤོག་ངོས།", True),
    ],
)
def test_a_next_page_is_told_from_another_list(path, label, expected):
    link = Request(SITE + path, "site_list", label=label)
    assert continues(f"{SITE}/list_1.html", link) == expected


@pytest.mark.parametrize(
    ("path", "canonical"),
    [
        ("/a;jsessionid=A1?PHPSESSID=1&id=2", "/a?id=2"),
        ("/(S(lit3py55t21z5v55vlm25s55))/a.aspx", "/a.aspx"),
        (f"/a?sid={'4f' * 16}", "/a"),
        ("/a?sid=20260819", "/a?sid=20260819"),
    ],
)
def test_session_ids_are_dropped(path, canonical):
    assert canonical_url(SITE + path) == SITE + canonical


@pytest.mark.parametrize(
    ("path", "expected"),
    [("/a/b/a/b/a/", True), ("/?f=1&f=2&f=3", True), ("/news/12/12/12/news/1", False)],
)
def test_addresses_that_grow(path, expected):
    assert is_endless(SITE + path) == expected


@pytest.mark.parametrize(
    "pages",
    [
        ("/city/", "/city/index_2.html", "/city/page/3", "/city?page=4"),
        ("/node_7.htm", "/node_7_2.htm"),
    ],
)
def test_the_pages_of_a_list_are_one_section(pages):
    assert len({section_of(SITE + path) for path in pages}) == 1
