"""One run of `moodtide demo`: from the practice site, through Kafka and ClickHouse, to the page."""

import re
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.moodtide.web.screens.test_demo_hours import DEMAND, FAULT, expect_fault_and_demand
from tests.support.commands import Moodtide, eventually

ANNOUNCEMENT = "The page is at "


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder, logs = tmp_path_factory.mktemp("demo"), tmp_path_factory.mktemp("logs")
    shown, said = logs / "stdout", logs / "stderr"
    # Were this setting heeded, the demo would fail on it.
    moodtide = Moodtide(folder, {"MOODTIDE_CLICKHOUSE_URL": "the user's own"})

    def address():
        text = said.read_text("utf-8", "replace")
        assert process.poll() is None, text
        url, newline, _ = text.partition(ANNOUNCEMENT)[2].partition("\n")
        return newline and url

    with (
        shown.open("wb") as stdout,
        said.open("wb") as stderr,
        moodtide.start("demo", "--live", stdout=stdout, stderr=stderr) as process,
    ):
        try:
            url = eventually(address, seconds=280)
            yield SimpleNamespace(
                folder=folder, url=url, shown=shown.read_text("utf-8"), said=said.read_text("utf-8")
            )
        finally:
            process.terminate()
    assert process.returncode == 0, said.read_text("utf-8")


def test_the_demo_finds_the_incident_and_keeps_to_its_own_folder(demo):
    assert "invented" in demo.said
    assert "-C" in demo.said
    # The posts differ with the time of day, and so do the headline and the viewpoints.
    assert re.match(f"What happened: .*({FAULT})", demo.shown.strip())
    assert re.search(f"People ask .*({DEMAND})", demo.shown)
    for expected in ("node-1", "node-2", "polarity"):
        assert expected in demo.shown
    assert [path.name for path in demo.folder.iterdir()] == ["moodtide-demo"]
    turns = Moodtide(demo.folder / "moodtide-demo").rows("turns", "--watch", "nanke")
    assert ("anger", "peak") in {(turn["series"], turn["kind"]) for turn in turns}


def test_its_page_says_what_went_wrong_and_a_turning_point_leads_to_a_post(demo, page):
    page.goto(demo.url)
    expect(page.locator(".verdict")).to_contain_text("nanke")
    expect(page.locator(".events-card")).to_contain_text(re.compile(FAULT))
    page.get_by_role("navigation").get_by_role("link", name="Explore").click()
    expect(page.get_by_role("link", name="Edit the watch")).to_be_visible()  # the link signs in
    expect_fault_and_demand(page)
    expect(page.locator("#filtering [name=source]")).to_contain_text("nanke-phone")
    for band_line_and_bar in (".js-fill", ".js-line", ".bars .point"):
        expect(page.locator(f"#timeline {band_line_and_bar}").first).to_be_attached()

    page.locator("#turns a", has_text="Anger peaked").first.click()
    expect(page.locator("#detail .moves")).to_contain_text("Anger peaked")
    expect(page.locator("#timeline .marker[data-series=anger][aria-current]").first).to_be_visible()
    # The posts are those of the leading turn, which is fear at some times of day.
    post = page.locator("#detail .post:is([data-series=anger], [data-series=fear])").first
    expect(post.locator("mark").first).to_be_visible()

    # The practice site is another server, so the page itself must not have asked it.
    original = page.request.get(post.get_by_role("link", name="Original").get_attribute("href"))
    assert post.locator("mark").first.inner_text() in original.text()

    page.locator("#detail .part-of a").first.click()
    expect(page.locator("#summary .summary")).to_contain_text("was detected")
    expect(page.locator("#course .turn").first).to_be_attached()
