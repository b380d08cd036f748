"""The stack's Kafka as a process, set up from its environment by the image's own code."""

import os
import socket
import subprocess
import sys
from contextlib import ExitStack

import pytest
from msgspec.structs import replace

from moodtide.runtime.local import jars
from moodtide.runtime.local.java import find_java
from producers.kafka.admin import KafkaAdmin
from schemas.errors import ServiceAwayError, ServiceError
from schemas.messages.topics import Topics
from schemas.settings.fields import Secret
from schemas.settings.loading import load_settings
from tests.support.commands import eventually

pytestmark = [pytest.mark.long, pytest.mark.skipif(sys.platform != "linux", reason="Docker's is")]


@pytest.fixture
def localized(tmp_path):
    """Swaps what Docker would give a container: its name, its ports and its volume."""
    swaps = {"//:": "//127.0.0.1:", "kafka:": "127.0.0.1:", "/var/lib/kafka": str(tmp_path)}
    with ExitStack() as stack:
        for port in (9092, 9093, 9094):
            free = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
            swaps[f":{port}"] = f":{free.getsockname()[1]}"

    def localize(text):
        for old, new in swaps.items():
            text = text.replace(old, new)
        return text

    return lambda service: {key: localize(one) for key, one in service["environment"].items()}


@pytest.fixture
def broker(checkout, localized, tmp_path):
    if not jars.are_cached():
        jars.download(os.environ.get("MOODTIDE_LOCAL_MAVEN_MIRROR", ""))
    classes = os.pathsep.join(str(jar.path) for jar in jars.pinned())
    java = [find_java(), "-Xmx384m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-cp", classes]
    env = localized(checkout.services["kafka"]) | {"CLUSTER_ID": "dGVzdHMtd2l0aC10bHMtMQ"}
    setup = ["kafka.docker.KafkaDockerWrapper", "setup"]
    for name in ("default", "mounted", "final"):
        (tmp_path / name).mkdir()
        setup += [f"--{name}-configs-dir", tmp_path / name]
    subprocess.run([*java, *setup], env=env, check=True)
    with subprocess.Popen([*java, "kafka.Kafka", tmp_path / "final/server.properties"]) as process:
        yield env
        process.kill()


def test_kafka_takes_the_roles_password_and_no_other(checkout, localized, broker, tmp_path):
    kafka = load_settings(tmp_path, localized(checkout.services["crawler"])).kafka
    admin, topics = KafkaAdmin(kafka), Topics(kafka)

    def ends(asking):
        try:
            admin.create_missing(topics)
            return asking.ends(topics.pages)
        except ServiceAwayError:
            return None

    assert eventually(lambda: ends(admin))
    with pytest.raises(ServiceError, match="refuses us"):
        KafkaAdmin(replace(kafka, password=Secret("another"))).ends(topics.pages)
    assert not ends(KafkaAdmin(replace(kafka, security_protocol="PLAINTEXT", username="")))
    listeners = checkout.services["kafka"]["environment"]["KAFKA_LISTENERS"].split(",")
    assert [one for one in listeners if "//127.0.0.1:" not in one] == ["CLIENT://:9092"]
