"""Tells whether a sentence states a figure. In doubt it does, which only costs a sentence."""

import re
import unicodedata
from collections.abc import Collection

_NUMERALS = "〇零一二两兩俩三仨四五六七八九十廿卅百千万萬亿億壹贰貳叁參肆伍陆陸柒捌玖拾佰仟"
_UNITS = "成倍个個条條名位人次天日月年点點分秒元块起家件台例岁多余"
# Everyday words that hold a numeral and count nothing. A lone 一 is mostly the article.
_IDIOMS = re.compile(
    r"(?<![数几上近超过逾约])(?:万一|千万(?=[不别要])|百姓)"
    r"|十分(?![之钟鐘])|零[售件星散]|第三方|二手|两[极难]|四[处川起]"
    r"|[大登着内]陆|陆续|队伍|收拾|放肆|肆意|大肆|半导体|倍感|一一"
    rf"|(?<![之第])一(?![成半倍折人例死伤元岁{_NUMERALS}])|之一|第一(?=时间)"
    r"|\bthird[- ]part(?:y|ies)|\bdouble (?:standard|down)"
)
_FIGURE = re.compile(
    rf"[\d%‰‱{_NUMERALS}半倍]|翻了? ?番|几成|数成"
    r"|\b(?:zero|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|twenty|thirty"
    r"|forty|fifty|sixty|seventy|eighty|ninety|(?:dozen|hundred|thousand|[a-z]+illion|third|quarter"
    r"|fourth|fifth|sixth|seventh|eighth|ninth|tenth|twentieth|hundredth|ten)s?|half|twice|thrice"
    r"|(?:halv|doubl|tripl|trebl|quadrupl)(?:e|ed|es|ing)|per ?cent|(?!un|scaf|mani)[a-z]+fold)\b",
    re.ASCII,  # so that a word ends where Chinese begins
)
# All that is left of a mere quantity, such as 上万人 or 一半以上, without its figures.
_QUANTITY = re.compile(rf"[\W{_UNITS}过近超约之数几上下逾以来左右翻双折周小时美kwm]*")


def has_figure(sentence: str, terms: Collection[str] = ()) -> bool:
    """`terms` are names such as 七夕 and iPhone17. One that is only a quantity excuses nothing."""
    text = _folded(sentence)
    for term in sorted(map(_folded, terms), key=len, reverse=True):
        if _counts(term) and not _QUANTITY.fullmatch(_FIGURE.sub("", term)) and "%" not in term:
            spaced = " ?".join(map(re.escape, term.replace(" ", "")))
            text = re.sub(rf"{spaced}(?!(?<=[a-z])[a-z])", " ", text)  # 3D is not in "3 died"
    return _counts(_IDIOMS.sub(" ", text))


def _counts(text: str) -> bool:
    return bool(_FIGURE.search(text)) or any(unicodedata.category(c)[0] == "N" for c in text)


def _folded(text: str) -> str:
    """Full-width digits become plain ones. Roman numerals would become letters, so they stay."""
    signs = (
        c if unicodedata.category(c) == "Nl" else unicodedata.normalize("NFKC", c) for c in text
    )
    return "".join(signs).lower()
