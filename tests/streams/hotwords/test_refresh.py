"""Hot words and hashtags on the real engine."""

import math
import random
from collections import Counter
from datetime import date

import pytest

from benchmarks.posts import read_posts
from benchmarks.words import news_figures, rising_on
from schemas.errors import ServiceAwayError
from schemas.settings.vocabulary import WordSettings
from streams.events.refresh import refresh_words_and_stories
from streams.hotwords import tree
from streams.hotwords.lists import words_of
from streams.watches.changes import Change
from streams.watches.selection import Selection
from tests.streams.text.test_voices import ADVERT, altered
from tests.support.bench import Bench, imported
from tests.support.invented import DAY, HOUR, START, post
from tests.support.texts import NOUNS

END = START + 5 * DAY


def drawn():
    """Posts of dictionary words, no two alike, as (time, title words, body words, author)."""
    chance = random.Random(0)
    for _ in range(600):
        time = START + chance.randrange(5 * DAY)
        weights = [1 + (place % 5 == (time - START) // DAY) * 2 for place in range(len(NOUNS))]
        title = chance.sample(NOUNS, chance.randrange(2))
        yield time, title, chance.choices(NOUNS, weights, k=9), chance.randrange(400)


@pytest.fixture(scope="module")
def plain(shared_clickhouse):
    rows = [
        post(time, "".join(f"#{w}#" for w in title) + "，".join(body), serial, author=f"a{author}")
        for serial, (time, title, body, author) in enumerate(drawn())
    ]
    return Bench(shared_clickhouse).feed(imported(rows))


@pytest.mark.parametrize(
    ("span", "parts"),
    [
        ((3 * DAY, 4 * DAY), []),
        ((2 * DAY, 5 * DAY), [3 * DAY, 4 * DAY]),
        ((4 * DAY + HOUR, 4 * DAY + 2 * HOUR), []),
        ((3 * DAY + 100, 4 * DAY + 9 * HOUR), []),
        ((DAY + HOUR, 3 * DAY + HOUR), [2 * DAY, 3 * DAY]),
    ],
)
@pytest.mark.parametrize("sources", [(), ("file",)])
def test_hot_words_follow_their_formulas(plain, span, parts, sources):
    documents = [(time - START, *rest) for time, *rest in drawn()]

    def voices(start, end, parts):
        heard = {
            (term, author, sum(time >= part for part in parts))
            for time, title, body, author in documents
            for term in title + body
            if start <= time < end
        }
        return Counter(term for term, *_ in heard)

    inside = [(title, body) for time, title, body, _ in documents if span[0] <= time < span[1]]
    tf = Counter(term for title, body in inside for term in title + body)
    weighted = Counter(term for title, body in inside for term in 2 * title + body)
    df = Counter(term for title, body in inside for term in {*title, *body})
    top = {t: weighted[t] / tf.total() * math.log(len(inside) / df[t]) for t in tf}
    now, before = voices(*span, parts), voices(0, span[0] // DAY * DAY, range(0, 5 * DAY, DAY))
    expected = {t: (before[t] + 0.5) * now.total() / before.total() for t in now}
    rising = {
        term: o * math.log(o / expected[term]) - (o - expected[term])
        for term, o in now.items()
        if o > expected[term] and o >= 2
    }

    asked = plain.generation, Selection(sources=sources), (START + span[0], START + span[1]), 100
    found = words_of(*asked)
    assert found.documents == len(inside)
    assert {hot.word: hot.score for hot in found.top} == pytest.approx(top, abs=1e-8)
    assert {hot.word: hot.score for hot in found.rising} == pytest.approx(rising, abs=1e-8)
    assert {hot.word: (hot.tf, hot.df) for hot in found.top} == {t: (tf[t], df[t]) for t in tf}
    tags = Counter(term for title, _ in inside for term in title)
    assert {hot.word: hot.df for hot in words_of(*asked, "hashtag").top} == tags


def test_rolling_lists_cover_the_latest_48_hours(plain):
    assert plain.select(
        "SELECT span, uniqExact(starts_at), min(starts_at), max(ends_at) FROM hot_words "
        "WHERE watch = 'all' GROUP BY span ORDER BY span"
    ) == [
        ("day", 5, START, END),
        (
            "hour",
            len({time // HOUR for time, *_ in drawn() if time >= END - 2 * DAY}),
            END - 2 * DAY,
            END,
        ),
        ("last_day", 1, END - DAY, END),
        ("last_week", 1, END - 7 * DAY, END),
    ]


@pytest.mark.parametrize("size", [300, 5000])
def test_a_day_counted_in_batches_misses_no_document(plain, monkeypatch, size):
    asked = plain.generation, Selection(sources=("file",)), (START, START + DAY), 100
    whole = words_of(*asked)
    monkeypatch.setattr(tree, "BLOCK_BYTES", size)
    assert words_of(*asked) == whole


@pytest.mark.parametrize(
    "step",
    ["hotwords.refresh.note_buckets", "hotwords.shelf.read_blocks", "events.refresh.write_stories"],
)
def test_a_failure_in_any_step_fails_the_refresh(plain, monkeypatch, step):
    def fail(*_):
        raise ServiceAwayError("ClickHouse", "away")

    monkeypatch.setattr(f"streams.{step}", fail)
    with pytest.raises(ServiceAwayError):
        refresh_words_and_stories(
            plain.generation, [Change("all", range(START, END, 300), version=0)]
        )


def test_the_projects_words_reach_the_lists(shared_clickhouse):
    words = WordSettings(dictionary=("蓝鲸计划",), stop_words=("咖啡",), muted_hashtags=("#早安#",))
    rows = [post(START, "#早安# #新品# 蓝鲸计划的咖啡")]
    bench = Bench(shared_clickhouse, words=words).feed(imported(rows))
    assert set(bench.select("SELECT word FROM hot_words")) == {("蓝鲸计划",), ("新品",)}
    assert set(bench.select("SELECT word FROM hot_hashtags")) == {("新品",)}


def real(clickhouse, rows):
    pages = (imported(rows[first : first + 1000]) for first in range(0, len(rows), 1000))
    return Bench(clickhouse).feed(*pages).generation


@pytest.mark.long
def test_a_flood_of_altered_adverts_does_not_rise(data, shared_clickhouse):
    rows = read_posts(data / "posts/weibo_2026-08.jsonl.gz")
    rows = [row for row in rows if row["posted_at"] < "2026-08-14"]
    chance, day = random.Random(0), 1_786_550_400
    rows += [
        post(day + chance.randrange(DAY), altered(ADVERT, chance), n, author=f"seller{n}")
        for n in range(1000)
    ]
    generation = real(shared_clickhouse, rows)
    rising = rising_on(generation, date(2026, 8, 13), 100)
    assert "邹市明" in rising
    assert [word for word in rising if word in ADVERT] == []


@pytest.mark.long
def test_the_events_of_the_news_rise(data, shared_clickhouse):
    generation = real(shared_clickhouse, read_posts(data / "news/xinwen_lianbo.jsonl.gz"))
    found, perennial = news_figures(generation, data / "news/xinwen_lianbo_events.tsv")
    assert sum(found.values()) >= 11
    assert perennial <= 0.02


@pytest.mark.long
def test_the_earthquake_rises_in_tibetan(data, shared_clickhouse):
    generation = real(shared_clickhouse, read_posts(data / "tibetan/news_2015_spring.jsonl.gz"))
    assert "ས་ཡོམ" in rising_on(generation, date(2015, 4, 25), 10, days=7)
