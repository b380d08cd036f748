"""How the roles behave when a service is away or refuses them, and when they have a bug."""

import os
import resource
import sys
from contextlib import ExitStack

import pytest
from confluent_kafka import TopicPartition
from confluent_kafka.admin import AdminClient

from benchmarks.faults.processes import Server, frozen
from moodtide.project import ProjectFolder
from moodtide.runtime.local.services import connected
from moodtide.runtime.local.tether import Tethered
from moodtide.runtime.pipeline import Pipeline
from producers.importing.files import ImportFile
from producers.importing.publishing import import_file
from producers.kafka.clients import client_config
from schemas.errors import ServiceAwayError
from schemas.settings.loading import load_settings
from streams.store.clickhouse import ClickHouse
from tests.support.commands import eventually, write_rows

# It is not permitted, so nothing is fetched, but it makes `run` start a node and the scheduler.
SOURCE = """
[[sources]]
type = "weibo_search"
name = "idle"
query = "咖啡"
base_url = "http://127.0.0.1"
"""


class Process(Tethered):
    """The command line, after running `prelude`."""

    def __init__(self, folder, args, prelude, env, log):
        self._log = log
        code = f"{prelude}\nfrom moodtide.cli import main\nmain()"
        with log.open("w") as stream:
            command = [sys.executable, "-c", code, "-C", folder, *args]
            super().__init__(command, stderr=stream, env=os.environ | env)

    @property
    def said(self):
        return self._log.read_text()

    def status(self):
        eventually(lambda: self.poll() is not None, 60)
        return self.poll()


@pytest.fixture
def start(tmp_path):
    with ExitStack() as stack:
        started = []

        def launch(*args, prelude="", env=None):
            log = tmp_path / f"{len(started)}.log"
            started.append(Process(tmp_path, args, prelude, env or {}, log))
            stack.callback(started[-1].close)
            return started[-1]

        yield launch


@pytest.fixture
def pipeline(tmp_path, cluster_env):
    with Pipeline.open(ProjectFolder(tmp_path, load_settings(tmp_path, cluster_env))) as pipeline:
        pipeline.retry(pipeline.prepare_for_pages)
        yield pipeline


def publish(pipeline, *texts):
    """A page each, all in the first partition."""
    for text in texts:
        row = {"text": text, "posted_at": "2025-03-01 12:00"}
        path = write_rows(pipeline.project.folder / "rows.jsonl", [row])
        import_file(pipeline.settings.kafka, 1, ImportFile(path, None), on_page=lambda: None)


def stored(pipeline):
    return {text for (text,) in pipeline.catalogue.database.rows("SELECT text FROM documents")}


def committed(pipeline):
    enrich = pipeline.catalogue.live().subscriptions(pipeline.settings.kafka).enrich
    return pipeline.retry(lambda: pipeline.admin.committed(enrich))[0]


def breaking(module, name):
    return f"import {module}\n{module}.{name} = lambda *_, **__: 1 / 0"


@pytest.mark.long
def test_an_outage_takes_a_few_lines_and_does_not_hold_up_sigterm(start, tmp_path):
    (tmp_path / "moodtide.toml").write_text(SOURCE, encoding="utf-8")
    project = ProjectFolder.open(tmp_path)
    kafka, clickhouse = Server(project, "kafka"), Server(project, "clickhouse")
    with Pipeline.open(project) as pipeline:
        run, first, second = start("run"), start("worker"), start("worker")
        for worker in first, second:
            eventually(lambda worker=worker: "Working on" in worker.said)
        eventually(lambda: "node-1 has joined" in run.said)
        with frozen(clickhouse.pid):
            publish(pipeline, "它等着")
            eventually(lambda: "ClickHouse at" in first.said)
            first.terminate()
            with frozen(kafka.pid):
                for role in ("worker", "scheduler", "node-1"):
                    eventually(lambda role=role: f"{role}: Kafka at" in run.said + second.said)
                run.terminate()
                assert (first.status(), run.status()) == (0, 0)
        earlier = second.said
        with clickhouse.away(), kafka.away():
            eventually(lambda: "ClickHouse at" in second.said.removeprefix(earlier))
            second.terminate()
            assert second.status() == 0
    for process, roles in (run, 3), (first, 1), (second, 1):
        assert "Traceback" not in process.said
        assert process.said.count("\n") <= 10 * roles, process.said


def test_a_wrong_password_is_said_and_ends_the_worker(start, cluster_env):
    workers = {
        name: start("worker", env=cluster_env | {f"MOODTIDE_{name.upper()}_PASSWORD": "wrong"})
        for name in ("Kafka", "ClickHouse")
    }
    for name, worker in workers.items():
        assert worker.status() == 1
        assert f"Error: {name} at" in worker.said
        assert "password" in worker.said


def test_a_bug_ends_every_role_with_70_and_acknowledges_nothing(start, pipeline, cluster_env):
    publish(pipeline, "写不进去")
    bugs = {
        "worker": breaking("streams.watches.membership", "write_versions"),
        "scheduler": breaking("producers.scheduler.crawl", "Crawl.step"),
        "crawler": breaking("producers.crawler.node", "read"),
        "run": breaking("moodtide.runtime.standalone", "Roles.start"),
    }
    roles = [start(role, prelude=bug, env=cluster_env) for role, bug in bugs.items()]
    for role in roles:
        assert role.status() == 70, role.said
        assert "ZeroDivisionError" in role.said
    assert committed(pipeline) == 0


def test_a_write_that_fails_while_the_next_is_enriched_lets_nothing_past_it(
    start, pipeline, cluster_env
):
    failing_late = """
import threading, streams.watches.membership as writing, streams.enrich.enricher as enrichment
enrichment.ROWS_AN_INSERT = 1
write, admit, second = writing.write_versions, enrichment.Enricher._admit, threading.Event()
def admit_page(enricher, arrival, into):
    if arrival.offset:
        second.set()
    return admit(enricher, arrival, into)
def write_versions(database, copies):
    return second.wait() / 0 if copies[0].content.text == "第一" else write(database, copies)
enrichment.Enricher._admit, writing.write_versions = admit_page, write_versions
"""
    publish(pipeline, "第一", "第二", "第三")
    worker = start("worker", prelude=failing_late, env=cluster_env)
    assert worker.status() == 70, worker.said
    assert (committed(pipeline), stored(pipeline)) == (0, set())


@pytest.mark.long
def test_a_worker_gets_over_a_stall_and_over_deleted_offsets(
    start, pipeline, cluster_env, tmp_path
):
    # In its first life, the worker hears of nothing after the first page.
    deaf_once = f"""
import pathlib, streams.agents.enrich as enrich, streams.agents.watchdog as watchdog
if not (mark := pathlib.Path({str(tmp_path / "mark")!r})).exists():
    mark.touch()
    handle = enrich.EnrichAgent.handle
    async def handle_once(agent, events):
        agent.app.consumer.stop_flow()
        await handle(agent, events)
        while not pathlib.Path({str(tmp_path / "go")!r}).exists():
            await enrich.Agent.in_thread(agent, lambda: watchdog.Event().wait(0.1))
        watchdog.LOOK_SECONDS, watchdog.LOOKS_TO_STALL = 0.1, 3
    enrich.EnrichAgent.handle = handle_once
"""
    publish(pipeline, "第一")
    worker = start("worker", prelude=deaf_once, env=cluster_env)
    eventually(lambda: committed(pipeline) == 1)
    publish(pipeline, "过期一", "过期二", "过期三", "留下")
    admin = AdminClient(client_config(pipeline.settings.kafka))
    (deletion,) = admin.delete_records([TopicPartition(pipeline.topics.pages.name, 0, 4)]).values()
    deletion.result()
    (tmp_path / "go").touch()
    eventually(lambda: committed(pipeline) == 5)
    assert stored(pipeline) == {"第一", "留下"}
    assert "gets nowhere" in worker.said
    worker.terminate()
    assert worker.status() == 0


def test_pages_that_faust_passes_over_are_read_again(start, pipeline, cluster_env, tmp_path):
    drop_once = f"""
import pathlib, streams.agents.enrich as enrich
if not (mark := pathlib.Path({str(tmp_path / "mark")!r})).exists():
    mark.touch()
    enrich.EnrichAgent.owns = lambda agent, event: event.message.offset != 1
"""
    publish(pipeline, "第一", "第二", "第三")
    worker = start("worker", prelude=drop_once, env=cluster_env)
    eventually(lambda: committed(pipeline) == 3)
    assert stored(pipeline) == {"第一", "第二", "第三"}
    assert "went from offset 1 to 2" in worker.said


@pytest.mark.skipif(sys.platform != "linux", reason="it needs prlimit")
def test_a_write_that_the_disk_cuts_short_is_undone(tmp_path):
    project = ProjectFolder.open(tmp_path)
    server = Server(project, "clickhouse")
    insert = "INSERT INTO notes SELECT randomString({size:UInt32})"
    with connected(project, clickhouse=True) as settings:
        database = ClickHouse(settings.clickhouse).database("default")
        database.run("CREATE TABLE notes (note String) ENGINE = MergeTree ORDER BY tuple()")
        database.run(insert, size=50_000)
        database.run(insert, size=50_000)
        for too_much in insert, "OPTIMIZE TABLE notes FINAL":
            pid = server.pid
            resource.prlimit(pid, resource.RLIMIT_FSIZE, (80_000, resource.RLIM_INFINITY))
            with pytest.raises(ServiceAwayError):
                database.run(too_much, size=90_000)
            eventually(lambda pid=pid: server.pid != pid)
            assert database.rows("SELECT length(hex(note)) / 2 FROM notes") == [(50_000,)] * 2
