"""The table of queries, from which both the routes and their description are made."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, cast

from moodtide.api import queries
from moodtide.api.asking import Asked, Filters
from moodtide.queries.emotion_results import ORDERS
from moodtide.queries.rankings import NAMES
from moodtide.queries.results import Row
from moodtide.web import bounds
from moodtide.web.live import NOTHING_STORED, Live
from moodtide.web.marks import marked
from moodtide.web.parameters import FILTERS, Parameter
from streams.core.labels import EMOTIONS
from streams.emotion.similarity.normalized import SERIES

PREFIX = "/api/v1"
_FILTER_NAMES = {"from": "start", "to": "end"}


@dataclass(frozen=True)
class Query:
    name: str
    summary: str
    ask: Callable[..., queries.Rows]  # takes an `Asked`, and its own parameters by name
    rows: tuple[str, ...]  # the names of their schemas
    own: tuple[Parameter, ...] = ()
    most_rows: int = 1000

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return (*self.own, *FILTERS, Parameter("limit", "The most rows.", most=self.most_rows))

    def reply(self, live: Live, given: dict[str, Any]) -> Row:
        if not (results := live.results()):
            return {"rows": [], "warnings": [NOTHING_STORED]}
        own = {one.name: given[one.name] for one in self.own if one.name in given}
        filters = {_FILTER_NAMES.get(name, name): given[name] for name in given.keys() - own.keys()}
        answer = self.ask(Asked.of(results, cast(Filters, filters), ("from", "to")), **own)
        rows = marked(answer.rows, results.generation.recipe.vocabulary)
        return {"rows": rows, "warnings": answer.warnings}


_EMOTION = Parameter("emotion", "Only posts of this emotion.", EMOTIONS)
_SERIES = Parameter("series", "The series to compare.", SERIES, repeated=True)

QUERIES = (
    Query(
        "trend",
        "Volume, polarity and each emotion's share, for each bucket that has documents.",
        bounds.trend,
        ("Bucket",),
        most_rows=bounds.MOST_BUCKETS,
    ),
    Query("turns", "The turning points, oldest first.", queries.turns, ("Turn",), most_rows=10_000),
    Query(
        "episodes",
        "The latest episodes that reach into the range, with the words and posts behind each.",
        bounds.episodes,
        ("Episode",),
        most_rows=bounds.MOST_EPISODES,
    ),
    Query(
        "hot",
        "The top or rising words of a range: by default, 24 hours up to the newest document.",
        queries.hot,
        ("Word",),
        (
            Parameter("rising", "Rank by the rise over the days before.", is_flag=True),
            Parameter("hashtags", "Rank hashtags instead of words.", is_flag=True),
            Parameter("only", "Only names of this sort.", NAMES),
        ),
    ),
    Query(
        "stories",
        "The events of a range: by default, 24 hours up to the newest document.",
        queries.stories,
        ("Story",),
        (Parameter("ids", "If false, `ids` are empty, which is far quicker.", is_flag=True),),
        most_rows=100,
    ),
    Query(
        "word",
        "One word's count, rank and emotions over time, the words that come with it, or posts.",
        queries.word,
        ("WordBucket", "Word", "Post"),
        (
            Parameter("word", "A word, a phrase or a #hashtag#.", required=True),
            Parameter("show", "Which part: `history` unless given.", queries.PARTS),
            Parameter("ranks", "If false, `rank` is null, which is far quicker.", is_flag=True),
        ),
    ),
    Query(
        "posts",
        "The newest or most salient documents, with their cues.",
        bounds.posts,
        ("Post",),
        (
            Parameter("order", "`newest` unless given.", ORDERS),
            _EMOTION,
            Parameter("search", "Only posts that hold each of these words, as a watch would."),
        ),
    ),
    Query(
        "features",
        "The cues most typical of each emotion. The limit is for each.",
        queries.features,
        ("Feature",),
        (_EMOTION,),
    ),
    Query(
        "similar",
        "The episodes most like a range, or like the latest.",
        queries.similar,
        ("Match",),
        (_SERIES, Parameter("within", "The watch whose history is searched, if another.")),
        most_rows=100,
    ),
    Query(
        "lead",
        "At most one row, on which of two watches moves first.",
        queries.lead,
        ("Lead",),
        (Parameter("against", "The other watch.", required=True), _SERIES),
    ),
    Query("gaps", "Where a source may have missed documents.", queries.gaps, ("Gap",)),
)
