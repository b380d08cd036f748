"""Puts the brief into sentences."""

from collections.abc import Callable
from dataclasses import dataclass

from moodtide.queries.claims.changes import Change
from moodtide.queries.claims.moods import Mood
from moodtide.queries.claims.periods import overlap
from moodtide.queries.digest.rows import (
    Digest,
    Facet,
    HashtagTimeline,
    Opinion,
    Subject,
    Swing,
    Telling,
    Viewpoint,
)
from moodtide.report.brief import Brief, peak_of
from moodtide.wording import Wording
from streams.emotion.series.turns import Turn

_MAIN_HASHTAG = 0.2  # of the posts
_MANIFOLD = 3  # from this ratio on, "3 times as many" reads better than "up 200%"


@dataclass(frozen=True)
class Sentences:
    say: Wording
    facts: Digest
    brief: Brief

    @classmethod
    def of(cls, facts: Digest, language: str) -> "Sentences":
        return cls(Wording(language, facts.frame.span, facts.frame.grid), facts, Brief.of(facts))

    def subject(self) -> str:
        return self.facts.event.headline if self.facts.event else self._watch()

    def _watch(self) -> str:
        return self.facts.watch.name if self.facts.watch else self.say("head.all")

    def filters(self) -> str:
        say, selection = self.say, self.facts.selection
        kind = self.facts.kind and say(f"head.only_{self.facts.kind}")
        level = selection.level and say(f"head.only_{selection.level}")
        limits = (
            say(f"head.{key}", names=say.listed(names))
            for key in ("sources", "platforms", "regions")
            if (names := getattr(selection, key))
        )
        event = say("head.event", name=self._watch()) if self.facts.event else ""
        return " · ".join(part for part in (event, kind, level, *limits) if part)

    def summary(self) -> str:
        say, now, brief = self.say, self.facts.now, self.brief
        if not now.documents:
            return say.sentences(
                say("summary.none_but_holes" if now.holes else "summary.none"), self._previous()
            )
        posts, before = (say.count("posts", one.documents) for one in (now, self.facts.before))
        is_move = brief.posts.is_move and not self.facts.selection.event
        opening = brief.posts.direction if is_move else "plain"
        told = [say(f"summary.{opening}", posts=posts, before=before)]
        if brief.events and not self.facts.event:
            event = brief.events[0]
            key = "summary.mostly" if 2 * event.documents > now.documents else "summary.largest"
            name = say("marks.quoted", text=event.headline)
            told.append(say(key, name=name, share=self.part(event.documents)))
        if brief.peak:
            told.append(say("summary.peak", when=say.span(brief.peak.span)))
        if now.people.is_known:
            told.append(say("summary.mood", mood=self.mood(now.people)))
        return say.sentences(*told)

    def against(self, before: int, change: Change) -> str:
        if self.facts.selection.event:
            return ""
        if change.direction == "uncollected":
            return self.say("change.nothing_before")
        return f"{self.say('change.before', number=f'{before:,}')} · {self.change(change)}"

    def change(self, change: Change) -> str:
        if change.ratio is None:
            return self.say(f"change.{change.direction}" if change.is_known else "change.unknown")
        if change.ratio >= _MANIFOLD:
            return self.say("change.times", times=f"{change.ratio:,.1f}")
        return self.say(
            f"change.{change.direction}_by", share=self.say.share(abs(change.ratio - 1))
        )

    def comparison(self) -> str:
        say, now, before = self.say, self.facts.now, self.facts.before
        if self.facts.selection.event:
            return say("comparison.event")
        key = "compared" if self.brief.posts.is_known else self.brief.posts.direction
        sources = say.listed([*now.absent_sources, *before.absent_sources])
        return say(f"comparison.{key}", before=say.span(before.span), sources=sources)

    def name(self, subject: Subject) -> str:
        if subject.hashtags:
            return self.say.hashtags(subject.hashtags[:3])
        return self.say("marks.quoted", text=" ".join(subject.words[:4]))

    def part(self, documents: int) -> str:
        return self.say.share(min(1, documents / self.facts.now.documents))

    def no_event(self) -> str:
        """A topic that fills a collection from the start never rises, and yet is the topic."""
        say = self.say
        top = max(self.facts.timelines, key=lambda one: one.documents, default=None)
        if not top or top.documents < _MAIN_HASHTAG * self.facts.now.documents:
            return say("event.none")
        return say(
            "event.hashtag", name=say.hashtags([top.hashtag]), share=self.part(top.documents)
        )

    def event(self, event: Telling) -> str:
        say = self.say
        posts, share = say.count("posts", event.documents), self.part(event.documents)
        parts = [
            say(
                "event.in_range", posts=posts, share=share, voices=say.count("voices", event.voices)
            ),
            say("event.whole") if event.goes_beyond else "",
            event.id and say("event.id", id=event.id),
        ]
        return " · ".join(filter(None, parts))

    def stage(self, event: Telling, time: int) -> str:
        """A bare hour would be read as that of the date in the line above."""
        say = self.say
        return f"{say.day(time)} {say.clock(time)}" if event.goes_beyond else say.time(time)

    def viewpoint(self, viewpoint: Viewpoint) -> str:
        say, emotion, target = self.say, viewpoint.emotion, viewpoint.target or ""
        voices = say.count("voices", viewpoint.voices)
        parts = [
            say("event.size", posts=voices, share=say.share(viewpoint.share)),
            say(f"series.{emotion}") if emotion and emotion != "neutral" else "",
            say("viewpoints.target", name=target) if target not in viewpoint.label else "",
            say("viewpoints.asks") if viewpoint.asks else "",
        ]
        return " · ".join(filter(None, parts))

    def left_over(self, opinion: Opinion) -> str:
        share, voices = self.say.share(opinion.left_over), self.say.count("voices", opinion.voices)
        return self.say("viewpoints.left_over", share=share, voices=voices)

    def facet(self, facet: Facet) -> str:
        say = self.say
        if not facet.documents:
            return say("facets.none")
        posts = say.count("posts", facet.documents)
        size = say("event.size", posts=posts, share=self.part(facet.documents))
        mood = say("event.mood", mood=self.mood(facet.people))
        return f"{size} · {mood}" if facet.people.documents else size

    def beginning(self) -> str:
        say, first = self.say, self.facts.first
        if not first:
            return ""
        key = "when.under_way" if self.brief.under_way else "when.first"
        doubt = say("when.opens_in_hole") if self.brief.opens_in_hole else ""
        earlier = "" if self.brief.under_way else self._previous()
        return say.sentences(earlier, say(key, time=say.time(first.posted_at)), doubt)

    def peak(self) -> str:
        if not (peak := self.brief.peak):
            return self.say("when.no_peak")
        key = "when.peak_seen" if self.facts.now.holes else "when.peak"
        return self.say(
            key, when=self.say.span(peak.span), posts=self.say.count("posts", peak.documents)
        )

    def timeline(self, timeline: HashtagTimeline) -> str:
        say = self.say
        parts = [
            say.count("posts", timeline.documents),
            say("event.first", time=say.time(timeline.first_at)),
        ]
        if busiest := peak_of(timeline.counts):
            parts.append(say("event.peak", when=say.span(self.facts.frame.bucket(busiest[0]))))
        return " · ".join(parts)

    def mood(self, mood: Mood) -> str:
        say = self.say
        name = say(f"moods.{mood.name}", posts=say.count("posts", mood.scored))
        if not mood.leading:
            return name
        feelings = (
            say(
                "told.share",
                emotion=say(f"series.{one}"),
                share=say.share(mood.shares[one]),
                **_edges(mood.bands[one], "{:.0%}".format),
            )
            for one in mood.leading
        )
        return say("moods.led", tone=name, feelings=say("marks.and").join(feelings))

    def turn(self, swing: Swing, time: int, turn: Turn) -> str:
        say = self.say
        usual = turn.value - turn.prominence * (1 if turn.kind == "peak" else -1)
        form = {"volume": "{:,.0f}".format, "polarity": say.signed}.get(turn.series, say.share)
        value = form(turn.value)
        if turn.series == "volume":
            value = say(f"rates.{self.facts.frame.grid.grain}", number=value)
        elif band := swing.bands.get(turn):
            edge = say.signed if turn.series == "polarity" else "{:.0%}".format
            value = say("episodes.banded", value=value, **_edges(band, edge))
        return say(
            f"episodes.{turn.kind}",
            time=say.bucket_start(time),
            series=say(f"series.{turn.series}"),
            value=value,
            usual=form(usual if turn.series == "polarity" else max(0, usual)),
        )

    def causes(self, swing: Swing) -> list[str]:
        say = self.say
        return [
            say(
                "episodes.subject",
                share=say.share(min(subject.share, 1)),
                series=say(f"series.{subject.series}"),
                name=self.name(subject),
            )
            for subject in swing.subjects
        ] or [say("episodes.no_subject")]

    def swing_doubt(self, swing: Swing) -> str:
        in_hole = any(overlap(swing.span, hole.span) for hole in self.facts.now.holes)
        return self.say.sentences(
            self.say("episodes.in_hole") if in_hole else "",
            "" if swing.confirmed else self.say("episodes.provisional"),
        )

    def _previous(self) -> str:
        at = self.facts.previous_at
        return self.say("when.previous", time=self.say.time(at)) if at else ""


def _edges(band: tuple[float, float], form: Callable[[float], str]) -> dict[str, str]:
    return {"low": form(band[0]), "high": form(band[1])}
