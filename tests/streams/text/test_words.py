import sys

import pytest

from schemas.errors import SettingsError
from schemas.formats.folding import simplify
from schemas.settings.vocabulary import Vocabulary, WordSettings
from streams.text.language import language_of
from streams.text.tokens import load_engine
from streams.text.words import segmenter_for

BUILT_IN = segmenter_for(Vocabulary())


@pytest.fixture(params=["rjieba", "jieba"])
def segmenter(request):
    def having(*dictionary, **more):
        settings = WordSettings(segmenter=request.param, dictionary=dictionary, **more)
        return segmenter_for(settings.vocabulary)

    return having


def terms_of(text, segmenter=BUILT_IN):
    return list(filter(segmenter.is_term, segmenter.cut(simplify(text)).split("\t")))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("我们今天去了图书馆。", "我们 今天 去 了 图书馆"),
        ("太难了[泪][泪]", "太难 了 [泪] [泪]"),
        ("wow底价", "wow 底价"),
        ("图书\u200b馆", "图书馆"),
        ("@小禾 看 https://news.example/a?b=1", "@小禾 看 https://news.example/a?b=1"),
        ("好👍🏻👨\u200d👩\u200d👧🇨🇳❤\ufe0f⭐", "好 👍🏻 👨\u200d👩\u200d👧 🇨🇳 ❤\ufe0f ⭐"),
        ("café和Привет", "café 和 Привет"),
        ("안녕 친구 朋友 ありがとう ياخشى", "안녕 친구 朋友 ありがとう ياخشى"),
        ("地震ས་ཡོམ།", "地震 ས་ཡོམ"),
        ("Wi-Fi和COVID-19,don't AT&T,C++涨3.5%", "Wi-Fi 和 COVID-19 don't AT&T C++ 涨 3.5%"),
        ("Done.Next是GPT-5.5", "Done Next 是 GPT-5.5"),
        ("NBA股票", "NBA 股票"),
        ("A股市值,4S店的t恤,曝大S", "A股 市值 4S店 的 t恤 曝 大S"),
        ("2026KPL", "2026 KPL"),
    ],
)
def test_words(segmenter, text, words):
    assert segmenter().words(simplify(text)) == words.split()


def test_a_cut_is_one_line_in_lower_case_that_keeps_marks_and_single_characters(segmenter):
    assert segmenter().cut(" iPhone17降价了!\r\n\t\0好 ") == "iphone17\t降价\t了\t!\t \t好"


@pytest.mark.parametrize(
    ("dictionary", "text", "words"),
    [
        (["*ST某某", "Model Y"], "*ST某某跌停，Model Y降价", "*ST某某|跌停|Model Y|降价"),
        (["w底"], "wow底价", "wow|底价"),
        (["w底"], "走出W底形态", "走出|W底|形态"),
        (["Model Y"], "ＭＯＤＥＬ  y和Model You", "MODEL y|和|Model|You"),
        (["3号线"], "3号线和13号线", "3号线|和|13|号线"),
        (["小米SU7 1 nz"], "买小米su7了", "买|小米su7|了"),
        (["王嘉尔", "宋雨琦"], "曝王嘉尔宋雨琦恋情", "曝|王嘉尔|宋雨琦|恋情"),
        (["鄒市明"], "邹市明复出", "邹市明|复出"),
        (["北京", "大学", "iPhone"], "北京大学的iPhone17", "北京大学|的|iPhone17"),
        (["北京", "学生会"], "北京大学生会来", "北京|大|学生会|来"),
        (["青禾", "青禾书店"], "青禾书店在青禾", "青禾书店|在|青禾"),
        (["青禾 2", "禾城 9"], "青禾城", "青|禾城"),
        (["青禾 9", "禾城 2"], "青禾城", "青禾|城"),
        (["Mate 60"], "Mate 60降价", "Mate 60|降价"),
        (["今天天气 0"], "今天天气不错", "今天|天气|不错"),
        (["ཀ་ཁ་"], "ཀ་ཁའི་ས་ཡོམ།", "ཀ་ཁ|འི|ས་ཡོམ"),
    ],
)
def test_a_users_word_stays_whole(segmenter, dictionary, text, words):
    assert segmenter(*dictionary).words(simplify(text)) == words.split("|")


def test_a_users_tibetan_word_is_not_found_inside_a_syllable(segmenter):
    assert segmenter("ས་ཁ").cut("ལས་ཁང་།") == segmenter().cut("ལས་ཁང་།")


def test_one_projects_words_do_not_reach_another(segmenter):
    assert segmenter("馆开").words("图书馆开放") == ["图书", "馆开", "放"]
    assert segmenter().words("图书馆开放") == ["图书馆", "开放"]


def test_a_guess_is_not_known(segmenter):
    known = segmenter("青禾 nt", "中将 0").is_known
    assert all(map(known, ["图书馆", "青禾", "a股", "的"]))
    assert not any(map(known, ["邹市", "中华人民共", "中将", ""]))


def test_users_decide_what_is_a_term(segmenter):
    ours = segmenter("十四五", "视频", "青禾", stop_words=("回應", "iPhone", "青禾", "曝"))
    assert terms_of("十四五视频,青禾回应iphone降价", ours) == ["十四五", "视频", "降价"]
    assert all(map(ours.is_stop_word, ["曝", "的", "了", "我们", "回应"]))
    assert not any(map(ours.is_stop_word, ["视频", "王", "图书馆"]))
    assert ours.user_words == {"十四五", "视频", "青禾"}


def test_a_missing_jieba_is_named_with_the_remedy(monkeypatch):
    monkeypatch.setitem(sys.modules, "jieba", None)
    with pytest.raises(SettingsError, match=r"words\.segmenter.*\[jieba\]"):
        load_engine.__wrapped__("jieba")


@pytest.mark.parametrize(
    "worthless",
    [
        "我们 因为 已经",
        "的 好",
        "2026年8月19日 12:30 13日晚 5时许 年底",
        "3.5% 100万 二十多个 第一次 第3集 30亿美元 三分之一 一系列",
        "周三 昨晚 三小时 上半年 第二季度",
        "20km 5000mAh 256GB top10 4-2",
        "哈哈哈哈 hhh",
        "the don't don’t",
        "……!!",
        "😭😭",
        "x" * 41,
    ],
)
def test_stop_words_numbers_and_dates_are_no_terms(worthless):
    assert terms_of(f"{worthless} 图书馆") == ["图书馆"]


@pytest.mark.parametrize(
    "phrases",
    [
        "13 8月13日 2026年 第3集 十三日 八月十三日 二〇二六年",
        "周五 上周五 日下午 今年上半年 当地时间",
        "一百多万元 万人次 近十年 我们都 是不是真的 记者了解到 引发热议 网页链接 展开全文",
    ],
)
def test_a_phrase_of_such_words_is_no_term(phrases):
    assert list(filter(BUILT_IN.is_term, phrases.split())) == []


def test_names_that_look_like_numbers_or_stop_words_are_terms():
    names = "七夕 三星 百度 五月天 双十一 二十大 两会 一审 零件 千玺 年会 也门 那英 曹骏 5g c919"
    assert list(filter(BUILT_IN.is_term, names.split())) == names.split()


def test_terms_keep_their_order_and_repeats_in_lower_case():
    assert terms_of("iPhone17降价,IPHONE17降价") == ["iphone17", "降价"] * 2


@pytest.mark.parametrize(
    ("part", "words"),
    [
        ("person", "邹市明 王嘉尔 谷爱凌 李强 欧阳青禾 特朗普 泽连斯基"),
        ("place", "北京 乌克兰 许昌 滨江区 霍尔木兹海峡 青禾县"),
        ("organisation", "国务院 外交部 卫健委 清华大学 青禾集团"),
        (None, "明白 续航 哥哥 上市 安全感 高水平 俱乐部 上市公司 黄金价 图书 iphone ས་ཡོམ"),
    ],
)
def test_part_of_speech(part, words):
    assert {word for word in words.split() if BUILT_IN.part_of_speech(word) != part} == set()


def test_the_users_tag_comes_first(segmenter):
    ours = segmenter("华为 nt", "青禾 3 ns", "Model Y PER", "杜绝 v", "北京")
    parts = map(ours.part_of_speech, ["华为", "青禾", "model y", "杜绝", "北京"])
    assert list(parts) == ["organisation", "place", "person", None, "place"]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("今天天气不错", "zh"),
        ("好", "zh"),
        ("iPhone 17 Pro Max 真香", "zh"),
        ("小禾の日常", "zh"),
        ("ས་ཡོམ་ཆེན་པོ་བྱུང་། 地震", "bo"),
        ("今天学了一句藏语 བཀྲ་ཤིས", "zh"),
        ("The new library opens today", "und"),
        ("The word 好 means good in most places", "und"),
        ("東京都の新図書館が今日開館しました", "und"),
        ("오늘 날씨가 좋네요", "und"),
        ("", "und"),
    ],
)
def test_language(text, language):
    assert language_of(simplify(text)) == language
