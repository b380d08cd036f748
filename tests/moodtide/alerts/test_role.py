"""From posts in the real store to a webhook, and the command."""

import json
import random
import subprocess
import time
from itertools import count
from urllib.parse import parse_qs, urlsplit

import pytest
from click.testing import CliRunner

from moodtide.alerts import evaluator
from moodtide.alerts.evaluator import Evaluator
from moodtide.alerts.outbox import Outbox
from moodtide.cli import main
from moodtide.project import ProjectFolder
from moodtide.queries.results import Results
from schemas.messages.health import CrawlHealth, Gap, SourceHealth
from schemas.settings.watches import Watch
from streams.store.health import write_health
from streams.watches.filling import note_filled
from tests.moodtide.alerts.support import NASTY, TOKEN
from tests.support.bench import NOW, Asker, Bench, imported
from tests.support.commands import Moodtide, eventually
from tests.support.invented import DAY, HOUR, post
from tests.support.texts import NOUNS, chatter

WATCH = f"手机{NASTY}"
SETTINGS = f"""
[[watches]]
name = {json.dumps(WATCH)}
any = ["手机"]
[alerts]
page_url = "https://moodtide.example.org/"
look_seconds = 0.5
"""
SOURCE = '[[sources]]\ntype = "site"\nname = "daily"\nstart_urls = ["https://news.example.org/"]\n'
ANGRY = ["电池爆炸了，气死我了，垃圾", "电池爆炸还不道歉，太过分了", "无耻，爆炸的电池必须召回"]


def route(name="team", type_="wecom", more=""):
    keys = f'name = "{name}"\ntype = "{type_}"\nurl_env = "{name.upper()}"'
    return f"[[alerts.routes]]\n{keys}\n{more}\n"


@pytest.fixture(scope="module")
def now():
    return int(time.time())


@pytest.fixture(scope="module")
def page(now):
    """Three calm days, and anger about phones in the last hour."""
    chance = random.Random(1)
    texts = [
        (now - ago, f"{'手机' * (ago % 7 == 0)}{chatter(chance)}")
        for ago in range(300, 3 * DAY, 20 * 60)
    ]
    texts += [
        (now - 60 * n, f"#手机电池爆炸# {NASTY} {ANGRY[n % 3]}，{chatter(chance)}")
        for n in range(1, 50)
    ]
    return imported(
        [post(at, text, n, author=f"user{n}") for n, (at, text) in enumerate(texts)], source="daily"
    )


@pytest.fixture(scope="module")
def bench(shared_clickhouse, page, now):
    return Bench(shared_clickhouse, now, watches=(Watch(name=WATCH, any=("手机",)),)).feed(page)


def look(bench, folder, outbox, now, settings):
    """As a role that has just started. Returns what is queued, and empties the outbox."""
    (folder / "moodtide.toml").write_text(SETTINGS + settings, encoding="utf-8")
    project = ProjectFolder.open(folder)
    Evaluator(project.settings, outbox).look(
        Results(project, bench.catalogue, bench.generation), now
    )
    waiting = {(one.route, one.alert.facts.kind): one.alert for one in outbox.waiting()}
    assert len(waiting) == len(outbox.waiting())
    for (name, _), alert in waiting.items():
        outbox.accept(name, alert.facts.id)
    return waiting


def test_an_alert_tells_the_event_and_links_the_posts(bench, tmp_path, outbox, now):
    routes = route() + route("english", more='language = "en"')
    routes += route("stories", more='events = ["story"]')
    told = look(bench, tmp_path, outbox, now, routes)
    assert set(told) == {("team", "onset"), ("english", "onset"), ("stories", "story")}
    assert told["team", "onset"].facts.id == told["english", "onset"].facts.id
    assert "is rising" in told["english", "onset"].title
    assert "新事件｜手机电池爆炸" in told["stories", "story"].title
    ask = Asker(bench, tmp_path, SETTINGS)
    for name, language in (("team", "zh"), ("english", "en")):
        alert = told[name, "onset"]
        (row,) = ask.rows("event", alert.facts.event.id, "--language", language)
        assert alert.lines[1].text == row["summary"]
        assert parse_qs(urlsplit(alert.facts.page).query)["event"] == [row["id"]]
        assert alert.facts.posts[0].id == row["examples"][0]["id"]
        assert row["examples"][0]["emotion"] == "anger"
    for alert in told.values():
        facts, text = alert.facts, alert.text(2048)
        assert any("爆炸" in word or "电池" in word for word in facts.words)
        assert facts.posts
        assert all("爆炸" in one.text or "script" in one.text for one in facts.posts)
        assert all(one.url.startswith("https://") and one.url in text for one in facts.posts)
        assert not set("@<>") & set(text)
        assert "手机＜script＞\"'\\＜/script＞ ＠all" in alert.title
        assert facts.page in text
        assert parse_qs(urlsplit(facts.page).query)["watch"] == [WATCH]


def test_a_restart_a_backfill_and_a_replay_repeat_nothing(bench, page, tmp_path, outbox, now):
    threshold = (
        f"[[alerts.thresholds]]\nwatch = {json.dumps(WATCH)}\nseries = 'volume'\nabove = 30\n"
    )
    routes = route() + route("stories", more='events = ["story"]') + threshold
    told = look(bench, tmp_path, outbox, now, routes)
    assert set(told) == {("team", "threshold"), ("stories", "story")}
    assert all(alert.facts.words and alert.facts.posts for alert in told.values())
    assert look(bench, tmp_path, outbox, now + 600, routes) == {}
    late = [
        post(now - HOUR - 60 * n, f"#手机电池爆炸# {ANGRY[0]}，{n}", 900 + n) for n in range(25)
    ]
    bench.withdraw().feed(page, imported(late))
    assert look(bench, tmp_path, outbox, now + HOUR, routes) == {}


def test_what_a_changed_watch_has_filled_in_is_history(clickhouse, tmp_path, outbox, monkeypatch):
    bench, history = Bench(clickhouse), []
    monkeypatch.setattr(evaluator, "decide", lambda one: history.append(one.history_until) or ())
    bench.feed(imported([post(NOW - 60, "手机", 1)]), words=())
    for hour, phrase in enumerate(["手机", "手机", "电池"], 1):
        bench.set_watches(**{WATCH: Watch(name=WATCH, any=(phrase,))})
        note_filled(bench.generation, bench.generation.watch_list.entries, 0)
        look(bench, tmp_path, outbox, NOW + hour * HOUR, route())
    assert history == [NOW + HOUR, NOW + HOUR, NOW + 3 * HOUR]


def test_a_paused_source_is_told_and_its_gap_is_named_beside_a_surge(bench, tmp_path, outbox, now):
    source = SourceHealth(
        name="daily", state="paused", advice="Wait.", queued=1, pages=1, failed=0, last_page_at=now
    )
    gap = Gap(source="daily", starts_at=now - HOUR, ends_at=None, reason="blocked")
    health = CrawlHealth(at=now, nodes=[], sources=[source], gaps=[gap])
    write_health(bench.catalogue.database, [health])
    told = look(bench, tmp_path, outbox, now, route() + SOURCE)
    assert told["team", "source"].title == "Moodtide｜来源 daily：采集已暂停"
    assert "daily 在此期间有采集缺口" in told["team", "onset"].text(2048)


def test_a_kill_between_send_and_record_repeats_only_that_alert(bench, tmp_path, new_hook):
    hanging, well, refusing = new_hook(), new_hook(), new_hook()
    hanging.script.append("hang")
    refusing.otherwise = 200, {"code": 19001, "msg": f"invalid token {TOKEN}"}
    routes = route("hanging", more="timeout_seconds = 290") + route("well", "webhook")
    ask = Asker(bench, tmp_path, SETTINGS + routes + route("refusing", "feishu"))
    urls = {"HANGING": hanging.url, "WELL": well.url, "REFUSING": refusing.url}
    moodtide = Moodtide(tmp_path, ask.env | urls)

    def waiting():
        with Outbox.open(tmp_path / ".moodtide") as outbox:
            return {one.route: one.attempts for one in outbox.waiting()}

    with moodtide.start("alert", stderr=subprocess.PIPE) as first:
        try:
            eventually(lambda: hanging.received and well.received and "well" not in waiting())
            assert "already running" in ask("alert", status=1).stderr
        finally:
            first.kill()
        logged = first.stderr.read().decode()
    with moodtide.start("alert", stderr=subprocess.PIPE) as second:
        try:
            eventually(lambda: "hanging" not in (left := waiting()) and left["refusing"])
        finally:
            second.terminate()
        logged += second.stderr.read().decode()
    (id_,) = well.shown
    assert (hanging.shown, refusing.shown, second.returncode) == ([id_, id_], [], 0)
    listed = ask("alert", "--waiting", status=1).stdout
    assert id_ in listed
    assert "refusing needs mending: code 19001: invalid token …" in listed
    assert "refusing needs mending" in logged
    assert TOKEN not in logged


@pytest.mark.long
def test_run_tells_an_event_from_kafka_once_and_again_when_it_has_grown(tmp_path, hook):
    moodtide, now, chance = (
        Moodtide(tmp_path, {"TEAM": hook.url}),
        int(time.time()),
        random.Random(2),
    )
    moodtide.configure(SETTINGS + route(type_="webhook") + "[web]\nport = 0\n")
    serials = count()

    def send(agos, tag="", texts=("",), filler=NOUNS):
        said = (
            f"{tag} {chance.choice(texts)}，{'，'.join(chance.sample(filler, 8))}" for _ in agos
        )
        rows = [
            post(now - ago, text, n, author=f"user{n}")
            for ago, text, n in zip(agos, said, serials, strict=False)
        ]
        moodtide("import", "-", stdin=imported(rows).body.decode())
        time.sleep(2)  # a few looks, of which most must send nothing

    with moodtide.start("run") as run:
        try:
            send(range(300, 3 * DAY, 600))
            # With the others' filler, it would take them in whenever they fall on its day.
            filler = "消防 云梯 水枪 警笛 货架 纸箱 叉车 厂房 围墙 铁门 保安 路口 黑烟 屋顶"
            send(
                range(7 * HOUR, 8 * HOUR, 90),
                "#手机仓库起火#",
                ["仓库起火了，太可怕了"],
                filler.split(),
            )
            assert len(moodtide.rows("events", "--watch", WATCH)) == 1
            assert not hook.received
            send(range(1800, 3000, 50), "#手机电池爆炸#", ANGRY)
            eventually(lambda: hook.received)
            send(range(3000, 6000, 150), "#手机电池爆炸#", ANGRY)
            assert len(hook.received) == 1
            send(range(0, 1800, 7), "#手机电池爆炸#", ANGRY)
            eventually(lambda: len(hook.received) > 1)
        finally:
            run.terminate()
    first, second = (one.json["event"] for one in hook.received)
    assert (first["headline"], first["voices"], first["has_grown"]) == ("手机电池爆炸", 24, False)
    assert second["has_grown"]
    assert second["began_at"] < first["began_at"]
    assert run.returncode == 0


def test_a_test_goes_along_each_route_and_says_which_fail(tmp_path, new_hook):
    well, refusing = new_hook(), new_hook()
    refusing.otherwise = 200, {"errcode": 93000, "errmsg": "invalid webhook url"}
    settings = route("well", "dingtalk") + route("refusing") + route("unset")
    (tmp_path / "moodtide.toml").write_text(settings)
    env = {"WELL": well.url, "REFUSING": refusing.url, "UNSET": None}
    done = CliRunner().invoke(main, ["-C", str(tmp_path), "alert", "--test"], env=env)
    assert done.stdout.splitlines() == [
        "well works.",
        "refusing needs mending: code 93000: invalid webhook url.",
        "unset needs mending: the variable in url_env is empty or not set.",
    ]
    assert (done.exit_code, done.stderr) == (1, "Error: 2 of 3 routes did not work.\n")
    assert well.received[0].text.startswith("Moodtide｜well：测试消息")
    assert not (tmp_path / ".moodtide").exists()


def test_with_no_route_it_says_so(tmp_path):
    done = CliRunner().invoke(main, ["-C", str(tmp_path), "alert"])
    assert done.exit_code == 1
    assert "no [[alerts.routes]]" in done.stderr


@pytest.mark.parametrize("command", ["alert", "run", "migrate"])
def test_a_misspelt_watch_is_refused_before_any_service_starts(tmp_path, command):
    (tmp_path / "moodtide.toml").write_text(route(more='watches = ["phone"]'))
    done = CliRunner().invoke(main, ["-C", str(tmp_path), command])
    assert done.exit_code == 1
    assert "alerts.routes[0].watches: no watch is named 'phone'" in done.stderr
    assert not (tmp_path / ".moodtide").exists()
