"""The one decoder, for pages, imported files, rule files and word lists."""

import codecs
import math
from typing import NamedTuple

from charset_normalizer import from_bytes

# Whoever names the first encoding goes on to use the characters of the second.
_SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "big5": "cp950", "ascii": "utf-8"}
_UNICODE = ("utf-8", "utf-16")
_CHINESE = ("gb18030", "cp950")


class UndecodableError(ValueError):
    """The bytes fit none of the encodings that were tried."""


class Decoded(NamedTuple):
    text: str
    encoding: str
    doubt: str  # why the encoding may be the wrong one; empty when there is no reason


def codec_of(name: str) -> str:
    """Python's name for an encoding. Raises `LookupError` unless it is a text encoding."""
    try:
        codec = codecs.lookup(name.lower().removeprefix("x-").replace("windows-", "cp")).name
        b"<\xff".decode(codec, "replace")
    except ValueError as error:
        raise LookupError(name) from error
    return _SUPERSETS.get(codec, codec)


def decode(raw: bytes, stated: str = "") -> Decoded:
    """Decodes UTF-8, UTF-16 with a byte order mark, and `stated` or else GB or Big5.

    Unicode is always tried, and a declaration within the bytes is ignored, because whoever saves a
    page or a file again leaves its declaration as it was.
    """
    matches = from_bytes(
        raw,
        cp_isolation=[*_UNICODE, *([codec_of(stated)] if stated else _CHINESE)],
        # The few Chinese characters that tell GB from Big5 may lie anywhere among much ASCII.
        steps=8,
        chunk_size=4096,
        threshold=math.inf,  # posts are full of what the library takes for mojibake
        preemptive_behaviour=False,
    )
    if (best := matches.best()) is None:
        tried = f"UTF-16 or {stated}" if stated else "UTF-16, GB or Big5"
        raise UndecodableError(f"it is not in UTF-8, {tried}")
    encoding = codec_of(best.encoding)
    if len(matches) > 1:
        doubt = f"{codec_of(matches[1].encoding).upper()} fits too"
    elif encoding in _CHINESE and not best.coherence:
        doubt = "little of it reads as Chinese"
    else:
        doubt = ""
    return Decoded(str(best), encoding, doubt)
