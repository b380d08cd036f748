"""`erase` on real services, judged by what is left in their files."""

import json
import subprocess
import sys
from concurrent.futures import Future
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from confluent_kafka import KafkaError, KafkaException
from confluent_kafka.admin import AdminClient
from msgspec import defstruct

from benchmarks.snapshot import mismatches, snapshot
from moodtide.actions.erasing import nodes
from moodtide.actions.erasing.local_log import edit_local_log
from moodtide.actions.erasing.remote_log import moved_from, note_scanned
from moodtide.actions.importing import storing
from moodtide.project import ProjectFolder
from moodtide.runtime.local.home import Home, Status
from moodtide.runtime.local.services import connected
from producers.kafka.admin import KafkaAdmin
from producers.kafka.publisher import publish
from producers.kafka.scanning import scan
from producers.sources.erased import Erased, digests_of
from producers.sources.parsing import parse
from producers.sources.sandbox.faults import HANG
from schemas.errors import ServiceError
from schemas.messages.crawl import Farewell, Heartbeat
from schemas.messages.topics import ROLLING, Topics
from streams.enrich.unquoting import unquoted_letters
from streams.store.erased_letters import unreadable_pages
from tests.moodtide.actions.erasing.disk import holders
from tests.moodtide.actions.support import send
from tests.support import invented
from tests.support.bench import Bench, imported
from tests.support.commands import Moodtide, eventually, write_rows
from tests.support.loopback import serving
from tests.support.samples import BEIJING, MID, cards, post
from tests.support.weibo_samples import COMMENT_ID, comment
from tests.upgrade import story
from tests.upgrade.test_stored_projects import archive_of, record_of, restore_model

MARK = "zqxmark"  # one word, so that it is whole in the tables of words too
SECRET = f"张三丰的手机里写着 {MARK} 得了糖尿病"
PHONE = '[[watches]]\nname = "phone"\nany = ["手机"]\n'
LINK = "https://forum.example/t/1"


def marked_rows(time=invented.START + 5 * invented.DAY):
    """The first is the one to erase."""
    when = invented.post(time, "")["posted_at"]
    return [
        {"posted_at": when, "text": SECRET, "url": LINK},
        {"posted_at": when, "text": "太难过了", "quoted": SECRET},
        {"posted_at": when, "text": f"保重//@小禾:{SECRET}//@阿青:今天天气不错"},
        {"posted_at": when, "text": "好害怕", "source_text": SECRET},
        {"posted_at": SECRET, "text": "错位的一行"},
        {"posted_at": "2099-01-01 00:00", "text": "还没有发生"},
    ]


@contextmanager
def services(moodtide):
    with connected(ProjectFolder.open(moodtide.folder), kafka=True, clickhouse=True) as settings:
        yield settings


def log_of(kafka, topic):
    admin = KafkaAdmin(kafka)
    return sorted(scan(kafka, admin, topic, admin.starts(topic), admin.ends(topic)))


def posts_of(moodtide):
    return {row["id"]: row for row in moodtide.rows("posts", "--limit", 5000)}


@pytest.mark.long
def test_nothing_is_left_in_a_project_that_the_first_release_wrote(tmp_path):
    record, moodtide = record_of("12f1a61"), Moodtide(tmp_path / "舆情 监测")
    with archive_of("12f1a61") as tar:
        tar.extractall(moodtide.folder, filter="data")
    state = moodtide.folder / ".moodtide"

    with services(moodtide) as settings:
        restore_model(moodtide.folder, settings.clickhouse, record)
        pages = Topics(settings.kafka).pages
        before, logged = posts_of(moodtide), log_of(settings.kafka, pages)
        row = next(row for row in before.values() if row["text"].endswith("第77回"))
        gone = {row["id"]: "第77回", MID: post()["text"], f"{story.URL}/article/1": "图书馆第1期"}
        for text in gone.values():
            assert {path.split("/")[0] for path in holders(state, text)} == {"kafka", "clickhouse"}

        done = moodtide.inline("erase", *gone)

        assert "pending" not in done.stderr
        assert holders(state, *gone.values()) == []
        kept = log_of(settings.kafka, pages)
        assert [message[:3] for message in kept] == [message[:3] for message in logged]
        replayed = moodtide("replay")
        assert "No difference." in replayed.stdout
        assert "stored text" not in replayed.stderr
        assert posts_of(moodtide) == {id_: row for id_, row in before.items() if id_ not in gone}
    assert holders(state, *gone.values()) == []


@pytest.mark.long
def test_on_a_users_own_servers_the_log_is_moved_and_what_is_pending_is_said(
    new_cluster, services_project
):
    moodtide = new_cluster(PHONE)
    moodtide.inline("migrate")
    rows, topics = marked_rows(), Topics(moodtide.kafka)
    send(moodtide, imported(rows), imported(invented.story(a_day=4), run="other"))
    moodtide.start("worker", "--quiet")
    eventually(lambda: len(posts_of(moodtide)) == 24)
    dirty, clean = log_of(moodtide.kafka, topics.pages)
    admin, operators = KafkaAdmin(moodtide.kafka), {"retention.ms": "86400000"}
    admin.configure(topics.dead_letters, operators)
    admin.configure(topics.pages, {"message.timestamp.type": "CreateTime"})
    moodtide.inline("migrate")
    assert admin.settings_of(topics.pages)["message.timestamp.type"] == "CreateTime"
    # As a move that was cut off leaves it.
    usual = moodtide.folder / ".moodtide" / f"{topics.pages.name}.usual.json"
    usual.parent.mkdir(exist_ok=True)
    usual.write_text('{"message.timestamp.type": "LogAppendTime"}')

    done = moodtide.inline("erase", LINK)

    assert "2 other documents lost a quotation" in done.stderr
    assert f"no longer serves the text from {topics.pages.name}" in done.stderr
    assert "partition 0 before offset 2 until their next check" in " ".join(done.stderr.split())
    moved, untouched = log_of(moodtide.kafka, topics.pages)
    assert (moved.offset, moved.time_ms, untouched) == (2, dirty.time_ms, clean)
    # The broker will delete the old file, because nothing that it still serves is in it.
    files = services_project.state_folder / "kafka/data" / f"{topics.pages.name}-0"
    assert (files / f"{1:020}.log").exists()
    assert not [name for name in holders(files, MARK) if not name.startswith(f"{0:020}.log")]
    for topic in topics:
        assert not [one for one in log_of(moodtide.kafka, topic) if MARK.encode() in one.value]
        settings = KafkaAdmin(moodtide.kafka).settings_of(topic)
        own = operators if topic == topics.dead_letters else {}
        assert (topic.retention | own).items() <= settings.items()
    assert [dead["letters"] for dead in moodtide.rows("status")[0]["dead_letters"]] == [1, 1]
    assert {row["text"] for row in posts_of(moodtide).values()} >= {"保重//@阿青:今天天气不错"}
    replayed = moodtide("replay")
    assert "No difference." in replayed.stdout
    assert "stored text" not in replayed.stderr


@pytest.mark.long
def test_a_kafka_that_refuses_to_alter_configs_loses_nothing(new_cluster, monkeypatch):
    def refuse(_client, changes, **_options):
        (answer := Future()).set_exception(
            KafkaException(KafkaError(KafkaError.TOPIC_AUTHORIZATION_FAILED))
        )
        return {changes[0]: answer}

    moodtide = new_cluster()
    moodtide.inline("migrate")
    pages = Topics(moodtide.kafka).pages
    send(moodtide, imported(marked_rows()))
    moodtide.start("worker", "--quiet")
    eventually(lambda: len(posts_of(moodtide)) == 4)
    logged = log_of(moodtide.kafka, pages)

    with monkeypatch.context() as patch:
        patch.setattr(AdminClient, "incremental_alter_configs", refuse)
        said = " ".join(moodtide.inline("erase", LINK).stderr.split())

    assert f"Still pending: The topic {pages.name} still holds the text, in partition 0" in said
    assert "refuses us" in said
    assert log_of(moodtide.kafka, pages) == logged
    assert MARK not in json.dumps(posts_of(moodtide))
    assert "still holds" not in moodtide.inline("erase", LINK).stderr
    assert not [one for one in log_of(moodtide.kafka, pages) if MARK.encode() in one.value]
    assert len(posts_of(moodtide)) == 3


def test_an_erasure_waits_for_the_leases_that_nodes_held_when_it_began(kafka, monkeypatch):
    def beat(node, *leases):
        fields = {"concurrency": 2, "partition": 0, "clock": 0, "holding": frozenset(leases)}
        return reports, 0, Heartbeat(node=node, name=node, **fields)

    monkeypatch.setattr(nodes, "FRESH_SECONDS", 0)
    monkeypatch.setattr(nodes, "LEASE_SECONDS", 0)
    admin, topics = KafkaAdmin(kafka), Topics(kafka)
    admin.create_missing([reports := topics.reports])
    publish(kafka, [beat("long dead", 1)])
    settings = SimpleNamespace(kafka=kafka)
    waiting = nodes.Nodes(
        SimpleNamespace(admin=admin, topics=topics, settings=settings, retry=lambda ask: ask())
    )
    publish(kafka, [beat("a", 2), beat("b", 3, 4), beat("c", 5), beat("a", 6), beat("b", 4)])
    assert "may yet log the text: b, c." in waiting.wait()[0]
    publish(kafka, [beat("b", 7), (reports, 0, Farewell(node="c"))])
    assert waiting.wait() == []


@pytest.mark.long
def test_an_import_clears_a_page_that_was_on_its_way_during_an_erasure(tmp_path, monkeypatch):
    def held_up(*args):
        page = redacted(*args)
        moodtide("erase", LINK)
        return page

    moodtide, redacted = Moodtide(tmp_path / "project"), storing._redacted
    moodtide.configure("")
    with services(moodtide):
        moodtide("import", write_rows(tmp_path / "first.jsonl", marked_rows()[:1]))
        monkeypatch.setattr(storing, "_redacted", held_up)
        moodtide.inline("import", write_rows(tmp_path / "late.jsonl", marked_rows()[:3]))
        assert holders(moodtide.folder, MARK) == []
        assert len(posts_of(moodtide)) == 2


@pytest.mark.long
def test_a_quotation_stays_until_every_document_with_its_text_is_erased(new_cluster):
    moodtide = new_cluster()
    moodtide.inline("migrate")
    first, repost, *_ = marked_rows()
    send(moodtide, imported([first, repost, first | {"url": f"{LINK}2"}]))
    moodtide.start("worker", "--quiet")
    eventually(lambda: len(posts_of(moodtide)) == 3)

    done = moodtide.inline("erase", LINK)

    assert "Still pending: Quotations stay" in done.stderr
    assert SECRET in {row["quoted"] for row in posts_of(moodtide).values()}
    assert "1 other document lost" in moodtide.inline("erase", done.stdout.strip()).stderr


def test_pages_that_expire_during_a_move_are_not_taken_for_moved():
    scanned = {}
    for partition, offsets in enumerate([[3, 4, 5], [0, 4, 5], [0, 1], []]):
        for offset in offsets:
            note_scanned(scanned, partition, offset)
    assert moved_from(scanned, dict.fromkeys(range(4), 6)) == {0: 3, 1: 4, 2: 6, 3: 6}


def test_a_keeper_that_gives_up_ends_the_wait(tmp_path):
    (home := Home(tmp_path / "kafka")).folder.mkdir()
    home.write_status(Status(error="No space left on device"))
    pipeline = SimpleNamespace(project=SimpleNamespace(state_folder=tmp_path))
    with pytest.raises(ServiceError, match="No space left"):
        edit_local_log(pipeline, None, None)


def test_an_imported_page_with_a_row_that_hung_is_not_parsed_as_it_was(clickhouse):
    database = Bench(clickhouse).generation.database
    kinds = [("", "", "captcha"), ("run", "line 2", HANG), ("run", "line 2", "no text")]
    rows = [[offset, *kind] for offset, kind in enumerate(kinds)]
    database.insert("rejections", ["offset", "run", "item", "reason"], rows)
    assert unreadable_pages(database) == {(0, 0), (0, 1)}


def test_a_late_dead_letter_is_stored_without_the_text():
    erased = Erased(digests=sorted(digests_of("", SECRET)))
    page = imported(marked_rows()[4:5])
    (rejection,) = parse(page, BEIJING).rejections
    letter = defstruct("Letter", ["detail"])(rejection.detail)
    assert MARK in letter.detail
    assert [one.detail for one in unquoted_letters([letter], lambda: erased)] == [""]


def crawled_site():
    """A post with comments and a repost, and a feed with an article."""
    repost = post(id=str(int(MID) + 2**30), text="转给大家", comments_count=0)
    pages = {
        "/api/container/getIndex": json.dumps(
            cards(post(text=SECRET), repost | {"retweeted_status": post(text=SECRET)})
        ),
        "/comments/hotflow": json.dumps({"ok": 1, "data": {"data": [comment()]}}),
        "/feed": f"<rss><item><title>{SECRET}</title><link>/article/1</link></item></rss>",
        "/article/1": f"<h1>{SECRET}</h1><time>2025-03-02 09:10</time><p>{SECRET}，本报讯</p>",
    }
    return serving(lambda path: pages.get(path.partition("?")[0], (404, {}, "")))


def sources(url):
    return f"""{PHONE}
[[sources]]
type = "site"
name = "daily"
start_urls = ["{url}/feed"]
pause_seconds = 0
save_folder = "saved"
rule = {{ article_pattern = "/article/", title = "h1", date = "time", body = "p" }}

[[sources]]
type = "weibo_timeline"
name = "account"
uid = 1
base_url = "{url}"
permitted = true
pause_seconds = 0
max_pages = 1
comments = true
threshold = 1
poll_seconds = 10
adaptive = false
"""


@pytest.mark.long
def test_nothing_is_left_while_run_is_up(tmp_path):
    moodtide = Moodtide(tmp_path / "project")
    with crawled_site() as site:
        moodtide.configure(sources(site.url))
        with services(moodtide) as settings:
            moodtide("run", "--until-idle")
            pages, admin = Topics(settings.kafka).pages, KafkaAdmin(settings.kafka)
            admin.configure(pages, ROLLING)  # so that a closed segment is rewritten too
            publish(settings.kafka, [(pages, 0, imported(marked_rows()))])
            moodtide("replay")
            publish(settings.kafka, [(pages, 0, imported(invented.story(a_day=20), run="later"))])
            running = moodtide.start("run")
            try:
                before = eventually(lambda: len(found := posts_of(moodtide)) == 108 and found)
                places = " ".join(holders(moodtide.folder, MARK))
                for place in "frontier", ".pages", ".tasks", ".reports", ".dead", ".bin", "saved":
                    assert place in places

                done = moodtide("erase", MID, LINK, f"{site.url}/article/1")

                assert "pending" not in done.stderr
                assert holders(moodtide.folder, MARK) == []
                after = posts_of(moodtide)
                assert len(before.keys() - after.keys()) == 3
                assert COMMENT_ID in after
                later = {"posted_at": "2025-03-06 09:00", "text": "后来的转发", "quoted": SECRET}
                polls = len(site.paths)
                moodtide("import", write_rows(tmp_path / "again.jsonl", [*marked_rows(), later]))
                eventually(lambda: any("getIndex" in path for path in site.paths[polls:]))
                assert holders(moodtide.folder / ".moodtide", MARK) == []
                publish(settings.kafka, [(pages, 0, imported([later], run="under way"))])
                assert "No difference." in moodtide("replay").stdout
                assert holders(moodtide.folder / ".moodtide/clickhouse", MARK) == []
                assert running.poll() is None
            finally:
                running.terminate()
                running.wait()


KILLED_AFTER = """
import os, sys
from importlib import import_module
from moodtide.cli import main
module, name = sys.argv.pop(1).split(":")
owner = import_module(module)
*path, name = name.split(".")
for step in path:
    owner = getattr(owner, step)
usual = getattr(owner, name)
setattr(owner, name, lambda *args: (usual(*args), os.kill(os.getpid(), 9)))
main()
"""
STEPS = [
    "streams.store.erasures:record_erasure",
    "streams.watches.membership:write_versions",
    "streams.store.erasures:purge",
    "moodtide.runtime.local.edits:Edits.leave",
    "streams.store.sweeping:merge",
]


@pytest.mark.long
def test_an_erasure_that_is_killed_at_each_step_ends_as_an_undisturbed_one(tmp_path):
    early = invented.post(invented.START - 600, "很久以前的 oldmark")
    rows = [*marked_rows(), early, *invented.story(a_day=20)]
    asked = "erase", LINK, "--before", "2025-03-01", "--yes"
    results = []
    for name, steps in ("calm", []), ("killed", STEPS):
        moodtide = Moodtide(tmp_path / name)
        moodtide.configure(PHONE)
        with services(moodtide) as settings:
            moodtide.inline("migrate")
            publish(settings.kafka, [(Topics(settings.kafka).pages, 0, imported(rows))])
            moodtide("run", "--until-idle")
            for step in steps:
                command = [sys.executable, "-c", KILLED_AFTER, step, "-C", moodtide.folder, *asked]
                assert subprocess.run(command).returncode == -9
            moodtide(*asked)
            assert holders(moodtide.folder, MARK, "oldmark") == []
            results.append(snapshot(settings.clickhouse))
            if steps:
                assert "No difference." in moodtide("replay").stdout
    assert mismatches(*results) == []
