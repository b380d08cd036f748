"""Douyin's videos and picture posts."""

from producers.sources.platforms.profile import OPEN_TOPICS, Platform, Shape, comments, posts

PLATFORM = Platform(
    "douyin",
    aliases=["dy", "抖音"],
    shapes=[
        Shape(
            posts(
                id="aweme_id",
                posted_at="create_time",
                title="title",
                text="desc",
                likes="liked_count",
                comments="comment_count",
                reposts="share_count",
            ),
            signs={"aweme_id": "", "aweme_type": "", "aweme_url": ""},
        ),
        Shape(comments(root_id="aweme_id"), signs={"aweme_id": "", "sub_comment_count": ""}),
    ],
    links={"post": "https://www.douyin.com/video/"},
    respellings=[OPEN_TOPICS],
)
