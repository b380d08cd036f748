"""Asking by platform and by region, and putting sides together."""

import random

import numpy as np
import pytest

import moodtide
from benchmarks.differences import overlaps_of
from moodtide.queries.moods import MoodRow
from moodtide.queries.sides.leads import leads_among
from schemas.settings.watches import Watch
from streams.core.grid import Grid
from streams.emotion.scoring.correction import UNCORRECTED
from streams.emotion.series.buckets import emptied
from streams.emotion.series.counting import count_sets
from streams.emotion.series.speakers import count_overlaps
from streams.emotion.series.tables import zeros
from streams.emotion.series.totals import DOCUMENTS
from streams.events.bursts.survey import stream_of
from streams.watches.selection import Selection
from streams.watches.sets import Sets
from tests.moodtide.web.api_client import served
from tests.support.bench import Asker, Bench, imported
from tests.support.invented import DAY, HOUR, START, ZONE, post
from tests.support.texts import chatter

SPELLINGS = ("发布于 广东", "IP属地：广东", "广东省", "广东 深圳")
# The posts of each hour of an incident, which reaches Weibo five hours after Douyin.
SURGE = (4, 10, 20, 28, 20, 12, 8, 4)
BEGAN = {"douyin": 20, "weibo": 25}
COPIES = 60


def planted():
    chance = random.Random(3)
    for platform, began in BEGAN.items():
        for hour in range(48):
            surge = SURGE[hour - began] if 0 <= hour - began < len(SURGE) else 0
            for n in range(3 + surge):
                time, words = START + hour * HOUR + 60 * n, chatter(chance, 4)
                if n >= 3:
                    region = SPELLINGS[n % 4]
                    yield time, f"青禾爆炸太过分了，气死我了，{words}", platform, region
                else:
                    region = ("北京市", "", "西藏" if hour < 4 else "未知")[n]
                    yield time, f"白露真好用，太开心了，{words}", platform, region
    for n in range(COPIES):
        yield START + 30 + n, "白露抽奖啦，快来参加吧", "weibo", "上海"


@pytest.fixture(scope="module")
def bench(shared_clickhouse):
    rows = [
        post(time, text, serial, author=f"user{serial}", region=region)
        | ({} if platform == "weibo" else {"id": f"d{serial}", "platform": platform})
        for serial, (time, text, platform, region) in enumerate(planted())
    ]
    watches = Watch(name="qinghe", any=("青禾",)), Watch(name="bailu", any=("白露",))
    return Bench(shared_clickhouse, watches=watches).feed(imported(rows))


@pytest.fixture(scope="module")
def ask(bench, tmp_path_factory):
    return Asker(bench, tmp_path_factory.mktemp("sides"))


def mood_in(row):
    return {key: row[key] for key in MoodRow.__struct_fields__}


def test_regions_join_spellings_and_say_what_is_left_out(ask):
    guangdong, beijing = ask.rows("regions")
    assert (guangdong["region"], guangdong["documents"]) == ("广东", 2 * sum(SURGE))
    assert (beijing["english"], beijing["documents"]) == ("Beijing", 96)
    assert guangdong["polarity_high"] < 0 < beijing["polarity_low"]
    assert [mood_in(guangdong)] == ask.rows("mood", "--region", "guangdong")
    # Shanghai's sixty accounts all posted one text.
    assert (beijing["without_region"], beijing["left_out"]) == (96 + 88, 8 + COPIES)
    shown = ask("regions")
    assert "Without a known province or country: 184 of 560 documents (33%)." in shown.stderr
    assert "under 20 voices: 2 regions with 68 documents." in shown.stderr
    assert ("广东" in shown.stdout, "西藏" in shown.output) == (True, False)


@pytest.mark.long
def test_the_filters_reach_lists_exports_and_reports(ask, tmp_path):
    both = "--platform", "Douyin", "--region", "西藏", "--region", "上海"
    assert [row["region"] for row in ask.rows("posts", *both)] == ["西藏"] * 4
    assert ask("export", *both).stdout.count("\n") == 1 + 4
    ask("report", *both, "--language", "en", "-o", tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "only on douyin · only posted in 西藏, 上海" in page


def test_events_are_measured_against_their_own_platform_region_and_level():
    limits = {"platforms": ("douyin",), "regions": ("广东",), "level": "comments"}
    selection = Selection("qinghe", emotion="anger", **limits)
    assert (stream_of(selection), selection.topic) == (Selection(**limits), Selection("qinghe"))


def test_watches_are_told_apart_by_voices_feeling_and_words(ask):
    qinghe, bailu = ask.rows("compare", "qinghe", "bailu", "--language", "en")
    assert [mood_in(qinghe)] == ask.rows("mood", "--watch", "qinghe")
    assert bailu["documents"] - bailu["voices"] == COPIES - 1
    assert qinghe["share"] == pytest.approx(212 / (212 + bailu["voices"]), abs=0.01)
    anger = next(one for one in qinghe["differences"] if one["series"] == "anger")
    assert (anger["against"], anger["verdict"]) == ("bailu", "clear")
    assert anger["difference"] == pytest.approx(qinghe["anger"] - bailu["anger"], abs=1e-5)
    assert "It shows more anger" in qinghe["summary"]
    assert any("爆炸" in word for word in qinghe["words"])
    assert not any("抽奖" in word or word == "白露" for word in bailu["words"])


def test_a_side_within_another_has_its_share_of_that_one(ask):
    qinghe, whole = ask.rows("compare", "qinghe", "all", "--language", "en")
    assert whole["summary"].startswith("“all” has 100% of the voices")
    assert qinghe["share"] == pytest.approx(qinghe["voices"] / whole["voices"], abs=1e-5)


def test_a_region_is_named_in_the_language_of_its_paragraph(ask):
    _, beijing = ask.rows("compare", "--by", "region", "广东", "北京", "--language", "en")
    assert (beijing["side"], beijing["summary"][:9]) == ("北京", "“Beijing”")
    assert "than “Guangdong”" in beijing["summary"]


def test_the_platform_that_moved_first_is_named(ask):
    weibo, douyin = ask.rows("compare", "--by", "platform", "微博", "抖音")
    leads = {one["series"]: (one["against"], one["minutes"]) for one in douyin["ahead_of"]}
    assert (leads["surge"], weibo["ahead_of"]) == (("weibo", 300), [])
    assert "声量激增在先，比“weibo”早约 5 小时。" in douyin["summary"]
    assert {one["verdict"] for one in douyin["differences"]} == {"noise"}
    assert douyin["words"] == weibo["words"] == []


def test_periods_may_overlap_or_be_empty(ask):
    periods = "2025-03-01", "2025-03-01 12:00..2025-03-05", "2025-02-01"
    shown = ask("compare", "--by", "period", *periods, "--language", "en")
    assert "Another side holds" in shown.stdout
    assert "posts a day." in shown.stdout
    assert "1 Feb has no post here." in shown.stdout
    assert "to 2025-03-03 00:00. If it was not collected for the rest" in shown.stderr
    assert "has no document. It may not have been collected." in shown.stderr


def test_overlaps_are_counted_as_the_benchmark_counts_them(bench):
    span, late = (START, START + 2 * DAY), (START + 60, START + DAY)
    sets = Sets.of([(Selection("bailu"), span), (Selection(platforms=("weibo",)), late)])
    rows = bench.select(
        "SELECT text LIKE '%白露%', platform = 'weibo' AND toUInt32(posted_at) BETWEEN "
        f"{late[0]} AND {late[1] - 1}, text FROM documents WHERE polarity IS NOT NULL"
    )
    *held, texts = zip(*rows, strict=True)
    voices = np.arange(len(rows)), np.unique(texts, return_inverse=True)[1]
    expected = overlaps_of(np.array(held, bool), *voices)
    _, members = count_sets(bench.database, UNCORRECTED, sets)
    assert count_overlaps(members, 2).tolist() == expected.tolist()


def test_python_and_http_give_the_same_rows(bench, ask, monkeypatch):
    for key, value in ask.env.items():
        monkeypatch.setenv(key, value)
    with moodtide.Project(ask.folder) as project, served(ask.folder, bench.clickhouse) as api:
        rows = project.compare(["广东省", "Tibet"], by="region", platform="weibo")
        reply = api("compare", "by=region&sides=广东&sides=西藏&platform=weibo")["rows"]
        assert [row["summary"] for row in reply] == [row["summary"] for row in rows]
        assert (rows[1]["documents"], rows[1]["polarity"], rows[0]["differences"]) == (4, None, [])
        assert api("regions", platform="weibo")["rows"] == project.regions(platform="weibo") != []
        assert "1 region with 8 documents" in api("regions", region="西藏")["warnings"][1]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("trend --platform doyin", "There is no platform 'doyin'. There are: 'douyin', 'weibo'."),
        (
            "hot --region 广洞",
            "There is no region '广洞'. For a city, give its province. There are",
        ),
        ("compare qinghe", "two to six sides, and this one has 1"),
        ("compare weibo douyin", "give --by"),
        ("compare qinghe bailu --watch qinghe", "leave out --watch"),
        ("compare --by region 广东 Guangdong", "'广东' is given twice"),
        ("compare --by period 2025-03-02..2025-03-01 2025-03-01", "neither a day nor a range"),
    ],
)
def test_a_mistake_is_named(ask, command, cause):
    assert cause in ask(*command.split(), status=1).stderr


@pytest.mark.parametrize(("delay", "expected"), [(0, set()), (3, {(0, 1, "volume", 3)})])
def test_ups_and_downs_name_a_leader_only_if_one_is_ahead(delay, expected):
    chance, grid = np.random.default_rng(0), Grid("1h", ZONE)
    rates = 60 * np.exp(np.convolve(chance.normal(size=170), [0.3, 0.3], "valid"))

    def series(first):
        table = zeros(grid.number(START) + np.arange(160))
        table.totals[:, DOCUMENTS] = chance.poisson(rates[first : first + 160])
        return emptied(table, grid).buckets()

    assert set(leads_among([series(delay), series(0)], grid)) == expected
