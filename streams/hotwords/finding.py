"""Finds a typed word in text that has been cut, where a phrase may lie across the cuts."""

import re

from streams.text.language import HAN
from streams.watches.patterns import Pattern

_HAN = re.compile(f"[{HAN}]")
_BEGINS, _ENDS = r"(?:^|[\t\n])", r"(?:[\t\n]|$)"
_TSHEG = "\u0f0b"


def pattern_of(cut_word: str, known: bool) -> Pattern:
    """Returns the pattern for a word, which is given as `Segmenter.cut` leaves it.

    A Chinese phrase may stand anywhere: 曝王|嘉尔用 holds 王嘉尔. A Chinese word that is `known`
    to the dictionary must begin or end at a cut: 中国|家庭 lacks 国家. Other words must do both.
    """
    signs = cut_word.replace("\t", "").replace(_TSHEG, "")
    # A cut in Tibetan takes the place of a tsheg.
    word = rf"[\t{_TSHEG}]?".join(rf"\x{{{ord(sign):x}}}" for sign in signs)
    before = "" if _HAN.match(signs[0]) else _BEGINS
    after = "" if _HAN.match(signs[-1]) else _ENDS
    traces = signs[0], signs[-1]
    if known and not (before or after):
        return Pattern(f"{_BEGINS}{word}|{word}{_ENDS}", traces)
    return Pattern(before + word + after, traces)
