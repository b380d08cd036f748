import random

import numpy as np
import pytest

from schemas.settings.vocabulary import Entry, Vocabulary
from streams.hotwords.ranking import rising, without_pieces
from streams.text.runs import kinds_of
from tests.support.texts import NOUNS, counted, everyday, measure

FRAMES = [
    "曝{}恋情",
    "{}回应了",
    "今天{}来到现场",
    "我很喜欢{}",
    "{}说要复出",
    "记者采访{}的家人",
    "原来{}也在",
    "给{}加油",
    "没有想到{}会输",
]


def about(name):
    return [frame.format(name) for frame in FRAMES]


@pytest.mark.parametrize("name", ["邹市明", "王嘉尔", "谷爱凌", "桃黑黑", "郭麒麟"])
def test_a_name_that_the_dictionary_splits_is_mended_in_every_use(name):
    df = measure("df", about(name) + [f"#曝{name}恋情# {text}" for text in everyday(30)])
    assert df[name] == len(FRAMES) + 30
    assert [word for word in df if word != name and set(word) & set(name)] == []


def test_a_hashtag_that_all_repeat_is_no_evidence_for_a_phrase():
    df = measure("df", [f"#曝王嘉尔恋情# {text}" for text in everyday(40)])
    assert df.keys() - set(NOUNS) == {"恋情"}


def test_a_rare_guess_is_dropped_only_if_it_always_has_the_same_neighbour():
    assert "邹市" not in measure("df", ["给邹市明加油", "邹市明回应了"])
    assert measure("df", ["他又摆烂了", "今天摆烂一天"])["摆烂"] == 2


def test_a_guessed_name_that_stands_alone_is_kept():
    assert measure("df", [f"#星澜# {text}" for text in everyday(40)])["星澜"] == 40


def test_words_that_only_sometimes_meet_stay_apart():
    texts = about("咖啡钢琴") + [f"{noun}和咖啡" for noun in NOUNS]
    assert {"咖啡", "钢琴"} <= measure("df", texts).keys()


def test_a_phrase_keeps_its_negation():
    assert "不正当竞争" in measure(
        "df", [f"{a}不正当竞争{b}" for a, b in zip(NOUNS, NOUNS[::-1], strict=True)]
    )


def test_a_users_word_is_not_taken_into_a_phrase():
    vocabulary = Vocabulary(dictionary=(Entry("市明"),))
    assert "市明" in measure("df", about("邹市明"), vocabulary=vocabulary)


def test_a_phrase_is_compared_with_days_on_which_it_was_too_rare_to_be_found():
    def score(earlier):
        background = [counted(everyday(60, day) + earlier).history for day in range(5)]
        today = counted(everyday(60) + about("邹市明"))
        return {hot.word: hot.score for hot in rising(today, "word", background)}["邹市明"]

    rare = about("邹市明")[3:6]
    assert "邹市明" not in measure("df", rare)
    assert score(rare) < score([]) / 5


def test_no_listed_word_is_a_piece_of_another():
    ranked = ["七夕", "中国足协", "七夕节", "足协", "ai", "openai", "中国"]
    assert list(without_pieces(ranked, str)) == ["七夕", "中国足协", "ai", "openai"]


@pytest.mark.parametrize(
    "texts", [[], [""], ["的"], ["😀", "a"], ["哈" * 70_000], ["x" * 200, "𠮷野家"]]
)
def test_odd_texts_are_counted(texts):
    assert counted(texts).documents == len(texts)


def test_hashes_that_differ_only_in_their_low_bits_are_told_apart():
    chance = random.Random(0)
    hashes = np.array(
        [chance.choice([0, 1 << 63]) + chance.randrange(50) for _ in range(500)], "u8"
    )
    _, firsts, kinds = np.unique(hashes, return_index=True, return_inverse=True)
    assert [one.tolist() for one in kinds_of(hashes)] == [kinds.tolist(), firsts.tolist()]
