"""A login that Kafka refuses is an error, and one that it never finishes is waited out."""

import socket
from contextlib import contextmanager, suppress
from socketserver import StreamRequestHandler, ThreadingTCPServer
from threading import Thread

import pytest
from msgspec.structs import replace

from producers.kafka.admin import KafkaAdmin
from schemas.errors import ServiceAwayError
from schemas.messages.topics import Topics

SASL_HANDSHAKE, SASL_AUTHENTICATE = 17, 36  # keys of Kafka's protocol


def frame(stream):
    size = stream.read(4)
    return size + stream.read(int.from_bytes(size))


@contextmanager
def hanging_up_at(key, servers):
    """The address of a relay to the broker that ends each connection at this kind of request."""
    host, port = servers.split(":")

    class Relay(StreamRequestHandler):
        def handle(self):
            with suppress(OSError), socket.create_connection((host, port)) as broker:
                while (request := frame(self.rfile)) and int.from_bytes(request[4:6]) != key:
                    broker.sendall(request)
                    self.wfile.write(frame(broker.makefile("rb")))

    with ThreadingTCPServer(("127.0.0.1", 0), Relay) as relay:
        Thread(target=relay.serve_forever, daemon=True).start()
        yield f"127.0.0.1:{relay.server_address[1]}"
        relay.shutdown()


@pytest.mark.parametrize("key", [SASL_HANDSHAKE, SASL_AUTHENTICATE])
def test_a_broker_that_dies_during_a_login_is_only_away(kafka, key, monkeypatch):
    monkeypatch.setattr("producers.kafka.admin.TIMEOUT_SECONDS", 1)
    with hanging_up_at(key, kafka.servers) as servers, pytest.raises(ServiceAwayError):
        KafkaAdmin(replace(kafka, servers=servers)).create_missing(Topics(kafka))
