"""The Compose file's commands and environments, as processes on the tests' Kafka and ClickHouse."""

import json
import os
import socket
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest

from tests.support.commands import eventually
from tests.support.loopback import serving
from tests.support.probing import fetch, samples

ARTICLES = 4
COOKIE = "session=a-cookie-from-the-project-folder"
HOOK = "/a-secret-hook"
SETTINGS = """
[words]
dictionary_files = ["words.txt"]

[[watches]]
name = "phones"
any = ["手机"]

[[sources]]
type = "site"
name = "daily"
start_urls = ["{url}/list/1"]
pause_seconds = 0
credential = "login"
rule = {{list_pattern = "/list/", article_pattern = "/article/", date = "time", body = "p"}}

[[credentials]]
name = "login"
host = "127.0.0.1"
file = "login.cookie"

[[alerts.routes]]
name = "team"
type = "webhook"
url_file = "team.url"
"""


def news(path):
    if path == "/list/1":
        return "".join(f'<a href="/article/{n}">新闻</a>' for n in range(ARTICLES))
    if path.startswith("/article/"):
        n = path.removeprefix("/article/")
        return f"<h1>第{n}款手机</h1><time>2024-03-01 1{n}:00</time><p>青禾科技的手机很受欢迎。</p>"
    return "" if path == HOOK else (404, {}, "")


class Container:
    """A service's process. What Docker would give it, an address and a port, is swapped."""

    def __init__(self, name, checkout, cluster_env, exits):
        self.name = name
        self._service = checkout.services[name]
        self._folder = checkout.folder / self._service["volumes"][0]["source"]
        self._exits = exits
        # Bound but not listening, which keeps the port for the role, and for its next life.
        holder = exits.enter_context(socket.socket())
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        self.port = holder.getsockname()[1]
        self._log = checkout.folder / f"{name}-{self.port}.log"
        given = self._service["environment"]
        self._swaps = {"0.0.0.0": "127.0.0.1"} | {
            given[key]: str(self.port) for key in given if key.endswith("_PORT")
        }
        # A role that the file gives no address for a server gets none here.
        servers = tuple(f"MOODTIDE_{key.split('_')[1]}_" for key in given)
        self._env = (
            os.environ
            | {key: self._swaps.get(value, value) for key, value in given.items()}
            | {key: value for key, value in cluster_env.items() if key.startswith(servers)}
            | {"PATH": os.pathsep.join(map(str, [Path(sys.executable).parent, checkout.folder]))}
        )

    def start(self, *args):
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                ["moodtide", *(args or self._service["command"])],
                cwd=self._folder,
                env=self._env,
                stdout=log,
                stderr=log,
            )
        self._exits.callback(self._remove)
        return self

    def wait(self):
        assert self.process.wait(200) == 0, self.name
        return self._log.read_text()

    def health(self):
        """What the service's own check prints, if it passes."""
        kind, *command = (self._swaps.get(one, one) for one in self._service["healthcheck"]["test"])
        assert kind == "CMD"
        done = subprocess.run(command, env=self._env, capture_output=True, text=True)
        return done.stdout.strip() if done.returncode == 0 else None

    def metric(self, name):
        assert self.process.poll() is None, self.name
        with suppress(ConnectionError):
            return samples(self.port)[f"moodtide_{name}"]
        return {}

    def _remove(self):
        self.process.kill()
        self.process.wait()
        print(f"--- {self.name}\n{self._log.read_text()}")


@pytest.fixture
def container(checkout, cluster_env):
    with ExitStack() as exits:
        yield lambda name: Container(name, checkout, cluster_env, exits)


@pytest.fixture
def site(checkout):
    with serving(news) as site:
        project = checkout.folder / "project"
        (project / "moodtide.toml").write_text(SETTINGS.format(url=site.url), encoding="utf-8")
        (project / "words.txt").write_text("青禾科技\n", encoding="utf-8")
        (project / "login.cookie").write_text(COOKIE)
        (project / "team.url").write_text(site.url + HOOK)
        yield site


@pytest.mark.skipif(sys.platform != "linux", reason="ports are held in Linux's way")
@pytest.mark.timeout(600)
@pytest.mark.long
def test_the_stack_crawls_a_site_and_serves_the_result(checkout, container, site):
    assert "Generation 1 is live" in container("migrate").start().wait()
    roles = [
        container(name).start()
        for name, service in checkout.services.items()
        if "command" in service and "restart" in service
        for _ in range(service.get("deploy", {}).get("replicas", 1))
    ]
    scheduler, *crawlers, worker, feeder, web, alert = roles
    assert [role.name for role in (*crawlers, alert)] == ["crawler", "crawler", "alert"]
    assert feeder.name == "feeder"

    def posts():
        token = {"Authorization": f"Bearer {checkout.variables['WEB_TOKEN']}"}
        status, body = fetch(web.port, "/api/v1/posts?watch=phones", token)
        return sorted(row["url"] for row in json.loads(body)["rows"]) if status == 200 else []

    eventually(lambda: worker.metric("documents_total").get((), 0) >= ARTICLES)
    eventually(lambda: scheduler.metric("nodes") == {(): 2})
    for role in roles:
        eventually(lambda role=role: role.health() == "ok")
    crawled = [f"{site.url}/article/{n}" for n in range(ARTICLES)]
    eventually(lambda: posts() == crawled)
    assert fetch(web.port, "/api/v1/posts")[0] == 401
    assert {sent["Cookie"] for _, path, sent in site.requests if "article" in path} == {COOKIE}

    assert scheduler.metric("source_paused") == {("daily",): 0}
    fetched = (one.metric("requests_total").get(("fetched", "daily"), 0) for one in crawlers)
    assert sum(fetched) >= ARTICLES
    caught_up = {(name,): 0 for name in ("enrich", "emotion", "counting", "hotwords", "events")}
    eventually(lambda: worker.metric("lag_messages") == caught_up)
    assert set(worker.metric("unstaffed").values()) == {0}

    assert "team works" in container("moodtide").start("alert", "--test").wait()
    assert HOOK in site.paths

    # The worker executes itself anew, and must get its port back.
    container("moodtide").start("replay").wait()
    eventually(lambda: worker.metric("generation") == {(): 2})
    eventually(lambda: posts() == crawled)

    for role in roles:
        role.process.terminate()
    logs = "".join(role.wait() for role in roles)
    assert not any(secret in logs for secret in (COOKIE, HOOK, checkout.variables["WEB_TOKEN"]))
    assert worker.health() is None
    assert not (checkout.folder / "project/.moodtide/clickhouse").exists()
