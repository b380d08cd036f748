"""A new analyst's first hour: from an empty folder and a workbook to a Word report."""

import random
import re

import docx
import pytest
from playwright.sync_api import expect

from tests.support.commands import Moodtide, eventually
from tests.support.events import THIRD, events
from tests.support.invented import HOUR, post
from tests.support.saving import workbook
from tests.support.texts import chatter

WATCH = "仓库"
LONG = 150_000  # milliseconds, for what starts processes
COPIED = "仓库起火的原因一定要查清楚，附近的居民都很担心，希望尽快公布调查结果，给大家一个交代"


def posts():
    """With news, near copies and a busy author, which are where two counts would part."""
    chance = random.Random(5)
    texts = [
        f"【城东一仓库起火，暂无人员伤亡】记者从消防部门获悉，火势已得到控制，原因正在调查。{chatter(chance)}"
        for _ in range(15)
    ]
    texts += [f"仓库的老板太过分了，气死我了，{chatter(chance)}" for _ in range(20)]
    texts += [COPIED + ending for ending in ("", "", "吧", "啊", "才行")]
    more = [
        post(THIRD + 10 * HOUR + n, text, 5000 + n, author=f"other{max(n, 3)}")
        for n, text in enumerate(texts)
    ]
    return events()[0] + more


@pytest.fixture
def running(tmp_path):
    """The commands of an empty folder, and the link that `moodtide run` printed there."""
    (folder := tmp_path / "project").mkdir()
    command, said = Moodtide(folder, {"MOODTIDE_WEB_PORT": "0"}), tmp_path / "said"

    def link():
        text = said.read_text("utf-8")
        assert process.poll() is None, text
        return re.search(r"(http\S+)\n", text)

    with said.open("wb") as log, command.start("run", stdout=log, stderr=log) as process:
        try:
            yield command, eventually(link)[1]
        finally:
            process.terminate()


def open_screen(page, name):
    page.get_by_role("navigation").get_by_role("link", name=name, exact=True).click()


def import_workbook(page, link, rows):
    cells = [[row["posted_at"], row.get("author"), row["text"]] for row in rows]
    content = workbook(微博=[["发布时间", "用户昵称", "微博正文"], *cells])
    page.goto(link)
    with page.expect_file_chooser() as chooser:
        page.get_by_text("Choose a file").click()
    chooser.value.set_files({"name": "三月.xlsx", "mimeType": "", "buffer": content})
    page.get_by_role("button", name="Import", exact=True).click(timeout=LONG)
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.locator("[data-key=stop]").dispatch_event("click", {"detail": 2})  # of a double click

    page.goto("about:blank")
    page.goto(link.partition("#")[0] + "?screen=watches")
    expect(page.locator("#notice")).to_contain_text("still being imported")
    page.get_by_role("link", name="See progress").click()

    def is_done():
        assert not page.locator(".screen:has([data-key=stop]) .history").count()
        return page.locator(".tally").count()

    eventually(is_done, LONG / 1000)
    expect(page.locator(".tally [data-key=stored] .figures")).to_have_text(f"{len(rows):,}")
    expect(page.locator(".history")).to_contain_text("三月.xlsx")


def download(page, label, folder):
    with page.expect_download() as started:
        page.get_by_role("button", name=label).click()
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def words_in(path):
    return " ".join(docx.Document(path).element.xpath("//w:t/text()"))


def fear(row):
    """Its share and the ends of its band."""
    return (f"{100 * row[key]:.0f}" for key in ("fear", "fear_low", "fear_high"))


@pytest.mark.long
def test_a_workbook_becomes_a_word_report_and_the_figures_agree(running, page, tmp_path):
    (command, link), rows = running, posts()
    matches = sum(WATCH in row["text"] for row in rows)
    import_workbook(page, link, rows)

    page.locator(".upload a[href*=watches]").click()
    page.locator("[data-screen=watches] input").first.fill(WATCH)
    page.keyboard.press("Enter")
    expect(page.locator(".screen")).to_contain_text(f"{matches} posts")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text(f"complete, with {matches} posts")).to_be_visible(timeout=LONG)
    page.get_by_role("link", name="Make a report").click()
    word = words_in(download(page, "Download Word", tmp_path))
    html = re.sub("<[^>]*>", " ", download(page, "Download HTML", tmp_path).read_text("utf-8"))

    whole, _ = command.rows("compare", WATCH, "all")
    (people,) = command.rows("mood", "--watch", WATCH, "--kind", "personal")
    (event,) = command.rows("events", "--watch", WATCH, "--order", "size", "--limit", "1")
    assert people["documents"] < whole["documents"] == matches > whole["voices"]
    for report in (" ".join(word.split()), " ".join(html.split())):
        assert f"Posts {matches} " in report
        assert f"Voices {whole['voices']} " in report
        assert "led by fear ({}%, likely {}% to {}%)".format(*fear(people)) in report
        assert f"It has {event['documents']} posts from {event['voices']} voices." in report

    open_screen(page, "Explore")
    expect(page.locator("#timeline .total")).to_have_text(re.compile(f"^{matches} .*news included"))
    expect(page.locator("#notice")).to_be_empty()
    expect(page.locator("#lead")).to_contain_text(f"{event['voices']} voices")
    open_screen(page, "Compare")
    side, feelings = page.locator(".card-of-side").first, page.locator(".feelings")
    expect(side.locator("dd")).to_contain_text([str(matches), str(whole["voices"])])
    expect(feelings).to_contain_text(re.compile(r"{}%\s*{}–{}%".format(*fear(whole))))
    feelings.get_by_role("link", name="people alone").click()
    expect(feelings).to_contain_text(re.compile(r"{}%\s*{}–{}%".format(*fear(people))))
    open_screen(page, "Today")
    page.locator(f".events-card a[href*='{event['id']}']").first.click()
    expect(page.locator("#summary")).to_contain_text(
        f"It has {event['documents']} posts from {event['voices']} voices."
    )
