"""The scheduler and nodes as threads, on a real broker."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import pairwise
from threading import Barrier, BrokenBarrierError, Event

import msgspec
import pytest

from producers.crawler.node import run_node
from producers.scheduler.frontier_file import open_frontier, store_offset
from producers.scheduler.loop import run_scheduler
from schemas.messages.health import decode_health
from schemas.messages.pages import MAX_PAGE_BYTES, decode_page
from schemas.messages.topics import Topics
from schemas.settings.project import Settings
from tests.support.loopback import RULE, messages_in, news, serving, wait_for

SECRET = "marked-cookie-0123456789"


@pytest.fixture
def crawl(kafka, tmp_path, caplog, monkeypatch):
    """Crawls until idle, with one node for each concurrency. Returns the last snapshot."""
    caplog.set_level("DEBUG")
    monkeypatch.setattr("producers.crawler.node.POLL_SECONDS", 0.05)
    monkeypatch.setattr("producers.crawler.node.HEARTBEAT_SECONDS", 0.1)

    def run(concurrencies, kafka=kafka, **values):
        settings = msgspec.structs.replace(msgspec.convert(values, Settings), kafka=kafka)
        monkeypatch.setenv("COOKIE", f"SUB={SECRET}; lang=zh")
        stop = Event()
        with ThreadPoolExecutor() as threads, open_frontier(tmp_path / "frontier") as database:
            nodes = [
                threads.submit(run_node, settings, tmp_path, f"n{number}", concurrency, stop)
                for number, concurrency in enumerate(concurrencies)
            ]
            for node in nodes:
                node.add_done_callback(lambda _: stop.set())
            try:
                return run_scheduler(settings, database, stop, until_idle=True)
            finally:
                stop.set()
                for node in nodes:
                    node.result()

    return run


def source(server, **changes):
    usual = {"type": "site", "name": "news", "rule": RULE, "pause_seconds": 0, "max_depth": 50}
    return usual | {"start_urls": [f"{server.url}/list/1"]} | changes


def test_nodes_of_speeds_1_2_4_share_the_tasks_so_and_fill_partitions_evenly(
    crawl, kafka, caplog, monkeypatch
):
    # With a short backlog, most tasks are given out after the weights are known.
    monkeypatch.setattr("producers.scheduler.weights.BACKLOG_SECONDS", 0)
    # All requests in flight are answered together, so the speeds hold however busy the machine is.
    rounds = Barrier(1 + 2 + 4, timeout=30)

    def answer(path):
        if path == "/robots.txt":  # the first request: the race starts when all are there
            wait_for(lambda: caplog.text.count("has joined") >= 3)
        if path.startswith("/article/"):
            if len(server.requests) > 400:  # a node is about to run out of tasks
                rounds.abort()
            with suppress(BrokenBarrierError):
                rounds.wait()
        return news(path, 420, per_list=420)

    with serving(answer) as server:
        health = crawl([1, 2, 4], sources=[source(server)])
    pages = messages_in(kafka, Topics(kafka).pages)
    completed = [node.completed for node in health.nodes]
    fills = Counter(message.partition() for message in pages)
    assert len({decode_page(message.value()).url for message in pages}) == 420
    assert [count / sum(completed) for count in completed] == pytest.approx(
        [1 / 7, 2 / 7, 4 / 7], rel=0.1
    )
    assert len(fills) == kafka.partitions
    assert max(fills.values()) <= 1.25 * min(fills.values())
    assert decode_health(messages_in(kafka, Topics(kafka).health)[-1].value()) == health


def test_a_paced_host_is_never_hurried_by_several_nodes(crawl):
    with serving(lambda path: news(path, 6)) as server:
        crawl([4, 4, 4], sources=[source(server, pause_seconds=0.1)])
    times = [at for at, _, _ in server.requests]
    assert len(times) == 8
    assert min(later - earlier for earlier, later in pairwise(times)) >= 0.1


def test_a_frontier_skips_only_the_pages_that_its_own_log_has(crawl, kafka, tmp_path):
    other = msgspec.structs.replace(kafka, prefix=f"{kafka.prefix}-other")
    with serving(lambda path: news(path, 1)) as server:

        def fetches(log):
            crawl([1], log, sources=[source(server)])
            return server.paths.count("/article/1")

        assert [fetches(kafka), fetches(kafka), fetches(other)] == [1, 1, 2]
        with open_frontier(tmp_path / "frontier") as frontier, frontier:
            store_offset(frontier, Topics(other).reports.name, 10**6)  # Kafka has lost its latest
        assert fetches(other) == 3


def test_a_cookie_reaches_its_own_host_and_nothing_else(crawl, kafka, caplog):
    def answer(path):
        return {
            "/article/1": (302, {"Location": f"{second.url}/article/moved"}, ""),
            "/article/2": (302, {"Location": f"{stranger.url}/article/moved"}, ""),
            "/article/3": (200, {"Set-Cookie": f"SUB={SECRET}", "ETag": SECRET}, f"<p>{SECRET}"),
            "/article/4": (302, {"Location": f"/article/5?from={SECRET}"}, ""),
        }.get(path) or news(path, 4)

    with (
        serving(answer) as own,
        serving(lambda path: news(path, 1)) as second,
        serving(lambda _: "") as stranger,
    ):
        starts = [f"{own.url}/list/1", f"{second.url}/list/1"]
        crawl(
            [2],
            credentials=[{"name": "login", "host": own.url.split("/")[2], "env": "COOKIE"}],
            sources=[source(own, start_urls=starts, credential="login")],
        )
    assert {sent["Cookie"] for _, _, sent in own.requests[1:]} == {f"SUB={SECRET}; lang=zh"}
    assert "/article/moved" in second.paths
    assert {sent["Cookie"] for _, _, sent in second.requests} == {None}
    assert stranger.requests == []
    kept = b"".join(m.value() for topic in Topics(kafka) for m in messages_in(kafka, topic))
    assert b"<p>redacted" in kept
    assert SECRET.encode() not in kept
    assert SECRET not in caplog.text


def test_the_largest_page_passes_and_a_larger_one_stops_nothing(crawl, kafka):
    sizes = {"/article/1": MAX_PAGE_BYTES, "/article/2": MAX_PAGE_BYTES + 1, "/article/3": 1}
    with serving(lambda path: bytes(sizes[path]) if path in sizes else news(path, 3)) as server:
        health = crawl([2], sources=[source(server)])
    pages = [decode_page(message.value()) for message in messages_in(kafka, Topics(kafka).pages)]
    assert sorted(len(page.body) for page in pages) == [1, MAX_PAGE_BYTES]
    assert "larger than 8 MiB" in health.sources[0].advice


def test_a_bug_ends_a_node(crawl, monkeypatch):
    monkeypatch.setattr("producers.crawler.node.Examiner.examine", lambda *_: 1 / 0)
    with serving(lambda _: "") as server, pytest.raises(ZeroDivisionError):
        crawl([2], sources=[source(server)])


def test_recorded_weibo_answers_are_kept_whole_or_pause_their_source(crawl, kafka, data):
    timelines = [path.read_bytes() for path in sorted((data / "weibo/m_timeline").glob("*.json"))]
    bodies = [*timelines, (data / "weibo/errors/m_captcha_limit.json").read_bytes()]
    with serving(lambda path: bodies[int(path.partition("107603")[2]) - 1]) as server:
        access = {"base_url": server.url, "permitted": True, "pause_seconds": 0, "max_pages": 1}
        access["long_texts"] = False
        health = crawl(
            [2],
            sources=[
                {"type": "weibo_timeline", "name": f"user{uid}", "uid": uid, **access}
                for uid in range(1, len(bodies) + 1)
            ],
        )
    pages = [decode_page(message.value()) for message in messages_in(kafka, Topics(kafka).pages)]
    assert sorted(page.body for page in pages) == sorted(timelines)
    assert [found.state for found in health.sources] == ["waiting"] * len(timelines) + ["paused"]
    assert "captcha" in health.sources[-1].advice
