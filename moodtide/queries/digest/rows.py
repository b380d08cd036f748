"""The row of the query `digest`, and its parts. Times are Unix seconds."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

from moodtide.queries.claims.holes import Hole
from moodtide.queries.claims.moods import Mood
from moodtide.queries.claims.periods import Frame
from moodtide.queries.registry import Row
from schemas.settings.watches import Kind, Watch
from streams.core.grid import Span
from streams.emotion.evidence.cue_places import Place
from streams.emotion.series.estimator import Estimator
from streams.emotion.series.totals import Totals
from streams.emotion.series.turns import Turn
from streams.watches.selection import Selection


@dataclass(frozen=True)
class Quote:
    posted_at: int
    text: str  # an excerpt that names no account
    url: str  # empty unless it is http or https
    is_news: bool = False
    emotion: str | None = None
    cues: Sequence[Place] = ()
    counts: Mapping[str, int] = field(default_factory=dict)  # likes, comments and reposts


@dataclass(frozen=True)
class Period:
    span: Span
    people: Mood
    news: Mood
    voices: int
    sources: Mapping[str, int]  # each one's documents
    holes: Sequence[Hole] = ()
    absent_sources: Sequence[str] = ()  # main ones of the other period, that gave nothing at all

    @property
    def documents(self) -> int:
        return self.people.documents + self.news.documents


@dataclass(frozen=True)
class HashtagTimeline:
    """A hashtag over time."""

    hashtag: str
    first_at: int  # perhaps before the range
    counts: Mapping[int, int]  # by the start of a bucket

    @property
    def documents(self) -> int:
        return sum(self.counts.values())

    @property
    def middle(self) -> int:
        """The bucket by which half its documents were posted."""
        starts, half = sorted(self.counts), self.documents / 2
        return starts[bisect_left(list(accumulate(map(self.counts.__getitem__, starts))), half)]


class Viewpoint(NamedTuple):
    label: str
    share: float
    voices: int
    emotion: str | None
    target: str | None
    quotes: Sequence[tuple[str, str]]  # each with its link, which may be empty
    asks: bool


class Opinion(NamedTuple):
    viewpoints: Sequence[Viewpoint]
    left_over: float  # the share of the voices that is in none
    voices: int


class Stage(NamedTuple):
    began_at: int
    detected_at: int
    headline: str


class Telling(NamedTuple):
    """An event. It is told whole, even where the range holds only a part of it."""

    id: str  # empty where the commands would not know it
    headline: str
    summary: str
    documents: int  # in the range, as are the voices
    voices: int
    goes_beyond: bool
    is_main: bool  # the others have nothing of what follows their words
    words: Sequence[str]
    account: Quote | None = None
    timeline: Sequence[Stage] = ()
    opinion: Opinion | None = None
    copies: int = 0
    copied: Quote | None = None


@dataclass(frozen=True)
class Facet:
    name: str
    documents: int
    people: Mood
    quote: Quote | None


@dataclass(frozen=True)
class Subject:
    """A story that accounts for a share of a turn."""

    series: str
    share: float
    hashtags: Sequence[str]
    words: Sequence[str]


@dataclass(frozen=True)
class Phase:
    name: str
    span: Span
    documents: int
    words: Sequence[str]
    quotes: Sequence[Quote]


@dataclass(frozen=True)
class Swing:
    """An episode, explained."""

    span: Span
    turns: Sequence[tuple[int, Turn]]  # each with its bucket's start, the leading one first
    confirmed: bool
    subjects: Sequence[Subject] = ()
    phases: Sequence[Phase] = ()
    bands: Mapping[Turn, tuple[float, float] | None] = field(default_factory=dict)  # at 95%


@dataclass(frozen=True)
class Doubts:
    """Beside the holes of each period."""

    dead_letters: int = 0
    undated: int = 0
    backlog: bool = False
    only_imported: bool = False
    no_background: bool = False


class Digest(Row, frozen=True, kw_only=True):
    selection: Selection
    watch: Watch | None  # saved or not; None for `all`
    model: str
    estimator: Estimator
    frame: Frame
    now: Period
    before: Period
    doubts: Doubts
    totals: Mapping[str, Totals] = {}  # by kind and bucket of the frame
    elsewhere: Mood | None = None  # people's, in all that the same sources gave for the range
    first: Quote | None = None
    previous_at: int | None = None  # the time of the last post before the range
    timelines: Sequence[HashtagTimeline] = ()
    events: Sequence[Telling] = ()  # the largest first
    all_events: int = 0
    opinion: Opinion | None = None  # of the whole range, where no event has one
    typical: Quote | None = None  # of the talk, where no event stands out
    words: Sequence[tuple[str, int]] = ()  # each with its documents
    words_rise: bool = False  # or else they are merely the commonest
    opinions: Sequence[Quote] = ()  # people's, of the emotions that lead
    facets: Sequence[Facet] = ()
    episodes: int = 0
    swings: Sequence[Swing] = ()  # the strongest of those, in order of time
    salient: Sequence[Quote] = ()

    @property
    def event(self) -> Telling | None:
        """The one that the question is about, if any."""
        return self.events[0] if self.selection.event and self.events else None

    @property
    def kind(self) -> Kind | None:
        """The one kind of document that the question or its watch is limited to, if any."""
        kinds = [
            self.selection.kind,
            *(one.kind for one in (self.watch.line if self.watch else ())),
        ]
        return next(filter(None, kinds), None)
