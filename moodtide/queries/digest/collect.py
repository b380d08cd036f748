"""The query `digest`, which collects everything that a report says."""

from collections.abc import Collection, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from dataclasses import replace

from msgspec import structs

from moodtide.queries.catalog.episodes import episodes_of
from moodtide.queries.catalog.trend import buckets_of
from moodtide.queries.catalog.viewpoints import ViewpointRow, ViewpointsRequest, viewpoints
from moodtide.queries.caveats import nothing_found
from moodtide.queries.claims.moods import Mood
from moodtide.queries.claims.periods import Frame
from moodtide.queries.digest.counting import Tally, periods_of
from moodtide.queries.digest.events import opinion_of, pick_events, tell_events
from moodtide.queries.digest.quoting import Quoter
from moodtide.queries.digest.rows import (
    Digest,
    Doubts,
    Facet,
    HashtagTimeline,
    Opinion,
    Phase,
    Quote,
    Subject,
    Swing,
)
from moodtide.queries.registry import Answer, query
from moodtide.queries.request import Request
from moodtide.queries.results import Results
from moodtide.queries.types import InLanguage
from schemas.errors import InputError
from schemas.formats.folding import fold
from schemas.settings.watches import ALL, Watch
from streams.emotion.evidence.posts import Post
from streams.emotion.series.buckets import Bucket
from streams.emotion.series.speakers import count_voices_during
from streams.emotion.series.totals import MEANS
from streams.emotion.series.turns import Turn
from streams.events.episodes import Episode
from streams.events.explanations import Explainer, Explanation, PhaseSummary
from streams.events.sql import first_under
from streams.events.stories import LOOKING_BACK
from streams.hotwords.lists import words_of
from streams.hotwords.sql.hashtags import main_hashtags
from streams.watches.coverage import count_undated
from streams.watches.documents import newest_time
from streams.watches.selection import Selection

LISTED = 5  # events, episodes and salient posts
MOST_LISTED = 50
_HASHTAGS = 6
_WORDS = 15
_READERS = 4  # threads, so that the engine reads for some parts while others are worked out
_QUOTES_OF_A_PHASE = {"before": 1, "during": 2, "after": 1}


class DigestRequest(Request, frozen=True, kw_only=True):
    language: InLanguage = "zh"


@query(DigestRequest, Digest, without=("language",))
def digest(results: Results, request: DigestRequest) -> Answer[Digest]:
    """One row."""
    with ThreadPoolExecutor(_READERS) as pool:
        facts = _collector(results, request, pool).digest()
    return Answer(Digest, [facts], facts.frame.span)


@query(DigestRequest, Digest, without=("language",))
def digest_head(results: Results, request: DigestRequest) -> Answer[Digest]:
    """Only what the summary needs: no voices, no post, and of events their names and sizes."""
    with ThreadPoolExecutor(1) as pool:
        facts = _collector(results, request, pool).head()
    return Answer(Digest, [facts], facts.frame.span)


def _collector(results: Results, request: DigestRequest, pool: Executor) -> "_Collector":
    selection, limit = request.selection, request.limit or LISTED
    if limit > MOST_LISTED:
        raise InputError(f"--limit: a report lists at most {MOST_LISTED} of each thing.")
    if selection.event and selection != Selection(selection.watch, event=selection.event):
        raise InputError("--event: a report on one event takes no other filter.")
    if not (end := request.end or results.end_of(selection)) and not request.start:
        raise InputError(nothing_found(results, selection))
    frame = Frame.of(request.start, request.end, request.every, end - 1 if end else 0, results.zone)
    return _Collector(results, request, frame, limit, pool)


class _Collector:
    def __init__(
        self, results: Results, request: DigestRequest, frame: Frame, limit: int, pool: Executor
    ) -> None:
        selection = request.selection
        self.results, self.selection, self.frame, self.limit = results, selection, frame, limit
        self.language, self.pool = request.language, pool
        self.span, self.database = frame.span, results.generation.database
        self.request = Request.like(
            request, start=frame.span[0], end=frame.span[1], every=frame.grid.grain, limit=None
        )
        self.watches = results.generation.analysis.watches
        saved = next((one for one in self.watches if one.name == selection.watch), None)
        self.watch = _unsaved(request, saved) if selection.phrases else saved
        sources = selection.sources or (saved.sources if saved else ())
        self.drawn_on = Selection(sources=sources, platforms=selection.platforms)
        self.estimator = results.estimator(selection.watch)
        self.quoter = Quoter(results, frame.span)

    def head(self) -> Digest:
        facts = self.pool.submit(self._figures)
        picked, _ = pick_events(self.results, self.selection, self.span, self.limit)
        return structs.replace(facts.result(), events=[told for _, told in picked])

    def digest(self) -> Digest:
        facts = self.pool.submit(self._facts)
        first = self.quoter.first(self.selection)
        return self._with_contents(facts, first) if first else facts.result()

    def _facts(self) -> Digest:
        facts = self._figures()
        now, before = (
            replace(one, voices=count_voices_during(self.database, self.selection, one.span))
            if one.documents
            else one
            for one in (facts.now, facts.before)
        )
        return structs.replace(facts, now=now, before=before)

    def _figures(self) -> Digest:
        results, selection, tally = self.results, self.selection, self._tally(self.selection)
        now, before = periods_of(results, self.request, self.drawn_on, self.frame, tally)
        since = results.event(selection.event)[1].span[0] if selection.event else 0
        crawled = {source.name for source in results.project.settings.crawled}
        doubts = Doubts(
            dead_letters=results.dead_letters(self.request),
            undated=count_undated(self.database, selection),
            backlog=bool(results.backlog_notice()),
            only_imported=bool(now.sources) and crawled.isdisjoint(now.sources),
        )
        return Digest(
            selection=selection,
            watch=self.watch,
            model=results.generation.model,
            estimator=self.estimator,
            frame=self.frame,
            now=now,
            before=before,
            doubts=doubts,
            totals=tally.totals,
            previous_at=newest_time(self.database, selection, (since, self.span[0])),
        )

    def _with_contents(self, counting: Future[Digest], first: Quote) -> Digest:
        """The pool reads ahead. Posts are quoted here, in order, so that the brief has the pick."""
        results, selection, quoter, ahead = (
            self.results,
            self.selection,
            self.quoter,
            self.pool.submit,
        )
        episodes = episodes_of(results, self.request)
        explained = ahead(self._explained, episodes)
        ranking = ahead(words_of, results.generation, selection, self.span, _WORDS)
        facets = [(one, ahead(self._read_facet, one)) for one in self._facets()]
        events, all_events = tell_events(
            results, selection, self.span, self.language, quoter, self.limit, self.pool
        )
        salient = ahead(quoter.salient, selection, self.limit)
        timelines = ahead(self._timelines)
        opinion = None if any(one.opinion for one in events) else ahead(self._opinion)

        facts, ranked = counting.result(), ranking.result()
        elsewhere = ahead(self._elsewhere) if self.watch and facts.now.people.is_known else None
        phrases = {*_phrases(self.watch), *(w for e in events if e.is_main for w in e.words[:3])}
        rising = ranked.rising if ranked.background_days else []
        hot_words = [hot for hot in rising or ranked.top if hot.df > 1]
        words = [hot.word for hot in hot_words]
        is_first_period = any(hole.cause == "earlier" for hole in facts.before.holes)
        doubts = replace(facts.doubts, no_background=is_first_period and not ranked.background_days)
        # An event counts its own voices, and a report must not give two figures for them.
        now = replace(facts.now, voices=events[0].voices) if selection.event and events else None
        return structs.replace(
            facts,
            now=now or facts.now,
            doubts=doubts,
            first=first,
            events=events,
            all_events=all_events,
            typical=None if events else quoter.account(selection, words),
            words=[(hot.word, hot.df) for hot in hot_words],
            words_rise=bool(rising),
            opinions=self._opinions(facts.now.people, phrases),
            facets=[self._facet(one, *read.result()) for one, read in facets],
            episodes=len(episodes),
            swings=self._swings(explained.result()),
            salient=quoter.among(salient.result(), phrases, self.limit),
            timelines=timelines.result(),
            opinion=opinion.result() if opinion else None,
            elsewhere=elsewhere.result() if elsewhere else None,
        )

    def _tally(self, selection: Selection) -> Tally:
        return Tally(self.results.generation, selection, self.frame.grid, self.span)

    def _elsewhere(self) -> Mood:
        return self._tally(self.drawn_on).mood("personal")

    def _opinion(self) -> Opinion | None:
        rows = viewpoints.function(self.results, ViewpointsRequest.like(self.request)).rows
        return opinion_of([row for row in rows if isinstance(row, ViewpointRow)])

    def _timelines(self) -> list[HashtagTimeline]:
        database, selection, (start, end) = self.database, self.selection, self.span
        counts = main_hashtags(database, selection, self.span, self.frame.starts, _HASHTAGS)
        firsts = first_under(database, selection, (start - LOOKING_BACK, end), counts)
        return [
            HashtagTimeline(tag, firsts[tag][0], counts[tag]) for tag in counts if tag in firsts
        ]

    def _opinions(self, people: Mood, phrases: Collection[str]) -> list[Quote]:
        if not people.is_known:
            return []
        of_people = replace(self.selection, kind="personal")
        emotions = people.leading or [""]
        each, felt = 2 // len(emotions), (replace(of_people, emotion=one) for one in emotions)
        lists = self.pool.map(lambda selection: self.quoter.salient(selection, each), felt)
        return [quote for found in lists for quote in self.quoter.among(found, phrases, each)]

    def _facets(self) -> list[Watch]:
        """Phrases that narrow no saved watch are a subject of their own, and have none."""
        if self.selection.phrases and self.selection.watch == ALL:
            return []
        return [one for one in self.watches if _parent(one) == self.selection.watch]

    def _read_facet(self, watch: Watch) -> tuple[Mood, Mood, list[Post]]:
        selection = replace(self.selection, watch=watch.name)
        tally = self._tally(selection)
        people, news = tally.mood("personal"), tally.mood("news")
        examples = self.quoter.examples(selection) if people.documents or news.documents else []
        return people, news, examples

    def _facet(self, watch: Watch, people: Mood, news: Mood, examples: Sequence[Post]) -> Facet:
        selection = replace(self.selection, watch=watch.name)
        posts = people.documents + news.documents
        quote = self.quoter.example(selection, examples, _phrases(watch)) if posts else None
        return Facet(watch.name, posts, people, quote)

    def _explained(self, episodes: Sequence[Episode]) -> list[tuple[Episode, Explanation]]:
        strongest = sorted(episodes, key=lambda one: -one.turns[0][1].significance)[: self.limit]
        explainer = Explainer(self.results.evidence, self.selection, self.frame.grid)
        chosen = sorted(strongest, key=lambda one: one.time)
        return [(one, explainer.explain(one, with_features=False)) for one in chosen]

    def _swings(self, explained: Sequence[tuple[Episode, Explanation]]) -> list[Swing]:
        read = buckets_of(self.results, self.request) if explained else ()
        buckets = {one.start: one for one in read}
        return [
            Swing(
                (episode.start, episode.end),
                episode.turns,
                episode.confirmed,
                [
                    Subject(one.move.turn.series, one.share, one.hashtags, one.words)
                    for one, _ in found.subjects
                ],
                [self._phase(name, one) for name, one in found.phases.items() if one.documents],
                {turn: _band(buckets[at], turn) for at, turn in episode.turns if at in buckets},
            )
            for episode, found in explained
        ]

    def _phase(self, name: str, phase: PhaseSummary) -> Phase:
        words = [hot.word for hot in phase.words]
        quotes = self.quoter.among(phase.posts, words, _QUOTES_OF_A_PHASE[name])
        return Phase(name, phase.span, phase.documents, words, quotes)


def _band(bucket: Bucket, turn: Turn) -> tuple[float, float] | None:
    """A turn's figure is the moving average, or that of a day which stands out alone."""
    if turn.series not in MEANS:
        return None
    place = MEANS.index(turn.series)
    nearer = min(bucket.smooth, bucket.own, key=lambda one: abs(one.means[place] - turn.value))
    return nearer.band_of(turn.series)


def _unsaved(request: Request, within: Watch | None) -> Watch:
    lists = request.match, request.match_all, request.match_none
    return Watch(name=request.subject, any=lists[0], all=lists[1], none=lists[2], within=within)


def _parent(watch: Watch) -> str:
    """The watches that narrow no other are the facets of `all`."""
    return watch.parent.name if watch.parent else ALL


def _phrases(watch: Watch | None) -> list[str]:
    return [fold(phrase) for phrase in watch.any + watch.all] if watch else []
