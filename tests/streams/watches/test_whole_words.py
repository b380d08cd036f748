from functools import partial

import pytest

from schemas.formats.folding import simplify
from schemas.matcher import Matcher, folded_text
from schemas.settings.facets import resolved
from schemas.settings.vocabulary import Entry, Vocabulary
from schemas.settings.watches import Watch
from streams.text.words import segmenter_for
from streams.watches.whole_words import is_whole


def matched(text, *watches, words=()):
    vocabulary = Vocabulary(dictionary=tuple(Entry(word) for word in words))
    matcher = Matcher(resolved(watches), partial(is_whole, segmenter_for(vocabulary)))
    return matcher.match(folded_text(simplify(text)), "personal")


def whole(*phrases, **rule):
    return Watch(name="mine", any=phrases, whole_words=True, **rule)


@pytest.mark.parametrize(
    ("phrase", "text", "expected"),
    [
        ("小米", "早上喝了小米粥", False),
        ("小米", "早上喝了小\u200b米粥", False),
        ("小米", "小米", True),
        ("小米", "新买的小米手機", True),
        ("小米", "小米汽车交付了", True),
        ("小米", "#小米发布会#", True),
        ("小米", "喝着小米粥看小米发布会", True),
        ("小米SU7", "试驾小米 su7", True),
        ("京东", "在南京东路偶遇", False),
        ("美的", "一个完美的故事", False),
        ("美的", "美的空调", True),
        ("人大", "世界机器人大会", False),
        ("苹果", "苹果公司发布财报", True),
        ("苹果", "苹果醋", False),
        ("手机", "智能手机", True),
        ("上海", "登陆上海证券交易所", True),
        ("手机壳", "去买手机壳", True),
        ("宇树", "宇树上市", True),
        ("谷爱凌", "曝谷爱凌恋情", True),
        ("周深", "预计本周深圳多雨", False),
        ("ས་ཡོམ", "地震ས་ཡོམ་ཆེན་པོ།", True),
    ],
)
def test_a_phrase_is_lost_only_to_a_word_of_the_dictionary(phrase, text, expected):
    assert bool(matched(text, whole(phrase))) is expected


def test_a_longer_phrase_is_not_hidden_by_a_shorter_one():
    assert matched("喝了小米粥", whole("小米", "小米粥")) == ["mine"]


def test_none_takes_whole_words_too():
    watch = whole("早餐", none=("小米",))
    assert [matched(text, watch) for text in ("早餐是小米粥", "早餐后买小米")] == [["mine"], []]


def test_a_users_word_takes_the_phrase():
    text, watch = "青禾糕真好吃", whole("青禾")
    assert (matched(text, watch), matched(text, watch, words=["青禾糕"])) == (["mine"], [])


def test_a_facet_and_its_parent_each_keep_their_own_setting():
    watches = whole("小米"), Watch(name="money", within="mine", any=("赔偿",))
    assert matched("小米付了赔偿金", *watches) == ["mine", "money"]
    assert matched("小米粥店付了赔偿金", *watches) == []


def test_a_text_without_the_phrase_is_never_cut():
    asked = []
    matcher = Matcher([whole("小米")], lambda *place: asked.append(place))
    matcher.match(folded_text("今天喝了粥"), "personal")
    matcher.match(folded_text("喝小米粥"), "personal")
    assert asked == [("喝小米粥", 1, 3)]
