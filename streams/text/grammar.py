"""Tells words that can be read aloud alone from function words and scraps, by their spelling.

A dictionary word is judged by its part of speech. A word that the segmenter only guessed, such as
能判, is judged by its ends: a word does not begin with what needs a word before it, nor end with
what needs one after it.
"""

import re

from streams.text.language import HAN
from streams.text.names import guess_name
from streams.text.terms import LAUGHTER, STOP_WORDS, says_something

_CHINESE = re.compile(f"[{HAN}]+")
_OUTCRY = re.compile("(?:我的?)?[天妈][啊呀呐哪]")
# jieba's tags, by their first letter: conjunctions, prepositions, pronouns and particles,
_FUNCTION_TAGS = frozenset("cpruy")
# and adverbs, directions, numerals and classifiers, among which it files 首相 and 少年 too.
_DOUBTFUL_TAGS = frozenset("dfmq")
_EXCLAMATION_TAGS = frozenset("eo")
# Common words of substance that the dictionary files under those tags.
_MISFILED = frozenset(
    (
        *("可怕", "反对", "首都", "更新", "异常", "正常", "本科", "初中", "自然", "大自然", "索要"),
        *("接管", "忽略", "因果", "地库", "乒乓", "差别", "自我", "向往", "初衷", "到场", "接单"),
        *("片名", "反常", "不当", "大同"),
    )
)
_LIGHT_COUNT = 40_000  # a commoner verb or noun, such as 做 or 人, fits any sentence
_RARE_COUNT = 10  # the dictionary is padded with runs that someone's corpus held a few times

# jieba gives a character one tag, and these are verbs or nouns to it, or have none.
_GRAMMATICAL = frozenset(word for word in STOP_WORDS if len(word) == 1) | {*"得于为跟此些仍虽"}
# What cannot begin a word, unlike 被 in 被困 and 对 in 对线, and what cannot end one, unlike 会
# in 发布会.
_OPENING = _GRAMMATICAL - {*"被对"} | {*"能会可地过到来去说想像用以某等"}
_CLOSING = _GRAMMATICAL | {*"到进出起过完说想像以时"}
_SURNAMES = frozenset("于那但都和向来从过")  # as in 那英,
_NAMING_TAGS = frozenset(("nr", "ns", "j", "x"))  # where a character with such a tag follows
_PARTICLES = frozenset("了的着吗呢吧")
_NEGATIONS = frozenset("不没未")
_DEGREES = frozenset("太很最更")


def is_readable(word: str) -> bool:
    """False for a Chinese function word or scrap. Other scripts pass."""
    if not _CHINESE.fullmatch(word):
        return True
    pieces = _pieces(word)
    if len(word) == 1:
        return _stands_alone(*pieces[0])
    if len(pieces) == 1:
        if _is_function_word(word, pieces[0][1]):
            return word in _MISFILED
        if len(word) > 2 or _count(word) > _RARE_COUNT:
            return word[-1] not in _PARTICLES or word[0] not in _OPENING  # 就行了
        pieces = [_pieces(character)[0] for character in word]
    return _has_sound_ends(pieces) or _is_name(word)


def is_exclamation(word: str) -> bool:
    """Whether it is a word such as 呜呜 or 天呐, which names nothing and shows a feeling."""
    if LAUGHTER.fullmatch(word) or _OUTCRY.fullmatch(word):
        return True
    return len(pieces := _pieces(word)) == 1 and pieces[0][1][0] in _EXCLAMATION_TAGS


def _is_function_word(word: str, tag: str) -> bool:
    if tag[0] in _FUNCTION_TAGS | _EXCLAMATION_TAGS:
        return True
    if tag[0] in _DOUBTFUL_TAGS:
        head = _pieces(word[-1])[0][1][0]
        return head in "cdfpru" or (head != "n" and not _GRAMMATICAL.isdisjoint(word))
    # 地被 is a botanist's word, and in a post it is two others. 太太 is one.
    return len(set(word)) > 1 and word[0] in _OPENING and _GRAMMATICAL.issuperset(word[1:])


def _stands_alone(character: str, tag: str) -> bool:
    """Whether one character says enough, as 哭 and 惨 do."""
    if character in _OPENING or character in _CLOSING or tag[0] in _FUNCTION_TAGS | _DOUBTFUL_TAGS:
        return False
    return tag[0] == "a" or _count(character) < _LIGHT_COUNT


def _is_name(word: str) -> bool:
    if word[0] in _SURNAMES and len(word) <= 3 and word[-1] not in _CLOSING:
        return _pieces(word[1])[0][1] in _NAMING_TAGS or guess_name(word) is not None
    return guess_name(word) is not None


def _has_sound_ends(pieces: list[tuple[str, str]]) -> bool:
    (first, _), (second, second_tag), (last, _) = pieces[0], pieces[1], pieces[-1]
    if last in _CLOSING or _is_empty(*pieces[-1]) or (len(first) > 1 and pieces[-1][1] == "f"):
        return False
    if first in _NEGATIONS:  # 不正当竞争 and 不开心, but not 不代表
        return len(pieces) > 2 or len(second) > 2 or second_tag[0] in "an"
    if first in _DEGREES:
        return len(second) > 1 or (second_tag[0] != "v" and second not in _OPENING)
    is_counted = len(first) > 1 and not says_something(first) and len(last) == 1  # 一个人
    return not (first in _OPENING or _is_empty(*pieces[0]) or is_counted)


def _is_empty(piece: str, tag: str) -> bool:
    return len(piece) > 1 and tag[0] in _FUNCTION_TAGS


def _pieces(word: str) -> list[tuple[str, str]]:
    """The dictionary's words and the single characters that make it up, each with its tag."""
    import rjieba  # its tagger, whichever engine cuts

    return rjieba.tag(word, False)


def _count(word: str) -> int:
    import rjieba

    return rjieba.suggest_freq(word)
