"""Xiaohongshu's notes. The file's link holds the collector's access token, so it is not read."""

from producers.sources.platforms.profile import (
    MILLISECONDS,
    OPEN_TOPICS,
    Platform,
    Shape,
    comments,
    posts,
)

_ID = "[0-9a-f]{24}"

PLATFORM = Platform(
    "xiaohongshu",
    aliases=["xhs", "rednote", "小红书"],
    shapes=[
        Shape(
            posts(
                id="note_id",
                posted_at="time",
                title="title",
                text="desc",
                likes="liked_count",
                comments="comment_count",
                reposts="share_count",
            ),
            signs={"note_id": _ID, "time": MILLISECONDS, "collected_count": "", "tag_list": ""},
        ),
        Shape(
            comments(root_id="note_id"),
            signs={"note_id": _ID, "create_time": MILLISECONDS, "pictures": ""},
        ),
    ],
    links={"post": "https://www.xiaohongshu.com/explore/"},
    respellings=[
        (r"#([^#\[\n]{1,80})\[搜索高亮\]#", r"\1"),  # a word that the site has linked to a search
        (r"#([^#\[\n]{1,80})\[(?:话题|地点|品牌|商品|影视|书籍)\]# ?", r"#\1# "),
        OPEN_TOPICS,
    ],
)
