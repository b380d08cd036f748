"""Turns whatever a page or a row holds into values that can be stored."""

import json
import re
import unicodedata
from decimal import Decimal
from typing import Any

import msgspec

from schemas.messages.pages import DecimalMark

MAX_COUNT = 2**32 - 1
# How R, pandas, Python, databases and spreadsheets write a value that is not there.
MISSING = frozenset(("NA", "<NA>", "NaN", "nan", "NaT", "None", "NULL", "null", "\\N", "#N/A"))

_UNITS = {"": 1, "k": 10**3, "千": 10**3, "w": 10**4, "万": 10**4, "萬": 10**4}
_UNITS |= {"亿": 10**8, "億": 10**8}
_COUNT = re.compile(rf"(-?\d{{1,30}}(?:\.\d{{1,30}})?(?:e\+?\d\d?)?) ?([{''.join(_UNITS)}]?)\+?")
_THOUSANDS = re.compile(r"(?<=\d)[, '](?=\d{3}(?!\d))")
_POINTED = re.compile(r"[1-9]\d{0,2}\.\d{3}")  # 1.000 is one, or a thousand
_SWAPPED_MARKS = str.maketrans(".,", ",.")
_UNSTATED = {"", "-", "--", "—", "n/a", *map(str.lower, MISSING)}
# Weibo shows a button's bare label where its count is zero.
_LABELLED = re.compile(r"(?:赞|评论|转发) ?\[?([^\]]*)\]?")


class UnusableError(Exception):
    """An item gives no document. `reason` is a fixed phrase."""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(f"{reason}: {detail}")
        self.reason = reason
        self.detail = detail


def read_json(raw: bytes) -> Any:
    """Parses JSON, with the NaN, byte order marks and halved emoji that collectors write."""
    try:
        try:
            return msgspec.json.decode(raw)
        except msgspec.DecodeError:
            return json.loads(raw.decode("utf-8-sig"), strict=False)
    except (ValueError, RecursionError) as error:
        raise UnusableError("not JSON", str(error)) from error


def storable(text: str) -> str:
    """Valid Unicode with no NUL, one kind of line break and no padding."""
    try:
        text.encode()
    except UnicodeEncodeError:
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.replace("\0", "").strip()


def read_text(value: object) -> str:
    """A JSON string or number as text, so that 7, 7.0 and "7" agree. Anything else is empty."""
    if isinstance(value, str):
        return storable(value)
    if isinstance(value, float):
        return "" if value != value else repr(value).removesuffix(".0")
    return str(value) if type(value) is int else ""


def read_count(value: object, decimal_mark: DecimalMark | None = None) -> int | None:
    """Reads 12, "1,234", "1.2万" or "100万+". None where the value says that it is unknown."""
    if value is None:
        return None
    if type(value) is int:
        return min(value, MAX_COUNT) if value >= 0 else None
    if isinstance(value, str | float):
        text = read_text(value)
        if len(text) < 10 and text.isdecimal():
            return int(text)
        text = unicodedata.normalize("NFKC", text).lower()
        if text in _UNSTATED:
            return None
        if labelled := _LABELLED.fullmatch(text):
            text = labelled[1] or "0"
        if decimal_mark is None and _POINTED.fullmatch(text):
            raise UnusableError("ambiguous count", excerpt(value))
        if isinstance(value, str) and (decimal_mark == "," or text.count(".") > 1):
            text = text.translate(_SWAPPED_MARKS)
        if (number := _whole_number(text)) is not None:
            return read_count(number)
    raise UnusableError("unreadable count", excerpt(value))


def _whole_number(text: str) -> int | None:
    if not (found := _COUNT.fullmatch(_THOUSANDS.sub("", text))):
        return None
    number = Decimal(found[1]) * _UNITS[found[2]]
    return int(number) if number == int(number) else None


def excerpt(value: object) -> str:
    """A value as a message quotes it: short, and with control characters escaped."""
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "an object"
    text = str(value)
    return repr(text if len(text) <= 60 else text[:60] + "…")
