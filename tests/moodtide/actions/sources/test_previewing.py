"""Every request goes to a server of the test's own."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import pairwise
from threading import Event

import pytest
from msgspec.structs import replace

from moodtide.actions.sources import previewing
from moodtide.actions.sources.previewing import Previewer, site_to_try
from producers.crawler import fetcher, reach
from schemas.settings.project import Settings
from schemas.settings.web import WebSettings
from tests.producers.crawler.test_fetcher import Names
from tests.support.loopback import serving, wait_for
from tests.support.newsroom import TEXT, answering, feed, front

OPEN = Settings(web=WebSettings(private_addresses=True))


@pytest.fixture(scope="module")
def previewer():
    with Previewer.open() as previewer:
        yield previewer


@pytest.fixture
def serve():
    with ExitStack() as stack:
        yield lambda pages, **where: stack.enter_context(serving(answering(pages), **where))


@pytest.fixture
def look(previewer):
    def look(address, settings=OPEN, **changes):
        site = replace(site_to_try(settings, address), **{"pause_seconds": 0} | changes)
        return previewer.preview(settings, site)

    return look


def test_a_site_gives_a_few_articles_its_feed_and_what_robots_forbid_at_its_pace(serve, look):
    rules = "User-agent: *\nDisallow: /article/2\nCrawl-delay: 0.2"
    site = serve({"/": front("/?page=2", *range(1, 20)), "/robots.txt": rules})
    seen = look(site.url)
    assert (seen.kind, seen.title, seen.trouble, seen.listed) == ("site", "晨报", None, 18)
    assert [(one.url, one.title) for one in seen.feeds] == [(f"{site.url}/rss.xml", "要闻")]
    assert (seen.forbidden_urls, seen.pause_seconds) == ([f"{site.url}/article/2.html"], 0.2)
    assert [one.title for one in seen.articles] == ["第1篇", "第3篇", "第4篇"]
    assert seen.articles[0].posted_at.isoformat() == "2026-08-19T09:30:00+08:00"
    assert seen.articles[0].opening.startswith(TEXT)
    assert site.paths == ["/robots.txt", "/", *(f"/article/{n}.html" for n in (1, 3, 4))]
    assert all(b - a >= 0.2 for (a, *_), (b, *_) in pairwise(site.requests))
    assert site.requests[0][2]["User-Agent"].startswith("Moodtide/")


def test_a_feed_brings_the_host_of_its_articles_along_but_never_weibo(serve, look):
    paper = serve({})
    urls = [f"{paper.url}/article/1.html", "https://weibo.com/1/AbCdEfGhI"]
    site = serve({"/rss.xml": feed(*urls)})
    seen = look(f"{site.url}/rss.xml")
    assert (seen.kind, seen.title, seen.listed, seen.elsewhere) == ("feed", "晨报要闻", 1, 1)
    assert seen.other_hosts == [paper.url.removeprefix("http://")]
    assert [one.title for one in seen.articles] == ["第1篇"]
    assert site.paths == ["/robots.txt", "/rss.xml"]
    assert paper.paths == ["/robots.txt", "/article/1.html"]


def test_an_index_of_sitemaps_is_followed_to_its_articles(serve, look):
    site = serve(
        {
            "/map": "<sitemapindex><sitemap><loc>/part</loc></sitemap></sitemapindex>",
            "/part": "<urlset><url><loc>/article/7.html</loc></url></urlset>",
        }
    )
    seen = look(f"{site.url}/map")
    assert (seen.kind, [one.title for one in seen.articles]) == ("sitemap", ["第7篇"])


@pytest.mark.long
@pytest.mark.parametrize(
    ("pages", "trouble", "requests"),
    [
        ({}, "missing", 2),
        ({"/": (403, {}, "")}, "refused", 2),
        ({"/robots.txt": (500, {}, "")}, "unreachable", 1),
        ({"/robots.txt": "User-agent: *\nDisallow: /"}, "forbidden", 1),
        ({"/robots.txt": "User-agent: *\nCrawl-delay: 600"}, "slow", 1),
        ({"/": "<div id=app></div>"}, "no_links", 2),
        ({"/": front(*(f"/news/{n}.html" for n in range(30)))}, "missing", 7),
        ({"/": (302, {"Location": "https://m.weibo.cn/"}, "")}, "elsewhere", 2),
    ],
)
def test_it_says_why_nothing_would_be_read(serve, look, pages, trouble, requests):
    site = serve(pages)
    seen = look(site.url)
    assert (seen.trouble, seen.articles, len(site.requests)) == (trouble, [], requests)


def test_a_wait_that_a_host_asks_for_outlasts_the_preview(serve, look):
    site = serve({"/robots.txt": (429, {"Retry-After": "3600"}, "")})
    assert [look(site.url).trouble for _ in range(2)] == ["refused"] * 2
    assert len(site.requests) == 1


def test_a_site_that_never_answers_is_left_at_the_deadline_or_for_the_next(look, monkeypatch):
    ended = Event()
    with serving(lambda _: ended.wait(60) and "") as site, ThreadPoolExecutor(1) as pool:
        first = pool.submit(look, site.url)
        wait_for(lambda: site.requests)
        monkeypatch.setattr(previewing, "MOST_SECONDS", 0.3)
        assert (look(site.url).trouble, first.result().trouble) == ("slow", "slow")
        ended.set()


def test_the_settings_can_allow_an_intranets_name(serve, look, monkeypatch):
    monkeypatch.setattr(previewing.aiohttp, "ThreadedResolver", lambda: Names("127.0.0.1"))
    site = serve({"/": front(1)})
    assert look(f"http://news.example:{site.server_port}/").listed == 1


class TestTheGuard:
    """127.0.0.1 passes for public here, and a second server of ours stands for the intranet."""

    @pytest.fixture
    def inside(self, serve, monkeypatch):
        for module in (reach, fetcher):
            monkeypatch.setattr(module, "is_public", lambda host: host == "127.0.0.1")
        try:
            inside = serve({"/": front(1)}, host="127.0.0.2")
        except OSError:
            pytest.skip("this system has only one loopback address")
        yield inside
        assert inside.requests == []

    @pytest.mark.parametrize("way", ["redirect", "robots", "link", "sitemap"])
    def test_no_way_leads_inside_even_with_the_host_listed(self, serve, look, inside, way):
        moved = (302, {"Location": f"{inside.url}/"}, "")
        index = f"<sitemapindex><sitemap><loc>{inside.url}/</loc></sitemap></sitemapindex>"
        site = serve(
            {
                "redirect": {"/": moved},
                "robots": {"/robots.txt": moved},
                "link": {"/": front(f"{inside.url}/article/1.html")},
                "sitemap": {"/": index},
            }[way]
        )
        seen = look(site.url, Settings(), other_hosts=(inside.url,))
        assert (seen.trouble, seen.articles) == ("private", [])

    def test_a_private_host_is_not_brought_along(self, serve, look, inside):
        site = serve({"/": feed(f"{inside.url}/article/1.html")})
        seen = look(site.url, Settings())
        assert (seen.trouble, seen.other_hosts) == ("elsewhere", [])
        assert "private address" in seen.detail

    def test_a_name_that_comes_to_stand_for_a_private_address(self, look, inside, monkeypatch):
        monkeypatch.setattr(previewing.aiohttp, "ThreadedResolver", lambda: Names("127.0.0.2"))
        assert look(f"http://news.example:{inside.server_port}/", Settings()).trouble == "private"
