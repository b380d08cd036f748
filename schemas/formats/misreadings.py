"""Checks a user's decoded text against what Moodtide reads. It can refuse, but never chooses.

A few bytes fit several encodings, and are too few for the decoder's statistics.
"""

import re

from schemas.formats.charsets import Decoded, Reading

_FEW_CHARACTERS = 4
_BEYOND_ASCII = re.compile(r"[^\0-\x7f]+")
_BEYOND_PLAIN = re.compile(r"[^\t\n\r -~]")
_LATIN = "\xa0-\u024f\u0300-\u0328\u03a9\u03bc"  # with the signs of units
# Tibetan, punctuation and emoji, and an accent or a sign among Latin words or numbers.
_FAMILIAR = re.compile(
    "[\u0f00-\u0fff\u2000-\u206f\u2600-\u27bf\u3000-\u3011\ufe0f\uff01-\uff5e\U0001f000-\U0001faff]"
    f"|(?<=[0-9A-Za-z]) ?[{_LATIN}]{{1,4}}|[{_LATIN}]{{1,4}}(?= ?[0-9A-Za-z])"
)


def doubt_about(decoded: Decoded, *, presumed: bool = False) -> str:
    """Says why the text may be misread, or nothing. A `presumed` encoding wins a tie."""
    best = decoded.best
    if best.encoding == "utf-8":
        if decoded.marked or not _may_be_chance(best.text):
            return ""
        return f"it reads {_glimpse(best)}, which a few characters of GB can do by chance"
    for other in decoded.others:
        lead = _oddness(other.text) - _oddness(best.text)
        is_close = other.fit == best.fit or best.encoding == "cp950"  # which is the rarer
        if lead < 0 or (lead == 0 and is_close and not presumed):
            return f"it reads {_glimpse(best)}, and {_glimpse(other)}"
    return ""


def _may_be_chance(text: str) -> bool:
    """Whether all that is not ASCII is a few stray letters, with the bytes of Chinese ones."""
    letters = set("".join(_BEYOND_ASCII.findall(text)))
    return (
        0 < len(letters) <= _FEW_CHARACTERS
        and all(len(raw := letter.encode()) == 2 and raw[1] >= 0xA1 for letter in letters)
        and not _FAMILIAR.search(text)
    )


def _oddness(text: str) -> int:
    return sum(not _is_everyday(one) for one in _BEYOND_PLAIN.findall(_FAMILIAR.sub("", text)))


def _is_everyday(character: str) -> bool:
    """Each standard has a first level, of the characters in common use."""
    simplified, traditional = (character.encode(codec, "ignore") for codec in ("gb2312", "big5"))
    return b"\xb0\xa1" <= simplified <= b"\xd7\xf9" or b"\xa4\x40" <= traditional <= b"\xc6\x7e"


def _glimpse(reading: Reading) -> str:
    return f"{' '.join(_BEYOND_ASCII.findall(reading.text))[:12]!r} as {reading.encoding}"
