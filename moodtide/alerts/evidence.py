"""Looks up what an alert tells of its event: the words, the posts, and where the page shows it."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain, islice

from msgspec.structs import replace
from yarl import URL

from moodtide.alerts.events import Event, Figure
from moodtide.alerts.message import Facts, Move, Quote, safe_link
from moodtide.queries.emotion_results import explain
from moodtide.queries.results import Question, Results, Row
from moodtide.queries.word_results import hot
from schemas.errors import InputError, SettingsError
from schemas.settings.alerts import Language
from streams.core.grid import SECONDS
from streams.emotion.series.turns import SIGN
from streams.events.episodes import Episode
from streams.watches.selection import Selection

_MOST_WORDS = 8
_MOST_HASHTAGS = 3
_MOST_POSTS = 3
_QUOTED_CHARACTERS = 100


def facts_of(results: Results, event: Event, gaps: Sequence[str]) -> Facts:
    start, end = map(results.moment, event.span)
    facts = Facts(id=event.id, kind=event.kind, start=start, end=end)
    if event.stoppage:
        return replace(facts, source=event.stoppage.source or None)
    if story := event.story:
        words, hashtags = story.words, [tag.hashtag for tag in story.hashtags]
        posts = [results.dated(post._asdict()) for post in (story.typical, story.first)]
    else:
        words, hashtags, posts = _explained(results, event)
    return replace(
        facts,
        watch=event.watch,
        moves=tuple(_move(results, figure) for figure in event.figures),
        words=_first(words, _MOST_WORDS),
        hashtags=_first(hashtags, _MOST_HASHTAGS),
        posts=tuple(map(_quote, {post["id"]: post for post in posts}.values()))[:_MOST_POSTS],
        gaps=tuple(gaps),
    )


def page_link(page_url: str, language: Language, event: Event, results: Results) -> str:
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


def _explained(results: Results, event: Event) -> tuple[list[str], list[str], list[Row]]:
    """As `turns --explain` would. Failing that, the top words and the newest posts."""
    start, end = event.figures[0].span if event.threshold else event.span
    question = Question(Selection(event.watch), start, end, limit=_MOST_WORDS)
    turns = [(sum(span) // 2, turn) for span, turn in event.figures]
    episode = Episode(start, end, turns[0][0], turns, confirmed=event.kind == "turn")
    words, hashtags, posts = [], [], []
    with suppress(InputError, SettingsError):  # a model that is gone must not hold up the alert
        (told,) = explain(results, question, [episode])
        subjects, during = told["subjects"], told["during"]
        words = [one["word"] for one in during["words"]]
        hashtags = [tag for subject in subjects for tag in subject["hashtags"]]
        posts = list(filter(None, chain((one["post"] for one in subjects[:1]), during["posts"])))
    if not words and (found := hot(results, question)):
        words = [one.word for one in found.top]
    return words, hashtags, posts or results.posts(question)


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


def _quote(post: Row) -> Quote:
    text = " ".join(f"{post.get('title', '')} {post['text']}".split())
    if len(text) > _QUOTED_CHARACTERS:
        text = f"{text[:_QUOTED_CHARACTERS]}…"
    return Quote(id=post["id"], posted_at=post["posted_at"], text=text, url=safe_link(post["url"]))


def _first(texts: Iterable[str], most: int) -> tuple[str, ...]:
    return tuple(islice(dict.fromkeys(texts), most))
