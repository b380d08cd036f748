"""Which stories account for a move, on moods that the test sets."""

import numpy as np
import pytest

from schemas.settings.vocabulary import Vocabulary
from streams.emotion.series.estimator import Estimator
from streams.emotion.series.turns import Turn
from streams.events.clues import Clue
from streams.events.grouping import Grouping
from streams.events.moves import Move
from streams.events.phases import Related, Thread, best_words
from streams.events.story_facts import Documents, Draft
from streams.events.subjects import Subject, subjects_of
from streams.text.batch import CutText
from streams.text.words import segmenter_for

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
    found = subjects_of(
        [Draft(one, window) for one in groupings], [Move(t, (0, 2), Estimator()) for t in turns]
    )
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
    subject = Subject(
        Draft(grouping, window), Move(Turn("anger", "peak", 0.5, 0.3), (4, 8), None), 1
    )
    assert subject.best_post(texts(3)) == (5, "b")


def story_of(moods, fit):
    count = len(moods)
    window = Documents(np.ones(count, int), np.arange(count), np.arange(count), np.array(moods))
    return Draft(
        Grouping(9, [], np.arange(count), np.array(fit), np.zeros(count, bool), []), window
    )


@pytest.mark.parametrize("series", ["anger", "polarity", "volume"])
def test_an_angry_story_is_shown_by_an_angry_post_about_it_not_by_the_report(series):
    report, in_passing = [9999, *CALM[1:]], [999, *ANGRY[1:]]
    story = story_of([report, in_passing, ANGRY, CALM], fit=[5, 1, 3, 3])
    turn = Turn(series, "trough" if series == "polarity" else "peak", 0.5, 0.3)
    assert Subject(story, Move(turn, (0, 2), Estimator()), 1).best_post(texts(4)) == (1, 2)
    assert story.typical == (1, 2)


def test_a_calm_story_is_not_shown_by_its_one_angry_post():
    assert story_of([ANGRY, *[CALM] * 9], fit=[3, 4, *[3] * 8]).typical == (1, 1)


def test_a_subject_that_owns_no_word_is_named_by_those_of_its_posts():
    said = [CutText("", body, (), 0, False) for body in ("电池\t到底\t鼓包", "电池", "退款")]
    subject = Subject(story_of([ANGRY] * 3, [0] * 3), None, 1)
    named = subject.named(said, lambda own: best_words(own, segmenter_for(Vocabulary()), []))
    assert (subject.words, set(named.words)) == ([], {"电池", "鼓包", "退款"})


def test_a_post_about_the_subject_goes_before_an_angrier_one_that_mentions_it():
    said = [
        CutText("", "杭州\t面馆\t骚扰", (), 1, False),
        CutText("", "杭州\t酒局\t榜单", list("abcdefg"), 2, False),
        CutText("", "这种\t酒局\t恶心", ["杭州酒局"], 3, False),
    ]
    moods = np.array([[9, *ANGRY[1:]], [9, *ANGRY[1:]], ANGRY])
    move = Move(Turn("anger", "peak", 0.5, 0.3), (0, 2), Estimator())
    thread = Thread(move, ["杭州", "酒局"], True, ["杭州酒局"])
    assert Related("during", [thread], said, moods, np.zeros(3, int)).posts(3) == [2, 0, 1]


@pytest.mark.parametrize(("afraid", "others"), [(0, [1, 0]), (1, []), (10, [])])
def test_only_where_the_emotion_leads_no_post_do_those_with_most_of_it_stand_in(afraid, others):
    uneasy = [0, 1, 1, -6000, 0, 3500, 0, 2500, 0, 4000]
    moods = np.array([ANGRY, uneasy, *[[0, 1, 1, -9000, 0, 0, 0, 9000, 0, 1000]] * afraid])
    thread = Thread(Move(Turn("fear", "peak", 0.05, 0.03), (0, 2), Estimator()), [], leads=True)
    related = Related("during", [thread], texts(len(moods)), moods, np.zeros(len(moods), int))
    assert related.posts(20) == [*range(2, 2 + afraid), *others]
