import os
import socket
import subprocess
import sys
from http import HTTPStatus
from threading import Event, Thread

import pytest

from moodtide.runtime import probes
from moodtide.runtime.local.supervisor import Supervisor
from producers.crawler.node import REQUESTS
from schemas import retry
from schemas.errors import ServiceAwayError
from schemas.pulse import PULSE
from schemas.settings.monitoring import MonitoringSettings
from tests.support.commands import Moodtide, eventually
from tests.support.probing import fetch, samples

ODD_NAME = '<script>"手机壳"\\\n@all'


@pytest.fixture(scope="module")
def port():
    with probes.serving(MonitoringSettings(port=0)) as port:
        yield port


@pytest.fixture(autouse=True)
def _forget_other_tests(monkeypatch):
    retry.awaited.clear()
    monkeypatch.setattr(PULSE, "beaten_at", None)


@pytest.fixture
def taken_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        yield taken.getsockname()[1]


def test_a_role_is_unhealthy_only_once_its_loop_has_stopped_turning(port):
    assert fetch(port, "/healthz") == (200, "starting\n")
    PULSE.beat()
    assert fetch(port, "/healthz") == (200, "ok\n")
    PULSE.beaten_at -= probes.STUCK_SECONDS + 1
    status, text = fetch(port, "/healthz")
    assert status == HTTPStatus.SERVICE_UNAVAILABLE
    assert text.startswith("stuck for ")


def test_a_loop_that_waits_for_a_service_is_healthy_and_says_so(port, monkeypatch):
    monkeypatch.setattr(retry, "SILENT_SECONDS", 0)
    PULSE.beat()
    PULSE.beaten_at -= 3600
    back = Event()

    def ask():
        if not back.is_set():
            raise ServiceAwayError("ClickHouse", "ClickHouse at somewhere does not answer")

    waiter = Thread(target=retry.retry_until_available, args=(ask, Event()), daemon=True)
    waiter.start()
    try:
        eventually(lambda: fetch(port, "/healthz") == (200, "waiting for ClickHouse\n"))
        assert samples(port)["moodtide_waiting"] == {("ClickHouse",): 1, ("Kafka",): 0}
    finally:
        back.set()
        waiter.join()
    assert samples(port)["moodtide_waiting"] == {("ClickHouse",): 0, ("Kafka",): 0}


def test_a_role_ends_when_it_is_stuck_but_not_while_it_starts_works_or_waits():
    code = """
import threading, types
from moodtide.runtime import roles
from schemas.pulse import PULSE
from schemas.retry import awaited

def life():
    for state in ("starts", "works", "waits", "hangs"):
        print(state, flush=True)
        awaited.add("Kafka") if state == "waits" else awaited.clear()
        for _ in range(2 * roles.STUCK_LOOKS):
            yield PULSE.beat() if state == "works" else None
    print("outlived it", flush=True)

minutes = life()
roles.time = types.SimpleNamespace(sleep=lambda _: next(minutes))
roles.exit_when_stuck()
threading.Event().wait(60)
"""
    ended = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (ended.returncode, ended.stdout.split()[-1]) == (os.EX_SOFTWARE, "hangs")
    assert "Stuck for 15 minutes" in ended.stderr


def test_names_in_metrics_stay_text(port):
    REQUESTS.labels(ODD_NAME, "fetched").inc(3)
    assert samples(port)["moodtide_requests_total"]["fetched", ODD_NAME] == 3
    assert fetch(port, "/")[0] == HTTPStatus.NOT_FOUND


def test_a_taken_port_is_a_mistake_in_the_settings(tmp_path, taken_port):
    moodtide = Moodtide(tmp_path, {"MOODTIDE_MONITORING_PORT": str(taken_port)})
    assert (
        f"cannot listen on 127.0.0.1, port {taken_port}" in moodtide("scheduler", status=1).stderr
    )


def test_a_role_whose_kafka_is_absent_stays_healthy(tmp_path):
    with socket.socket() as absent:
        absent.bind(("127.0.0.1", 0))
        env = {"MOODTIDE_KAFKA_SERVERS": f"127.0.0.1:{absent.getsockname()[1]}"}
        moodtide = Moodtide(tmp_path, env)
        moodtide.configure("[monitoring]\nport = 0\n")
        with moodtide.start("scheduler", stderr=subprocess.PIPE, text=True) as scheduler:
            try:
                port = int(scheduler.stderr.readline().split()[-1].rstrip("."))
                eventually(lambda: fetch(port, "/healthz") == (200, "waiting for Kafka\n"))
            finally:
                scheduler.kill()


def test_supervised_roles_leave_the_port_alone(tmp_path, taken_port, capfd):
    # It goes on to Kafka's settings, and ends at their mistake.
    kafka = f'servers = "127.0.0.1:{taken_port}"\nsecurity_protocol = "SASL_SSL"\nusername = "a"'
    Moodtide(tmp_path).configure(f"[monitoring]\nport = {taken_port}\n[kafka]\n{kafka}\n")
    with Supervisor(tmp_path) as supervisor:
        child = supervisor.start("scheduler", ["scheduler"])
        eventually(lambda: child.failure)
    assert "kafka.password" in capfd.readouterr().err
