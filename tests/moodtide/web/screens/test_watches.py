"""The screen Watches, and its calls."""

import tomllib

import pytest
from playwright.sync_api import expect

from moodtide.project import ProjectFolder
from moodtide.queries.results import Live
from moodtide.web.serving import serving
from schemas.settings.fields import Secret
from schemas.settings.watches import Watch
from schemas.settings.web import WebSettings
from tests.moodtide.web.browser import sideways_scroll
from tests.moodtide.web.workbench import HOSTILE, KEY, Desk, desk, skip_plotly
from tests.support.bench import Asker, Bench, imported
from tests.support.commands import Moodtide, eventually, write_rows
from tests.support.invented import START, post
from tests.support.millet import millet_posts

DRAFTS = {
    "plain": {"any": ["小米", "雷军"]},
    "lists": {"any": ["小米"], "all": ["手机"], "none": ["芯片"]},
    "whole": {"any": ["小米"], "whole_words": True},
    "whole and own": {"any": ["小米"], "whole_words": True, "own_text": True},
    "not whole": {"any": ["南瓜"], "none": ["小米"], "whole_words": True},
    "own": {"any": ["小米"], "own_text": True},
    "news": {"any": ["小米"], "kind": "news"},
    "sourced": {"any": ["小米"], "sources": ["threads", "yet to come"]},
    "facet": {"any": ["退款", "芯片"], "within": "plain"},
}
PHONE, PORRIDGE = (
    post(START + n, text, 900 + n) for n, text in enumerate(["小米手機 Model  Y", "一碗小米粥"])
)
THREADS = [
    PHONE,
    PORRIDGE,
    post(START + 5, "我要退款", 905, parent_id=PHONE["id"]),
    post(START + 6, "看起来真香", 906, parent_id=PORRIDGE["id"]),
    post(START + 7, "【小米今日发布年度财报】营收有所增长", 907),
    post(START + 8, f"小米 {HOSTILE}", 908),
]
TYPED = """# Mine.
[[watches]]
name = "phones"
any = [ '小米' ]  # as typed
kind = "personal"
own_text = true
"""


def new_bench(clickhouse, watches=()):
    pages = imported(millet_posts()), imported(THREADS, "threads")
    return Bench(clickhouse, watches=watches).feed(*pages, words=())


def listed(server):
    return {row["name"]: row for row in server.call("watches/listing")["watches"]}


def written(server):
    return tomllib.loads((server.folder / "moodtide.toml").read_text("utf-8")).get("watches", [])


def test_a_preview_counts_what_the_saved_watch_holds(shared_clickhouse, tmp_path, monkeypatch):
    def frozen(draft):
        return {key: tuple(one) if isinstance(one, list) else one for key, one in draft.items()}

    watches = tuple(Watch(name=name, **frozen(draft)) for name, draft in DRAFTS.items())
    with desk(tmp_path, new_bench(shared_clickhouse, watches).clickhouse) as server:

        def tried(watch, **more):
            return server.call("watches/preview", {"watch": watch, "every": "1d", **more})

        saved = {row["name"]: row["documents"] for row in server("project")["watches"]}
        previews = {name: tried(draft) for name, draft in DRAFTS.items()}
        assert {name: one["documents"] for name, one in previews.items()} == {
            name: saved[name] for name in DRAFTS
        }
        assert len({saved[name] for name in ("whole", "whole and own", "own", "plain")}) == 4
        assert [(row["time"], row["documents"]) for row in previews["whole"]["volumes"]] == [
            (row["time"], row["documents"])
            for row in server("trend", "watch=whole&every=1d")["rows"]
        ]

        examples = tried({"all": ["手机", "model y"], "whole_words": True})["examples"]
        marked = [one["text"] for one in examples if not one["is_comment"]]
        assert [one["text"][a:b] for one in marked for a, b in one["matches"]] == [
            "手機",
            "Model  Y",
        ]

        monkeypatch.setattr("streams.watches.drafts.MOST_JUDGED", 50)
        estimate = tried(DRAFTS["whole"])
        assert not estimate["is_exact"]
        assert estimate["documents"] == pytest.approx(saved["whole"], rel=0.15)
        server.call("watches/preview", {"watch": {"any": [" "]}, "every": "1d"}, status=400)
        form = {"watch": {"any": ["米"]}, "every": "1d"}
        server.call("watches/preview", form | {"picked": "2025-03-01T00:00:00.250Z"})
        server.call("watches/preview", form | {"picked": "9999-12-31T23:59:59Z"}, status=400)


def test_watches_are_made_before_anything_is_stored_and_edits_keep_the_rest(clickhouse, tmp_path):
    with desk(tmp_path, clickhouse, settings=TYPED) as server:
        was = server.call("watches/listing")["written"]["phones"]
        del was["name"]
        server.call("watches/edit", {"name": "phones", "was": was, "watch": was | {"none": ["粥"]}})
        assert TYPED + 'none = ["粥"]\n' in (tmp_path / "moodtide.toml").read_text("utf-8")

        server.call(
            "watches/add", {"name": HOSTILE, "watch": {"any": ["电池"], "within": "phones"}}
        )
        assert written(server)[1] == {"name": HOSTILE, "any": ["电池"], "within": "phones"}
        assert listed(server)[HOSTILE]["kind"] == "personal"

        before = written(server)
        for name, watch in ("phones", {"any": ["x"]}), ("all", {"any": ["x"]}), ("empty", {}):
            server.call("watches/add", {"name": name, "watch": watch}, status=400)
        assert "facet" in server.call("watches/remove", {"name": "phones"}, status=400)["error"]
        assert written(server) == before


@pytest.mark.long
def test_the_history_is_filled_in_where_no_worker_runs(tmp_path):

    with (
        Live.open(ProjectFolder.open(tmp_path)) as live,
        serving(live, WebSettings(port=0, edit_token=Secret(KEY))) as url,
    ):
        Moodtide(tmp_path)("import", write_rows(tmp_path / "posts.jsonl", millet_posts()))
        server = Desk(url, tmp_path)
        server.call("watches/add", {"name": "xiaomi", "watch": {"any": ["小米"]}})
        assert listed(server)["xiaomi"]["state"] == "filling"
        eventually(lambda: not server.call("watches/listing")["is_filling"], 300)
        assert server.call("watches/listing")["failure"] == ""
        assert listed(server)["xiaomi"].items() >= {"state": "ready", "documents": 72}.items()


@pytest.fixture(scope="module")
def bench(shared_clickhouse):
    return new_bench(shared_clickhouse)


@pytest.fixture(scope="module")
def server(bench, tmp_path_factory):
    with desk(tmp_path_factory.mktemp("desk"), bench.clickhouse) as server:
        yield server


def test_she_makes_a_watch_by_keyboard(bench, server, tmp_path, page):
    ask = Asker(bench, tmp_path / "command")
    skip_plotly(page)
    server.visit(page, screen="watches")
    page.get_by_role("link", name="New watch").first.press("Enter")
    chips, total = page.locator(".phrases .word"), page.locator(".matches .total")
    expect(page.get_by_label("Has any of these words")).to_be_focused()

    # The Enter that an input method takes for itself ends no word.
    browser = page.context.new_cdp_session(page)
    browser.send(
        "Input.imeSetComposition", {"text": "xiao,mi", "selectionStart": 7, "selectionEnd": 7}
    )
    browser.send(
        "Input.dispatchKeyEvent",
        {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229},
    )
    page.keyboard.insert_text("小米")
    (mood,) = ask.rows("mood", "--match", "小米")
    expect(total).to_have_text(f"{mood['documents']} posts")
    expect(chips).to_have_count(0)
    expect(page.locator(".examples b").first).to_have_text("小米")
    page.keyboard.insert_text("、")
    page.evaluate(
        """(text) => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text", text);
            document.activeElement.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
        }""",
        f'Model Y\r\n红米 米家；model y\t"1,000"\n{HOSTILE}\n多余',
    )
    page.keyboard.press("Backspace")
    words = ["小米", "Model Y", "红米", "米家", "1,000", HOSTILE]
    expect(chips).to_have_text(words)

    page.get_by_role("button", name="Exclude 小米粥").press("Enter")
    (mood,) = ask.rows("mood", *(f"--match={one}" for one in words), "--match-none=小米粥")
    expect(total).to_have_text(f"{mood['documents']} posts")
    page.set_viewport_size({"width": 360, "height": 740})
    assert sideways_scroll(page) <= 0

    page.get_by_label("Name").press("Enter")
    expect(page.locator(".notice")).to_contain_text("“小米” is saved")
    assert written(server) == [{"name": "小米", "any": words, "none": ["小米粥"]}]
    # This server has no Kafka, so she is told, and a worker elsewhere does it.
    expect(page.locator(".watch-list .problem")).to_contain_text("only serves the page")
    bench.generation = bench.generation.current()
    bench.fill()
    expect(page.locator(".watch .progressing")).to_contain_text(
        f"{mood['documents']} postsHistory complete"
    )
    expect(page.locator(".watch .word").nth(5)).to_have_text(HOSTILE)
    assert sideways_scroll(page) <= 0

    page.get_by_role("link", name="Edit: 小米").press("Enter")
    expect(chips).to_have_text([*words, "小米粥"])
    page.keyboard.type("Redmi")
    page.get_by_role("button", name="Save").press("Enter")
    page.get_by_role("button", name="Remove: 小米").press("Enter")
    assert written(server)[0]["any"] == [*words, "Redmi"]
    page.get_by_role("dialog").get_by_role("button", name="Remove").press("Enter")
    expect(page.get_by_role("heading", name="Follow your first topic")).to_be_visible()
    assert bench.generation.current().analysis.watches == ()
