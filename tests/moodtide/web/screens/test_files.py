"""The Files screen: its guards, its preview, and a real server's imports and demo."""

import csv
import gzip
import io
import json
import re
import socket
import subprocess
from contextlib import contextmanager
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect
from yarl import URL

from moodtide.actions.importing.uploads import MEGABYTE
from tests.moodtide.web.browser import chromium, sideways_scroll
from tests.moodtide.web.workbench import HOSTILE, KEY, Desk, desk
from tests.support.bench import Bench, imported
from tests.support.commands import Moodtide, eventually, json_lines
from tests.support.invented import START, post

SIGNED = {"Authorization": f"Bearer {KEY}"}
NAME = "<img src=x onerror=alert(1)>八月.csv"


def as_csv(*rows):
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue().encode()


ODD = as_csv(
    ["时间", HOSTILE, "电话"],
    ["03/04/2025 10:00", f"太开心了{HOSTILE}", "13900000000"],
    ["03/04/2025 10:00", f"太开心了{HOSTILE}", "13900000000"],
    ["05/04/2025 11:00", "今天很难过", "13900000001"],
    ["", f"={HOSTILE}", "13900000002"],
)
ODD_FLAGS = ["--map", f"text={HOSTILE}", "--date-order", "dmy"]
ODD_CHOICES = {"columns": {"text": HOSTILE}, "date_order": "dmy"}


def send(server, content, name=NAME, status=200, **headers):
    got, _, body = server.post(
        f"files/upload?{urlencode({'name': name})}", content, SIGNED | headers
    )
    assert got == status, body.decode()
    return json.loads(body)


def uploads(server):
    return [one["upload"] for one in server.call("files/work")["uploads"]]


def kept(server):
    return sorted(path.name for path in server.folder.glob(".moodtide/uploads/*/*"))


@pytest.fixture
def empty(tmp_path, clickhouse):
    with desk(tmp_path, clickhouse, settings="[web]\nupload_megabytes = 1") as server:
        yield server


@pytest.fixture
def browser():
    """For one test at a time, since no server can start in this thread while it lives."""
    with chromium() as browser:
        yield browser


@contextmanager
def begun(server, length):
    """An upload whose head is sent, and none of its body."""
    with socket.create_connection((server.url.host, server.url.port), 30) as line:
        line.sendall(
            f"POST /workbench/files/upload HTTP/1.1\r\nHost: {server.url.authority}\r\n"
            f"Authorization: Bearer {KEY}\r\nContent-Length: {length}\r\n\r\n".encode()
        )
        yield line


def test_an_upload_past_the_limit_is_refused_however_it_comes(empty):
    with begun(empty, MEGABYTE + 1) as line:
        assert line.recv(100).startswith(b"HTTP/1.1 413")
    assert "1 MB" in send(empty, iter([b"a" * MEGABYTE, b"a"]), status=413)["error"]
    send(empty, gzip.compress(bytes(2 * MEGABYTE)), status=413, **{"Content-Encoding": "gzip"})
    assert "unpacks to" in send(empty, gzip.compress(bytes(33 * MEGABYTE), 1), status=400)["error"]
    assert kept(empty) == []
    send(empty, bytes(MEGABYTE))
    assert kept(empty) == ["copy", "record.json"]


def test_an_upload_that_breaks_off_leaves_nothing(empty):
    with begun(empty, 100):
        eventually(lambda: kept(empty), 30)
        assert uploads(empty) == []
    eventually(lambda: not kept(empty), 30)


def test_a_call_reaches_nothing_but_an_upload(empty):
    id_ = send(empty, gzip.compress(ODD), "../../moodtide.toml")["id"]
    assert [one["name"] for one in uploads(empty)] == ["moodtide.toml"]
    for name in ("remove", "rejected", "preview"):
        assert "no longer here" in empty.call(f"files/{name}", {"id": "../.."}, 400)["error"]
    for wrong in ({"encoding": "zlib"}, {"columns": {"path": "a"}}, {"platform": "a b"}):
        empty.call("files/start", {"id": id_, "source": "a", "choices": wrong}, 400)
    empty.call("files/remove", {"id": id_})
    assert kept(empty) == []


def test_a_reader_sees_the_standing_imports_and_nothing_of_the_work(tmp_path, clickhouse):
    bench = Bench(clickhouse)
    rows = [post(START + serial, f"手机第{serial}回") for serial in range(3)]
    bench.write(
        imported(rows, "a", "1.AAAAAAA"),
        imported(rows[:1], "a", "2.BBBBBBB"),
        imported(rows[:1], "a", "3.BBBBBBB"),
        imported(rows, "gone", "4.CCCCCCC"),
    )
    bench.withdraw("4.CCCCCCC")
    with desk(tmp_path, bench.clickhouse) as server:
        files = server.call("files/imports", token="")["files"]
        found = [(one["name"], one["rows"], one["times"]) for one in files]
        assert found == [("a.jsonl", 3, 1), ("a.jsonl", 1, 2)]
        server.call("files/work", status=403, token="")
        assert "undone already" in server.call("files/undo", {"id": "."}, 400)["error"]


LARGE_DROP = """(size) => {
  const transfer = new DataTransfer();
  transfer.items.add(new File([new Uint8Array(size)], "large.csv"));
  return transfer;
}"""


def choose(page, name, content):
    page.locator("input[type=file]").focus()
    with page.expect_file_chooser() as chooser:
        page.keyboard.press("Space")
    chooser.value.set_files({"name": name, "mimeType": "text/csv", "buffer": content})


def correct(page):
    """Answers the two questions that `ODD` raises, by keyboard."""
    verdict = page.locator(".verdict")
    expect(verdict).to_contain_text("Which column holds “Text”?")
    expect(page.get_by_role("heading", name=NAME)).to_be_focused()
    expect(page.get_by_role("button", name="Import", exact=True)).to_be_disabled()
    page.locator(".columns select").nth(1).press("ArrowDown")
    expect(verdict).to_contain_text("Choose the date order")
    page.get_by_label("Date order").press("ArrowDown")
    expect(verdict).to_contain_text("Of the first 4 rows, 3 can be imported")


def test_a_reader_is_told_nothing_of_a_settings_file_that_does_not_load(empty):
    (empty.folder / "moodtide.toml").write_text('[web]\ntoken_file = "/vault/gone"\n')
    for name in ("alerts/names", "files/imports", "reports/writer", "watches/listing"):
        assert "vault" not in str(empty.call(name, token=""))
    assert "vault" in empty.call("alerts/overview", status=400)["error"]


def test_a_first_visitor_corrects_a_file_by_keyboard(empty, page, moodtide, save):
    page.set_viewport_size({"width": 360, "height": 740})
    empty.visit(page, screen="files")
    expect(page.locator("h1")).to_have_text("Welcome to Moodtide")
    expect(page.locator(".drop")).to_contain_text("up to 1 MB")
    dropped = page.evaluate_handle(LARGE_DROP, MEGABYTE + 1)
    page.dispatch_event("h1", "drop", {"dataTransfer": dropped})
    expect(page.locator(".problem")).to_contain_text("over the limit of 1 MB, so it was not sent")
    assert sideways_scroll(page) <= 0

    choose(page, NAME, ODD)
    correct(page)
    printed = json_lines(moodtide("import", "--dry-run", save(ODD), *ODD_FLAGS).stdout)
    shown = page.locator(".first-rows .text").all_text_contents()
    assert list(dict.fromkeys(shown)) == [row["text"] for row in printed]
    expect(page.locator(".first-rows time").first).to_have_text("3 Apr 2025 10:00")
    expect(page.locator(".reasons")).to_contain_text(f"={HOSTILE}")
    expect(page.locator(".screen :is(script, img)")).to_have_count(0)
    assert sideways_scroll(page) <= 0

    page.get_by_role("button", name="Remove").press("Enter")
    expect(page.locator("h1")).to_have_text("Welcome to Moodtide")
    assert kept(empty) == []


@contextmanager
def served(folder):
    """`moodtide web`, which starts Kafka and the workers only for an import."""
    command = Moodtide(folder, {"MOODTIDE_WEB_EDIT_TOKEN": KEY})
    command.configure("")
    with command.start("web", "--port", 0, stderr=subprocess.PIPE, text=True) as process:
        try:
            said = next(line for line in process.stderr if "The page is at" in line)
            yield Desk(URL(re.search(r"http\S+", said)[0]), folder)
        finally:
            process.terminate()
            process.communicate()


@pytest.mark.long
def test_uploads_of_one_name_are_imported_in_turn_and_undone_apart(tmp_path, page, save):
    command = Moodtide(tmp_path / "project")
    with served(command.folder) as server:
        server.visit(page, screen="files")
        choose(page, NAME, ODD)
        correct(page)
        page.get_by_role("button", name="Import", exact=True).press("Enter")
        expect(page.get_by_role("progressbar")).to_be_visible()
        page.goto("about:blank")
        other = send(server, as_csv(["时间", "正文"], ["2025-04-06 10:00", "另一个文件"]))["id"]
        server.call("files/start", {"id": other, "source": "other"})
        assert uploads(server)[1]["state"] == "queued"
        eventually(lambda: [one["state"] for one in uploads(server)] == ["done", "done"], 300)
        assert "copy" not in kept(server)

        server.visit(page, screen="files")
        card = page.locator(".upload").last
        expect(card.locator(".tally .figures")).to_have_text(["4", "2", "1", "1"])
        summary = command.inline("import", "--dry-run", save(ODD), *ODD_FLAGS).stderr
        assert "4 rows read, 2 to store, 1 repeated, 1 rejected" in summary
        with page.expect_download() as download:
            card.get_by_role("button", name="Download the rejected rows").press("Enter")
        listed = download.value.path().read_text("utf-8-sig")
        assert (",5,no date," in listed, "13900000002" in listed) == (True, False)

        line = page.locator(".history li", has_text="3 rows")
        line.get_by_role("button").press("Enter")
        page.get_by_role("button", name="Undo the import").press("Enter")
        expect(line.get_by_role("progressbar")).to_be_visible()
        eventually(lambda: not server.call("files/work")["undoings"], 300)
        expect(page.locator(".history li")).to_have_count(1)
        (left,) = command.rows("posts")
        assert (left["text"], kept(server)) == ("另一个文件", ["record.json"])
        page.goto("about:blank")

        send(server, as_csv(["时间", "正文"], ["2025-04-06 10:00", "另一个文件"]))
        command("erase", left["id"])
        assert (kept(server), uploads(server)) == ([], [])


@pytest.mark.long
def test_an_import_that_is_stopped_or_loses_its_server_says_so(tmp_path):
    with served(tmp_path) as server:
        ids = [send(server, ODD)["id"] for _ in range(3)]
        for id_ in ids:
            server.call("files/start", {"id": id_, "source": "a", "choices": ODD_CHOICES})
        eventually(
            lambda: (
                server.call("files/stop", {"id": ids[0]})
                or uploads(server)[0]["state"] == "stopped"
            )
        )
        eventually(lambda: uploads(server)[1]["state"] == "importing")
    assert "copy" not in kept(server)
    with served(tmp_path) as server:
        assert [one["state"] for one in uploads(server)] == ["stopped"] * 3


@pytest.mark.long
def test_the_demo_runs_apart_and_ends_with_the_server(tmp_path, clickhouse):
    def answers():
        with socket.socket() as probe:
            return probe.connect_ex((link.host, link.port)) == 0

    with desk(tmp_path, clickhouse) as server:
        for _ in range(2):
            server.call("files/start_demo")
        eventually(lambda: server.call("files/work")["demo"]["state"] != "starting", 400)
        demo = server.call("files/work")["demo"]
        assert (demo["state"], demo["problem"]) == ("ready", "")
        link = URL(demo["link"])
        key = link.fragment.removeprefix("key=")
        assert Desk(link.origin(), None).call("rights", token=key) == {"may_change": True}
        assert server("project")["generation"] is None
    eventually(lambda: not answers(), 30)


def test_a_demo_that_cannot_start_says_why(empty):
    (empty.folder / "moodtide-demo").mkdir()
    (empty.folder / "moodtide-demo" / "moodtide.toml").write_text("# Mine.")
    empty.call("files/start_demo")
    problem = eventually(lambda: empty.call("files/work")["demo"]["problem"], 60)
    assert "is not the demo's" in problem
