"""Puts an event, with its words and posts, into Chinese or English."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from moodtide.alerts.message import Alert, Line, Move, Payload
from moodtide.alerts.phrases import phrase, reason_in
from moodtide.alerts.triggers import Stoppage, Trigger
from schemas.settings.alerts import Language
from schemas.settings.watches import ALL
from streams.emotion.similarity.normalized import MOOD
from streams.events.story_facts import Story

_MOST_MOVES = 3
_MOST_FEELINGS = 3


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
            opening = (
                self._of_story(trigger.story) if trigger.story else self._of_moves(trigger.kind)
            )
            subject = self._say("all") if facts.watch == ALL else facts.watch
            yield Line(self._say("title", subject=subject, news=next(opening)))
            yield from map(Line, opening)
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

    def _of_moves(self, kind: str) -> Iterator[str]:
        """The news, and then the figures."""
        first = self.facts.moves[0]
        level = self._amount(first, first.against, in_all=True)
        yield self._say(f"{kind} {first.kind}", series=self._say(first.series), level=level)
        in_all = kind == "threshold"
        for move in self.facts.moves[:_MOST_MOVES]:
            yield self._say(
                "reading" if in_all else "figure",
                when=_stretch(move.start, move.end),
                series=self._say(move.series),
                value=self._amount(move, move.value, in_all),
                usual=self._amount(move, move.against, in_all),
            )
        if kind == "turn":
            yield self._say("lasted", when=_stretch(self.facts.start, self.facts.end))

    def _of_story(self, story: Story) -> Iterator[str]:
        facts = self.facts
        name = f"#{facts.hashtags[0]}#" if facts.hashtags else " ".join(facts.words[:3])
        yield self._say("story", name=name)
        since = _clock(facts.start)
        yield self._say("size", since=since, documents=story.documents, voices=story.voices)
        if feelings := sorted(zip(story.shares, MOOD, strict=False), reverse=True):
            shares = (f"{self._say(name)} {share:.0%}" for share, name in feelings[:_MOST_FEELINGS])
            yield self._say("mood", shares=self._say("comma").join(shares))

    def _of_stoppage(self, stoppage: Stoppage) -> Iterator[str]:
        subject = self._say("source" if stoppage.source else "every source", name=stoppage.source)
        yield self._say("title", subject=subject, news=self._say(stoppage.state))
        yield self._say(f"{stoppage.state} since", since=_clock(self.facts.start))
        yield self._say("not calm")
        if stoppage.reason:
            yield self._say("reason", reason=reason_in(self.language, stoppage.reason))
        if stoppage.advice:
            yield stoppage.advice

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
