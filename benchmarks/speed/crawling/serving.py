"""Serves one crawl on loopback, and reads the crawler's CPU time at its first and last request."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Lock, Thread

import psutil

from benchmarks.speed.crawling.newspaper import ROBOTS

QUIET_SECONDS = 0.5  # for the work on earlier requests, or on starting, to end


@dataclass
class Visit:
    """The first and the last answer are held back, so that no start or exit is counted."""

    pages: int
    url: str = ""
    processes: dict[str, psutil.Process] = field(default_factory=dict)  # those to count, by name
    paths: list[str] = field(default_factory=list)
    _readings: list[dict[str, float]] = field(default_factory=list)
    _lock: Lock = field(default_factory=Lock)

    def note(self, path: str) -> None:
        with self._lock:
            self.paths.append(path)
            is_edge = len(self.paths) in (1, self.pages + 1)  # robots.txt comes first
        if is_edge:
            time.sleep(QUIET_SECONDS)
            self._readings.append(
                {name: sum(process.cpu_times()[:2]) for name, process in self.processes.items()}
            )

    @property
    def cpu_seconds(self) -> dict[str, float]:
        first, last = self._readings
        return {name: last[name] - first[name] for name in first}


@contextmanager
def serving(site: Mapping[str, bytes]) -> Iterator[Visit]:
    """On leaving, checks that robots.txt and every page were asked for once, and nothing else."""
    visit = Visit(len(site))

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True
        wbufsize = 2**16  # headers and body leave together

        def do_GET(self) -> None:
            visit.note(self.path)
            body = site.get(self.path, ROBOTS)
            self.send_response(200)
            self.send_header("Content-Length", str(len(body)))
            if self.path in site:
                self.send_header("Content-Type", "text/html; charset=utf-8")
                self.send_header("Content-Encoding", "gzip")
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_: object) -> None:
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 64

    with Server(("127.0.0.1", 0), Handler) as server:
        visit.url = f"http://127.0.0.1:{server.server_port}/"
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield visit
        finally:
            server.shutdown()
    if sorted(visit.paths) != sorted(["/robots.txt", *site]):
        odd = sorted(set(visit.paths) ^ {"/robots.txt", *site})
        raise SystemExit(f"{len(visit.paths):,} requests for {len(site):,} pages. See {odd[:5]}.")
