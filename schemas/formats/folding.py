"""Brings texts and phrases into the one form in which they are compared."""

import re
import unicodedata
from functools import cache
from typing import Any

from schemas.formats import tibetan

# Normalising sorts each run of combining marks in quadratic time, so long runs go in pieces.
_LONG_RUN = re.compile(r"([\W\uff9e\uff9f]{200})")
_SHORT_TEXT = 1000
_ZERO_WIDTH = re.compile("[\u00ad\u034f\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff]")


@cache
def _simplifier() -> Any:
    import opencc

    return opencc.OpenCC("t2s")


def simplify(text: str) -> str:
    """Simplified characters, plain forms of full-width and styled ones, and regular Tibetan."""
    if not text:
        return ""
    plain = "".join(map(_nfkc, _LONG_RUN.split(text))) if len(text) > _SHORT_TEXT else _nfkc(text)
    return str(_simplifier().convert(tibetan.respelt(plain.replace("\0", ""))))


def _nfkc(text: str) -> str:
    """In two steps, since NFC sees when there is nothing to compose, and NFKC tries regardless."""
    return unicodedata.normalize("NFC", unicodedata.normalize("NFKD", text))


def fold(text: str) -> str:
    return tibetan.unpadded(comparable(simplify(text).replace("\n", " ")))


def comparable(simplified: str) -> str:
    """Lines stay apart, so that no phrase is made of a title's end and a text's start."""
    lines = _ZERO_WIDTH.sub("", simplified).casefold().split("\n")
    return "\n".join(" ".join(line.split()) for line in lines)
