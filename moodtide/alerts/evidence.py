"""Looks up what an alert tells: the event, the words, the posts, and where the page shows it."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace
from yarl import URL

from moodtide.alerts.coverage import HISTORY_SECONDS, Coverage
from moodtide.alerts.message import Move, Payload, QuotedPost, ToldEvent, safe_link
from moodtide.alerts.triggers import Figure, Trigger
from moodtide.queries.catalog.episodes import ExplanationRequest, explanation
from moodtide.queries.catalog.event import EventRequest, event
from moodtide.queries.catalog.events import event_rows
from moodtide.queries.catalog.hot import HotRequest, hot
from moodtide.queries.catalog.posts import PostRow
from moodtide.queries.catalog.viewpoints import ViewpointRow
from moodtide.queries.documents import DocumentRow, DocumentsRequest, documents
from moodtide.queries.recent import RecentEvent, collection
from moodtide.queries.request import Request
from moodtide.queries.results import Results
from schemas.errors import InputError, SettingsError
from schemas.settings.alerts import Language
from schemas.settings.project import Settings
from streams.core.grid import SECONDS
from streams.core.labels import EMOTIONS
from streams.emotion.series.turns import SIGN
from streams.events.episodes import Episode
from streams.events.viewpoints.grouping import FEWEST_VOICES
from streams.watches.selection import Selection

_MOST_WORDS = 8
_MOST_HASHTAGS = 3
_MOST_POSTS = 3
_MOST_VIEWPOINTS = 3
_QUOTED_CHARACTERS = 100


class _Evidence(NamedTuple):
    words: Sequence[str]
    hashtags: Sequence[str]
    posts: Sequence[PostRow | DocumentRow]
    event: ToldEvent | None = None


def coverage_of(results: Results, settings: Settings, now: int, awake_since: int) -> Coverage:
    (collected,) = collection(results, Request(start=now - HISTORY_SECONDS, end=now + 1)).rows
    return Coverage(
        now,
        awake_since,
        {source.name for source in settings.crawled},
        collected.health,
        collected.activity,
        {source.name for source in settings.fed},
    )


def payload_of(
    results: Results, trigger: Trigger, language: Language, gaps: Sequence[str], page_url: str
) -> Payload:
    start, end = map(results.moment, trigger.span)
    page = _page_link(page_url, language, trigger, results)
    facts = Payload(id=trigger.id, kind=trigger.kind, start=start, end=end, page=page)
    if trigger.stoppage:
        return replace(facts, source=trigger.stoppage.source or None)
    if trigger.event:
        found = _of_event(results, trigger, trigger.event, language)
    else:
        found = _explained(results, trigger)
    return replace(
        facts,
        watch=trigger.watch,
        moves=tuple(_move(results, figure) for figure in trigger.figures),
        words=_first(found.words, _MOST_WORDS),
        hashtags=_first(found.hashtags, _MOST_HASHTAGS),
        posts=tuple({post.id: _quote(post) for post in found.posts}.values())[:_MOST_POSTS],
        gaps=tuple(gaps),
        event=found.event,
    )


def _page_link(page_url: str, language: Language, trigger: Trigger, results: Results) -> str:
    """From a day before, which still shows something if late data has renamed the event."""
    if not page_url:
        return ""
    query = {"lang": str(language)}
    if trigger.watch:
        start = results.moment(trigger.span[0] - SECONDS["1d"]).date()
        query |= {"watch": trigger.watch, "from": start.isoformat(), "every": "1h"}
    if trigger.kind == "turn":  # only a confirmed one is sure to be there to open
        query["turn"] = results.moment(trigger.figures[0].span[0]).isoformat()
    elif trigger.event:
        query["event"] = trigger.event.event.id
    return safe_link(str(URL(page_url).update_query(query)))


def _of_event(
    results: Results, trigger: Trigger, one: RecentEvent, language: Language
) -> _Evidence:
    """As `moodtide event` tells it. The first post is of the feeling that the alert is about."""
    (row,) = event_rows(results, Selection(trigger.watch), [one.event], language, one.newest)
    start, end = one.event.span
    within = Request(watch=trigger.watch, event=row.id, start=start, end=end, limit=_MOST_POSTS)
    posts, hashtags, labels = [], [], []
    with suppress(InputError, SettingsError):  # it was renamed just now, or the model is gone
        (full,) = event(results, EventRequest(id=row.id, language=language)).rows
        moved = [figure.turn.series for figure in trigger.figures]
        examples = sorted(full.examples, key=lambda post: post.emotion not in moved)
        posts = [*examples[:1], *full.furthest[:1], *filter(None, [full.earliest]), *examples]
        labels = main_labels(full.viewpoints)
        hashtags = [tag.word for tag in hot(results, HotRequest.like(within, hashtags=True)).rows]
    told = ToldEvent(
        **{key: getattr(row, key) for key in ToldEvent.__struct_fields__ if hasattr(row, key)},
        viewpoints=tuple(labels),
        has_grown=trigger.has_grown,
    )
    return _Evidence(row.words, hashtags, posts, told)


def main_labels(viewpoints: Sequence[ViewpointRow]) -> list[str]:
    """The largest, with a demand if there is one. An alert shows no sizes, so it has no pair."""
    said = [one for one in viewpoints if one.voices >= FEWEST_VOICES]
    demand = next((one for one in said if one.asks), None)
    kept = sorted(said, key=lambda one: one is not demand)[:_MOST_VIEWPOINTS]
    return [one.label for one in said if one in kept]


def _explained(results: Results, trigger: Trigger) -> _Evidence:
    """As `turns --explain` would. Failing that, the top words and the newest posts."""
    start, end = trigger.figures[0].span if trigger.threshold else trigger.span
    request = Request(watch=trigger.watch, start=start, end=end, limit=_MOST_WORDS)
    turns = [(sum(span) // 2, turn) for span, turn, _ in trigger.figures]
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
    return _Evidence(words, hashtags, posts)


def _move(results: Results, figure: Figure) -> Move:
    (start, end), turn, band = figure
    against = turn.value - SIGN[turn.kind] * turn.prominence
    if turn.series in EMOTIONS:  # a watch's adjustment may have moved it past either end
        against = min(max(against, 0), 1)
    return Move(
        series=turn.series,
        kind=turn.kind,
        value=round(turn.value, 6),
        against=round(against, 6),
        start=results.moment(start),
        end=results.moment(end),
        low=round(band[0], 6) if band else None,
        high=round(band[1], 6) if band else None,
    )


def _quote(post: PostRow | DocumentRow) -> QuotedPost:
    text = " ".join(f"{post.title} {post.text}".split())
    if len(text) > _QUOTED_CHARACTERS:
        text = f"{text[:_QUOTED_CHARACTERS]}…"
    return QuotedPost(id=post.id, posted_at=post.posted_at, text=text, url=safe_link(post.url))


def _first(texts: Iterable[str], most: int) -> tuple[str, ...]:
    return tuple(islice(dict.fromkeys(texts), most))
