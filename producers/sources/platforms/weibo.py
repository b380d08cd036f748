"""Weibo as MediaCrawler writes it. Its rows are known by their mids, like any other collector's."""

from producers.sources.platforms.profile import Platform, Shape, comments, posts
from schemas.messages.documents import WEIBO

_SIGNS = {"note_id": r"\d{16}", "create_date_time": ""}
_COLUMNS = {
    "author": "creator_hash nickname user_id",  # a crawl knows the name
    "posted_at": "create_date_time create_time",  # many versions write the second 8 hours late
}

PLATFORM = Platform(
    WEIBO,
    aliases=["wb", "微博", "新浪微博"],
    shapes=[
        Shape(
            posts(
                id="note_id",
                text="content",
                url="note_url",
                likes="liked_count",
                comments="comments_count",
                reposts="shared_count",
                **_COLUMNS,
            ),
            signs=_SIGNS | {"shared_count": ""},
        ),
        Shape(
            comments(root_id="note_id", bid="note_id", likes="comment_like_count", **_COLUMNS),
            signs=_SIGNS | {"comment_like_count": ""},
        ),
    ],
)
