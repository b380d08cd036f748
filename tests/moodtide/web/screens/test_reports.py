"""The screen Reports, and the calls behind it."""

import json
import re
from io import BytesIO

import docx
import pytest
from playwright.sync_api import expect

from moodtide.project import ProjectFolder
from moodtide.runtime.locks import alone
from moodtide.web.screens import reports
from schemas.settings.watches import Watch
from streams.store.erasures import record_erasure
from tests.moodtide.briefs.stand_in import stand_in
from tests.moodtide.report.pages import Page
from tests.moodtide.report.test_command import fed, invented
from tests.moodtide.web.browser import PHONE, sideways_scroll
from tests.moodtide.web.workbench import HOSTILE, desk, skip_plotly
from tests.support.bench import Asker, Bench, imported
from tests.support.invented import post

SECRET = "sk-never-shown-again"
ALLOWED = "[web]\nprivate_addresses = true\n"


@pytest.fixture(scope="module")
def bench(shared_clickhouse):
    rows = [post(time, text, n) | more for n, (time, text, more) in enumerate(invented())]
    bench = Bench(shared_clickhouse, watches=(Watch(name=HOSTILE, any=("充电宝",)),))
    return fed(bench, imported(rows), words=[HOSTILE])


@pytest.fixture(scope="module")
def ask(bench, tmp_path_factory):
    return Asker(bench, tmp_path_factory.mktemp("asked"))


@pytest.fixture(scope="module")
def event(ask):
    return ask.rows("events", "--watch", HOSTILE, "--order", "size")[0]


@pytest.fixture(scope="module")
def site(bench, tmp_path_factory):
    with desk(tmp_path_factory.mktemp("site"), bench.clickhouse, settings=ALLOWED) as site:
        yield site


def text_of(word):
    return "".join(docx.Document(BytesIO(word)).element.body.xpath(".//w:t/text()"))


def secrets_in(folder):
    return [file.read_text() for file in folder.glob(".moodtide/secrets/*")]


def test_a_reader_gathers_once_and_downloads_what_was_shown(bench, event, tmp_path, monkeypatch):
    with desk(tmp_path, bench.clickhouse) as site:
        question = {"event": event["id"], "language": "en"}
        head = Page(site.call("reports/head", question, token="")["html"])["summary"]
        shown = site.call("reports/preview", question, token="")
        page = Page(shown["html"])
        assert page.tree.findtext(".//h1") == event["headline"]
        assert f"Posts {event['documents']} Voices {event['voices']} Only the" in page["summary"]
        assert "before" not in page["summary"]
        assert head.startswith(page["summary"].partition(" Voices ")[0])
        assert site.call("reports/head", question) == {"html": None}

        monkeypatch.setattr(reports.Shelf, "put", lambda *_: pytest.fail("again"))
        assert site.call("reports/preview", question) == shown
        saved = {"id": shown["id"], "suffix": "html"}
        assert site.call("reports/download", saved, token="").decode() == shown["html"]
        assert "充电宝" in text_of(site.call("reports/download", saved | {"suffix": "docx"}))
        assert "No language model" in site.call("reports/prompt", {"id": shown["id"]}, 400)["error"]
        site.call("reports/preview", {"start": "soon"}, 400)
        site.call("reports/download", saved | {"id": "other"}, 410)

        monkeypatch.undo()
        with alone(ProjectFolder.open(tmp_path), "erase"):
            record_erasure(bench.catalogue.database, ["an id"], None)
            site.call("reports/download", saved, 410)
            saved["id"] = site.call("reports/preview", question)["id"]  # which may still quote it
        site.call("reports/download", saved, 410)


def test_a_key_is_never_shown_and_never_follows_a_new_address(bench, event, tmp_path):
    with desk(tmp_path, bench.clickhouse, settings=ALLOWED) as site, stand_in() as server:
        model = {"url": f"{server.url}/first", "model": "m"}
        site.call("reports/save_model", model | {"key": SECRET})
        site.call("reports/save_model", model | {"model": "n"})
        assert site.call("reports/model") == model | {"model": "n", "has_key": True}
        assert site.call("reports/writer", token="") == {"is_on": True}
        assert secrets_in(tmp_path) == [SECRET]
        assert SECRET not in (tmp_path / "moodtide.toml").read_text()

        shown = {"id": site.call("reports/preview", {"event": event["id"]})["id"]}
        agreed = shown | {"seal": site.call("reports/prompt", shown)["seal"]}
        site.call("reports/write", agreed, 403, token="")
        site.call("reports/save_model", model | {"url": f"{server.url}/second"})
        assert "nothing was sent" in site.call("reports/write", agreed, 400)["error"]
        assert (server.requests, secrets_in(tmp_path)) == ([], [])

        prompt = site.call("reports/prompt", shown)
        assert not site.call("reports/write", shown | {"seal": prompt["seal"]})["failure"]
        ((_, path, headers),) = server.requests
        assert (server.url + path, headers["Authorization"]) == (prompt["url"], None)
        assert json.loads(server.forms[0]) == {"model": "m", "messages": prompt["messages"]}
        again = site.call("reports/preview", {"event": event["id"]}, token="")
        assert "written" not in Page(again["html"])

        site.call("reports/forget_model")
        assert site.call("reports/writer") == {"is_on": False}


def test_a_model_from_the_page_must_have_a_public_address(bench, tmp_path):
    """Saving connects to nothing."""
    with desk(tmp_path, bench.clickhouse) as site:
        for url, why in {
            f"{site.url}v1": "private address",
            "https://localhost/v1": "private address",
            "http://llm.example.org/v1": "https://",
            f"https://llm.example.org/v1?api_key={SECRET}": "no key or password",
            "file:///key": "Give an address",
        }.items():
            form = {"url": url, "model": "m", "key": SECRET}
            error = site.call("reports/save_model", form, 400)["error"]
            assert (why in error, SECRET in error) == (True, False)
        assert not secrets_in(tmp_path)
        model, file = (
            {"url": "https://llm.example.org/v1", "model": "m"},
            tmp_path / "moodtide.toml",
        )
        site.call("reports/save_model", model)
        assert "public_only = true" in file.read_text()
        file.write_text(file.read_text() + ALLOWED)
        site.call("reports/save_model", model)
        assert "public_only" not in file.read_text()


@pytest.mark.long
def test_the_command_sends_only_when_told_to(bench, event, tmp_path):
    report = "report", "--event", event["id"], "-o", str(output := tmp_path / "x.docx")
    assert "No language model" in Asker(bench, tmp_path)(*report, "--written", status=1).stderr
    with stand_in() as server:
        ask = Asker(bench, tmp_path, f'[briefs]\nurl = "{server.url}"\nmodel = "m"\n')
        shown = ask(*report, "--show-prompt").stdout
        assert (server.requests, output.exists()) == ([], False)
        assert server.url in ask(*report, "--written").stderr
    assert server.forms == [shown.strip()]
    assert "分析（机器撰写）" in text_of(output.read_bytes())
    assert not re.search("作者|水军|路人|小禾|http", shown)
    assert "no other filter" in ask(*report, "--kind", "news", status=1).stderr


def test_from_preview_to_an_analysed_word_file_by_keyboard(site, ask, event, page):
    def press(name):
        page.get_by_role("button", name=name).focus()
        page.keyboard.press("Enter")

    with stand_in() as server:
        site.visit(page, screen="reports")
        paper = page.frame_locator("iframe")
        expect(paper.locator("h1")).to_have_text(HOSTILE)
        assert "allow-scripts" not in page.locator("iframe").get_attribute("sandbox")
        (mood,) = ask.rows("mood", "--watch", HOSTILE)
        expect(paper.locator(".tile strong").first).to_have_text(str(mood["documents"]))

        press("Set up a model")
        expect(page.get_by_label("Address")).to_be_focused()
        for text, key in ((server.url, "Tab"), (HOSTILE, "Tab"), (SECRET, "Enter")):
            page.keyboard.insert_text(text)
            page.keyboard.press(key)
        expect(page.locator(".modal")).to_have_count(0)
        press("Write an analysis")
        expect(page.locator(".modal summary").first).to_be_visible()
        expect(page.locator(".modal")).to_contain_text(f"{server.url}/chat/completions")
        expect(page.locator(".modal :focus")).to_have_count(1)
        sent = page.locator(".modal pre").all_text_contents()
        assert not server.requests
        press("Send")
        expect(paper.locator("#written")).to_contain_text("Talk grew quickly.")
        assert [one["content"] for one in json.loads(server.forms[0])["messages"]] == sent

        with page.expect_download() as saving:
            press("Download Word")
        name = saving.value.suggested_filename
        assert re.fullmatch(
            r"Public mood report - script alert.* - 2025-03-01_2025-03-02.docx", name
        )
        assert "Talk grew quickly." in text_of(saving.value.path().read_bytes())
        assert SECRET not in page.content()

        page.set_viewport_size(PHONE["viewport"])
        site.visit(page, screen="reports", event=event["id"], **{"in": "zh"})
        expect(paper.locator("header")).to_contain_text(f"舆情简报 {event['headline']}")
        assert sideways_scroll(page) <= 0

        skip_plotly(page)
        site.visit(page, screen="event", event=event["id"])
        expect(page.locator("written-analysis")).to_be_visible()
        press("Write an analysis")
        expect(page.locator(".modal :focus")).to_have_count(1)
        press("Send")
        expect(page.locator(".analysis")).to_contain_text(f"A language model ({HOSTILE}) wrote")
        expect(page.locator(".analysis blockquote")).to_contain_text("充电宝")
        assert sideways_scroll(page) <= 0
