"""Hot words, hashtags and stories on the real engine."""

import math
import random
from collections import Counter
from datetime import date

import pytest

from benchmarks.posts import read_posts
from benchmarks.snapshot import mismatches
from benchmarks.words import news_figures, rising_on
from schemas.errors import ServiceAwayError
from schemas.settings.vocabulary import WordSettings
from streams.events import stories
from streams.events.refresh import refresh_words_and_stories
from streams.hotwords import counter as counting
from streams.hotwords.refresh import words_of
from streams.hotwords.sql import batches as cut_texts
from streams.hotwords.sql import word_lists
from streams.store.clickhouse import read_arrays
from streams.watches.selection import Selection
from tests.streams.text.test_voices import ADVERT, altered
from tests.support.bench import Bench, imported
from tests.support.events import CAMPAIGN, THIRD, events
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
def test_a_day_counted_in_stretches_misses_no_document(plain, monkeypatch, size):
    asked = plain.generation, Selection(sources=("file",)), (START, START + DAY), 100
    whole = words_of(*asked)
    monkeypatch.setattr(cut_texts, "BATCH_BYTES", size)
    assert words_of(*asked) == whole


@pytest.mark.parametrize(
    ("module", "step"),
    [(counting, "tally"), (counting, "read_portions"), (word_lists, "write_stories")],
)
def test_a_failure_in_any_thread_fails_the_refresh(shared_clickhouse, monkeypatch, module, step):
    def fail(*_):
        raise ServiceAwayError("ClickHouse", "away")

    bench = Bench(shared_clickhouse)
    buckets = bench.write(imported([post(START + n * DAY, "咖啡，地铁", n) for n in range(3)]))
    monkeypatch.setattr(module, step, fail)
    with pytest.raises(ServiceAwayError):
        refresh_words_and_stories(bench.generation, "all", buckets, (), 1)


@pytest.mark.parametrize("length", [0, 1, 127, 128, 20_000])
def test_arrays_of_any_length_are_read_whole(plain, length):
    sql = f"SELECT CAST(range({length}), 'Array(UInt32)'), '咖啡', [number] FROM numbers(2)"
    rows = read_arrays(plain.database, sql, ("<u4", "u1", "<u8"))
    assert [(a.tolist(), b.tobytes().decode(), c.tolist()) for a, b, c in rows] == [
        (list(range(length)), "咖啡", [number]) for number in range(2)
    ]


@pytest.fixture(scope="module")
def eventful(shared_clickhouse):
    return Bench(shared_clickhouse).feed(imported(events()[0]))


def stories_on(bench, span):
    return stories.stories_of(counting.Counter(bench.generation, Selection()), span, 20)


def test_each_event_is_one_story_with_its_timeline(eventful):
    found, (_, ids) = stories_on(eventful, (THIRD, THIRD + DAY)), events()
    assert list(map(set, found.ids)) == [ids["fire"], ids["boxer"]]
    fire, boxer = found.stories
    assert {"仓库", "起火", "消防员"} <= set(fire.words)
    assert boxer.words[0] == "邹市明"
    assert [(tag.hashtag, tag.began_at, tag.documents) for tag in fire.hashtags] == [
        ("消防员救出被困者", THIRD + 9 * HOUR + 1, 20),
        ("城东仓库起火", THIRD - 2 * HOUR, 20),
    ]
    assert fire.first.text == "#城东仓库起火# 好像有火光"
    assert (fire.peak_at, fire.peak_documents) == (THIRD + 9 * HOUR, 40)
    assert fire.typical.id in ids["fire"]
    ((polarity, fear),) = eventful.select(
        f"SELECT avg(polarity), avg(fear) FROM documents WHERE id IN {tuple(ids['fire'])}"
    )
    assert (fire.polarity, fire.shares[3]) == pytest.approx((polarity, fear), abs=1e-6)
    assert eventful.select("SELECT place, words, documents, first_at FROM stories") == [
        (place, story.words, story.documents, story.first.posted_at)
        for place, story in enumerate(found.stories, 1)
    ]


def test_a_range_with_too_much_in_it_is_narrowed_to_its_end(eventful, monkeypatch):
    monkeypatch.setattr(stories, "MOST_BYTES", 70_000)
    found = stories_on(eventful, (START, THIRD + DAY))
    assert found.narrowed
    assert START + DAY < found.span[0] <= THIRD
    assert events()[1]["boxer"] in map(set, found.ids)


def test_a_campaign_tag_is_ranked_but_neither_it_nor_its_words_rise(eventful):
    asked = eventful.generation, Selection(), (THIRD, THIRD + DAY), 100
    tags, words = words_of(*asked, "hashtag"), words_of(*asked)
    assert [hot.word for hot in tags.top[:2]] == ["曝邹市明重返赛场", CAMPAIGN]
    assert [hot.word for hot in tags.rising] == [
        "曝邹市明重返赛场",
        "消防员救出被困者",
        "城东仓库起火",
    ]
    assert "扶持" not in [hot.word for hot in words.top + words.rising]


def test_phrases_and_stories_do_not_depend_on_order_or_batching(eventful, shared_clickhouse):
    rows, bench = events()[0], Bench(shared_clickhouse)
    random.Random(1).shuffle(rows)
    bench.feed(imported(rows[:700])).feed(imported(rows[600:]))
    assert mismatches(eventful.snapshot(), bench.snapshot()) == []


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
