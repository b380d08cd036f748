"""Looks up what an alert tells of its event: the words, the posts, and where the page shows it."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import islice

from msgspec.structs import replace
from yarl import URL

from moodtide.alerts.message import Move, Payload, QuotedPost, safe_link
from moodtide.alerts.triggers import Figure, Trigger
from moodtide.queries.catalog.episodes import ExplanationRequest, explanation
from moodtide.queries.catalog.hot import HotRequest, hot
from moodtide.queries.catalog.posts import PostRow
from moodtide.queries.documents import DocumentRow, DocumentsRequest, documents
from moodtide.queries.request import Request
from moodtide.queries.results import Results
from schemas.errors import InputError, SettingsError
from schemas.settings.alerts import Language
from streams.core.grid import SECONDS
from streams.emotion.series.turns import SIGN
from streams.events.episodes import Episode

_MOST_WORDS = 8
_MOST_HASHTAGS = 3
_MOST_POSTS = 3
_QUOTED_CHARACTERS = 100


def payload_of(results: Results, trigger: Trigger, gaps: Sequence[str]) -> Payload:
    start, end = map(results.moment, trigger.span)
    facts = Payload(id=trigger.id, kind=trigger.kind, start=start, end=end)
    if trigger.stoppage:
        return replace(facts, source=trigger.stoppage.source or None)
    if story := trigger.story:
        words, hashtags = story.words, [tag.hashtag for tag in story.hashtags]
        posts = [
            _quote(one.id, results.moment(one.posted_at), one.text, one.url)
            for one in (story.typical, story.first)
        ]
    else:
        words, hashtags, posts = _explained(results, trigger)
    return replace(
        facts,
        watch=trigger.watch,
        moves=tuple(_move(results, figure) for figure in trigger.figures),
        words=_first(words, _MOST_WORDS),
        hashtags=_first(hashtags, _MOST_HASHTAGS),
        posts=tuple({post.id: post for post in posts}.values())[:_MOST_POSTS],
        gaps=tuple(gaps),
    )


def page_link(page_url: str, language: Language, trigger: Trigger, results: Results) -> str:
    """From a day before the event. Only a confirmed turn is sure to be there to open."""
    if not page_url:
        return ""
    query = {"lang": str(language)}
    if trigger.watch:
        start = results.moment(trigger.span[0] - SECONDS["1d"]).date()
        query |= {"watch": trigger.watch, "from": start.isoformat(), "every": "1h"}
    if trigger.kind == "turn":
        query["turn"] = results.moment(trigger.figures[0].span[0]).isoformat()
    return safe_link(str(URL(page_url).update_query(query)))


def _explained(results: Results, trigger: Trigger) -> tuple[list[str], list[str], list[QuotedPost]]:
    """As `turns --explain` would. Failing that, the top words and the newest posts."""
    start, end = trigger.figures[0].span if trigger.threshold else trigger.span
    request = Request(watch=trigger.watch, start=start, end=end, limit=_MOST_WORDS)
    turns = [(sum(span) // 2, turn) for span, turn in trigger.figures]
    episode = Episode(start, end, turns[0][0], turns, confirmed=trigger.kind == "turn")
    words, hashtags = [], []
    posts: Sequence[PostRow | DocumentRow] = []
    with suppress(InputError, SettingsError):  # a model that is gone must not hold up the alert
        (row,) = explanation(results, ExplanationRequest.like(request, episodes=[episode])).rows
        words = [one.word for one in row.during.words]
        hashtags = [tag for subject in row.subjects for tag in subject.hashtags]
        posts = [*(one.post for one in row.subjects[:1] if one.post), *row.during.posts]
    words = words or [one.word for one in hot(results, HotRequest.like(request)).rows]
    posts = posts or list(documents(results, DocumentsRequest.like(request)).rows)[::-1]
    quoted = [_quote(one.id, one.posted_at, f"{one.title} {one.text}", one.url) for one in posts]
    return words, hashtags, quoted


def _move(results: Results, figure: Figure) -> Move:
    (start, end), turn = figure
    return Move(
        series=turn.series,
        kind=turn.kind,
        value=round(turn.value, 6),
        against=round(turn.value - SIGN[turn.kind] * turn.prominence, 6),
        start=results.moment(start),
        end=results.moment(end),
    )


def _quote(id_: str, posted_at: datetime | None, text: str, url: str) -> QuotedPost:
    text = " ".join(text.split())
    if len(text) > _QUOTED_CHARACTERS:
        text = f"{text[:_QUOTED_CHARACTERS]}…"
    return QuotedPost(id=id_, posted_at=posted_at, text=text, url=safe_link(url))


def _first(texts: Iterable[str], most: int) -> tuple[str, ...]:
    return tuple(islice(dict.fromkeys(texts), most))
