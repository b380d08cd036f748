"""Tells whether a sentence states a figure. In doubt it does, which only costs a sentence."""

import re
import unicodedata
from collections.abc import Collection

_NUMERALS = "〇零一二两兩俩三仨四五六七八九十廿卅百千万萬亿億壹贰貳叁參肆伍陆陸柒捌玖拾佰仟"
_UNITS = "成倍个個条條名位人次天日月年点點分秒元块起家件台例岁多余"
# Everyday words that hold a numeral and count nothing. A lone 一 is mostly the article.
_IDIOMS = re.compile(
    r"十分(?![之钟鐘])|万一|千万(?=[不别要])|百姓|零[售件星散]|第三方|二手|两[极难]|四[处川起]"
    r"|[大登着内]陆|陆续|队伍|收拾|放肆|肆意|大肆|半导体|倍感|一一"
    r"|(?<![之第])一(?![成半倍折])|之一|第一(?=时间)"
    r"|\bthird[- ]part(?:y|ies)|\bdouble (?:standard|down)"
)
_FIGURE = re.compile(
    rf"[\d%‰‱{_NUMERALS}半倍]|翻了? ?番|几成|数成"
    r"|\b(?:zero|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|twenty|thirty"
    r"|forty|fifty|sixty|seventy|eighty|ninety|(?:dozen|hundred|thousand|[mb]illion|third|quarter"
    r"|fifth|tenth|ten)s?|half|halved|twice|(?:doubl|tripl|quadrupl)(?:e|ed|es|ing)|per ?cent"
    r"|(?:two|three|four|five|six|seven|eight|nine|ten)fold)\b"
)
_QUANTITY = re.compile(rf"[\d\W{_NUMERALS}{_UNITS}半过近超约之kwm]*")


def has_figure(sentence: str, terms: Collection[str] = ()) -> bool:
    """`terms` are names such as 七夕 and iPhone17. One that is only a quantity excuses nothing."""
    text = _folded(sentence)
    for term in sorted(map(_folded, terms), key=len, reverse=True):
        if _counts(term) and not _QUANTITY.fullmatch(term) and "%" not in term:
            text = re.sub(" ?".join(map(re.escape, term.replace(" ", ""))), " ", text)
    return _counts(_IDIOMS.sub(" ", text))


def _counts(text: str) -> bool:
    return bool(_FIGURE.search(text)) or any(unicodedata.category(c)[0] == "N" for c in text)


def _folded(text: str) -> str:
    """Full-width digits become plain ones. Roman numerals would become letters, so they stay."""
    signs = (
        c if unicodedata.category(c) == "Nl" else unicodedata.normalize("NFKC", c) for c in text
    )
    return "".join(signs).lower()
