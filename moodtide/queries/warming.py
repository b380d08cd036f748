"""Loads the models and dictionaries that a server's first visitor would wait for."""

from contextlib import suppress
from threading import Thread

from moodtide.queries.catalog.posts import PostsRequest, posts
from moodtide.queries.results import Live
from schemas.errors import MoodtideError


def warm_up_soon(live: Live) -> None:
    Thread(target=warm_up, args=[live], daemon=True).start()


def warm_up(live: Live) -> None:
    """If that fails, their request says why."""
    with suppress(MoodtideError):
        if results := live.results():
            results.segmenter.cut("好")
            results.evidence.scorer.score(["好"])
            posts(results, PostsRequest(search="好", end=1))
