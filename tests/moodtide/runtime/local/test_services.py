"""The life of the local services: who starts and stops them, and where their data stays."""

import os
import signal
import sys

import psutil
import pytest
from msgspec import to_builtins
from msgspec.structs import replace

from moodtide.project import ProjectFolder
from moodtide.runtime.local.home import Home, Status, is_held
from moodtide.runtime.local.services import connected, service_pid
from schemas.errors import ServiceError
from schemas.settings.fields import Secret
from tests.moodtide.runtime.local.support import add_note, processes_in, python
from tests.support.commands import eventually

SERVICES = ("kafka", "clickhouse")

OWNER = """
import sys
from pathlib import Path
from moodtide.runtime.local.services import connected
from moodtide.project import ProjectFolder
from tests.moodtide.runtime.local.support import add_note

folder, note, *services = sys.argv[1:]
with connected(ProjectFolder.open(Path(folder)), **dict.fromkeys(services, True)) as settings:
    print(*(",".join(add_note(settings, service, note)) for service in services))
    sys.stdin.read()
"""


@pytest.fixture
def project(tmp_path):
    yield ProjectFolder.open(tmp_path)
    eventually(lambda: not processes_in(tmp_path))


def test_a_query_starts_only_clickhouse_and_stops_it(project):
    assert service_pid(project, "clickhouse") is None
    with connected(project, clickhouse=True) as settings:
        assert settings.kafka.servers == ""
        assert service_pid(project, "kafka") is None
        assert service_pid(project, "clickhouse") in [p.pid for p in processes_in(project.folder)]
    assert service_pid(project, "clickhouse") is None
    assert processes_in(project.folder) == []


def test_given_addresses_start_nothing(tmp_path, cluster_env, monkeypatch):
    for variable, value in cluster_env.items():
        monkeypatch.setenv(variable, value)
    project = ProjectFolder.open(tmp_path)
    with connected(project, kafka=True, clickhouse=True) as settings:
        assert settings == project.settings
    assert list(tmp_path.iterdir()) == []


def test_only_the_address_and_the_login_are_replaced(services_project, kafka, clickhouse):
    own = services_project.settings
    of_a_cluster = {"sasl_mechanism": "SCRAM-SHA-512", "ca_file": "ca.pem", "replication": 3}
    wanted = replace(
        own,
        timezone="UTC",
        kafka=replace(own.kafka, prefix=kafka.prefix, partitions=2, **of_a_cluster),
        clickhouse=replace(own.clickhouse, database=clickhouse.database, ca_file="ca.pem"),
    )
    with connected(
        ProjectFolder(services_project.folder, wanted), kafka=True, clickhouse=True
    ) as got:
        expected = replace(wanted, kafka=replace(kafka, partitions=2), clickhouse=clickhouse)
    reveal = {"enc_hook": Secret.reveal}
    assert to_builtins(got, **reveal) == to_builtins(expected, **reveal)


def test_a_service_outlives_its_starter_while_another_command_uses_it(project):
    with python(OWNER, project.folder, "first", "clickhouse") as starter:
        assert starter.stdout.readline() == "first\n"
        pid = service_pid(project, "clickhouse")
        with connected(project, clickhouse=True) as settings:
            assert starter.communicate() == ("", "")
            assert add_note(settings, "clickhouse", "second") == ["first", "second"]
            assert service_pid(project, "clickhouse") == pid
    assert processes_in(project.folder) == []


def test_commands_typed_together_share_one_server(project):
    with (
        python(OWNER, project.folder, "one", "clickhouse") as one,
        python(OWNER, project.folder, "two", "clickhouse") as two,
    ):
        assert "one" in one.stdout.readline()
        assert "two" in two.stdout.readline()
        assert len(processes_in(project.folder)) == 3  # a keeper, a server and its watcher


def test_a_command_killed_with_its_keeper_leaves_no_process_and_the_next_goes_on(project):
    for note, notes in (("first", "first\n"), ("second", "first,second\n")):
        with python(OWNER, project.folder, note, "clickhouse") as owner:
            assert owner.stdout.readline() == notes
            keeper = psutil.Process(service_pid(project, "clickhouse")).parent()
            owner.kill()
            keeper.kill()
    eventually(lambda: not processes_in(project.folder))


def test_a_command_waits_for_a_server_that_is_stopping(project):
    with python(OWNER, project.folder, "first", "clickhouse") as owner:
        assert owner.stdout.readline() == "first\n"
        server = psutil.Process(service_pid(project, "clickhouse"))
    with Home(project.state_folder / "clickhouse").open_lock("door") as door:
        eventually(lambda: is_held(door) or not server.is_running())
    with connected(project, clickhouse=True) as settings:
        assert not server.is_running()
        assert add_note(settings, "clickhouse", "second") == ["first", "second"]


def test_a_command_waits_for_a_server_that_has_just_died(project):
    with connected(project, clickhouse=True):
        server = psutil.Process(service_pid(project, "clickhouse"))
        port = server.net_connections()[0].laddr.port
        server.kill()
        eventually(lambda: not Status([port]).is_listening() or not server.is_running())
        with connected(project, clickhouse=True) as settings:
            assert add_note(settings, "clickhouse", "first") == ["first"]


def test_a_frozen_server_is_stopped_too(project):
    with connected(project, clickhouse=True):
        os.kill(service_pid(project, "clickhouse"), signal.SIGSTOP)
    assert processes_in(project.folder) == []


@pytest.mark.long
def test_a_half_made_folder_of_any_name_is_mended_and_can_be_moved_after_a_kill(tmp_path):
    """One story, since Kafka is slow to start."""
    first, second = tmp_path / "舆情 监测, 好吗?", tmp_path / "搬家%20#1 'b'"
    for name, content in {
        ".gitignore": "",
        "kafka/status.json": '{"ports": [1',
        "kafka/server.properties.new": "process.ro",
        "kafka/data/meta.properties": "",
        "clickhouse/status.json": '{"ports": [1], "password": "old", "pid": 1, "error": "old"}',
        "clickhouse/status.json.new": "",
        "clickhouse/data/status": "PID: 1\n",
    }.items():
        path = first / ".moodtide" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content)
    ascii_only = {"LANG": "C", "LC_ALL": "C"}
    with python(OWNER, first, "before", *SERVICES, env=ascii_only) as owner:
        assert owner.stdout.readline() == "before before\n"
        owner.kill()
    eventually(lambda: not processes_in(first))
    assert (first / ".moodtide/.gitignore").read_text() == "*\n"
    first.rename(second)
    with python(OWNER, second, "after", *SERVICES, env=ascii_only) as owner:
        assert owner.communicate()[0] == "before,after before,after\n"
    assert list(tmp_path.iterdir()) == [second]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
@pytest.mark.usefixtures("shared_kafka")
def test_a_folder_named_in_gbk_is_refused_with_the_cause(tmp_path):
    folder = tmp_path / os.fsdecode("舆情".encode("gbk"))
    folder.mkdir()
    with (
        pytest.raises(ServiceError, match=r"not UTF-8\. Rename the folder"),
        connected(ProjectFolder.open(folder), kafka=True),
    ):
        pass


def test_a_file_in_the_way_is_named(project):
    project.state_folder.touch()
    with (
        pytest.raises(ServiceError, match=r"cannot keep their files in .*\.moodtide"),
        connected(project, clickhouse=True),
    ):
        pass


def test_a_server_that_cannot_start_says_why_and_starts_once_mended(project):
    obstacle = project.state_folder / "clickhouse" / "data"
    obstacle.parent.mkdir(parents=True)
    obstacle.touch()
    with (
        pytest.raises(ServiceError, match=r"ClickHouse did not start: .*data.*server\.log"),
        connected(project, clickhouse=True),
    ):
        pass
    obstacle.unlink()
    with connected(project, clickhouse=True) as settings:
        assert add_note(settings, "clickhouse", "mended") == ["mended"]
