"""Each shortcut gives what the long way gives."""

import random
import re
import unicodedata

import pytest

from schemas import matcher
from schemas.formats import folding
from schemas.messages.documents import Document
from streams.enrich.analyzer import Analyzer
from streams.text import cleaning, language
from streams.text.cleaning import scored_words
from streams.text.user_words import UserWords

NOTICES = re.findall(r"\w+", cleaning._ANY_NOTICE)
MARKUP = (*"#@:/.,。 \n\u200bLOcd好", "...", "//@小禾:", "抱歉,", "回复@", "[泪]", "【", "】")


def jumbles(pieces, longest=8, count=5000):
    dice = random.Random(0)
    return ["".join(dice.choices(pieces, k=dice.randrange(longest))) for _ in range(count)]


def test_normalising_in_two_steps_is_nfkc():
    characters = list(map(chr, (*range(0xD800), *range(0xE000, 0x30000))))
    marks = "aeｶﾞカ\u3099\u0301\u0323\u0344\u1100\u1161\u11a8가ཀ\u0f71\u0f72\u0f73\u09c7\u09be，ẛ"
    for text in (*characters, *jumbles(marks)):
        assert folding._nfkc(text) == unicodedata.normalize("NFKC", text)


def test_every_notice_starts_with_a_listed_character():
    plain = re.compile(cleaning._ANY_NOTICE, re.MULTILINE)
    # Nested choices, such as 分享(?:图片|视频), are met by pairs.
    pairs = [first + second for first in NOTICES for second in NOTICES]
    for text in (*pairs, *jumbles((*NOTICES, *MARKUP))):
        assert cleaning._NOTICES.findall(text) == plain.findall(text)


@pytest.mark.parametrize("before", ["", "a", "好", "#", " ", "\n"])
@pytest.mark.parametrize("icon", ["", "L", "L "])
def test_a_video_card_is_found_as_in_the_whole_text(before, icon):
    for length in range(36):
        text = f"{'好,' * 20}{before}{icon}{'禾' * length}的微博视频 L小禾的秒拍视频"
        assert cleaning.without_boilerplate(text) == cleaning._VIDEO_CARD.sub(" ", text)


def test_own_words_are_the_same_when_the_parts_are_taken_too():
    for text in jumbles((*NOTICES, *MARKUP * 4), longest=20):
        assert cleaning.own_words_and_parts(text)[0] == cleaning.own_words(text)


def test_the_scorer_is_given_the_scored_words(scorer):
    """Cues are found later from `scored_words`, which the analyzer works out a quicker way."""
    texts = [f"{text} 开心" for text in jumbles((*MARKUP, "气死"), count=600)]
    pairs = list(zip([*texts[:150], *[""] * 150], texts[300:], strict=True))
    documents = [Document(id="", posted_at=0, title=title, text=text) for title, text in pairs]
    said = [scored_words(*map(folding.simplify, pair)) for pair in pairs]
    analyses = zip(Analyzer(scorer).read(documents), said, scorer.score(said), strict=True)
    for analysis, words, score in analyses:
        assert analysis.score == score or ("开心" not in words and analysis.score is None)


def test_a_language_is_the_same_when_everything_is_counted(monkeypatch):
    texts = jumbles(("好", "ab", "ab ", "abc ab ab ab", " ", "の", "네", "ཀ་"), longest=12)
    quickly = list(map(language.language_of, texts))
    monkeypatch.setattr(language, "_RIVAL_SCRIPT", re.compile(""))
    assert list(map(language.language_of, texts)) == quickly


def test_every_address_has_a_hint():
    pieces = (*"a./@: 好", "http", "://", "www", "t.cn", "//", "回复", "b.cn")
    addressed = list(filter(matcher._ADDRESS.search, jumbles(pieces, count=20_000)))
    assert addressed
    assert all(map(matcher._HINT_OF_ADDRESS.search, addressed))


@pytest.mark.parametrize("word", ["^好", "]好", "好\\", "-好", "[[", "&&", "好 禾"])
def test_a_users_word_may_start_with_any_characters(word):
    assert UserWords({word: 1, "图书": 1}).find(f"图{word}书") == [(1, 1 + len(word))]
