"""`scheduler` and `crawler` as processes, with a broker of their own to kill."""

import os
import signal
import subprocess
import sys
import time
from collections import Counter
from contextlib import ExitStack
from threading import Semaphore

import pytest

from moodtide.demo.settings import demo_settings
from moodtide.demo.site import practice_site
from moodtide.project import ProjectFolder
from moodtide.runtime.local.services import connected, service_pid
from schemas.messages.crawl import Report, decode_node_message
from schemas.messages.health import decode_health
from schemas.messages.pages import decode_page
from schemas.messages.topics import Topics
from tests.support.commands import eventually
from tests.support.loopback import messages_in, news, serving


class Process(subprocess.Popen):
    def __init__(self, folder, args, log, env):
        self._log = log
        command = [sys.executable, "-m", "moodtide.cli.supervised", "-C", folder, *args]
        with log.open("w") as stream:
            super().__init__(command, stderr=stream, env=os.environ | env)

    @property
    def said(self):
        return self._log.read_text()


@pytest.fixture
def start(tmp_path):
    with ExitStack() as stack:

        def launch(*args, **env):
            log = tmp_path / f"{args[0]}-{time.monotonic_ns()}.log"
            process = stack.enter_context(Process(tmp_path, args, log, env))
            stack.callback(process.kill)
            return process

        yield launch


def news_source(url):
    return (
        f'[[sources]]\ntype = "site"\nname = "news"\nstart_urls = ["{url}/list/1"]\n'
        "pause_seconds = 0\nmax_depth = 50\n"
        'rule = { list_pattern = "/list/", article_pattern = "/article/" }\n'
    )


@pytest.mark.long
def test_until_idle_polls_once_each_time_and_says_what_is_paused(
    start, kafka, cluster_env, tmp_path
):
    with practice_site(int(time.time())) as url, serving(lambda _: "") as closed:
        (tmp_path / "moodtide.toml").write_text(
            f'{demo_settings(url)}\n[[sources]]\ntype = "weibo_timeline"\nname = "closed"\n'
            f'uid = 1\nbase_url = "{closed.url}"\n'
        )
        node = start("crawler", **cluster_env)
        counts = []
        for _ in range(2):
            scheduler = start("scheduler", "--until-idle", "--quiet", **cluster_env)
            assert scheduler.wait() == 3
            assert "closed is left paused. Weibo's robots.txt" in scheduler.said
            *polled, paused = decode_health(
                messages_in(kafka, Topics(kafka).health)[-1].value()
            ).sources
            assert ({source.state for source in polled}, paused.state) == ({"waiting"}, "paused")
            counts.append([source.pages for source in polled])
    assert all(0 < second - first <= 5 for first, second in zip(*counts, strict=True))
    assert sum(counts[0]) > 100
    assert closed.requests == []
    node.terminate()
    assert node.wait() == 0


def test_kill_9_loses_no_task_and_refetches_only_what_was_in_flight(
    start, kafka, cluster_env, tmp_path
):
    articles, turns, answered, topics = 40, Semaphore(10), [], Topics(kafka)

    def answer(path):
        turns.acquire()
        answered.append(path)
        return news(path, articles)

    def reported():
        said = (decode_node_message(one.value()) for one in messages_in(kafka, topics.reports))
        return sum(isinstance(one, Report) and one.finding.outcome == "fetched" for one in said)

    with serving(answer) as server:
        (tmp_path / "moodtide.toml").write_text(news_source(server.url))
        node = start("crawler", "--concurrency", "2", **cluster_env)
        scheduler = start("scheduler", **cluster_env)
        eventually(lambda: len(server.requests) == 10 + 2)
        scheduler.kill()
        scheduler.wait()
        turns.release()  # this one is reported while there is no scheduler
        eventually(lambda: reported() == 11)
        node.kill()
        node.wait()
        done = set(answered)
        in_flight = set(server.paths) - done
        turns.release(1000)
        start("crawler", **cluster_env)
        assert start("scheduler", "--until-idle", **cluster_env).wait() == 0
    every = [f"/article/{number + 1}" for number in range(articles)]
    again = Counter(path for path in server.paths if path in every) - Counter(every)
    assert 1 <= len(in_flight) <= again.total() <= 2
    assert in_flight <= again.keys() <= set(every) - done
    kept = [decode_page(one.value()).url for one in messages_in(kafka, topics.pages)]
    assert sorted(kept) == sorted(server.url + path for path in every)


@pytest.mark.long
def test_faults_lose_no_page_and_sigterm_works_without_kafka(start, tmp_path):
    articles = 300

    def answer(path):
        time.sleep(0.1)
        return news(path, articles)

    def after_requests(least):
        eventually(lambda: len(server.requests) >= least)

    with serving(answer) as server:
        (tmp_path / "moodtide.toml").write_text(news_source(server.url))
        project = ProjectFolder.open(tmp_path)
        with connected(project, kafka=True) as settings:
            killed, frozen = (start("crawler", "--concurrency", "2") for _ in range(2))
            scheduler = start("scheduler")
            after_requests(30)
            rival = start("scheduler")
            scheduler.send_signal(signal.SIGSTOP)
            assert rival.wait() == 1
            assert "Another scheduler is using" in rival.said
            scheduler.send_signal(signal.SIGCONT)
            after_requests(len(server.requests) + 20)
            scheduler.kill()
            killed.kill()
            frozen.send_signal(signal.SIGSTOP)
            scheduler, node = start("scheduler", "--until-idle"), start("crawler")
            after_requests(len(server.requests) + 30)
            os.kill(service_pid(project, "kafka"), signal.SIGKILL)
            frozen.send_signal(signal.SIGCONT)
            assert scheduler.wait() == 0

            pages = messages_in(settings.kafka, Topics(settings.kafka).pages)
            assert {decode_page(message.value()).url for message in pages} == {
                f"{server.url}/article/{number + 1}" for number in range(articles)
            }

            scheduler = start("scheduler")
            eventually(lambda: "has joined" in scheduler.said)
            broker = service_pid(project, "kafka")
            os.kill(broker, signal.SIGSTOP)
            try:
                before = node.said.count("does not answer")
                eventually(lambda: node.said.count("does not answer") > before)
                for process in (scheduler, node, frozen):
                    process.terminate()
                for process in (scheduler, node, frozen):
                    assert process.wait(30) == 0
                    assert len(process.said.splitlines()) < 15
            finally:
                os.kill(broker, signal.SIGCONT)
