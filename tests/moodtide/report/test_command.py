"""`moodtide report` on the real engine."""

import gzip
import json
import random
import re

import pytest

from moodtide.cli.commands import report
from schemas.messages.health import CrawlHealth, Gap
from schemas.settings.watches import ALL, Watch
from streams.emotion.series.refresh import refresh_series
from streams.events.bursts.refresh import refresh_events
from streams.events.refresh import refresh_words_and_stories
from streams.store.health import write_health
from streams.watches.changes import Change
from tests.moodtide.report.pages import TODAY, Page
from tests.support.bench import NOW, Asker, Bench, imported
from tests.support.invented import DAY, HOUR, START, post
from tests.support.texts import chatter

ODD = """<script>alert("1")</script>'\\"""
WATCH, FACET = f"{ODD} @all", f"赔偿 {ODD}"
TIBETAN = "བོད་ཀྱི་ས་ཡོམ་གྱིས་ཁང་པ་མང་པོ་བརྡིབས།"
HOUR_TO_17_AUGUST = re.compile(r"2026-08-1[3-7]T\d\d")
NINE = TODAY + 9 * HOUR


def invented():
    chance = random.Random(3)
    for minute in range(0, 48 * 60, 15):
        yield START + minute * 60, f"{chatter(chance)}，会议于上午举行", {}
    yield START + 5 * HOUR, "新买的充电宝到了", {}
    yield NINE - 2 * HOUR, f"充电宝 {ODD} @all", {"url": "javascript:alert(1)", "id": "odd"}
    for n in range(30):
        text = f"#充电宝爆炸# {chatter(chance)}，充电宝，爆炸，气死我了，垃圾 @路人{n}"
        yield NINE + 100 * n, text, {"author": f"作者{n // 2}"}
    for n in range(6):
        text = "#充电宝爆炸# 充电宝爆炸了还想赖账，太恶心了，必须赔偿"
        yield NINE + HOUR + n, text, {"author": f"水军{n}"}
    for n in range(3):
        yield NINE + 3 * HOUR + n, f"【充电宝厂家回应爆炸】{chatter(chance)}（记者 小禾）", {}


def fed(bench, *pages, words=()):
    """Refreshes only what a report reads, since a whole refresh takes most of a test's time."""
    buckets = bench.write(*pages)
    generation, changes = bench.generation, {one.watch: one for one in bench.changes(buckets, 1)}
    refresh_series(generation, list(changes.values()))
    for watch in filter(changes.get, words):
        matched = sorted(changes[watch].buckets, reverse=True)
        one_a_day = [Change(watch, {(time - START) // DAY: time for time in matched}.values(), 1)]
        refresh_events(generation, one_a_day)
        refresh_words_and_stories(generation, one_a_day)
    return bench


@pytest.fixture(scope="module")
def ask(shared_clickhouse, tmp_path_factory):
    watches = Watch(name=WATCH, any=("充电宝",)), Watch(name=FACET, within=WATCH, any=("赔偿",))
    rows = [post(time, text, n) | more for n, (time, text, more) in enumerate(invented())]
    tibetan = imported([post(NINE, TIBETAN, 999)], source="tibetan", run="other")
    bench = Bench(shared_clickhouse, watches=watches)
    fed(bench, imported(rows), tibetan, words=[ALL, WATCH])
    gap = Gap(source="tibetan", starts_at=TODAY + DAY, ends_at=None, reason="blocked")
    write_health(bench.catalogue.database, [CrawlHealth(at=NOW, nodes=[], sources=[], gaps=[gap])])
    return Asker(bench, tmp_path_factory.mktemp("asked"))


def reported(ask, *args):
    output = ask.folder / "out" / "report.html"
    done = ask("report", "-o", str(output), *args)
    assert done.stdout == ""
    return Page(output.read_text(encoding="utf-8")), done.stderr


@pytest.fixture(scope="module")
def page(ask):
    hours = "--from", "2025-03-02", "--to", "2025-03-02 18:00"
    return reported(ask, "--watch", WATCH, *hours, "--language", "en")[0]


def test_the_brief_tells_an_incident(page):
    assert page["summary"].startswith("Talk rose to 40 posts, from 1 post in the period before.")
    assert "Voices 20 " in page["summary"]  # 15 authors, one copied text, and 4 unsigned posts
    assert "“充电宝爆炸” began on 2 Mar 2025" in page["what"]
    assert "One text was posted 6 times 充电宝爆炸了还想赖账" in page["what"]
    assert "first post seen in this range is from 07:00" in page["when"]
    assert "The peak was 09:00–10:00, with 30 posts." in page["when"]
    assert "People 37 posts · very negative" in page["mood"]
    assert "News 3 posts · too few to tell" in page["mood"]
    assert "6 posts (15%)" in page["facets"]
    assert "必须赔偿" in page["facets"]
    assert "No gap is known" in page["gaps"]


def test_stored_text_stays_text_and_names_nobody(page):
    page.assert_inert()
    assert page.tree.findtext(".//h1") == WATCH
    assert FACET in page["facets"]
    assert f"充电宝 {ODD} @…" in page["when"]
    for name in ("作者", "水军", "路人", "小禾", "javascript"):
        assert name not in page.source


def test_with_no_range_it_ends_at_the_newest_document_that_fits(ask):
    page, said = reported(ask, "--source", "tibetan", "--kind", "personal")
    assert "1 document from 2025-03-01 10:00 to 2025-03-02 10:00" in said
    assert page["summary"].startswith("共采集到 1 条。")
    assert "上期无数据" in page["summary"]
    assert "未评分" in page["mood"]
    assert page.tree.xpath("//span[@lang='bo']/text()") == [TIBETAN]


def test_a_report_on_one_kind_tells_the_event_without_an_id(ask):
    page, _ = reported(ask, "--watch", WATCH, "--kind", "personal", "--language", "en")
    assert "“充电宝爆炸” began on 2 Mar 2025" in page["what"]
    assert "· event " not in page["what"]


def test_an_empty_range_says_why_it_is_empty(ask):
    page, said = reported(ask, "--from", "2025-03-03", "--to", "2025-03-04", "--language", "en")
    assert "does not show that all was quiet" in page["summary"]
    assert "3 Mar: tibetan may have missed posts (blocked)." in page["gaps"]
    assert "No document fits" in said


def test_a_bad_output_is_refused_before_the_work(ask, tmp_path, monkeypatch):
    monkeypatch.setattr(report, "digest", lambda *_: pytest.fail("the work was begun"))
    (tmp_path / "file").touch()
    under_a_file = str(tmp_path / "file" / "report.html")
    assert "Cannot write" in ask("report", "-o", under_a_file, status=1).stderr
    assert ".html" in ask("report", "-o", str(tmp_path / "report.pdf"), status=2).stderr


def test_a_bad_question_leaves_the_last_report_alone(ask, tmp_path):
    (output := tmp_path / "report.html").write_text("the last one")
    assert "no watch 'x'" in ask("report", "-o", str(output), "--watch", "x", status=1).stderr
    assert "at most 50" in ask("report", "-o", str(output), "--limit", "51", status=1).stderr
    assert [file.read_text() for file in tmp_path.iterdir()] == ["the last one"]


def real_posts(data):
    """Those on phone cases, and one other of each hour to show that collection went on."""
    hours = set()
    with gzip.open(data / "posts" / "weibo_2026-08.jsonl.gz", "rt", encoding="utf-8") as lines:
        for line in lines:
            hour = HOUR_TO_17_AUGUST.search(line)
            if hour and ("手机壳" in line or hour[0] not in hours):
                hours.add(hour[0])
                yield json.loads(line)


@pytest.mark.long
def test_the_phone_case_scare_is_told_to_someone_who_knows_nothing(data, clickhouse, tmp_path):
    bench = Bench(clickhouse, watches=(Watch(name="手机壳", any=("手机壳",)),))
    fed(bench, imported(list(real_posts(data))), words=["手机壳"])
    day = "--from", "2026-08-17", "--to", "2026-08-18"
    ask = Asker(bench, tmp_path)
    page, _ = reported(ask, "--watch", "手机壳", *day)
    (largest,) = ask.rows("events", "--watch", "手机壳", *day, "--order", "size", "--limit", "1")
    (event,) = ask.rows("event", largest["id"])

    assert page["summary"].startswith("讨论增多：共采集到 257 条，上期为 2 条。")
    assert re.search("高峰在 16:00–17:00。网民情绪(偏|非常)负面，最突出的是愤怒", page["summary"])
    assert event["summary"] in page["what"]
    for viewpoint in event["viewpoints"]:
        assert f"“{viewpoint['label']}” {viewpoint['voices']} 个独立声音" in page["what"]
    assert f"{event['viewpoints'][0]['left_over']:.0%} 不属于以上任何观点" in page["what"]
    (mood,) = ask.rows("mood", "--watch", "手机壳", *day, "--kind", "personal")
    anger, low, high = (f"{mood[key]:.0%}" for key in ("anger", "anger_low", "anger_high"))
    assert f"愤怒（{anger}，可能在 {low} 至 {high} 之间）" in page["summary"]
    told = page.tree.xpath("//section[@id='what']//blockquote")[0]
    assert "手机壳" in told.text_content()
    assert any(stuff in told.text_content() for stuff in ("医疗", "针管"))
    assert "第一条发于 06:22" in page["when"]
    assert "新闻 53 条 · 以中性为主" in page["mood"]
    assert "声量从 0 升至" in page["episodes"]
    assert "胖东来" not in page["charts"]  # a hot topic that some posts merely string on
    assert "的微博视频" not in page.source
    assert len(page.source.encode()) < 60_000
    page.assert_inert()
