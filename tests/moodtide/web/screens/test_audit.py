"""The screen Check the model, and its calls."""

import csv

import pytest
from playwright.sync_api import expect

from schemas.settings.watches import Watch
from streams.core.labels import EMOTIONS
from tests.moodtide.web.browser import sideways_scroll
from tests.moodtide.web.workbench import HOSTILE, desk
from tests.support.bench import Asker, Bench, imported
from tests.support.invented import START, post

# The model hears joy in the last, which the analyst takes for sarcasm.
READINGS = {"气死我了，垃圾": "anger", "太开心了，真喜欢": "joy", "好幸福啊[哈哈]": "anger"}
POSTS = [
    post(START + 60 * n, f"手机{[*READINGS][n % 3]}，第{n}回 {HOSTILE}", n) for n in range(450)
]


@pytest.fixture(scope="module")
def bench(shared_clickhouse):
    watches = (Watch(name="phone", any=("手机",)),)
    return Bench(shared_clickhouse, watches=watches).feed(imported(POSTS), words=())


def reading_of(text):
    return READINGS[text[2:].rsplit("，", 1)[0]]


@pytest.fixture(scope="module")
def server(bench, tmp_path_factory):
    with desk(tmp_path_factory.mktemp("desk"), bench.clickhouse) as server:
        yield server


def test_a_sample_is_blind_keeps_no_text_and_refuses_what_it_cannot_take(bench, server):
    first, second = (server.call("audit/draw", {"watch": "phone", "size": 30}) for _ in "12")
    of_first = {"sample": first["sample"]}
    items = server.call("audit/items", of_first | {"first": 20})
    assert [set(item) for item in items] == [{"title", "text", "quoted"}] * 10
    (erased,) = (row["id"] for row in POSTS if row["text"] == items[0]["text"])
    bench.catalogue.database.insert("erased_ids", ["id"], [[erased]])
    assert server.call("audit/items", of_first | {"first": 20}) == [None, *items[1:]]
    kept = (server.folder / ".moodtide" / "audits" / f"{first['sample']}.csv").read_text()
    assert kept.isascii()
    assert erased not in kept

    server.call("audit/result", of_first, status=400)
    for answers in {0: "joy", 30: "joy"}, {-1: "joy"}, {0: "=1+1"}:
        server.call("audit/answer", of_first | {"answers": answers}, status=400)
    server.call("audit/discard", {"sample": "../../moodtide"}, status=400)
    server.call("audit/answer", of_first | {"answers": {1: "fear"}})
    assert server.call("audit/result", of_first)["gone"] == 1
    refusal = server.call("audit/correct", of_first, status=400)["error"]
    assert "100 labels, and there are 1" in refusal

    server.call("audit/discard", of_first)
    assert server.call("audit/standing", {"watch": "phone"})["labellings"] == [second]
    server.call("audit/discard", {"sample": second["sample"]})
    bench.catalogue.database.run("TRUNCATE TABLE erased_ids")


def test_she_labels_the_commands_sample_and_gets_its_figures(bench, server, tmp_path, page):
    ask = Asker(bench, tmp_path / "command")
    ask("audit", "--watch", "phone", "-o", path := tmp_path / "sheet.csv")
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))[:120]
    labels = [reading_of(row["text"]) for row in rows]
    labels[1] = ""
    lines = (f"{row['item']},{label}\n" for row, label in zip(rows, labels, strict=True))
    path.write_text("item,label\n" + "".join(lines))

    server.visit(page, screen="audit", watch="phone")
    page.get_by_role("button", name="Draw and start").press("Enter")
    text = page.locator(".reading .text")

    def label(place, key=None):
        expect(text).to_have_text(rows[place]["text"])
        page.keyboard.press(key or str(EMOTIONS.index(labels[place]) + 1))

    label(0, "5")
    label(1, "ArrowLeft")
    label(0)
    label(1, "0")
    label(2, "ArrowRight")  # which does not pass an open post
    label(2)
    expect(page.locator(".kept")).to_have_text("2 saved")
    page.reload()
    page.set_viewport_size({"width": 360, "height": 740})
    expect(page.get_by_role("heading", name="Post 4 of 400")).to_be_visible()
    assert sideways_scroll(page) <= 0

    sample = rows[0]["item"].partition("-")[0]
    server.call("audit/answer", {"sample": sample, "answers": dict(list(enumerate(labels))[4:])})
    label(3)
    page.get_by_role("link", name="Result so far").press("Enter")
    wanted = ask.rows("audit", path)
    joy = wanted[1]
    expect(page.locator(".gaps")).to_contain_text(
        f"Joy is shown {round(100 * joy['gap'])} points higher than you would count it."
    )
    expect(page.locator("tbody tr").nth(1)).to_contain_text(f"{joy['shown']:.0%}{joy['yours']:.0%}")
    assert server.call("audit/result", {"sample": sample})["rows"] == wanted
    assert ask.rows("audit", server.folder / ".moodtide" / "audits" / f"{sample}.csv") == wanted
    assert sideways_scroll(page) <= 0

    def shown():
        return server("mood", "watch=phone")["rows"][0]["joy"]

    page.get_by_role("button", name="Correct this watch").press("Enter")
    expect(page.locator("[data-key=corrected]")).to_contain_text("corrected by 119 labels")
    assert shown() == pytest.approx(joy["yours"], abs=0.02)
    server.visit(page, screen="explore", watch="phone")
    page.get_by_role("link", name="corrected by 119 labels").press("Enter")
    page.go_back()
    page.go_back()
    page.get_by_role("button", name="Undo the correction").press("Enter")
    expect(page.locator("[data-key=corrected]:visible")).to_have_count(0)
    assert shown() == pytest.approx(joy["shown"], abs=1e-5)
