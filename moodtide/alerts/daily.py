"""Puts a day into a brief that fits its route: the events, the watches, and collection."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime

from moodtide.alerts.message import Alert, Line, Payload
from moodtide.alerts.phrases import phrase
from moodtide.alerts.triggers import Stoppage
from moodtide.queries.catalog.events import EventRow
from moodtide.queries.levels.rows import LevelRow
from moodtide.wording import reason_in
from schemas.messages.health import PAUSED_BY_OPERATOR
from schemas.settings.alerts import Language
from schemas.settings.watches import ALL

MOST_EVENTS = 5
_FEWEST_EVENTS = 3  # watches give way before these do
_MOST_WATCHES = 20
_MOST_SOURCES = 3
_HEADLINE_CHARACTERS = 50
# Chats and mail programs make a link of anything like `a.cn`, and some read these as markup.
_LIKE_A_HOST = re.compile(r"(?<=\w)\.(?=[^\W\d]|\d+\.\d)")
_MARKUP = str.maketrans("*_~`[]/\\", "＊＿～｀［］／＼")


@dataclass(frozen=True, kw_only=True)
class Day:
    date: date
    facts: Payload
    stale_since: datetime | None  # the newest document's time, if that is long ago
    events: Sequence[EventRow]  # the first are the last to be left out
    levels: Sequence[LevelRow]  # the same. Empty if nothing is stored
    sources: int  # that are crawled or fed
    stoppages: Sequence[Stoppage]
    is_incomplete: bool  # some of what was collected is not in the results


def brief_of(day: Day, language: Language, most_bytes: int) -> Alert:
    """Whole lines are left out, so that no sentence is cut."""
    writer = _Writer(day, language)
    events, watches = min(len(day.events), MOST_EVENTS), min(len(day.levels), _MOST_WATCHES)
    while True:
        brief = Alert(day.facts, tuple(writer.lines(events, watches)))
        if brief.fits(most_bytes) or (events <= 1 and watches <= 1):
            return brief
        if events > _FEWEST_EVENTS or watches <= 1:
            events -= 1
        else:
            watches -= 1


def inert(text: str) -> str:
    """Crawled text that can become neither a link nor markup."""
    return _LIKE_A_HOST.sub("․", text).translate(_MARKUP)


@dataclass(frozen=True)
class _Writer:
    day: Day
    language: Language

    def lines(self, events: int, watches: int) -> Iterator[Line]:
        day, facts = self.day, self.day.facts
        yield Line(self._say("brief", day=self._date(day.date)))
        if day.levels:
            if day.stale_since:
                yield Line(self._say("stale", since=self._time(day.stale_since)))
            yield Line(
                self._say("covers", start=self._time(facts.start), end=self._time(facts.end))
            )
            yield from self._events(events)
            yield Line(self._say("watches"), is_apart=True)
            yield from map(Line, self._watches(watches))
        else:
            yield Line(self._say("nothing stored"))
        yield Line(self._say("collection"), is_apart=True)
        yield from map(Line, list(self._troubles()) or [self._calm()])
        if facts.page:
            yield Line(self._say("page"), facts.page, is_apart=True)

    def _events(self, count: int) -> Iterator[Line]:
        yield Line(self._say("events" if count else "no events"), is_apart=True)
        shown = sorted(self.day.events[:count], key=lambda event: -event.voices)
        for number, event in enumerate(shown, 1):
            headline = event.headline
            if len(headline) > _HEADLINE_CHARACTERS:
                headline = f"{headline[:_HEADLINE_CHARACTERS]}…"
            named = self._say("quoted", text=inert(headline)) if headline else ""
            bare = self._event(number, self._say("untitled"), event)
            yield Line(self._event(number, named, event) if named else bare, bare=bare)

    def _event(self, number: int, name: str, event: EventRow) -> str:
        is_one_of_several = len(self.day.levels) > 1 and event.watch != ALL
        feeling = event.emotion and self._say("feeling", emotion=self._say(event.emotion))
        return self._say(
            "event",
            number=number,
            name=name + (self._say("in watch", watch=event.watch) if is_one_of_several else ""),
            since=self._time(event.began_at),
            voices=f"{event.voices:,}",
            state=self._say(event.state),
            feeling=feeling or "",
        )

    def _watches(self, count: int) -> Iterator[str]:
        for level in self.day.levels[:count]:
            name = self._say("all") if level.watch == ALL else level.watch
            yield self._say("level", name=name, summary=level.summary)
        if left := len(self.day.levels) - count:
            yield self._say("more watches", count=left)

    def _troubles(self) -> Iterator[str]:
        day = self.day
        for stoppage in day.stoppages[:_MOST_SOURCES]:
            reason = reason_in(self.language, stoppage.reason)
            is_telling = stoppage.reason not in ("", PAUSED_BY_OPERATOR)
            because = self._say("because", reason=reason) if is_telling else ""
            yield self._say(f"is {stoppage.state}", name=stoppage.source, because=because)
        if (left := len(day.stoppages) - _MOST_SOURCES) > 0:
            yield self._say("more sources", count=left)
        if gaps := day.facts.gaps:
            names = [*gaps[:_MOST_SOURCES], *(["…"] if gaps[_MOST_SOURCES:] else [])]
            yield self._say("gaps", sources=self._say("comma").join(names))
        if day.is_incomplete:
            yield self._say("incomplete")

    def _calm(self) -> str:
        if not self.day.sources:
            return self._say("imported only")
        return self._say("silent" if self.day.stale_since or not self.day.levels else "healthy")

    def _date(self, day: date) -> str:
        year = "" if day.year == self.day.date.year else self._say("year", year=day.year)
        return self._say("date", year=year, month=day.month, name=f"{day:%b}", day=day.day)

    def _time(self, moment: datetime) -> str:
        return f"{self._date(moment.date())} {moment:%H:%M}"

    def _say(self, key: str, /, **values: object) -> str:
        return phrase(self.language, key, **values)
