"""What holds for every screen: its states, its width, its keyboard and its two languages."""

import re

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from moodtide.web.files import STATIC
from tests.moodtide.web.browser import PHONE, sideways_scroll, watched_page
from tests.moodtide.web.workbench import KEY, desk, skip_plotly
from tests.support.loopback import serving
from tests.support.names import unique_name

SCREENS = sorted(path.parent.name for path in STATIC.glob("screens/*/screen.js"))
WATCH = '[[watches]]\nname = "phone"\nany = ["手机"]\n'
QUESTIONS = re.compile(r"/(api/v1/(?!project)|workbench/(?!rights))")
BUSY = "64 requests are waiting already. Ask again soon."
SHAPES = pytest.mark.parametrize(
    ("options", "lang"), [({}, "en"), (PHONE, "zh")], ids=["desktop", "phone"]
)
UNNAMED = """(screen) => [...screen.querySelectorAll("a, button, input, select, textarea")]
    .filter((one) => one.checkVisibility())
    .filter((one) => !(one.textContent.trim() || one.ariaLabel || one.labels?.length))
    .map((one) => one.outerHTML)"""


# They are automatic, so that they start before the browser.
@pytest.fixture(scope="module", autouse=True)
def full(stored_project, tmp_path_factory):
    with desk(tmp_path_factory.mktemp("full"), stored_project.clickhouse, settings=WATCH) as served:
        yield served


@pytest.fixture(scope="module", autouse=True)
def empty(shared_clickhouse, tmp_path_factory):
    clickhouse = replace(shared_clickhouse, database=unique_name())
    with desk(tmp_path_factory.mktemp("empty"), clickhouse) as served:
        yield served


@pytest.fixture(scope="module")
def event(full):
    return full("events")["rows"][0]["id"]


def tour(served, page, lang, event):
    """Opens each screen in turn."""
    skip_plotly(page)
    for name in SCREENS:
        served.visit(page, screen=name, lang=lang, **{"event": event} if name == "event" else {})
        screen = page.locator(f'[data-screen="{name}"]')
        if name == "today" and served.folder.name.startswith("empty"):
            screen = page.locator('[data-screen="files"]')
        expect(screen).to_be_visible()
        yield screen
        assert sideways_scroll(page) <= 0, name


def expect_settled(screen):
    expect(screen.locator(".skeleton:visible, [aria-busy]:visible")).to_have_count(0)
    expect(screen.locator("h1")).to_have_count(1)
    assert screen.locator(".problem:visible").all_inner_texts() == []
    assert not re.search(r"undefined|NaN|\[object|`", screen.inner_text())
    assert "document" not in screen.inner_text().lower()  # the page calls them posts
    assert screen.evaluate(UNNAMED) == []


@SHAPES
def test_an_empty_project_says_on_each_screen_what_to_do(browser, empty, options, lang):
    with watched_page(browser, **options) as page:
        for screen in tour(empty, page, lang, "20260101-00000000"):
            expect_settled(screen)
            expect(screen.locator(":is(a, button):visible").first).to_be_visible()


@SHAPES
def test_each_screen_waits_fails_in_her_language_and_recovers(browser, full, event, options, lang):
    held = []
    with watched_page(browser, **options) as page:
        page.route(QUESTIONS, lambda route: held.append(route))
        for screen in tour(full, page, lang, event):
            expect(screen.locator(".skeleton:visible").first).to_be_visible()
            while held or not screen.locator(".problem:visible").count():
                if held:
                    held.pop().fulfill(status=503, json={"error": BUSY})
            assert (BUSY in screen.locator(".problem:visible").first.inner_text()) == (lang == "en")
        page.unroute_all(behavior="ignoreErrors")
        page.evaluate("async () => (await import('./static/core/api.js')).changed()")
        for screen in tour(full, page, lang, event):
            expect(screen.locator(".problem:visible")).to_have_count(0)
            expect_settled(screen)
        page.problems[:] = [one for one in page.problems if "503" not in one]


@SHAPES
def test_the_keyboard_reaches_each_screen_from_the_menu(browser, empty, options, lang):
    with watched_page(browser, **options) as page:
        empty.visit(page, screen="sources", lang=lang)
        expect(page.locator(".screen h1")).to_be_visible()
        links = page.locator("#menu [role=group] a")
        expect(links).to_have_count(len(SCREENS) - 1)  # an event has no entry
        for link in links.all()[1:]:
            if options:
                page.locator("#bar button").press("Enter")
                expect(page.locator("#menu.show")).to_be_focused()
            link.press("Enter")
            expect(link).to_have_attribute("aria-current", "page")
            expect(page.locator("#menu.show, #menu.hiding")).to_have_count(0)
            expect(page.locator("main")).to_be_focused()
            expect(page.locator(".screen :is(a, button):visible").first).to_be_visible()
            page.keyboard.press("Tab")
            expect(page.locator(".screen :focus-visible")).to_have_count(1)


def test_the_link_signs_her_in_and_its_key_leaves_the_address(empty, page):
    empty.visit(page, signed_in=False, screen="watches")
    expect(page.locator("[data-key=read-only]")).to_be_visible()
    page.locator("#menu").get_by_role("button", name="Sign in").press("Enter")
    expect(field := page.get_by_label("Link or edit token")).to_be_focused()
    field.fill("wrong")
    field.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("does not give the right")
    page.keyboard.press("Escape")
    page.goto(f"{page.url}#key={KEY}")
    expect(page.locator("[data-key=read-only]")).to_have_count(0)
    assert KEY not in page.url
    assert page.context.cookies() == []
    page.get_by_role("button", name="Sign out").click()
    expect(page.locator("[data-key=read-only]")).to_be_visible()


@pytest.mark.long
def test_after_a_restart_she_signs_in_again_and_has_lost_nothing(empty, page):
    def open_link(key):
        with page.context.new_page() as other:
            other.goto(str(empty.url.with_fragment(f"key={key}")))

    for state, label in (
        ({"screen": "sources"}, "Add a feed or a site"),
        ({"screen": "alerts", "add": "webhook"}, "Name"),
        ({"screen": "watches", "new": 1}, "Name"),
    ):
        empty.visit(page, **state)
        field = page.locator(f'[data-screen="{state["screen"]}"]').get_by_label(label)
        field.fill("half typed")
        open_link("that-of-the-last-run")
        expect(page.locator("[data-key=read-only]")).to_contain_text("Moodtide has restarted")
        expect(field).to_have_count(0)
        open_link(KEY)
        expect(field).to_have_value("half typed")
    # There is no brief to preview yet, and a call may have set out with the old key.
    page.problems[:] = [one for one in page.problems if not re.search("status of 40[03]", one)]


@pytest.mark.long
def test_a_screen_that_is_opened_while_the_server_is_away_comes_with_it(empty, page):
    empty.visit(page, screen="sources")
    expect(page.locator(".screen h1")).to_have_text("Sources")
    page.route("**", lambda route: route.abort())
    expect(page.locator("#notice")).to_contain_text("The server does not answer")
    page.get_by_role("link", name="Regions").click()
    expect(page.locator("#screen")).to_be_hidden()
    page.unroute_all(behavior="ignoreErrors")
    expect(page.locator(".screen h1")).to_have_text("Regions")
    page.problems[:] = [one for one in page.problems if "ERR_FAILED" not in one]


@pytest.mark.long
def test_a_report_that_failed_comes_by_itself(full, page):
    page.route("**/reports/preview", lambda route: route.fulfill(status=503, body=""), times=1)
    full.visit(page, screen="reports")
    expect(page.locator("iframe")).to_be_visible()
    assert "503" in page.problems.pop()


@pytest.mark.long
def test_back_closes_a_dialog_and_returns_to_the_place_that_was_left(full, event, page):
    skip_plotly(page)
    full.visit(page, signed_in=False, screen="explore")
    expect(screen := page.locator(".screen")).to_be_visible()
    expect_settled(screen)
    page.evaluate("scrollTo({ top: 300, behavior: 'instant' })")
    full.visit(page, event=event)
    expect(page.locator(".masthead")).to_be_visible()
    assert page.evaluate("scrollY") == 0
    page.locator("#menu").get_by_role("button", name="Sign in").click()
    page.go_back()
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(screen).to_have_attribute("data-screen", "explore")
    assert page.evaluate("scrollY") == 300


@pytest.mark.long
def test_a_watch_from_elsewhere_may_have_the_name_of_any_property(full, page):
    listing, names = full.call("watches/listing"), ["constructor", "__proto__"]
    listing["watches"] = [listing["watches"][0] | {"name": name} for name in names]
    page.route("**/watches/listing", lambda route: route.fulfill(json=listing))
    full.visit(page, screen="watches")
    expect(page.locator(".watch h2 bdi")).to_have_text(names)


def test_another_sites_page_cannot_make_her_browser_change_anything(browser, empty):
    target, statuses = empty.url / "workbench/watches/add", []
    with (
        serving(lambda _: (200, {"Content-Type": "text/html"}, "<p>Elsewhere")) as site,
        browser.new_context() as context,
    ):
        page = context.new_page()
        page.on("response", lambda one: one.url == str(target) and statuses.append(one.status))
        empty.visit(page, screen="watches")
        expect(page.get_by_role("button", name="Sign out")).to_be_visible()
        page.goto(f"{site.url}/")
        page.evaluate(
            """async ([action, key]) => {
                const body = JSON.stringify({ name: "planted", watch: { any: ["x"] } });
                const headers = { "Content-Type": "application/json", Authorization: key };
                for (const mode of ["cors", "no-cors"]) {
                    const options = { method: "POST", credentials: "include", body, headers, mode };
                    await fetch(action, options).catch(() => null);
                }
                const form = Object.assign(document.createElement("form"), { action });
                Object.assign(document.body.appendChild(form), { method: "POST" }).submit();
            }""",
            [str(target), f"Bearer {KEY}"],
        )
        expect(page.locator("body")).to_contain_text("Another site may not ask this.")
    assert set(statuses) == {403}
    assert "planted" not in (empty.folder / "moodtide.toml").read_text()


def test_a_chosen_theme_and_language_outlast_a_reload(empty, page):
    empty.visit(page, screen="sources")
    for name in ("System theme", "Light theme"):
        page.get_by_role("button", name=name).click()
    page.get_by_role("link", name="中文").click()
    expect(page.locator("html")).to_have_attribute("lang", "zh-Hans")
    page.goto(str(empty.url))
    expect(page.get_by_role("button", name="深色外观")).to_be_visible()
    expect(page.locator("html")).to_have_attribute("data-bs-theme", "dark")


def test_both_languages_have_the_same_words(empty, page):
    paths = [
        path.relative_to(STATIC).as_posix()
        for path in STATIC.rglob("*.js")
        if "export const w =" in path.read_text()
    ]
    empty.visit(page, screen="sources")
    english, chinese = page.evaluate(
        """async (paths) => {
            const keys = (value, path) => typeof value !== "object" ? [`${path} ${typeof value}`]
                : Object.entries(value).flatMap(([key, one]) => keys(one, `${path}.${key}`));
            const wordsOf = (language) => Promise.all([
                import(`./static/core/${language}.js`).then((one) => keys(one.default, "t")),
                ...paths.map(async (path) => {
                    const { w } = await import(`./static/${path}`);
                    return keys(Object.getOwnPropertyDescriptor(w, language).value, path);
                }),
            ]);
            return [(await wordsOf("en")).flat(), (await wordsOf("zh")).flat()];
        }""",
        paths,
    )
    assert sorted(english) == sorted(chinese)
    assert "t.series.anger string" in english
    assert len(paths) >= len(SCREENS) - 1
