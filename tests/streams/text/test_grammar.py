"""Which words can be read aloud alone."""

import pytest

from schemas.settings.vocabulary import Vocabulary
from streams.text.grammar import is_exclamation, is_readable
from streams.text.words import segmenter_for

FUNCTION_WORDS = "还要 怎么 倘若 某种 沿着 哪家 似的 务必 私自 另一边 就行了"
SCRAPS = "地被 能判 可罚 违不 说特 这群 之旅 只想 刷到 晒出 换个 入狱后 不愿 一个人 涨过"
LONE_CHARACTERS = "的 里 人 做"
NAMES = "邹市明 于东来 胖东来 何炅 郁某 那英 向鹏 任嘉伦 比亚迪 都江堰 七夕 中秋 招商蛇口 deepseek"
COINAGES = "摆烂 甩锅 对线 塌房 粉丝见面会 储能 未成年 前女友 被困 不正当竞争 无糖 视后"
FEELINGS = "太离谱 很帅 太狠 可怕 了不起 不满 恶心 哭 惨"
MISFILED = "真相 首相 少年 暂停 反对 零部件 太太"


@pytest.mark.parametrize("words", [FUNCTION_WORDS, SCRAPS, LONE_CHARACTERS])
def test_function_words_and_scraps_are_not_readable(words):
    assert list(filter(is_readable, words.split())) == []


@pytest.mark.parametrize("words", [NAMES, COINAGES, FEELINGS, MISFILED])
def test_words_of_substance_are_readable(words):
    assert list(filter(is_readable, words.split())) == words.split()


def test_an_exclamation_shows_a_feeling_but_is_no_term():
    words = ["哎呀", "呜呜呜", "天呐"]
    assert all(map(is_exclamation, words))
    assert not any(map(segmenter_for(Vocabulary()).is_term, words))
    assert not any(map(is_exclamation, ["到底", "能判", "天空"]))
