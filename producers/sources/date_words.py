"""Rewrites dates in Tibetan, in Chinese numerals and in Taiwan's era as `2015年5月21日`."""

import re

_FIGURES = str.maketrans("༠༡༢༣༤༥༦༧༨༩༌", "0123456789་")

_ONES = ("གཅིག", "གཉིས", "གསུམ", "བཞི", "ལྔ", "དྲུག", "བདུན", "བརྒྱད", "དགུ")
_TENS = {"": 0, "བཅུ་": 10, "བཅོ་": 10, "ཉེར་": 20, "ཉི་ཤུ་རྩ་": 20, "སོ་": 30, "སུམ་ཅུ་སོ་": 30}
_TIBETAN_NUMBERS = {"དང་པོ": 1, "བཅུ": 10, "ཉི་ཤུ": 20, "སུམ་ཅུ": 30, "སུམ་བཅུ": 30} | {
    ten + one: tens + ones for ten, tens in _TENS.items() for ones, one in enumerate(_ONES, 1)
}
_TIBETAN_NUMBER = re.compile(
    rf"((?:ཟླ(?:་བ)?|ཚེས)[་ ]{{0,2}})({'|'.join(sorted(_TIBETAN_NUMBERS, key=len, reverse=True))})"
)
_GAP = r"[་།, ]{0,3}"
_ORDINAL = rf"{_GAP}(?:(?:པའི|པོའི|པར|པོ|པ|འི){_GAP})?"
_YEAR = rf"(?P<year>\d{{4}}){_GAP}(?:(?:ལོའི|ལོར|ལོ){_GAP})?"
_MONTH = rf"(?:སྤྱི་|ཕྱི་)?ཟླ(?:་བ)?{_GAP}(?P<month>\d\d?){_ORDINAL}"
_DAY = rf"(?:(?:སྤྱི་|ཕྱི་)?ཚེས{_GAP})?(?P<day>\d\d?)(?!\d){_ORDINAL}(?:ཉིན(?:་གྱི)?{_GAP})?"
_WEEKDAY = rf"(?:(?:རེས་)?གཟའ་[ཀ-ྼ]+་[ཀ-ྼ]+{_GAP})?"
_ERA = rf"(?:(?:སྤྱི་|ཕྱི་)?ལོ{_GAP})?"
_TIBETAN_DATES = [
    re.compile(rf"{_WEEKDAY}{spelling}{_WEEKDAY}")
    for spelling in (
        f"{_ERA}{_YEAR}{_MONTH}{_DAY}",
        f"{_MONTH}{_DAY}{_ERA}{_YEAR}",
        f"{_DAY}{_MONTH}{_ERA}{_YEAR}",
        rf"{_ERA}{_YEAR}(?P<month>\d\d?){_GAP}ཟླ(?:་བ)?(?:འི)?{_GAP}{_DAY}",
    )
]
_TIBETAN_WORDS = [
    (re.compile(pattern), figures)
    for pattern, figures in (
        (r"(?<=\d)། ?(\d\d?)། ?(?=\d)", r"/\1/"),
        (rf"ཆུ་ཚོད{_GAP}(\d\d?){_ORDINAL}(?:དང{_GAP})?སྐར་མ{_GAP}(\d\d?)", r"\1:\2"),
        (rf"ཆུ་ཚོད{_GAP}(?=\d\d?:)", ""),
        (rf"སྔ་དྲོ(?:འི)?{_GAP}", "上午"),
        (rf"(?:ཕྱི་དྲོ|དགོང་མོ)(?:འི)?{_GAP}", "下午"),
        (r"(\d\d?:\d\d(?::\d\d)?) ?([上下]午)", r"\2\1"),
    )
]
_TIBETAN = re.compile("[\u0f00-\u0fff]")

_NUMERALS = str.maketrans("〇○◯零o一二三四五六七八九", "00000123456789")
_IN_NUMERALS = re.compile(
    "([〇○◯零o0一二三四五六七八九]{4})年([一二三四五六七八九十]{1,2})月([一二三四五六七八九十]{1,3})[日号]"
)
# Taiwan counts years from 1912. A year of three digits can be nothing else.
_REPUBLIC = re.compile(
    r"(?:(?:中[華华])?民[國国] ?(\d{2,3})|(?<![\d.])(1[0-4]\d))(?= ?年 ?\d\d? ?月)"
)


def in_figures(text: str) -> str:
    """Rewrites the dates in `text`, which is in lower case and has single spaces."""
    if text.isascii():
        return text
    if _TIBETAN.search(text):
        return _from_tibetan(text.translate(_FIGURES))
    if "年" not in text:
        return text
    text = _IN_NUMERALS.sub(lambda found: _date(*map(_from_numerals, found.groups())), text)
    return _REPUBLIC.sub(lambda found: str(1911 + int(found[1] or found[2])), text).strip()


def _from_tibetan(text: str) -> str:
    text = _TIBETAN_NUMBER.sub(lambda found: f"{found[1]}{_TIBETAN_NUMBERS[found[2]]}", text)
    for spelling in _TIBETAN_DATES:
        text = spelling.sub(lambda found: _date(*found.group("year", "month", "day")), text)
    for pattern, figures in _TIBETAN_WORDS:
        text = pattern.sub(figures, text)
    return text.strip("་། ")


def _from_numerals(word: str) -> str:
    tens, ten, ones = word.translate(_NUMERALS).partition("十")
    return f"{tens or 1}{ones or 0}" if ten else tens


def _date(*parts: str) -> str:
    return "{}年{}月{}日 ".format(*parts)
