"""The daily brief: when it goes, and what it says."""

import random
import time
from datetime import date, datetime
from types import SimpleNamespace
from zoneinfo import ZoneInfo

import pytest

from moodtide.alerts.briefing import Audience, daily_brief, is_news, queue_briefs
from moodtide.alerts.daily import inert
from moodtide.alerts.evaluator import Evaluator
from moodtide.alerts.outbox import FILE_NAME, Outbox
from moodtide.alerts.timetable import owed
from moodtide.project import ProjectFolder
from moodtide.queries.results import Results
from schemas.messages.health import CrawlHealth, Gap, SourceHealth
from schemas.settings.watches import Watch
from streams.store.health import write_health
from tests.moodtide.alerts.support import alert
from tests.support.bench import Asker, Bench, imported
from tests.support.commands import eventually
from tests.support.invented import DAY, HOUR, START, ZONE, post
from tests.support.texts import chatter

END = START + 5 * DAY  # a midnight
WATCHES = tuple(Watch(name=f"手机{n}", any=("手机",)) for n in range(16))
ROUTE = '[[alerts.routes]]\nname = "team"\ntype = "webhook"\nurl_env = "URL"\nbrief_at = "08:30"\n'
SOURCE = '[[sources]]\ntype = "site"\nname = "daily"\nstart_urls = ["https://news.example.org/"]\n'
MORNING = 8 * HOUR + 1800


@pytest.fixture(scope="module")
def bench(shared_clickhouse):
    chance = random.Random(1)
    texts = [(at, f"手机{chatter(chance)}") for at in range(START, END, 1800)]
    texts += [
        (END - 60 * n, f"#手机爆炸zqx*见evil.cn# 气死我了，{chatter(chance)}") for n in range(1, 90)
    ]
    rows = [post(at, text, n, author=f"user{n}") for n, (at, text) in enumerate(texts)]
    bench = Bench(shared_clickhouse, watches=WATCHES)
    return bench.feed(imported(rows, source="daily"), words=["all", "手机0", "手机1"])


def opened(bench, folder, settings):
    (folder / "moodtide.toml").write_text(settings, "utf-8")
    project = ProjectFolder.open(folder)
    return Results(project, bench.catalogue, bench.generation), project.settings


def brief(
    bench, folder, settings="", now=END + HOUR, type_="mail", watches=("all",), language="en"
):
    audience = Audience(type_, watches, language)
    return daily_brief(*opened(bench, folder, settings), audience, "1", date(2025, 3, 6), now)


def days_briefed(clock, zone, times):
    briefed = []
    for now in times:
        if slot := owed(clock, zone, now, [day for day, _ in briefed]):
            briefed.append((slot.day, f"{datetime.fromtimestamp(now, zone):%d %H:%M}"))
    return [when for _, when in briefed]


@pytest.mark.parametrize(
    ("first", "sent"),
    [
        ("2026-03-28", ["28 02:30", "29 03:30", "30 02:30"]),  # there is no 02:30 on the 29th
        ("2026-10-24", ["24 02:30", "25 02:30", "26 02:30"]),  # there are two on the 25th
    ],
)
def test_a_change_of_the_clocks_neither_skips_nor_repeats_one(first, sent):
    zone = ZoneInfo("Europe/Berlin")
    start = int(datetime.fromisoformat(first).replace(tzinfo=zone).timestamp())
    assert days_briefed("02:30", zone, range(start, start + 3 * DAY, 600)) == sent


@pytest.mark.parametrize(
    ("clock", "hours", "sent"),
    [
        ("08:00", [8, 9, 7, 8, 32, 8, 9], ["01 08:00", "02 08:00"]),  # the clock is put back
        ("08:00", [8, 24 * 9 + 21], ["01 08:00", "10 21:00"]),  # after nine days asleep
        ("08:00", [8, 24 * 9 + 7, 24 * 9 + 8], ["01 08:00", "10 08:00"]),
        ("22:00", [24 + 7, 24 + 22], ["02 07:00", "02 22:00"]),  # last night's, then tonight's
    ],
)
def test_one_is_late_but_none_is_old_or_double(clock, hours, sent):
    times = [START + hour * HOUR for hour in hours]
    assert days_briefed(clock, ZoneInfo("Asia/Shanghai"), times) == sent


def test_it_is_queued_once_a_day_across_restarts_and_replaces_one_that_waits(bench, tmp_path):
    results, settings = opened(bench, tmp_path, f"{ROUTE}events = []\nwatches = ['all']")

    def look(now):
        with Outbox.open(tmp_path) as outbox:
            Evaluator(settings, outbox).look(results, now)
            return [one.alert for one in outbox.waiting()]

    assert look(END - HOUR) == look(END + MORNING - 1) == []
    (first,) = look(END + MORNING)
    assert (first.title, first.facts.kind) == ("Moodtide｜每日简报 3月6日", "brief")
    with Outbox.open(tmp_path) as outbox:
        outbox.accept("team", first.facts.id)
    assert look(END + MORNING + 60) == []
    assert len(look(END + DAY + MORNING)) == 1
    with Outbox.open(tmp_path) as outbox:
        outbox.record({}, {"team": alert()}, 0)
    titles = [one.title for one in look(END + 9 * DAY + MORNING + HOUR)]
    assert titles == [alert().title, "Moodtide｜每日简报 3月15日"]


def test_a_new_route_waits_for_its_time_and_another_time_brings_no_second(bench, tmp_path, outbox):
    for clock, hour, queued in (("08:30", 15, 0), ("16:00", 16, 1), ("17:00", 17, 0)):
        results, settings = opened(
            bench, tmp_path, f"{ROUTE}watches = ['all']".replace("08:30", clock)
        )
        queue_briefs(results, settings, outbox, END + hour * HOUR, awake_since=0)
        assert len(outbox.waiting()) == queued
        for one in outbox.waiting():
            outbox.accept("team", one.alert.facts.id)


@pytest.mark.long
def test_the_role_follows_a_new_address_and_time(bench, tmp_path, new_hook):
    old, new = new_hook(), new_hook()
    often, route = "[alerts]\nlook_seconds = 0.5\n", f"{ROUTE}events = []\n"
    soon = datetime.fromtimestamp(time.time() + 6 * HOUR, ZONE)
    ask = Asker(bench, tmp_path, often + route.replace("08:30", f"{soon:%H:%M}"))
    ask.env |= {"URL": old.url, "NEW": new.url}
    with ask.start("alert") as role:
        try:
            eventually((tmp_path / ".moodtide" / FILE_NAME).exists)
            route = route.replace("08:30", f"{datetime.now(ZONE):%H:%M}").replace("URL", "NEW")
            ask.configure(often + route)
            eventually(lambda: new.received)
            time.sleep(2)  # a few more looks
        finally:
            role.terminate()
    assert ([one.json["kind"] for one in new.received], old.received) == (["brief"], [])
    assert role.returncode == 0


def test_a_late_one_lets_the_crawl_catch_up(bench, tmp_path, outbox):
    results, settings = opened(bench, tmp_path, f"{SOURCE}{ROUTE}watches = ['all']")
    woke = END + MORNING + HOUR
    for now, queued in ((END, 0), (woke, 0), (woke + 600, 1)):
        queue_briefs(results, settings, outbox, now, awake_since=min(now, woke))
        assert len(outbox.waiting()) == queued


def test_its_figures_are_those_of_the_commands(bench, tmp_path):
    text = brief(bench, tmp_path, '[alerts]\npage_url = "https://a.test/"').text(9800)
    ask = Asker(bench, tmp_path)
    level = ask.rows("today", "--language", "en")[-1]
    (event,) = ask.rows("events", "--order", "size", "--limit", "1")
    assert (level["watch"], level["volume"]) == ("all", "up")
    assert level["summary"] in text
    assert f"“{inert(event['headline'])}”: {event['voices']} voices since" in text
    assert "https://a.test/?screen=today&lang=en" in text
    assert "imported files" in text
    assert "out of date" not in text
    assert "evil.cn" in event["headline"]
    assert "evil.cn" not in text


@pytest.mark.parametrize(("state", "is_told"), [("growing", True), ("fading", False)])
def test_an_event_of_the_day_before_is_told_while_it_grows(state, is_told):
    event = SimpleNamespace(state=state, detected_at=START, peak_at=START)
    assert is_news(event, START)
    assert is_news(event, END) == is_told


def test_crawled_text_makes_no_link_or_markup():
    made = inert("[a](http://b.cn/x) *c* `d` www.e.com 10.0.0.1 例子.中国 涨3.5倍")
    assert made == "［a］(http:／／b․cn／x) ＊c＊ ｀d｀ www․e․com 10․0․0.1 例子․中国 涨3.5倍"


def test_it_says_first_that_the_data_is_stale(bench, tmp_path):
    lines = brief(bench, tmp_path, now=END + 3 * DAY).lines
    assert lines[1].text.startswith("Note: nothing has come in since 6 Mar 00:00")


def test_it_says_how_collection_went(shared_clickhouse, tmp_path):
    now = int(time.time())  # the store drops old reports
    bench = Bench(shared_clickhouse, now)

    def told(state, gaps=(), at=now):
        counts = {"queued": 0, "pages": 1, "failed": 0, "last_page_at": now}
        source = SourceHealth(name="daily", state=state, advice="", **counts)
        health = CrawlHealth(at=at, nodes=[], sources=[source], gaps=list(gaps))
        write_health(bench.catalogue.database, [health])
        return brief(bench, tmp_path, SOURCE, now=now + 60).text(9800).partition("COLLECTION")[2]

    assert "Nothing is stored" in brief(bench, tmp_path).text(9800)
    bench.feed(imported([post(now - 60, "今天天气不错")], source="daily"), words=[])
    assert "not running" in told("waiting", at=now - HOUR)
    assert "Collection was healthy" in told("waiting")
    gap = Gap(source="daily", starts_at=now + 1, ends_at=None, reason="captcha")
    trouble = told("paused", [gap], at=now + 2)
    assert "The source daily has paused (captcha)." in trouble
    assert "gaps in daily" in trouble


@pytest.mark.parametrize("language", ["zh", "en"])
def test_whole_lines_give_way_to_a_small_limit(bench, tmp_path, language):
    small, large = (
        brief(bench, tmp_path, type_=one, watches=(), language=language)
        for one in ("wecom", "mail")
    )
    assert small.fits(2048)
    assert not large.fits(2048)
    (counted,) = set(small.lines) - set(large.lines)
    assert str(len(large.lines) - len(small.lines) + 1) in counted.text
    assert small.text(2048).count("zqx") == 1  # though two watches have the event


def test_an_erasure_leaves_no_headline_in_a_brief_or_among_what_was_sent(bench, tmp_path):
    made = brief(bench, tmp_path)
    with Outbox.open(tmp_path) as outbox:
        outbox.record_brief("team", date(2025, 3, 6), made, 0)
        outbox.note_sent("team", alert(lines=[next(one for one in made.lines if one.bare)]), 0)
        assert (tmp_path / FILE_NAME).read_bytes().count(b"zqx") >= 2
        outbox.unquote(lambda _: False)
        assert "1. An event: " in outbox.waiting()[0].alert.text(9800)
    assert b"zqx" not in (tmp_path / FILE_NAME).read_bytes()


def test_the_command_prints_it_or_sends_it_now(bench, tmp_path, hook):
    ask = Asker(bench, tmp_path, ROUTE + ROUTE.replace("team", "other").replace("08:30", ""))
    printed = ask("alert", "--brief", "--dry-run", URL=hook.url).stdout
    assert not hook.received
    assert ask("alert", "--brief", URL=hook.url).stdout == "team works.\n"
    (got,) = hook.received
    assert got.text.splitlines()[1:-1] == printed.splitlines()[1:-1]
    assert ask("alert", "--brief", "--route", "other", URL=hook.url).stdout == "other works.\n"
    with Outbox.open(tmp_path / ".moodtide") as outbox:
        assert [one.route for one in outbox.sent()] == ["other", "team"]
        assert not outbox.briefed("team", 0).days
