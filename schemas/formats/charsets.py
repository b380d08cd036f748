"""Bytes to text, for pages, rule files and imported files."""

import codecs
import math

from charset_normalizer import from_bytes

# Sites that name the first use the characters of the second.
_SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "big5": "cp950", "ascii": "utf-8"}
_UNICODE = ("utf-8", "utf-16")
_CHINESE = ("gb18030", "cp950")


def codec_of(name: str) -> str:
    """Raises `LookupError` unless `name` is an encoding that markup can be written in."""
    try:
        codec = codecs.lookup(name.lower().removeprefix("x-").replace("windows-", "cp")).name
        b"<\xff".decode(codec, "replace")
    except ValueError as error:
        raise LookupError(name) from error
    return _SUPERSETS.get(codec, codec)


def decode_markup(raw: bytes, encoding: str = "") -> str | None:
    """None where no encoding fits. An editor that saves as Unicode leaves the declaration as is."""
    candidates = [*_UNICODE, *([codec_of(encoding)] if encoding else _CHINESE)]
    match = from_bytes(raw, cp_isolation=candidates, threshold=1, preemptive_behaviour=False).best()
    return None if match is None else str(match)


def encoding_of(sample: bytes) -> str | None:
    """None where no encoding fits. UTF-16 is known by its byte order mark."""
    match = from_bytes(
        sample,
        cp_isolation=[*_UNICODE, *_CHINESE],
        steps=8,
        chunk_size=4096,
        threshold=math.inf,  # posts are full of what the library takes for mojibake
        preemptive_behaviour=False,
    ).best()
    return None if match is None else codec_of(match.encoding)
