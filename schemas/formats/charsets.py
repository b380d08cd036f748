"""The one decoder, for pages, imported files, rule files and word lists."""

import codecs
import math
from typing import NamedTuple

from charset_normalizer import from_bytes

# Whoever names the first encoding goes on to use the characters of the second.
_SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "big5": "cp950", "ascii": "utf-8"}
_UNICODE = ("utf-8", "utf-16")
_CHINESE = ("gb18030", "cp950")
_UNMARKED = ("utf-16-le", "utf-16-be")  # any bytes fit these, but only they have zeros


class UndecodableError(ValueError):
    """The bytes fit none of the encodings that were tried."""


class Reading(NamedTuple):
    text: str
    encoding: str
    fit: tuple[float, float]  # the library's chaos and coherence


class Decoded(NamedTuple):
    best: Reading
    others: list[Reading]  # for `misreadings.doubt_about`
    marked: bool  # by a byte order mark

    @property
    def text(self) -> str:
        return self.best.text


def codec_of(name: str) -> str:
    """Python's name for an encoding. Raises `LookupError` unless it is a text encoding."""
    try:
        codec = codecs.lookup(name.lower().removeprefix("x-").replace("windows-", "cp")).name
        b"<\xff".decode(codec, "replace")
    except ValueError as error:
        raise LookupError(name) from error
    return _SUPERSETS.get(codec, codec)


def decode(raw: bytes, stated: str = "", *, rival: str = "") -> Decoded:
    """Decodes UTF-8, UTF-16, and `stated` or else GB or Big5.

    Unicode is always tried, and a declaration within the bytes is ignored, because whoever saves a
    page or a file again leaves its declaration as it was. A `rival` is never the best.
    """
    unmarked = _UNMARKED if b"\0" in raw else ()
    allowed = [*_UNICODE, *([codec_of(stated)] if stated else _CHINESE), *unmarked]
    matches = from_bytes(
        raw,
        cp_isolation=[*allowed, rival] if rival else allowed,
        # The few Chinese characters that tell GB from Big5 may lie anywhere among much ASCII.
        steps=8,
        chunk_size=4096,
        threshold=math.inf,  # posts are full of what the library takes for mojibake
        preemptive_behaviour=False,
    )
    if all(one.encoding == rival for one in matches):
        tried = f"UTF-16 or {stated}" if stated else "UTF-16, GB or Big5"
        raise UndecodableError(f"it is not in UTF-8, {tried}")
    # Valid UTF-8 is hardly ever chance, however odd its text looks to the library.
    may_be_chance = bool(unmarked) and raw.isascii()  # as is English or Tibetan in UTF-16
    ranked = sorted(
        matches, key=lambda one: (one.encoding == rival, may_be_chance or one.encoding != "utf_8")
    )
    best, *others = (
        Reading(str(one), codec_of(one.encoding), (one.chaos, one.coherence)) for one in ranked
    )
    return Decoded(best, others, ranked[0].bom)
