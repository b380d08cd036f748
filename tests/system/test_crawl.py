"""From a site on loopback, through Kafka, into ClickHouse."""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qs, urlsplit

import pytest


@pytest.fixture
def timelines(data):
    """Serves each recorded timeline as the first page of an account of its own."""
    bodies = [path.read_bytes() for path in sorted((data / "weibo/m_timeline").iterdir())]

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            query = parse_qs(urlsplit(self.path).query)
            body = b'{"ok": 1, "data": {"cards": []}}'
            if query.keys() == {"containerid"}:
                body = bodies[int(query["containerid"][0].removeprefix("107603")) - 1]
            self.send_response(200 if query else 404)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", bodies
        server.shutdown()


def test_recorded_timelines_are_crawled_into_clickhouse(timelines, new_cluster):
    base_url, bodies = timelines
    moodtide = new_cluster(
        "".join(
            f'[[sources]]\ntype = "weibo_timeline"\nname = "account-{uid}"\nuid = {uid}\n'
            f'base_url = "{base_url}"\npermitted = true\npause_seconds = 0\nlong_texts = false\n'
            for uid in range(1, len(bodies) + 1)
        )
    )
    moodtide("run", "--until-idle")

    cards = [card for body in bodies for card in json.loads(body)["data"]["cards"]]
    recorded = {str(card["mblog"]["id"]) for card in cards if "mblog" in card}
    posts = moodtide.rows("posts", "--limit", 999)
    assert sorted(post["id"] for post in posts) == sorted(recorded)
    assert len(recorded) == 42
    assert all(post["url"] == f"https://m.weibo.cn/detail/{post['id']}" for post in posts)
    (status,) = moodtide.rows("status")
    assert (status["dead_letters"], len(status["crawl"]["sources"])) == ([], len(bodies))
