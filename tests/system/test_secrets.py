"""Marked secrets go through a whole run, and must then be nowhere that Moodtide writes."""

import json
import re
import subprocess
from contextlib import closing
from dataclasses import dataclass

import psutil
import pytest
from confluent_kafka.admin import AdminClient

from moodtide.project import ProjectFolder
from moodtide.runtime.local.services import connected
from producers.kafka.admin import KafkaAdmin
from producers.kafka.clients import client_config, new_reader, read
from schemas.messages.topics import Topic
from streams.store.clickhouse import ClickHouse
from tests.support.commands import Moodtide, eventually
from tests.support.loopback import serving
from tests.support.samples import cards, post

MARKS = {
    "cookie": "MARKED-cookie-4f7a1c9e",
    "cookie that the site sets": "MARKED-set-cookie-8b2d",
    "token in a link": "MARKED-link-token-51aa",
    "token in a redirect": "MARKED-redirect-token-c3",
    "token in a canonical link": "MARKED-canonical-token-d9",
    "password in a link": "MARKED-link-password-7e",
}
COOKIE = f"SUB={MARKS['cookie']}; lang=zh"
SETTINGS = """
[kafka]
partitions = 1

[[credentials]]
name = "from-file"
host = "127.0.0.1"
file = "site.cookie"

[[credentials]]
name = "from-variable"
host = "127.0.0.1"
env = "WEIBO_COOKIE"

[[sources]]
type = "site"
name = "daily"
start_urls = ["{url}/list/1"]
credential = "from-file"
pause_seconds = 0
rule = {{ article_pattern = "/article/", title = "h1", date = "time", author = "b", body = "p" }}

[[sources]]
type = "weibo_timeline"
name = "account"
uid = 1
base_url = "{url}"
permitted = true
credential = "from-variable"
pause_seconds = 0
max_pages = 1
"""


def article(text, head=""):
    return f"{head}<h1>新馆</h1><time>2025-03-01 09:10</time><b>日报</b><p>{text}</p>"


def pages_of(url):
    """Every way that a site has of handing a secret back."""
    token = MARKS["token in a link"]
    links = [
        f"/article/linked?access_token={token}",
        f"/article/session;jsessionid={token}",
        url.replace("://", f"://reader:{MARKS['password in a link']}@") + "/article/login",
        "/article/moving",
        "/article/echoing",
        "/article/canonical",
        f"/article/empty?token={token}",
        f"/article/missing?token={token}",
        f"/article/rejected?token={token}",
    ]
    moved = f"/article/moved?ticket={MARKS['token in a redirect']}"
    canonical = f"/article/canonical?access_token={MARKS['token in a canonical link']}"
    anchors = "".join(f'<a href="{link}">链接</a>' for link in links)
    return {
        "/list/1": f'{anchors}<a href="/article/linked">{url}{links[0]}</a>',
        "/article/linked": article("链接里有令牌", f"<nav>{anchors}</nav>"),
        "/article/session": article("路径里有会话"),
        "/article/login": article("链接里有密码"),
        "/article/moving": (302, {"Location": moved}, f'<a href="{moved}">跳转</a>'),
        "/article/moved": article("跳转里有令牌"),
        "/article/echoing": (200, {"ETag": MARKS["cookie"]}, article(f"你好 {MARKS['cookie']}")),
        "/article/canonical": article("规范地址", f'<link rel="canonical" href="{canonical}">'),
        "/article/empty": f"<div>{COOKIE}</div>",
        "/article/rejected": (400, {}, f"bad request: {COOKIE}"),
        "/api/container/getIndex": json.dumps(cards(post()) | {"debug": COOKIE}),
    }


@dataclass
class Run:
    moodtide: Moodtide
    settings: object
    site: object
    output: str
    marks: dict

    def leaks(self, places):
        return [
            (name, place)
            for place, content in places.items()
            for name, mark in self.marks.items()
            if mark.encode() in content
        ]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """A project with local services of its own, whose passwords are secrets too."""
    moodtide = Moodtide(tmp_path_factory.mktemp("secrets"), {"WEIBO_COOKIE": COOKIE})

    def answer(path):
        if any(sent["Cookie"] != COOKIE for *_, sent in _asked(site, path)):
            return 401, {}, ""
        page = pages_of(site.url).get(path.partition("?")[0], (404, {}, ""))
        status, headers, body = page if isinstance(page, tuple) else (200, {}, page)
        return status, headers | {"Set-Cookie": f"s={MARKS['cookie that the site sets']}"}, body

    with serving(answer) as site:
        moodtide.configure(SETTINGS.format(url=site.url))
        (moodtide.folder / "site.cookie").write_text(COOKIE)
        with connected(
            ProjectFolder.open(moodtide.folder), kafka=True, clickhouse=True
        ) as settings:
            done = [moodtide("run", "--until-idle"), moodtide("status"), moodtide("posts")]
            passwords = {
                "Kafka's password": settings.kafka.password.reveal(),
                "ClickHouse's password": settings.clickhouse.password.reveal(),
            }
            output = "".join(command.stdout + command.stderr for command in done)
            yield Run(moodtide, settings, site, output, MARKS | passwords)


def _asked(site, path):
    return [request for request in site.requests if request[1] == path]


def messages_of(kafka):
    """By topic, unpacked: the log's files are compressed."""
    admin, found = KafkaAdmin(kafka), {}
    for name in AdminClient(client_config(kafka)).list_topics().topics:
        topic, messages = Topic(name, 0, 0), []
        for partition, end in admin.ends(topic).items():
            if end:
                with closing(new_reader(kafka, topic, partition, 0)) as reader:
                    while not (batch := read(reader, 0.1)) or batch[-1].offset() < end - 1:
                        messages += batch
                    messages += batch
        found[name] = b"".join(
            (m.key() or b"") + (m.value() or b"") + repr(m.headers()).encode() for m in messages
        )
    return found


def tables_of(clickhouse):
    """Every table and view, with its definition. Of the engine's own, those that hold data."""
    system = ClickHouse(clickhouse).database("system")
    tables = system.rows(
        "SELECT database, name, create_table_query FROM tables WHERE engine LIKE '%MergeTree' "
        "OR lower(database) NOT IN ('system', 'information_schema')"
    )

    def rows(table, sql):
        """A view that takes parameters has no rows without them."""
        return (
            []
            if re.search(r"\{\w+:\w+}|= '\[HIDDEN]'", sql)
            else system.rows(f"SELECT * FROM {table}")
        )

    return {
        f"{database}.{name}": repr((sql, rows(f"{database}.{name}", sql))).encode()
        for database, name, sql in tables
    }


def test_the_secrets_were_in_play(run):
    texts = {row["text"] for row in run.moodtide.rows("posts")}
    assert texts == {
        "链接里有令牌",
        "路径里有会话",
        "链接里有密码",
        "跳转里有令牌",
        "你好 redacted",
        "规范地址",
        "今天天气不错",
    }
    sent = {headers["Cookie"] for _, path, headers in run.site.requests if path != "/robots.txt"}
    assert sent == {COOKIE}


def test_no_topic_holds_a_secret(run):
    topics = messages_of(run.settings.kafka)
    for name in ("pages", "tasks", "reports", "dead-letters"):
        assert b"/article/empty" in topics[f"moodtide.{name}"]
    assert run.leaks(topics) == []


def test_no_table_holds_a_secret(run):
    tables = tables_of(run.settings.clickhouse)
    assert b"/article/linked" in tables["moodtide_g1.copies"]
    assert b"/article/empty" in tables["moodtide_g1.rejections"]
    assert run.leaks(tables) == []


def test_no_file_or_output_holds_a_secret_but_the_services_private_ones(run):
    state = run.moodtide.folder / ".moodtide"
    files = {
        str(path.relative_to(state)): path.read_bytes()
        for path in (*state.glob("*"), *state.glob("*/*"))
        if path.is_file()
    }
    assert {"kafka/server.log", "clickhouse/server.log"} <= files.keys()
    assert b"/article/linked" in files["frontier.sqlite"]
    assert "链接里有令牌" in run.output
    leaks = run.leaks(files | {"output": run.output.encode()})
    assert sorted(leaks) == [
        ("ClickHouse's password", "clickhouse/status.json"),
        ("Kafka's password", "kafka/server.properties"),
        ("Kafka's password", "kafka/status.json"),
    ]
    assert {(state / name).stat().st_mode & 0o077 for _, name in leaks} == {0}


def test_a_second_run_is_refused_while_a_query_beside_it_works(run, tmp_path):
    log = tmp_path / "run.log"
    with (
        log.open("wb") as stream,
        run.moodtide.start("run", stdout=stream, stderr=subprocess.STDOUT) as first,
    ):
        try:
            polled = len(_asked(run.site, "/list/1"))
            eventually(lambda: len(_asked(run.site, "/list/1")) > polled)
            second = run.moodtide("run", status=1)
            assert len(run.moodtide.rows("posts")) == 7
            assert first.poll() is None
            commands = [" ".join(child.cmdline()) for child in psutil.Process().children(True)]
        finally:
            first.terminate()
    assert first.returncode == 0
    assert "`moodtide run` is already running" in second.stderr
    assert any(" crawler " in command for command in commands)
    # Any user of the machine can read a command line.
    assert run.leaks({"log": log.read_bytes(), "command lines": repr(commands).encode()}) == []
