"""The query `digest`, which collects everything that a report says."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from msgspec import structs

from moodtide.queries.catalog.episodes import ExplanationRequest, PhaseRow, episodes_of, explanation
from moodtide.queries.catalog.events import InLanguage
from moodtide.queries.catalog.trend import buckets_of
from moodtide.queries.catalog.viewpoints import ViewpointRow, ViewpointsRequest, viewpoints
from moodtide.queries.caveats import nothing_found
from moodtide.queries.digest.counting import moods_of, periods_of
from moodtide.queries.digest.events import opinion_of, tell_events
from moodtide.queries.digest.moods import Mood
from moodtide.queries.digest.periods import Frame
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
from moodtide.queries.documents import DocumentsRequest, documents
from moodtide.queries.registry import Answer, query
from moodtide.queries.request import Request
from moodtide.queries.results import Results
from schemas.errors import InputError
from schemas.formats.folding import fold
from schemas.settings.watches import ALL, Watch
from streams.emotion.series.buckets import Bucket, roll_up
from streams.emotion.series.sql import count_totals
from streams.emotion.series.totals import MEANS, Totals
from streams.emotion.series.turns import Turn
from streams.events.episodes import Episode
from streams.events.sql import first_under
from streams.events.stories import LOOKING_BACK
from streams.hotwords.refresh import words_of
from streams.hotwords.sql.hashtags import main_hashtags
from streams.watches.coverage import count_undated
from streams.watches.selection import Selection

LISTED = 5  # events, episodes and salient posts
MOST_LISTED = 50
_HASHTAGS = 6
_WORDS = 15
_QUOTES_OF_A_PHASE = {"before": 1, "during": 2, "after": 1}


class DigestRequest(Request, frozen=True, kw_only=True):
    language: InLanguage = "zh"


@query(DigestRequest, Digest, without=("event", "language"))
def digest(results: Results, request: DigestRequest) -> Answer[Digest]:
    """One row."""
    selection, limit = request.selection, request.limit or LISTED
    if limit > MOST_LISTED:
        raise InputError(f"--limit: a report lists at most {MOST_LISTED} of each thing.")
    stored = results.extent(selection)
    if not (stored or request.start or request.end):
        raise InputError(nothing_found(results, selection))
    newest, zone = stored[1] - 1 if stored else 0, results.zone
    frame = Frame.of(request.start, request.end, request.every, newest, zone)
    return Answer(Digest, [_Collector(results, request, frame, limit).digest()], frame.span)


class _Collector:
    def __init__(self, results: Results, request: DigestRequest, frame: Frame, limit: int) -> None:
        selection = request.selection
        self.results, self.selection, self.frame, self.limit = results, selection, frame, limit
        self.language = request.language
        self.span, self.database = frame.span, results.generation.database
        self.request = Request.like(
            request, start=frame.span[0], end=frame.span[1], every=frame.grid.grain, limit=None
        )
        self.watches = results.generation.analysis.watches
        saved = next((one for one in self.watches if one.name == selection.watch), None)
        self.watch = _unsaved(request, saved) if selection.phrases else saved
        sources = selection.sources or (saved.sources if saved else ())
        self.drawn_on = Selection(sources=sources)
        self.estimator = results.estimator(selection.watch)
        self.quoter = Quoter(results, frame.span)

    def digest(self) -> Digest:
        results, selection = self.results, self.selection
        now, before = periods_of(results, self.request, self.drawn_on, self.frame)
        crawled = {source.name for source in results.project.settings.sources}
        doubts = Doubts(
            dead_letters=results.dead_letters(self.request),
            undated=count_undated(self.database, selection),
            backlog=bool(results.backlog_notice()),
            only_imported=bool(now.sources) and crawled.isdisjoint(now.sources),
        )
        last_before = DocumentsRequest.like(self.request, start=None, end=self.span[0], limit=1)
        earlier = [one.posted_at for one in documents(results, last_before).rows if one.posted_at]
        facts = Digest(
            selection=selection,
            watch=self.watch,
            model=results.generation.model,
            estimator=self.estimator,
            frame=self.frame,
            now=now,
            before=before,
            doubts=doubts,
            previous_at=int(earlier[0].timestamp()) if earlier else None,
        )
        return self._with_contents(facts) if now.documents else facts

    def _with_contents(self, facts: Digest) -> Digest:
        results, selection = self.results, self.selection
        first = self.quoter.first(selection)
        events, all_events = tell_events(
            results, selection, self.span, self.language, self.quoter, self.limit
        )
        phrases = {*_phrases(self.watch), *(w for e in events if e.is_main for w in e.words[:3])}
        ranked = words_of(results.generation, selection, self.span, _WORDS)
        rising = ranked.rising if ranked.background_days else []
        hot_words = [hot for hot in rising or ranked.top if hot.df > 1]
        words = [hot.word for hot in hot_words]
        episodes = episodes_of(results, self.request)
        is_first_period = any(hole.cause == "earlier" for hole in facts.before.holes)
        doubts = replace(facts.doubts, no_background=is_first_period and not ranked.background_days)
        # In the order of the page, since the brief should have the pick of the posts.
        return structs.replace(
            facts,
            doubts=doubts,
            totals=self._totals(),
            elsewhere=self._elsewhere() if self.watch and facts.now.people.is_known else None,
            first=first,
            timelines=self._timelines(),
            events=events,
            all_events=all_events,
            opinion=None if any(one.opinion for one in events) else self._opinion(),
            typical=None if events else self.quoter.account(selection, words),
            words=[(hot.word, hot.df) for hot in hot_words],
            words_rise=bool(rising),
            opinions=self._opinions(facts.now.people, phrases),
            facets=list(map(self._facet, self._facets())),
            episodes=len(episodes),
            swings=self._swings(episodes),
            salient=self.quoter.opinions(selection, phrases, self.limit),
        )

    def _elsewhere(self) -> Mood:
        return moods_of(self.results.generation, self.drawn_on, self.span)[0]

    def _opinion(self) -> Opinion | None:
        rows = viewpoints(self.results, ViewpointsRequest.like(self.request)).rows
        return opinion_of([row for row in rows if isinstance(row, ViewpointRow)])

    def _totals(self) -> dict[str, Totals]:
        grid, correction = self.frame.grid, self.estimator.correction
        counted = count_totals(self.database, correction, self.selection, [self.span])
        return {
            kind: {grid.start(n): row for n, row in roll_up(totals, grid).items() if row[0]}
            for kind, totals in counted.items()
        }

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
        return [
            quote
            for emotion in emotions
            for quote in self.quoter.opinions(
                replace(of_people, emotion=emotion), phrases, 2 // len(emotions)
            )
        ]

    def _facets(self) -> list[Watch]:
        """Phrases that narrow no saved watch are a subject of their own, and have none."""
        if self.selection.phrases and self.selection.watch == ALL:
            return []
        return [one for one in self.watches if _parent(one) == self.selection.watch]

    def _facet(self, watch: Watch) -> Facet:
        selection = replace(self.selection, watch=watch.name)
        people, news = moods_of(self.results.generation, selection, self.span)
        posts = people.documents + news.documents
        quote = self.quoter.example(selection, _phrases(watch)) if posts else None
        return Facet(watch.name, posts, people, quote)

    def _swings(self, episodes: Sequence[Episode]) -> list[Swing]:
        strongest = sorted(episodes, key=lambda one: -one.turns[0][1].significance)[: self.limit]
        chosen = sorted(strongest, key=lambda one: one.time)
        rows = explanation(
            self.results, ExplanationRequest.like(self.request, episodes=chosen)
        ).rows
        buckets = {one.start: one for one in buckets_of(self.results, self.request)}
        return [
            Swing(
                (episode.start, episode.end),
                episode.turns,
                episode.confirmed,
                [Subject(s.series, s.share, s.hashtags, s.words) for s in row.subjects],
                [self._phase(name, one) for name, one in row.phases.items() if one.documents],
                {turn: _band(buckets[at], turn) for at, turn in episode.turns if at in buckets},
            )
            for episode, row in zip(chosen, rows, strict=True)
        ]

    def _phase(self, name: str, row: PhaseRow) -> Phase:
        words = [hot.word for hot in row.words]
        quotes = self.quoter.among(
            list(map(structs.asdict, row.posts)), words, _QUOTES_OF_A_PHASE[name]
        )
        span = int(row.start.timestamp()), int(row.end.timestamp())
        return Phase(name, span, row.documents, words, quotes)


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
