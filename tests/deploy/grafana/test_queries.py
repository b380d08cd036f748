"""Every provisioned query, expanded as Grafana would, and run read-only on the real engine."""

import html
import re
import time

import pytest

from benchmarks.grafana.plugin import queries
from schemas.messages.health import CrawlHealth, Gap, NodeHealth, SourceHealth
from schemas.settings.watches import ALL, Watch
from streams.store.health import write_health, write_lag
from streams.store.migrations import define_dashboard_views
from tests.support.bench import Asker, Bench, imported
from tests.support.invented import DAY, HOUR, INCIDENT, START, post, story

HOSTILE = "<script>'\"\\ @all $watch %41 -- ) \\"
QUERIES = queries()
END = START + 5 * DAY
WHOLE = START, END
HOLE = START + DAY, START + DAY + 6 * HOUR
ODD = [
    post(INCIDENT, f"手机气死我了 {HOSTILE}", 9001, likes=10**6),
    {"posted_at": INCIDENT, "text": "手机太可怕了", "url": "javascript:alert(1)", "likes": 10**6},
    post(START, "he said so", 9002),
    post(START, "新的 AI芯片 #iPhone 17# བོད་ཀྱི་ལོ་གསར།", 9003),
]
FIRE = [
    post(END - HOUR + n, f"#仓库起火# #消防员赶到<b>仓库救火# 消防员第{n}次到了仓库", n, author=n)
    for n in range(40)
]


class Grafana:
    def __init__(self, bench):
        self.bench, self.project = bench, bench.catalogue.database

    def run(self, name, span=WHOLE, /, **variables):
        sql = QUERIES[name].expanded(span, **variables)
        assert "$" not in sql
        with self.project.server.client() as client:
            settings = {"database": self.project.name, "readonly": 1}
            return client.query(sql, settings=settings, query_formats={"DateTime": "int"})

    def rows(self, name, span=WHOLE, /, **variables):
        return list(self.run(name, span, **variables).named_results())

    def figure(self, name, span=WHOLE, /, **variables):
        ((value,),) = self.run(name, span, **variables).result_rows
        return value


def report(project, at, pages, state="crawling", unstaffed=()):
    node = NodeHealth(name=HOSTILE, weight=2, share=1, pending=1, completed=pages, failed=0)
    source = SourceHealth(
        name=HOSTILE, state=state, advice="", queued=1, pages=pages, failed=0, last_page_at=at
    )
    gap = Gap(source=HOSTILE, starts_at=HOLE[0], ends_at=HOLE[1], reason="captcha")
    write_health(project, [CrawlHealth(at=at, nodes=[node], sources=[source], gaps=[gap])])
    write_lag(
        project,
        at,
        {"enrich": pages, "emotion": 2, "counting": 1, "hotwords": 0, "events": 4},
        unstaffed,
    )


@pytest.fixture(scope="module")
def grafana(shared_clickhouse):
    watches = Watch(name=HOSTILE, any=("手机",)), Watch(name="filed", sources=("file",))
    bench = Bench(shared_clickhouse, END - 1, watches=watches)
    rows = [row for row in story() if not HOLE[0] <= (int(row["id"]) >> 22) + 515_483_463 < HOLE[1]]
    bench.feed(
        imported(rows + ODD + FIRE), *[imported([{"text": ""}], HOSTILE)] * 2, words=(ALL, HOSTILE)
    )
    for age, pages in ((600, 5), (400, 9), (200, 2), (5, 3)):  # a restart resets the count
        report(bench.catalogue.database, int(time.time()) - age, pages)
    define_dashboard_views(bench.catalogue.database)
    return Grafana(bench)


@pytest.fixture(scope="module")
def ask(grafana, tmp_path_factory):
    return Asker(grafana.bench, tmp_path_factory.mktemp("grafana"))


def lately():
    return int(time.time()) - HOUR, int(time.time())


def span_with_rows(name):
    if name == "Alerts/Anger has risen":
        return INCIDENT, INCIDENT + 3 * HOUR
    return lately() if re.search(r"_health|lag_reports", QUERIES[name].sql) else WHOLE


def sort_of(column_type):
    """As the plugin converts it."""
    bare = re.sub(r"(Nullable|LowCardinality)\(", "", column_type.name)
    sorts = {"DateTime": "time", "String": "text", "U?Int|Float": "number"}
    return next(sort for start, sort in sorts.items() if re.match(start, bare))


@pytest.mark.parametrize("name", QUERIES)
def test_a_query_gives_the_columns_that_its_panel_needs(grafana, name):
    query, result = QUERIES[name], grafana.run(name, span_with_rows(name), word="手机")
    columns = dict(zip(result.column_names, map(sort_of, result.column_types), strict=True))
    sorts = list(columns.values())
    assert result.result_rows
    if query.kind in ("timeseries", "alert"):
        times = [row[0] for row in result.result_rows]
        assert (sorts[0], sorts.count("time"), times) == ("time", 1, sorted(times))
        assert "number" in sorts
    if query.kind == "alert":
        assert sorts.count("number") == 1
    if query.kind == "annotation":
        needed = {"time": "time", "text": "text"}
        assert needed.items() <= columns.items()
        assert columns.items() <= (needed | {"timeEnd": "time", "tags": "text"}).items()
    if query.kind == "stat":
        assert (sorts, len(result.result_rows)) == (["number"], 1)
    if query.kind == "variable":
        assert sorts == ["text"]
    overrides = query.owner.get("fieldConfig", {}).get("overrides", [])
    assert {one["matcher"]["options"] for one in overrides} <= columns.keys()


@pytest.mark.parametrize("name", [name for name, one in QUERIES.items() if "${" in one.sql])
def test_a_variable_stays_text(grafana, name):
    """An injected condition would bring rows back, and a broken string would fail."""
    found = grafana.run(name, **dict.fromkeys(QUERIES[name].defaults, "' OR 1 = 1) -- \\"))
    of_sources = re.search("gaps_of|dead_letters_of", QUERIES[name].sql)  # an unknown watch has all
    assert any(any(row) for row in found.result_rows) == bool(of_sources)


def test_every_choice_of_a_variable_finds_something(grafana):
    for name in ("Emotion/Volume", "Emotion/Salient posts", "Hot words/Top words"):
        assert grafana.rows(name, watch=HOSTILE)
    for kind, grain in (("personal", "5m"), ("news", "1d")):
        assert grafana.rows("Emotion/Volume", kind=kind, grain=grain)
    for span in ("day", "hour", "last_day", "last_week"):
        assert grafana.rows("Hot words/Top words", span=span)
    posts = grafana.rows("Emotion/Salient posts", emotion="sadness")
    assert {row["emotion"] for row in posts} == {"sadness"}
    assert [row["name"] for row in grafana.rows("Emotion/Watch")] == ["all", HOSTILE, "filed"]


def test_the_panels_agree_with_the_commands(grafana, ask):
    trend = ask.rows("trend", "--watch", HOSTILE)
    volume = grafana.rows("Emotion/Volume", watch=HOSTILE)
    assert [one["scored"] + one["unscored"] for one in volume] == [r["documents"] for r in trend]
    assert grafana.figure("Emotion/Documents", watch=HOSTILE) == sum(r["documents"] for r in trend)
    turns = {(row["series"], row["kind"]) for row in grafana.rows("Emotion/Turning points")}
    assert ("anger", "peak") in turns
    assert turns == {(row["series"], row["kind"]) for row in ask.rows("turns")}
    day = INCIDENT - 12 * HOUR, INCIDENT + 12 * HOUR
    rising = ask.rows("hot", "--rising", "--from", "2025-03-04", "--to", "2025-03-05", "--limit", 5)
    listed = grafana.rows("Hot words/Rising words", day)
    assert [row["word"] for row in listed[:5]] == [row["word"] for row in rising]


def test_a_turn_has_the_band_of_its_moving_average(grafana):
    turns = {
        row["series"]: row
        for row in grafana.rows("Emotion/Turning points")
        if row["kind"] == "peak"
    }
    averages = grafana.rows("Emotion/Moving averages of emotions")
    (bucket,) = (row for row in averages if row["time"] == turns["anger"]["time"])
    assert turns["anger"]["95% band"] == f"{bucket['anger low']:.0%} to {bucket['anger high']:.0%}"
    of_phones = grafana.rows("Emotion/Turning points", watch=HOSTILE)
    assert {row["95% band"] for row in of_phones if row["series"] == "volume"} == {""}


def test_events_are_those_of_the_command(grafana, ask):
    keys = "id", "headline", "state", "voices", "documents"
    listed, told = grafana.rows("Emotion/Events"), ask.rows("events", "--order", "size")
    assert [[row[key] for key in keys] for row in listed] == [
        [row[key] for key in keys] for row in told
    ]
    for row, event in zip(listed, told, strict=True):
        emotion = event["emotion"]
        assert row["feeling"] == (emotion if event[emotion] >= 0.1 else "neutral")
    (fire,) = grafana.rows("Emotion/Events", (END - 2 * HOUR, END))
    (mark,) = grafana.rows("Emotion/Events, marked", (END - 2 * HOUR, END))
    assert mark["time"] == fire["detected"]
    assert "<" in fire["headline"]
    assert "<" not in mark["text"]  # which Grafana shows as HTML
    assert html.unescape(mark["text"]) == fire["headline"]


@pytest.mark.parametrize("word", ["爆炸", "#仓库起火#", "AI", "iPhone 17", "ལོ་གསར"])
def test_a_words_history_counts_what_the_command_counts(grafana, ask, word):
    history = grafana.rows("Hot words/The word's history", word=word)
    expected = sum(row["documents"] for row in ask.rows("word", word))
    assert sum(row["documents"] for row in history) == expected > 0


@pytest.mark.parametrize("word", ["", " ", ".*", "(", "sai", HOSTILE + "x"])
def test_a_word_is_no_pattern(grafana, word):
    assert grafana.rows("Hot words/The word's newest posts", word=word) == []


def test_crawled_text_stays_text(grafana):
    posts = grafana.rows("Emotion/Salient posts", watch=HOSTILE)
    assert any(HOSTILE in row["post"] and row["link"].startswith("https://") for row in posts)
    assert [row["link"] for row in posts if row["post"] == "手机太可怕了"] == [""]
    (gap,) = grafana.rows("Emotion/Gaps, marked")  # which Grafana shows as HTML
    assert "<" not in gap["text"]
    assert html.unescape(gap["text"]) == f"Gap in {HOSTILE}: captcha"


def test_missing_data_shows(grafana):
    (gap,) = grafana.rows("Emotion/Gaps, marked")
    assert (gap["time"], gap["timeEnd"]) == HOLE
    line = grafana.rows("Emotion/Polarity and its moving average")
    assert [row["time"] for row in line if row["moving average"] is None] == [HOLE[0]]
    for name in ("Emotion/Gaps", "Emotion/Dead letters since"):
        assert (grafana.figure(name), grafana.figure(name, watch="filed")) == (1, 0)


def test_the_pipeline_is_as_last_reported(grafana):
    assert grafana.figure("Pipeline/Pages waiting") == 3
    assert grafana.figure("Pipeline/Agents with no worker") == 0
    assert sum(row["fetched"] for row in grafana.rows("Pipeline/Pages fetched", lately())) == 5
    assert None in {row["enrich"] for row in grafana.rows("Pipeline/Lag", lately())}


def test_the_rules_fire_when_they_should(grafana):
    def rise(start):
        rows = grafana.rows("Alerts/Anger has risen", (start, start + 3 * HOUR))
        return {row["watch"]: row["rise"] for row in rows}["all"]

    assert rise(INCIDENT) > 0.1 > rise(INCIDENT - 6 * HOUR)
    later = lately()[1] + 60, lately()[1] + 360
    rules = {"Collection has stopped": "stopped", "No worker is reporting": "silent"}
    for rule, value in rules.items():
        found = [grafana.rows(f"Alerts/{rule}", span)[0][value] for span in (lately(), later)]
        assert found == [0, 1]


@pytest.mark.long
def test_the_views_follow_a_replay_and_show_an_empty_project(shared_clickhouse):
    grafana = Grafana(Bench(shared_clickhouse).feed(imported(ODD), words=()))
    define_dashboard_views(grafana.project)
    assert grafana.figure("Emotion/Documents") == len(ODD)
    grafana.bench.withdraw("run")
    for name in QUERIES:
        grafana.run(name)
    assert grafana.figure("Emotion/Documents") == 0

    report(grafana.project, lately()[1] - 1, 0, unstaffed=["events"])
    assert grafana.figure("Pipeline/Agents with no worker") == 1
    assert grafana.rows("Alerts/No worker is reporting", lately())[0]["silent"] == 1
