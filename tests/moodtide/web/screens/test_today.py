"""The screens Today, Compare and Regions, which share a project."""

import csv
import random
import re
import time
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from schemas.messages.health import PAUSED_BY_OPERATOR, CrawlHealth, SourceHealth
from schemas.settings.watches import Watch
from streams.store.health import write_health
from streams.watches.regions import by_number
from tests.moodtide.web.browser import sideways_scroll
from tests.moodtide.web.workbench import HOSTILE, desk, skip_plotly
from tests.support.bench import Asker, Bench, imported
from tests.support.invented import DAY, HOUR, START, post
from tests.support.texts import chatter

END = START + 5 * DAY
WATCHES = {"qinghe": "青禾", "batteries": "电池", "bailu": "白露"}
MARKUP = "<img src=x>"


def planted():
    """Calm days, and in the last two hours a story that two watches have and one that none has."""
    chance = random.Random(4)
    for hour in range(5 * 24):
        yield START + hour * HOUR, f"青禾真好用，太开心了，{chatter(chance, 4)}", "weibo", "北京"
        yield START + hour * HOUR + 60, f"白露真好用，{chatter(chance, 4)}", "douyin", "美国"
    for n in range(60):
        at, place = END - 2 * HOUR + 119 * n, "广东" if n % 12 else "西藏"
        yield at, f"#青禾电池爆炸{MARKUP}# 太过分了，气死我了，{chatter(chance, 4)}", "weibo", place
        yield at + 30, f"#寒山隧道通车# {chatter(chance, 4)}", "weibo", ""


@pytest.fixture(scope="module")
def bench(shared_clickhouse):
    rows = [
        post(at, text, serial, author=f"user{serial}", region=region)
        | ({} if platform == "weibo" else {"id": f"d{serial}", "platform": platform})
        for serial, (at, text, platform, region) in enumerate(planted())
    ]
    watches = tuple(Watch(name=name, any=(phrase,)) for name, phrase in WATCHES.items())
    bench = Bench(shared_clickhouse, watches=watches).feed(imported(rows))
    paused = SourceHealth(
        name="file", state="paused", advice=HOSTILE, queued=0, pages=0, failed=0, last_page_at=None
    )
    health = CrawlHealth(at=time.time() + HOUR, nodes=[], sources=[paused], gaps=[])
    write_health(bench.catalogue.database, [health])
    return bench


@pytest.fixture(scope="module")
def ask(bench, tmp_path_factory):
    return Asker(bench, tmp_path_factory.mktemp("commands"))


@pytest.fixture(scope="module")
def served(bench, tmp_path_factory):
    with desk(tmp_path_factory.mktemp("today"), bench.clickhouse) as served:
        yield served


def fits_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 740})
    return sideways_scroll(page) == 0


def downloaded(page, card, item):
    card.locator("download-menu > button").press("Enter")
    with page.expect_download() as download:
        card.get_by_role("button", name=item).press("Enter")
    return download.value.path()


def test_a_story_that_two_watches_have_is_told_once(served, ask):
    found = served.call("today/events", {"language": "en"}, token="")
    (story,), (other,) = found["watched"]["told"], found["elsewhere"]["told"]
    assert sorted(story["watches"]) == ["batteries", "qinghe"]
    assert (other["watches"], other["event"]["headline"]) == (["all"], "寒山隧道通车")
    assert (found["watched"]["rising"], sum(story["hours"])) == (1, story["event"]["documents"])
    own = "events", "--watch", story["watches"][0], "--language", "en"
    assert ask.rows(*own) == ask.rows(*own, "--state", "growing") == [story["event"]]
    assert ask.rows(*own, "--state", "growing", "--to", "2025-03-05") == []


def test_the_sides_are_the_commands_and_bad_ones_are_refused(served, ask):
    sides = [["by", "platform"], ["sides", "weibo"], ["sides", "douyin"]]
    found = served.call("compare/sides", {"parameters": sides}, token="")
    assert found["rows"] == ask.rows("compare", "--by", "platform", "weibo", "douyin")
    totals = [sum(one["documents"] for one in volume) for volume in found["volumes"]]
    assert totals == [row["documents"] for row in found["rows"]] == [240, 120]
    assert "two to six" in served.call("compare/sides", {"parameters": sides[:2]}, 400)["error"]
    hostile = {"parameters": [*sides, ["watch", HOSTILE]]}
    assert "There is no watch" in served.call("compare/sides", hostile, 400)["error"]


def test_a_keyboard_goes_through_the_three_screens_and_finds_the_commands_figures(
    served, ask, page
):
    skip_plotly(page)
    served.visit(page, signed_in=False)
    sentence = page.locator(".verdict")
    expect(sentence).to_contain_text("Collection needs attention. As of 5 Mar 2025 23:59")
    expect(sentence).to_contain_text(
        re.compile(f"青禾电池爆炸{MARKUP}.* was growing\\. qinghe had 3.5 times")
    )
    rows = ask.rows("today")[:-1]
    expect(page.locator(".level .subject")).to_have_text([row["watch"] for row in rows])
    expect(page.locator(".level .amount b")).to_have_text([str(row["documents"]) for row in rows])
    expect(page.locator(".level", has_text="qinghe")).to_contain_text(
        re.compile("3.5× the usual.*Unusual anger")
    )
    expect(page.locator(".troubles li")).to_contain_text(f"file has paused{HOSTILE}")
    assert page.locator(".screen img").count() == 0
    assert "screen=watches&words=" in page.locator(".elsewhere-card .stories .btn").get_attribute(
        "href"
    )
    assert downloaded(page, page.locator(".levels-card"), "Picture").read_bytes()[1:4] == b"PNG"
    assert fits_a_phone(page)
    page.locator(".events-card .story").press("Enter")
    expect(page).to_have_url(re.compile(r"screen=event&event=20250305-\w{8}"))

    served.visit(page, screen="compare")
    expect(page.locator(".card-of-side h2")).to_have_text(["qinghe", "bailu", "batteries"])
    page.get_by_role("link", name="Leave out batteries").press("Enter")
    week = "--from", "2025-03-01", "--to", "2025-03-06", "--language", "en"
    sides = ask.rows("compare", "qinghe", "bailu", *week)
    expect(page.locator(".told")).to_have_text([row["summary"] for row in sides])
    anger = page.locator('.ranked[data-key="Anger"] a').first
    expect(anger).to_contain_text(f"{sides[0]['anger']:.0%}")
    expect(anger).to_have_attribute("href", re.compile("watch=qinghe.*emotion=anger&show=posts"))
    assert fits_a_phone(page)
    page.get_by_role("link", name="Platforms").press("Enter")
    expect(page.locator(".card-of-side h2")).to_have_text(["Weibo", "Douyin"])
    page.get_by_role("link", name="Periods").press("Enter")
    expect(page.locator(".card-of-side h2")).to_have_text(["5 Mar 2025", "4 Mar 2025"])
    page.get_by_label("Against the period").fill("2025-03-02")
    expect(page.locator(".card-of-side dd a")).to_have_text(["168", "48"])
    expect(page.locator(".card-of-side h2").last).to_have_text("2 Mar 2025")

    served.visit(page, screen="regions", measure="anger")
    regions = {row["region"]: row for row in ask.rows("regions")}
    tiles = page.locator(".tile")
    expect(tiles).to_have_count(34)
    named = tiles.evaluate_all(
        "all => all.map(one => [one.dataset.key, one.firstChild.textContent])"
    )
    assert dict(named) == {one.name: one.english for one in by_number().values() if not one.abroad}
    expect(page.locator('.tile[data-key="西藏"]')).to_have_accessible_name(re.compile("Too few"))
    expect(page.locator(".abroad .ranked-label")).to_have_text(["United States"])
    expect(page.locator(".coverage")).to_contain_text("17% of the posts have no region (60 of 360)")
    with downloaded(page, page.locator(".map"), "Data").open(encoding="utf-8-sig") as file:
        saved = {row["region"]: row["anger"] for row in csv.DictReader(file)}
    assert (len(saved), float(saved["广东"]), saved["西藏"]) == (34, regions["广东"]["anger"], "")
    assert downloaded(page, page.locator(".map"), "Picture").read_bytes()[1:4] == b"PNG"
    assert fits_a_phone(page)
    page.locator('.tile[tabindex="0"]').focus()
    for key in (*["ArrowDown"] * 5, "ArrowLeft"):
        page.keyboard.press(key)
    expect(page.locator(":focus b")).to_have_text(f"{regions['广东']['anger']:.0%}")
    expect(page.locator(":focus")).to_have_attribute(
        "href", re.compile("region=%E5%B9%BF%E4%B8%9C.*emotion=anger")
    )
    # As a filter, 海外 would open the posts of every country.
    unplaced = {"rows": [regions["美国"] | {"region": "海外"}], "warnings": []}
    page.route("**/v1/regions?*", lambda route: route.fulfill(json=unplaced), times=1)
    served.visit(page, screen="regions", last="3d")
    expect(page.locator(".abroad div.ranked-bar")).to_be_visible()
    served.visit(page, screen="regions", **{"from": "2025-03-05 23:50"})
    expect(page.get_by_role("heading", name="No region to show")).to_be_visible()


def test_each_sort_of_trouble_is_named_once_with_the_screen_that_mends_it(served, page):
    now = datetime.now(UTC).isoformat()
    crawled = {"blocked": "paused", "resting": "paused", "patchy": "waiting", "gone": "paused"}
    problem = {"problems": [{"reason": "no text"}], "more_problems": 1}
    status = {
        "log": {"working": False, "lag": {"enrich": 3}},
        "crawl": {
            "at": "2025-03-01T00:00:00Z",
            "sources": [{"name": name, "state": state} for name, state in crawled.items()],
        },
        "feeds": [
            {"name": "folder", "looked_at": now, **problem},
            {"name": "inbox", "looked_at": None, **problem},
        ],
        "dead_letters": [
            {"source": "upload", "letters": 2, "last_at": now},
            {"source": "patchy", "letters": 9, "last_at": "2025-03-01T00:00:00Z"},
        ],
        "warnings": ["lost pages", "a corrected watch"],
    }
    gaps = [
        {"source": "blocked", "reason": "captcha"},
        {"source": "resting", "reason": PAUSED_BY_OPERATOR},
        {"source": "patchy", "reason": "capped", "ends_at": now},
    ]
    names = ["blocked", "resting", "patchy", "folder", "inbox", "upload"]
    served.visit(page)
    found = page.evaluate(
        "async (facts) => (await import('./static/screens/today/troubles.js'))"
        ".troublesOf(facts, Date.now())",
        {"status": status, "gaps": gaps, "warnings": ["lost pages"], "names": names},
    )
    assert [(one["kind"], one.get("source"), one["screen"]) for one in found["troubles"]] == [
        ("noWorker", None, "sources"),
        ("stopped", None, "sources"),
        ("paused", "blocked", "sources"),
        ("unattended", "inbox", "sources"),
        ("pausedByHand", "resting", "sources"),
        ("feed", "folder", "sources"),
        ("gaps", "patchy", "sources"),
        ("unread", "upload", "files"),
        ("incomplete", None, "sources"),
    ]
    assert found["notices"] == ["a corrected watch"]
