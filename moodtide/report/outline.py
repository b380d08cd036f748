"""Says what is in a report, and in which order."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from moodtide.queries.claims.changes import Change
from moodtide.queries.claims.moods import FEWEST_SPEAKERS, Mood
from moodtide.queries.digest.rows import Digest, Opinion, Quote, Swing, Telling
from moodtide.report.blocks import (
    Block,
    Chart,
    Heading,
    Paragraph,
    Quotation,
    Report,
    Run,
    Section,
    Share,
    Shares,
    Strips,
    Tile,
    Tiles,
    Timetable,
    Words,
    note,
    plain,
    warning,
)
from moodtide.report.brief import Brief
from moodtide.report.charts import STACKED, hashtag_bars, mood_bars, volume_bars
from moodtide.report.quotations import linked, quotation
from moodtide.report.sentences import Sentences
from moodtide.report.small_print import SmallPrint
from moodtide.wording import Wording
from streams.emotion.series.contrast import FEWEST_DOCUMENTS

_FEWEST = {"posts": FEWEST_DOCUMENTS, "speakers": FEWEST_SPEAKERS}


def outline(facts: Digest, language: str, made_at: int, written: Section | None = None) -> Report:
    """`written` is a language model's analysis, which follows the summary."""
    parts = _Outline.of(facts, language)
    summary, *others = parts.sections(made_at)
    return _report(parts, [summary, written, *others])


def opening(facts: Digest, language: str) -> Report:
    """What can be said from `digest_head`, while the rest is gathered."""
    parts = _Outline.of(facts, language)
    return _report(parts, [Section("summary", "", list(parts.opening()))])


def _report(parts: "_Outline", sections: Iterable[Section | None]) -> Report:
    say, facts, tell = parts.say, parts.facts, parts.tell
    return Report(
        say=say,
        frame=facts.frame,
        holes=[hole.span for hole in facts.now.holes],
        subject=tell.subject(),
        period=say.span(facts.frame.span, full=True),
        filters=tell.filters(),
        sections=[one for one in sections if one and one.blocks],
    )


@dataclass(frozen=True)
class _Outline:
    say: Wording
    facts: Digest
    brief: Brief
    tell: Sentences

    @classmethod
    def of(cls, facts: Digest, language: str) -> "_Outline":
        tell = Sentences.of(facts, language)
        return cls(tell.say, facts, tell.brief, tell)

    def opening(self) -> Iterator[Block]:
        now, before = self.facts.now, self.facts.before
        yield from self._lead()
        yield Tiles([self._tile("posts", now.documents, before.documents, self.brief.posts)])
        if now.people.documents:
            yield from self._mood("people", now.people)

    def sections(self, made_at: int) -> Iterator[Section]:
        facts, section = self.facts, self._section
        yield Section("summary", "", list(self._summary()))
        if facts.now.documents:
            yield section("what", "event.title", self._what())
            yield section("viewpoints", "viewpoints.title", self._opinion(facts.opinion))
            yield section("when", "when.title", self._when())
            moods = "moods.title_of_news" if facts.kind == "news" else "moods.title"
            yield section("mood", moods, self._moods())
            facets = "facets.title" if facts.watch else "facets.title_of_all"
            yield section("facets", facets, self._facets())
        yield section("gaps", "gaps.title", map(plain, SmallPrint(self.say, facts).gaps()))
        if facts.now.documents:
            yield section("charts", "charts.title", self._charts())
            yield section("episodes", "episodes.title", self._episodes())
            yield section("events", "details.events", self._lesser_events())
            counted = [(word, f"{posts:,}") for word, posts in facts.words]
            words = "details.rising" if facts.words_rise else "details.top"
            yield section("words", words, [Words(counted)] if counted else [])
            yield section("salient", "details.salient", self._felt(facts.salient))
        yield section("method", "method.title", self._method(made_at))

    def _section(self, name: str, title: str, blocks: Iterable[Block]) -> Section:
        return Section(name, self.say(title), list(blocks))

    def _lead(self) -> Iterator[Block]:
        yield Paragraph([Run(self.tell.summary())], "lead")
        if self.facts.now.holes or self.facts.doubts.backlog:
            yield warning(self.say("head.incomplete"))

    def _summary(self) -> Iterator[Block]:
        say, now, before = self.say, self.facts.now, self.facts.before
        yield from self._lead()
        posts = self._tile("posts", now.documents, before.documents, self.brief.posts)
        yield Tiles([posts, self._tile("voices", now.voices, before.voices, self.brief.voices)])
        yield note(say.sentences(self.tell.comparison(), say("change.voice")))

    def _tile(self, name: str, now: int, before: int, change: Change) -> Tile:
        return Tile(self.say(f"change.{name}"), f"{now:,}", self.tell.against(before, change))

    def _what(self) -> Iterator[Block]:
        for event in self.brief.events:
            yield from self._event(event)
        if not self.brief.events:
            yield plain(self.tell.no_event())
            yield from self._quoted(self.facts.typical)
        if self.facts.doubts.no_background:
            yield note(self.say("details.no_background"))

    def _event(self, event: Telling) -> Iterator[Block]:
        say, tell = self.say, self.tell
        yield Heading([Run(event.headline)], 2)
        yield note(tell.event(event))
        yield plain(event.summary)
        yield from self._quoted(event.account)
        if event.timeline:
            yield Heading([Run(say("event.timeline"))], 3)
            yield Timetable([(tell.stage(event, s.began_at), s.headline) for s in event.timeline])
        if event.opinion:
            yield Heading([Run(say("viewpoints.title"))], 3)
            yield from self._opinion(event.opinion)
        if event.copied:
            yield Heading([Run(say("event.copied", times=f"{event.copies:,}"))], 3)
            yield from self._quoted(event.copied)

    def _opinion(self, opinion: Opinion | None) -> Iterator[Block]:
        if not opinion:
            return
        say, quoted = self.say, 1 if len(self.brief.events) > 1 else 2
        for view in opinion.viewpoints:
            label = Run(say("marks.quoted", text=view.label), "strong")
            posts = [linked(say, *quote) for quote in view.quotes[:quoted]]
            size = Run(f" {self.tell.viewpoint(view)}", "note")
            yield Quotation([label, size], posts, view.emotion)
        yield note(self.tell.left_over(opinion))

    def _when(self) -> Iterator[Block]:
        yield plain(self.tell.beginning())
        yield from self._quoted(None if self.brief.under_way else self.facts.first)
        yield plain(self.tell.peak())

    def _moods(self) -> Iterator[Block]:
        facts, now, before = self.facts, self.facts.now, self.facts.before
        if facts.kind != "news":
            yield from self._mood("people", now.people)
            yield from self._felt(facts.opinions)
        if facts.kind != "personal":
            yield from self._mood("news", now.news)
        if now.people.is_known and before.people.is_known:
            yield from self._mood("people_before", before.people, named=False)
        if self.brief.elsewhere:
            yield from self._mood("elsewhere", self.brief.elsewhere, named=False)

    def _mood(self, whose: str, mood: Mood, *, named: bool = True) -> Iterator[Block]:
        say = self.say
        line = [Run(say(f"moods.{whose}"), "strong")]
        if mood.documents:
            line.append(Run(f" {say.count('posts', mood.documents)}", "note"))
        if named:
            name = say(f"moods.{mood.name}", posts=say.count("posts", mood.scored))
            line.append(Run(f" · {name}"))
        if mood.shares:
            yield Shares(line, [self._share(mood, emotion) for emotion in STACKED])
            return
        yield Paragraph(line)
        if mood.polarity is not None:
            value, margin = say.signed(mood.polarity), f"{mood.margin:.2f}"
            yield note(say("moods.polarity", value=value, margin=margin))

    def _share(self, mood: Mood, emotion: str) -> Share:
        share, band = mood.shares[emotion], map(self.say.share, mood.bands[emotion])
        return Share(emotion, share, self.say.share(share), f"({'–'.join(band)})")

    def _facets(self) -> Iterator[Block]:
        for facet in self.facts.facets:
            yield Heading([Run(facet.name)], 2)
            yield note(self.tell.facet(facet))
            yield from self._quoted(facet.quote)

    def _charts(self) -> Iterator[Block]:
        say, facts, frame = self.say, self.facts, self.facts.frame
        episodes = [swing.turns[0][0] for swing in facts.swings]
        yield Chart(say(f"charts.{frame.grid.grain}"), volume_bars(frame, facts.totals), episodes)
        is_news = facts.kind == "news"
        kind, mood = ("news", facts.now.news) if is_news else ("personal", facts.now.people)
        if mood.is_known and (bars := mood_bars(frame, facts.estimator, facts.totals[kind])):
            yield Chart(say("charts.news" if is_news else "charts.people"), bars)
            yield note(say("charts.thin", **_FEWEST))
        if facts.timelines:
            strips = [
                ([Run(say.hashtags([one.hashtag])), Run(f" {self.tell.timeline(one)}", "note")], of)
                for one, of in hashtag_bars(frame, facts.timelines)
            ]
            yield Strips(say("charts.hashtags"), strips)

    def _episodes(self) -> Iterator[Block]:
        say, swings, episodes = self.say, self.facts.swings, self.facts.episodes
        if not swings:
            yield plain(say("episodes.none", **_FEWEST))
            return
        some = say("episodes.some", shown=len(swings), all=episodes)
        yield note(say.sentences(some if episodes > len(swings) else "", say("episodes.averaged")))
        for number, swing in enumerate(swings, 1):
            yield from self._swing(number, swing)

    def _swing(self, number: int, swing: Swing) -> Iterator[Block]:
        say, tell = self.say, self.tell
        leading, *others = (tell.turn(swing, *turn) for turn in swing.turns[:3])
        yield Heading([Run(str(number), "badge"), Run(f" {leading}")], 2)
        yield from map(note, others)
        if doubt := tell.swing_doubt(swing):
            yield warning(doubt)
        yield from map(plain, tell.causes(swing))
        for phase in swing.phases:
            when, posts = say.span(phase.span), say.count("posts", phase.documents)
            size = Run(f" {say('episodes.related', when=when, posts=posts)}", "note")
            yield Heading([Run(say(f"episodes.{phase.name}")), size], 3)
            if phase.words:
                yield Words([(word, "") for word in phase.words])
            yield from self._felt(phase.quotes)

    def _lesser_events(self) -> Iterator[Block]:
        events, every = self.facts.events, self.facts.all_events
        lesser = events[len(self.brief.events) :]
        if lesser and every > len(events):
            yield note(self.say("details.some_events", shown=len(events), all=f"{every:,}"))
        for event in lesser:
            yield from self._event(event)

    def _method(self, made_at: int) -> Iterator[Block]:
        say, facts = self.say, self.facts
        small_print = SmallPrint(say, facts)
        scope = " · ".join(small_print.scope())
        points = [
            scope and say("scope.title") + scope,
            small_print.comments(),
            small_print.sources() if facts.now.sources else "",
            *map(say, ("method.counts", "method.kinds", "method.events")),
            say("method.moods", model=facts.model, **_FEWEST),
            say("method.audited") if facts.estimator.adjustment else "",
            say("method.quotes"),
        ]
        yield from (Paragraph([Run(point)], "bullet") for point in points if point)
        time = say.time(made_at, full=True)
        yield note(say("method.made", time=time, zone=facts.frame.grid.zone))

    def _quoted(self, quote: Quote | None) -> list[Quotation]:
        return [quotation(self.say, quote)] if quote else []

    def _felt(self, quotes: Iterable[Quote]) -> list[Quotation]:
        return [quotation(self.say, quote, felt=True) for quote in quotes]
