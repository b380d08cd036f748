"""Kuaishou's videos. Only its ids and its milliseconds tell its comments from Bilibili's."""

from producers.sources.platforms.profile import (
    MILLISECONDS,
    OPEN_TOPICS,
    Platform,
    Shape,
    comments,
    posts,
)

_SIGNS = {"video_id": r"3x\w+", "create_time": MILLISECONDS}

PLATFORM = Platform(
    "kuaishou",
    aliases=["ks", "快手"],
    shapes=[
        Shape(
            posts(
                id="video_id",
                posted_at="create_time",
                title="title",
                text="desc",
                likes="liked_count",
            ),
            signs=_SIGNS | {"viewd_count": "", "video_play_url": ""},
        ),
        Shape(comments(root_id="video_id"), signs=_SIGNS),
    ],
    links={"post": "https://www.kuaishou.com/short-video/"},
    # A mention ends in the account's id, as `@小禾(O3xabc)`.
    respellings=[(r"(@[^\s@()]{1,30})\(O[0-9a-z]{4,20}\) ?", r"\1 "), OPEN_TOPICS],
)
