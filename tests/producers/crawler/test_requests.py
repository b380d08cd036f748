"""What goes over the wire, as a loopback site sees it."""

import asyncio
import socket
from urllib.parse import parse_qs, urlsplit

import pytest
from aiohttp.abc import AbstractResolver

from producers.crawler.fetcher import PrivateAddressError, PublicResolver, open_fetcher
from producers.crawler.saved_pages import SavedPages, file_name
from schemas.messages.crawl import Outcome, Validators
from schemas.messages.pages import FetchedPage
from tests.producers.scheduler.rig import site, task_for
from tests.support.loopback import serving

TOKEN = "2.00marked-token-0123456789"


class Names(AbstractResolver):
    """Every name has these addresses. It asks no server."""

    def __init__(self, *addresses):
        self._addresses = addresses

    async def resolve(self, host, port=0, family=socket.AF_INET):
        usual = {"hostname": host, "port": port, "family": socket.AF_INET, "proto": 0, "flags": 0}
        return [usual | {"host": address} for address in self._addresses]

    async def close(self):
        pass


def ask(*tasks, secret=""):
    async def each():
        async with open_fetcher("", Names("127.0.0.1")) as fetcher:
            return [await fetcher.fetch(task, secret) for task in tasks]

    return asyncio.run(each())


def test_a_name_leads_to_a_private_address_only_for_a_source_that_says_so():
    with serving(lambda _: "inside") as server:
        url = f"http://news.example:{server.server_port}/"
        allowed, refused = ask(task_for(url, private=True), task_for(url))
        (local,) = ask(task_for(f"http://localhost:{server.server_port}/"))
    assert (allowed.body, local.body, len(server.requests)) == (b"inside", b"inside", 2)
    assert refused.outcome == Outcome.REJECTED
    assert "private = true" in refused.reason


@pytest.mark.parametrize(
    "address", ["127.0.0.2", "10.0.0.1", "192.168.1.1", "100.64.0.1", "::1", "::ffff:10.0.0.1"]
)
def test_only_public_addresses_are_resolved(address):
    public = "93.184.215.14"
    found = asyncio.run(PublicResolver(Names(address, public)).resolve("news.example"))
    assert [one["host"] for one in found] == [public]
    with pytest.raises(PrivateAddressError):
        asyncio.run(PublicResolver(Names(address)).resolve("news.example"))


def test_a_form_is_posted():
    with serving(lambda _: "") as server:
        ask(task_for(server.url, form="page=2&q=%E8%8C%B6"))
    assert server.forms == ["page=2&q=%E8%8C%B6"]
    assert server.requests[0][2]["Content-Type"] == "application/x-www-form-urlencoded"


def test_validators_make_a_request_conditional():
    date = "Fri, 15 Jan 2027 08:01:00 GMT"
    with serving(lambda _: (304, {}, "")) as server:
        ask(task_for(server.url, validators=Validators('W/"7"', date)), task_for(server.url))
    sent = [(told["If-None-Match"], told["If-Modified-Since"]) for _, _, told in server.requests]
    assert sent == [('W/"7"', date), (None, None)]


def test_a_post_is_never_conditional():
    with serving(lambda _: "") as server:
        ask(task_for(server.url, form="page=1", validators=Validators('"7"')))
    assert server.requests[0][2]["If-None-Match"] is None


def test_a_server_that_hangs_up_is_not_asked_again_out_of_turn():
    def hang_up(_):
        raise ConnectionError

    with serving(hang_up) as server:
        (finding,) = ask(task_for(server.url))
    assert (finding.outcome, len(server.requests)) == (Outcome.FAILED, 1)


def test_the_addresses_and_numbers_in_a_cookie_are_no_secret():
    kept = ["passport.weibo.com", "https://news.example/", "/news/2026/1.html", "1800000000000"]
    keys = ["_2A25KeyKeyKeyKey", "eyJhbGciOi.eyJzdWIiOi.SflKxwRJSM", "onlysmallletters"]
    cookie = "; ".join(f"c{number}={value}" for number, value in enumerate(keys + kept))
    moved = {"Location": "https://passport.weibo.com/visitor"}
    with serving(lambda _: (302, moved, " ".join([cookie, *keys, *kept]))) as server:
        (response,) = ask(task_for(server.url), secret=cookie)
    assert response.headers["location"] == moved["Location"]
    assert response.body.decode().split() == ["redacted"] * 4 + kept


def test_a_token_goes_in_the_query_and_does_not_come_back():
    with serving(lambda path: f"you asked for {path}") as server:
        task = task_for(f"{server.url}/2/a.json?q=%E8%8C%B6%26", "weibo", sends_token=True)
        (response,) = ask(task, secret=TOKEN)
    ((_, path, headers),) = server.requests
    assert parse_qs(urlsplit(path).query) == {"q": ["茶&"], "access_token": [TOKEN]}
    assert headers["Cookie"] is None
    assert response.body.endswith(b"access_token=redacted")


def article(url, source="news"):
    return FetchedPage(
        source=source, layout="site_article", url=url, fetched_at=0, body=b"\xb2\xe8"
    )


def test_articles_are_saved_as_served_inside_their_folder(tmp_path):
    saved = SavedPages([site(save_folder="报纸/raw"), site(name="other")], tmp_path)
    urls = ["https://a.example/1", "https://a.example/1/", f"https://a.example/../../{'x' * 999}"]
    for url in urls:
        saved.save(article(url))
    saved.save(article("https://b.example/1", "other"))
    files = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    assert files == {tmp_path / "报纸/raw" / file_name(url): b"\xb2\xe8" for url in urls}
    assert len(files) == 3


def test_a_folder_that_cannot_be_written_is_one_warning(tmp_path, caplog):
    (tmp_path / "raw").touch()
    saved = SavedPages([site(save_folder="raw")], tmp_path)
    for number in range(3):
        saved.save(article(f"https://a.example/{number}"))
    assert caplog.text.count("Cannot save pages") == 1
