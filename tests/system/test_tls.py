"""The cluster settings, against a Kafka that demands SASL over TLS and a ClickHouse behind TLS."""

import subprocess
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest
import trustme

from tests.support.commands import Moodtide, eventually, write_rows
from tests.support.loopback import serving
from tests.system.tls_servers import HOST, LOGINS, secured_kafka, tls_proxy

SETTINGS = """
[kafka]
servers = "{servers}"
security_protocol = "SASL_SSL"
sasl_mechanism = "{mechanism}"
username = "{username}"
password_file = "secrets/kafka"
ca_file = "ca.pem"
prefix = "{clickhouse.database}"
partitions = 1

[clickhouse]
url = "{url}"
username = "{clickhouse.username}"
password_file = "secrets/clickhouse"
ca_file = "ca.pem"
database = "{clickhouse.database}"

[[sources]]
type = "site"
name = "daily"
start_urls = ["{site}/list/1"]
pause_seconds = 0
rule = {{ article_pattern = "/article/", title = "h1", date = "time", author = "b", body = "p" }}
"""
PAGES = {
    "/list/1": '<a href="/article/1">新馆</a>',
    "/article/1": "<h1>新馆</h1><time>2025-03-01 09:10</time><b>日报</b><p>图书馆今天开放。</p>",
}
POSTS = [
    {"id": 1, "posted_at": "2025-03-01 09:00", "text": "新馆太漂亮了，好开心"},
    {"id": 2, "posted_at": "2025-03-01 09:30", "text": "排了三个小时的队，气死我了"},
]
WRONG_PASSWORD = "not-the-password"


@pytest.fixture(scope="module")
def authority():
    return trustme.CA()


@pytest.fixture(scope="module")
def addresses(authority, shared_clickhouse, tmp_path_factory):
    certificate = authority.issue_cert(HOST)
    with (
        secured_kafka(tmp_path_factory.mktemp("broker"), certificate) as servers,
        tls_proxy(urlsplit(shared_clickhouse.url).port, certificate) as url,
        serving(lambda path: PAGES.get(path, (404, {}, ""))) as site,
    ):
        yield {"servers": servers, "url": url, "site": site.url}


@pytest.fixture
def project(tmp_path, authority, addresses, clickhouse):
    def make(mechanism, folder="舆情 监测", **env):
        username, password = LOGINS[mechanism]
        moodtide = Moodtide(tmp_path / folder, env)
        moodtide.configure(
            SETTINGS.format(
                mechanism=mechanism, username=username, clickhouse=clickhouse, **addresses
            )
        )
        secrets = moodtide.folder / "secrets"
        secrets.mkdir()
        (secrets / "kafka").write_text(f"{password}\r\n", encoding="utf-8-sig")  # as Notepad does
        (secrets / "clickhouse").write_text(f"{clickhouse.password.reveal()}\n")
        authority.cert_pem.write_to_path(moodtide.folder / "ca.pem")
        trustme.CA().cert_pem.write_to_path(moodtide.folder / "other.pem")
        return moodtide

    return make


@pytest.mark.long
def test_the_roles_of_a_cluster_work_with_scram(project, tmp_path):
    moodtide = project("SCRAM-SHA-512")
    assert "Generation 1 is live" in moodtide.inline("migrate").stderr
    with moodtide.start("worker", "--quiet", stderr=subprocess.PIPE) as worker:
        try:
            eventually(lambda: (moodtide.rows("status")[0]["log"] or {}).get("unstaffed") == [])
            imported = moodtide.inline("import", write_rows(tmp_path / "posts.jsonl", POSTS))
            (status,) = moodtide.rows("status")
        finally:
            worker.terminate()
        said = worker.stderr.read()
    assert worker.returncode == 0, said
    assert "holds 2 documents" in imported.stderr
    assert status["warnings"] == []
    assert status["log"] == {
        "pages": 1,
        "working": True,
        "unstaffed": [],
        "lag": {"enrich": 0, "emotion": 0, "counting": 0, "hot words": 0, "events": 0},
    }
    assert [row["documents"] for row in moodtide.rows("trend")] == [2]
    assert not (moodtide.folder / ".moodtide").exists()


def test_a_crawl_works_with_plain(project):
    moodtide = project("PLAIN")
    moodtide("run", "--until-idle")
    assert [row["text"] for row in moodtide.rows("posts")] == ["图书馆今天开放。"]


def refusals(project, cases):
    """Side by side, because most of each is a wait for the client's time-out."""

    def refusal(number, case):
        command, mechanism, variable, value, _ = case
        moodtide = project(mechanism, f"case-{number}", **{f"MOODTIDE_{variable}": value})
        with moodtide.start(command, stderr=subprocess.PIPE, encoding="utf-8") as process:
            try:
                return process.communicate(timeout=120)[1], process.returncode
            finally:
                process.kill()

    with ThreadPoolExecutor(len(cases)) as pool:
        return list(pool.map(refusal, range(len(cases)), cases))


def test_a_refusal_names_its_cause_and_ends_the_command(project):
    cases = [
        ("migrate", "PLAIN", "KAFKA_PASSWORD", WRONG_PASSWORD, "kafka.username"),
        ("worker", "SCRAM-SHA-512", "KAFKA_PASSWORD", WRONG_PASSWORD, "kafka.username"),
        ("crawler", "PLAIN", "KAFKA_CA_FILE", "other.pem", "kafka.ca_file"),
        ("scheduler", "PLAIN", "KAFKA_SASL_MECHANISM", "SCRAM-SHA-256", "mechanism"),
        ("migrate", "PLAIN", "KAFKA_SECURITY_PROTOCOL", "SASL_PLAINTEXT", "demands TLS"),
        ("migrate", "PLAIN", "KAFKA_PASSWORD", "", "MOODTIDE_KAFKA_PASSWORD"),
        ("status", "PLAIN", "CLICKHOUSE_PASSWORD", WRONG_PASSWORD, "password"),
        ("worker", "PLAIN", "CLICKHOUSE_CA_FILE", "other.pem", "clickhouse.ca_file"),
    ]
    for case, (said, status) in zip(cases, refusals(project, cases), strict=True):
        assert status == 1, (case, said)
        assert case[-1] in said, (case, said)
        assert said.splitlines()[-1].startswith("Error: "), (case, said)
        assert len(said.splitlines()) <= 2, (case, said)
        assert WRONG_PASSWORD not in said
