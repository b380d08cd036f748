import pytest

from schemas.formats.folding import simplify
from schemas.matcher import Matcher, folded_text
from schemas.settings.watches import Watch


def matches(text, document_kind="personal", **rule):
    found = Matcher([Watch(name="mine", **rule)]).match(folded_text(simplify(text)), document_kind)
    assert found in ([], ["mine"])
    return "mine" in found


@pytest.mark.parametrize(
    ("phrase", "text", "expected"),
    [
        ("手机", "新手机到了", True),
        ("手机", "新手機到了", True),
        ("手機", "新手机到了", True),
        ("手机", "新手\u200b机到了", True),
        ("手机", "手 机", False),
        (" 手机 ", "新手机", True),
        ("iPhone", "ＩＰＨＯＮＥ１７", True),
        ("AI", "ai芯片", True),
        ("AI", "𝐀𝐈 2", True),
        ("AI", "he said", False),
        ("AI", "air", False),
        ("Model Y", "model\u3000 y降价", True),
        ("Model Y", "Model You", False),
        ("*ST某某", "*st某某跌停", True),
        ("C++", "学c++11", True),
        ("a.b", "axb", False),
        ("(", "（注）", True),
        ("#新馆#", "#新馆开放#", False),
        ("❤\ufe0f", "爱你❤", True),
        ("手机", "新手\u202c机", True),
        ("caf", "café", False),
        ("Café", "CAFE\u0301", True),
        ("café", "cafés", False),
        ("élan", "mélange, bélan", False),
        ("мир", "мираж", False),
        ("5G", "5g手机", True),
        ("5G", "白芍15g，盐2.5g", False),
        ("315", "向12315投诉", False),
        ("iPhone 1", "iPhone 17", False),
        ("SU7", "su7ultra", True),
        ("Model Y", "ModelY", True),
        ("iPhone18", "iPhone 18", True),
        ("小米SU7", "小米 SU 7", True),
        ("小米SU7", "小 米SU7", False),
        ("Model Y", "Model\nY", False),
        ("Model\nY", "Model Y", True),
        ("a\\ b", "a\\b", True),
        ("Lay's", "LAY’S薯片", True),
        ("罗伯特·唐尼", "罗伯特•唐尼", True),
        ("AI", "看这里http://t.cn/A6x9Ai3", False),
        ("AI", "http://t.cn/A6x9Ai3 AI写的", True),
        ("jd.com", "https://item.jd.com/1", True),
        ("小米", "@小米公司 求解", True),
        ("小米", "好//@小米妈妈:好", False),
        ("小米", "回复@小米妈妈:好", False),
        ("小米", "好//@青禾:小米不错", True),
        ("@小米妈妈", "好//@小米妈妈:好", True),
    ],
)
def test_a_phrase_is_plain_text_in_any_spelling(phrase, text, expected):
    assert matches(text, any=(phrase,)) is expected


@pytest.mark.parametrize("padding", ["", "་", "།", "་། ", "\u0f0c"])
@pytest.mark.parametrize(
    ("phrase", "text", "expected"),
    [
        ("ས་ཡོམ", "བལ་ཡུལ་ས་ཡོམ་ཆེན་པོ།", True),
        ("ས་ཡོམ", "ས་ཡོམ", True),
        ("ས་ཡོམ", "地震ས་ཡོམ།Nepal", True),
        ("ས་ཡོམ", "ས\u0f0cཡོམ་་་", True),
        ("ས་ཡོམ", "ས་\u200bཡོམ", True),
        ("ས་ཡོམ", "ས་ ཡོམ", True),
        ("ས་ཡོམ", "ལུས་ཡོམ་ཡོམ", False),
        ("ས་ཡོམ", "ས། ཡོམ", False),
        ("ལུག", "ཆོས་ལུགས", False),
        ("མི", "མིང", False),
        ("ཁ", "ཁྱི", False),
        ("དག", "དགས", False),
        ("སློབ་གྲྭ", "སློབ་གྲྭའི་", True),
        ("སློབ་གྲྭ", "སློབ་གྲྭར་", True),
        ("བླ་མ", "བླ་མས་", True),
        ("བླ་མ", "བླ་མའིའོ།", True),
        ("བླ་མ", "བླ་མང་", False),
        ("ནམ་མཁའ", "ནམ་མཁའ།", True),
        ("ནམ་མཁའ", "ནམ་མཁའི་", True),
        ("ནམ་མཁའ", "ནམ་མཁར་", True),
        ("ནམ་མཁའ", "ནམ་མཁན་", False),
        ("གོང་ས", "༸གོང་ས་མཆོག", True),
        ("གྲོས་ཚོགས", "གྲོས་ཚོཊ་ཀྱི་", True),
        ("\u0f52་ས", "\u0f51\u0fb7་སར་", True),
    ],
)
def test_tibetan_matches_by_whole_syllables(phrase, padding, text, expected):
    assert matches(text, any=(phrase + padding,)) is expected


def test_tibetan_punctuation_alone_is_no_phrase():
    with pytest.raises(ValueError, match="a phrase is blank"):
        Watch(name="mine", any=("་།",))


@pytest.mark.parametrize(
    ("typed", "regular"),
    [
        ("དང\u0f0c།", "དང་།"),
        ("བོད་་\u0f0c་ཡིག", "བོད་ཡིག"),
        ("བོད་\u00a0 ཡིག", "བོད་ཡིག"),
        ("\u0f57\u0f73", "\u0f56\u0fb7\u0f71\u0f72"),
        ("ཀ\u0f74\u0f71", "ཀ\u0f71\u0f74"),
        ("ད\u0f7a\u0f7a", "དེ"),
        ("\u0f00", "ཨོཾ"),
        ("\u0f6aྒྱ", "རྒྱ"),
        ("བོ\u0f37ད", "བོད"),
        ("ཆོས་ལུཊ།", "ཆོས་ལུགས།"),
        ("ཊོན་ཊ་ཕཊ། ཚེས་ ༡༢ ཉིན། ཀ ཁ", "ཊོན་ཊ་ཕཊ། ཚེས་ ༡༢ ཉིན། ཀ ཁ"),
    ],
)
def test_tibetan_has_one_spelling(typed, regular):
    assert simplify(typed) == simplify(regular) == regular


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("手机电池发热", True),
        ("平板发热，电池鼓了", True),
        ("电池发热", False),
        ("手机电池", False),
        ("手机电池发热，转发抽奖", False),
    ],
)
def test_any_all_and_none_must_hold_together(text, expected):
    assert (
        matches(text, any=("手机", "平板"), all=("电池", "发热"), none=("抽奖", "广告")) is expected
    )


def test_none_alone_takes_everything_else():
    assert [matches(text, none=("抽奖",)) for text in ("", "手机", "抽奖")] == [True, True, False]


def test_a_watch_can_be_limited_to_a_kind():
    assert [matches("手机", kind, kind="news") for kind in ("news", "personal")] == [True, False]


def test_a_limit_to_sources_is_left_to_the_store():
    assert matches("手机", sources=("daily",))


def test_a_text_can_be_in_several_watches():
    watches = [Watch(name=word, any=(word,)) for word in ("手机", "平板", "电池")]
    assert Matcher(watches).match(folded_text("手机电池"), "news") == ["手机", "电池"]
