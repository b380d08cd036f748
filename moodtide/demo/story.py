"""Reads the files in `script/`: who writes how often, and in what words."""

import tomllib
from functools import cache
from importlib.resources import files
from itertools import pairwise

import msgspec

from schemas.settings.fields import Section


class Strand(Section, frozen=True, kw_only=True):
    """One kind of text, and when it is written. Hours count from the end of the history."""

    slot: str
    article: bool = False
    official: bool = False  # written by the brand's own account
    aside: bool = False  # only in the history, where it changes no other strand's posts
    quotes: str = ""  # the slot of the strand whose latest post this one reposts
    at: tuple[float, ...] = ()  # one text at each of these hours
    per_hour: tuple[tuple[float, float], ...] = ()  # (hour, rate), joined by straight lines
    sway: float = 1  # how far the rate follows the daily rhythm, from 0 to 1

    def rate(self, hour: float) -> float:
        for (start, first), (end, last) in pairwise(self.per_hour):
            if start <= hour <= end:
                return first + (last - first) * (hour - start) / (end - start)
        return 0


class Story(Section, frozen=True, kw_only=True):
    rhythm: tuple[float, ...]  # activity in each hour of the day, as a multiple of the rate
    strands: tuple[Strand, ...]
    slots: dict[str, tuple[str, ...]]


@cache
def load_story() -> Story:
    script = files("moodtide.demo") / "script"

    def read(name: str) -> dict[str, object]:
        return tomllib.loads((script / f"{name}.toml").read_text(encoding="utf-8"))

    slots = read("shared") | read("everyday") | read("incident") | read("news")
    return msgspec.convert(read("plot") | {"slots": slots}, Story)
