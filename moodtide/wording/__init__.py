"""A language's phrases, numbers and times. All of it is plain text, which a page must escape."""

import tomllib
from collections.abc import Iterable
from datetime import datetime, time
from functools import cache
from importlib.resources import files
from typing import Any

from streams.core.grid import SECONDS, Grid, Span

LANGUAGES = ("zh", "en")


@cache
def phrases_of(language: str) -> dict[str, Any]:
    return tomllib.loads((files(__name__) / f"{language}.toml").read_text("utf-8"))


def reason_in(language: str, recorded: str) -> str:
    """The crawl records its reasons in English. One that is not translated stays as it is."""
    return str(phrases_of(language)["reasons"].get(recorded, recorded))


class Wording:
    """A time is written as briefly as `span` allows."""

    def __init__(self, language: str, span: Span, grid: Grid) -> None:
        self.language, self._phrases, self._grid = language, phrases_of(language), grid
        start, end = span
        self._first_day, self._last_day = self._moment(start).date(), self._moment(end - 1).date()

    def __call__(self, key: str, /, **values: object) -> str:
        """`key` is `table.phrase`. Values are put in once, so braces in them stay braces."""
        table, _, name = key.partition(".")
        phrase: str = self._phrases[table][name]
        return phrase.format(**values)

    def count(self, unit: str, number: int) -> str:
        forms: list[str] = self._phrases["units"][unit]
        return forms[0 if number == 1 else -1].format(f"{number:,}")

    def reason(self, recorded: str) -> str:
        return reason_in(self.language, recorded)

    def listed(self, items: Iterable[str]) -> str:
        return self("marks.comma").join(items)

    def sentences(self, *sentences: str) -> str:
        return self("marks.space").join(filter(None, sentences))

    def hashtags(self, hashtags: Iterable[str]) -> str:
        return " ".join(f"#{hashtag}#" for hashtag in hashtags)

    def share(self, share: float) -> str:
        return "<1%" if 0 < share < 0.005 else f"{share:.0%}"

    def signed(self, number: float) -> str:
        return f"{round(number, 2) + 0:+.2f}".replace("-", "−")

    def day(self, at: int, *, full: bool = False) -> str:
        moment = self._moment(at)
        is_plain = not full and moment.year == self._first_day.year == self._last_day.year
        month = self._phrases["times"]["months"][moment.month - 1]
        key = "times.day" if is_plain else "times.day_of_year"
        return self(key, day=moment.day, month=month, year=moment.year)

    def clock(self, at: int) -> str:
        return f"{self._moment(at):%H:%M}"

    def time(self, at: int, *, full: bool = False) -> str:
        if not full and self._moment(at).date() == self._first_day == self._last_day:
            return self.clock(at)
        return f"{self.day(at, full=full)} {self.clock(at)}"

    def bucket_start(self, at: int) -> str:
        return self.day(at) if self._grid.grain == "1d" else self.time(at)

    def span(self, span: Span, *, full: bool = False) -> str:
        start, end = span
        is_one_day = self._moment(start).date() == self._moment(end - 1).date()
        if self.is_midnight(start) and self.is_midnight(end):
            first, last = self.day(start, full=full), self.day(end - 1, full=full)
            return first if is_one_day else self("times.span", start=first, end=last)
        if is_one_day and end - start < SECONDS["1d"]:
            closing = "24:00" if self.is_midnight(end) else self.clock(end)
            return f"{self.time(start, full=full)}–{closing}"
        first, last = (f"{self.day(edge, full=full)} {self.clock(edge)}" for edge in span)
        return self("times.span", start=first, end=last)

    def is_midnight(self, at: int) -> bool:
        return self._moment(at).time() == time()

    def _moment(self, at: int) -> datetime:
        return datetime.fromtimestamp(at, self._grid.zone)
