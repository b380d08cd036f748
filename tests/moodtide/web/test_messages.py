"""What the server says, as the page words it."""

import re

import pytest
from playwright.sync_api import expect

from moodtide.project import ProjectFolder
from producers.importing.files import ImportFile
from producers.importing.plans import Choices
from schemas.errors import MoodtideError
from tests.moodtide.web.browser import watched_page
from tests.moodtide.web.workbench import HOSTILE, desk, skip_plotly

SHOW = """async ([text, language]) => {
  const load = (name) => import(`/static/core/${name}.js`);
  (await load("language")).setLanguage(language);
  await (await load("messages")).loadMessages(language);
  const shown = (await load("text")).message(text);
  const all = (selector) => [...shown.querySelectorAll(selector)].map((one) => one.textContent);
  const others = all(":not(bdi, span, code)");
  return { text: shown.textContent, english: all("[lang=en]"), code: all("code"), others };
}"""


@pytest.fixture(scope="module")
def server(stored_project, tmp_path_factory):
    with desk(tmp_path_factory.mktemp("messages"), stored_project.clickhouse) as server:
        yield server


@pytest.fixture(scope="module")
def show(server, browser):
    with watched_page(browser) as page:
        page.route("**/blank", lambda route: route.fulfill(content_type="text/html", body=""))
        page.goto(str(server.url / "blank"))
        yield lambda text, language="zh": page.evaluate(SHOW, [text, language])


@pytest.mark.parametrize(
    ("said", "chinese"),
    [
        # The most specific entry wins.
        ("There is no source 'x'. There are: none.", "没有名为“x”的来源。目前一个也没有。"),
        # Sentence by sentence, after a file and a key.
        (
            "moodtide.toml is left as it was. watches[0].any: a phrase is blank",
            "未能保存，moodtide.toml 保持原样。watches[0].any：有一个关键词是空的",
        ),
        (
            "No turning point by 1h among 1 document. A longer --every may show more.",
            "按 1 小时的间隔，1 条内容中没有拐点。选择更长的时间间隔也许能看到更多。",
        ),
        (
            "moodtide.toml: alerts.routes[0].to: 'x' is not a mail address",
            "moodtide.toml：alerts.routes[0].to：收件人“x”不是有效的邮箱地址。",
        ),
        # Counted nouns, places and reasons within reasons.
        (
            "1,203 rows rejected, such as Sheet1 row 4: unreadable date.",
            "有 1,203 行未能导入，例如 Sheet1 第 4 行：日期无法识别。",
        ),
        (
            "Gave up on http://a.test: the site has blocked us (the page says 'No event fits.').",
            "已放弃 http://a.test：网站拦截了我们的访问（页面提示“No event fits.”）。",
        ),
        (
            "read as: CSV with bars, gb18030, header on line 3",
            "读取方式：竖线分隔的 CSV、gb18030、表头在第 3 行",
        ),
        # Names that read like messages stay as they are.
        (
            "There is no watch 'x. There are: y'. There are: 'blocked', \"it's\".",
            "没有名为“x. There are: y”的监测主题。现有：“blocked”、“it's”。",
        ),
        ("blocked: it is empty", "blocked：不能为空"),
        ("left: no text, No. of likes, line 3", "未使用的列：no text, No. of likes, line 3"),
        ("left: {1} $& `x`", "未使用的列：{1} $& `x`"),
    ],
)
def test_a_message_is_worded_piece_by_piece(show, said, chinese):
    assert show(said) == {"text": chinese, "english": [], "code": [], "others": []}


def test_what_is_unknown_is_marked_as_english(show):
    unknown = "Some rows are of a kind that nobody has met."
    assert (shown := show(unknown))["text"] == f"系统提示：{unknown}"
    assert shown["english"] == [unknown]
    assert (shown := show(f"No event fits. {unknown}"))["text"] == f"没有符合条件的事件。{unknown}"
    assert shown["english"] == [unknown]
    assert show(unknown, "en")["text"] == unknown
    assert show("line of duty")["english"] == ["line of duty"]


def test_english_names_a_screen_in_place_of_a_command(show):
    said = "Not counted: 2 dead letters. `moodtide status` has the reasons."
    assert show(said, "en")["text"] == (
        "Not counted: 2 unreadable pages or rows. Sources has the reasons."
    )
    said = "No worker has the role words. `moodtide worker --role words` starts one."
    assert show(said, "en")["code"] == show(said)["code"] == ["moodtide worker --role words"]


@pytest.mark.parametrize("piece", ["a. ", "a: ", "'a ", "it is ", "Cannot read x: ", HOSTILE])
def test_a_hostile_text_is_read_to_its_end_and_stays_text(show, piece):
    """Trying every way to cut it would never end."""
    for times in (9_000 // len(piece), 100_000):
        shown = show(piece * times + "末尾")
        assert "末尾" in shown["text"]
        assert shown["others"] == []


def failure_of(work):
    with pytest.raises(MoodtideError) as caught:
        work()
    return str(caught.value)


def test_real_failures_are_worded_whole(server, show, tmp_path):
    said = [
        server(name, query, status=400)["error"]
        for name, query in [
            ("trend", "watch=没有"),
            ("trend", "from=2026-08-20&to=2026-08-19"),
            ("trend", "every=2h"),
            ("posts", "limit=0"),
            ("posts", "region=深圳"),
            ("event", "id=1"),
            ("compare", "sides=all&sides=没有"),
            ("compare", "by=period&sides=昨天的&sides=2026-08-19"),
            ("lead", "against=all"),
        ]
    ]
    for settings in [
        "[web]\nport = 70000",
        "[web]\nprot = 1",
        "timezone = “x”",
        'timezone = "北京"',
        '[[watches]]\nname = "甲"',
        '[[watches]]\nname = "甲"\nany = "乙"',
        '[[sources]]\nname = "甲"\ntype = "网站"',
    ]:
        (tmp_path / "moodtide.toml").write_text(settings, "utf-8")
        said.append(failure_of(lambda: ProjectFolder.open(tmp_path)))
    for content in [b"", b"a,b\n1,2\n", b"PK\x03\x04", b'[{"text": "a",}]', b"\x1f\x8b\x08"]:
        (file := tmp_path / "帖子.csv").write_bytes(content)
        said.append(failure_of(lambda: ImportFile(file, None, tmp_path, Choices())))

    for text in said:
        chinese = show(text)
        assert not re.search(r"[a-z]{2} [a-z]{2}", chinese["text"]), text
        assert not re.search(r"--[a-z]|moodtide [a-z]", show(text, "en")["text"])


def test_a_screen_shows_a_failure_in_its_language(server, page):
    skip_plotly(page)
    server.visit(page, screen="explore", lang="zh", source="没有")
    expect(page.locator(".problem").first).to_contain_text("没有名为“没有”的来源。现有：“")
    page.close()
    page.problems[:] = [one for one in page.problems if "400" not in one]
