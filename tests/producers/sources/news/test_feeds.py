import gzip
from random import Random

import pytest

from producers.sources.news.hints import Hint, read_hint
from producers.sources.parsed import Verdict
from schemas.messages.pages import MAX_PAGE_BYTES
from schemas.settings.sources.sites import SiteRule
from tests.support.samples import at, fetch

SITE = "https://news.example"
TIME = at("2026-08-19 09:30")
TITLE = "朱镕基 & 图书馆新馆今天开放"
RSS = """<?xml version="1.0" encoding="{encoding}"?><!-- made by <html> -->
<rss version="2.0" xmlns:atom="http://www.w3.org/2005/Atom"><channel><title>青禾日报的新闻</title>
<link>https://news.example/</link><atom:link rel="self" href="https://news.example/feed"/>
<item><title><![CDATA[<b>朱镕基</b> & 图书馆新馆今天开放]]></title><link> /show?id=1&c=2 </link>
<description>这座城市的新图书馆今天正式向市民开放，读者可以在这里借阅图书。</description>
<pubDate>Wed, 19 Aug 2026 01:30:00 GMT</pubDate></item></channel></rss>"""
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom" xml:base="https://news.example/x/"><entry>
<title type="html">朱镕基&nbsp;&amp;amp; 图书馆新馆今天开放</title><link rel="edit" href="/edit"/>
<link href="../show?id=1&amp;c=2"/><published>2026-08-19T09:30:00+08:00</published>
</entry></feed>"""
RDF = """<rdf:RDF xmlns:rdf="r" xmlns="http://purl.org/rss/1.0/" xmlns:dc="d"><channel/><item>
<title>朱镕基 &#38; 图书馆新馆今天开放</title><link>/show?id=1&amp;c=2</link>
<dc:date>2026-08-19 09:30:00</dc:date></item></rdf:RDF>"""
NEWS = """<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:n="n" xmlns:i="i"><url>
<i:image><i:loc>/1.png</i:loc></i:image><loc>https://news.example/show?id=1&amp;c=2</loc><n:news>
<n:publication_date>2026-08-19T01:30:00Z</n:publication_date>
<n:title>朱镕基 &amp; 图书馆新馆今天开放</n:title></n:news></url></urlset>"""


def read(body, layout="site_list", **fields):
    return fetch(body, f"{SITE}/any.html", layout, **fields)


def paths(body, **fields):
    return [(link.url.removeprefix(SITE), link.layout) for link in read(body, **fields).requests]


def urlset(*entries):
    urls = (f"<url><loc>{path}</loc><lastmod>{time}</lastmod></url>" for path, time in entries)
    return f"<urlset>{''.join(urls)}</urlset>"


@pytest.mark.parametrize(
    "body",
    [
        b"\n" + RSS.format(encoding="utf-8").encode(),
        RSS.format(encoding="utf-8").encode("utf-8-sig"),
        RSS.format(encoding="gb2312").encode("gbk"),
        RSS.format(encoding="utf-16").encode("utf-16"),
        ATOM,
        RDF,
        NEWS,
        gzip.compress(NEWS.encode()),
    ],
    ids=["RSS", "marked", "GBK", "UTF-16", "Atom", "RDF", "news sitemap", "gzip"],
)
def test_every_format_gives_the_same_entry(body):
    (link,) = read(body).requests
    assert (link.url, link.layout) == (f"{SITE}/show?c=2&id=1", "site_article")
    assert (link.label, link.changed_at) == (TITLE, TIME)
    assert read_hint(link.context) == Hint(TITLE, TIME)


def test_a_change_is_no_time_of_publication():
    (link,) = read(ATOM.replace("published", "updated"), "site_article").requests
    assert (link.changed_at, read_hint(link.context).posted_at) == (TIME, None)


@pytest.mark.parametrize(("permanent", "count"), [("true", 1), ("false", 0)])
def test_a_guid_stands_in_for_a_link(permanent, count):
    item = f'<item><guid isPermaLink="{permanent}">{SITE}/a/1</guid></item>'
    assert len(paths(f"<rss><channel>{item}</channel></rss>")) == count


def test_an_index_gives_lists():
    body = "<sitemapindex><sitemap><loc>/s.xml.gz</loc></sitemap></sitemapindex>"
    assert paths(body, rule=SiteRule(article_pattern="/a/")) == [("/s.xml.gz", "site_list")]


def test_a_sitemap_gives_its_articles_newest_first():
    others = [(path, "") for path in ("/", "/about", "/tag/tea/", "/1.pdf", "javascript:go()")]
    body = urlset(("/a/1", "2026-08-01"), *others, ("/tea/index.html", "2026-08-02"))
    assert paths(body) == [("/tea/index.html", "site_article"), ("/a/1", "site_article")]
    assert paths(body, rule=SiteRule(article_pattern="/a/")) == [("/a/1", "site_article")]


def test_a_sitemap_that_stamps_every_page_states_no_change():
    body = urlset(*((f"/a/{n}", "2026-08-19T09:30:00") for n in range(20)))
    assert {link.changed_at for link in read(body).requests} == {None}


def test_entities_are_never_expanded(tmp_path):
    (tmp_path / "own.txt").write_text("leaked")
    nested = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    outside = f'<!ENTITY file SYSTEM "{(tmp_path / "own.txt").as_uri()}">'
    item = "<item><title>&e9;&file;</title><link>/a/1</link></item>"
    body = f'<!DOCTYPE rss [<!ENTITY e0 "ha">{nested}{outside}]><rss>{item}</rss>'
    assert [link.label for link in read(body).requests] == ["&e9;&file;"]


@pytest.mark.parametrize(
    ("body", "detail"),
    [
        (gzip.compress(b"<urlset>" + b" " * MAX_PAGE_BYTES, 1), "too large: the limit is 8 MiB"),
        (gzip.compress(NEWS.encode())[:-20], "broken gzip: it is cut short"),
        (NEWS[:-20], "broken feed: <urlset> never ends"),
    ],
    ids=["large", "cut gzip", "cut"],
)
def test_refusals(body, detail):
    parsed = read(body)
    assert parsed.verdict == Verdict.UNRECOGNISED
    assert parsed.detail.startswith(detail)


def test_a_damaged_feed_never_raises():
    random, found = Random(1), 0
    patches = ["", "<", "&#0;", "&#xd800;", "]]>", "<![CDATA[", "\x01", '"', "http://[", "<x:", "&"]
    for _ in range(600):
        body = random.choice([RSS, ATOM, RDF, NEWS])
        for _ in range(3):
            cut = random.randrange(len(body))
            body = body[:cut] + random.choice(patches) + body[cut + random.choice([0, 9]) :]
        found += len(read(body).requests)
    assert found > 100
