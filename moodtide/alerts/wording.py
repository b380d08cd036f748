"""Puts an alert, with its words and posts, into Chinese or English."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from moodtide.alerts.message import Alert, Line, Move, Payload
from moodtide.alerts.phrases import phrase
from moodtide.alerts.triggers import Stoppage, Trigger
from moodtide.wording import reason_in
from schemas.settings.alerts import Language
from schemas.settings.watches import ALL

_MOST_MOVES = 3


def worded(trigger: Trigger, facts: Payload, language: Language) -> Alert:
    return Alert(facts, tuple(_Writer(facts, language).lines(trigger)))


def trial(facts: Payload, route: str, language: Language) -> Alert:
    title = phrase(language, "title", subject=route, news=phrase(language, "test"))
    lines = [Line(title), Line(phrase(language, "tested"))]
    if facts.page:
        lines.append(Line(phrase(language, "page"), facts.page))
    return Alert(facts, tuple(lines))


@dataclass(frozen=True)
class _Writer:
    facts: Payload
    language: Language

    def lines(self, trigger: Trigger) -> Iterator[Line]:
        facts = self.facts
        if trigger.stoppage:
            yield from map(Line, self._of_stoppage(trigger.stoppage))
        else:
            yield self._title(trigger)
            if facts.event:
                yield Line(facts.event.summary, bare="")
            yield from map(Line, self._of_moves(trigger.kind))
        if facts.event and facts.event.viewpoints:
            labels = (self._say("quoted", text=label) for label in facts.event.viewpoints)
            yield Line(self._say("viewpoints", labels=" ".join(labels)), bare="")
        if facts.gaps:
            yield Line(self._say("gaps", sources=self._say("comma").join(facts.gaps)))
        if facts.words:
            yield Line(self._say("words", words=" ".join(facts.words)))
        if facts.hashtags:
            yield Line(self._say("hashtags", hashtags=" ".join(f"#{t}#" for t in facts.hashtags)))
        for post in facts.posts:
            when = f"{_clock(post.posted_at)} " if post.posted_at else ""
            yield Line(f"▸ {when}{post.text}", post.url)
        if facts.page:
            yield Line(self._say("page"), facts.page)

    def _title(self, trigger: Trigger) -> Line:
        facts, event = self.facts, self.facts.event
        subject = self._say("all") if facts.watch == ALL else facts.watch
        if trigger.has_grown or not facts.moves:
            news = self._say("grown" if trigger.has_grown else "story")
        else:
            first = facts.moves[0]
            level = self._amount(first, first.against, in_all=True)
            key = f"{trigger.kind} {first.kind}"
            news = self._say(key, series=self._say(first.series), level=level)
        bare = self._say("title", subject=subject, news=news)
        if not (event and event.headline):
            return Line(bare)
        return Line(self._say("named", title=bare, headline=event.headline), bare=bare)

    def _of_moves(self, kind: str) -> Iterator[str]:
        in_all = kind == "threshold"
        for move in self.facts.moves[:_MOST_MOVES]:
            yield self._say(
                "reading" if in_all else "figure",
                when=_stretch(move.start, move.end),
                series=self._say(move.series),
                value=self._amount(move, move.value, in_all) + self._band(move),
                usual=self._amount(move, move.against, in_all),
            )
        if kind == "turn":
            yield self._say("lasted", when=_stretch(self.facts.start, self.facts.end))

    def _of_stoppage(self, stoppage: Stoppage) -> Iterator[str]:
        subject = self._say("source" if stoppage.source else "every source", name=stoppage.source)
        yield self._say("title", subject=subject, news=self._say(stoppage.state))
        yield self._say(f"{stoppage.state} since", since=_clock(self.facts.start))
        yield self._say("not calm")
        if stoppage.reason:
            yield self._say("reason", reason=reason_in(self.language, stoppage.reason))
        if stoppage.advice:
            yield stoppage.advice

    def _band(self, move: Move) -> str:
        if move.low is None or move.high is None:
            return ""
        form = "+.2f" if move.series == "polarity" else ".0%"
        return self._say("band", low=format(move.low, form), high=format(move.high, form))

    def _amount(self, move: Move, value: float, in_all: bool) -> str:
        if move.series == "volume":
            count = f"{value:,.0f}" if value >= 10 else f"{round(max(0, value), 1):g}"
            return self._say("documents" if in_all else "an hour", count=count)
        return f"{value:+.2f}" if move.series == "polarity" else f"{round(100 * value, 1):g}%"

    def _say(self, key: str, /, **values: object) -> str:
        return phrase(self.language, key, **values)


def _clock(moment: datetime) -> str:
    return f"{moment:%m-%d %H:%M}"


def _stretch(start: datetime, end: datetime) -> str:
    is_short = end - start < timedelta(hours=12)
    return f"{_clock(start)}–{f'{end:%H:%M}' if is_short else _clock(end)}"
