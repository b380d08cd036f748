"""An invented alert, and a webhook on loopback that answers as it is told to."""

import json
from collections import deque
from datetime import datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from typing import NamedTuple
from urllib.parse import parse_qs, urlsplit

from moodtide.alerts.message import Alert, Line, Payload
from tests.support.invented import START, ZONE

TOKEN = "t0ken-of-the-bot"
NASTY = '<script>"\'\\</script> @all <at user_id="all">x</at> <!channel> [a](http://b) {x} %s'
MOMENT = datetime.fromtimestamp(START, ZONE)


def alert(id_="a1", lines=None):
    facts = Payload(id=id_, kind="onset", watch="手机", start=MOMENT, end=MOMENT)
    return Alert(
        facts, tuple(lines or [Line("Moodtide｜手机"), Line("太气人了", "https://a.test/1")])
    )


class Received(NamedTuple):
    query: dict
    headers: dict
    body: bytes
    outcome: str  # "accepted", "refused", or "lost": taken in, with no reply

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def text(self):
        body = self.json
        text = body.get("text") or body.get("message") or body["content"]["text"]
        return text["content"] if isinstance(text, dict) else text

    @property
    def id(self):
        return self.text.rpartition("ID ")[2]


class Hook(ThreadingHTTPServer):
    """`script` has its next answers: "hang", "drop", or a status, a body and maybe headers."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script = deque()
        self.otherwise = (200, {"errcode": 0, "code": 0})
        self.received = []
        self.connections = 0
        self.closing = Event()
        self.url = f"http://127.0.0.1:{self.server_port}/send?key={TOKEN}"
        Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    @property
    def shown(self):
        """The ids of what a reader would see."""
        return [one.id for one in self.received if one.outcome != "refused"]

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def verify_request(self, *_):
        self.connections += 1
        return True

    def handle_error(self, *_):
        pass  # a sender may have given up


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        hook = self.server
        body = self.rfile.read(int(self.headers["Content-Length"]))
        answer = hook.script.popleft() if hook.script else hook.otherwise
        is_lost = answer in ("hang", "drop")
        outcome = "lost" if is_lost else "accepted" if _accepts(*answer[:2]) else "refused"
        query = {key: values[0] for key, values in parse_qs(urlsplit(self.path).query).items()}
        hook.received.append(Received(query, dict(self.headers), body, outcome))
        if answer == "hang":
            hook.closing.wait()
        if not is_lost:
            self._reply(*answer)

    def _reply(self, status, body, headers=()):
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **dict(headers)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


def _accepts(status, body):
    return (
        status == 200 and isinstance(body, dict) and not (body.get("errcode") or body.get("code"))
    )
