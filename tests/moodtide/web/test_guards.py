"""Who may change a project. Its ClickHouse is a port of ours that takes no call."""

import gzip
import json
from importlib import import_module

import pytest
from yarl import URL

from moodtide.project import ProjectFolder
from moodtide.web import signing_in
from moodtide.web.calls import SIGN_IN, screen_names
from moodtide.web.workbench import MOST_FORM_BYTES, Call
from schemas.errors import SettingsError
from schemas.settings.fields import Secret
from schemas.settings.loading import load_settings
from schemas.settings.web import WebSettings
from tests.moodtide.web.workbench import KEY, desk

READER = "the-read-token"
JSON = {"Content-Type": "application/json"}
CALLS = {
    f"{screen}/{name}": call
    for screen in screen_names()
    for name, call in vars(import_module(f"moodtide.web.screens.{screen}")).items()
    if isinstance(call, Call)
}
CHANGES = [name for name, call in CALLS.items() if call.changes]


def bearing(token):
    return JSON | {"Authorization": f"Bearer {token}"}


@pytest.fixture(scope="module")
def own(away, tmp_path_factory):
    with desk(tmp_path_factory.mktemp("own"), away) as served:
        yield served


@pytest.fixture(scope="module")
def shared(away, tmp_path_factory):
    with desk(tmp_path_factory.mktemp("shared"), away, token=Secret(READER)) as served:
        yield served


def test_a_reader_has_only_these_calls():
    """A new call is added here only once it is known to change nothing and to show no secret."""
    assert CALLS.keys() - CHANGES == {
        *("alerts/names", "charts/data", "compare/sides", "explore/facets", "files/imports"),
        *("audit/items", "audit/result", "audit/sample", "audit/standing"),
        *("reports/download", "reports/head", "reports/preview", "reports/writer"),
        *("sources/counts", "sources/states", "today/events"),
        *("watches/listing", "watches/preview"),
    }


def test_no_change_is_made_without_the_edit_token_even_on_loopback(own):
    for name in CHANGES:
        for headers in (JSON, bearing(""), bearing(KEY[:-1]), JSON | {"Cookie": f"key={KEY}"}):
            status, _, body = own.post(name, "{}", headers)
            assert (status, json.loads(body)) == (403, {"error": SIGN_IN}), name


def test_a_read_token_only_reads_and_the_edit_token_reads_too(shared):
    assert {shared.post(name, "{}", bearing(READER))[0] for name in CHANGES} == {403}
    assert {shared.post(name, "{}", JSON)[0] for name in [*CALLS, "rights"]} == {401}
    assert shared.call("rights", token=READER) == {"may_change": False}
    assert shared.call("rights") == {"may_change": True}
    assert shared.fetch("/api/v1/openapi.json", bearing(KEY))[0] == 200


@pytest.mark.parametrize(
    "foreign",
    [
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},  # as another port of this host is
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Host": "moodtide.test", "Sec-Fetch-Site": "same-origin"},
    ],
)
def test_another_site_is_refused_even_with_the_token(own, foreign):
    assert {own.post(name, "{}", bearing(KEY) | foreign)[0] for name in CALLS} == {403}


def test_no_other_site_is_given_leave_to_send_the_token(own):
    asking = {"Origin": "http://127.0.0.1:1", "Access-Control-Request-Method": "POST"}
    status, headers, _ = own.fetch(f"/workbench/{CHANGES[0]}", asking, "OPTIONS")
    assert status == 403
    assert not [name for name in headers if name.startswith("Access-Control")]
    assert own.fetch(f"/workbench/{CHANGES[0]}", bearing(KEY))[0] == 405


@pytest.mark.parametrize(
    ("name", "body", "headers", "status"),
    [
        ("watches/add", "{}", {"Content-Type": "text/plain"}, 415),
        ("watches/add", None, {"Content-Length": str(MOST_FORM_BYTES + 1)}, 413),
        ("watches/add", "{", {}, 400),
        ("charts/data", gzip.compress(b" " * 10**7), {"Content-Encoding": "gzip"}, 415),
        ("watches/add", b'{"name": "\xff"}', {}, 400),
        ("watches/add", '{"nonesuch": 1}', {}, 400),
        ("watches/Workbench", "{}", {}, 404),
        ("__init__/save", "{}", {}, 404),
    ],
    ids=lambda value: "bytes" if isinstance(value, bytes) else None,
)
def test_a_bad_call_is_refused_and_changes_nothing(own, name, body, headers, status):
    before = (own.folder / "moodtide.toml").read_bytes()
    assert own.post(name, body, bearing(KEY) | headers)[0] == status
    assert (own.folder / "moodtide.toml").read_bytes() == before


def test_a_key_is_made_for_each_run_unless_others_could_use_it():
    (settings, key), (_, other) = (signing_in.with_key(WebSettings()) for _ in range(2))
    assert (settings.edit_token.reveal(), len(key)) == (key, 32)
    assert key != other
    for given in (
        WebSettings(host="0.0.0.0", token=Secret(READER)),
        WebSettings(token=Secret(READER)),  # and its messages go to no terminal
        WebSettings(edit_token=Secret(KEY)),
    ):
        assert signing_in.with_key(given) == (given, "")


def test_the_browser_gets_the_key_from_a_private_file(tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr(signing_in, "_has_a_desktop", lambda: True)
    monkeypatch.setattr(signing_in.Thread, "start", signing_in.Thread.run)
    monkeypatch.setattr("webbrowser.open", opened.append)
    link = signing_in.link_to(URL("http://127.0.0.1:8340/"), KEY)
    signing_in.open_in_browser(ProjectFolder.open(tmp_path), link)
    path = tmp_path / ".moodtide" / "open.html"
    assert opened == [path.as_uri()]
    assert f"url=http://127.0.0.1:8340/#key={KEY}" in path.read_text()
    assert path.stat().st_mode & 0o777 == 0o600


def test_the_edit_token_is_no_other_token_and_stays_out_of_the_file(tmp_path):
    (tmp_path / "token").write_text(f"{KEY}-in-a-file\n")
    (settings := tmp_path / "moodtide.toml").write_text('[web]\nedit_token_file = "token"')
    assert load_settings(tmp_path, {}).web.edit_token.reveal() == f"{KEY}-in-a-file"
    for other in ("MOODTIDE_WEB_TOKEN", "MOODTIDE_INBOX_TOKEN"):
        with pytest.raises(SettingsError, match="use another than"):
            load_settings(tmp_path, {other: f"{KEY}-in-a-file"})
    settings.write_text('[web]\nedit_token = "written"')
    with pytest.raises(SettingsError, match="set MOODTIDE_WEB_EDIT_TOKEN"):
        load_settings(tmp_path, {})
