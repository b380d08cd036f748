"""What goes over the wire, as a loopback site sees it."""

import asyncio
import gzip
import socket
from urllib.parse import parse_qs, urlsplit
from zoneinfo import ZoneInfo

import pytest
from aiohttp import ThreadedResolver
from aiohttp.abc import AbstractResolver

from producers.crawler.fetcher import PrivateAddressError, PublicResolver, open_fetcher
from producers.crawler.findings import examine
from schemas.messages.codec import encode
from schemas.messages.crawl import Outcome, Validators
from schemas.messages.pages import MAX_PAGE_BYTES
from tests.producers.scheduler.rig import BASE, task_for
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


def fetched(reply, contact=""):
    async def ask(url):
        async with open_fetcher(contact, ThreadedResolver()) as fetcher:
            return await fetcher.fetch(task_for(url), "")

    with serving(lambda _: reply) as server:
        return asyncio.run(ask(server.url)), server.requests[0][2]


def test_it_names_itself_on_one_line():
    _, sent = fetched("", contact="张\r\nX-Other: 1")
    assert sent["User-Agent"].startswith("Moodtide/")
    assert sent["User-Agent"].endswith("(+%E5%BC%A0%0D%0AX-Other: 1)")


def test_a_page_may_fill_the_bound_but_not_pass_it_when_unpacked():
    assert len(fetched(bytes(MAX_PAGE_BYTES))[0].body) == MAX_PAGE_BYTES
    found, _ = fetched(
        (200, {"Content-Encoding": "gzip"}, gzip.compress(bytes(MAX_PAGE_BYTES + 1)))
    )
    assert (found.outcome, found.reason) == (Outcome.REJECTED, "it is larger than 8 MiB")


@pytest.mark.parametrize("headers", [{"Content-Length": 999}, {"Content-Encoding": "gzip"}])
def test_a_broken_answer_is_worth_another_try(headers):
    assert fetched((200, headers, "short"))[0].outcome == Outcome.FAILED


def test_only_listed_headers_are_kept_and_any_bytes_in_them_can_be_sent():
    response, _ = fetched((200, {"ETag": "\xff", "Set-Cookie": "a=b", "Retry-After": "1"}, "x"))
    _, page = examine(task_for(BASE), response, 0, ZoneInfo("UTC"))
    assert page.headers == {"etag": "%FF"}
    assert encode(page)
