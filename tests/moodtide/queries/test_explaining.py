"""Salient posts and explained episodes, on an invented incident with a race going on beside it."""

import csv
import io
import json
import random
from dataclasses import replace
from itertools import pairwise

import pytest
from rich.color import ColorSystem

from moodtide import terminal
from moodtide.analysis import analyze_texts
from streams.emotion.evidence import posts as evidence
from streams.emotion.evidence import ranking
from streams.emotion.evidence.salience import salience_of
from streams.emotion.scoring.scorer import Score
from streams.enrich.analyzer import Analyzer
from streams.events import explanations
from tests.support.bench import Asker, Bench, imported
from tests.support.invented import DAY, HOUR, START, post
from tests.support.texts import chatter

INCIDENT = START + 3 * DAY + 12 * HOUR
EXPLAIN = ("turns", "--explain", "--from", "2025-03-04 14:00", "--to", "2025-03-04 15:00")
PHASES = ("before", "during", "after")
ANGRY = ["气死我了，垃圾", "太过分了，恶心", "无耻，真气人，垃圾", "太恶心了，气死我了"]
COPIED = "#充电宝爆炸# 充电宝爆炸了还想赖账，这种黑心厂家太恶心了，垃圾，气死我了"


def planted():
    """Each post's part in the story, time, text and other columns."""
    chance = random.Random(7)

    def some(part, count, start, hours, text, **more):
        for n in range(count):
            said = text.format(ANGRY[n % len(ANGRY)], chatter=chatter(chance))
            yield part, start + chance.randrange(hours * HOUR), said, more

    yield from some("usual", 1900, START, 120, "{chatter}，会议于上午举行")
    yield from some("precursor", 8, INCIDENT - 12 * HOUR, 5, "{chatter}，充电宝，鼓包")
    yield from some("incident", 90, INCIDENT, 5, "#充电宝爆炸# {chatter}，充电宝，爆炸，{}")
    yield from some("incident", 12, INCIDENT, 5, COPIED, likes=900)
    yield from some(
        "incident", 6, INCIDENT, 5, "{chatter}，充电宝爆炸，{}", author="一人", likes=99
    )
    yield from some("race", 25, INCIDENT, 5, "#城市马拉松# {chatter}，马拉松，赛道已公布")
    yield from some("race", 12, INCIDENT - 12 * HOUR, 5, "#城市马拉松# {chatter}，马拉松，报名")
    yield from some("follow-up", 10, INCIDENT + 14 * HOUR, 5, "{chatter}，充电宝，召回")
    yield "usual", START, "Not in Chinese at all", {"likes": 5}


@pytest.fixture(scope="module")
def story():
    return [
        post(time, text, serial, **more) | {"part": part}
        for serial, (part, time, text, more) in enumerate(planted())
    ]


@pytest.fixture(scope="module")
def bench(shared_clickhouse, story):
    return Bench(shared_clickhouse).feed(imported(story))


@pytest.fixture(scope="module")
def ask(bench, tmp_path_factory):
    return Asker(bench, tmp_path_factory.mktemp("asked"))


@pytest.fixture(scope="module")
def episode(ask):
    (episode,) = ask.rows(*EXPLAIN)
    return episode


def words_of(phase):
    return {hot["word"] for hot in phase["words"]}


def test_an_episode_is_told_by_what_carried_it(episode, story):
    parts = {row["id"]: row["part"] for row in story}
    subject = episode["subjects"][0]
    assert (subject["series"], subject["hashtags"]) == ("anger", ["充电宝爆炸"])
    assert subject["share"] > 0.9
    assert [{parts[post["id"]] for post in episode[phase]["posts"]} for phase in PHASES] == [
        {"precursor"},
        {"incident"},
        {"follow-up"},
    ]
    assert "鼓包" in words_of(episode["before"])
    assert "爆炸" in words_of(episode["during"]) - words_of(episode["after"])
    assert "召回" in words_of(episode["after"])
    assert (episode["before"]["documents"], episode["after"]["documents"]) == (8, 10)
    assert "马拉松" not in json.dumps(episode, ensure_ascii=False)
    assert any("垃圾" in one["cue"] for one in episode["features"] if one["emotion"] == "anger")


def test_an_episode_names_its_event_and_not_another_of_those_hours(ask, episode):
    (event,) = episode["events"]
    assert "充电宝爆炸" in event["headline"]
    assert event in [{key: row[key] for key in event} for row in ask.rows("events")]


def test_copies_and_one_author_take_one_place_each(ask, episode):
    for posts in (ask.rows("posts", "--order", "salience"), episode["during"]["posts"]):
        assert [post["likes"] for post in posts[:3]] == [900, 99, None]
        assert [p["salience"] for p in posts] == sorted(
            (p["salience"] for p in posts), reverse=True
        )


def test_a_flood_of_copies_does_not_cut_the_list_short(ask, monkeypatch):
    expected = ask.rows("posts", "--order", "salience", "--limit", "4")
    monkeypatch.setattr(ranking, "_FEWEST_CANDIDATES", 1)
    assert ask.rows("posts", "--order", "salience", "--limit", "4") == expected


def test_the_features_of_many_documents_come_from_a_stated_sample_of_hours(ask, monkeypatch):
    assert "sample" not in ask("features").stderr
    monkeypatch.setattr(ranking, "MOST_UNSAMPLED", 400)
    first, again = ask("features"), ask("features")
    assert (first.stdout, "a repeatable sample of its hours" in first.stderr) == (
        again.stdout,
        True,
    )
    hours = dict.fromkeys(range(1000), 10)
    drawn = ranking.drawn_hours(hours)
    assert (len(drawn), min(drawn) < 250, max(drawn) > 750) == (20, True, True)


def test_a_sample_tells_the_same_story(ask, episode, monkeypatch):
    monkeypatch.setattr(explanations, "_MOST_FOR_SUBJECTS", 80)
    monkeypatch.setattr(explanations, "_MOST_TIED", 40)
    (sampled,) = ask.rows(*EXPLAIN)
    assert sampled["subjects"][0]["hashtags"] == ["充电宝爆炸"]
    assert sampled["during"]["documents"] == episode["during"]["documents"] > 40
    assert sampled["during"]["posts"][0] == episode["during"]["posts"][0]


def test_with_no_story_the_posts_of_that_mood_tell_it(ask, monkeypatch):
    monkeypatch.setattr(explanations, "subjects_of", lambda stories, moves: [])
    (told,) = ask.rows(*EXPLAIN)
    assert {post["emotion"] for post in told["during"]["posts"]} == {"anger"}
    assert "爆炸" in words_of(told["during"])
    assert "马拉松" not in words_of(told["during"])
    assert told["before"]["posts"] == told["after"]["posts"] == []
    assert "No one story accounts for the anger peak" in ask(*EXPLAIN).stdout


def test_on_the_first_day_words_rise_against_its_earlier_hours(ask, episode, monkeypatch):
    monkeypatch.setattr(explanations, "background_days", lambda span, zone: range(0))
    (told,) = ask.rows(*EXPLAIN)
    assert (episode["background_days"], told["background_days"]) == (3, 0)
    # Every related post has it, so its rarity among those would never show it.
    assert "爆炸" in [hot["word"] for hot in told["during"]["words"][:3]]


@pytest.mark.parametrize(
    ("start", "end"), [("2025-03-04 14:59", "2025-03-04 15:00"), ("2025-03-04", "2025-03-04 14:01")]
)
def test_a_turn_is_the_same_through_any_range_that_reaches_its_bucket(ask, start, end):
    def peaks(*options):
        return [row for row in ask.rows("turns", *options) if row["time"][8:13] == "04T14"]

    assert peaks("--from", start, "--to", end) == peaks() != []


def test_every_format_gives_the_links_and_plain_turns_name_their_episode(ask, episode):
    links = [post["url"] for phase in PHASES for post in episode[phase]["posts"]]
    shown = ask(*EXPLAIN).stdout
    assert all(link and link in shown for link in links)
    lines = csv.DictReader(io.StringIO(ask(*EXPLAIN, "--format", "csv").stdout))
    assert [line["url"] for line in lines] == links
    plain = [row for row in ask.rows("turns") if row["episode"] == episode["time"]]
    assert sorted(row["series"] for row in plain) == sorted(t["series"] for t in episode["turns"])


def test_posts_and_analyze_agree(ask, bench):
    posts = ask.rows("posts", *EXPLAIN[2:], "--limit", "200")
    posts += ask.rows("posts", "--to", "2025-03-01 00:00:01")
    analyzed = analyze_texts(bench._enricher.analyzer, [post["text"] for post in posts])
    for stored, alone in zip(posts, analyzed, strict=True):
        assert stored["cues"] == alone["cues"]
        if not stored["likes"]:
            assert stored["salience"] == alone["salience"]
    assert (posts[-1]["salience"], posts[-1]["cues"]) == (None, [])


def test_the_view_has_the_same_salience_for_any_score_and_spread(shared_clickhouse):
    chance = random.Random(1)
    scores = []
    for n in range(400):
        edges = sorted([0, 10000, *(chance.randrange(0, 10001, 1 + n % 2 * 99) for _ in range(5))])
        shares = tuple(b - a for a, b in pairwise(edges))
        scores.append(Score(None, shares if n % 4 else None, chance.randint(-10000, 10000)))
    spreads = [chance.choice([0, 9, 999, 2**32 - 1, chance.randrange(10**6)]) for _ in scores]

    class Given:
        quick = True
        name = "given"

        def score(self, texts):
            return scores

    bench = Bench(shared_clickhouse)
    bench._enricher = replace(bench._enricher, analyzer=Analyzer(Given()))
    rows = [
        post(START + n, "你好", likes=spread, reposts=n % 2) for n, spread in enumerate(spreads)
    ]
    bench.write(imported(rows))
    stored = bench.select("SELECT salience, likes + reposts FROM documents ORDER BY posted_at")
    assert [row[0] for row in stored] == list(map(salience_of, scores, (row[1] for row in stored)))


def test_posts_of_one_emotion_and_their_features(ask):
    assert {row["emotion"] for row in ask.rows("posts", "--emotion", "anger")} == {"anger"}
    features = ask.rows("posts", "--features", *EXPLAIN[2:])
    assert "neutral" not in {row["emotion"] for row in features}
    assert {"垃圾", "恶心"} <= {row["cue"] for row in features if row["emotion"] == "anger"}


def test_cues_are_marked_in_a_terminal(ask, monkeypatch):
    monkeypatch.setattr(terminal.results, "_force_terminal", True)
    monkeypatch.setattr(terminal.results, "_color_system", ColorSystem.STANDARD)
    best = ("posts", "--order", "salience", "--limit", "1")
    ((cue, *_),) = (row["cues"] for row in ask.rows(*best))
    assert f"\x1b[1;4;31m{cue}\x1b[0m" in ask(*best).stdout


def test_limits_are_stated(ask, monkeypatch):
    assert (
        "at most 10,000" in ask("posts", "--order", "salience", "--limit", "10001", status=1).stderr
    )
    monkeypatch.setattr(evidence, "QUICK", replace(evidence.QUICK, listed=2))
    done = ask("posts", "--limit", "5", "--format", "jsonl")
    unread = [json.loads(line)["cues"] is None for line in done.stdout.splitlines()]
    assert unread == [False, False, True, True, True]
    assert "the last 3 scored posts" in done.stderr
