"""Only the test's own server is ever addressed. The other addresses meet a pure function."""

import asyncio

import msgspec
import pytest

from producers.crawler.fetcher import open_fetcher
from producers.crawler.reach import is_public
from schemas.messages.codec import encode
from schemas.messages.crawl import Finding, Outcome, decode_task
from tests.producers.crawler.test_fetcher import Names, ask
from tests.producers.scheduler.rig import BASE, task_for
from tests.support.loopback import serving


@pytest.mark.parametrize(
    "address", ["93.184.215.14", "2606:4700::1111", "::ffff:93.184.215.14", "64:ff9b::5db8:d70e"]
)
def test_public_addresses(address):
    assert is_public(address)


def test_every_other_address_and_spelling_is_private():
    addresses = """
        0.0.0.0 127.0.0.1 127.255.0.9 10.0.0.1 172.16.0.1 192.168.1.1 169.254.169.254 100.64.0.1
        100.100.100.200 198.18.0.1 224.0.0.1 255.255.255.255 :: ::1 fe80::1 fe80::1%eth0 fc00::1
        fec0::1 ff02::1 ::ffff:127.0.0.1 ::ffff:a00:1 64:ff9b::a00:1 ::127.0.0.1 2002:7f00:1::
        2001:0:4136:e378:8000:63bf:3fff:fdd2 127.1 2130706433 0x7f000001 0177.0.0.1 localhost
        168.63.129.16 64:ff9b:1::a00:1
    """
    assert [address for address in addresses.split() if is_public(address)] == []


@pytest.mark.parametrize("private", [False, True])
def test_a_guarded_task_reaches_loopback_in_no_spelling(private):
    plain = ["127.0.0.1", "localhost", "LOCALHOST.", "news.example", "[::ffff:127.0.0.1]"]
    odd = ["127.1", "2130706433", "0x7f000001", "0177.0.0.1"]
    with serving(lambda _: "inside") as server:
        urls = (f"http://{host}:{server.server_port}/" for host in plain + odd)
        found = ask(*(task_for(url, public_only=True, private=private) for url in urls))
    assert server.requests == []
    assert all(isinstance(one, Finding) for one in found)
    for one in found[: len(plain)]:
        assert (one.outcome, "only public ones" in one.reason) == (Outcome.REJECTED, True)


def test_it_reuses_neither_the_connection_nor_the_lookup_of_another_source():
    async def both(url):
        async with open_fetcher("", Names("127.0.0.1")) as fetcher:
            tasks = task_for(url), task_for(url, private=True), task_for(url, public_only=True)
            return [await fetcher.fetch(task, "") for task in tasks]

    with serving(lambda _: "inside") as server:
        *allowed, refused = asyncio.run(both(f"http://localhost:{server.server_port}/"))
    assert (len(allowed), len(server.requests), refused.outcome) == (2, 2, Outcome.REJECTED)


def test_a_task_from_before_the_guard_is_read_as_it_was():
    old = msgspec.msgpack.decode(encode(task_for(BASE)))
    del old["public_only"]
    assert decode_task(msgspec.msgpack.encode(old)) == task_for(BASE)
