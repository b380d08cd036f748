"""The Alerts screen. A route to `example.org` is only ever saved, and never sent along."""

import json
import os
import tomllib
from contextlib import closing

import pytest
from playwright.sync_api import expect

from moodtide.actions.backup.named_files import named_files
from moodtide.alerts.courier import Courier
from moodtide.alerts.message import Line
from moodtide.alerts.outbox import Outbox
from moodtide.alerts.sending import Sender
from moodtide.project import ProjectFolder
from moodtide.runtime.locks import alone
from tests.moodtide.alerts.post_office import PASSWORD, post_office
from tests.moodtide.alerts.support import TOKEN, Hook, alert
from tests.moodtide.web.browser import chromium, sideways_scroll, watched_page
from tests.moodtide.web.workbench import HOSTILE, desk
from tests.support.commands import Moodtide

WATCH = '[[watches]]\nname = "phone"\nany = ["手机"]\n'
OPEN = "[web]\nprivate_addresses = true\n"
URL = f"https://bot.example.org/send?key={TOKEN}"
MAIL = {"type": "mail", "server": "smtp.example.org", "user": "me@a.test", "to": ["you@b.test"]}
TYPED = """
[[alerts.routes]]  # ours
name = "team"
type = "feishu"
url_file = "team.url"
secret_env = "KEY"  # from the vault
timeout_seconds = 30
"""


@pytest.fixture
def hook():
    with closing(Hook()) as hook:
        yield hook


@pytest.fixture
def at(tmp_path, stored_project):
    return lambda settings="": desk(tmp_path, stored_project.clickhouse, settings=WATCH + settings)


def draft(was="", secrets=None, unsigned=False, **route):
    route = {"name": "team", "type": "feishu"} | route
    return {"route": route, "was": was, "secrets": secrets or {}, "unsigned": unsigned}


def written(folder):
    return tomllib.loads((folder / "moodtide.toml").read_text()).get("alerts", {}).get("routes", [])


def kept(folder):
    return sorted(path.read_text() for path in folder.glob(".moodtide/secrets/*"))


def test_secrets_are_kept_replaced_and_deleted_and_never_shown(at, tmp_path):
    with at() as page:
        page.call("alerts/save", draft(secrets={"url": f" {URL} ", "secret": "SEC-one"}))
        (route,) = written(tmp_path)
        assert route.keys() == {"name", "type", "url_file", "secret_file", "public_only"}
        assert (tmp_path / route["url_file"]).stat().st_mode & 0o077 == 0
        overview = page.call("alerts/overview")
        assert overview["routes"][0]["secrets"] == {"url": "stored", "secret": "stored"}
        assert not any(one in json.dumps(overview) for one in (TOKEN, "example.org", "SEC-one"))

        page.call("alerts/save", draft("team", {"url": ""}, events=[], brief_at="08:30"))
        assert written(tmp_path) == [route | {"events": [], "brief_at": "08:30"}]
        page.call("alerts/save", draft("team", {"secret": "SEC-two"}))
        assert kept(tmp_path) == ["SEC-two", URL]
        moved = draft("team", {"url": f"{URL}2"})
        assert "signing key again" in page.call("alerts/save", moved, 400)["error"]
        page.call("alerts/save", moved | {"unsigned": True})
        assert kept(tmp_path) == [f"{URL}2"]
        page.call("alerts/remove", {"name": "team"})
    assert kept(tmp_path) == written(tmp_path) == []


def test_a_save_that_fails_leaves_no_secret(at, tmp_path):
    with at('[alerts]\nroutes = [{name = "old", type = "wecom", url_env = "URL"}]\n') as page:
        assert (
            "[[alerts.routes]]" in page.call("alerts/save", draft("", {"url": URL}), 400)["error"]
        )
    assert kept(tmp_path) == []


def test_bad_input_is_refused_and_changes_nothing(at, tmp_path):
    url, password = {"url": URL}, {"password": PASSWORD}
    refused = [
        (draft(name="new"), "Enter the address"),
        (draft("", url), "named 'team' already"),
        (draft("gone", url), "No route is named"),
        (draft("", url, name=" "), "Give the route a name"),
        (draft("", {"url": f"file:///{TOKEN}"}), "starts with https://"),
        (draft("", {"url": f"{URL}\nX: y"}), "no spaces or line breaks"),
        (draft("", url, type="apprise"), "only in the settings file"),
        (draft("team", type="wecom"), "keeps its type"),
        (draft("team", watches=["phones"]), "No watch is named 'phones'"),
        (draft("team", events=[]), "at least one kind"),
        (draft("team", brief_at="24:00"), '"08:30"'),
        (draft("team", url_file="/any/file"), "unknown field"),
        (draft("team", public_only=False), "unknown field"),
        (draft(**MAIL), "Enter the mailbox's password"),
        (draft("", password, **MAIL | {"to": ["a@b.test\r\nBcc: c@d.test"]}), "not a mail address"),
        (draft("", password, **MAIL | {"server": "smtp://a.test"}), "only the server's name"),
        (draft("", password, **MAIL, security="none"), "never sent without encryption"),
    ]
    with at(TYPED) as page:
        before = (tmp_path / "moodtide.toml").read_text()
        for form, cause in refused:
            error = page.call("alerts/save", form, 400)["error"]
            assert cause in error
            assert TOKEN not in error
    assert ((tmp_path / "moodtide.toml").read_text(), kept(tmp_path)) == (before, [])


def test_a_typed_route_keeps_its_keys_and_its_own_file(at, tmp_path, hook, monkeypatch):
    (tmp_path / "team.url").write_text(hook.url)
    monkeypatch.setenv("KEY", "SEC-typed")
    with at(TYPED) as page:
        before = (tmp_path / "moodtide.toml").read_text()
        assert page.call("alerts/test", draft("team")) == {"failure": None}
        page.call("alerts/save", draft("team", language="en"))
        after = before.replace("= 30\n", '= 30\nlanguage = "en"\n')
        assert (tmp_path / "moodtide.toml").read_text() == after
        page.call("alerts/save", draft("team", {"url": URL}, unsigned=True))
        assert written(tmp_path)[0]["public_only"]
        page.call("alerts/remove", {"name": "team"})
    assert "sign" in hook.received[0].json
    assert (tmp_path / "team.url").exists()


def test_the_last_route_of_a_threshold_stays(at):
    with at(f'{TYPED}[[alerts.thresholds]]\nseries = "anger"\nabove = 0.3\n') as page:
        assert "threshold" in page.call("alerts/remove", {"name": "team"}, 400)["error"]


def test_a_stored_password_goes_only_to_its_own_server(at, tmp_path, monkeypatch):
    with at(OPEN) as page, post_office(monkeypatch) as other, post_office(monkeypatch) as own:
        mail = MAIL | {"server": "127.0.0.1", "port": own.port}
        page.call("alerts/save", draft("", {"password": PASSWORD}, **mail))
        assert page.call("alerts/test", draft("team", **mail)) == {"failure": None}
        for change in ({"port": other.port}, {"server": "127.1"}, {"user": "you@a.test"}):
            for name in ("alerts/test", "alerts/save"):
                error = page.call(name, draft("team", **mail | change), 400)["error"]
                assert "enter the password again" in error
    assert (own.connections, len(own.letters), other.connections) == (1, 1, 0)
    backed_up = named_files(ProjectFolder.open(tmp_path))
    assert written(tmp_path)[0]["password_file"] in backed_up.secrets
    assert not backed_up.files


def test_a_route_from_the_page_reaches_no_private_address(at, tmp_path, hook, monkeypatch):
    with at() as page, post_office(monkeypatch) as office:
        mail, password = MAIL | {"name": "mail", "port": office.port}, {"password": PASSWORD}
        for form in (
            draft("", {"url": hook.url}),
            draft("", {"url": hook.url.replace("127.0.0.1", "localhost")}),
            draft("", password, **mail | {"server": "127.0.0.1"}),
            draft("", password, **mail | {"server": "127.1"}),
        ):
            for name in ("alerts/test", "alerts/save"):
                assert "private address" in page.call(name, form, 400)["error"]

        # These two show where they lead only when they are connected to.
        page.call("alerts/save", draft("", password, **mail))
        file, inside = tmp_path / "moodtide.toml", mail | {"server": "127.0.0.1"}
        file.write_text(file.read_text().replace(MAIL["server"], inside["server"]))
        assert "is private" in page.call("alerts/test", draft("mail", **inside))["failure"]
        page.call("alerts/save", draft("", {"url": URL}))
        (tmp_path / written(tmp_path)[1]["url_file"]).write_text(hook.url)
        assert "is private" in page.call("alerts/test", draft("team"))["failure"]
        with Outbox.open(tmp_path / ".moodtide") as outbox:
            for route in ProjectFolder.open(tmp_path).settings.alerts.routes:
                assert (
                    "is private" in page.call("alerts/send_brief", {"name": route.name})["failure"]
                )
                outbox.record({}, {route.name: alert()}, 0)
                Courier(Sender(route, tmp_path, os.environ), outbox).step()
        routes = page.call("alerts/overview")["routes"]
        file.write_text(file.read_text() + OPEN)
        page.call("alerts/save", draft("mail", **inside))
        page.call("alerts/save", draft("team", language="en"))
        assert [route.get("public_only") for route in written(tmp_path)] == [None, True]
    assert ["is private" in route["failure"] for route in routes] == [True, True]
    assert (hook.connections, office.connections) == (0, 0)


def test_it_shows_what_waits_and_whether_anything_sends(at, tmp_path):
    with at(TYPED) as page, Outbox.open(tmp_path / ".moodtide") as outbox:
        outbox.record({}, {"team": alert()}, 0)
        page.call("alerts/save", draft("team", name="desk"))
        overview = page.call("alerts/overview")
        assert overview["routes"][0]["secrets"]["url"] == "missing"
        assert [one["route"] for one in overview["waiting"]] == ["desk"]
        assert not overview["is_sending"]
        with alone(ProjectFolder.open(tmp_path), "alert"):
            assert page.call("alerts/overview")["is_sending"]
        assert page.call("alerts/names", token="none") == {"names": ["desk"]}
        page.call("alerts/remove", {"name": "desk"})
        assert not outbox.waiting()


def test_she_sets_up_tests_and_removes_a_route_by_keyboard(at, tmp_path, hook):
    def press(role, name):
        page.get_by_role(role, name=name, exact=True).press("Enter")

    hook.script.append((200, {"errcode": 93000, "errmsg": f"{HOSTILE} {TOKEN}"}))
    with at(OPEN) as served, chromium() as browser, watched_page(browser) as page:
        served.visit(page, screen="alerts")
        press("link", "WeCom")
        page.get_by_label("Name", exact=True).fill(HOSTILE)
        page.get_by_label("webhook address").fill(hook.url)
        page.get_by_label("Send it every day at").press("Space")
        page.get_by_label("Time of the daily brief").fill("07:45")
        press("button", "Send a test")
        expect(page.locator(".verdicts")).to_contain_text(f"code 93000: {HOSTILE} …")
        expect(page.locator(".verdicts")).to_contain_text("still in the group")
        press("button", "Send a test")
        expect(page.locator(".verdicts")).to_contain_text("was accepted")
        assert (written(tmp_path), kept(tmp_path)) == ([], [])
        (level,) = Moodtide(tmp_path).rows("today", "--watch", "phone", "--language", "en")
        expect(page.locator(".bubble")).to_contain_text(level["summary"])
        page.set_viewport_size({"width": 360, "height": 740})
        assert sideways_scroll(page) <= 0

        press("button", "Save")
        expect(page.locator(".route h2")).to_have_text(HOSTILE)
        expect(page.locator(".route")).to_contain_text("Every day at 07:45")
        expect(page.locator(".screen > .notice")).to_contain_text(
            "No alert or daily brief goes out"
        )
        press("button", "See the brief")
        expect(page.locator(".modal .bubble")).to_contain_text(level["summary"])
        with Outbox.open(tmp_path / ".moodtide") as outbox:
            outbox.note_sent(HOSTILE, alert(lines=[Line(HOSTILE)]), 0)
        press("button", "Send now")
        expect(page.locator(".activity li").first).to_contain_text("Daily brief")
        expect(page.locator(".modal")).to_have_count(0)
        assert level["summary"] in hook.received[-1].text
        assert sideways_scroll(page) <= 0

        press("link", "Edit")
        expect(page.get_by_label("webhook address")).to_have_value("")
        assert TOKEN not in page.content()
        press("button", "Save")
        press("button", "Remove")
        expect(page.locator(".modal").get_by_role("button", name="Cancel")).to_be_focused()
        assert kept(tmp_path) == [hook.url]
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        expect(page.locator(".gate .tiles")).to_be_visible()
    assert kept(tmp_path) == []
