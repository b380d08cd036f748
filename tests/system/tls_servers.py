"""Servers on loopback that demand TLS, as a team's own would."""

import os
import select
import socket
import ssl
import subprocess
from contextlib import ExitStack, contextmanager, suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer
from threading import Thread

from confluent_kafka.admin import (
    AdminClient,
    ScramCredentialInfo,
    ScramMechanism,
    UserScramCredentialUpsertion,
)
from cryptography.hazmat.primitives import serialization

from moodtide.runtime.local import jars
from moodtide.runtime.local.java import find_java
from tests.support.commands import eventually

HOST = "127.0.0.1"
# Each mechanism has a user of its own, so that neither login can pass for the other.
LOGINS = {"PLAIN": ("plain", "Pl4in pass,word"), "SCRAM-SHA-512": ("scram", "Scr4m pass=word,密码")}

_LOGIN_MODULE = "org.apache.kafka.common.security.{}LoginModule required"
_PROPERTIES = """\
process.roles=broker,controller
node.id=1
log.dirs=./data
listeners=CLIENT://{host}:{0},INSIDE://{host}:{1},CONTROLLER://{host}:{2}
controller.quorum.voters=1@{host}:{2}
controller.listener.names=CONTROLLER
inter.broker.listener.name=INSIDE
listener.security.protocol.map=CLIENT:SASL_SSL,INSIDE:PLAINTEXT,CONTROLLER:PLAINTEXT
sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-512
listener.name.client.plain.sasl.jaas.config={plain} user_{username}="{password}";
listener.name.client.scram-sha-512.sasl.jaas.config={scram};
ssl.keystore.type=PEM
ssl.keystore.location=server.pem
auto.create.topics.enable=false
offsets.topic.replication.factor=1
offsets.topic.num.partitions=1
group.initial.rebalance.delay.ms=0
log.cleaner.dedupe.buffer.size=4194304
"""


@contextmanager
def secured_kafka(folder, certificate):
    """Yields the address of a broker that takes the `LOGINS` over TLS."""
    if not jars.are_cached():
        jars.download(os.environ.get("MOODTIDE_LOCAL_MAVEN_MIRROR", ""))
    ports = _free_ports(3)
    username, password = LOGINS["PLAIN"]
    (folder / "server.pem").write_bytes(_keystore(certificate))
    (folder / "server.properties").write_text(
        _PROPERTIES.format(
            *ports,
            host=HOST,
            username=username,
            password=password,
            plain=_LOGIN_MODULE.format("plain.Plain"),
            scram=_LOGIN_MODULE.format("scram.Scram"),
        )
    )
    classes = os.pathsep.join(str(jar.path) for jar in jars.pinned())
    java = [find_java(), "-Xmx384m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-cp", classes]
    formatting = ["format", "-t", "dGVzdHMtd2l0aC10bHMtMQ", "-c", "server.properties"]
    with (folder / "server.log").open("wb") as log:
        options = {"cwd": folder, "stdout": log, "stderr": log}
        subprocess.run([*java, "kafka.tools.StorageTool", *formatting], check=True, **options)
        with subprocess.Popen([*java, "kafka.Kafka", "server.properties"], **options) as broker:
            try:
                eventually(lambda: broker.poll() is not None or _is_listening(ports[1]))
                assert broker.poll() is None, (folder / "server.log").read_text()
                _add_scram_user(f"{HOST}:{ports[1]}")
                yield f"{HOST}:{ports[0]}"
            finally:
                broker.kill()


def _keystore(certificate):
    """Kafka reads a key only as PKCS#8."""
    key = serialization.load_pem_private_key(certificate.private_key_pem.bytes(), None)
    return certificate.cert_chain_pems[0].bytes() + key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )


def _add_scram_user(address):
    username, password = LOGINS["SCRAM-SHA-512"]
    strength = ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 4096)
    admin = AdminClient({"bootstrap.servers": address})
    change = UserScramCredentialUpsertion(username, strength, password.encode())
    admin.alter_user_scram_credentials([change])[username].result()


def _free_ports(count):
    with ExitStack() as stack:
        held = [stack.enter_context(socket.create_server((HOST, 0))) for _ in range(count)]
        return [server.getsockname()[1] for server in held]


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


@contextmanager
def tls_proxy(port, certificate):
    """Yields the https address of whatever listens on `port`."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    certificate.configure_cert(context)

    class Relay(BaseRequestHandler):
        def handle(self):
            self.request.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            with (
                suppress(OSError),
                context.wrap_socket(self.request, server_side=True) as client,
                socket.create_connection((HOST, port)) as server,
            ):
                server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
                _relay({client: server, server: client})

    with ThreadingTCPServer((HOST, 0), Relay) as proxy:
        proxy.daemon_threads = True
        Thread(target=proxy.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield f"https://{HOST}:{proxy.server_address[1]}"
        finally:
            proxy.shutdown()


def _relay(peers):
    while True:
        for ready in select.select(list(peers), [], [])[0]:
            # More than a TLS record holds, so that nothing stays where `select` cannot see it.
            if not (chunk := ready.recv(65_536)):
                return
            peers[ready].sendall(chunk)
