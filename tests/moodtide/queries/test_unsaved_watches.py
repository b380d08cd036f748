"""Phrases that are not saved give the rows of a saved watch with the same lists."""

import random
import re
from datetime import datetime

import pytest

import moodtide
from moodtide.queries import catalog
from moodtide.queries.request import Request
from schemas.settings.watches import Watch
from tests.moodtide.web.api_client import served
from tests.support.bench import Asker, Bench, imported
from tests.support.invented import DAY, HOUR, START, ZONE, post
from tests.support.texts import chatter

BEGAN = START + 2 * DAY + 10 * HOUR
ANGRY = ("爆炸太过分了，垃圾", "无耻，气死我了", "烧伤人还狡辩，恶心")
LISTS = {"any": ("青禾", "QingHe"), "all": ("充电宝",), "none": ("抽奖",)}
MATCH = ("--match", "青禾", "--match", "QingHe", "--match-all", "充电宝", "--match-none", "抽奖")
NAME = '("青禾" | "QingHe") + "充电宝" - "抽奖"'
HOSTILE = ("') OR 1=1 --", "{watch:String}", "a\\", ".*", "%s", "<b>(", "x,y")
ARGUMENTS = {
    "word": ["爆炸"],
    "lead": ["all"],
    "features": ["--emotion", "anger"],
    "compare": ["--by", "period", "2025-03-02", "2025-03-03"],
}
MATCHING = [n for n in catalog.names() if any(o.name == "match" for o in catalog.find(n).options)]


def planted():
    chance = random.Random(5)
    calm = ("青禾充电宝", "qinghe 充电宝", "青禾充电宝", "青禾充电宝抽奖", "青禾耳机", "咖啡")
    for n in range(432):
        yield START + 600 * n, f"{chatter(chance)}，{calm[n % 6]}真好用，太开心了"
    for n in range(60):
        yield BEGAN + 60 * n, f"#青禾充电宝爆炸# {ANGRY[n % 3]}，{chatter(chance)}"
    for n, phrase in enumerate(HOSTILE):
        yield START + n, f"看看 {phrase} 这个"


@pytest.fixture(scope="module")
def bench(shared_clickhouse):
    rows = [
        post(*one, serial, author=f"user{serial}", region="广东")
        for serial, one in enumerate(planted())
    ]
    return Bench(shared_clickhouse, watches=(Watch(name="saved", **LISTS),)).feed(imported(rows))


@pytest.fixture(scope="module")
def ask(bench, tmp_path_factory):
    return Asker(bench, tmp_path_factory.mktemp("unsaved"))


def nameless(rows, name):
    """Without what only a saved watch has: its name, and stored events."""

    def named(key, value):
        return "saved" if key in ("watch", "leader") and value == name else value

    return [
        {key: named(key, value) for key, value in row.items() if key != "events"} for row in rows
    ]


@pytest.mark.parametrize("query", MATCHING)
def test_every_query_gives_the_rows_of_the_saved_watch(ask, query):
    words = [query, *ARGUMENTS.get(query, ())]
    saved, unsaved = ask.rows(*words, "--watch", "saved"), ask.rows(*words, *MATCH)
    assert saved or query in ("gaps", "suggest")
    if query == "events":  # an id is made of the watch's name
        unsaved = [row | {"id": one["id"]} for row, one in zip(unsaved, saved, strict=True)]
    assert nameless(unsaved, "all" if query == "events" else NAME) == nameless(saved, "saved")


def test_only_the_queries_of_what_is_stored_take_no_phrases():
    assert set(catalog.names()) - set(MATCHING) == {"event", "today"}


def test_an_export_has_the_same_documents(ask):
    saved = ask("export", "--watch", "saved").stdout
    assert (ask("export", *MATCH).stdout, saved.count("\n")) == (saved, 1 + 216 + 60)


def test_a_report_is_named_for_the_phrases_and_states_them(ask, tmp_path):
    more = "--match", "<b>(", "--to", "2025-03-01 02:00", "--language", "en"
    ask("report", *MATCH, *more, "-o", tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert re.search("<h1>.*青禾.*QingHe.*&lt;b&gt;.*充电宝.*抽奖.*</h1>", page)
    assert ("does not mention “抽奖”" in page, "<b>(" in page) == (True, False)
    assert "The comments under a matching post count too" in page


def test_the_watch_that_is_compared_with_is_not_narrowed(ask):
    (row,) = ask.rows("lead", "saved", "--match", "咖啡")
    assert (row["watch"], row["against"]) == ('"咖啡"', "saved")
    assert "Searched 'saved' from" in ask("similar", "--match", "咖啡", "--in", "saved").stdout


def test_python_takes_one_phrase_or_several_and_http_repeats_them(bench, ask, monkeypatch):
    for key, value in ask.env.items():
        monkeypatch.setenv(key, value)
    with moodtide.Project(ask.folder) as project, served(ask.folder, bench.clickhouse) as api:
        expected = project.mood(watch="saved")
        assert project.mood(match=LISTS["any"], match_all="充电宝", match_none=["抽奖"]) == expected
        query = "match=青禾&match=QingHe&match_all=充电宝&match_none=抽奖"
        assert api("mood", query)["rows"] == expected
        assert api("mood", match=" ", status=400)["error"] == "match: a phrase is blank."
        for phrase in HOSTILE:
            assert [row["text"] for row in api("posts", match=phrase)["rows"]] == [
                f"看看 {phrase} 这个"
            ]
    assert set(moodtide.Filters.__annotations__) == set(Request.__struct_fields__)


def test_finding_nothing_blames_the_phrases_and_not_the_watch(ask):
    first = f"{datetime.fromtimestamp(START, ZONE):%Y-%m-%d}"
    said = ask("trend", "--match", "查无此词").stderr
    assert f"No document here matches. Those of the watch 'all' run from {first}" in said


def test_an_audit_takes_no_phrases(ask):
    assert "No such option" in ask("audit", "--match", "青禾", status=2).stderr


@pytest.mark.parametrize(
    ("given", "name"),
    [
        ({"watch": "phones"}, "phones"),
        ({"match_none": ("广告",)}, 'all - "广告"'),
        ({"watch": "phones", "match": ("电池",)}, 'phones + "电池"'),
    ],
)
def test_a_subject_is_named_for_its_watch_and_phrases(given, name):
    assert Request(**given).subject == name
