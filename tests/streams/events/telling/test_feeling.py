import random

import numpy as np

from streams.core.labels import EMOTIONS, SCALE
from streams.emotion.scoring.scorer import SIGNS, Score
from streams.emotion.series.estimator import Estimator
from streams.emotion.series.totals import NO_DOCUMENTS, totals_of
from streams.events.telling.examples import Contender, best_example
from streams.events.telling.feeling import (
    Feeling,
    leading_emotion,
    mood_of,
    readings_of,
    whose_mood,
)

ESTIMATOR = Estimator()
USUAL = {"joy": 300, "anger": 150, "sadness": 100, "neutral": 450}


def totals(**counts):
    scores = [
        Score(name, tuple(SCALE * (one == name) for one in EMOTIONS), SCALE * SIGNS[name])
        for name, count in counts.items()
        for _ in range(count)
    ]
    return totals_of(scores, ESTIMATOR.correction).sum(axis=0)


def feeling(voices=np.inf, **counts):
    mood = mood_of(ESTIMATOR.estimate(totals(**counts), voices))
    return Feeling(mood, mood_of(ESTIMATOR.estimate(totals(**USUAL))))


def test_posts_drawn_from_the_usual_mood_are_seldom_called_unusual():
    chance = random.Random(1)
    draws = (chance.choices(list(USUAL), list(USUAL.values()), k=20) for _ in range(200))
    claims = [feeling(**{name: draw.count(name) for name in USUAL}).unusual for draw in draws]
    assert sum(map(bool, claims)) <= 10
    angry = feeling(anger=14, neutral=6)
    assert (angry.unusual, angry.lacking) == (["anger"], ["joy"])


def test_one_text_copied_many_times_is_no_surer_than_one_post():
    assert feeling(anger=200, neutral=10).unusual == ["anger"]
    assert feeling(readings_of(210, 11, 200), anger=200, neutral=10).unusual == []


def test_two_emotions_that_are_close_are_both_named_and_a_small_one_is_not():
    assert feeling(joy=11, anger=10, neutral=9).strongest == ["joy", "anger"]
    assert feeling(joy=70, anger=10, neutral=20).strongest == ["joy"]
    calm = feeling(fear=2, neutral=48)
    assert (calm.strongest, leading_emotion(calm.mood, totals(fear=2, neutral=48))) == ([], "fear")
    assert leading_emotion(mood_of(ESTIMATOR.estimate(NO_DOCUMENTS)), NO_DOCUMENTS) is None


def test_the_mood_is_that_of_the_news_only_where_people_hardly_spoke():
    news = totals(neutral=50)
    assert whose_mood(news + totals(anger=8), totals(anger=8))[0] == "personal"
    kind, heard = whose_mood(news + totals(anger=2), totals(anger=2))
    assert (kind, heard.tolist()) == ("news", news.tolist())


def test_an_example_has_the_emotion_and_speaks_of_the_event_in_its_own_words():
    elsewhere = Contender("#青禾充电宝爆炸# 今天的地铁又晚点，真是气死我了，太过分了", 0.99)
    unsure = Contender("青禾的充电宝爆炸了，不知道后面会怎么处理这件事情", 0.4)
    fitting = Contender("青禾的充电宝爆炸烧伤了人，到现在还不道歉，太过分了", 0.9)
    words = ["青禾", "充电宝", "爆炸"]
    assert best_example([elsewhere, unsure, fitting], words) == 2
    assert best_example([elsewhere, unsure], words) is None
