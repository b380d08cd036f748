"""The queries that `moodtide.Project` and the JSON API share. Each checks its own arguments."""

from collections.abc import Iterable
from typing import Literal

from moodtide.api.asking import Answer, Asked, one_of, several
from moodtide.queries import emotion_results, similar_results, word_results
from moodtide.queries.caveats import likeness_warnings, story_warnings
from moodtide.queries.emotion_results import ORDERS, Order
from moodtide.queries.rankings import NAMES, Names, Ranking
from moodtide.queries.results import RANKING_LIMIT, Row
from streams.core.labels import EMOTIONS
from streams.watches.search import patterns_of

Rows = Answer[list[Row]]
Part = Literal["history", "companions", "posts"]
PARTS: tuple[Part, ...] = ("history", "companions", "posts")


def trend(asked: Asked) -> Rows:
    return asked.answer(asked.results.trend(asked.question))


def turns(asked: Asked) -> Rows:
    return asked.answer(emotion_results.turns(asked.results, asked.question))


def episodes(asked: Asked) -> Rows:
    return asked.answer(list(emotion_results.explained(asked.results, asked.question)))


def hot(
    asked: Asked, rising: bool = False, hashtags: bool = False, only: Names | None = None
) -> Rows:
    only = one_of("only", only, NAMES)
    ranking = Ranking.of(asked.results, asked.question, rising, hashtags, only)
    return asked.answer(ranking.rows, ranking.span, ranking.warnings)


def stories(asked: Asked, ids: bool = True) -> Rows:
    if not (told := word_results.stories(asked.results, asked.question, ids)):
        return asked.answer([])
    found, rows = told
    return asked.answer(rows, found.span, story_warnings(found))


def word(asked: Asked, word: str, show: Part = "history", ranks: bool = True) -> Rows:
    found = word_results.Word(asked.results, asked.question, str(word))
    part, limit = one_of("show", show, PARTS), asked.question.limit
    if part == "companions":
        return asked.answer([hot._asdict() for hot in found.companions(limit or RANKING_LIMIT)])
    if part == "posts":
        return asked.answer(found.posts(limit or RANKING_LIMIT))
    return asked.answer(found.history(limit, ranks))


def posts(
    asked: Asked, order: Order = "newest", emotion: str | None = None, search: str | None = None
) -> Rows:
    asked = _feeling(asked, emotion).narrowed(search=patterns_of(search))
    order = one_of("order", order, ORDERS) or "newest"
    return asked.answer(emotion_results.posts(asked.results, asked.question, order))


def features(asked: Asked, emotion: str | None = None) -> Rows:
    asked = _feeling(asked, emotion)
    return asked.answer(emotion_results.features(asked.results, asked.question))


def similar(
    asked: Asked, series: str | Iterable[str] | None = None, within: str | None = None
) -> Rows:
    found = similar_results.similar(asked.results, asked.question, several(series), within)
    if not found:
        return asked.answer([], other_watch=within)
    return asked.answer(found.matches, found.searched, likeness_warnings(found), within)


def lead(asked: Asked, against: str, series: str | Iterable[str] | None = None) -> Rows:
    row = similar_results.lead(asked.results, asked.question, against, several(series))
    if not row:
        return asked.answer([], other_watch=against)
    span = int(row["start"].timestamp()), int(row["end"].timestamp())
    return asked.answer([row], span, other_watch=against)


def gaps(asked: Asked) -> Rows:
    moment = asked.results.moment
    rows = [
        {
            "source": gap.source,
            "starts_at": moment(gap.starts_at),
            "ends_at": moment(gap.ends_at) if gap.ends_at else None,
            "reason": gap.reason,
        }
        for gap in asked.results.gaps(asked.question)[-(asked.question.limit or 0) :]
    ]
    return Answer(rows, [])


def _feeling(asked: Asked, emotion: str | None) -> Asked:
    return asked.narrowed(emotion=one_of("emotion", emotion, EMOTIONS) or "")
