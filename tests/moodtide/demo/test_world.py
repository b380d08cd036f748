import re
from collections import Counter
from functools import cache
from itertools import pairwise
from statistics import mean

import pytest
import rjieba

from moodtide.demo.story import load_story
from moodtide.demo.world import World

MIDNIGHT = 1_790_006_400  # in Asia/Shanghai
HOUR = 3600

at_any_time_of_day = pytest.mark.parametrize("now", [MIDNIGHT + h * HOUR for h in (4, 12, 18)])
world_at = cache(World)


def about_the_phone(now, start, end):
    """The posts between two hours, counted from `now`."""
    return [
        post
        for post in world_at(now).posts
        if post.mentions("南柯") and start * HOUR <= post.posted_at - now < end * HOUR
    ]


def test_every_slot_is_used_and_every_reference_has_a_slot():
    story = load_story()
    fragments = " ".join(text for slot in story.slots.values() for text in slot)
    used = {*re.findall(r"\{([^{}|]*)\}", fragments), *(strand.slot for strand in story.strands)}
    assert used == set(story.slots)


def test_the_world_is_the_same_however_time_is_stepped():
    stepped, leapt = World(MIDNIGHT), World(MIDNIGHT)
    for second in range(601):
        stepped.advance(MIDNIGHT + second)
    leapt.advance(MIDNIGHT + 600)
    assert (stepped.posts, stepped.articles) == (leapt.posts, leapt.articles)
    assert 300 <= sum(post.posted_at > MIDNIGHT for post in leapt.posts) <= 600
    assert MIDNIGHT < leapt.articles[-1].posted_at <= MIDNIGHT + 600


@at_any_time_of_day
def test_history_is_six_days_of_distinct_posts_in_order(now):
    posts = world_at(now).posts
    assert 6000 <= len(posts) <= 8000
    assert len({post.text for post in posts}) > 0.98 * len(posts)
    assert posts[0].posted_at == now - 144 * HOUR
    assert now - HOUR < posts[-1].posted_at <= now
    assert all(older.mid < newer.mid for older, newer in pairwise(posts))


@at_any_time_of_day
def test_quiet_days_have_a_rhythm_and_the_incident_is_busy(now):
    quiet = Counter((p.posted_at - MIDNIGHT) // HOUR % 24 for p in about_the_phone(now, -144, -24))
    assert 25 <= mean(quiet[hour] for hour in range(9, 22)) / 5 <= 40
    assert quiet[4] < quiet[20] / 3
    assert all(len(about_the_phone(now, hour, hour + 1)) >= 60 for hour in range(-15, -3))


@pytest.mark.parametrize("word", ["电池", "过热", "发烫", "鼓包", "冒烟", "召回"])
def test_the_incident_brings_words_that_the_dictionary_keeps_whole(word):
    def uses(start, end):
        posts = about_the_phone(MIDNIGHT, start, end)
        return sum(word in rjieba.cut(post.text) for post in posts if word in post.text)

    assert uses(-24, 0) > max(100, 20 * uses(-48, -24))
