"""Asks the results everything that a report tells."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from moodtide.queries import emotion_results
from moodtide.queries.caveats import nothing_found
from moodtide.queries.results import Question, Results, Row
from moodtide.report.brief import main_events
from moodtide.report.counting import moods_of, periods_of
from moodtide.report.events import events_of, find_stories
from moodtide.report.facts import Course, Doubts, Facet, Facts, Phase, Quote, Subject, Swing
from moodtide.report.moods import Mood
from moodtide.report.periods import Frame
from moodtide.report.quoting import Quoter
from schemas.errors import InputError
from schemas.formats.folding import fold
from schemas.settings.watches import ALL, Watch
from streams.emotion.series.buckets import roll_up
from streams.emotion.series.sql import Totals, count_totals
from streams.events.episodes import Episode
from streams.events.phases import PHASES
from streams.events.sql import first_under
from streams.events.stories import LOOKING_BACK
from streams.hotwords.refresh import words_of
from streams.hotwords.sql.hashtags import main_hashtags
from streams.watches.coverage import count_undated
from streams.watches.selection import Selection

LISTED = 5  # episodes, stories and salient posts
MOST_LISTED = 50
_HASHTAGS = 6
_WORDS = 15
_QUOTES_OF_A_PHASE = {"before": 1, "during": 2, "after": 1}


def gather(results: Results, question: Question) -> Facts:
    selection, limit = question.selection, question.limit or LISTED
    if limit > MOST_LISTED:
        raise InputError(f"--limit: a report lists at most {MOST_LISTED} of each thing.")
    results.check(selection)
    stored = results.extent(selection)
    if not (stored or question.start or question.end):
        raise InputError(nothing_found(results, selection))
    newest, zone = stored[1] - 1 if stored else 0, results.generation.recipe.zone
    frame = Frame.of(question.start, question.end, question.every, newest, zone)
    return _Gatherer(results, selection, frame, limit).facts()


class _Gatherer:
    def __init__(self, results: Results, selection: Selection, frame: Frame, limit: int) -> None:
        self.results, self.selection, self.frame, self.limit = results, selection, frame, limit
        self.span, self.database = frame.span, results.generation.database
        self.question = Question(selection, *frame.span, frame.grid.grain)
        self.watches = results.generation.recipe.watches
        self.watch = next((one for one in self.watches if one.name == selection.watch), None)
        sources = selection.sources or (self.watch.sources if self.watch else ())
        self.drawn_on = Selection(sources=sources)
        self.quoter = Quoter(results, frame.span)

    def facts(self) -> Facts:
        results, selection = self.results, self.selection
        now, before = periods_of(results, selection, self.drawn_on, self.frame)
        crawled = {source.name for source in results.project.settings.sources}
        doubts = Doubts(
            dead_letters=results.dead_letters(self.question),
            undated=count_undated(self.database, selection),
            backlog=bool(results.backlog_notice()),
            only_imported=bool(now.sources) and crawled.isdisjoint(now.sources),
        )
        earlier = results.posts(Question(selection, end=self.span[0], limit=1))
        facts = Facts(
            selection, self.watch, results.generation.model, self.frame, now, before, doubts
        )
        facts = replace(facts, previous_at=_seconds(earlier[0], "posted_at") if earlier else None)
        return self._with_contents(facts) if now.documents else facts

    def _with_contents(self, facts: Facts) -> Facts:
        results, selection = self.results, self.selection
        first = self.quoter.first(selection)
        found = find_stories(results.generation, selection, self.span)
        events = events_of(self.database, selection, self.frame, found, self.quoter, self.limit)
        phrases = {*_phrases(self.watch), *(w for e in main_events(events) for w in e.words[:3])}
        ranked = words_of(results.generation, selection, self.span, _WORDS)
        rising = ranked.rising if ranked.background_days else []
        hot_words = [hot for hot in rising or ranked.top if hot.df > 1]
        words = [hot.word for hot in hot_words]
        episodes = results.episodes(self.question)
        is_first_period = any(hole.cause == "earlier" for hole in facts.before.holes)
        doubts = replace(
            facts.doubts,
            no_background=is_first_period and not ranked.background_days,
            stories_from=found.span[0] if found.narrowed else None,
        )
        # In the order of the page, since the brief should have the pick of the posts.
        return replace(
            facts,
            doubts=doubts,
            totals=self._totals(),
            elsewhere=self._elsewhere() if self.watch and facts.now.people.is_known else None,
            first=first,
            courses=self._courses(),
            events=events,
            typical=None if events else self.quoter.account(selection, words),
            words=[(hot.word, hot.df) for hot in hot_words],
            words_rise=bool(rising),
            opinions=self._opinions(facts.now.people, phrases),
            facets=[self._facet(one) for one in self.watches if _parent(one) == selection.watch],
            episodes=len(episodes),
            swings=self._swings(episodes),
            salient=self.quoter.opinions(selection, phrases, self.limit),
        )

    def _elsewhere(self) -> Mood:
        return moods_of(self.database, self.drawn_on, self.span)[0]

    def _totals(self) -> dict[str, Totals]:
        grid = self.frame.grid
        return {
            kind: {grid.start(n): row for n, row in roll_up(totals, grid).items() if row[0]}
            for kind, totals in count_totals(self.database, self.selection, [self.span]).items()
        }

    def _courses(self) -> list[Course]:
        database, selection, (start, end) = self.database, self.selection, self.span
        counts = main_hashtags(database, selection, self.span, self.frame.starts, _HASHTAGS)
        firsts = first_under(database, selection, (start - LOOKING_BACK, end), counts)
        return [Course(tag, firsts[tag][0], counts[tag]) for tag in counts if tag in firsts]

    def _opinions(self, people: Mood, phrases: Collection[str]) -> list[Quote]:
        if not people.is_known:
            return []
        of_people = replace(self.selection, kind="personal")
        emotions = people.leading or [""]
        return [
            quote
            for emotion in emotions
            for quote in self.quoter.opinions(
                replace(of_people, emotion=emotion), phrases, 2 // len(emotions)
            )
        ]

    def _facet(self, watch: Watch) -> Facet:
        selection = replace(self.selection, watch=watch.name)
        people, news = moods_of(self.database, selection, self.span)
        documents = people.documents + news.documents
        quote = self.quoter.example(selection, _phrases(watch)) if documents else None
        return Facet(watch.name, documents, people, quote)

    def _swings(self, episodes: Sequence[Episode]) -> list[Swing]:
        strongest = sorted(episodes, key=lambda one: -one.turns[0][1].significance)[: self.limit]
        told = sorted(strongest, key=lambda one: one.time)
        rows = emotion_results.explain(self.results, self.question, told)
        return [
            Swing(
                (episode.start, episode.end),
                episode.turns,
                episode.confirmed,
                [
                    Subject(s["series"], s["share"], s["hashtags"], s["words"])
                    for s in row["subjects"]
                ],
                [self._phase(name, row[name]) for name in PHASES if row[name]["documents"]],
            )
            for episode, row in zip(told, rows, strict=True)
        ]

    def _phase(self, name: str, row: Row) -> Phase:
        words = [hot["word"] for hot in row["words"]]
        quotes = self.quoter.among(row["posts"], words, _QUOTES_OF_A_PHASE[name])
        span = _seconds(row, "start"), _seconds(row, "end")
        return Phase(name, span, row["documents"], words, quotes)


def _parent(watch: Watch) -> str:
    """The watches that narrow no other are the facets of `all`."""
    return watch.parent.name if watch.parent else ALL


def _phrases(watch: Watch | None) -> list[str]:
    return [fold(phrase) for phrase in watch.any + watch.all] if watch else []


def _seconds(row: Row, key: str) -> int:
    return int(row[key].timestamp())
