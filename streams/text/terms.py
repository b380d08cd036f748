"""Tells stop words, numbers, dates and laughter from the words that can be hot."""

import re
from importlib.resources import files

from streams.text.language import HAN

STOP_WORDS = frozenset(
    word
    for line in files(__package__).joinpath("stop_words.txt").read_text("utf-8").splitlines()
    if not line.startswith("#")
    for word in line.split()
)

_LONGEST_TERM = 40
_LONGEST_FILLER = 8
_HAS_WORD = re.compile(f"[{HAN}a-zß-ɏЀ-ӿ]")
LAUGHTER = re.compile(r"[哈啊呜嘿嘻呵哇噢哦嗯呀啦吼喔哒嗷]+|h+|a?(?:ha)+h?|(?:he){2,}|w+|x+|a{3,}")

_DIGIT = "[一二两三四五六七八九十几]"
_NUMERAL = (
    r"(?:[\d.%〇零一二两三四五六七八九十百千万亿几]++|[数好上][十百千万亿几]++)"
    "(?:[多余][万亿]?)?"
)
_TIME = (
    "个?[半多]?(?:小时|月份?|星期|世纪|季度|礼拜)|周[年岁]|年[代度半多]|[分秒点]钟|点半"
    "|[年日号天周点时分秒岁夜晚]"
)
_UNIT = (
    "(?:[美欧日韩港]|人民)?[元币]|英镑|[块分毛]钱|人次|个?百分点|(?:平方|立方)?(?:公里|千米|厘米|毫?米)"
    "|公斤|千?瓦时?|毫[升克安]|阶段|部分|系列"
    "|[个次名位人条件种份家场块倍届期季集批张段套只把台座笔颗项轮群片处遍对顿组根堆辆声层圈首枚杯包双"
    "支架碗瓶篇句款类例户局步部幅页艘朵栋棵桶箱盒袋间所波趟番幕堂册章节版站股吨亩斤克折票档桌]"
)
_NUMBER_OR_DATE = re.compile(
    rf"(?!零[^\d〇零一二三四五六七八九点时]$)第?{_NUMERAL}(?:{_TIME}|{_UNIT})?"
    rf"|第?{_DIGIT}[大成级代度是则排楼]|[多数半](?:{_TIME}|[个次名位人项条种家处])"
    rf"|(?:近|过去|未来|很)(?:{_NUMERAL}|多)(?:{_TIME})|{_NUMERAL}年[来间前后内]|{_DIGIT}个[多亿]"
    rf"|{_NUMERAL}分之{_NUMERAL}|一(?P<twice>.)(?P=twice)|第[壹贰叁肆伍陆柒捌玖拾]"
    rf"|(?:{_NUMERAL}年)?{_NUMERAL}月(?:{_NUMERAL}[日号]|[初底末]|[上中下]旬)?"
    r"|[上下本这每]?(?:周|星期|礼拜)[一二三四五六日天末]"
    # What is left of a date once its digits are cut off, as in 13日晚 and 5时许.
    r"|[年月日][初底末内起至晚称讯电间前后]|[时分][许起至]"
    r"|\d[\d.]*(?:[kmcn]?m|[km]?g|[kmgt]b|m?l|m?ah|k?wh?|[kmg]?hz|[hksvx]|min|[ap]m|st|nd|rd|th|q\d)"
    r"|(?:top|day|ep|no|vol|part)\d+|[qp]\d|\d+v\d+"
)
_AUXILIARIES = ("会", "能")  # no stop words, since they also end 发布会 and 储能
_NETWORK = re.compile("[2-6]g")  # 5G weighs nothing


def says_something(word: str) -> bool:
    """False for numbers, dates, laughter and stray marks. `word` is in lower case."""
    if len(word) > _LONGEST_TERM or not _HAS_WORD.search(word) or LAUGHTER.fullmatch(word):
        return False
    return not _NUMBER_OR_DATE.fullmatch(word) or bool(_NETWORK.fullmatch(word))


def is_filler(phrase: str, also: frozenset[str] = frozenset()) -> bool:
    """Whether it is nothing but stop words, numbers and dates, as 我们都 and 日下午 are."""
    if len(phrase) > _LONGEST_FILLER or phrase.isascii():
        return False
    reached = {0, 1} if phrase[0] in "年月日" and len(phrase) > 2 else {0}
    for start in range(len(phrase)):
        if start in reached:
            reached.update(
                end
                for end in range(start + 1, len(phrase) + 1)
                if (part := phrase[start:end]) in STOP_WORDS
                or part in also
                or part in _AUXILIARIES
                or (len(part) > 1 and _NUMBER_OR_DATE.fullmatch(part))
            )
    return len(phrase) in reached
