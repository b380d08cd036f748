"""Weibo-shaped timelines, which grow as a run goes on."""

import json
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qsl, urlsplit

from benchmarks.faults.corpus import Post

PAGE_SIZE = 40


@dataclass
class Site:
    timelines: Sequence[Sequence[Post]]  # the first is that of uid 1
    shown: float = 0  # the share of each timeline that has been posted so far
    url: str = ""

    def answer(self, query: dict[str, str]) -> object:
        posts = self.timelines[int(query["containerid"].removeprefix("107603")) - 1]
        end = round(self.shown * len(posts))
        if "since_id" in query:
            end = bisect_right(posts, int(query["since_id"]), key=lambda post: post.mid)
        start = max(0, end - PAGE_SIZE)
        cards = [{"card_type": 9, "mblog": _mblog(post)} for post in reversed(posts[start:end])]
        cursor = {"since_id": posts[start - 1].mid} if start else {}
        return {"ok": 1, "data": {"cardlistInfo": cursor, "cards": cards}}


@contextmanager
def serving(timelines: Sequence[Sequence[Post]], address: str = "127.0.0.1") -> Iterator[Site]:
    site = Site(timelines)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            body = json.dumps(site.answer(dict(parse_qsl(urlsplit(self.path).query)))).encode()
            with suppress(ConnectionError):  # the node was killed
                self.send_response(200)
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write(body)

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer((address, 0), Handler) as server:
        site.url = f"http://{address}:{server.server_port}"
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield site
        finally:
            server.shutdown()


def _mblog(post: Post) -> object:
    return {
        "id": str(post.mid),
        "text": escape(post.text).replace("\n", "<br />"),
        "isLongText": post.cut,
        "user": {"screen_name": post.author},
        "attitudes_count": post.likes,
    }
