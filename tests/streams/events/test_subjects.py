"""Which stories account for a move, on moods that the test sets."""

import numpy as np
import pytest

from streams.emotion.series.turns import Turn
from streams.events.clues import Clue
from streams.events.grouping import Grouping
from streams.events.moves import Move
from streams.events.phases import Related, Thread
from streams.events.story_facts import Documents, Draft
from streams.events.subjects import Subject, subjects_of
from streams.text.batch import CutText

ANGRY = [0, 1, 1, -10000, 0, 10000, 0, 0, 0, 0]
GLAD = [0, 1, 1, 10000, 10000, 0, 0, 0, 0, 0]
CALM = [0, 1, 1, 0, 0, 0, 0, 0, 0, 10000]
UNSCORED = [0] * 10
STORIES = {
    "usual": [ANGRY] * 12 + [CALM] * 48,
    "scandal": [ANGRY] * 18 + [UNSCORED] * 2,
    "wedding": [GLAD] * 20,
    "quarrel": [ANGRY] * 2,
}


def subjects(*turns):
    moods = np.array([mood for story in STORIES.values() for mood in story])
    names = np.array([name for name, story in STORIES.items() for _ in story], object)
    window = Documents(np.ones(len(moods), int), names, np.arange(len(moods)), moods)
    groupings = (Grouping(9, [], np.flatnonzero(names == n), None, None, []) for n in STORIES)
    found = subjects_of([Draft(one, window) for one in groupings], [Move(t, (0, 2)) for t in turns])
    return [(subject.story.ids[0], round(subject.share, 2)) for subject in found]


@pytest.mark.parametrize(
    ("turn", "expected"),
    [
        (Turn("anger", "peak", 0.32, 0.17), [("scandal", 0.9)]),
        (Turn("joy", "peak", 0.2, 0.15), [("wedding", 1)]),
        (Turn("polarity", "trough", -0.12, 0.12), [("scandal", 1), ("usual", 1)]),
        (Turn("volume", "peak", 102, 100), [("usual", 0.6), ("scandal", 0.2), ("wedding", 0.2)]),
        (Turn("fear", "peak", 0.2, 0.1), []),
    ],
)
def test_a_subject_carries_the_move_and_is_not_merely_large(turn, expected):
    assert sorted(subjects(turn)) == sorted(expected)


def test_each_rise_of_an_episode_has_its_own_subject():
    found = subjects(Turn("joy", "peak", 0.2, 0.15), Turn("anger", "peak", 0.32, 0.17))
    assert [name for name, _ in found] == ["wedding", "scandal"]


def test_a_name_ties_alone_and_everyday_words_only_together():
    lifts = {"手机壳": 50, "扔掉": 50, "赶紧": 50, "刺鼻": 50}
    clues = [Clue("word", word, 0, 9, lift) for word, lift in lifts.items()]
    subject = Subject(Draft(Grouping(9, clues, np.arange(10), None, None, [8] * 4), None), None, 1)
    ties = subject.ties(lambda word: True, ())
    assert ties == {"手机壳": 1, "扔掉": 0.5, "赶紧": 0.5, "刺鼻": 0.5}
    assert "手机壳" not in subject.ties(lambda word: True, {"手机壳"})


def texts(count):
    return [CutText("", f"word{n}", (), n + 1, False) for n in range(count)]


def test_a_story_is_told_by_a_post_from_no_later_than_its_turn():
    moods = np.array([ANGRY, ANGRY, [999, *ANGRY[1:]]])
    window = Documents(np.array([1, 5, 50]), np.array(list("abc"), object), np.arange(3), moods)
    grouping = Grouping(9, [], np.arange(3), np.ones(3, bool), np.array([1, 2, 3]), [])
    subject = Subject(Draft(grouping, window), Move(None, (4, 8)), 1)
    assert subject.best_post(texts(3)) == (5, "b")


@pytest.mark.parametrize(("afraid", "others"), [(1, [1, 0]), (10, [])])
def test_where_few_posts_are_led_by_the_emotion_those_with_most_of_it_follow(afraid, others):
    uneasy = [0, 1, 1, -6000, 0, 3500, 0, 2500, 0, 4000]
    moods = np.array([ANGRY, uneasy, *[[0, 1, 1, -9000, 0, 0, 0, 9000, 0, 1000]] * afraid])
    thread = Thread(Move(Turn("fear", "peak", 0.05, 0.03), (0, 2)), [], leads=True)
    related = Related("during", [thread], texts(len(moods)), moods, np.zeros(len(moods), int))
    assert related.posts(20) == [*range(2, 2 + afraid), *others]
