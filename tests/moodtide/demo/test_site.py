import json
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import pytest
from protego import Protego

from moodtide.demo.settings import WATCH, demo_settings
from moodtide.demo.site import practice_site
from moodtide.demo.world import World
from producers.scheduler.crawl import Crawl
from producers.scheduler.frontier_file import open_frontier
from producers.sources.parsing import parse
from schemas.formats.folding import simplify
from schemas.formats.mids import read_mid
from schemas.matcher import Matcher, folded_text
from schemas.messages.pages import FetchedPage
from schemas.settings.loading import load_settings
from schemas.settings.sources.sites import Site

NOW = 1_790_050_000


def start_requests(source):
    with TemporaryDirectory() as folder, open_frontier(Path(folder, "frontier")) as database:
        return Crawl(database, [source], 1, 0).starts(source.name)


def get(url):
    parts = urlsplit(url)
    assert parts.hostname == "127.0.0.1"
    connection = HTTPConnection(parts.netloc, timeout=30)
    try:
        connection.request("GET", f"{parts.path}?{parts.query}")
        response = connection.getresponse()
        return response.status, response.read()
    finally:
        connection.close()


def crawl(source, zone):
    """Each page that the parsers lead to, with its depth and what they made of it."""
    waiting = [(request, 0) for request in start_requests(source)]
    seen = {request for request, _ in waiting}
    while waiting:
        request, depth = waiting.pop(0)
        status, body = get(request.url)
        page = FetchedPage(
            source=source.name,
            layout=request.layout,
            url=request.url,
            fetched_at=NOW,
            status=status,
            body=body,
            rule=source.rule if isinstance(source, Site) else None,
        )
        parsed = parse(page, zone)
        yield source, depth, page, parsed
        waiting += [(found, depth + 1) for found in parsed.requests if found not in seen]
        seen.update(parsed.requests)


@pytest.fixture(scope="module")
def base_url():
    with practice_site(NOW) as url:
        yield url


@pytest.fixture(scope="module")
def settings(base_url, tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    (folder / "moodtide.toml").write_text(demo_settings(base_url), encoding="utf-8")
    return load_settings(folder, {})


@pytest.fixture(scope="module")
def crawled(settings):
    with ThreadPoolExecutor(len(settings.sources)) as pool:
        chains = pool.map(lambda source: list(crawl(source, settings.zone)), settings.sources)
        return [step for chain in chains for step in chain]


@pytest.fixture(scope="module")
def history(crawled):
    documents = (document for *_, parsed in crawled for document in parsed.documents)
    return {document.id: document for document in documents if document.posted_at <= NOW}


def test_the_parsers_find_every_post_as_it_was_written(history):
    assert {
        int(found.id): (found.posted_at, found.author, found.text, found.quoted, found.likes)
        for found in history.values()
        if found.timed_by_id
    } == {
        post.mid: (
            post.posted_at,
            post.author,
            post.text,
            post.quoted.text if post.quoted else "",
            post.likes,
        )
        for post in World(NOW).posts
    }


def test_the_parsers_find_every_article_as_it_was_written(history):
    found = [(one.posted_at, one.title, one.text) for one in history.values() if one.article]
    written = [(one.posted_at, one.title, "\n".join(one.paragraphs)) for one in World(NOW).articles]
    assert sorted(found) == sorted(written)
    assert any("དཔེ་མཛོད་ཁང" in title for _, title, _ in found)


def test_no_invented_post_links_to_weibo(base_url, history):
    assert all(found.url.startswith(f"{base_url}/") for found in history.values())


def test_the_crawl_is_short_clean_and_within_the_settings(crawled):
    assert len(crawled) <= 300
    for source, depth, _, parsed in crawled:
        assert parsed.verdict.usable
        assert not parsed.rejections
        assert depth < min(40, source.max_depth if isinstance(source, Site) else source.max_pages)


def test_every_page_says_that_it_is_invented(crawled):
    assert all(b"is invented" in page.body for _, _, page, _ in crawled)


def test_every_watch_has_documents_and_the_product_has_most(settings, history):
    matcher = Matcher(settings.watches)
    names = [
        name
        for document in history.values()
        for name in matcher.match(folded_text(simplify(document.text)), "personal")
    ]
    assert all(names.count(watch.name) > 300 for watch in settings.watches)
    assert names.count(WATCH) > len(history) / 2


def test_robots_txt_allows_the_crawl(base_url, crawled):
    robots = Protego.parse(get(f"{base_url}/robots.txt")[1].decode())
    assert all(robots.can_fetch(page.url, "Moodtide") for _, _, page, _ in crawled)


def test_a_post_has_a_page_under_either_id(base_url, settings):
    answer = json.loads(get(start_requests(settings.sources[0])[0].url)[1])
    post = answer["data"]["cards"][0]["card_group"][0]["mblog"]
    assert read_mid(post["bid"]) == int(post["mid"])
    for path in (f"detail/{post['mid']}", f"status/{post['bid']}"):
        page = get(f"{base_url}/{path}")[1].decode()
        assert post["user"]["screen_name"] in page
        assert "is invented" in page


def test_new_posts_appear_as_time_passes(base_url):
    def total():
        everything = f"{base_url}/api/container/getIndex?containerid=100103type%3D61%26q%3D"
        return json.loads(get(everything)[1])["data"]["cardlistInfo"]["total"]

    before = total()
    time.sleep(2)
    assert total() > before


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/api/container/getIndex?containerid=1076031&page=two", 400),
        ("/api/container/getIndex?containerid=1076031&since_id=-1", 400),
        ("/api/container/getIndex", 200),
        ("/news/article/0.html", 404),
        ("/news/article/9999.html", 404),
        ("/detail/1", 404),
    ],
)
def test_a_mistyped_address_is_no_server_error(base_url, path, status):
    assert get(base_url + path)[0] == status


def test_leaving_closes_the_port_and_ends_the_thread():
    before = set(threading.enumerate())
    with practice_site(NOW) as url:
        assert get(f"{url}/")[0] == 200
    assert set(threading.enumerate()) <= before
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", urlsplit(url).port))
