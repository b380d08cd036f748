"""One project's services while they run: who can reach them, and what they survive."""

import os
import signal
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from uuid import uuid4

import psutil
import pytest
from clickhouse_connect.driver.exceptions import DatabaseError
from confluent_kafka import OFFSET_BEGINNING, KafkaError
from confluent_kafka.admin import AdminClient, ConfigResource
from msgspec.structs import replace

from moodtide.project import ProjectFolder
from moodtide.runtime.local.services import connected, service_pid
from producers.kafka.clients import client_config, new_reader
from schemas.messages.pages import MAX_PAGE_BYTES
from schemas.messages.topics import FOR_EVER, Topic
from schemas.settings.fields import Secret
from tests.moodtide.runtime.local.support import (
    PATIENCE_SECONDS,
    add_note,
    clickhouse_client,
    create_topic,
    is_gone,
    processes_in,
    publish,
)
from tests.support.commands import eventually

each_service = pytest.mark.parametrize("service", ["kafka", "clickhouse"])


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return ProjectFolder.open(tmp_path_factory.mktemp("running"))


@pytest.fixture(scope="module")
def settings(project):
    with connected(project, kafka=True, clickhouse=True) as settings:
        yield settings
    assert processes_in(project.folder) == []


def test_two_projects_have_servers_of_their_own(settings, kafka, clickhouse):
    assert settings.kafka.servers != kafka.servers
    assert settings.clickhouse.url != clickhouse.url
    other = replace(settings, kafka=kafka, clickhouse=clickhouse)
    for service in ("kafka", "clickhouse"):
        add_note(settings, service, "ours")
        assert add_note(other, service, "theirs") == ["theirs"]


@pytest.mark.usefixtures("settings")
def test_only_loopback_is_listened_on(project):
    listening = [
        connection.laddr.ip
        for process in processes_in(project.folder)
        for connection in process.net_connections("inet")
        if connection.status == psutil.CONN_LISTEN
    ]
    assert listening == ["127.0.0.1"] * 3


def test_kafka_refuses_a_wrong_password(settings):
    errors = []
    wrong = replace(settings.kafka, password=Secret("wrong"))
    admin = AdminClient(client_config(wrong) | {"error_cb": errors.append})

    def is_refused():
        admin.poll(0.1)
        return any(error.code() == KafkaError._AUTHENTICATION for error in errors)

    assert eventually(is_refused)


@pytest.mark.parametrize("password", ["wrong", "", "密码"])
def test_clickhouse_refuses_a_wrong_password(settings, password):
    with pytest.raises(DatabaseError, match="code: 516"):
        clickhouse_client(replace(settings.clickhouse, password=Secret(password)))


def test_kafka_flushes_every_message_and_looks_for_expired_ones_each_minute(settings):
    admin = AdminClient(client_config(settings.kafka))
    (answer,) = admin.describe_configs([ConfigResource("broker", "1")]).values()
    config = answer.result(PATIENCE_SECONDS)
    assert config["log.flush.interval.messages"].value == "1"
    assert config["log.retention.check.interval.ms"].value == "60000"


def test_kafka_carries_the_largest_pages_from_several_producers(settings):
    topic, page = Topic("large", 1, FOR_EVER), os.urandom(MAX_PAGE_BYTES)
    create_topic(settings.kafka, topic)
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda _: publish(settings.kafka, topic, page), range(6)))
    with closing(new_reader(settings.kafka, topic, 0, OFFSET_BEGINNING)) as reader:
        assert all(reader.poll(PATIENCE_SECONDS).value() == page for _ in range(6))


@pytest.mark.parametrize("victim", ["server", "keeper"])
def test_after_a_kill_it_returns_at_the_same_address_with_its_data(project, settings, victim):
    service = "clickhouse"  # system/test_crawl_roles.py kills Kafka in the middle of a crawl
    before, after = add_note(settings, service, uuid4().hex), uuid4().hex
    server = psutil.Process(service_pid(project, service))
    (server if victim == "server" else server.parent()).kill()
    eventually(lambda: service_pid(project, service) not in (None, server.pid))
    assert is_gone(server)
    assert add_note(settings, service, after) == [*before, after]


@each_service
def test_a_frozen_server_is_left_alone_and_goes_on(project, settings, service):
    before, after = add_note(settings, service, uuid4().hex), uuid4().hex
    pid = service_pid(project, service)
    with ThreadPoolExecutor() as pool:
        os.kill(pid, signal.SIGSTOP)
        try:
            notes = pool.submit(add_note, settings, service, after)
            with pytest.raises(TimeoutError):
                notes.result(4 if service == "kafka" else 0.5)  # past the broker's own session
        finally:
            os.kill(pid, signal.SIGCONT)
        assert notes.result() == [*before, after]
    assert service_pid(project, service) == pid


@each_service
def test_the_password_is_only_in_private_files(project, settings, service):
    password = getattr(settings, service).password.reveal()
    assert len(password) >= 32
    assert password not in repr(settings)
    for process in processes_in(project.folder):
        assert password not in str([process.cmdline(), process.environ()])
    holders = {
        path.name: stat.S_IMODE(path.stat().st_mode)
        for path in project.state_folder.rglob("*")
        if password.encode() in _content(path)
    }
    expected = ["status.json", "server.properties"] if service == "kafka" else ["status.json"]
    assert holders == dict.fromkeys(expected, 0o600)
    assert stat.S_IMODE((project.state_folder / service).stat().st_mode) == 0o700


def _content(path):
    try:
        return path.read_bytes()
    except (IsADirectoryError, FileNotFoundError):  # the servers tidy up while we look
        return b""
