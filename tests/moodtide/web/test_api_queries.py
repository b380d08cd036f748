"""The JSON API's answers, on the real engine."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from jsonschema import Draft202012Validator

from moodtide.queries import catalog
from moodtide.queries.catalog.trend import trend
from schemas.formats.folding import simplify
from schemas.matcher import Matcher, folded_text
from schemas.messages.health import CrawlHealth, NodeHealth, SourceHealth
from schemas.settings.watches import Watch
from streams.store.health import write_health
from tests import ROOT
from tests.moodtide.web.api_client import served
from tests.support.bench import Asker, Bench, imported
from tests.support.invented import START, post
from tests.support.takeaway import DOCUMENTS

QUERIES = list(map(catalog.find, catalog.names()))
HOSTILE = "<script>'\"\\@all{watch:String}"
TEXTS = [
    "😀𠮷這個手機殼真的太可怕了",
    "新买的手机壳，小米ＳＵ７同款",
    "小米 su 7 和 AI芯片",
    "he said so, 15G",
    "བོད་ཀྱི་ལོ་གསར།",
    "བོདས་",
    f"{HOSTILE} a.b 100%",
    "aXb 手\u200b机",
]


@pytest.fixture(scope="module")
def ask(stored_project, tmp_path_factory):
    return Asker(stored_project, tmp_path_factory.mktemp("api"))


@pytest.fixture(scope="module")
def api(ask, stored_project):
    with served(ask.folder, stored_project.clickhouse) as api:
        yield api


@pytest.fixture(scope="module")
def small(shared_clickhouse, tmp_path_factory):
    bench = Bench(shared_clickhouse, watches=(Watch(name=HOSTILE, any=("手机",)),))
    bench.feed(
        imported([post(START + 60 * n, text) for n, text in enumerate(TEXTS)], HOSTILE), words=()
    )
    with served(tmp_path_factory.mktemp("small"), bench.clickhouse) as api:
        yield bench, api


def unmarked(value):
    if isinstance(value, dict):
        return {key: unmarked(item) for key, item in value.items() if not key.endswith("marks")}
    return list(map(unmarked, value)) if isinstance(value, list) else value


@pytest.mark.parametrize(
    ("name", "query", "command"),
    [
        (
            "trend",
            "source=file&source=odd&kind=personal&every=1D&limit=2",
            "trend --source file --source odd --kind personal --every 1d --limit 2",
        ),
        ("turns", "kind=", "turns"),
        ("episodes", "limit=1", "turns --explain --limit 1"),
        ("hot", "hashtags=true&rising=false", "hot --hashtags"),
        ("stories", "", "stories"),
        ("events", "language=en&order=size", "events --language en --order size"),
        ("viewpoints", "posts=0", "viewpoints --posts 0"),
        ("word", "word=爆炸", "word 爆炸"),
        ("word", "word=仓库&show=companions", "word 仓库 --show companions"),
        ("posts", "source=odd", "posts --source odd"),
        (
            "posts",
            "search=電池 爆炸&order=salience",
            "posts --search 电池\u3000爆炸 --order salience",
        ),
        ("features", "from=2025-03-05T22:00+08:00", "posts --features --from 2025-03-05T22:00"),
        (
            "similar",
            "series=polarity&within=phone&from=2025-03-04 06:00&to=2025-03-05",
            "similar --series polarity --in phone --from 2025-03-04T06:00 --to 2025-03-05",
        ),
        ("lead", "against=phone", "similar --against phone"),
    ],
)
def test_a_query_gives_its_commands_rows(api, ask, name, query, command):
    assert unmarked(api(name, query)["rows"]) == ask.rows(*command.split(" ")) != []


def test_the_quick_forms_lack_only_what_they_say(api):
    for query in ("", "limit=1", "watch=phone", "kind=personal", "to=2025-03-05"):
        whole, quick = (api("stories", f"{query}&ids={ids}") for ids in ("true", "false"))
        assert quick == whole | {"rows": [row | {"ids": []} for row in whole["rows"]]}
    whole, quick = (api("word", f"word=爆炸&ranks={ranks}")["rows"] for ranks in ("true", "false"))
    assert quick == [row | {"rank": None} for row in whole] != whole


def test_the_status_is_the_commands(api, ask):
    changing = {"results_bytes": 0}
    assert api("status") | changing == ask.rows("status")[0] | changing


def test_the_project_lists_its_watches_and_sources(api):
    project = api("project")
    everything, phone = project["watches"]
    assert (project["timezone"], project["sources"]) == ("Asia/Shanghai", ["file", "odd"])
    assert everything["documents"] == DOCUMENTS
    assert everything["first"] == "2025-03-01T00:00:00+08:00"
    days = api("trend", "watch=phone&every=1d")["rows"]
    assert phone["documents"] == sum(day["documents"] for day in days)
    assert phone["last"] > api("posts", "watch=phone&limit=1")["rows"][0]["posted_at"]


def test_each_reply_has_its_own_warnings_when_many_ask_at_once(api):
    (gap,) = api("gaps")["rows"]
    queries = [f"every=1d&from={gap[end]}" for end in ("starts_at", "ends_at")] * 4
    with ThreadPoolExecutor(len(queries)) as pool:
        replies = list(pool.map(lambda query: api("trend", query), queries))
    warning = "Gap in search from 2025-03-02 00:00 to 2025-03-03 00:00: captcha"
    assert [reply["warnings"] for reply in replies] == [[warning], []] * 4


@pytest.mark.parametrize(
    ("name", "query", "cause"),
    [
        ("trend", "start=2025-03-02", "no parameter 'start' here. There are: watch, match,"),
        ("project", "watch=all", "no parameter 'watch'"),
        ("trend", "watch=phones", "There is no watch 'phones'"),
        ("trend", "watch=all&watch=phone", "watch: given 2 times"),
        ("trend", "source=x", "There is no source 'x'"),
        ("trend", "every=1w", "every: '1w' is not one of"),
        ("trend", "from=soon", "from: 'soon' is not one time"),
        ("trend", "from=2025-03-02&to=2025-03-02", "to must be later than from"),
        ("posts", "limit=1001", "limit: '1001' is not a whole number from 1 to 1,000"),
        ("posts", "limit=²", "limit: '²' is not"),
        ("posts", "search= ", "from 1 to 8 words"),
        ("posts", f"search={'长' * 101}", "at most 100 characters"),
        ("posts", f"watch={'x' * 201}", "watch: longer than 200"),
        ("hot", "rising=yes", "rising: 'yes' is not one of"),
        ("word", "word=", "word: it is required"),
    ],
    ids=lambda value: value[:20],
)
def test_a_wrong_parameter_is_refused_by_name(api, name, query, cause):
    assert cause in api(name, query, status=400)["error"]


def test_too_many_buckets_are_refused(api, monkeypatch):
    monkeypatch.setitem(vars(trend), "most_served", 4)
    assert "has 5 rows" in api("trend", "every=1d", status=400)["error"]
    assert len(api("trend", "every=1d&from=2025-03-02")["rows"]) == 4


def test_the_description_and_the_manual_have_every_query(api):
    for schema in api.description["components"]["schemas"].values():
        Draft202012Validator.check_schema(schema)
    manual = (ROOT / "docs" / "api.md").read_text("utf-8")
    names = {path[1:] for path in api.description["paths"]}
    names |= {option.label for query in QUERIES for option in query.options}
    assert names - set(re.findall(r"`(\w+)[`=]", manual)) == set()


@pytest.mark.parametrize(
    ("search", "found"),
    [
        ("手机壳", [0, 1]),
        ("手機", [0, 1, 7]),
        ("小米su7", [1, 2]),
        ("手机壳 小米", [1]),
        ("ａｉ", [2]),
        ("5g", []),
        ("བོད་", [4]),
        ("a.b", [6]),
        ("%", [6]),
        (HOSTILE, [6]),
    ],
)
def test_a_search_finds_what_a_watch_would(small, search, found):
    _, api = small
    matcher = Matcher([Watch(name="it", all=tuple(search.split()))])
    watched = [
        text for text in TEXTS if "it" in matcher.match(folded_text(simplify(text)), "personal")
    ]
    searched = [row["text"] for row in api("posts", search=search)["rows"]]
    assert searched[::-1] == watched == [TEXTS[n] for n in found]


def test_marks_count_code_points_of_the_text_as_written(small):
    _, api = small
    (row,) = api("posts", watch=HOSTILE, source=HOSTILE, search="可怕")["rows"]
    marked = [row["text"][start:end] for start, end in row["marks"]]
    assert sorted(map(simplify, marked)) == sorted(row["cues"])
    assert any("可怕" in cue for cue in marked)


@pytest.mark.long
def test_it_starts_with_nothing_stored_and_follows_every_change(shared_clickhouse, tmp_path):
    bench = Bench(shared_clickhouse)
    project = bench.catalogue.database
    project.run("RENAME TABLE switches TO hidden")
    with served(tmp_path, bench.clickhouse) as api:
        assert "Nothing is stored" in api("status", status=404)["error"]
        assert "Nothing is stored" in api("trend")["warnings"][0]
        seen = [api("project")]

        project.run("RENAME TABLE hidden TO switches")
        for query in QUERIES:
            needed = {one.name: "all" for one in query.options if one.required}
            if query.name == "compare":
                needed = {"query": "by=phrase&sides=a&sides=b"}
            if query.name == "suggest":
                needed = {"match": "a"}
            if query.name not in ("lead", "event"):
                assert api(query.name, **needed) == {"rows": [], "warnings": []}
        seen.append(api("project"))

        bench.feed(imported([post(START, "你好")]))
        seen.append(api("project"))
        project.run(f"OPTIMIZE TABLE {bench.database.name}.buckets FINAL")
        assert api("project") == seen[-1]

        node = NodeHealth(name="n", weight=1, share=1, pending=0, completed=0, failed=0)
        source = SourceHealth(
            name="s", state="paused", advice="", queued=0, pages=0, failed=0, last_page_at=START
        )
        write_health(project, [CrawlHealth(at=2e9, nodes=[node], sources=[source], gaps=[])])
        seen.append(api("project"))
        assert api("status")["crawl"]["sources"][0]["state"] == "paused"
        assert len(api("posts")["rows"]) == 1

        bench.withdraw("run")
        seen.append(api("project"))
        assert api("posts")["rows"] == []
    assert [one["generation"] for one in seen] == [None, 1, 1, 1, 2]
    assert [one["watches"][0]["documents"] for one in seen] == [0, 0, 1, 1, 0]
    assert [one["sources"] for one in seen] == [[], [], ["file"], ["file"], []]
    assert len({one["stamp"] for one in seen}) == 5
    assert len({one["results_stamp"] for one in seen}) == 4
