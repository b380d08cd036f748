"""The one decoder, for pages, imported files, rule files and word lists."""

import codecs
import math
import re
from typing import NamedTuple

from charset_normalizer import CharsetMatch, from_bytes

# Whoever names the first encoding goes on to use the characters of the second.
_SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "big5": "cp950", "ascii": "utf-8"}
_UNICODE = ("utf-8", "utf-16")
_CHINESE = ("gb18030", "cp950")
_UNMARKED = ("utf-16-le", "utf-16-be")  # any bytes fit these, but only they have zeros
_FEW_CHARACTERS = 4  # in so few, a comma is enough to make the library take GB for Big5


class UndecodableError(ValueError):
    """The bytes fit none of the encodings that were tried."""


class Decoded(NamedTuple):
    text: str
    encoding: str
    doubt: str  # the two readings, where the bytes fit two encodings equally well


def codec_of(name: str) -> str:
    """Python's name for an encoding. Raises `LookupError` unless it is a text encoding."""
    try:
        codec = codecs.lookup(name.lower().removeprefix("x-").replace("windows-", "cp")).name
        b"<\xff".decode(codec, "replace")
    except ValueError as error:
        raise LookupError(name) from error
    return _SUPERSETS.get(codec, codec)


def decode(raw: bytes, stated: str = "") -> Decoded:
    """Decodes UTF-8, UTF-16, and `stated` or else GB or Big5.

    Unicode is always tried, and a declaration within the bytes is ignored, because whoever saves a
    page or a file again leaves its declaration as it was.
    """
    unmarked = _UNMARKED if b"\0" in raw else ()
    matches = from_bytes(
        raw,
        cp_isolation=[*_UNICODE, *([codec_of(stated)] if stated else _CHINESE), *unmarked],
        # The few Chinese characters that tell GB from Big5 may lie anywhere among much ASCII.
        steps=8,
        chunk_size=4096,
        threshold=math.inf,  # posts are full of what the library takes for mojibake
        preemptive_behaviour=False,
    )
    if not matches:
        tried = f"UTF-16 or {stated}" if stated else "UTF-16, GB or Big5"
        raise UndecodableError(f"it is not in UTF-8, {tried}")
    # Valid UTF-8 is hardly ever chance, however odd its text looks to the library.
    may_be_chance = bool(unmarked) and raw.isascii()  # as is English or Tibetan in UTF-16
    best, *others = sorted(matches, key=lambda one: may_be_chance or one.encoding != "utf_8")
    rival = next((other for other in others if _is_as_likely(other, best)), None)
    doubt = f"it reads {_glimpse(best)}, and {_glimpse(rival)}" if rival else ""
    return Decoded(str(best), codec_of(best.encoding), doubt)


def _is_as_likely(other: CharsetMatch, best: CharsetMatch) -> bool:
    if best.encoding == "cp950" and len("".join(_beyond_ascii(best))) <= _FEW_CHARACTERS:
        return True
    is_tie = (other.chaos, other.coherence) == (best.chaos, best.coherence)
    return is_tie and best.encoding != "utf_8"


def _beyond_ascii(match: CharsetMatch) -> list[str]:
    return re.findall(r"[^\0-\x7f]+", str(match))


def _glimpse(match: CharsetMatch) -> str:
    return f"{' '.join(_beyond_ascii(match))[:12]!r} as {codec_of(match.encoding)}"
