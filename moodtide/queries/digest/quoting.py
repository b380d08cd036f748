"""Chooses and reads the posts that a report quotes."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import chain
from urllib.parse import urlsplit

from moodtide.queries.digest.excerpts import LENGTH, comparable, excerpt, quotable
from moodtide.queries.digest.rows import Quote
from moodtide.queries.results import Results
from streams.core.grid import Key, Span
from streams.emotion.evidence.cue_places import cue_places
from streams.emotion.evidence.posts import Post
from streams.text.cleaning import HASHTAG
from streams.watches.coverage import earliest
from streams.watches.documents import posts_at
from streams.watches.selection import Selection

_CANDIDATES = 40
_CANDIDATE_ACCOUNTS = 60  # the earliest: later posts take the facts as known, and give advice
TELLING_LENGTH = 220
_MOST_HASHTAGS = 4  # a post with more rides on hot topics, and is seldom about any of them
_RUN = re.compile(r"(?=([\w\u0f00-\u0fff]{3}))")
_SHORTEST_OPINION = 12
_SHORTEST_ACCOUNT = 50
_WORTH_OF_A_REPORT = 1.5  # times that of a person's post


class Quoter:
    """Where there is a choice, it quotes no post twice."""

    def __init__(self, results: Results, span: Span) -> None:
        self._evidence, self._span = results.evidence, span
        self._database = results.generation.database
        self._segmenter = results.segmenter
        self._quoted: set[str] = set()

    def first(self, selection: Selection) -> Quote | None:
        found = self._earliest(selection, 1)
        return self.quote(found[0]) if found else None

    def account(self, selection: Selection, words: Collection[str]) -> Quote | None:
        """The post that says what happened."""
        keys = earliest(self._database, selection, self._span, _CANDIDATE_ACCOUNTS)
        return self.account_among(keys, words)

    def account_among(self, keys: Sequence[Key], words: Collection[str]) -> Quote | None:
        found = posts_at(self._database, keys[:_CANDIDATE_ACCOUNTS])
        post = account([one for one in found if one["id"] not in self._quoted], words)
        return self.quote(post, length=TELLING_LENGTH) if post else None

    def salient(self, selection: Selection, limit: int) -> list[Post]:
        """Enough to choose that many `among`. This and `examples` may be called in any thread."""
        return self._evidence.salient(selection, self._span, max(_CANDIDATES, 2 * limit))

    def among(self, found: Sequence[Post], phrases: Collection[str], limit: int) -> list[Quote]:
        """Of those that were not quoted yet."""
        fresh = [post for post in found if post["id"] not in self._quoted]
        best = opinions(fresh, phrases)[:limit]
        return [self.quote(post, phrases) for post in self._evidence.with_cues(best)]

    def examples(self, selection: Selection) -> list[Post]:
        return self.salient(replace(selection, kind=selection.kind or "personal"), 1)

    def example(
        self, selection: Selection, examples: Sequence[Post], phrases: Collection[str]
    ) -> Quote | None:
        """A person's post if possible, but any rather than none."""
        if found := self.among(examples, phrases, 1):
            return found[0]
        if not selection.kind and (found := self.among(self.salient(selection, 1), phrases, 1)):
            return found[0]
        others = opinions(self._earliest(selection, _CANDIDATES), phrases)
        return self.quote(others[0], phrases) if others else None

    def quote(self, post: Post, phrases: Collection[str] = (), length: int = LENGTH) -> Quote:
        self._quoted.add(post["id"])
        text = excerpt(quotable(post["title"], post["text"]), phrases, length)
        # What makes a post neutral is any word at all, and explains nothing.
        cues = post.get("cues") if post["emotion"] != "neutral" else None
        return Quote(
            posted_at=post["posted_at"],
            text=text,
            url=web_link(post["url"]),
            is_news=post["kind"] == "news",
            emotion=post["emotion"],
            cues=cue_places(text, cues or (), self._segmenter),
            counts={key: post[key] for key in ("likes", "comments", "reposts") if post[key]},
        )

    def _earliest(self, selection: Selection, limit: int) -> list[Post]:
        keys = earliest(self._database, selection, self._span, limit)
        return posts_at(self._database, keys)


def web_link(url: str) -> str:
    """Empty for any other scheme, and for an address with a login in it."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return ""
    is_web = url.lower().startswith(("http://", "https://")) and url.isprintable()
    return url if is_web and parts.hostname and "@" not in parts.netloc else ""


def opinions(posts: Sequence[Post], phrases: Collection[str]) -> list[Post]:
    """Those that speak of the subject and can be quoted whole come first, in the order given."""

    def faults(post: Post) -> tuple[bool, bool, bool]:
        said = _own_words(post)
        strays = bool(phrases) and not any(phrase in said for phrase in phrases)
        return _rides(post), strays, not _SHORTEST_OPINION <= len(said) <= LENGTH

    return sorted(posts, key=faults)


def account(posts: Sequence[Post], words: Collection[str]) -> Post | None:
    """The one whose opening best tells a story to someone who has not heard it.

    The main facts are the ones that get repeated, so a run of characters weighs by how many other
    posts open with it too.
    """
    openings = {post["id"]: _own_words(post)[:LENGTH] for post in posts}
    runs = {said: set(_RUN.findall(said)) for said in openings.values()}
    uses = Counter(chain(*runs.values()))

    def merit(post: Post) -> tuple[bool, bool, bool, float, int]:
        said = openings[post["id"]]
        shared = sum(uses[run] - 1 for run in runs[said])
        return (
            not _rides(post),
            any(word in said for word in words),
            len(said) >= _SHORTEST_ACCOUNT,
            shared * (_WORTH_OF_A_REPORT if post["kind"] == "news" else 1),
            _spread(post),
        )

    return max(posts, key=merit, default=None)


def _own_words(post: Post) -> str:
    return HASHTAG.sub("", comparable(quotable(post["title"], post["text"]))).lower()


def _rides(post: Post) -> bool:
    return len(set(HASHTAG.findall(post["text"]))) > _MOST_HASHTAGS


def _spread(post: Post) -> int:
    return sum(post[count] or 0 for count in ("likes", "comments", "reposts"))
