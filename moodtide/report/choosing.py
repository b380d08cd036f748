"""Chooses the posts to quote."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import chain

from moodtide.report.excerpts import LENGTH, comparable, quotable
from streams.emotion.evidence.posts import Post
from streams.text.cleaning import HASHTAG

TELLING_LENGTH = 220
MOST_HASHTAGS = 4  # a post with more rides on hot topics, and is seldom about any of them
_RUN = re.compile(r"(?=([\w\u0f00-\u0fff]{3}))")
_SHORTEST_OPINION = 12
_SHORTEST_ACCOUNT = 50
_WORTH_OF_A_REPORT = 1.5  # times that of a person's post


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
    return len(set(HASHTAG.findall(post["text"]))) > MOST_HASHTAGS


def _spread(post: Post) -> int:
    return sum(post[count] or 0 for count in ("likes", "comments", "reposts"))
