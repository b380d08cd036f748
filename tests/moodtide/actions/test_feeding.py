"""Folders and inboxes, on the real services. What is checked is the log, so no worker is needed."""

import http.client
import json
import os
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import ExitStack, closing
from functools import partial

import pytest
from confluent_kafka import Producer

from moodtide.actions.feeding.intake import Intake, run_of
from moodtide.actions.feeding.pauses import record_pauses
from moodtide.actions.feeding.role import Feeder
from moodtide.project import ProjectFolder
from moodtide.queries.results import Live
from moodtide.runtime.local.services import connected
from moodtide.runtime.pipeline import Pipeline
from moodtide.web.routes import DOCUMENTS, MOST_BODY_BYTES, MOST_DOCUMENTS
from moodtide.web.serving import inbox_door, serving
from producers.feeding.memory import Memory
from producers.kafka.clients import client_config
from producers.kafka.inbox import sealed_at
from producers.kafka.scanning import scan
from producers.sources.rows.pages import parse_rows
from schemas.errors import ServiceAwayError, SettingsError
from schemas.messages.pages import decode_page
from schemas.messages.topics import inbox_topic
from schemas.settings.loading import load_settings
from streams.store.erasures import record_erasure
from tests.support.commands import Moodtide, write_rows
from tests.support.names import unique_name

TOKEN, READING_TOKEN = "inbox-0123456789abcdef", "web-0123456789abcdef"
SETTINGS = """
[web]
port = 0
[[sources]]
type = "folder"
name = "collected"
path = "incoming"
poll_seconds = 0.2
[[sources]]
type = "inbox"
name = "sent"
[[sources]]
type = "inbox"
name = "客服"
columns = {text = "留言", likes = "顶"}
"""


def row(number, **more):
    return {
        "posted_at": f"2026-08-19 10:{number:02}",
        "text": f"第{number}条",
        "phone": "SECRET",
    } | more


def texts(*numbers):
    return sorted(f"第{number}条" for number in numbers)


def produce(kafka, *values, **options):
    producer = Producer(client_config(kafka) | {"compression.type": "none"})
    for value in values:
        raw = value if isinstance(value, bytes) else json.dumps(value, ensure_ascii=False).encode()
        producer.produce(inbox_topic(kafka).name, raw, **options)
    assert producer.flush(60) == 0


def post(port, body, path=DOCUMENTS, method="POST", **headers):
    usual = {"Authorization": f"Bearer {TOKEN}", "Content-Type": "application/json"}
    with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        raw = json.dumps(body).encode() if isinstance(body, list | dict) else body
        connection.request(method, path, raw, usual | headers)
        answer = connection.getresponse()
        return answer.status, json.loads(answer.read())


class Fed:
    def __init__(self, commands, pipeline, feeder, port):
        self.commands, self.pipeline, self.feeder, self.port = commands, pipeline, feeder, port
        self.folder = commands.folder / "incoming"
        self._read = {}

    def logged(self):
        """The pages since it was last asked."""
        line, ends = self.pipeline, self.pipeline.log_ends()
        found = list(scan(line.settings.kafka, line.admin, line.topics.pages, self._read, ends))
        self._read = ends
        assert not any(b"SECRET" in one.value for one in found)
        return [decode_page(one.value) for one in found]

    def documents(self):
        zone = self.pipeline.settings.zone
        return [one for page in self.logged() for one in parse_rows(page, zone).documents]

    def news(self):
        return sorted(one.text for one in self.documents())

    def look(self):
        for feed in self.feeder.folders:
            self.feeder.look(feed, is_last=True)
        return self.news()

    def problems(self, name):
        (status,) = self.commands.rows("status")
        (feed,) = (one for one in status["feeds"] if one["name"] == name)
        return {one["place"]: one["reason"] for one in feed["problems"]}


@pytest.fixture(scope="module")
def fed(tmp_path_factory, shared_kafka, shared_clickhouse):
    name, kafka, clickhouse = unique_name(), shared_kafka, shared_clickhouse
    env = {
        "MOODTIDE_KAFKA_SERVERS": kafka.servers,
        "MOODTIDE_KAFKA_SECURITY_PROTOCOL": kafka.security_protocol,
        "MOODTIDE_KAFKA_USERNAME": kafka.username,
        "MOODTIDE_KAFKA_PASSWORD": kafka.password.reveal(),
        "MOODTIDE_KAFKA_PREFIX": name,
        "MOODTIDE_CLICKHOUSE_URL": clickhouse.url,
        "MOODTIDE_CLICKHOUSE_USERNAME": clickhouse.username,
        "MOODTIDE_CLICKHOUSE_PASSWORD": clickhouse.password.reveal(),
        "MOODTIDE_CLICKHOUSE_DATABASE": name,
        "MOODTIDE_INBOX_TOKEN": TOKEN,
        "MOODTIDE_WEB_TOKEN": READING_TOKEN,
    }
    commands = Moodtide(tmp_path_factory.mktemp("fed"), env)
    commands.configure(SETTINGS)
    (commands.folder / "incoming").mkdir()
    project = ProjectFolder(commands.folder, load_settings(commands.folder, env))
    with Pipeline.open(project) as pipeline:
        pipeline.retry(pipeline.prepare)
        with (
            Feeder.open(pipeline) as feeder,
            inbox_door(project, pipeline.stop, pipeline) as door,
            serving(Live(project, pipeline.catalogue), project.settings.web, door) as url,
        ):
            yield Fed(commands, pipeline, feeder, url.port)


def test_only_the_new_rows_of_a_file_reach_the_log_whatever_happens_to_it(fed):
    path = write_rows(fed.folder / "posts.jsonl", map(row, (1, 2)))
    for name in (".posts.jsonl", "~$posts.jsonl", "posts.jsonl.part", "posts.jsonl~"):
        write_rows(fed.folder / name, [row(50)])
    assert fed.look() == texts(1, 2)
    path.write_text(json.dumps([row(3), row(2, phone="other"), row(1)], indent=1))
    assert fed.look() == texts(3)
    path.rename(fed.folder / "posts.1.jsonl")  # as a log is rotated
    write_rows(path, [row(4)])
    assert fed.look() == texts(4)
    write_rows(fed.folder / "draft", map(row, (1, 5))).replace(path)
    write_rows(fed.folder / "posts.1.jsonl", [row(2)])
    assert fed.look() == texts(5)


def test_a_paused_source_takes_nothing_and_has_a_gap_until_it_is_resumed(fed, monkeypatch):
    for variable, value in fed.commands.env.items():
        monkeypatch.setenv(variable, value)
    paused = SETTINGS.replace('name = "', 'paused = true\nname = "', 2)
    folder = fed.commands.folder / "paused"
    Moodtide(folder).configure(paused)

    def gaps_with(project):
        record_pauses(project.settings)
        return {(gap["source"], gap["ends_at"] is None) for gap in fed.commands.rows("gaps")}

    project = ProjectFolder.open(folder)
    line = Pipeline(project, project.settings, fed.pipeline.stop)
    live = Live(project, line.catalogue)
    with (
        Feeder.open(line) as feeder,
        inbox_door(project, line.stop, line) as door,
        serving(live, project.settings.web, door) as url,
    ):
        assert (feeder.folders, feeder.inbox) == ([], None)
        status, answer = post(url.port, row(41))
        assert (status, "is paused" in answer["error"], fed.news()) == (503, True, [])
        assert gaps_with(project) == gaps_with(project) == {("collected", True), ("sent", True)}

        Moodtide(folder).configure('[[sources]]\ntype = "inbox"\nname = "sent"\n')
        assert (post(url.port, row(41))[0], fed.news()) == (200, texts(41))
        assert live.results().project.settings.folders == []
        assert gaps_with(live.project) == {("collected", False), ("sent", False)}


def test_another_file_with_the_inode_of_a_removed_one_is_sent_whole(fed):
    path = write_rows(fed.folder / "wrong.jsonl", [row(38)])
    assert fed.look() == texts(38)
    os.utime(write_rows(path.rename(fed.folder / "mended.jsonl"), map(row, (38, 39))), (0, 0))
    assert fed.look() == texts(38, 39)


def test_rows_are_sent_again_if_kafka_or_the_memory_may_lack_them(fed, monkeypatch):
    write_rows(fed.folder / "killed.jsonl", map(row, (6, 7)))

    def die(*_):
        raise KeyboardInterrupt

    for step, sent in ((Intake, "send"), []), ((Memory, "note_sent"), texts(6, 7)):
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
            patch.setattr(*step, die)
            fed.look()
        assert fed.news() == sent
    assert fed.look() == texts(6, 7)


def test_a_rejected_row_is_tried_again_when_later_rows_settle_its_date(fed):
    path = fed.folder / "dates.csv"
    path.write_text("posted_at,text\n03/04/2026,第8条\n")
    assert fed.look() == []
    path.write_text("posted_at,text\n03/04/2026,第8条\n23/04/2026,第9条\n")
    assert fed.look() == texts(8, 9)


def test_a_database_gives_its_committed_rows_while_its_writer_holds_it_open(fed):
    with closing(sqlite3.connect(fed.folder / "collector.db")) as database:
        database.executescript("PRAGMA journal_mode = WAL; CREATE TABLE posts (posted_at, text, x)")
        insert = "INSERT INTO posts VALUES (:posted_at, :text, :phone)"
        database.execute(insert, row(30))
        database.commit()
        database.execute(insert, row(31))
        assert fed.look() == texts(30)
        database.commit()
        assert fed.look() == texts(31)


def test_a_sent_document_has_one_id_whatever_is_sent_beside_it(fed):
    short, long = (row(32, platform="douyin", id=id_) for id_ in ("7", "7300000000000000123"))
    assert post(fed.port, [short])[0] == post(fed.port, [short | {"text": "改了"}, long])[0] == 200
    assert len({one.id for one in fed.documents()}) == 2


def test_a_sent_date_is_read_alike_whatever_is_sent_beside_it(fed):
    for other in ("23/04/2026", "04/23/2026"):
        _, answer = post(fed.port, [row(33, posted_at="03/04/2026"), row(34, posted_at=other)])
        assert [(one["item"], one["reason"]) for one in answer["rejected"]] == [
            (1, "ambiguous date")
        ]
        assert fed.news() == texts(34)


def test_a_row_that_lacks_cells_waits_however_long_its_writer_pauses(fed):
    path, start = (
        fed.folder / "short.csv",
        "posted_at,text,likes\n2026-08-19,第35条\n2026-08-19,第3",
    )
    for content, sent in (start, texts(35)), (f"{start}6条,7", texts(36)):
        path.write_text(content)
        os.utime(path, (0, 0))
        assert fed.look() == sent


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux shows who has a file open")
def test_a_last_row_waits_while_its_writer_has_the_file_open(fed):
    with (path := fed.folder / "paused.csv").open("wb", buffering=0) as file:
        for piece in ("posted_at,text\n2026-08-19,第3", "7条"):
            file.write(piece.encode())
            os.utime(path, (0, 0))
            assert fed.look() == []
    assert fed.look() == texts(37)


def test_status_gives_the_reason_for_each_file_and_quotes_none(fed):
    (fed.folder / "cut.json").write_text('[\n{"text": "SECRET", "posted_at": "SECRET",\n')
    (fed.folder / "bare.csv").write_text("SECRET,2026-08-19\nSECRET,2026-08-20\n")
    (fed.folder / "open.csv").write_text('posted_at,text\n2026-08-19,第10条\n2026-08-19,"第11\n')
    assert fed.look() == texts(10)
    problems = fed.problems("collected")
    assert "SECRET" not in str(problems)
    assert problems.pop("cut.json").startswith("It is not valid JSON at line")
    assert problems == {
        "bare.csv": "It has no column known as posted_at or text.",
        "open.csv": "Its last row has no end yet, and waits for one.",
    }
    (fed.folder / "cut.json").write_text(json.dumps([row(12)]))
    (fed.folder / "bare.csv").unlink()
    (fed.folder / "open.csv").write_text('posted_at,text\n2026-08-19,第10条\n2026-08-19,"第11条"\n')
    assert (fed.look(), fed.problems("collected")) == (texts(11, 12), {})


def test_an_erased_document_stays_out_of_the_log(fed):
    assert post(fed.port, row(13))[0] == 200
    record_erasure(fed.pipeline.catalogue.database, [one.id for one in fed.documents()], None)
    write_rows(fed.folder / "erased.jsonl", map(row, (13, 14)))
    assert post(fed.port, [row(13), row(15)])[0] == 200
    assert fed.look() == texts(14, 15)


def test_a_path_is_one_import_until_that_is_withdrawn():
    first = run_of("incoming/a.csv", ())
    assert run_of("incoming/a.csv", ()) == first != run_of("incoming/a.csv", {first})


def test_the_answer_comes_once_the_log_has_the_rows_and_names_the_rejected(fed):
    other_shape = {"发布时间": "2026-08-19 10:00", "微博正文": "第17条"}
    status, answer = post(fed.port, [row(16), row(0, posted_at="soon"), 7, other_shape, {"a": 1}])
    assert (status, answer["source"], answer["accepted"]) == (200, "sent", 2)
    assert [(one["item"], one["reason"]) for one in answer["rejected"]] == [
        (2, "unreadable date"),
        (3, "not a JSON object"),
        (5, "missing keys"),
    ]
    assert fed.news() == texts(16, 17)
    lines = '{"posted_at": "2026-08-19", "留言": "第18条"}\n\n{"cut\n'.encode()
    path, kind = f"{DOCUMENTS}?source=%E5%AE%A2%E6%9C%8D", {"Content-Type": "application/x-ndjson"}
    status, answer = post(fed.port, lines, path, **kind)
    assert (status, answer["accepted"], answer["rejected"][0]["item"]) == (200, 1, 3)
    assert [page.source for page in fed.logged()] == ["客服"]


def test_a_request_that_may_not_write_is_refused(fed, monkeypatch):
    send = partial(post, fed.port)
    assert send(row(0), Authorization="")[0] == 401
    assert send(row(0), Authorization=f"Bearer {READING_TOKEN}")[0] == 401
    assert send(None, "/api/v1/posts", "GET")[0] == 401
    assert send(None, method="OPTIONS", Origin="http://localhost")[0] == 405
    assert send(row(0), Origin="http://localhost")[0] == 403
    assert send(row(0), **{"Content-Type": "text/plain"})[0] == 415
    assert send(row(0), f"{DOCUMENTS}?source=collected")[0] == 400
    assert send(b"[{")[0] == 400
    assert send({"text": "no time"})[0] == 422
    assert send([{}] * (MOST_DOCUMENTS + 1))[0] == 413
    assert send(None, **{"Content-Length": str(MOST_BODY_BYTES + 1)})[0] == 413  # and none is sent
    assert send(iter([b" " * (MOST_BODY_BYTES + 1)]))[0] == 413

    def away(*_):
        raise ServiceAwayError("Kafka", "Kafka does not answer")

    with monkeypatch.context() as patch:
        patch.setattr(Pipeline, "log_ends", away)
        assert send(row(0))[0] == 503
    assert fed.logged() == []


def test_with_no_token_nothing_can_be_sent_even_on_loopback(fed):
    project = ProjectFolder(fed.commands.folder, load_settings(fed.commands.folder, {}))
    with (
        inbox_door(project, fed.pipeline.stop) as door,
        serving(Live(project, fed.pipeline.catalogue), project.settings.web, door) as url,
    ):
        assert post(url.port, row(0), Authorization="Bearer ")[0] == 403


@pytest.mark.parametrize("token", ["short", READING_TOKEN])
def test_the_token_is_long_and_not_the_one_that_reads(token, tmp_path):
    with pytest.raises(SettingsError, match=r"inbox\.token"):
        load_settings(
            tmp_path, {"MOODTIDE_INBOX_TOKEN": token, "MOODTIDE_WEB_TOKEN": READING_TOKEN}
        )


def test_the_topic_is_read_into_the_log_and_emptied(fed):
    kafka, admin = fed.pipeline.settings.kafka, fed.pipeline.admin
    assert sealed_at(kafka, admin) == 0
    produce(kafka, row(19), b"SECRET", b"", b'{"text": "\xff"}', row(20))
    produce(kafka, {"posted_at": "2026-08-19", "留言": "第21条"}, headers={"source": "客服"})
    produce(kafka, row(22), headers={"source": "unknown"})
    while admin.starts(inbox_topic(kafka)) != {0: 7}:
        fed.feeder.inbox.turn(0.1)
    assert fed.news() == texts(19, 20, 21)
    assert sealed_at(kafka, admin) is None
    assert fed.problems("sent") == {
        "offset 1": "Rejected: not JSON.",
        "offset 3": "Rejected: not JSON.",
        "offset 6": "Rejected: its header `source` names no inbox.",
    }
    fed.feeder.inbox.empty()
    assert sealed_at(kafka, admin)
    with Feeder.open(fed.pipeline, inbox_only=True) as restarted:
        restarted.catch_up()
    assert (admin.ends(inbox_topic(kafka)), fed.news()) == ({0: 8}, [])


@pytest.mark.long
@pytest.mark.timeout(900)
def test_a_local_project_is_fed_killed_withdrawn_from_and_erased(tmp_path):
    commands = Moodtide(tmp_path, {"MOODTIDE_INBOX_TOKEN": TOKEN})
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    commands.configure(SETTINGS.replace("port = 0", f"port = {port}"))
    (folder := tmp_path / "incoming").mkdir()
    write_rows(folder / "a.jsonl", map(row, (1, 2)))
    (folder / "b.csv").write_text("posted_at,text\n2026-08-19,第3条\n2026-08-19,第")

    def stored():
        return sorted(one["text"] for one in commands.rows("posts"))

    with ExitStack() as stack:
        project = ProjectFolder.open(tmp_path)
        kafka = stack.enter_context(connected(project, kafka=True, clickhouse=True)).kafka
        run = commands.start("run", stderr=subprocess.PIPE, text=True)
        stack.enter_context(run)
        stack.callback(run.kill)
        next(line for line in run.stderr if DOCUMENTS in line)
        assert post(port, row(4))[0] == 200
        produce(kafka, row(5))
        with (folder / "b.csv").open("a") as file:
            file.write("6条\n")
        while stored() != texts(*range(1, 7)):
            assert run.poll() is None
            time.sleep(2)

        commands.inline("import", "--undo", folder / "a.jsonl", "inbox:sent")
        write_rows(folder / "a.jsonl", map(row, (1, 2, 7)))
        os.kill(run.pid, signal.SIGKILL)
        run.stderr.read()  # until its roles have gone too
        (folder / "c.json").write_text('[{"text": "cut\n')
        assert "could not be read" in commands("run", "--until-idle", status=3).stderr
        assert stored() == texts(3, 6, 7)

        (doomed,) = (one for one in commands.rows("posts") if one["text"] == "第7条")
        produce(kafka, row(7), row(8))
        assert "pending" not in commands.inline("erase", doomed["id"]).output
        assert stored() == texts(3, 6, 8)
        files = [path for path in project.state_folder.rglob("*") if path.is_file()]
        for text in ("SECRET", "第7条"):
            assert [
                path
                for path in files
                if path.suffix in (".log", ".sqlite", ".deleted")
                and text.encode() in path.read_bytes()
            ] == []
