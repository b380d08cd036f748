"""A site on loopback, and ways to watch a crawl of it."""

import time
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from producers.kafka.admin import KafkaAdmin
from producers.kafka.clients import new_reader, read

RULE = {"list_pattern": "/list/", "article_pattern": "/article/"}


class Server(ThreadingHTTPServer):
    """`answer(path)` gives a body, or a status, headers and a body."""

    request_queue_size = 128

    def __init__(self, answer, port=0, host="127.0.0.1"):
        super().__init__((host, port), _Handler)
        self.answer = answer
        self.url = f"http://{host}:{self.server_port}"
        self.requests = []  # (time, path, headers)
        self.forms = []  # of the POSTs

    @property
    def paths(self):
        return [path for _, path, _ in self.requests]

    def handle_error(self, *_):
        """Clients are killed, and hang up on pages that are too large."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        self.server.forms.append(self.rfile.read(int(self.headers["Content-Length"])).decode())
        self.do_GET()

    def do_GET(self):
        self.server.requests.append((time.time(), self.path, self.headers))
        reply = self.server.answer(self.path)
        status, headers, body = reply if isinstance(reply, tuple) else (200, {}, reply)
        body = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)
        self.close_connection = "Content-Length" in headers

    def log_message(self, *_):
        pass


@contextmanager
def serving(answer, port=0, host="127.0.0.1"):
    with Server(answer, port, host) as server:
        Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def news(path, articles, per_list=50):
    """Lists of the articles 1 to `articles`, newest first."""
    if path.startswith("/article/"):
        return f"<h1>{path}</h1><p>正文</p>"
    if not path.startswith("/list/"):
        return 404, {}, ""
    page = int(path.removeprefix("/list/"))
    newest = articles - (page - 1) * per_list
    links = [f"/article/{n}" for n in range(newest, max(0, newest - per_list), -1)]
    links += [f"/list/{page + 1}"] if newest > per_list else []
    return "".join(f'<a href="{link}">链接</a>' for link in links)


def messages_in(kafka, topic):
    admin = KafkaAdmin(kafka)
    found = []
    for partition, end in admin.ends(topic).items():
        if end:
            with closing(new_reader(kafka, topic, partition, 0)) as reader:
                batch = []
                while len(batch) < end:
                    batch += read(reader, 0.1)
                found += batch
    return found


def wait_for(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
