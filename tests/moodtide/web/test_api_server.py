"""Who is let in, and how the server fails. Its ClickHouse is a port of ours that takes no call."""

import asyncio
import json
import subprocess
from threading import Event

import pytest
from yarl import URL

from moodtide.project import ProjectFolder
from moodtide.queries.results import Live
from moodtide.web import lanes
from moodtide.web.serving import serving_if_possible
from schemas.errors import ServiceError, SettingsError
from schemas.settings.fields import Secret
from schemas.settings.loading import load_settings
from schemas.settings.web import WebSettings
from streams.store.generations import Catalogue
from tests.moodtide.web.api_client import Api, served
from tests.support.commands import Moodtide

DESCRIPTION = "/api/v1/openapi.json"


@pytest.fixture(scope="module")
def api(away, tmp_path_factory):
    with served(tmp_path_factory.mktemp("away"), away) as api:
        yield api


@pytest.mark.parametrize(
    ("host", "status"),
    [
        *((host, 200) for host in ("localhost:8340", "LOCALHOST", "127.0.0.1:9", "[::1]:8340")),
        *((host, 403) for host in ("moodtide.test", "127.0.0.1.moodtide.test", "[", "a:b", "")),
    ],
)
def test_with_no_token_the_host_must_be_loopback(api, host, status):
    assert api.fetch(DESCRIPTION, {"Host": host})[0] == status


def test_a_token_guards_the_api_alone(away, tmp_path):
    with served(tmp_path, away, token=Secret("s3cret")) as api:
        for offered in ("", "Bearer", "Bearer s3cre", "Basic s3cret", "Bearer s3cret\xe9"):
            status, headers, body = api.fetch("/api/v1/trend", {"Authorization": offered})
            assert (status, headers["WWW-Authenticate"]) == (401, "Bearer")
            assert b"s3cret" not in body
        named = {"Host": "moodtide.test"}
        assert api.fetch(DESCRIPTION, named | {"Authorization": "bearer s3cret"})[0] == 200
        for path in ("/", "/static/plotly.min.js", "/healthz", "/metrics"):
            assert api.fetch(path, named, "HEAD")[0] == 200, path


def test_the_token_comes_from_the_environment_or_a_file(tmp_path):
    (tmp_path / "token").write_text("filed\n")
    (settings := tmp_path / "moodtide.toml").write_text('[web]\ntoken_file = "token"')
    assert load_settings(tmp_path, {}).web.token.reveal() == "filed"
    assert load_settings(tmp_path, {"MOODTIDE_WEB_TOKEN": "set"}).web.token.reveal() == "set"
    with pytest.raises(SettingsError, match=r"MOODTIDE_WEB_TOKEN: web\.token: it goes in a header"):
        load_settings(tmp_path, {"MOODTIDE_WEB_TOKEN": "口令"})
    settings.write_text('[web]\ntoken = "written"')
    with pytest.raises(SettingsError, match="keep it out of this file; set MOODTIDE_WEB_TOKEN"):
        load_settings(tmp_path, {})


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "192.0.2.1", "moodtide.test"])
def test_any_address_but_loopback_needs_a_token(host):
    with pytest.raises(SettingsError, match="a token is needed"):
        WebSettings(host=host).check_is_guarded()
    WebSettings(host=host, token=Secret("s3cret")).check_is_guarded()


@pytest.mark.parametrize(
    ("method", "path", "status"),
    [
        ("GET", "/api/v1/trend", 503),
        ("GET", "/api/v1/project", 503),
        ("GET", "/api/v1/trends", 404),
        ("GET", "/static/..%2Fapp.py", 404),
        ("POST", "/api/v1/trend", 405),
    ],
)
def test_a_failure_is_json_with_the_same_headers(api, method, path, status):
    got, headers, body = api.fetch(path, method=method)
    assert (got, list(json.loads(body))) == (status, ["error"])
    assert headers["Content-Security-Policy"].startswith("default-src 'self';")
    assert (headers["X-Content-Type-Options"], headers["Cache-Control"]) == ("nosniff", "no-store")


def test_a_bug_is_logged_and_counted_and_the_server_goes_on(api, monkeypatch, caplog):
    monkeypatch.setattr(Live, "results", lambda _: 1 / 0)
    assert api.fetch("/api/v1/turns?watch=private")[0] == 500
    assert "ZeroDivisionError" in caplog.text
    metrics = api.fetch("/metrics")[2].decode()
    assert 'moodtide_web_requests_total{route="/api/v1/turns",status="500"} 1.0' in metrics
    assert "private" not in metrics


def test_a_full_lane_refuses_and_an_abandoned_query_never_runs(monkeypatch):
    monkeypatch.setattr(lanes, "MOST_IN_HAND", 2)
    lane, go, ran = lanes.Lane(1), Event(), []

    async def crowd():
        first = asyncio.create_task(lane.run(go.wait))
        second = asyncio.create_task(lane.run(lambda: ran.append("abandoned")))
        await asyncio.sleep(0)
        with pytest.raises(ServiceError, match="waiting already"):
            await lane.run(int)
        second.cancel()
        await asyncio.wait([second])
        go.set()
        await first
        await lane.run(lambda: ran.append("later"))

    asyncio.run(crowd())
    assert ran == ["later"]


def test_beside_a_crawl_a_taken_port_is_changed(api, away, tmp_path, capsys):
    live = Live(ProjectFolder.open(tmp_path), Catalogue(away))
    with serving_if_possible(live, WebSettings(port=api.url.port)) as url:
        assert url.port != api.url.port
        assert Api(url).fetch("/healthz")[0] == 200
    assert f"port {api.url.port}: Address already in use" in capsys.readouterr().err


def test_the_command_prints_its_address_and_stops_when_told(away, tmp_path):
    moodtide = Moodtide(tmp_path, {"MOODTIDE_CLICKHOUSE_URL": away.url})
    with moodtide.start("web", "--port", 0, stderr=subprocess.PIPE, text=True) as web:
        try:
            assert Api(URL(web.stderr.readline().split()[-1])).fetch("/healthz")[0] == 200
        finally:
            web.terminate()
            web.communicate()
    assert web.returncode == 0
