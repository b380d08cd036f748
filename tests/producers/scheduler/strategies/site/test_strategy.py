from datetime import UTC, datetime

import pytest
from msgspec.structs import replace

from producers.crawler.fetcher import Response
from tests.producers.scheduler.rig import BASE, START
from tests.producers.scheduler.site_rig import RULE, Visitor, articles, page, story


def sitemap(*paths, root="urlset", changed=None):
    tag = "url" if root == "urlset" else "sitemap"
    times = {path: datetime.fromtimestamp(at, UTC) for path, at in (changed or {}).items()}
    entries = (
        f"<{tag}><loc>{path}</loc><lastmod>{times.get(path, '')}</lastmod></{tag}>"
        for path in paths
    )
    return f"<{root}>{''.join(entries)}</{root}>"


def feed(*links):
    items = "".join(f"<item><title>题</title><link>{link}</link></item>" for link in links)
    return f"<rss><channel>{items}</channel></rss>"


def numbered(newest, pages):
    """Three articles a page, newest first, with no pager."""
    tops = zip(range(1, pages + 1), range(newest, 0, -3), strict=False)
    return {f"/list/{number}": page(top, top - 1, top - 2) for number, top in tops}


def test_an_unchanged_index_hides_no_sitemap_that_changed(database):
    pages = {"/": sitemap("/s.xml", root="sitemapindex"), "/s.xml": sitemap("/a/1.html")}
    visitor = Visitor(database, pages)
    assert visitor.poll() == ["/", "/s.xml", "/a/1.html"]
    pages["/s.xml"] = sitemap("/a/1.html", "/a/2.html")
    assert (visitor.poll(), visitor.unchanged) == (["/", "/s.xml", "/a/2.html"], ["/"])


def test_an_index_beyond_max_depth_says_so(database):
    visitor = Visitor(database, {"/": sitemap("/s.xml", root="sitemapindex")}, max_depth=1)
    assert visitor.poll() == ["/"]
    assert "Raise max_depth" in visitor.rig.source.advice


def test_an_unchanged_feed_hides_no_article_that_failed(database):
    pages = {"/": feed("/a/1.html"), "/a/1.html": 500}
    visitor = Visitor(database, pages)
    visitor.poll()
    assert not visitor.is_whole
    del pages["/a/1.html"]
    assert (visitor.poll(), visitor.unchanged) == (["/", "/a/1.html"], ["/"])
    assert visitor.is_whole


def test_a_stated_change_refetches_its_article_whole(database):
    both = "/a/1.html", "/a/2.html"
    pages = {"/": sitemap(*both, changed=dict.fromkeys(both, START - 90))}
    visitor = Visitor(database, pages)
    visitor.poll()
    pages["/"] = sitemap(*both, changed={both[0]: START - 90, both[1]: START - 60})
    assert (articles(visitor.poll()), visitor.unchanged) == ([2], [])
    pages["/"] = sitemap(*both, changed={both[0]: START + 10**8, both[1]: START - 60})
    assert articles(visitor.poll()) == []


def test_a_feed_on_another_host_says_what_to_allow(database):
    elsewhere = "http://127.0.0.1:2/a/1.html"
    visitor = Visitor(database, {"/": feed(elsewhere)})
    for _ in range(2):
        assert visitor.poll() == ["/"]
        assert 'other_hosts = ["127.0.0.1:2"]' in visitor.rig.source.advice
        assert not visitor.is_whole
    visitor.restart(other_hosts=("127.0.0.1:2",))
    assert visitor.poll() == ["/", elsewhere]
    assert visitor.is_whole


@pytest.mark.parametrize("way", ["links", "markers", "redirects"])
def test_a_list_whose_articles_are_on_another_host_says_what_to_allow(database, way):
    moved = {f"/a/{n}.html": f"http://127.0.0.1:2/a/10000{n}.html" for n in range(3)}
    pages = {"/": page(*moved.values()), **dict.fromkeys(moved.values(), story())}
    if way == "redirects":
        pages |= {old: Response(301, {"location": new}, b"") for old, new in moved.items()}
        pages["/"] = page(*moved)
    rule = replace(RULE, link_start='href="', link_end='"') if way == "markers" else RULE
    visitor = Visitor(database, pages, rule=rule)
    assert not set(visitor.poll()) & set(moved.values())
    assert 'other_hosts = ["127.0.0.1:2"]' in visitor.rig.source.advice
    visitor.restart(other_hosts=("127.0.0.1:2",))
    visitor.poll()
    assert (visitor.documents, visitor.rig.source.advice) == (list(moved.values()), "")


@pytest.mark.parametrize(("own", "elsewhere"), [(0, 2), (5, 5)])
def test_some_links_to_another_host_are_usual(database, own, elsewhere):
    links = [*range(own), *(f"http://127.0.0.1:2/a/{n}.html" for n in range(elsewhere))]
    visitor = Visitor(database, {"/": page(本市="/city/"), "/city/": page(*links)})
    assert len(visitor.poll()) == 2 + own
    assert (visitor.rig.source.advice, visitor.rig.gaps) == ("", [])


def test_an_empty_feed_is_no_gap_and_an_empty_start_page_stays_one(database):
    pages = {"/": feed()}
    visitor = Visitor(database, pages)
    visitor.poll()
    assert visitor.is_whole
    pages["/"] = "<p>无</p>"
    visitor.poll()
    visitor.poll()
    assert not visitor.is_whole


def test_a_feed_that_was_renewed_whole_may_have_dropped_entries(database):
    pages = {"/": feed(*(f"/a/{n}.html" for n in range(10)))}
    visitor = Visitor(database, pages)
    visitor.poll()
    pages["/"] = feed(*(f"/a/{n}.html" for n in range(9, 19)))
    visitor.poll()
    assert visitor.rig.gaps == []
    pages["/"] = feed(*(f"/a/{n}.html" for n in range(30, 40)))
    visitor.poll()
    assert [gap.reason for gap in visitor.rig.gaps] == ["the list was cut short"]


def test_a_list_is_read_as_often_as_it_changes(database):
    pages = {"/": page(要闻="/busy/", 书评="/quiet/"), "/quiet/": page(0)}
    visitor, readings = Visitor(database, pages), {"/busy/": [], "/quiet/": []}
    for number in range(1, 33):
        pages["/busy/"] = page(number, number - 1)
        pages["/quiet/"] = page(0, 100) if number > 25 else page(0)
        for path in set(visitor.poll()) & set(readings):
            readings[path].append(number)
    assert readings["/busy/"] == list(range(1, 33))
    assert readings["/quiet/"] == [1, 2, 3, 5, 8, 13, 20, 28, 29, 30, 32]


def test_a_sidebar_of_the_latest_does_not_reopen_the_archive(database):
    def pages(path):
        if path != "/" and not path.startswith("/?page="):
            return None
        number = int(path[7:] or 1)
        own = range(100 * number, 100 * number + 3)
        return page(latest, *own, *[f"/?page={number + 1}"] * (number < 9))

    latest, visitor = 1, Visitor(database, pages, max_depth=20)
    assert len(visitor.poll()) == 9 + 28
    latest = 2
    assert sorted(visitor.poll()) == ["/", "/?page=2", "/a/2.html"]


def test_articles_are_revisited_in_turn_and_conditionally(database, monkeypatch):
    monkeypatch.setattr("producers.scheduler.strategies.site.strategy.REVISITED_ARTICLES", 2)
    visitor = Visitor(database, {"/": page(1, 2, 3)}, revisit_seconds=600)
    assert [articles(visitor.poll()) for _ in range(5)] == [[1, 2, 3], [], [], [1, 2], [3]]
    assert visitor.unchanged == ["/", "/a/3.html"]


def test_a_range_is_read_whole_once_and_then_as_far_as_it_is_new(database):
    visitor = Visitor(database, numbered(90, 30), ["/list/{page}"], last_page=30, max_depth=1)
    assert len(visitor.poll()) == 30 + 90
    visitor.pages = numbered(96, 30)
    asked = visitor.poll()
    assert sorted(articles(asked)) == list(range(91, 97))
    assert len(asked) - 6 == 4  # two new pages, a known one, and the last
    assert visitor.rig.gaps == []


def test_an_unreadable_page_of_a_range_is_a_gap_until_the_rule_reads_it(database):
    pages = numbered(9, 3)
    pages["/list/2"] = pages["/list/2"].encode() + "半个字".encode()[:-1] + b"<p>\xff"
    rule = replace(RULE, encoding="utf-8")
    visitor = Visitor(database, pages, ["/list/{page}"], last_page=3, rule=rule)
    assert len(articles(visitor.poll())) == 6
    assert "/list/2 could not be read: encoding" in visitor.rig.source.advice
    assert not visitor.is_whole
    visitor.restart(rule=replace(rule, force_encoding=True))
    assert articles(visitor.poll()) == [6, 5, 4]


@pytest.mark.parametrize("end", [404, " ", "没有更多了", page("https://other.example/a/1.html")])
def test_a_range_may_end_before_its_last_page(database, end):
    pages = {f"/list/{number}": end for number in range(500)} | numbered(9, 3)
    visitor = Visitor(database, pages, ["/list/{page}"], last_page=500)
    asked = visitor.poll()
    assert (len(articles(asked)), len(asked) - 9, visitor.rig.gaps) == (9, 10, [])
    assert visitor.poll() == ["/list/1"]


def test_a_start_that_was_once_an_article_is_read_as_a_list(database):
    visitor = Visitor(database, {"/": page(1)})
    visitor.poll()
    visitor.pages = {"/a/1.html": page(2)}
    visitor.restart(start_urls=(f"{BASE}/a/1.html",))
    assert visitor.poll() == ["/a/1.html", "/a/2.html"]
