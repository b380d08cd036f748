"""Explore and an event's page in Chromium, on the real engine."""

import csv
import io
import re
import struct
from base64 import b64encode
from datetime import datetime
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from moodtide.alerts.evidence import _page_link
from moodtide.alerts.triggers import Figure, Mark, Trigger
from moodtide.project import ProjectFolder
from moodtide.queries.catalog.episodes import episodes_of
from moodtide.queries.request import Request
from moodtide.queries.results import Results
from moodtide.web.screens.charts import MOST_BYTES
from schemas.messages.health import CrawlHealth, Gap, SourceHealth
from schemas.settings.fields import Secret
from schemas.settings.watches import Watch
from streams.store.health import write_health
from tests.moodtide.web.api_client import served
from tests.moodtide.web.browser import PHONE, sideways_scroll, watched_page
from tests.moodtide.web.workbench import HOSTILE, Desk, skip_plotly
from tests.support.bench import Asker, Bench, imported
from tests.support.invented import DAY, HOUR, INCIDENT, START, ZONE, post, story
from tests.support.remarks import REMARKS

ODD_POST = f"😀𠮷 {HOSTILE} 奇怪手机好可怕，吓死我了"
TIBETAN = "བོད་ཀྱི་ལོ་གསར་ལ་བཀྲ་ཤིས་བདེ་ལེགས།"
LAST_DAY = START + 4 * DAY
LONG_AFTER = START + 200 * DAY
TOKEN = "s3cret"
RISE = START + 2 * DAY + 12 * HOUR
HEADLINE = "青禾食堂<img>宣布饭菜涨价"
PLANTED = "青禾食堂用心做好每一餐，我们全班同学永远支持"
COUNT_PIXELS = """async (png) => {
    const image = Object.assign(new Image(), { src: `data:image/png;base64,${png}` });
    await image.decode();
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context.drawImage(image, 0, 0);
    const { data } = context.getImageData(0, 0, image.width, image.height);
    const counts = { clear: 0, anger: 0, hatch: 0 };
    for (let at = 0; at < data.length; at += 4) {
        const [red, green, blue] = [data[at], data[at + 1], data[at + 2]];
        counts.clear += data[at + 3] < 255;
        counts.anger += red === 0xd8 && green === 0x40 && blue === 0x2f;
        counts.hatch += red > 245 && green > 240 && blue < 240;
    }
    return counts;
}"""


def canteen():
    """One event: three things that people say, and a text that six accounts post."""
    texts = [text for remarks in REMARKS.values() for text in remarks] + [PLANTED] * 6
    rows = [
        post(RISE + 200 * n, f"#{HEADLINE}# {text}", n, author=f"student{n}", likes=n)
        for n, text in enumerate(texts)
    ]
    for row, text in zip(rows, texts, strict=True):
        row["region"] = "北京" if row is rows[-1] else "广东"
        row["platform"] = "douyin" if text in REMARKS["tasty"] else "weibo"
    return [*rows, post(RISE + DAY, "楼主说的食堂我也去过", parent_id=rows[0]["id"])]


@pytest.fixture(scope="module")
def bench(shared_clickhouse):
    odd = [
        post(LAST_DAY + 1, ODD_POST, url="javascript:alert(1)"),
        post(LAST_DAY + 2, f"奇怪手机 {'W' * 150}", url="https://news.example.org/1"),
        post(LAST_DAY + 3, f"{TIBETAN} 奇怪手机"),
        post(LONG_AFTER, "很久以后的咖啡"),
    ]
    watches = (
        Watch(name="phone", any=("手机",)),
        Watch(name=HOSTILE, within="phone", any=("奇怪",)),
        Watch(name="canteen", any=("食堂",)),
    )
    bench = Bench(shared_clickhouse, watches=watches)
    on_phones = [row for row in story(a_day=300) if "手机" in row["text"]]
    bench.feed(imported(on_phones + canteen()), imported(odd, HOSTILE))
    report_gap(bench, START + DAY, START + 2 * DAY)
    return bench


@pytest.fixture(scope="module")
def ask(bench, tmp_path_factory):
    return Asker(bench, tmp_path_factory.mktemp("commands"))


# Both are automatic, so that they start before the browser.
@pytest.fixture(scope="module", autouse=True)
def url(bench, tmp_path_factory):
    with served(tmp_path_factory.mktemp("page"), bench.clickhouse) as api:
        yield api.url


@pytest.fixture(scope="module", autouse=True)
def guarded_url(bench, tmp_path_factory):
    with served(tmp_path_factory.mktemp("page"), bench.clickhouse, token=Secret(TOKEN)) as api:
        yield api.url


@pytest.fixture(scope="module")
def tab(browser):
    """Shared, since each new one costs a process."""
    with watched_page(browser) as tab:
        skip_plotly(tab)
        yield tab


@pytest.fixture
def page(tab):
    yield tab
    problems = tab.problems.copy()
    tab.problems.clear()
    assert problems == []


def visit(page, url, **state):
    """As a link within the page does, which is far cheaper than loading it again."""
    address = str(url.with_query({"lang": "en"} | state))
    if page.url == "about:blank":
        page.goto(address)
    else:
        page.evaluate("async (to) => (await import('./static/core/address.js')).go(to)", address)


def report_gap(bench, start, end, at=4e9):
    source = SourceHealth(
        name=HOSTILE, state="waiting", advice="", queued=0, pages=1, failed=0, last_page_at=START
    )
    gap = Gap(source=HOSTILE, starts_at=start, ends_at=end, reason="captcha")
    health = CrawlHealth(at=at, nodes=[], sources=[source], gaps=[gap])
    write_health(bench.catalogue.database, [health])


def state_of(page):
    return dict(pair for pair in parse_qsl(urlsplit(page.url).query) if pair != ("lang", "en"))


def tab_to(page, selector, since=None):
    target = page.locator(selector)
    expect(target).to_be_visible()
    if since:
        page.locator(since).click()
    for _ in range(60):
        page.keyboard.press("Tab")
        if target.evaluate("(one) => one === document.activeElement"):
            return target
    pytest.fail(f"Tab never reaches {selector}")


def downloaded(page, panel, item):
    """By keyboard, which closes the menu and stays on its button."""
    toggle = page.locator(f"{panel} download-menu > button")
    toggle.press("Enter")
    with page.expect_download() as download:
        page.locator(panel).get_by_role("button", name=item).press("Enter")
    expect(toggle).to_be_focused()
    return download.value.suggested_filename, download.value.path().read_bytes()


def sheet_of(data):
    """Numbers as numbers, since JavaScript writes 1.0 as 1."""
    return [
        {key: float(cell) if re.fullmatch(r"[-\d.e]+", cell) else cell for key, cell in row.items()}
        for row in csv.DictReader(io.StringIO(data.removeprefix("\ufeff")))
    ]


def seconds(text):
    time = datetime.fromisoformat(text)
    return time.replace(tzinfo=time.tzinfo or ZONE).timestamp()


def test_every_view_is_an_address_and_back_returns_to_it(page, url):
    page.goto(str(url.with_query(screen="explore")))
    title = page.locator("#detail h2")
    expect(page.locator("#timeline h2")).to_have_text("1 Mar 2025 – 5 Mar 2025")
    assert state_of(page) == {"screen": "explore", "watch": "phone"}

    page.locator("#words .term").first.click()
    word = state_of(page)["word"]
    expect(title).to_have_text(word)
    expect(page.locator("#detail .cursor")).to_have_attribute("aria-valuetext", re.compile("Share"))
    expect(page.locator("#detail .post b").first).to_have_text(word)

    page.locator("[name=last]").select_option("3d")
    expect(page.locator("#timeline h2")).to_have_text("3 Mar 2025 – 5 Mar 2025")
    page.get_by_role("searchbox").fill("電池 爆炸")
    page.get_by_role("button", name="Search").click()
    expect(page.locator("#detail .post").first).to_contain_text("电池爆炸")
    page.get_by_role("link", name="中文").click()
    expect(title).to_have_text("搜索：電池 爆炸")
    asked = {"screen": "explore", "watch": "phone", "last": "3d", "q": "電池 爆炸", "lang": "zh"}
    assert state_of(page) == asked

    for _ in range(3):
        page.go_back()
    expect(title).to_have_text(word)
    expect(page.locator("[name=last]")).to_have_value("7d")
    expect(page.get_by_role("searchbox")).to_have_value("")
    expect(page.locator("html")).to_have_attribute("lang", "zh-Hans")  # the choice is kept


def test_the_chart_shades_the_gap_and_opens_a_bucket(page, url):
    visit(page, url, watch="phone")
    expect(page.locator("#completeness .answer")).to_have_text("1 gap")
    expect(page.locator("#timeline [aria-busy]")).to_have_count(0)
    chart, gap = (page.locator(f"#timeline {part}").bounding_box() for part in (".cursor", ".gap"))
    day = chart["width"] / 5
    assert (gap["x"] - chart["x"], gap["width"]) == pytest.approx((day, day), abs=1)

    noon = {"x": day * (INCIDENT + HOUR / 2 - START) / DAY, "y": 5}
    page.locator("#timeline .cursor").click(position=noon)
    assert seconds(state_of(page)["bucket"]) == INCIDENT
    expect(page.locator("#detail h2")).to_have_text("4 Mar 2025 12:00–13:00")
    expect(page.locator("#detail .post mark").first).to_be_visible()
    times = page.locator("#detail time").evaluate_all("all => all.map((one) => one.dateTime)")
    assert all(0 <= seconds(time) - INCIDENT < HOUR for time in times)


def test_the_keyboard_reaches_a_turn_and_a_bucket(page, url):
    visit(page, url, watch="phone")
    expect(page.locator("main [aria-busy]")).to_have_count(0)
    turn = tab_to(page, "#turns li:first-child a", since="h1")
    page.keyboard.press("Enter")
    expect(page.locator("#detail h2")).to_be_focused()
    expect(page.locator("#detail h2")).to_contain_text("The turn of 4 Mar")
    page.keyboard.press("Escape")
    expect(turn).to_be_focused()
    assert state_of(page) == {"watch": "phone"}

    expect(page.locator("#timeline [aria-busy]")).to_have_count(0)
    chart = tab_to(page, "#timeline .cursor", since="#timeline h2")
    for key in ("Home", "ArrowRight"):
        page.keyboard.press(key)
    expect(chart).to_have_attribute("aria-valuenow", "1")
    read_out = chart.get_attribute("aria-valuetext").split(",")[0]
    page.keyboard.press("Enter")
    expect(page.locator("#detail h2")).to_have_text(read_out)

    page.keyboard.type("/垃圾\n")
    expect(page.locator("#detail h2")).to_have_text("Search: 垃圾")


def test_an_event_leads_to_its_page_where_every_figure_leads_to_posts(page, url, ask):
    (told,) = ask.rows("events", "--watch", "canteen", "--language", "en")
    visit(page, url, watch="canteen")
    expect(page.locator("#lead .answer")).to_have_text(HEADLINE)
    expect(page.locator("#lead .sentence")).to_contain_text(re.compile("太贵.*asking.*公开账目"))
    page.locator("#timeline .stretch", has_text=HEADLINE).click()
    expect(page.locator("h1")).to_have_text(HEADLINE)
    expect(page.locator(".summary")).to_have_text(told["summary"])
    figures = [str(told[key]) for key in ("documents", "voices", "peak_documents")]
    expect(page.locator(".key-figure strong")).to_contain_text(figures)
    band = f"{told['joy']:.0%} {told['joy_low'] * 100:.0f}–{told['joy_high']:.0%}"
    expect(page.locator("#feeling [data-series=joy]")).to_contain_text(band)
    (region,) = ask.rows("regions", "--event", told["id"])
    expect(page.locator("#regions li")).to_have_text(
        f"Guangdong{region['voices']} {region['share']:.0%}"
    )
    expect(page.locator("[data-key=earliest]")).to_contain_text(REMARKS["dear"][0])
    assert page.locator("main img").count() == 0
    opened, posts = state_of(page), page.locator("#detail .post")
    assert opened == {"screen": "event", "event": told["id"], "watch": "canteen"}
    report = page.get_by_role("link", name="Make a report").get_attribute("href")
    assert report.startswith(f"?screen=reports&event={told['id']}")

    for link, said, number in [
        ("公开账目”", "公开账目", len(REMARKS["accounts"])),
        ("posted 6 times", PLANTED, 6),
        ("Douyin 5", "红烧肉", len(REMARKS["tasty"])),
    ]:
        page.get_by_role("link", name=link).click()
        expect(posts).to_contain_text([said] * number)
        expect(posts).to_have_count(number)
        page.go_back()
        assert state_of(page) == opened

    page.locator("#regions a").click()
    page.get_by_role("link", name="Show more").click()
    expect(posts).to_have_count(region["documents"])
    page.get_by_role("link", name="fit none of these").click()
    expect(posts.filter(has_text=REMARKS["other"][0])).to_have_count(1)

    joy = tab_to(page, "#feeling [data-series=joy] a", since="#feeling h2")
    page.keyboard.press("Enter")
    expect(page.locator("#detail h2")).to_be_focused()
    expect(page.locator("#detail .picker [aria-current]")).to_have_text("Joy")
    expect(posts.first).to_contain_text(HEADLINE)
    expect(page.locator("#detail .post:not([data-series=joy])")).to_have_count(0)
    page.keyboard.press("Escape")
    expect(joy).to_be_focused()
    assert state_of(page) == opened

    # As an alert links to it, with no screen.
    visit(page, url, lang="zh", watch="canteen", every="1h", event=told["id"])
    expect(page.locator(".summary")).to_contain_text("3月3日")


def test_filters_narrow_the_view_as_they_do_a_command(page, url, ask):
    visit(page, url, watch="phone")
    expect(page.locator("#timeline .cursor")).to_be_visible()
    expect(
        page.locator("#filtering :is([name=platform], [name=region], [name=level])")
    ).to_have_count(0)

    visit(page, url, watch="canteen", order="newest")
    page.get_by_text("Filter", exact=True).press("Enter")
    page.get_by_label("Platform").select_option(label="Douyin")
    page.locator("#filtering [name=region]").select_option(label="Guangdong")
    page.get_by_label("With the phrase").fill("真的")
    page.keyboard.press("Enter")
    filters = "--watch", "canteen", "--platform", "douyin", "--region", "广东", "--match", "真的"
    texts = [row["text"] for row in ask.rows("posts", *filters)]
    assert len(texts) == 2
    expect(page.locator("#detail .text")).to_have_text(texts)
    expect(page.locator("#lead")).to_contain_text("In the whole watch")
    page.get_by_role("link", name="Remove the filter With the phrase").click()
    expect(page.locator("#detail .post")).to_have_count(len(REMARKS["tasty"]))
    expect(page.locator(".applied")).to_have_text(["Platform: Douyin", "Region: Guangdong"])

    visit(page, url, watch="canteen")
    page.get_by_text("Filter", exact=True).click()
    page.get_by_label("Posts or comments").select_option(label="Comments only")
    page.get_by_role("button", name="Apply").click()
    expect(page.locator("#detail .text")).to_have_text(["楼主说的食堂我也去过"])


def test_a_sparse_watch_is_charted_by_day_unless_the_address_says_otherwise(page, url):
    sparse = {"watch": "phone", "match": "咖啡"}
    visit(page, url, **sparse)
    expect(page.locator("[name=every]")).to_have_value("1d")
    expect(page.locator("#timeline .cursor")).to_have_attribute("aria-valuemax", "4")
    page.locator("#timeline .cursor").press("Enter")
    expect(page.locator("#detail h2")).to_have_text(re.compile(r"^\d Mar 2025$"))
    assert state_of(page)["every"] == "1d"
    visit(page, url, **sparse, bucket="2025-03-04T12:00", list="stories")
    expect(page.locator("#detail h2")).to_have_text("4 Mar 2025 12:00–13:00")
    expect(page.locator("#words [aria-current]")).to_have_text("Word groups")


def test_a_chart_downloads_as_a_picture_and_as_the_commands_figures(browser, url, ask):
    with watched_page(browser) as page:
        page.goto(str(url.with_query(watch="phone")))
        name, data = downloaded(page, "#timeline", "Data")
        assert name == "phone.csv"
        assert data.startswith(b"\xef\xbb\xbf")
        printed = ask("trend", "--watch", "phone", "--format", "csv").stdout
        assert sheet_of(data.decode()) == sheet_of(printed)

        name, picture = downloaded(page, "#timeline", "Picture")
        width, height = struct.unpack(">II", picture[16:24])
        assert (name, picture[1:4]) == ("phone.png", b"PNG")
        assert width > 2000 > height > 1000
        pixels = page.evaluate(COUNT_PIXELS, b64encode(picture).decode())
        assert pixels["clear"] == 0
        assert pixels["anger"] > 1000  # its line, and not only the legend's swatch
        assert pixels["hatch"] > 10_000

        visit(page, url, watch=HOSTILE)
        expect(page).to_have_title(f"{HOSTILE} · Moodtide")
        expect(page.locator("#detail .post")).to_have_count(3)
        name, _ = downloaded(page, "#timeline", "Data")
        assert name == "script alert(1) script img src=x ' @all&x=#.csv"


def test_a_charts_data_holds_no_formula_and_has_a_limit(url):
    desk = Desk(url, None)
    sheet = {"columns": ["=1+1", "值"], "rows": [["@SUM(A1)", -0.5], [["=甲", "乙"], None]]}
    lines = desk.call("charts/data", sheet).decode("utf-8-sig").splitlines()
    assert lines == ["'=1+1,值", "'@SUM(A1),-0.5", "'=甲; 乙,"]
    desk.call("charts/data", {"columns": ["a"], "rows": [[1, 2]]}, status=400)
    status, *_ = desk.post("charts/data", None, {"Content-Length": str(MOST_BYTES + 1)})
    assert status == 413


def test_any_range_has_viewpoints_and_a_lost_event_is_only_a_note(page, url):
    visit(page, url, watch="canteen")
    page.get_by_role("link", name="Sum up as viewpoints").click()
    expect(page.locator("#detail .viewpoint")).to_contain_text(["太贵", "好吃", "公开账目"])

    visit(page, url, watch="canteen", event="20250303-00000000")
    expect(page.locator(".gate")).to_contain_text("no longer listed")
    page.get_by_role("link", name="All events").click()
    expect(page.locator("#detail .event")).to_contain_text(HEADLINE)
    expect(page.locator("#lead .answer")).to_have_text(HEADLINE)
    assert ["400" in problem for problem in page.problems] == [True]
    page.problems.clear()

    visit(page, url, watch="canteen", to="2025-03-02")
    expect(page.locator("#lead .answer")).to_have_text("No event")


@pytest.mark.parametrize("watch", ["phone", "all"], ids=["fresh", "half a year old"])
def test_an_alerts_link_opens_its_turn(page, url, bench, tmp_path, watch):
    results = Results(ProjectFolder.open(tmp_path), bench.catalogue, bench.generation)
    (episode,) = episodes_of(results, Request(watch=watch, start=INCIDENT, end=INCIDENT + 6 * HOUR))
    time, turn = episode.turns[0]
    mark = Mark(topic="turn", watch=watch, start=episode.start, end=episode.end)
    event = Trigger(kind="turn", mark=mark, figures=(Figure((time, time + HOUR), turn),))

    page.goto(_page_link(str(url), "zh", event, results))
    expect(page.locator("#detail h2")).to_have_text(
        f"2025年3月4日 {results.moment(time):%H:%M} 的拐点"
    )
    peak = re.compile(r"愤怒达到高峰.*\(\d+–\d+%\)")
    expect(page.locator("#detail .moves")).to_contain_text(peak)
    expect(page.locator("#timeline h2")).to_contain_text("2025年3月3日")
    expect(page.locator("#timeline .marker[aria-current][data-series=anger]")).to_be_visible()
    expect(page.locator("[name=watch]")).to_have_value(watch)


def test_what_others_wrote_stays_text_and_fits_a_phone(browser, url):
    with watched_page(browser, **PHONE | {"viewport": {"width": 320, "height": 640}}) as page:
        skip_plotly(page)
        page.goto(str(url.with_query(watch="phone")))
        page.locator("#timeline .marker[data-series=anger]").tap()
        expect(page.locator("#detail .post").first).to_be_in_viewport()
        expect(page.locator("#detail .whose")).to_have_text("phone")
        page.get_by_role("link", name="Close").tap()
        expect(page.locator("#timeline .cursor")).to_be_in_viewport()
        expect(page.locator("#gaps td").first).to_have_text(HOSTILE)
        assert sideways_scroll(page) == 0

        page.locator("[name=watch]").select_option(label=f"phone › {HOSTILE}")
        expect(page).to_have_title(f"{HOSTILE} · Moodtide")
        expect(page.locator("#detail .post")).to_have_count(3)
        expect(page.locator("#detail span[lang=bo]")).to_have_text(TIBETAN)
        expect(page.locator("#detail .post a:not([href^='https://'])")).to_have_count(0)
        assert sideways_scroll(page) == 0

        page.get_by_role("searchbox").fill(HOSTILE)
        page.get_by_role("searchbox").press("Enter")
        expect(page.locator("#detail .text")).to_have_text(ODD_POST)
        expect(page.locator("#detail .text mark").filter(has_text="可怕")).to_have_count(1)
        assert state_of(page) == {"watch": HOSTILE, "q": HOSTILE}
        assert page.locator("body script, main img, #controls img").count() == 0
        assert sideways_scroll(page) == 0

        visit(page, url, watch="canteen")
        page.get_by_role("link", name=HEADLINE).first.tap()
        expect(page.locator("#regions a")).to_be_visible()
        assert sideways_scroll(page) == 0
        page.locator(".key-figure").first.tap()
        expect(page.locator("#detail .post").first).to_be_in_viewport()

        # The importer drops such a link too, so the page is handed one directly.
        links = page.evaluate(
            """async (urls) => {
                const { postList } = await import("./static/parts/post.js");
                const list = postList(urls.map((url) => ({ url, text: "" })));
                return [...list.querySelectorAll("a")].map((link) => link.href);
            }""",
            [
                "javascript:alert(1)//https://",
                " JavaScript:1",
                "data:text/html,x",
                "https://a.test/",
            ],
        )
        assert links == ["https://a.test/"]


def test_a_token_is_asked_for_and_stays_out_of_the_address(browser, guarded_url):
    with watched_page(browser) as page:
        page.goto(str(guarded_url.with_query(watch="nonesuch")))
        for typed, told in [("wrong", "refused that token"), (TOKEN, "no watch named nonesuch")]:
            page.get_by_label("Token").fill(typed)
            page.get_by_role("button", name="Open").click()
            expect(page.locator("main")).to_contain_text(told)
        assert state_of(page) == {"watch": "nonesuch"}
        assert ["401" in problem for problem in page.problems] == [True, True]
        page.problems.clear()


def test_a_request_to_another_server_fails_a_test(browser, url, guarded_url):
    def stray():
        with watched_page(browser) as page:
            for server in (url, guarded_url):
                page.goto(str(server / "healthz"))

    with pytest.raises(AssertionError, match=f"asked for .*{guarded_url.port}/healthz"):
        stray()


def test_the_answers_neither_overstate_a_mood_nor_hide_a_crisis(page, url):
    def event(state, voices):
        times = {"began_at": "2025-03-04T12:00:00+08:00", "last_at": "2025-03-05T12:00:00+08:00"}
        name = f"{state} {voices}"
        return {"id": name, "headline": name, "state": state, "voices": voices, **times}

    live = [event("growing", 40), *(event("emerging", voices) for voices in (12, 11, 10))]
    past = [event("over", 900), event("fading", 500), event("fading", 300), event("over", 20)]
    shares = {"joy": 0.02, "anger": 0.14, "sadness": 0, "fear": 0, "surprise": 0, "neutral": 0.84}
    last_hour = {"time": "2025-03-05T23:00:00+08:00", "documents": 60, "scored": 60}
    errors = {"polarity_error": 0.1, "polarity_sampling_error": 0.02}
    replies = {
        "events": sorted(live + past, key=lambda one: -one["voices"]),
        "trend": [last_hour | shares | {"polarity": -0.12}],
        "mood": [last_hour | shares | {"polarity": -0.12} | errors],
        "viewpoints": [{"label": "a pair", "voices": 2, "share": 0.1, "asks": True, "quotes": []}],
    }
    for name, rows in replies.items():
        reply = {"rows": rows, "warnings": []}
        page.route(f"**/{name}?*", lambda route, _, reply=reply: route.fulfill(json=reply), times=1)
    visit(page, url, watch="phone", kind="personal", to="2025-03-06")
    for told in ("Slightly negative", "−0.12 ± 0.20", "Neutral 84%", "23:00–24:00"):
        expect(page.locator("#mood")).to_contain_text(told)
    expect(page.locator("#lead .answer")).to_have_text("fading 500")
    expect(page.locator("#lead .sentence")).not_to_contain_text("a pair")
    expect(page.locator("#events .headline")).to_have_text(
        ["emerging 12", "emerging 11", "growing 40", "over 900", "fading 300"]
    )


def test_new_posts_and_a_new_gap_appear_by_themselves(page, url, bench):
    visit(page, url, watch="all", last="24h")
    page.mouse.move(0, 0)  # posts under the pointer are being read, and would stay put
    expect(page.locator("#detail .post")).to_have_count(1)
    expect(page.locator("#completeness .answer")).to_have_text("No known gaps")
    page.get_by_role("searchbox").fill("half typed")

    bench.feed(imported([post(LONG_AFTER + HOUR, "刚刚的咖啡太好喝了")], run="later"))
    report_gap(bench, LONG_AFTER + HOUR, None, at=4e9 + 1)
    expect(page.locator("#detail .post")).to_have_count(2)
    expect(page.locator("#timeline .cursor")).to_have_attribute("aria-valuemax", "1")
    expect(page.locator("#completeness .answer")).to_have_text("Missing data")
    expect(page.get_by_role("searchbox")).to_have_value("half typed")
