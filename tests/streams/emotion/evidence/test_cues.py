"""Cues, their places and salience, with scorers whose every push the test knows."""

import numpy as np
import pytest

from schemas.settings.vocabulary import Vocabulary
from streams.emotion.evidence.cue_places import cue_places
from streams.emotion.evidence.cues import cues_of
from streams.emotion.evidence.salience import one_a_voice, salience_of
from streams.emotion.evidence.typical_cues import Feature, features_of
from streams.emotion.scoring.scorer import Score
from streams.text.batch import CutText
from streams.text.words import segmenter_for

SEGMENTER = segmenter_for(Vocabulary())


class Pushing:
    def __init__(self, pushes, knows_emotions=True):
        self.knows_emotions = knows_emotions
        self._pushes = pushes

    def pushes(self, texts, emotions):
        return [np.array([self._pushes.get(sign, 0.0) for sign in text]) for text in texts]

    def score(self, texts):
        return [Score(None, None, self._pushes.get(text, 1000)) for text in texts]


@pytest.mark.parametrize(
    ("text", "pushes", "cues"),
    [
        ("客服敷衍，产品垃圾", {"敷": 1, "垃": 1, "圾": 1, "客": 0.4}, ["垃圾", "敷衍"]),
        ("我不满意", {"不": 3, "满": -1}, ["不满意"]),
        ("真的很失望", {"很": 1, "失": 1}, ["很失望"]),
        ("非常失望", {"非": -0.1, "失": 1}, ["失望"]),
        ("不，失望", {"不": 3, "失": 1}, ["失望"]),
        ("很[怒]啊", {"很": 1, "怒": 1}, ["[怒]"]),
        ("一家人👨‍👩‍👧", {"👩": 1}, ["👨‍👩‍👧"]),
        ("好自己，平安", {"好": 1, "自": 9, "平": 9}, ["平安"]),
        ("你们的这种垃圾", {"你": 9, "的": 9, "种": 9, "垃": 1}, ["垃圾"]),
        ("垃圾，垃圾，骗子", {"垃": 1, "骗": 1.5}, ["骗子", "垃圾"]),
        ("İstanbul 垃圾", {"垃": 1}, ["垃圾"]),
        ("到底怎么还要涨价", {"到": 9, "怎": 9, "还": 9, "涨": 1}, ["涨价"]),
        ("这能判几年，太离谱", {"能": 9, "判": 9, "年": 9, "太": 1, "离": 1}, ["太离谱"]),
        ("我不害怕，呜呜", {"不": 1, "害": 1, "呜": 0.5}, ["不害怕", "呜呜"]),
        ("又上热搜，哭", {"热": 9, "搜": 9, "哭": 1}, ["哭"]),
        ("今天开会", {"开": -1}, []),
        ("", {}, []),
    ],
)
def test_cues_are_the_words_that_pushed_most(text, pushes, cues):
    assert cues_of(Pushing(pushes), SEGMENTER, [text], ["anger"]) == [cues]


def test_a_polarity_only_scorer_has_cues_too():
    scorer = Pushing({"失望": -8000, "漂亮": 9000}, knows_emotions=False)
    found = cues_of(scorer, SEGMENTER, ["外观漂亮，质量失望"] * 2, ["negative", "positive"])
    assert found == [["失望"], ["漂亮"]]


@pytest.mark.parametrize(
    ("text", "cues", "marked"),
    [
        ("太開心了[哈哈]", ["太开心", "[哈哈]"], "«太開心»了«[哈哈]»"),
        ("等等……ＴＭＤ，㍿真噁心", ["TMD", "恶心"], "等等……«ＴＭＤ»，㍿真«噁心»"),
        ("#垃圾# @垃圾 垃圾\n\n垃圾", ["垃圾"], "#垃圾# @垃圾 «垃圾»\n\n«垃圾»"),
        ("垃圾//@某人:垃圾", ["垃圾"], "«垃圾»//@某人:垃圾"),
        ("转发微博//@某人:垃圾", ["垃圾"], "转发微博//@某人:«垃圾»"),
        ("哭声，想 哭", ["哭"], "哭声，想 «哭»"),
        ("😀垃\u200b圾 cafe\u0301", ["垃圾", "café"], "😀«垃\u200b圾» «cafe\u0301»"),
        ("不满意，满意", ["满意", "不满意"], "«不满意»，«满意»"),
        ("標題裡沒有", ["垃圾"], "標題裡沒有"),
        ("", ["垃圾"], ""),
    ],
)
def test_cues_are_found_in_the_text_as_written(text, cues, marked):
    for start, end in reversed(cue_places(text, cues)):
        text = f"{text[:start]}«{text[start:end]}»{text[end:]}"
    assert text == marked


def test_a_feature_is_common_in_its_emotion_and_rare_in_the_others():
    cues = {
        "anger": [["为什么", "垃圾"]] * 2 + [["为什么", "偶然"], ["无耻"]],
        "surprise": [["为什么"]] * 6,
        "neutral": [["通报"]] * 2,
    }
    rows = [{"emotion": e, "polarity": 0, "cues": one} for e in cues for one in cues[e]]
    assert features_of(rows).best(5) == [
        Feature("anger", "垃圾", 2, 0.5),
        Feature("anger", "为什么", 3, 0.75),
        Feature("surprise", "为什么", 6, 1),
    ]


def test_a_share_is_of_all_the_posts_that_were_read():
    cues = [["垃圾"], ["垃圾"], [], [], None]
    rows = [{"emotion": "anger", "polarity": -1, "cues": one} for one in cues]
    rows.append({"emotion": None, "polarity": None, "cues": []})
    assert features_of(rows).best(5) == [Feature("anger", "垃圾", 2, 0.5)]


def test_the_forms_of_a_cue_are_one_feature():
    cues = [["太可怕", "可怕"], ["好可怕"], ["不可怕"], ["啊啊啊"], ["啊啊啊啊"], *[["太平洋"]] * 2]
    found = features_of({"emotion": "fear", "polarity": 0, "cues": one} for one in cues).best(5)
    assert {one.cue: one.documents for one in found} == {"可怕": 2, "啊啊": 2, "太平洋": 2}


@pytest.mark.parametrize(
    ("shares", "polarity", "spread", "salience"),
    [
        ((0, 10000, 0, 0, 0, 0), -10000, 0, 1),
        ((0, 10000, 0, 0, 0, 0), -10000, 999, 4),
        ((5000, 5000, 0, 0, 0, 0), 0, 0, 0.5),
        ((0, 0, 0, 0, 5000, 5000), 0, 0, 0.25),
        ((0, 0, 0, 0, 0, 10000), 0, 999, 0),
        (None, -6000, 9, 0.96),
    ],
)
def test_salience_grows_with_feeling_sureness_and_spread(shares, polarity, spread, salience):
    assert salience_of(Score(None, shares, polarity), spread) == salience


def test_a_voice_is_heard_once():
    long = "好难过，我看这位老人站在那里我好心疼"
    bodies = ["甲", "乙", "丙", "丁", long, f"{long}，孩子考那么好", "", "", "戊"]
    authors = [1, 1, 0, 0, 0, 0, 0, 0, 0]
    texts = [CutText("", body, (), who, False) for body, who in zip(bodies, authors, strict=True)]
    groups = np.array([0, 1, 2, 2, 4, 5, 6, 7, 8])
    assert list(one_a_voice(range(9), texts, groups)) == [0, 2, 4, 6, 8]
