import re
import time
import tomllib
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from moodtide.queries import sources as sources_query
from moodtide.runtime.following import Following
from schemas.messages.health import PAUSED_ADVICE, CrawlHealth, Gap, NodeHealth, SourceHealth
from streams.store.feed_reports import FeedReport, Problem, write_feed_report
from streams.store.health import write_health
from tests.moodtide.web.browser import chromium, sideways_scroll, watched_page
from tests.moodtide.web.workbench import HOSTILE, desk, skip_plotly
from tests.support.bench import Asker, Bench, imported
from tests.support.loopback import serving
from tests.support.newsroom import answering, article, feed, front

NOW = int(time.time())
SETTINGS = """
[[sources]]
type = "site"
name = "daily"
start_urls = ["https://news.example/only-for-editors"]

[[sources]]
type = "weibo_search"
name = "tea"
query = "茶"

[[sources]]
type = "folder"
name = "files"
path = "incoming"
"""


def health(name, state, advice=""):
    counts = {"queued": 0, "pages": 1234, "failed": 2}
    return SourceHealth(name=name, state=state, advice=advice, last_page_at=NOW - 60, **counts)


def report(bench, *sources, age=0):
    node = NodeHealth(name="node-1", weight=60, share=1, pending=0, completed=9, failed=0)
    gap = Gap(source="tea", starts_at=NOW - 3600, ends_at=None, reason="captcha")
    snapshot = CrawlHealth(at=time.time() - age, nodes=[node], sources=list(sources), gaps=[gap])
    write_health(bench.catalogue.database, [snapshot])


@pytest.fixture(scope="module")
def bench(shared_clickhouse):
    bench = Bench(shared_clickhouse, now=NOW)
    times = (datetime.fromtimestamp(NOW - days * 86_400, UTC) for days in (1, 2, 3, 20))
    rows = [{"posted_at": at.isoformat(), "text": f"今天是{at.day}日"} for at in times]
    bench.feed(imported(rows, source="daily"), words=())
    problems = [Problem(HOSTILE, "It cannot be read: Permission denied.")]
    looked = FeedReport(source="files", at=time.time(), files=3, problems=problems)
    write_feed_report(bench.catalogue.database, looked)
    return bench


@pytest.fixture
def kafka_is_up(monkeypatch):
    monkeypatch.setattr(sources_query, "service_pid", lambda *_: 1)


def states(server):
    answer = server.call("sources/states", token="")
    return answer["collector"], {one["name"]: one["state"] for one in answer["sources"]}


def test_each_state_says_truly_who_collects(bench, tmp_path, monkeypatch):
    report(bench, health("daily", "crawling"), health("tea", "paused", "A captcha."))
    with desk(tmp_path, bench.clickhouse, settings=SETTINGS) as server:
        assert states(server) == (None, dict.fromkeys(["daily", "tea", "files"], "stopped"))

        monkeypatch.setattr(sources_query, "service_pid", lambda *_: 1)
        usual = {"daily": "collecting", "tea": "held", "files": "waiting"}
        assert states(server) == ("apart", usual)
        server.call("sources/add", {"name": "new", "address": "news.example"})
        server.call("sources/pause", {"name": "daily", "paused": True})
        assert states(server) == ("apart", usual | {"daily": "stale", "new": "stale"})

        monkeypatch.setattr(sources_query, "read_following", lambda _: Following())
        assert states(server) == ("run", usual | {"daily": "paused", "new": "starting"})
        report(bench, health("daily", "paused", PAUSED_ADVICE), health("new", "waiting"))
        server.call("sources/pause", {"name": "daily", "paused": False})
        assert states(server)[1].items() >= {"daily": "starting", "new": "waiting"}.items()


def test_the_server_follows_the_file_and_outlasts_a_broken_one(bench, tmp_path):
    with desk(tmp_path, bench.clickhouse, settings=SETTINGS) as server:
        before = server("project")
        server.call("sources/add", {"name": "new", "address": "news.example"})
        server.call("sources/remove", {"name": "files"})
        after = server("project")
        assert after["sources"] == ["daily", "new", "tea"]
        assert after["stamp"] != before["stamp"]
        assert after["results_stamp"] == before["results_stamp"]
        assert (server("posts", source="new")["rows"], server("status")["feeds"]) == ([], [])

        (tmp_path / "moodtide.toml").write_text('timezone = "only-for-editors"')
        assert server("project") == after
        read = server.call("sources/states", token="")
        assert (read["is_file_faulty"], "only-for-editors" in str(read)) == (True, False)
        assert "only-for-editors" in server.call("sources/settings")["problem"]
        server.call("sources/remove", {"name": "new"}, status=400)


def test_the_page_reaches_no_private_address_and_writes_no_key_of_its_own(bench, tmp_path):
    with (
        serving(lambda _: "") as inside,
        desk(tmp_path, bench.clickhouse, settings=SETTINGS) as server,
    ):
        written = (tmp_path / "moodtide.toml").read_bytes()
        for call, name in ("preview", ""), ("add", "new"), ("edit", "daily"):
            refusal = server.call(f"sources/{call}", {"name": name, "address": inside.url}, 400)
            assert "web.private_addresses" in refusal["error"]
            for key in ("private", "public_only", "credential", "rule_file", "save_folder"):
                form = {"name": name, "address": inside.url, key: "x"}
                assert (
                    f"unknown field `{key}`" in server.call(f"sources/{call}", form, 400)["error"]
                )
    assert (inside.requests, (tmp_path / "moodtide.toml").read_bytes()) == ([], written)


@pytest.mark.usefixtures("kafka_is_up")
def test_she_adds_a_feed_that_a_page_names_then_edits_pauses_and_removes_it(bench, tmp_path):
    report(bench, health("daily", "waiting"), health("tea", "paused", HOSTILE))
    pages = {"/": front(), "/rss.xml": feed("/article/1.html", title=HOSTILE)}
    pages["/article/1.html"] = article(HOSTILE)
    settings = f"{SETTINGS}[web]\nprivate_addresses = true\n"
    folder = tmp_path / "project"
    folder.mkdir()

    def saved():
        written = tomllib.loads((folder / "moodtide.toml").read_text("utf-8"))["sources"]
        return next((one for one in written if one["name"] == HOSTILE), None)

    with (
        serving(answering(pages)) as site,
        desk(folder, bench.clickhouse, None, settings) as server,
        chromium() as browser,
        watched_page(browser) as page,
    ):
        keys = page.keyboard
        skip_plotly(page)
        server.visit(page, screen="sources")
        daily, tea, files = (page.locator(".sources > li").nth(n) for n in range(3))
        week = datetime.fromtimestamp(NOW - 7 * 86_400, UTC).isoformat()
        posts = Asker(bench, tmp_path / "asker").rows("posts", "--source", "daily", "--from", week)
        expect(daily.locator("dd").first).to_have_text(str(len(posts)))
        link = daily.locator("dd a")
        expect(link).to_have_attribute("href", re.compile(r"watch=all&source=daily&from=.*:00&"))
        expect(daily).to_contain_text("1,234")
        expect(tea).to_contain_text(HOSTILE)
        expect(tea).to_contain_text("Posts may be missing since")
        expect(files).to_contain_text(f"{HOSTILE} It cannot be read")
        expect(page.get_by_text("Collection runs separately from this page")).to_be_visible()

        page.get_by_label("Add a feed or a site").focus()
        keys.type(site.url)
        keys.press("Enter")
        dialog = page.get_by_role("dialog")
        expect(dialog).to_contain_text("No articles were found")
        dialog.get_by_role("button", name="要闻").press("Enter")
        expect(dialog.locator(".articles h3")).to_have_text(HOSTILE)
        expect(dialog.get_by_label("Name")).to_have_value(HOSTILE)
        page.set_viewport_size({"width": 360, "height": 740})
        assert dialog.locator(".modal-body").evaluate("e => e.scrollWidth - e.clientWidth") == 0
        dialog.get_by_label("Name").press("Enter")
        new = page.locator(".sources > li").nth(3)
        expect(new.locator("h3")).to_have_text(HOSTILE)
        expect(dialog).to_have_count(0)
        assert saved()["start_urls"] == [f"{site.url}/rss.xml"]
        assert sideways_scroll(page) == 0

        new.get_by_role("button", name="Edit").press("Enter")
        expect(dialog.get_by_label("Address")).to_be_focused()
        dialog.get_by_label("Look for new articles").select_option("3600")
        dialog.get_by_role("button", name="Save").press("Enter")
        expect(new).to_contain_text("Every hour")
        expect(dialog).to_have_count(0)
        new.get_by_role("button", name="Pause").press("Enter")
        expect(new.get_by_role("button", name="Resume")).to_be_focused()
        assert saved()["paused"] is True
        new.get_by_role("button", name="Remove").press("Enter")
        expect(dialog.get_by_role("button", name="Cancel")).to_be_focused()
        keys.press("Tab")
        keys.press("Enter")
        expect(page.locator(".sources > li")).to_have_count(3)
        assert saved() is None
        assert page.locator("main img, main script").count() == 0
