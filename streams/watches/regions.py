"""Reads the province or country out of a stated place, such as `发布于 广东` or `广东省 深圳市`.

Documents keep what they stated, and are read when they are asked about. A spelling that is added
to `regions.txt` therefore needs no replay.
"""

import re
from collections.abc import Collection, Iterable
from difflib import get_close_matches
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from schemas.errors import InputError
from schemas.formats.folding import fold

ABROAD = "海外"
NOWHERE = 0  # the number of a place that is blank or not known

_GAP = "[\\s\u00a0\u3000:：,，·/|-]*"
_LABEL = "发布于|發佈於|發布於|来自|來自|(?:ip ?)?(?:归?属地|歸?屬地)|ip|from|posted in"
_BEFORE = f"^{_GAP}(?:(?:{_LABEL}){_GAP})?(?:(?:中国|中國|china|{ABROAD}){_GAP})?"
_RANK = "省|市|(?:壮族|回族|维吾尔族?)?自治区|特别行政区| province| sar"


class Region(NamedTuple):
    number: int
    name: str
    english: str
    abroad: bool


@cache
def _by_spelling() -> dict[str, Region]:
    text = files(__package__).joinpath("regions.txt").read_text("utf-8")
    lines = [line.split(", ") for line in text.splitlines() if not line.startswith("#")]
    at_home = [line[0] for line in lines].index(ABROAD)
    return {
        spelling.lower(): Region(number, line[0], line[1], number > at_home)
        for number, line in enumerate(lines, 1)
        for spelling in line
    }


def by_number() -> dict[int, Region]:
    return {region.number: region for region in _by_spelling().values()}


def _place(spellings: Iterable[str]) -> str:
    """The longest spelling comes first, or 印度尼西亚 would be 印度. Indiana is not India."""
    ordered = sorted(spellings, key=len, reverse=True)
    each = (re.sub("[()]", r"\\\g<0>", one) + r"\b" * one.isascii() for one in ordered)
    return f"{_BEFORE}({'|'.join(each)})"


def region_named(typed: str) -> Region:
    """A city is refused, since the answer would be about all of its province."""
    text, place = fold(typed), _place(_by_spelling())
    if found := re.fullmatch(f"{place}(?:{_RANK})?", text, re.ASCII):
        return _by_spelling()[found[1]]
    begun = re.match(place, text, re.ASCII)
    close = [begun[1]] if begun else get_close_matches(text[:50], _by_spelling(), 1, 0.75)
    meant = _by_spelling()[close[0]] if close else None
    guess = (
        f"Did you mean {meant.name} ({meant.english})? "
        if meant
        else "For a city, give its province. "
    )
    at_home = ", ".join(one.name for one in by_number().values() if not one.abroad)
    raise InputError(
        f"There is no region {typed[:50]!r}. {guess}"
        f"There are: {at_home}, countries such as 美国, and {ABROAD} for every place abroad. "
        "English names work too."
    )


def number_sql() -> str:
    """SQL for the number of a document's region."""
    spellings, numbers = list(_by_spelling()), [one.number for one in _by_spelling().values()]
    return f"transform({_spelling_sql(spellings)}, {spellings}, {numbers}, {NOWHERE})"


def in_regions(names: Collection[str]) -> str:
    """SQL that holds for the documents of these regions. No text in it is a user's."""
    wanted = tuple(
        spelling
        for spelling, one in _by_spelling().items()
        if one.name in names or (one.abroad and ABROAD in names)
    )
    confusable = (spelling for spelling in _by_spelling() if spelling.startswith(wanted))
    return f"{_spelling_sql(confusable)} IN {list(wanted)}"


def _spelling_sql(spellings: Iterable[str]) -> str:
    """With a low cardinality, the engine reads each distinct place once."""
    pattern = f"x'{_place(spellings).encode().hex()}'"
    return f"CAST(extract(lower(toLowCardinality(region)), {pattern}), 'String')"
