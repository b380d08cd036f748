"""The live page in Chromium, on the real engine."""

import re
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
from schemas.messages.health import CrawlHealth, Gap, SourceHealth
from schemas.settings.fields import Secret
from schemas.settings.watches import Watch
from streams.store.health import write_health
from tests.moodtide.web.api_client import served
from tests.moodtide.web.browser import PHONE, sideways_scroll, watched_page
from tests.moodtide.web.workbench import HOSTILE, skip_plotly
from tests.support.bench import Bench, imported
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


def canteen():
    """One event: three things that people say, and a text that six accounts post."""
    texts = [text for remarks in REMARKS.values() for text in remarks] + [PLANTED] * 6
    return [
        post(RISE + 200 * n, f"#{HEADLINE}# {text}", n, author=f"student{n}", likes=n)
        for n, text in enumerate(texts)
    ]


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
    address = str(url.with_query(state))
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
    return dict(parse_qsl(urlsplit(page.url).query))


def seconds(text):
    time = datetime.fromisoformat(text)
    return time.replace(tzinfo=time.tzinfo or ZONE).timestamp()


def test_every_view_is_an_address_and_back_returns_to_it(page, url):
    page.goto(str(url))
    title = page.locator("#detail h2")
    expect(page.locator("#timeline h2")).to_have_text("1 Mar 2025 – 5 Mar 2025")
    assert state_of(page) == {"watch": "phone"}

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
    assert state_of(page) == {"watch": "phone", "last": "3d", "q": "電池 爆炸", "lang": "zh"}

    for _ in range(3):
        page.go_back()
    expect(title).to_have_text(word)
    expect(page.locator("[name=last]")).to_have_value("7d")
    expect(page.get_by_role("searchbox")).to_have_value("")
    expect(page.locator("html")).to_have_attribute("lang", "en")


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
    def tab_to(selector):
        target = page.locator(selector)
        expect(target).to_be_visible()
        for _ in range(60):
            page.keyboard.press("Tab")
            if target.evaluate("(one) => one === document.activeElement"):
                return target
        pytest.fail(f"Tab never reaches {selector}")

    visit(page, url, watch="phone")
    expect(page.locator("main [aria-busy]")).to_have_count(0)
    page.locator("h1").click()  # Tab starts from here
    turn = tab_to("#turns li:first-child a")
    page.keyboard.press("Enter")
    expect(page.locator("#detail h2")).to_be_focused()
    expect(page.locator("#detail h2")).to_contain_text("The turn of 4 Mar")
    page.keyboard.press("Escape")
    expect(turn).to_be_focused()
    assert state_of(page) == {"watch": "phone"}

    expect(page.locator("#timeline [aria-busy]")).to_have_count(0)
    page.locator("#timeline h2").click()
    chart = tab_to("#timeline .cursor")
    for key in ("Home", "ArrowRight"):
        page.keyboard.press(key)
    expect(chart).to_have_attribute("aria-valuenow", "1")
    read_out = chart.get_attribute("aria-valuetext").split(",")[0]
    page.keyboard.press("Enter")
    expect(page.locator("#detail h2")).to_have_text(read_out)

    page.keyboard.type("/垃圾\n")
    expect(page.locator("#detail h2")).to_have_text("Search: 垃圾")


def test_an_event_leads_the_page_and_its_figures_lead_to_posts(page, url):
    visit(page, url, watch="canteen")
    expect(page.locator("#lead .answer")).to_have_text(HEADLINE)
    expect(page.locator("#lead .sentence")).to_contain_text(re.compile("太贵.*asking.*公开账目"))
    page.locator("#timeline .stretch", has_text=HEADLINE).click()
    detail, posts = page.locator("#detail"), page.locator("#detail .post")
    expect(detail.locator(".summary")).to_contain_text(f"“{HEADLINE}” began on 3 Mar 2025 12:00")
    expect(detail.locator(".feeling").first).to_contain_text(re.compile(r"\d+–\d+%"))
    expect(detail.locator("[data-key=earliest]")).to_contain_text(REMARKS["dear"][0])
    assert page.locator("main img").count() == 0
    opened = state_of(page)

    for link, said, number in [
        ("公开账目”", "公开账目", len(REMARKS["accounts"])),
        ("posted 6 times", PLANTED, 6),
    ]:
        detail.get_by_role("link", name=link).click()
        expect(detail.locator(".back")).to_have_text(HEADLINE)
        expect(posts).to_contain_text([said] * number)
        expect(posts).to_have_count(number)
        page.go_back()
        assert state_of(page) == opened

    detail.get_by_role("link", name="Left over").click()
    expect(posts.filter(has_text=REMARKS["other"][0])).to_have_count(1)
    detail.locator(".back").click()
    detail.locator(".feeling[data-series=joy]").click()
    expect(detail.locator(".picker [aria-current]")).to_have_text("Joy")
    expect(posts.first).to_contain_text(HEADLINE)
    expect(detail.locator(".post:not([data-series=joy])")).to_have_count(0)

    visit(page, url, **opened, lang="zh")
    expect(detail.locator(".summary")).to_contain_text("3月3日")


def test_any_range_has_viewpoints_and_a_lost_event_is_only_a_note(page, url):
    visit(page, url, watch="canteen")
    page.get_by_role("link", name="Sum up as viewpoints").click()
    expect(page.locator("#detail .viewpoint")).to_contain_text(["太贵", "好吃", "公开账目"])

    visit(page, url, watch="canteen", event="20250303-00000000")
    expect(page.locator("#detail")).to_contain_text("no longer listed")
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
        expect(page.locator("#health td").first).to_have_text(HOSTILE)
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
        "trend": [last_hour | shares | {"polarity": -0.12}],
        "mood": [last_hour | shares | {"polarity": -0.12} | errors],
        "viewpoints": [{"label": "a pair", "voices": 2, "share": 0.1, "asks": True, "quotes": []}],
    }
    for name, rows in replies.items():
        reply = {"rows": rows, "warnings": []}
        page.route(f"**/{name}?*", lambda route, _, reply=reply: route.fulfill(json=reply), times=1)

    def events(route):
        rows = [one for one in live + past if f"state={one['state']}" in route.request.url]
        route.fulfill(json={"rows": rows, "warnings": []})

    page.route("**/events?*", events, times=3)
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
