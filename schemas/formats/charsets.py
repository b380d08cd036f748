"""The one decoder, for pages, rule files, and every text file that a user gives."""

import codecs
import re
from typing import NamedTuple

import chardet

# Whoever names the first encoding goes on to use the characters of the second.
_SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "big5": "cp950", "ascii": "utf-8"}
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
_CHINESE = {"gb18030": "gb18030", "big5hkscs": "cp950"}  # by the library's names
# Long runs of ASCII are no evidence, and hide the little that is. Pairs keep UTF-16 in step.
_PLAIN_RUN = re.compile(rb"(?<=[\t\r\n -~]{2})(?:[\t\r\n -~]{2}){5,}+")
# The library's Big5 lacks the euro sign and six kana of Windows', so it is shown other characters.
_WINDOWS_BIG5 = re.compile(rb"\xa3(?=\xe1)|\xc6(?=[\xcf-\xdf])")
_UTF_16_LINE = re.compile(rb"(?:..)*?(?:([\r\n]\0)|\0[\r\n])", re.DOTALL)

# How many times likelier than its rival a reading must be. A word or two can mislead by more.
_LEAD, _SHORT_LEAD, _SHORT_CHARACTERS = 2, 10, 4
_BEYOND_ASCII = re.compile(r"[^\0-\x7f]+")
_HAN_OR_PRIVATE = re.compile("[\u3400-\u9fff\ue000-\uf8ff]")
# One in thirty words of GB is valid UTF-8 too: 模式 is ģʽ.
_ONLY_GB_PAIRS = re.compile(rb"(?:[\0-\x7f]++|[\xc2-\xd7][\xa1-\xbf])*+")
_GB_WORD = re.compile(r"(?<![^\W\d])(?=.?[\u0100-\u07ff])[\x80-\u07ff]{2,}+(?![A-Za-z])")


class UndecodableError(ValueError):
    """The bytes fit none of the encodings that were tried."""


class Decoded(NamedTuple):
    text: str
    encoding: str
    rivals: dict[str, float]  # the others that fit, each with its share of this one's confidence


def codec_of(name: str) -> str:
    """Python's name for an encoding. Raises `LookupError` unless it is a text encoding."""
    try:
        codec = codecs.lookup(name.lower().removeprefix("x-").replace("windows-", "cp")).name
        b"<\xff".decode(codec, "replace")
    except ValueError as error:
        raise LookupError(name) from error
    return _SUPERSETS.get(codec, codec)


def decode(raw: bytes, stated: str = "", *, whole: bool = True) -> Decoded:
    """The likeliest reading in UTF-8, UTF-16, and `stated` or else GB or Big5.

    Unicode is always tried, and a declaration within the bytes is ignored, because whoever saves a
    page or a file again leaves its declaration as it was. Unless the bytes are `whole`, they
    may end within a character.
    """
    best, *others = chardet.detect_all(
        _WINDOWS_BIG5.sub(b"\xb0", _PLAIN_RUN.sub(b"", raw)),
        ignore_threshold=True,
        include_encodings=[*_UNICODE, *(() if stated else _CHINESE)],
        no_match_encoding=None,
        compat_names=False,
    )
    found = best["encoding"] or stated or _presumed(raw)
    encoding = codec_of(_CHINESE.get(found, found))
    rivals = {
        _CHINESE[name]: one["confidence"] / best["confidence"] if best["confidence"] else 1
        for one in others
        if (name := one["encoding"] or "") in _CHINESE
    }
    try:
        text = codecs.getincrementaldecoder(encoding)().decode(raw, final=whole)
    except UnicodeError:
        tried = f"UTF-16 or {stated}" if stated else "UTF-16, GB or Big5"
        raise UndecodableError(f"it is not in UTF-8, {tried}") from None
    return Decoded(text, encoding.removesuffix("-sig"), rivals)


def decode_surely(raw: bytes, *, whole: bool = True) -> Decoded:
    """For a user's file, whose owner can settle a doubt. The error says what the doubt is."""
    decoded = text, encoding, rivals = decode(raw, whole=whole)
    if text.count("\0") >= max(1, text.count("\n")) or text.endswith(("\n\0", "\0\n")):
        raise UndecodableError("it has zero bytes, as UTF-16 has, and its byte order is not clear")
    if encoding in _CHINESE.values() and _is_mostly_rare(text):
        raise UndecodableError(f"it is not in UTF-8, and as {encoding} it reads {_glimpse(text)}")
    if encoding == "utf-8" and _ONLY_GB_PAIRS.fullmatch(raw) and _GB_WORD.search(text):
        rivals = {"gb18030": 1}
    lead = _SHORT_LEAD if len(_characters(text)) <= _SHORT_CHARACTERS else _LEAD
    for rival in (name for name, share in rivals.items() if share * lead >= 1):
        if "\ufffd" not in (other := raw.decode(rival, "replace")) and not _is_mostly_rare(other):
            raise UndecodableError(
                f"it reads {_glimpse(text)} as {encoding}, and {_glimpse(other)} as {rival}"
            )
    return decoded


def _presumed(raw: bytes) -> str:
    """The library has no verdict on control characters, nor on Tibetan or long lines of UTF-16."""
    if b"\0" in raw and (line := _UTF_16_LINE.match(raw)):
        return "utf-16-le" if line[1] else "utf-16-be"
    return "utf-8" if raw.isascii() else "gb18030"


def _is_mostly_rare(text: str) -> bool:
    """Whether a third of its characters are in neither GB2312 nor the common half of Big5."""
    characters = _characters(text)[:2000]
    rare = sum(
        not (one.encode("gb2312", "ignore") or b"\xa4" < one.encode("big5", "ignore") < b"\xc7")
        for one in _HAN_OR_PRIVATE.findall(characters)
    )
    return rare * 3 > len(characters)


def _characters(text: str) -> str:
    return "".join(_BEYOND_ASCII.findall(text))


def _glimpse(text: str) -> str:
    return repr(" ".join(_BEYOND_ASCII.findall(text))[:12])
