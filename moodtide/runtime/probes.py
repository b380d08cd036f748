"""A role's /healthz and /metrics. Each metric is defined beside the code that it measures."""

import logging
import socket
import sys
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from http import HTTPStatus
from socketserver import ThreadingTCPServer
from threading import Thread

from prometheus_client import Gauge, MetricsHandler, disable_created_metrics

from schemas.errors import SERVICES, SettingsError
from schemas.pulse import PULSE
from schemas.retry import awaited
from schemas.settings.monitoring import MonitoringSettings

STUCK_SECONDS = 60  # a loop turns at least every few seconds

WAITING = Gauge("moodtide_waiting", "1 while the role waits for the service.", ["service"])

log = logging.getLogger(__name__)


def verdict(beaten_at: float | None, now: float, absent: Collection[str]) -> tuple[HTTPStatus, str]:
    """Fails only where a restart may help, which it does not while a service is away."""
    if absent:
        return HTTPStatus.OK, f"waiting for {' and '.join(sorted(absent))}"
    if beaten_at is None:
        return HTTPStatus.OK, "starting"
    if now - beaten_at > STUCK_SECONDS:
        return HTTPStatus.SERVICE_UNAVAILABLE, f"stuck for {now - beaten_at:.0f} s"
    return HTTPStatus.OK, "ok"


@contextmanager
def serving(settings: MonitoringSettings) -> Iterator[int]:
    """Yields the port. The socket closes on `exec` too, so a worker's next life can have it."""
    try:
        server = _Server(settings.host, settings.port or 0)
    except (OSError, UnicodeError) as error:
        raise SettingsError(
            f"monitoring: cannot listen on {settings.host}, port {settings.port}: {error}. "
            "Each role on a machine needs a MOODTIDE_MONITORING_PORT of its own."
        ) from error
    disable_created_metrics()  # type: ignore[no-untyped-call]
    with server:
        Thread(target=server.serve_forever, daemon=True).start()
        port = server.server_address[1]
        log.info("/healthz and /metrics are on %s, port %d.", settings.host, port)
        try:
            yield port
        finally:
            server.shutdown()


class _Handler(MetricsHandler):
    timeout = 10  # for a client that connects and says nothing

    def do_GET(self) -> None:  # noqa: N802
        match self.path.partition("?")[0]:
            case "/metrics":
                for service in SERVICES:
                    WAITING.labels(service).set(service in awaited)
                super().do_GET()
            case "/healthz":
                self._reply(*verdict(PULSE.beaten_at, time.monotonic(), awaited.copy()))
            case _:
                self._reply(HTTPStatus.NOT_FOUND, "Ask for /healthz or /metrics.")

    def _reply(self, status: HTTPStatus, text: str) -> None:
        self.send_response(status)
        self.send_header("Content-Type", "text/plain; charset=utf-8")
        self.end_headers()
        self.wfile.write(f"{text}\n".encode())


class _Server(ThreadingTCPServer):
    allow_reuse_address = True
    daemon_threads = True

    def __init__(self, host: str, port: int) -> None:
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        super().__init__((host, port), _Handler)

    def handle_error(self, request: object, client_address: object) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # a prober may give up and leave
            log.exception("A probe failed.")
