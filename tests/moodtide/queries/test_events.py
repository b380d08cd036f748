"""What is said of two invented events on the third of three days, and the posts behind it."""

import csv
import io
import random

import pytest

from moodtide.queries.summaries import Summary
from moodtide.wording import Wording
from schemas.settings.watches import Watch
from streams.core.grid import Grid
from streams.core.labels import EMOTIONS
from streams.emotion.series.totals import NO_DOCUMENTS
from streams.events.bursts.event import Development, Event
from streams.events.telling.feeling import Feeling, Share
from tests.support.bench import Asker, Bench, imported
from tests.support.invented import DAY, HOUR, START, ZONE, post
from tests.support.texts import chatter

BEGAN = START + 2 * DAY + 10 * HOUR
RECALL, APOLOGY, SHOW = "青禾充电宝爆炸烧伤用户", "青禾道歉并召回充电宝", "江城车展今天正式开幕"
ANGRY = [
    "充电宝爆炸太过分了，垃圾",
    "青禾无耻，气死我了",
    "充电宝烧伤人还狡辩，恶心",
    "气死我了，垃圾青禾",
]
PRAISE = "青禾充电宝用了三年从来没有出过问题，永远支持良心国货品牌，大家不要被带节奏"


def planted():
    chance = random.Random(3)
    for _ in range(900):
        yield START + chance.randrange(3 * DAY), f"{chatter(chance)}，会议于上午举行", 0
    for n in range(60):
        yield BEGAN + 60 * n, f"#{RECALL}# {ANGRY[n % 4]}，{chatter(chance)}", 900 * (n == 7)
    for n in range(25):
        text = f"#{APOLOGY}# #{RECALL}# {ANGRY[n % 4]}，{chatter(chance)}"
        yield BEGAN + 3 * HOUR + 60 * n, text, 0
    for n in range(14):
        yield BEGAN + HOUR + 60 * n, f"#{RECALL}# {PRAISE}", 0
    for n in range(20):
        yield BEGAN + 12 * HOUR + 60 * n, f"#{SHOW}# {chatter(chance)}，车展于上午举行", 0


@pytest.fixture(scope="module")
def ask(shared_clickhouse, tmp_path_factory):
    rows = [
        post(time, text, serial, author=f"user{serial}", likes=likes)
        for serial, (time, text, likes) in enumerate(planted())
    ]
    bench = Bench(shared_clickhouse, watches=(Watch(name="青禾", any=("青禾",)),))
    return Asker(bench.feed(imported(rows)), tmp_path_factory.mktemp("events"))


@pytest.fixture(scope="module")
def listed(ask):
    return ask.rows("events", "--language", "en")


def test_an_event_is_told_in_a_few_sentences(listed):
    recall, show = listed
    assert (recall["headline"], recall["documents"], recall["voices"]) == (RECALL, 99, 86)
    assert (recall["emotion"], recall["unusual"], recall["copies"]) == ("anger", ["anger"], 14)
    assert recall["anger_low"] < recall["anger"] <= recall["anger_high"]
    assert {"青禾", "充电宝", "烧伤"} <= set(recall["words"])
    for said in (
        f"“{RECALL}” began on 3 Mar 2025 10:00 and was detected at 10:",
        "It has 99 posts from 86 voices.",
        f"The strongest feeling in people's posts is anger ({recall['anger']:.0%}, likely",
        "Against the usual mood, there is more anger",
        "Its busiest hour was 10:00–11:00, with 60 posts.",
        f"The latest development began at 13:00: “{APOLOGY}”.",
        "14 posts (14%) are copies of one text",
    ):
        assert said in recall["summary"]
    assert show["unusual"] == []
    assert "not clearly different" in show["summary"]
    assert "copies" not in show["summary"]


def summary_of(headline, developments=(), **shares):
    hours, keys = Grid("1h", ZONE), [(BEGAN, "1"), (BEGAN + HOUR, "2")]
    totals = NO_DOCUMENTS, NO_DOCUMENTS
    event = Event("id", BEGAN, BEGAN, headline, [], 0, "", keys, [], *totals, list(developments))
    mood = {name: Share(shares.get(name, 0), 0.01, 0.01) for name in EMOTIONS if shares}
    say, feeling = Wording("en", event.span, hours), Feeling(mood, {})
    return str(Summary(say, event, "over", event.peak(hours), "personal", 50, feeling, False))


def test_a_development_is_told_if_it_is_new_since_detection_and_is_not_the_headline():
    later = Development(BEGAN + HOUR, BEGAN + HOUR, APOLOGY, [], [])
    old = Development(BEGAN, BEGAN + 2 * HOUR, SHOW, [], [])
    assert summary_of(APOLOGY, [later]).count(APOLOGY) == 1
    assert APOLOGY in summary_of(RECALL, [later, old])
    assert SHOW not in summary_of(RECALL, [old])


def test_a_slight_feeling_is_not_passed_off_as_the_general_one():
    assert "Most (85%) are neutral." in summary_of(RECALL, anger=0.15, neutral=0.85)
    assert "neutral" not in summary_of(RECALL, anger=0.6, neutral=0.4)


def test_a_watch_with_no_past_is_set_beside_every_topic_and_in_chinese_by_default(ask):
    (event,) = ask.rows("events", "--watch", "青禾")
    assert event["summary"].startswith(f"“{RECALL}”始于 2025年3月3日 10:00")
    assert "与平时的所有话题相比，愤怒更多" in event["summary"]
    assert len(ask.rows("posts", "--event", event["id"], "--limit", 500)) == event["documents"]


@pytest.mark.parametrize(
    ("options", "places"),
    [
        (("--limit", 1), [1]),
        (("--limit", 1, "--order", "size"), [0]),
        (("--limit", 1, "--per-state"), [0, 1]),
        (("--to", "2025-03-03 10:30"), [0]),
        (("--state", "over"), []),
    ],
)
def test_the_list_can_be_narrowed_and_its_events_stay_whole(ask, listed, options, places):
    assert ask.rows("events", "--language", "en", *options) == [listed[at] for at in places]


def test_every_figure_leads_to_its_posts(ask, listed):
    event = listed[0]
    of_it = "--event", event["id"]
    posts = ask.rows("posts", *of_it, "--limit", 500)
    assert len(posts) == event["documents"]
    assert all(RECALL in one["text"] for one in posts)
    (mood,) = ask.rows("mood", *of_it, "--kind", event["mood_kind"])
    assert (mood["scored"], mood["anger"]) == (event["scored"], event["anger"])
    hours = {one["time"]: one["documents"] for one in ask.rows("trend", *of_it)}
    assert (hours[event["peak_at"]], sum(hours.values())) == (60, 99)
    assert len(ask.rows("posts", *of_it, "--from", "2025-03-03 13:00", "--limit", 500)) == 25
    assert ask.rows("posts", *of_it, "--from", "2025-03-09") == []


@pytest.mark.parametrize("command", ["hot", "stories", "word 上午", "features", "episodes"])
def test_no_other_post_enters_the_results_of_an_event(ask, listed, command):
    said = ask(*command.split(), "--event", listed[1]["id"], "--format", "jsonl").stdout
    assert "青禾" not in said
    assert "会议" not in said


def test_the_words_of_an_event_rise_over_those_of_its_watch(ask, listed):
    done = ask("hot", "--rising", "--event", listed[1]["id"])
    assert "No earlier day" not in done.stderr
    assert "车展" in done.stdout
    assert "举行" not in done.stdout


def test_an_event_brings_its_watch_to_the_sparklines_too(ask):
    (event,) = ask.rows("events", "--watch", "青禾")
    assert "up to 60" in ask("trend", "--event", event["id"]).stdout


def test_an_export_has_the_documents_of_an_event(ask, listed, tmp_path):
    ask("export", "documents", "--event", listed[1]["id"], "-o", tmp_path / "show.jsonl")
    assert len((tmp_path / "show.jsonl").read_text("utf-8").splitlines()) == listed[1]["documents"]


def test_one_event_in_full(ask, listed):
    (full,) = ask.rows("event", listed[0]["id"], "--language", "en")
    assert listed[0].items() <= full.items()
    assert [stage["headline"] for stage in full["timeline"]] == [RECALL, APOLOGY]
    assert full["earliest"]["posted_at"] == full["began_at"]
    assert [one["likes"] for one in full["furthest"]] == [900]
    assert full["examples"][0]["emotion"] == "anger"
    assert PRAISE in full["copied"]["text"]
    assert ("anger", "peak") in [(turn["series"], turn["kind"]) for turn in full["turns"]]
    assert full["viewpoints"] == ask.rows("viewpoints", "--event", full["id"]) != []
    quick = ask.rows("event", full["id"], "--language", "en", "--no-viewpoints")
    assert quick == [full | {"viewpoints": []}]
    table = ask("event", listed[0]["id"]).stdout
    assert f"2025-03-03 13:00  {APOLOGY}" in table
    assert "One text, posted 14 times (14% of the event)" in table
    assert "the watch's smoothed anger" in table
    assert "No viewpoints" in ask("event", listed[1]["id"]).stdout


def test_the_table_and_the_csv_have_every_event(ask, listed):
    table = ask("events").stdout
    assert all(one["id"] in table and one["headline"] in table for one in listed)
    assert "anger" in table
    rows = csv.DictReader(io.StringIO(ask("events", "--format", "csv").stdout))
    assert [row["headline"] for row in rows] == [one["headline"] for one in listed]
    assert ask.rows("mood", "--event", listed[0]["id"] + "\t")[0]["documents"] == 99


def test_an_id_that_is_unknown_or_of_another_watch_is_refused(ask, listed):
    assert "There is no event" in ask("event", "20250303-00000000", status=1).stderr
    assert "There is no event" in ask("posts", "--event", "' OR 1", status=1).stderr
    refusal = ask("mood", "--event", listed[0]["id"], "--watch", "青禾", status=1).stderr
    assert "is of the watch 'all'" in refusal
