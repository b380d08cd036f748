"""Stories, and the words of their events, on the real engine."""

import random

import pytest

from benchmarks.snapshot import mismatches
from streams.emotion.series.counting import count_sets
from streams.emotion.series.stored_estimators import estimator_of
from streams.events import stories
from streams.hotwords import counter as counting
from streams.hotwords.lists import words_of
from streams.watches.selection import Selection
from streams.watches.sets import Sets
from tests.support.bench import Bench, imported
from tests.support.events import CAMPAIGN, THIRD, events
from tests.support.invented import DAY, HOUR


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
    estimator, day = estimator_of(eventful.generation, "all"), (THIRD, THIRD + DAY)
    sets = Sets.by(f"id IN {list(ids['fire'])}", Selection(), day)
    counted, _ = count_sets(eventful.database, estimator.correction, sets)
    expected = estimator.means(counted.totals[-1])
    assert [fire.polarity, *fire.shares] == pytest.approx(expected, abs=1e-6)
    assert eventful.select("SELECT place, words, documents, first_at FROM stories") == [
        (place, story.words, story.documents, story.first.posted_at)
        for place, story in enumerate(found.stories, 1)
    ]


def test_a_range_with_too_much_in_it_is_sampled_from_end_to_end(eventful, monkeypatch):
    span, ids = (THIRD, THIRD + DAY), events()[1]
    whole = stories_on(eventful, span)
    monkeypatch.setattr(stories, "MOST_BYTES", 40_000)
    found = stories_on(eventful, span)
    assert (whole.one_in, found.one_in, found.span) == (1, 2, span)
    assert found == stories_on(eventful, span)
    assert found.documents == pytest.approx(whole.documents, rel=0.15)
    for story, some, name in zip(found.stories, found.ids, ("fire", "boxer"), strict=True):
        assert set(some) < ids[name]
        assert story.documents == 2 * len(some) == pytest.approx(len(ids[name]), rel=0.3)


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


@pytest.mark.long
def test_phrases_and_stories_do_not_depend_on_order_or_batching(eventful, shared_clickhouse):
    rows, bench = events()[0], Bench(shared_clickhouse)
    random.Random(1).shuffle(rows)
    bench.feed(imported(rows[:700])).feed(imported(rows[600:]))
    assert mismatches(eventful.snapshot(), bench.snapshot()) == []
