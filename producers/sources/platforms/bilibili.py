"""Bilibili's videos, by their av numbers, and its creators' updates (动态)."""

from producers.sources.platforms.profile import (
    REPLY_OPENING,
    SECONDS,
    Platform,
    Shape,
    comments,
    posts,
)

PLATFORM = Platform(
    "bilibili",
    aliases=["bili", "B站", "哔哩哔哩"],
    shapes=[
        Shape(
            posts(
                id="video_id",
                posted_at="create_time",
                title="title",
                text="desc",
                likes="liked_count",
                comments="video_comment",
                reposts="video_share_count",
            ),
            signs={"create_time": SECONDS, "video_play_count": "", "video_danmaku": ""},
        ),
        Shape(
            posts(
                id="dynamic_id",
                posted_at="pub_ts",
                text="text",
                likes="total_liked",
                comments="total_comments",
                reposts="total_forwards",
            ),
            signs={"dynamic_id": "", "total_forwards": ""},
            kind="dynamic",
        ),
        Shape(
            comments(root_id="video_id"),
            signs={"create_time": SECONDS, "parent_comment_id": "", "sign": ""},
        ),
    ],
    links={"post": "https://www.bilibili.com/video/av", "dynamic": "https://t.bilibili.com/"},
    respellings=[
        (r"\A-\Z", ""),  # a video with no description
        # The name of a sticker's pack makes it too long for an emoticon.
        (r"\[(?![\w ]{1,12}\])[^\[\]\n]{1,40}_\W{0,3}(\w{1,12})[^\[\]\n_]{0,20}\]", r"[\1]"),
        REPLY_OPENING,
    ],
)
