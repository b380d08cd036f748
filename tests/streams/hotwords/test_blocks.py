"""Words in blocks, on the real engine. Blocks are made tiny, so that a day is crowded."""

import random
from itertools import pairwise

import numpy as np
import pytest

from benchmarks.snapshot import mismatches
from benchmarks.word_blocks import from_text
from schemas.settings.watches import Watch
from streams.events.refresh import refresh_words_and_stories
from streams.hotwords import counter, shelf, tree
from streams.hotwords.counter import Counter
from streams.hotwords.counting import count_blocks
from streams.hotwords.lists import words_of
from streams.hotwords.tally import tally
from streams.hotwords.tree import Buckets, tree_of, unsettled
from streams.store import sweeping
from streams.watches.selection import Selection
from tests.streams.hotwords.test_phrases import about
from tests.support.bench import Bench, imported
from tests.support.invented import DAY, HOUR, START, post
from tests.support.texts import NOUNS, chatter

TODAY = START, START + DAY


def chatting(count, span, seed=0):
    chance = random.Random(seed)
    times = sorted(chance.randrange(*span) for _ in range(count))
    return [
        post(time, f"#{chance.choice(NOUNS)}# {chatter(chance)}", seed * 1000 + serial)
        for serial, time in enumerate(times)
    ]


def feed(bench, *pages):
    refresh_words_and_stories(bench.generation, bench.changes(bench.write(*pages)))
    return bench


def table(counted):
    return {
        (unit, term): measures
        for unit, counts in counted.units.items()
        for term, *measures in zip(
            counts.terms, *(m.tolist() for m in counts.measures), strict=True
        )
    }


@pytest.fixture
def crowded(monkeypatch):
    monkeypatch.setattr(tree, "BLOCK_BYTES", 3000)  # about 27 posts
    monkeypatch.setattr(tree, "SAMPLE_BYTES", 2000)


@pytest.fixture
def tallied(monkeypatch):
    """The number of documents in each count of text."""
    sizes = []

    def counting(texts, *more, **options):
        sizes.append(len(texts))
        return tally(texts, *more, **options)

    monkeypatch.setattr(shelf, "tally", counting)
    return sizes


def test_a_crowded_day_counts_each_post_once_and_then_only_its_newest(
    shared_clickhouse, crowded, tallied
):
    rows = chatting(300, (START + 22 * HOUR, START + DAY))
    bench = feed(Bench(shared_clickhouse), imported(rows[:-2]))
    assert sum(tallied) == 298
    tallied.clear()
    feed(bench, imported(rows[-2:]))
    assert 2 <= sum(tallied) < 30

    tallied.clear()
    for span in TODAY, (START + 22 * HOUR, START + 23 * HOUR), (START + 80_000, START + 84_001):
        found = Counter(bench.generation, Selection()).count(span)
        assert table(found) == table(from_text(bench.generation, Selection(), span))
    assert not tallied


@pytest.mark.long
def test_crowded_days_do_not_depend_on_the_order_of_arrival(shared_clickhouse, crowded):
    rows = chatting(150, (START - 3 * HOUR, START + 3 * HOUR))
    rows += chatting(40, (START + HOUR, START + HOUR + 1), 1)  # more than a block in one second
    rows += [post(START + 600 * n, text, 2000 + n) for n, text in enumerate(about("邹市明") * 2)]
    watches = Watch(name="coffee", any=("咖啡",)), Watch(name="boxer", any=("邹市明",))
    at_once = feed(Bench(shared_clickhouse, watches=watches), imported(rows))
    random.Random(0).shuffle(rows)
    stepwise = Bench(shared_clickhouse, watches=watches)
    for first, end in pairwise((0, 20, 205, None)):
        feed(stepwise, imported(rows[first:end]))
    assert mismatches(at_once.snapshot(), stepwise.snapshot()) == []
    found = Counter(stepwise.generation, Selection("coffee")).count(TODAY)
    assert table(found) == table(from_text(stepwise.generation, Selection("coffee"), TODAY))


def test_the_word_agent_counts_only_the_newest_day_after_the_counting_agent(
    shared_clickhouse, tallied
):
    bench = Bench(shared_clickhouse, watches=(Watch(name="coffee", any=("咖啡",)),))
    rows = chatting(40, (START - 2 * DAY, START)) + chatting(9, (START + DAY - 300, START + DAY), 1)
    changes = bench.changes(bench.write(imported(rows)))
    count_blocks(bench.generation, changes)
    refresh_words_and_stories(bench.generation, changes[:1])
    assert tallied[4:] == [9]
    assert sum(tallied) == len(rows) + sum("咖啡" in row["text"] for row in rows[:40])


def test_an_hour_has_the_phrases_of_its_day(shared_clickhouse):
    rows = [post(START + n * HOUR, text, n) for n, text in enumerate(about("邹市明"))]
    bench = feed(Bench(shared_clickhouse), imported(rows))
    sql = (
        "SELECT count() FROM hot_words WHERE span = 'hour' AND ranking = 'top' AND word = '邹市明'"
    )
    assert bench.select(sql) == [(len(rows),)]


def test_a_large_filter_is_picked_out_of_its_watchs_blocks(
    shared_clickhouse, crowded, tallied, monkeypatch
):
    ours, theirs = (
        chatting(150, (START - 2 * DAY, START + DAY)),
        chatting(60, (START - DAY, START + DAY), 1),
    )
    bench = feed(Bench(shared_clickhouse), imported(ours, "ours"), imported(theirs, "theirs"))
    asked = bench.generation, Selection(sources=("ours",)), TODAY, 100
    afresh = words_of(*asked)
    tallied.clear()
    monkeypatch.setattr(counter, "MOST_COUNTED_BYTES", 0)
    assert words_of(*asked) == afresh
    assert afresh.rising
    assert not tallied


@pytest.mark.long
def test_a_sweep_drops_the_blocks_that_a_day_no_longer_uses(shared_clickhouse, crowded, tallied):
    def holding(word):
        return bench.database.value(f"SELECT count() FROM word_blocks WHERE block LIKE '%{word}%'")

    gone = [
        row | {"text": f"{row['text']}，海豚"} for row in chatting(90, (START, START + HOUR), 1)
    ]
    bench = feed(Bench(shared_clickhouse), imported(chatting(10, TODAY) + gone))
    bench.database.run(f"SYSTEM START MERGES {bench.database.name}.copies")
    bench.database.run(
        "ALTER TABLE copies DELETE WHERE position(content.text, '海豚') SETTINGS mutations_sync = 2"
    )
    refresh_words_and_stories(bench.generation, bench.changes(range(START, START + HOUR, 300)))
    sweeping.merge(bench.database, "word_blocks")
    assert holding("海豚")
    sweeping.drop_stale_word_blocks(bench.database)
    assert not holding("海豚")
    tallied.clear()
    assert Counter(bench.generation, Selection()).count((START, START + 23 * HOUR)).documents
    assert not tallied


def test_whatever_a_change_does_to_an_hours_blocks_it_is_told(crowded):
    def buckets(sizes):
        starts = np.array(sorted(start for start in sizes if sizes[start]), np.int64)
        own = np.array([sizes[start] for start in starts], np.int64)
        return Buckets(starts, own, (starts * 7919 + own).astype(np.uint64))

    def blocks(sizes, hour):
        cover = tree_of((0, DAY), buckets(sizes)).cover((hour, hour + HOUR))
        return [node.fingerprint for node in cover]

    chance = random.Random(0)
    for _ in range(200):
        starts = range(0, chance.choice([2, 7, 24]) * HOUR, 300)
        before = {start: chance.choice([50, 200, 900]) for start in chance.sample(starts, 20)}
        change = {start: chance.choice([0, 100, 4000]) for start in chance.sample(starts, 2)}
        after = before | change
        told = {start // HOUR for start in unsettled((0, DAY), buckets(after), change)}
        for hour in {start // HOUR for start in after if after[start]} - told:
            assert blocks(before, hour * HOUR) == blocks(after, hour * HOUR)
