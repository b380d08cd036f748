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


def facts_of(results: Results, event: Trigger, gaps: Sequence[str]) -> Payload:
    start, end = map(results.moment, event.span)
    facts = Payload(id=event.id, kind=event.kind, start=start, end=end)
    if event.stoppage:
        return replace(facts, source=event.stoppage.source or None)
    if story := event.story:
        words, hashtags = story.words, [tag.hashtag for tag in story.hashtags]
        posts = [
            _quote(one.id, results.moment(one.posted_at), one.text, one.url)
            for one in (story.typical, story.first)
        ]
    else:
        words, hashtags, posts = _explained(results, event)
    return replace(
        facts,
        watch=event.watch,
        moves=tuple(_move(results, figure) for figure in event.figures),
        words=_first(words, _MOST_WORDS),
        hashtags=_first(hashtags, _MOST_HASHTAGS),
        posts=tuple({post.id: post for post in posts}.values())[:_MOST_POSTS],
        gaps=tuple(gaps),
    )


def page_link(page_url: str, language: Language, event: Trigger, results: Results) -> str:
    """From a day before the event. Only a confirmed turn is sure to be there to open."""
    if not page_url:
        return ""
    query = {"lang": str(language)}
    if event.watch:
        start = results.moment(event.span[0] - SECONDS["1d"]).date()
        query |= {"watch": event.watch, "from": start.isoformat(), "every": "1h"}
    if event.kind == "turn":
        query["turn"] = results.moment(event.figures[0].span[0]).isoformat()
    return safe_link(str(URL(page_url).update_query(query)))


def _explained(results: Results, event: Trigger) -> tuple[list[str], list[str], list[QuotedPost]]:
    """As `turns --explain` would. Failing that, the top words and the newest posts."""
    start, end = event.figures[0].span if event.threshold else event.span
    request = Request(watch=event.watch, start=start, end=end, limit=_MOST_WORDS)
    turns = [(sum(span) // 2, turn) for span, turn in event.figures]
    episode = Episode(start, end, turns[0][0], turns, confirmed=event.kind == "turn")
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
